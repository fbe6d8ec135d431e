/* base/meter.h: the time that deadlines go by. It is the clock's, or else the work done so far, which is the
 * same on every machine and under any load. A zeroed meter follows the clock. */
#pragma once

#include "base/clock.h"

#include <stdbool.h>
#include <stdint.h>

/* A step is about what a decision diagram takes for one node. */
enum { STEPS_PER_SECOND = 10000000 };

typedef struct {
    bool counts_work;
    uint64_t steps;
    double backstop; /* if it counts work: when the clock gets here, every deadline has passed */
} Meter;

static inline bool meter_hit_backstop(const Meter *meter) {
    return meter->counts_work && clock_seconds() > meter->backstop;
}

static inline double meter_now(const Meter *meter) {
    if (!meter->counts_work) return clock_seconds();
    return meter_hit_backstop(meter) ? (double)UINT32_MAX : (double)meter->steps / STEPS_PER_SECOND;
}

/* A deadline of 0 is none. */
static inline bool meter_has_passed(const Meter *meter, double deadline) {
    return deadline > 0 && meter_now(meter) >= deadline;
}

/* The deadline for what can only watch the clock. */
static inline double meter_clock_deadline(const Meter *meter, double deadline) {
    return meter->counts_work ? meter->backstop : deadline;
}
