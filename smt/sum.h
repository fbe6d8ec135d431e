/* smt/sum.h: linear arithmetic. The normal form of a sum is its atoms in id order, each times its
 * coefficient, and then its constant. If the coefficients share a power of two it is (the rest)[..] ++
 * constant instead, so that a shift, a product by a power of two and a concatenation with zeros are one term.
 */
#pragma once

#include "smt/term.h"

enum { MOST_PARTS = 24 };

typedef struct {
    Term atom; /* of the sum's width, or a condition, which counts as 0 or 1 */
    Bits coefficient;
} Part;

/* Wide numbers live in the table's scratch arena, so a Sum must not outlive the rewrite that made it. */
typedef struct {
    Bits constant; /* it has the sum's width */
    uint32_t count;
    Part parts[MOST_PARTS]; /* in id order; no coefficient is zero */
} Sum;

void sum_clear(Terms *terms, Sum *sum, uint32_t width);
/* Adds factor * term. A term that is wider than the sum is truncated. False if there are too many parts, and
 * then the sum means nothing. */
bool sum_add(Terms *terms, Sum *sum, Term term, Bits factor);
/* The same, without looking into the atom. */
bool sum_add_atom(Terms *terms, Sum *sum, Term atom, Bits factor);
/* Sets the sum to the low `width` bits of the term. */
bool sum_of(Terms *terms, Sum *sum, Term term, uint32_t width);
/* Sets the sum to a + factor * b. Where there would be too many parts, inner sums stand as atoms. `a` may be
 * NO_TERM. */
bool sum_of_pair(Terms *terms, Sum *sum, Term a, Term b, Bits factor);
Term sum_build(Terms *terms, const Sum *sum);

/* What an odd coefficient is multiplied by to give 1. */
Bits inverse_of_odd(Arena *arena, Bits value);
