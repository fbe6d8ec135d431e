/* semantics/prover/long_run_input.h: makes scenarios under which loops run for about so many trips. */
#pragma once

#include "semantics/prover/long_run_survey.h"

/* It gives like scenarios for each number of trips. Those with the lowest numbers are the plainest. */
typedef struct {
    uint32_t number;
    const Scenario *lead; /* that it varies, or NULL */
} Plan;

typedef struct {
    Scenario scenario;
    uint64_t key;  /* a hash of it */
    bool is_legal; /* a caller could bring it about */
} Input;

enum { LARGE_OBJECT = 1 << 22, MOST_LARGE_OBJECTS = 48, LEAST_POINTER_WIDTH = 32 };

/* Where the large object with that id lies: apart from the others, and from those that a run makes. */
static inline uint64_t large_object_address(ObjectId id) { return ((uint64_t)id + 15) << 24; }
/* The number, or the largest that the width holds, with or without a sign. */
uint64_t trips_within(uint32_t width, uint64_t trips, bool is_signed);

/* It lives in `arena`. */
Input input_from_plan(Arena *arena, const Ingredients *ingredients, Plan plan, uint32_t trips);
