/* smt/facts.h: what holds of a term whatever its variables are: known bits, and a range in each order. */
#pragma once

#include "smt/term.h"

/* Nothing is known of wider terms. */
enum { WIDEST_FACTS = 128 };
__extension__ typedef unsigned __int128 Wide __attribute__((aligned(8)));

typedef struct {
    Wide low, high; /* both included */
} Range;

typedef struct {
    Wide zeros, ones;
    Range as_unsigned;
    Range as_signed; /* of the value with its sign bit flipped, which sorts as unsigned numbers do */
} Facts;

static inline Wide wide_mask(uint32_t width) { return width ? ~(Wide)0 >> (WIDEST_FACTS - width) : 0; }
static inline Wide wide_sign(uint32_t width) { return wide_mask(width) ^ wide_mask(width) >> 1; }
static inline Wide wide_of(Bits value) { return (Wide)bits_word(value, 1) << 64 | bits_word(value, 0); }
/* WIDEST_FACTS for zero. */
uint32_t wide_trailing_zeros(Wide value);
Bits wide_to_bits(Arena *arena, uint32_t width, Wide value);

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
