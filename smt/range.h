/* smt/range.h: comparisons with constants, all seen as one test: whether a term lies in a range that may
 * wrap. */
#pragma once

#include "smt/table.h"

/* Holds if subject - start <= span, unsigned. The subject has at most WIDEST_FACTS bits. */
typedef struct {
    Term subject;
    Wide start, span;
} RangeTest;

/* False if the operation is no such test, or is one that always or never holds. */
bool range_of(const Terms *terms, Op op, RangeTest *test);
/* For a test that does not always hold. */
RangeTest range_negated(const Terms *terms, RangeTest test);
/* Both take tests of one subject. */
bool range_implies(const Terms *terms, RangeTest test, RangeTest other);
/* False unless the values that pass both are one range, and not the whole of either. */
bool range_overlap(const Terms *terms, RangeTest a, RangeTest b, RangeTest *both);

/* The one way to write a test that does not always hold: this comparison, or its negation. */
Op range_comparison(Terms *terms, RangeTest test, bool *negated);
Term range_build(Terms *terms, RangeTest test);
