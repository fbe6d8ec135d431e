/* smt/rules_arithmetic.c: sums, products and shifts. */
#include "smt/match.h"
#include "smt/pieces.h"
#include "smt/product.h"

static Term linear(Terms *terms, Term a, Term b, Bits factor) {
    Sum sum;
    if (!sum_of_pair(terms, &sum, a, b, factor)) return NO_TERM;
    sum_find_remainder(terms, &sum);
    return sum_build(terms, &sum);
}

static Term by_zero(Terms *terms, Op op) { return is_zero(terms, op.b) ? op.a : NO_TERM; }
static Term times_one(Terms *terms, Op op) { return is_one(terms, op.b) ? op.a : NO_TERM; }

static Term disjoint_sum(Terms *terms, Op op) {
    return is_constant(terms, op.b) ? NO_TERM : interleave(terms, op.a, op.b);
}

static Term ordered_sum(Terms *terms, Op op) {
    return linear(terms, op.a, op.b, bits_from_u64(&terms->scratch, op.width, 1));
}

static Term scaled_sum(Terms *terms, Op op) {
    return is_constant(terms, op.b) ? linear(terms, NO_TERM, op.a, constant_of(terms, op.b)) : NO_TERM;
}

static Term not_of_sum(Terms *terms, Op op) {
    Op inner;
    if (!match_with_constant(terms, op.a, TERM_MUL, &inner) && inner.kind != TERM_ADD) return NO_TERM;
    Term minus_one = all_ones(terms, op.width);
    return linear(terms, minus_one, op.a, constant_of(terms, minus_one));
}

static Term times_shifted_power(Terms *terms, Op op) {
    Op shift;
    uint32_t exponent;
    if (!match_shifted_power(terms, op.b, &shift, &exponent) || is_constant(terms, op.a)) return NO_TERM;
    return term_mul(terms, term_shl(terms, op.a, shift.b), shift.a);
}

static Term product_as_shift(Terms *terms, Op op) { return either_way(terms, op, times_shifted_power); }

static Term ordered_product(Terms *terms, Op op) {
    return is_constant(terms, op.b) ? NO_TERM : product_build(terms, op.a, op.b);
}

/* The amount of a shift by a constant, and at most the width. */
static bool match_amount(const Terms *terms, Op op, uint32_t *amount) {
    if (!is_constant(terms, op.b)) return false;
    uint64_t value = bits_clamped(constant_of(terms, op.b));
    *amount = value < op.width ? (uint32_t)value : op.width;
    return true;
}

static Term shl_by_constant(Terms *terms, Op op) {
    uint32_t amount;
    if (!match_amount(terms, op, &amount)) return NO_TERM;
    if (amount == op.width) return zeros(terms, op.width);
    return term_mul(terms, op.a, term_constant(terms, bits_one_hot(&terms->scratch, op.width, amount)));
}

static Term lshr_by_constant(Terms *terms, Op op) {
    uint32_t amount;
    if (!match_amount(terms, op, &amount)) return NO_TERM;
    return amount == op.width ? zeros(terms, op.width)
                              : term_zext(terms, bits_from(terms, op.a, amount), op.width);
}

static Term ashr_by_constant(Terms *terms, Op op) {
    uint32_t amount;
    if (!match_amount(terms, op, &amount)) return NO_TERM;
    return term_sext(terms, bits_from(terms, op.a, amount - (amount == op.width)), op.width);
}

static Term ashr_of_nonnegative(Terms *terms, Op op) {
    return known_nonnegative(terms, op.a) ? term_lshr(terms, op.a, op.b) : NO_TERM;
}

static Term ashr_of_not(Terms *terms, Op op) {
    Op inner;
    return match(terms, op.a, TERM_NOT, &inner) ? term_not(terms, term_ashr(terms, inner.a, op.b)) : NO_TERM;
}

static Term shifts_in_order(Terms *terms, Op op) {
    Op inner;
    if (!match(terms, op.a, op.kind, &inner) || !comes_before(terms, op.b, inner.b)) return NO_TERM;
    return combine(terms, op.kind, combine(terms, op.kind, inner.a, op.b), inner.b);
}

static Term popcount_of_zext(Terms *terms, Op op) {
    Op inner;
    return match_zext(terms, op.a, &inner) ? term_zext(terms, term_popcount(terms, inner.b), op.width)
                                           : NO_TERM;
}

const Rule arithmetic_rules[] = {
    {KIND(ADD) | SHIFTS, "x + 0 = x << 0 = x >> 0 = x", by_zero},
    {KIND(ADD), "(x ++ 0) + (0 ++ y) = x ++ y", disjoint_sum},
    {KIND(ADD), "(k*x + y) + m*x = (k + m)*x + y, and x - x/y*y = x % y", ordered_sum},
    {KIND(NOT), "~(x + y) = -x - y - 1", not_of_sum},
    {KIND(MUL), "x * 1 = x", times_one},
    {KIND(MUL), "(m*x + y) * k = m*k*x + k*y", scaled_sum},
    {KIND(MUL), "x * (2^k << y) = (x << y) * 2^k", product_as_shift},
    {KIND(MUL), "(k*y) * (x*z) = k * (x*y*z)", ordered_product},
    {KIND(SHL), "x << k = x * 2^k", shl_by_constant},
    {KIND(LSHR), "x >>u k = 0 ++ x[k..]", lshr_by_constant},
    {KIND(ASHR), "x >>s k = sext x[k..]", ashr_by_constant},
    {KIND(ASHR), "x >>s y = x >>u y, if x >= 0", ashr_of_nonnegative},
    {KIND(ASHR), "~x >>s y = ~(x >>s y)", ashr_of_not},
    {SHIFTS, "x << z << y = x << y << z", shifts_in_order},
    {KIND(POPCOUNT), "popcount (0 ++ x) = 0 ++ popcount x", popcount_of_zext},
    {0},
};
