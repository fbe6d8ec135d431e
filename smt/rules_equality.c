/* smt/rules_equality.c: equations. */
#include "smt/match.h"
#include "smt/product.h"
#include "smt/range.h"

/* Whether the difference is zero, with positive coefficients on each side and the oldest atom on the left. */
static Op balanced(Terms *terms, const Sum *difference) {
    Arena *arena = &terms->scratch;
    Bits first = difference->parts[0].coefficient;
    Bits scale = difference->count == 1 && bits_test(first, 0)
                     ? inverse_of_odd(arena, first)
                     : bits_from_i64(arena, first.width, bits_is_negative(first) ? -1 : 1);
    Sum left, right;
    sum_clear(terms, &left, first.width);
    sum_clear(terms, &right, first.width);
    right.constant = bits_neg(arena, bits_mul(arena, difference->constant, scale));
    for (uint32_t i = 0; i < difference->count; i++) {
        Term atom = difference->parts[i].atom;
        Bits coefficient = bits_mul(arena, difference->parts[i].coefficient, scale);
        if (i && bits_is_negative(coefficient))
            sum_add_atom(terms, &right, atom, bits_neg(arena, coefficient));
        else
            sum_add_atom(terms, &left, atom, coefficient);
    }
    Term a = sum_build(terms, &left);
    return binary_op(terms, TERM_EQ, a, sum_build(terms, &right));
}

static bool difference_of(Terms *terms, Op op, Sum *difference) {
    return sum_of_pair(terms, difference, op.a, op.b,
                       bits_from_i64(&terms->scratch, width_of(terms, op.a), -1));
}

static Term constant_difference(Terms *terms, Op op) {
    Sum difference, expanded;
    if (!difference_of(terms, op, &difference)) return NO_TERM;
    if (!difference.count) return term_bool(terms, bits_is_zero(difference.constant));
    if (is_constant(terms, op.b) && difference.count == 1) return NO_TERM;
    if (!sum_multiply_out(terms, &difference, &expanded) || expanded.count) return NO_TERM;
    return term_bool(terms, bits_is_zero(expanded.constant));
}

static Term sides_balanced(Terms *terms, Op op) {
    const uint32_t sums = KIND(ADD) | KIND(MUL) | KIND(NOT);
    Sum difference;
    if (!is_one_of(terms, op.a, sums) && !is_one_of(terms, op.b, sums)) return NO_TERM;
    if (!difference_of(terms, op, &difference) || !difference.count) return NO_TERM;
    Op normal = balanced(terms, &difference);
    bool is_swapped = term_same(normal.a, op.b) && term_same(normal.b, op.a);
    if (is_swapped || op_equal(normal, op)) return NO_TERM;
    /* Balancing a second time could only swing back. */
    bool is_last = is_one_of(terms, normal.a, sums) || is_one_of(terms, normal.b, sums);
    return is_last ? rewrite_finished(terms, normal) : rewrite(terms, normal);
}

static Term first_is_xor(Terms *terms, Op op) {
    Op a, b;
    Term other;
    if (!match(terms, op.a, TERM_XOR, &a)) return NO_TERM;
    if (is_zero(terms, op.b)) return term_eq(terms, a.a, a.b);
    if (is_constant(terms, op.b) && is_constant(terms, a.b))
        return term_eq(terms, a.a, term_xor(terms, a.b, op.b));
    if (match_either_order(terms, op.a, TERM_XOR, op.b, &other)) return term_is_zero(terms, other);
    if (!match(terms, op.b, TERM_XOR, &b)) return NO_TERM;
    if (match_either_order(terms, op.a, TERM_XOR, b.a, &other)) return term_eq(terms, other, b.b);
    return match_either_order(terms, op.a, TERM_XOR, b.b, &other) ? term_eq(terms, other, b.a) : NO_TERM;
}

static Term xor_cancelled(Terms *terms, Op op) { return either_way(terms, op, first_is_xor); }

static Term or_is_zero(Terms *terms, Op op) {
    Op a;
    if (!is_zero(terms, op.b) || !match(terms, op.a, TERM_OR, &a)) return NO_TERM;
    Term first = term_is_zero(terms, a.a);
    return term_and(terms, first, term_is_zero(terms, a.b));
}

static Term first_extends_second(Terms *terms, Op op) {
    Op a;
    if (!match(terms, op.a, TERM_SEXT, &a) || a.width > WIDEST_FACTS) return NO_TERM;
    uint32_t width = width_of(terms, a.a);
    if (is_constant(terms, op.b) || !term_same(a.a, term_extract(terms, op.b, 0, width))) return NO_TERM;
    return range_build(terms, (RangeTest){op.b, -wide_sign(width) & wide_mask(a.width), wide_mask(width)});
}

static Term survives_truncation(Terms *terms, Op op) { return either_way(terms, op, first_extends_second); }

static Term count_at_its_limit(Terms *terms, Op op) {
    Op count = op_of(terms, op.a);
    uint64_t limit = count.kind == TERM_POPCOUNT ? 0 : count.width;
    if (!is_one_of(terms, op.a, KIND(POPCOUNT) | KIND(LEADING_ZEROS) | KIND(TRAILING_ZEROS)) ||
        !is_constant(terms, op.b) || bits_clamped(constant_of(terms, op.b)) != limit)
        return NO_TERM;
    return term_is_zero(terms, count.a);
}

const Rule equality_rules[] = {
    {KIND(EQ), "(x*(y + z) + k == x*y + x*z + m) = (k == m)", constant_difference},
    {KIND(EQ), "(x + z - y + k == z) = (x == y - k)", sides_balanced},
    {KIND(EQ), "(x ^ y == x ^ z) = (y == z)", xor_cancelled},
    {KIND(EQ), "(x | y == 0) = (x == 0 & y == 0)", or_is_zero},
    {KIND(EQ), "(sext x[..j] == x) = x + 2^(j - 1) < 2^j", survives_truncation},
    {KIND(EQ), "(popcount x == 0) = (leading zeros of x == width) = (x == 0)", count_at_its_limit},
    {0},
};
