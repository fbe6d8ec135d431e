#include "ids.h"

#define BINS 64

/* Each work-group, of at least BINS items, counts in LDS and then adds its counts to the whole. */
kernel void histogram(global uint *counts, global const uchar *bytes, uint n) {
    local uint own_counts[BINS];
    uint own = LOCAL_X, i = GLOBAL_X;
    if (own < BINS) own_counts[own] = 0;
    BARRIER();
    if (i < n) __atomic_fetch_add(&own_counts[bytes[i] % BINS], 1, __ATOMIC_RELAXED);
    BARRIER();
    if (own < BINS) __atomic_fetch_add(&counts[own], own_counts[own], __ATOMIC_RELAXED);
}
