/* smt/rules_slice.c: extracts, concatenations and sign extensions.
 * A value that is cut up and put together again must be itself. So only a truncation moves inward, and only
 * if it drops bits that are not known: some higher slice then still names the value, and the lower ones are
 * recognized by cutting them from it afresh. */
#include "smt/match.h"
#include "smt/pieces.h"
#include "smt/sum.h"

static Term of_extract(Terms *terms, Op op) {
    Op inner;
    return match(terms, op.a, TERM_EXTRACT, &inner)
               ? term_extract(terms, inner.a, inner.detail + op.detail, op.width)
               : NO_TERM;
}

static Term of_concat(Terms *terms, Op op) {
    Op inner;
    if (kind_of(terms, op.a) != TERM_CONCAT) return NO_TERM;
    while (match(terms, op.a, TERM_CONCAT, &inner)) {
        uint32_t seam = width_of(terms, inner.b);
        if (op.detail >= seam) {
            op.a = inner.a;
            op.detail -= seam;
        } else if (op.detail + op.width <= seam) {
            op.a = inner.b;
        } else if (op.width == inner.width) {
            break;
        } else {
            Term high = term_extract(terms, inner.a, 0, op.detail + op.width - seam);
            return term_concat(terms, high, bits_from(terms, inner.b, op.detail));
        }
    }
    return term_extract(terms, op.a, op.detail, op.width);
}

static Term of_sext(Terms *terms, Op op) {
    Op inner;
    if (!match(terms, op.a, TERM_SEXT, &inner)) return NO_TERM;
    uint32_t width = width_of(terms, inner.a);
    if (op.detail + op.width <= width) return term_extract(terms, inner.a, op.detail, op.width);
    return term_sext(terms, bits_from(terms, inner.a, op.detail < width ? op.detail : width - 1), op.width);
}

static Term slice_of(Terms *terms, Op op, Term word) {
    return term_extract(terms, word, op.detail, op.width);
}

static Term of_not(Terms *terms, Op op) {
    Op inner;
    return match(terms, op.a, TERM_NOT, &inner) ? term_not(terms, slice_of(terms, op, inner.a)) : NO_TERM;
}

/* A smaller cut, as of a shift, would copy the operation for little gain. */
static bool may_move_inward(const Terms *terms, Op op) {
    uint32_t width = width_of(terms, op.a);
    if (op.detail || op.width > width / 2) return false;
    if (width > WIDEST_FACTS) return true;
    Facts facts = facts_of(terms, op.a);
    return (facts.zeros | facts.ones | wide_mask(op.width)) != wide_mask(width);
}

static Term truncated_sum(Terms *terms, Op op) {
    Op inner;
    Sum sum;
    if (!match_with_constant(terms, op.a, TERM_MUL, &inner) && inner.kind != TERM_ADD) return NO_TERM;
    return may_move_inward(terms, op) && sum_of(terms, &sum, op.a, op.width) ? sum_build(terms, &sum)
                                                                             : NO_TERM;
}

static bool shrinks(const Terms *terms, Term term) {
    return is_constant(terms, term) || is_extension(terms, term);
}

static Term truncated_operation(Terms *terms, Op op) {
    Op inner = op_of(terms, op.a);
    bool is_product = inner.kind == TERM_MUL && !is_constant(terms, inner.b);
    bool gains = is_one_of(terms, op.a, BITWISE) && (shrinks(terms, inner.a) || shrinks(terms, inner.b));
    if (!(is_product || gains) || !may_move_inward(terms, op)) return NO_TERM;
    return combine_slices(terms, inner.kind, inner, op.detail, op.width);
}

static Term truncated_ite(Terms *terms, Op op) {
    Op inner;
    if (!match(terms, op.a, TERM_ITE, &inner) || !(shrinks(terms, inner.b) || shrinks(terms, inner.c)) ||
        !may_move_inward(terms, op))
        return NO_TERM;
    Term then = slice_of(terms, op, inner.b);
    return term_ite(terms, inner.a, then, slice_of(terms, op, inner.c));
}

static Term nested_to_the_right(Terms *terms, Op op) {
    if (kind_of(terms, op.a) != TERM_CONCAT) return NO_TERM;
    Pieces pieces = pieces_of(terms, op.a);
    for (uint32_t i = 0; i < pieces.count; i++)
        if (kind_of(terms, pieces.items[i]) == TERM_CONCAT) return NO_TERM;
    return pieces_concat(terms, &pieces, op.b);
}

/* Each of these gives high ++ low in fewer pieces, or NO_TERM. */
typedef Term (*Join)(Terms *terms, Term high, Term low);

static Term join_constants(Terms *terms, Term high, Term low) {
    Op a, b;
    bool is_fixed = is_constant(terms, high), is_choice = match_choice(terms, high, &a) || a.width == 1;
    if (is_constant(terms, low) ? !is_fixed && !is_choice
                                : !is_fixed || (!match_choice(terms, low, &b) && b.width > 1))
        return NO_TERM;
    return term_concat(terms, high, low);
}

/* The width of the neighbour that may come from `room` bits. Only a constant can reach past them. */
static uint32_t reach(const Terms *terms, Term neighbour, uint32_t room) {
    uint32_t width = width_of(terms, neighbour);
    return width <= room ? width : is_constant(terms, neighbour) ? room : 0;
}

/* What can be told without cutting the word, which would make terms. */
static bool may_be_slice(const Terms *terms, Term piece, Term word, uint32_t low) {
    if (is_constant(terms, piece)) return entry_of(terms, word)->facts != NULL;
    Op op;
    return !low || (match(terms, piece, TERM_EXTRACT, &op) && term_same(op.a, word));
}

static Term join_downward(Terms *terms, Term high, Term low) {
    Op slice;
    if (!match(terms, high, TERM_EXTRACT, &slice)) return NO_TERM;
    uint32_t width = reach(terms, low, slice.detail), rest = width_of(terms, low) - width,
             from = slice.detail - width;
    if (!width || !may_be_slice(terms, low, slice.a, from) ||
        !term_same(term_extract(terms, slice.a, from, width), bits_from(terms, low, rest)))
        return NO_TERM;
    Term joined = term_extract(terms, slice.a, from, width + slice.width);
    return rest ? term_concat(terms, joined, term_extract(terms, low, 0, rest)) : joined;
}

static Term join_upward(Terms *terms, Term high, Term low) {
    Op slice;
    if (!is_constant(terms, high) || !match(terms, low, TERM_EXTRACT, &slice)) return NO_TERM;
    uint32_t from = slice.detail + slice.width, width = reach(terms, high, width_of(terms, slice.a) - from);
    if (!width || !may_be_slice(terms, high, slice.a, from) ||
        !term_same(term_extract(terms, slice.a, from, width), term_extract(terms, high, 0, width)))
        return NO_TERM;
    Term joined = term_extract(terms, slice.a, slice.detail, slice.width + width);
    return width < width_of(terms, high) ? term_concat(terms, bits_from(terms, high, width), joined) : joined;
}

static Term join_slices(Terms *terms, Term high, Term low) {
    Term joined = join_downward(terms, high, low);
    return joined.id ? joined : join_upward(terms, high, low);
}

static Term join_negations(Terms *terms, Term high, Term low) {
    if (kind_of(terms, is_constant(terms, high) ? low : high) != TERM_NOT) return NO_TERM;
    high = term_not(terms, high);
    Term joined = join_slices(terms, high, term_not(terms, low));
    return joined.id && kind_of(terms, joined) != TERM_CONCAT ? term_not(terms, joined) : NO_TERM;
}

static Term join_sign(Terms *terms, Term high, Term low) {
    Op op;
    uint32_t width = width_of(terms, high) + width_of(terms, low);
    if (match(terms, high, TERM_SEXT, &op)) {
        Term joined = join_slices(terms, op.a, low);
        if (!joined.id) joined = join_negations(terms, op.a, low);
        return joined.id ? term_sext(terms, joined, width) : NO_TERM;
    }
    if (is_constant(terms, high) || is_one_of(terms, low, KIND(CONSTANT) | KIND(CONCAT)) ||
        (op.width > 1 && !match_choice(terms, high, &op)))
        return NO_TERM;
    Term copies = term_sext(terms, term_is_negative(terms, low), op.width);
    return term_same(copies, high) ? term_sext(terms, low, width) : NO_TERM;
}

static Term join_ites(Terms *terms, Term high, Term low) {
    Op a, b;
    if (!match(terms, high, TERM_ITE, &a) || !match(terms, low, TERM_ITE, &b) || !term_same(a.a, b.a))
        return NO_TERM;
    Term then = term_concat(terms, a.b, b.b);
    return term_ite(terms, a.a, then, term_concat(terms, a.c, b.c));
}

/* Joins the high operand with the first piece of the low one. */
static Term at_next_piece(Terms *terms, Op op, Join join) {
    Op low;
    Term joined = match(terms, op.b, TERM_CONCAT, &low) ? join(terms, op.a, low.a) : NO_TERM;
    return joined.id ? term_concat(terms, joined, low.b) : NO_TERM;
}

static Term at_seam(Terms *terms, Op op, Join join) {
    Term joined = at_next_piece(terms, op, join);
    return joined.id ? joined : join(terms, op.a, op.b);
}

static Term adjacent_slices(Terms *terms, Op op) { return at_seam(terms, op, join_slices); }
static Term adjacent_negations(Terms *terms, Op op) { return at_seam(terms, op, join_negations); }
static Term adjacent_sign(Terms *terms, Op op) { return at_seam(terms, op, join_sign); }
static Term adjacent_ites(Terms *terms, Op op) { return at_seam(terms, op, join_ites); }
static Term adjacent_constants(Terms *terms, Op op) { return at_next_piece(terms, op, join_constants); }

static Term sext_of_sext(Terms *terms, Op op) {
    Op inner;
    return match(terms, op.a, TERM_SEXT, &inner) ? term_sext(terms, inner.a, op.width) : NO_TERM;
}

static Term sext_of_nonnegative(Terms *terms, Op op) {
    return known_nonnegative(terms, op.a) ? term_zext(terms, op.a, op.width) : NO_TERM;
}

static Term sext_of_concat(Terms *terms, Op op) {
    Op inner;
    if (!match(terms, op.a, TERM_CONCAT, &inner)) return NO_TERM;
    return term_concat(terms, term_sext(terms, inner.a, op.width - width_of(terms, inner.b)), inner.b);
}

static Term sext_undoes_truncation(Terms *terms, Op op) {
    Op inner;
    if (!match(terms, op.a, TERM_EXTRACT, &inner) || inner.detail + inner.width == width_of(terms, inner.a) ||
        significant_bits(terms, inner.a, true) > inner.detail + inner.width)
        return NO_TERM;
    uint32_t room = width_of(terms, inner.a) - inner.detail;
    return term_sext(terms, term_extract(terms, inner.a, inner.detail, room < op.width ? room : op.width),
                     op.width);
}

const Rule slice_rules[] = {
    {KIND(EXTRACT), "x[i..j] = k, if those bits are known", rewrite_by_facts},
    {KIND(EXTRACT), "x[i..][j..] = x[i + j..]", of_extract},
    {KIND(EXTRACT), "(x ++ y)[i..j] = x[..] ++ y[i..]", of_concat},
    {KIND(EXTRACT), "(sext x)[i..j] = sext x[i..]", of_sext},
    {KIND(EXTRACT), "(~x)[i..j] = ~x[i..j]", of_not},
    {KIND(EXTRACT), "(k*x + y)[..j] = k*x[..j] + y[..j]", truncated_sum},
    {KIND(EXTRACT), "(x * y)[..j] = x[..j] * y[..j], and (x & k)[..j] = x[..j] & k[..j]",
     truncated_operation},
    {KIND(EXTRACT), "(c ? x : k)[..j] = c ? x[..j] : k[..j]", truncated_ite},
    {KIND(CONCAT), "(x ++ y) ++ z = x ++ (y ++ z)", nested_to_the_right},
    {KIND(CONCAT), "x[j..l] ++ x[i..j] = x[i..l]", adjacent_slices},
    {KIND(CONCAT), "~x[j..l] ++ ~x[i..j] = ~x[i..l]", adjacent_negations},
    {KIND(CONCAT), "(x < 0 ? -1 : 0) ++ x = sext x", adjacent_sign},
    {KIND(CONCAT), "(c ? x : y) ++ (c ? z : w) = c ? x ++ z : y ++ w", adjacent_ites},
    {KIND(CONCAT), "k ++ (m ++ x) = (k ++ m) ++ x", adjacent_constants},
    {KIND(SEXT), "sext sext x = sext x", sext_of_sext},
    {KIND(SEXT), "sext x = 0 ++ x, if x >= 0", sext_of_nonnegative},
    {KIND(SEXT), "sext (x ++ y) = sext x ++ y", sext_of_concat},
    {KIND(SEXT), "sext x[..j] = x, if x fits in j bits", sext_undoes_truncation},
    {0},
};
