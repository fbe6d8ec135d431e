/* smt/rules_comparison.c: rules for the orders, and those that they share with equality. */
#include "smt/match.h"
#include "smt/pieces.h"
#include "smt/range.h"

static Term with_itself(Terms *terms, Op op) {
    return term_same(op.a, op.b) ? term_bool(terms, op.kind == TERM_EQ) : NO_TERM;
}

static Term by_arms(Terms *terms, Op op, Term condition, Op then, Op otherwise) {
    Term first = combine(terms, op.kind, then.a, then.b);
    return term_ite(terms, condition, first, combine(terms, op.kind, otherwise.a, otherwise.b));
}

/* Whether comparing the arm with the other side leaves no new comparison to make. */
static bool arm_folds(Terms *terms, Op op, Term arm, Term other) {
    return term_same(arm, other) || (is_constant(terms, other) && entry_of(terms, arm)->is_choice) ||
           (op.kind == TERM_EQ && rewrite_by_facts(terms, binary_op(terms, op.kind, arm, other)).id);
}

static Term of_ite(Terms *terms, Op op) {
    Op ite;
    if (match(terms, op.a, TERM_ITE, &ite) &&
        (arm_folds(terms, op, ite.b, op.b) || arm_folds(terms, op, ite.c, op.b)))
        return by_arms(terms, op, ite.a, (Op){.a = ite.b, .b = op.b}, (Op){.a = ite.c, .b = op.b});
    if (match(terms, op.b, TERM_ITE, &ite) &&
        (arm_folds(terms, op, ite.b, op.a) || arm_folds(terms, op, ite.c, op.a)))
        return by_arms(terms, op, ite.a, (Op){.a = op.a, .b = ite.b}, (Op){.a = op.a, .b = ite.c});
    return NO_TERM;
}

static Term of_ites(Terms *terms, Op op) {
    Op a, b;
    if (!match(terms, op.a, TERM_ITE, &a) || !match(terms, op.b, TERM_ITE, &b) || !term_same(a.a, b.a))
        return NO_TERM;
    if (op.kind != TERM_EQ && !arm_folds(terms, op, a.b, b.b) && !arm_folds(terms, op, a.c, b.c))
        return NO_TERM;
    return by_arms(terms, op, a.a, (Op){.a = a.b, .b = b.b}, (Op){.a = a.c, .b = b.c});
}

/* Whether `piece`, from bit `low` of one side, is the same in the other. */
static bool is_shared(Terms *terms, Term piece, Term other, uint32_t low) {
    if (!is_one_of(terms, other, KIND(CONSTANT) | KIND(CONCAT)) &&
        !is_one_of(terms, piece, KIND(CONSTANT) | KIND(EXTRACT)))
        return false;
    return term_same(piece, term_extract(terms, other, low, width_of(terms, piece)));
}

static Term same_top(Terms *terms, Op op) {
    for (int side = 0; side < 2; side++) {
        Op concat;
        Term other = side ? op.a : op.b;
        if (!match(terms, side ? op.b : op.a, TERM_CONCAT, &concat)) continue;
        uint32_t seam = width_of(terms, concat.b);
        if (is_shared(terms, concat.a, other, seam))
            return combine_slices(terms, op.kind == TERM_EQ ? TERM_EQ : TERM_ULT, op, 0, seam);
    }
    return NO_TERM;
}

static Term same_bottom(Terms *terms, Op op) {
    for (int side = 0; side < 2; side++) {
        Term word = side ? op.b : op.a;
        if (kind_of(terms, word) != TERM_CONCAT) continue;
        Pieces pieces = pieces_of(terms, word);
        Term lowest = pieces.items[pieces.count - 1];
        uint32_t seam = width_of(terms, lowest);
        if (is_shared(terms, lowest, side ? op.a : op.b, 0))
            return combine_slices(terms, op.kind, op, seam, width_of(terms, word) - seam);
    }
    return NO_TERM;
}

static Term of_sign_extensions(Terms *terms, Op op) {
    uint32_t width = 1;
    for (int side = 0; side < 2; side++) {
        Op extension;
        Term word = side ? op.b : op.a;
        if (!match(terms, word, TERM_SEXT, &extension) && extension.kind != TERM_CONSTANT) return NO_TERM;
        uint32_t own = extension.a.id ? width_of(terms, extension.a) : significant_bits(terms, word, true);
        if (own > width) width = own;
    }
    return width < width_of(terms, op.a) ? combine_slices(terms, op.kind, op, 0, width) : NO_TERM;
}

static Term of_negations(Terms *terms, Op op) {
    Op a, b;
    return match(terms, op.a, TERM_NOT, &a) && match(terms, op.b, TERM_NOT, &b)
               ? combine(terms, op.kind, b.a, a.a)
               : NO_TERM;
}

static Term of_nonnegatives(Terms *terms, Op op) {
    return known_nonnegative(terms, op.a) && known_nonnegative(terms, op.b) ? term_ult(terms, op.a, op.b)
                                                                            : NO_TERM;
}

/* An equality with a slice is left so, unless it tests for zero. */
static Term with_constant(Terms *terms, Op op) {
    RangeTest test;
    if (op.kind == TERM_EQ && (kind_of(terms, op.a) != TERM_EXTRACT || !is_zero(terms, op.b))) return NO_TERM;
    if (!range_of(terms, op, &test)) return NO_TERM;
    bool negated;
    Op normal = range_comparison(terms, test, &negated);
    return op_equal(normal, op) ? NO_TERM : negated_if(terms, negated, rewrite(terms, normal));
}

/* Numbers here are xored with `zero`, the sign bit of a signed division, so that they sort as unsigned ones
 * do. */
static Term quotient_in_range(Terms *terms, RangeTest test, Term dividend, Wide divisor, Wide zero) {
    Wide mask = wide_mask(width_of(terms, dividend));
    bool wraps = test.span > mask - (test.start ^ zero);
    if (wraps) test = range_negated(terms, test);
    Wide first = test.start ^ zero, last = first + test.span;
    Wide lowest = zero - zero / divisor, highest = zero + (mask - zero) / divisor;
    if (first > highest || last < lowest) return term_bool(terms, wraps);
    Wide start = first <= lowest ? 0 : zero + (first - zero) * divisor - (first <= zero ? divisor - 1 : 0);
    Wide end = last >= highest ? mask : zero + (last - zero) * divisor + (last >= zero ? divisor - 1 : 0);
    return negated_if(terms, wraps, range_build(terms, (RangeTest){dividend, start ^ zero, end - start}));
}

static Term of_quotient(Terms *terms, Op op) {
    RangeTest test;
    if (!range_of(terms, op, &test) || !is_one_of(terms, test.subject, KIND(UDIV) | KIND(SDIV)))
        return NO_TERM;
    Op division = op_of(terms, test.subject);
    Wide divisor = is_constant(terms, division.b) ? wide_of(constant_of(terms, division.b)) : 0;
    Wide sign = division.kind == TERM_SDIV ? wide_sign(division.width) : 0;
    return divisor && !(divisor & sign) ? quotient_in_range(terms, test, division.a, divisor, sign) : NO_TERM;
}

static Term sum_below_addend(Terms *terms, Op op) {
    Term other;
    return match_either_order(terms, op.a, TERM_ADD, op.b, &other) ? term_uadd_overflows(terms, op.b, other)
                                                                   : NO_TERM;
}

static Term below_own_part(Terms *terms, Op op) {
    Term other;
    Op b = op_of(terms, op.b);
    bool is_smaller = (b.kind == TERM_LSHR || b.kind == TERM_UREM) && term_same(b.a, op.a);
    if (is_smaller || match_either_order(terms, op.b, TERM_AND, op.a, &other) ||
        match_either_order(terms, op.a, TERM_OR, op.b, &other))
        return term_bool(terms, false);
    return NO_TERM;
}

static Term remainder_below_divisor(Terms *terms, Op op) {
    Op a;
    return match(terms, op.a, TERM_UREM, &a) && term_same(a.b, op.b)
               ? term_not(terms, term_is_zero(terms, op.b))
               : NO_TERM;
}

static Term wide_product_fits(Terms *terms, Op op) {
    RangeTest test;
    Op product;
    if (!range_of(terms, op, &test) || !match(terms, test.subject, TERM_MUL, &product) ||
        is_constant(terms, product.b))
        return NO_TERM;
    bool negated = test.span >= wide_sign(product.width);
    if (negated) test = range_negated(terms, test);
    uint32_t width = wide_trailing_zeros(~test.span);
    bool is_signed = test.start != 0;
    if (!width || 2 * width > product.width || test.span != wide_mask(width) ||
        (is_signed && test.start != (-wide_sign(width) & wide_mask(product.width))) ||
        significant_bits(terms, product.a, is_signed) > width ||
        significant_bits(terms, product.b, is_signed) > width)
        return NO_TERM;
    return negated_if(
        terms, !negated,
        combine_slices(terms, is_signed ? TERM_SMUL_OVERFLOWS : TERM_UMUL_OVERFLOWS, product, 0, width));
}

static Term above_largest_factor(Terms *terms, Op op) {
    Op a;
    return match(terms, op.a, TERM_UDIV, &a) && is_all_ones(terms, a.a) && !is_constant(terms, op.b)
               ? term_umul_overflows(terms, a.b, op.b)
               : NO_TERM;
}

const Rule comparison_rules[] = {
    {COMPARISONS, "x == x, and not x < x", with_itself},
    {COMPARISONS, "((c ? k : x) < m) = c ? k < m : x < m", of_ite},
    {COMPARISONS, "((c ? x : y) == (c ? z : w)) = c ? x == z : y == w", of_ites},
    {COMPARISONS, "(x ++ y < x ++ z) = y <u z", same_top},
    {COMPARISONS, "(x ++ z < y ++ z) = x < y", same_bottom},
    {COMPARISONS, "(sext x < sext y) = x < y", of_sign_extensions},
    {COMPARISONS, "(~x < ~y) = y < x", of_negations},
    {KIND(SLT), "x <s y = x <u y, if x >= 0 and y >= 0", of_nonnegatives},
    {COMPARISONS, "(x / k < m) = x < k*m", of_quotient},
    {COMPARISONS, "(k < x) = !(x < k + 1), (x <u 1) = (x == 0), and (x <s 0) = x[top]", with_constant},
    {KIND(ULT), "((0 ++ x) * (0 ++ y) < 2^width) = x * y does not overflow", wide_product_fits},
    {KIND(ULT), "(max / x < y) = x * y overflows", above_largest_factor},
    {KIND(ULT), "(x + y < x) = x + y overflows", sum_below_addend},
    {KIND(ULT), "not x < (x & y), x < x >> y, x < x % y or (x | y) < x", below_own_part},
    {KIND(ULT), "(x % y < y) = (y != 0)", remainder_below_divisor},
    {0},
};
