#include "ids.h"

/* One sum for each work-group, whose size is a power of two up to 256. */
kernel void reduction(global uint *sums, global const uint *values, uint n) {
    local uint partial[256];
    uint own = LOCAL_X, i = GLOBAL_X;
    partial[own] = i < n ? values[i] : 0;
    BARRIER();
    for (uint step = GROUP_SIZE_X / 2; step; step /= 2) {
        if (own < step) partial[own] += partial[own + step];
        BARRIER();
    }
    if (own == 0) sums[GROUP_X] = partial[0];
}
