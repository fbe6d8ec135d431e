#include "ids.h"

kernel void saxpy(global float *y, global const float *x, float a, uint n) {
    uint i = GLOBAL_X;
    if (i < n) y[i] = a * x[i] + y[i];
}
