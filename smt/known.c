/* smt/known.c: the questions that rules ask of facts. */
#include "smt/table.h"

Wide possible_bits(const Terms *terms, Term term) {
    return ~facts_of(terms, term).zeros & wide_mask(width_of(terms, term));
}

uint32_t significant_bits(const Terms *terms, Term term, bool is_signed) {
    uint32_t width = width_of(terms, term);
    if (width > WIDEST_FACTS) return width;
    Facts facts = facts_of(terms, term);
    if (!is_signed) return bit_length(facts.as_unsigned.high);
    Wide zero = wide_sign(width), below = facts.as_signed.low < zero ? zero - 1 - facts.as_signed.low : 0;
    return 1 + bit_length(below | (larger(facts.as_signed.high, zero) - zero));
}

bool known_nonnegative(const Terms *terms, Term term) {
    return significant_bits(terms, term, false) < width_of(terms, term);
}

bool known_nonzero(const Terms *terms, Term term) {
    if (is_constant(terms, term)) return !bits_is_zero(constant_of(terms, term));
    return width_of(terms, term) <= WIDEST_FACTS && facts_of(terms, term).as_unsigned.low;
}

bool known_signed_fit(const Terms *terms, Term a, Term b, bool subtracts) {
    uint32_t width = width_of(terms, a);
    if (width >= WIDEST_FACTS) return false;
    Interval x = facts_of(terms, a).as_signed, y = facts_of(terms, b).as_signed;
    Wide zero = wide_sign(width);
    if (subtracts) y = (Interval){2 * zero - y.high, 2 * zero - y.low};
    return x.low + y.low >= zero && x.high + y.high <= zero + wide_mask(width);
}
