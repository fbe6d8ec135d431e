/* semantics/structure/recurrence.h: what a loop's text suggests of its counters. These are guesses, on which
 * no verdict rests. */
#pragma once

#include "semantics/structure/region.h"

/* What an iteration adds to a phi: `constant + scale * amount`. A pointer counts bytes. */
typedef struct {
    bool is_known;
    int64_t constant, scale;
    const Value *amount; /* from outside the loop, or NULL */
} Increment;

/* What the phi takes from inside the cycle, or from outside. */
const Value *phi_input(const Region *cycle, const Instruction *phi, bool from_inside);
bool region_defines(const Region *cycle, const Value *value);
Increment increment_of(const Region *cycle, const Instruction *phi);
/* The phi at the head that the value is, but for sums and casts; or NULL. */
const Value *counter_under(const Region *cycle, const Value *value);
/* The most iterations that a test of a counter against a constant allows, if that is at most `limit`; or 0.
 */
uint32_t constant_trip_count(const Region *cycle, uint32_t limit);
