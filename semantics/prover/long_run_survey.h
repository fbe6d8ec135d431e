/* semantics/prover/long_run_survey.h: what a pair of functions, with their callees, suggests as input. */
#pragma once

#include "semantics/prover/round.h"

typedef struct {
    const Check *check;
    uint32_t vscale, pointer_width;
    VEC(const Type *) scalars; /* of the arguments, in order */
    VEC(uint32_t) lane_counts; /* for each argument */
    uint32_t integer_count;    /* of those scalars that could count iterations */
    VEC(int64_t) constants;
    VEC(const Type *) accessed; /* the scalars that are loaded and stored */
    VEC(const Global *) variables;
    VEC(const Instruction *) closed_calls; /* of the source, that may be closed and have a result */
    bool has_loop, has_answers, may_unwind;
    bool is_runnable; /* values can be made for its arguments */
} Ingredients;

/* They live in `arena`. */
Ingredients ingredients_of(Arena *arena, const Check *check);
