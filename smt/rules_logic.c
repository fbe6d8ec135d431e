/* smt/rules_logic.c: ands, ors and xors as sets of operands. Each rule for an and serves the or that
 * is its dual. */
#include "smt/implication.h"
#include "smt/match.h"

/* As a conjunct: an or's operands are negated. */
static Literal conjunct(const Terms *terms, Op op, Term operand) {
    return literal_of(terms, operand, op.kind == TERM_OR);
}

static Term as_result(Terms *terms, Op op, Term conjunction) {
    return negated_if(terms, op.kind == TERM_OR, conjunction);
}

static Term first_decides(Terms *terms, Op op) {
    Truth truth = truth_given(terms, conjunct(terms, op, op.a), conjunct(terms, op, op.b));
    return truth == TRUTH_UNKNOWN ? NO_TERM
           : truth == TRUTH_TRUE  ? op.a
                                  : term_bool(terms, op.kind == TERM_OR);
}

static Term one_decides(Terms *terms, Op op) {
    return op.width == 1 ? either_way(terms, op, first_decides) : NO_TERM;
}

static Term shared_factor(Terms *terms, Op op) {
    Literal a = literal_not(conjunct(terms, op, op.a)), b = literal_not(conjunct(terms, op, op.b)), halves[2];
    Conjunction shared, rests[2];
    if (op.width == 1 && (!literal_split(terms, a, halves) || !literal_split(terms, b, halves)))
        return NO_TERM;
    if (!conjunction_factor(terms, a, b, &shared, rests)) return NO_TERM;
    Term rest = conjunction_build(terms, &rests[0], op.width);
    rest = term_or(terms, rest, conjunction_build(terms, &rests[1], op.width));
    Term either = term_and(terms, conjunction_build(terms, &shared, op.width), rest);
    return negated_if(terms, op.kind == TERM_AND, either);
}

static Term first_rules_out(Terms *terms, Op op) {
    Literal known = conjunct(terms, op, op.a), excluded = literal_not(conjunct(terms, op, op.b));
    Conjunction all = {0}, kept = {0};
    if (!conjunction_flatten(terms, &all, excluded) || all.count < 2) return NO_TERM;
    Assumption assumption;
    if (op.width == 1) assume(&assumption, terms, known);
    for (const Literal *item = all.items; item < all.items + all.count; item++)
        if (op.width == 1 ? truth_under(&assumption, *item) != TRUTH_TRUE : *item != known)
            conjunction_insert(&kept, *item);
    if (kept.count == all.count) return NO_TERM;
    return combine(terms, op.kind, op.a,
                   negated_if(terms, op.kind == TERM_AND, conjunction_build(terms, &kept, op.width)));
}

static Term ruled_out(Terms *terms, Op op) { return either_way(terms, op, first_rules_out); }

static Term overlapping_ranges(Terms *terms, Op op) {
    RangeTest a, b, both;
    if (!range_of_literal(terms, conjunct(terms, op, op.a), &a) ||
        !range_of_literal(terms, conjunct(terms, op, op.b), &b) || !term_same(a.subject, b.subject) ||
        !range_overlap(terms, a, b, &both))
        return NO_TERM;
    return as_result(terms, op, range_build(terms, both));
}

static Term ordered_conjunction(Terms *terms, Op op) {
    if (is_constant(terms, op.b)) return NO_TERM;
    Literal a = conjunct(terms, op, op.a), b = conjunct(terms, op, op.b);
    Conjunction all = {0};
    if (!conjunction_flatten(terms, &all, a) || !conjunction_flatten(terms, &all, b)) {
        all = (Conjunction){1, {a}};
        conjunction_insert(&all, b);
    }
    return conjunction_finish(terms, &all, op.kind == TERM_OR);
}

/* The operands of a tree of xors, in id order, but for those that cancel. */
typedef struct {
    uint32_t count, steps;
    bool negated;
    Term items[MOST_LITERALS];
} Parity;

static bool toggle(Parity *parity, Term term) {
    uint32_t place = 0;
    while (place < parity->count && parity->items[place].id < term.id) place++;
    Term *at = parity->items + place;
    if (place < parity->count && term_same(*at, term)) {
        memmove(at, at + 1, (--parity->count - place) * sizeof *at);
        return true;
    }
    if (parity->count == MOST_LITERALS) return false;
    memmove(at + 1, at, (parity->count++ - place) * sizeof *at);
    *at = term;
    return true;
}

static bool gather_parity(const Terms *terms, Parity *parity, Term term, bool flattens) {
    Literal literal = literal_of(terms, term, false);
    parity->negated ^= literal_is_negated(literal);
    Op op;
    if (!flattens || !match(terms, literal_atom(literal), TERM_XOR, &op) || is_constant(terms, op.b))
        return toggle(parity, literal_atom(literal));
    return ++parity->steps < 2 * MOST_LITERALS && gather_parity(terms, parity, op.a, true) &&
           gather_parity(terms, parity, op.b, true);
}

static bool gather_operands(const Terms *terms, Parity *parity, Op op, bool flattens) {
    *parity = (Parity){0};
    return gather_parity(terms, parity, op.a, flattens) && gather_parity(terms, parity, op.b, flattens);
}

static Term ordered_xor(Terms *terms, Op op) {
    if (is_constant(terms, op.b)) return NO_TERM;
    Parity parity;
    if (!gather_operands(terms, &parity, op, true)) gather_operands(terms, &parity, op, false);
    Term result = parity.count ? parity.items[0] : zeros(terms, op.width);
    for (uint32_t i = 1; i < parity.count; i++)
        result = combine_finished(terms, TERM_XOR, result, parity.items[i]);
    return negated_if(terms, parity.negated, result);
}

const Rule logic_rules[] = {
    {JUNCTIONS, "c & d = c, if c implies d; and false, if c implies !d", one_decides},
    {JUNCTIONS, "(x & y) | (x & z) = x & (y | z)", shared_factor},
    {JUNCTIONS, "x & (~x | y) = x & y", ruled_out},
    {JUNCTIONS, "x >= k & x < m = x - k < m - k", overlapping_ranges},
    {JUNCTIONS, "y & ~(~z | ~x) = x & y & z", ordered_conjunction},
    {KIND(XOR), "(y ^ z) ^ ~(x ^ z) = ~(x ^ y)", ordered_xor},
    {0},
};
