/* smt/rules_bitwise.c: bitwise operations with constants, on slices and on known bits. */
#include "smt/match.h"
#include "smt/pieces.h"

static Term double_negation(Terms *terms, Op op) {
    Op inner;
    return match(terms, op.a, TERM_NOT, &inner) ? inner.a : NO_TERM;
}

static Term not_of_xor(Terms *terms, Op op) {
    Op inner;
    return match_with_constant(terms, op.a, TERM_XOR, &inner)
               ? term_xor(terms, inner.a, term_not(terms, inner.b))
               : NO_TERM;
}

static Term with_zeros(Terms *terms, Op op) {
    return !is_zero(terms, op.b) ? NO_TERM : op.kind == TERM_AND ? op.b : op.a;
}

static Term with_ones(Terms *terms, Op op) {
    if (!is_all_ones(terms, op.b)) return NO_TERM;
    return op.kind == TERM_AND ? op.a : op.kind == TERM_OR ? op.b : term_not(terms, op.a);
}

static Term first_covers(Terms *terms, Op op) {
    if (possible_bits(terms, op.b) & ~facts_of(terms, op.a).ones) return NO_TERM;
    return op.kind == TERM_AND ? op.b : op.a;
}

static Term one_covers(Terms *terms, Op op) {
    return op.width > 1 && op.width <= WIDEST_FACTS ? either_way(terms, op, first_covers) : NO_TERM;
}

static Term disjoint_as_sum(Terms *terms, Op op) {
    return op.width > 1 && known_disjoint(terms, op.a, op.b) ? term_add(terms, op.a, op.b) : NO_TERM;
}

static Term first_gives_constant(Terms *terms, Op op) {
    Op inner;
    if (!match_with_constant(terms, op.a, op.kind, &inner)) return NO_TERM;
    if (is_constant(terms, op.b))
        return combine(terms, op.kind, inner.a, combine(terms, op.kind, inner.b, op.b));
    return combine(terms, op.kind, combine(terms, op.kind, inner.a, op.b), inner.b);
}

static Term constants_last(Terms *terms, Op op) { return either_way(terms, op, first_gives_constant); }

static Term not_into_constant(Terms *terms, Op op) {
    Op inner;
    if (!is_constant(terms, op.b) || !match(terms, op.a, TERM_NOT, &inner)) return NO_TERM;
    return term_xor(terms, inner.a, term_not(terms, op.b));
}

static Term mask_as_slices(Terms *terms, Op op) {
    enum { MOST_EDGES = 2 };
    if (!is_constant(terms, op.b)) return NO_TERM;
    Arena *arena = &terms->scratch;
    Bits mask = constant_of(terms, op.b);
    if (bits_popcount(bits_xor(arena, mask, bits_ashr(arena, mask, 1))) > MOST_EDGES) return NO_TERM;
    Term result = NO_TERM;
    for (uint32_t low = 0, width; low < op.width; low += width) {
        Bits rest = bits_extract(arena, mask, low, op.width - low);
        bool keeps = bits_test(rest, 0);
        width = bits_trailing_zeros(keeps ? bits_not(arena, rest) : rest);
        Term piece = keeps ? term_extract(terms, op.a, low, width) : zeros(terms, width);
        result = result.id ? term_concat(terms, piece, result) : piece;
    }
    return result;
}

/* Whether the term falls apart at a bit by itself. */
static bool has_seam(const Terms *terms, Term term, uint32_t bit) {
    Op op;
    return match(terms, term, TERM_CONCAT, &op) ? width_of(terms, op.b) == bit : op.kind == TERM_CONSTANT;
}

static Term piece_by_piece(Terms *terms, Op op) {
    Op a;
    if (!match(terms, op.a, TERM_CONCAT, &a) || !(is_constant(terms, a.a) || is_constant(terms, a.b)))
        return NO_TERM;
    uint32_t seam = width_of(terms, a.b);
    if (!has_seam(terms, op.b, seam)) return NO_TERM;
    Term high = bits_from(terms, op.b, seam), low = term_extract(terms, op.b, 0, seam);
    if (!is_constant(terms, is_constant(terms, a.a) ? high : low)) return NO_TERM;
    high = combine(terms, op.kind, a.a, high);
    return term_concat(terms, high, combine(terms, op.kind, a.b, low));
}

static Term of_sign_extensions(Terms *terms, Op op) {
    Op a, b;
    if (!match(terms, op.a, TERM_SEXT, &a) || !match(terms, op.b, TERM_SEXT, &b) ||
        width_of(terms, a.a) != width_of(terms, b.a))
        return NO_TERM;
    return term_sext(terms, combine(terms, op.kind, a.a, b.a), op.width);
}

static Term second_is_spread(Terms *terms, Op op) {
    Op b;
    if (!match_choice(terms, op.b, &b)) return NO_TERM;
    if (!(is_zero(terms, b.b) && is_all_ones(terms, b.c)) &&
        !(is_all_ones(terms, b.b) && is_zero(terms, b.c)))
        return NO_TERM;
    Term then = combine(terms, op.kind, op.a, b.b);
    return term_ite(terms, b.a, then, combine(terms, op.kind, op.a, b.c));
}

static Term with_spread_condition(Terms *terms, Op op) { return either_way(terms, op, second_is_spread); }

const Rule bitwise_rules[] = {
    {KIND(NOT), "~~x = x", double_negation},
    {KIND(NOT), "~(x ^ k) = x ^ ~k", not_of_xor},
    {BITWISE, "x & 0 = 0, and x | 0 = x ^ 0 = x", with_zeros},
    {BITWISE, "x & -1 = x, x | -1 = -1, and x ^ -1 = ~x", with_ones},
    {JUNCTIONS, "x & y = y, and x | y = x, if x has ones wherever y may", one_covers},
    {KIND(OR) | KIND(XOR), "x | y = x ^ y = x + y, if they share no bit", disjoint_as_sum},
    {BITWISE, "(x & k) & y = (x & y) & k", constants_last},
    {KIND(XOR), "~x ^ k = x ^ ~k", not_into_constant},
    {KIND(AND), "x & 0b0110 = 0 ++ x[1..3] ++ 0", mask_as_slices},
    {BITWISE, "(k ++ x) & (m ++ y) = (k & m) ++ (x & y)", piece_by_piece},
    {BITWISE, "sext x & sext y = sext (x & y)", of_sign_extensions},
    {JUNCTIONS, "x & (c ? -1 : 0) = c ? x : 0", with_spread_condition},
    {0},
};
