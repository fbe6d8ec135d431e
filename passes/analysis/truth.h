/* passes/analysis/truth.h: decides comparisons, by the ranges of their operands and by other conditions. */
#pragma once

#include "passes/analysis/facts.h"

typedef enum { TRUTH_UNKNOWN, TRUTH_FALSE, TRUTH_TRUE } Truth;

/* The numbers from `low` to `low + extent`, which wrap at the width. */
typedef struct {
    uint32_t width;
    uint64_t low, extent;
    bool is_empty;
} Span;

/* The x for which `x predicate bound` holds. */
Span span_of_test(Predicate predicate, int64_t bound, uint32_t width);
/* The x of `x + C predicate D`, with the span in which that holds; or NULL. */
Value *tested_value(const Value *condition, Span *span);
Span span_complement(Span span);
/* False if the union has a gap on either side. */
bool span_union(Span a, Span b, Span *both);
/* Of a test that holds in `test`, on a value in `span`. */
Truth truth_in_span(Span span, Span test);

/* Of a comparison of integers or pointers, from what is known of each operand. */
Truth truth_of_comparison(const Editor *ed, Predicate predicate, const Value *a, const Value *b);
/* Of `condition`, given that `premise` holds, or that it does not. */
Truth truth_assuming(const Value *condition, const Value *premise, bool holds);

/* A branch that must have gone one way. */
typedef struct {
    Value *condition; /* NULL if there is none */
    bool holds;
} Guard;

/* Of a block with one predecessor. */
Guard guard_of(const Editor *ed, const Block *block);
static inline Value *truth_constant(Editor *ed, const Type *type, Truth truth) {
    return truth ? int_constant(ed, type, truth == TRUTH_TRUE) : NULL;
}
