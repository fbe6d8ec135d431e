/* smt/facts.h: what holds of a term whatever its variables are: known bits, and a range in each order. */
#pragma once

#include "smt/term.h"
#include "smt/wide.h"

typedef struct {
    Wide low, high; /* both included */
} Interval;

typedef struct {
    Wide zeros, ones;
    Interval as_unsigned;
    Interval as_signed; /* of the value with its sign bit flipped, which sorts as unsigned numbers do */
} Facts;

/* For a term of at most WIDEST_FACTS bits. */
Facts facts_of(const Terms *terms, Term term);
Wide possible_bits(const Terms *terms, Term term);
/* What follows from the operands' facts. False if nothing does. */
bool facts_derive(const Terms *terms, const TermNode *node, Facts *facts);

/* These take any width, and give what is known: the true answer may be tighter. */
/* How many low bits hold the whole value, the rest being zeros or copies of the sign. */
uint32_t significant_bits(const Terms *terms, Term term, bool is_signed);
bool known_nonnegative(const Terms *terms, Term term);
bool known_nonzero(const Terms *terms, Term term);
/* Whether the exact a + b, or a - b, always lies in the signed range. */
bool known_signed_fit(const Terms *terms, Term a, Term b, bool subtracts);
