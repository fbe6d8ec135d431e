#include "smt/lemma.h"

#include "smt/match.h"
#include "smt/operation.h"

enum { MOST_LEMMAS = 8, MOST_COMPARED = 256 };

typedef struct {
    Terms *terms;
    Term all;
} Lemmas;

static void add(Lemmas *lemmas, Term condition, Term consequence) {
    lemmas->all = term_and(lemmas->terms, lemmas->all, term_implies(lemmas->terms, condition, consequence));
}

static Term equals(Terms *terms, Term term, int64_t value) {
    return term_eq(terms, term, term_i64(terms, width_of(terms, term), value));
}

static Term is_nonzero(Terms *terms, Term term) { return term_not(terms, equals(terms, term, 0)); }

/* Not rewritten: the rules know some of these lemmas and would leave `true`, which tells a diagram nothing.
 */
static Term is_below(Terms *terms, Term a, Term b) { return combine_finished(terms, TERM_ULT, a, b); }

static void about_factor(Lemmas *lemmas, Term x, Term y) {
    Terms *t = lemmas->terms;
    Term product = term_mul(t, x, y);
    add(lemmas, equals(t, x, 0), equals(t, product, 0));
    add(lemmas, equals(t, x, 1), term_eq(t, product, y));
    add(lemmas, equals(t, x, -1), term_eq(t, product, term_neg(t, y)));
}

/* x * (y + z) is at most x * y + x * z. */
static void about_scaled_sum(Lemmas *lemmas, Term overflows, Term x, Term sum) {
    Terms *t = lemmas->terms;
    Op op;
    if (!match(t, sum, TERM_ADD, &op)) return;
    Term either = term_or(t, term_umul_overflows(t, x, op.a), term_umul_overflows(t, x, op.b));
    add(lemmas, overflows,
        term_or(t, either, term_uadd_overflows(t, term_mul(t, x, op.a), term_mul(t, x, op.b))));
}

static void about_overflow(Lemmas *lemmas, TermKind kind, Term x, Term y) {
    Terms *t = lemmas->terms;
    Term overflows = combine(t, kind, x, y), product = term_mul(t, x, y);
    for (int64_t value = -1; value <= 1; value++) {
        Term factor = term_i64(t, width_of(t, x), value);
        add(lemmas, term_eq(t, x, factor), term_eq(t, overflows, combine(t, kind, y, factor)));
    }
    Term scales = term_and(t, term_not(t, overflows), is_nonzero(t, x));
    if (kind == TERM_UMUL_OVERFLOWS) {
        add(lemmas, scales, term_ule(t, y, product));
        about_scaled_sum(lemmas, overflows, x, y);
        return;
    }
    Term x_sign = term_is_negative(t, x), y_sign = term_is_negative(t, y),
         sign = term_is_negative(t, product);
    add(lemmas, term_and(t, scales, is_nonzero(t, y)),
        term_and(t, is_nonzero(t, product), term_eq(t, sign, term_xor(t, x_sign, y_sign))));
    add(lemmas, term_not(t, term_or(t, x_sign, y_sign)),
        term_eq(t, overflows, term_or(t, term_umul_overflows(t, x, y), sign)));
}

/* The overflow of a square has become a test of its factor, so its lemmas come with the square's. */
static void about_product(Lemmas *lemmas, Op op, Term x, Term y) {
    if (op.kind != TERM_MUL) {
        about_overflow(lemmas, op.kind, x, y);
        return;
    }
    about_factor(lemmas, x, y);
    if (!term_same(x, y)) return;
    about_overflow(lemmas, TERM_UMUL_OVERFLOWS, x, y);
    about_overflow(lemmas, TERM_SMUL_OVERFLOWS, x, y);
}

static void about_divided_product(Lemmas *lemmas, Term result, Op op) {
    Terms *t = lemmas->terms;
    Term other;
    if (!match_either_order(t, op.a, TERM_MUL, op.b, &other)) return;
    bool is_signed = op.kind == TERM_SDIV || op.kind == TERM_SREM;
    Term fits = term_not(t, combine(t, is_signed ? TERM_SMUL_OVERFLOWS : TERM_UMUL_OVERFLOWS, op.b, other));
    if (is_signed) fits = term_or(t, fits, equals(t, op.b, -1));
    if (op.kind == TERM_UREM || op.kind == TERM_SREM) {
        add(lemmas, fits, equals(t, result, 0));
        return;
    }
    add(lemmas, is_nonzero(t, op.b), term_eq(t, fits, term_eq(t, result, other)));
}

static Term magnitude(Terms *terms, Term term, bool is_signed) {
    return is_signed ? term_ite(terms, term_is_negative(terms, term), term_neg(terms, term), term) : term;
}

static void about_division(Lemmas *lemmas, Term result, Op op) {
    Terms *t = lemmas->terms;
    bool is_signed = op.kind == TERM_SDIV || op.kind == TERM_SREM;
    Term a = magnitude(t, op.a, is_signed), b = magnitude(t, op.b, is_signed),
         size = magnitude(t, result, is_signed);
    Term divides = is_nonzero(t, op.b);
    add(lemmas, divides, term_not(t, is_below(t, a, size)));
    if (op.kind == TERM_UDIV || op.kind == TERM_SDIV) {
        add(lemmas, divides, term_eq(t, equals(t, result, 0), term_ult(t, a, b)));
        add(lemmas, equals(t, op.b, 1), term_eq(t, result, op.a));
    } else {
        add(lemmas, divides, is_below(t, size, b));
        add(lemmas, term_ult(t, a, b), term_eq(t, result, op.a));
    }
    if (is_signed) {
        Term both = term_and(t, term_sle(t, zeros(t, op.width), op.a), term_sle(t, zeros(t, op.width), op.b));
        add(lemmas, both,
            term_eq(t, result, combine(t, op.kind == TERM_SDIV ? TERM_UDIV : TERM_UREM, op.a, op.b)));
    }
}

Term lemma_about(Terms *terms, Term term) {
    Lemmas lemmas = {terms, term_bool(terms, true)};
    Op op = op_of(terms, term);
    if (is_one_of(terms, term, DIVISIONS)) {
        about_divided_product(&lemmas, term, op);
        if (term_is_true(terms, lemmas.all)) about_division(&lemmas, term, op);
    }
    if (is_one_of(terms, term, KIND(MUL) | OVERFLOWS)) {
        about_product(&lemmas, op, op.a, op.b);
        if (!term_same(op.a, op.b)) about_product(&lemmas, op, op.b, op.a);
    }
    return lemmas.all;
}

/* Only products differ in width here, and their low bits depend only on their factors' low bits. */
static bool agree(Bits a, Bits b) {
    Arena scratch = {0};
    uint32_t width = a.width < b.width ? a.width : b.width;
    bool are_equal = bits_equal(bits_zext(&scratch, a, width), bits_zext(&scratch, b, width));
    arena_free(&scratch);
    return are_equal;
}

static Term agreement(Terms *terms, Term a, Term b) {
    if (width_of(terms, a) == width_of(terms, b)) return term_eq(terms, a, b);
    if (width_of(terms, a) > width_of(terms, b)) return agreement(terms, b, a);
    Term low = rewrite_finished(terms, (Op){.kind = TERM_EXTRACT, .width = width_of(terms, a), .a = b});
    return combine_finished(terms, TERM_EQ, a, low);
}

/* False unless the two are one operation, which was given equal operands and different results. */
static bool add_congruence(Lemmas *lemmas, const StandIn *a, const StandIn *b, bool swaps) {
    Terms *t = lemmas->terms;
    TermNode first = term_node(t, a->term), second = term_node(t, b->term);
    if (first.kind != second.kind || first.detail != second.detail ||
        (swaps && !operation_commutes(first.kind)) ||
        (first.kind != TERM_MUL && a->operands[0].width != b->operands[0].width) || agree(a->value, b->value))
        return false;
    for (uint32_t i = 0; i < first.operand_count; i++)
        if (!agree(a->operands[i], b->operands[i ^ swaps])) return false;
    Term same = term_bool(t, true);
    for (uint32_t i = 0; i < first.operand_count; i++)
        same = term_and(t, same, agreement(t, first.operands[i], second.operands[i ^ swaps]));
    add(lemmas, same, agreement(t, a->term, b->term));
    return true;
}

static bool is_miscomputed(const Terms *terms, const StandIn *stand_in) {
    Arena scratch = {0};
    TermNode node = term_node(terms, stand_in->term);
    bool is_wrong = node.kind != TERM_APPLY &&
                    !bits_equal(stand_in->value, operation_value(&scratch, &node, stand_in->operands));
    arena_free(&scratch);
    return is_wrong;
}

Term lemmas_against(Terms *terms, const StandIns *stand_ins) {
    Lemmas lemmas = {terms, term_bool(terms, true)};
    const StandIn *items = stand_ins->items;
    uint32_t count = stand_ins->count < MOST_COMPARED ? stand_ins->count : MOST_COMPARED, added = 0;
    for (uint32_t i = 0; i < count && added < MOST_LEMMAS; i++) {
        bool is_tied = false;
        for (uint32_t j = 0; j < i && !is_tied; j++)
            is_tied = add_congruence(&lemmas, &items[j], &items[i], false) ||
                      add_congruence(&lemmas, &items[j], &items[i], true);
        added += is_tied;
    }
    /* Equal results are the likelier need, and the cheaper. */
    for (uint32_t i = 0, room = added ? 0 : MOST_LEMMAS; i < count && room; i++) {
        if (!is_miscomputed(terms, &items[i])) continue;
        lemmas.all = term_and(terms, lemmas.all, lemma_about(terms, items[i].term));
        room--;
    }
    return lemmas.all;
}
