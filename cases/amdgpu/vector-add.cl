#include "ids.h"

kernel void vector_add(global int *sum, global const int *a, global const int *b, uint n) {
    uint i = GLOBAL_X;
    if (i < n) sum[i] = a[i] + b[i];
}
