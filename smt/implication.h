/* smt/implication.h: what plainly follows from a condition, found in a bounded number of steps. */
#pragma once

#include "smt/literal.h"
#include "smt/range.h"

typedef enum { TRUTH_UNKNOWN, TRUTH_FALSE, TRUTH_TRUE } Truth;

enum { MOST_ASSUMED_RANGES = 8 };

/* A later assumption in the same table may make this one forget, but never err. */
typedef struct {
    Terms *terms;
    uint64_t stamp;
    uint32_t steps, range_count;
    RangeTest ranges[MOST_ASSUMED_RANGES];
} Assumption;

bool range_of_literal(const Terms *terms, Literal literal, RangeTest *test);

void assume(Assumption *assumption, Terms *terms, Literal condition);
Truth truth_under(Assumption *assumption, Literal literal);
/* Both at once. */
Truth truth_given(Terms *terms, Literal condition, Literal literal);
