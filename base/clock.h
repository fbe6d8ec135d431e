/* base/clock.h: the time, for deadlines and for reports. */
#pragma once

#include <time.h>

/* Seconds since an arbitrary moment. Never goes back. */
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
