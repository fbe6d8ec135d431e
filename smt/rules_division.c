/* smt/rules_division.c: quotients, remainders, and the overflow of products. */
#include "smt/match.h"
#include "smt/range.h"

static bool is_quotient(Op op) { return op.kind == TERM_UDIV || op.kind == TERM_SDIV; }
static Term unless_divisor_is_zero(Terms *terms, Op op, Term quotient) {
    Term divides_by_zero = term_is_zero(terms, op.b);
    return term_ite(terms, divides_by_zero, all_ones(terms, op.width), quotient);
}

static Term by_one(Terms *terms, Op op) {
    return !is_one(terms, op.b) ? NO_TERM : is_quotient(op) ? op.a : zeros(terms, op.width);
}

static Term by_itself(Terms *terms, Op op) {
    if (!term_same(op.a, op.b)) return NO_TERM;
    return is_quotient(op) ? unless_divisor_is_zero(terms, op, term_u64(terms, op.width, 1))
                           : zeros(terms, op.width);
}

static Term by_power_of_two(Terms *terms, Op op) {
    uint32_t exponent;
    if (!match_power_of_two(terms, op.b, &exponent)) return NO_TERM;
    Term kept = is_quotient(op) ? bits_from(terms, op.a, exponent) : term_extract(terms, op.a, 0, exponent);
    return term_zext(terms, kept, op.width);
}

/* Where the one is shifted out, the mask is all ones, and x % 0 is x. */
static Term by_shifted_one(Terms *terms, Op op) {
    Op shift;
    uint32_t exponent;
    if (!match_shifted_power(terms, op.b, &shift, &exponent)) return NO_TERM;
    if (is_quotient(op))
        return unless_divisor_is_zero(terms, op, term_udiv(terms, term_lshr(terms, op.a, shift.b), shift.a));
    return term_and(terms, op.a, term_add(terms, op.b, all_ones(terms, op.width)));
}

static Term by_more_than_half(Terms *terms, Op op) {
    if (op.width > WIDEST_FACTS ||
        facts_of(terms, op.a).as_unsigned.high / 2 >= facts_of(terms, op.b).as_unsigned.low)
        return NO_TERM;
    Term fits = term_ule(terms, op.b, op.a);
    return is_quotient(op) ? term_zext(terms, fits, op.width)
                           : term_ite(terms, fits, term_sub(terms, op.a, op.b), op.a);
}

static Term of_nonnegatives(Terms *terms, Op op) {
    if (!known_nonnegative(terms, op.a) || !known_nonnegative(terms, op.b)) return NO_TERM;
    return combine(terms, is_quotient(op) ? TERM_UDIV : TERM_UREM, op.a, op.b);
}

static Term by_negative_constant(Terms *terms, Op op) {
    if (!is_constant(terms, op.b) || !bits_is_negative(constant_of(terms, op.b))) return NO_TERM;
    Term size = term_neg(terms, op.b);
    if (term_same(size, op.b)) return NO_TERM;
    Term result = combine(terms, op.kind, op.a, size);
    return is_quotient(op) ? term_neg(terms, result) : result;
}

static uint32_t bits_of_both(const Terms *terms, Op op, bool is_signed) {
    uint32_t a = significant_bits(terms, op.a, is_signed), b = significant_bits(terms, op.b, is_signed);
    return a > b ? a : b;
}

static Term narrow_unsigned(Terms *terms, Op op) {
    uint32_t width = bits_of_both(terms, op, false);
    if (!width || width == op.width) return NO_TERM;
    Term result = term_zext(terms, combine_slices(terms, op.kind, op, 0, width), op.width);
    return is_quotient(op) ? unless_divisor_is_zero(terms, op, result) : result;
}

/* A quotient needs one more bit, for the least number divided by -1. */
static Term narrow_signed(Terms *terms, Op op) {
    uint32_t width = bits_of_both(terms, op, true) + (is_quotient(op) && !known_nonnegative(terms, op.b));
    return width > 1 && width < op.width
               ? term_sext(terms, combine_slices(terms, op.kind, op, 0, width), op.width)
               : NO_TERM;
}

static bool is_positive_constant(const Terms *terms, Term term) {
    return is_constant(terms, term) && known_nonzero(terms, term) &&
           !bits_is_negative(constant_of(terms, term));
}

static bool match_twice_by_constants(const Terms *terms, Op op, Op *inner) {
    return match(terms, op.a, op.kind, inner) && is_positive_constant(terms, op.b) &&
           is_positive_constant(terms, inner->b);
}

static Term quotient_of_quotient(Terms *terms, Op op) {
    Op inner;
    if (!match_twice_by_constants(terms, op, &inner)) return NO_TERM;
    TermKind overflows = op.kind == TERM_UDIV ? TERM_UMUL_OVERFLOWS : TERM_SMUL_OVERFLOWS;
    if (!is_zero(terms, combine(terms, overflows, inner.b, op.b))) return NO_TERM;
    return combine(terms, op.kind, inner.a, term_mul(terms, inner.b, op.b));
}

static Term remainder_of_remainder(Terms *terms, Op op) {
    Op inner;
    if (match(terms, op.a, op.kind, &inner) && term_same(inner.b, op.b)) return op.a;
    if (!match_twice_by_constants(terms, op, &inner) || !is_zero(terms, term_urem(terms, inner.b, op.b)))
        return NO_TERM;
    return combine(terms, op.kind, inner.a, op.b);
}

static Term unsigned_scaling_overflows(Terms *terms, Op op) {
    if (!is_constant(terms, op.b)) return NO_TERM;
    return term_ult(terms, term_udiv(terms, all_ones(terms, width_of(terms, op.a)), op.b), op.a);
}

static Term signed_scaling_overflows(Terms *terms, Op op) {
    uint32_t width = width_of(terms, op.a);
    if (!is_constant(terms, op.b) || width > WIDEST_FACTS) return NO_TERM;
    Wide factor = wide_of(constant_of(terms, op.b)), sign = wide_sign(width), mask = wide_mask(width);
    bool reverses = factor & sign;
    Wide size = reverses ? -factor & mask : factor;
    if (!size) return term_bool(terms, false);
    Wide below = (sign - reverses) / size, above = (sign - !reverses) / size;
    if (above == sign) above--;
    return term_not(terms, range_build(terms, (RangeTest){op.a, -below & mask, below + above}));
}

static Wide square_root(Wide value) {
    Wide root = 0;
    for (uint32_t bit = WIDEST_FACTS / 2; bit-- > 0;) {
        Wide larger = root | (Wide)1 << bit;
        if (larger * larger <= value) root = larger;
    }
    return root;
}

static Term square_overflows(Terms *terms, Op op) {
    uint32_t width = width_of(terms, op.a);
    if (!term_same(op.a, op.b) || width > WIDEST_FACTS) return NO_TERM;
    bool is_signed = op.kind == TERM_SMUL_OVERFLOWS;
    Wide above = square_root(wide_mask(width - is_signed)), below = is_signed ? above : 0;
    return term_not(terms, range_build(terms, (RangeTest){op.a, -below & wide_mask(width), below + above}));
}

/* A one that is shifted into the sign is no longer a power of two, and past it is zero. */
static Term second_is_shifted_one(Terms *terms, Op op) {
    Op shift;
    if (!match(terms, op.b, TERM_SHL, &shift) || !is_one(terms, shift.a)) return NO_TERM;
    Term top = term_u64(terms, shift.width, shift.width - 1), is_power = term_ult(terms, shift.b, top);
    Term at_top = term_eq(terms, shift.b, top);
    at_top = term_and(terms, at_top, combine(terms, op.kind, op.a, term_shl(terms, shift.a, top)));
    Term loses_bits = term_not(terms, shift_fits(terms, op.kind == TERM_SMUL_OVERFLOWS, op.a, shift.b));
    return term_ite(terms, is_power, loses_bits, at_top);
}

static Term shift_overflows(Terms *terms, Op op) { return either_way(terms, op, second_is_shifted_one); }

const Rule division_rules[] = {
    {DIVISIONS, "x / 1 = x, and x % 1 = 0", by_one},
    {DIVISIONS, "x / x = (x == 0 ? -1 : 1), and x % x = 0", by_itself},
    {KIND(UDIV) | KIND(UREM), "x / 2^k = 0 ++ x[k..], and x % 2^k = 0 ++ x[..k]", by_power_of_two},
    {KIND(UDIV) | KIND(UREM), "x / (1 << y) = x >> y, and x % (1 << y) = x & ((1 << y) - 1)", by_shifted_one},
    {KIND(UDIV) | KIND(UREM), "x / y = (x >= y), if x < 2*y", by_more_than_half},
    {KIND(SDIV) | KIND(SREM), "x /s y = x /u y, if x >= 0 and y >= 0", of_nonnegatives},
    {KIND(SDIV) | KIND(SREM), "x / -k = -(x / k), and x % -k = x % k", by_negative_constant},
    {KIND(UDIV) | KIND(SDIV), "x / k / m = x / (k*m), if that fits", quotient_of_quotient},
    {KIND(UREM) | KIND(SREM), "x % (k*m) % m = x % m", remainder_of_remainder},
    {KIND(UDIV) | KIND(UREM), "(0 ++ x) / (0 ++ y) = 0 ++ x / y, unless y is 0", narrow_unsigned},
    {KIND(SDIV) | KIND(SREM), "sext x / sext y = sext (x / y), with a bit to spare", narrow_signed},
    {KIND(UMUL_OVERFLOWS), "x * k overflows = x > max / k", unsigned_scaling_overflows},
    {KIND(SMUL_OVERFLOWS), "x * k overflows = x is outside min / k .. max / k", signed_scaling_overflows},
    {OVERFLOWS, "x * x overflows = |x| > the square root of max", square_overflows},
    {OVERFLOWS, "x * (1 << y) overflows = x << y >> y != x", shift_overflows},
    {0},
};
