/* smt/divisibility.c: the test for a remainder that needs no division. With d = odd * 2^k, multiplying by the
 * inverse of `odd` and rotating right by k takes first, first + d, first + 2d, ... to 0, 1, 2, ... */
#include "smt/facts.h"
#include "smt/match.h"
#include "smt/quotient.h"
#include "smt/staircase.h"
#include "smt/sum.h"

/* The word that was rotated right by `*amount` to give the term. */
static Term unrotated(Terms *t, Term term, uint32_t *amount) {
    Op op, low;
    uint32_t width = width_of(t, term);
    *amount = 0;
    if (!match(t, term, TERM_CONCAT, &op) || !match(t, op.b, TERM_EXTRACT, &low) ||
        low.detail + low.width != width || !low.detail)
        return term;
    Term word = term_extract(t, low.a, 0, width);
    if (!term_same(op.a, term_extract(t, word, 0, low.detail))) return term;
    *amount = low.detail;
    return word;
}

static Term has_remainder(Terms *t, bool is_signed, Term x, uint64_t divisor, uint64_t remainder) {
    uint32_t width = width_of(t, x);
    Term rest = remainder_by_constant(t, is_signed, x, term_u64(t, width, divisor));
    return term_eq(t, rest, term_u64(t, width, remainder));
}

/* Whether `steps` is one of 0, d, ..., last * d. That is a question of remainders if adding something to
 * those gives all the numbers that have one. */
static Term among_steps(Terms *t, Term steps, Wide divisor, Wide last) {
    uint32_t width = width_of(t, steps);
    Wide most = wide_mask(width), span = divisor * last, first = 0;
    if (span > most) return NO_TERM;
    Addends addends = addends_of(t, steps);
    for (uint32_t i = 0; i < addends.count; i++)
        if (is_constant(t, addends.items[i])) first = -wide_of(constant_of(t, addends.items[i])) & most;
    Wide half = span / 2;
    bool may_be_signed = last % 2 == 0 && half + divisor > wide_sign(width);
    bool may_be_unsigned = span + divisor > most;
    /* Where both would do, the constant tells which the program had. */
    bool is_raised = (-first & most) >= half / 2 && (-first & most) <= half + half / 2;
    if (may_be_signed && is_raised && divisor < wide_sign(width))
        return has_remainder(t, true, term_sub(t, steps, term_u64(t, width, (uint64_t)half)),
                             (uint64_t)divisor, 0);
    if (first >= divisor || first + span > most || first + span + divisor <= most) {
        if (!may_be_unsigned) return NO_TERM;
        first = 0;
    }
    return has_remainder(t, false, term_add(t, steps, term_u64(t, width, (uint64_t)first)), (uint64_t)divisor,
                         (uint64_t)first);
}

Term divisibility_recognized(Terms *t, Term term, uint64_t last) {
    Op op;
    uint32_t width = width_of(t, term), twos;
    if (width > 64 || !last) return NO_TERM;
    while (width % 16 == 0 && significant_bits(t, term, false) <= width / 2) width /= 2;
    term = term_extract(t, term, 0, width);
    Term word = unrotated(t, term, &twos);
    Addends addends = addends_of(t, word);
    /* The dividend may have an addend with either sign. */
    for (uint32_t i = 0; i < 2 * addends.count; i++) {
        if (!match_with_constant(t, addends.items[i / 2], TERM_MUL, &op) ||
            !bits_test(constant_of(t, op.b), 0))
            continue;
        uint64_t inverse = inverse_of_odd(&t->scratch, constant_of(t, op.b)).word;
        uint64_t odd = (i % 2 ? -inverse : inverse) & (uint64_t)wide_mask(width);
        Wide divisor = (Wide)odd << twos;
        if (odd == 1 || divisor > wide_mask(width)) continue;
        Term result = among_steps(t, term_mul(t, word, term_u64(t, width, odd)), divisor, last);
        if (result.id) return result;
    }
    return NO_TERM;
}

Term quotient_of_multiple(Terms *t, bool is_signed, Term x, Bits divisor) {
    uint32_t twos = bits_trailing_zeros(divisor);
    Bits odd = (is_signed ? bits_ashr : bits_lshr)(&t->scratch, divisor, twos);
    Term inverse = term_constant(t, inverse_of_odd(&t->scratch, odd));
    return term_mul(t, (is_signed ? term_ashr : term_lshr)(t, x, term_u64(t, divisor.width, twos)), inverse);
}
