#include "ids.h"

/* The steps of each start's Collatz sequence, up to a limit. */
kernel void divergent_loop(global uint *steps, global const uint *starts, uint limit, uint n) {
    uint i = GLOBAL_X;
    if (i >= n) return;
    uint count = 0;
    for (uint x = starts[i]; x > 1 && count < limit; count++) x = x % 2 ? 3 * x + 1 : x / 2;
    steps[i] = count;
}
