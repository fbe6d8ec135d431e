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

static void about_factor(Lemmas *lemmas, Term product, Term x, Term y) {
    Terms *t = lemmas->terms;
    add(lemmas, equals(t, x, 0), equals(t, product, 0));
    add(lemmas, equals(t, x, 1), term_eq(t, product, y));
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

static void about_overflow(Lemmas *lemmas, Term overflows, Op op, Term x, Term y) {
    Terms *t = lemmas->terms;
    Term product = term_mul(t, x, y), fits = term_not(t, overflows),
         scales = term_and(t, fits, is_nonzero(t, x));
    Term is_plain = term_and(t, equals(t, x, 1), term_bool(t, width_of(t, x) > 1));
    add(lemmas, term_or(t, equals(t, x, 0), is_plain), fits);
    if (op.kind == TERM_UMUL_OVERFLOWS) {
        add(lemmas, scales, term_ule(t, y, product));
        about_scaled_sum(lemmas, overflows, x, y);
        return;
    }
    Term signs_differ = term_xor(t, term_is_negative(t, x), term_is_negative(t, y));
    add(lemmas, term_and(t, scales, is_nonzero(t, y)),
        term_and(t, is_nonzero(t, product), term_eq(t, term_is_negative(t, product), signs_differ)));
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
    if (is_signed)
        add(lemmas, equals(t, op.b, -1),
            term_eq(t, term_smul_overflows(t, op.b, other),
                    term_smul_overflows(t, all_ones(t, op.width), other)));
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
    add(lemmas, divides, term_ule(t, size, a));
    if (op.kind == TERM_UDIV || op.kind == TERM_SDIV) {
        add(lemmas, divides, term_eq(t, equals(t, result, 0), term_ult(t, a, b)));
        add(lemmas, equals(t, op.b, 1), term_eq(t, result, op.a));
    } else {
        add(lemmas, divides, term_ult(t, size, b));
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
    for (int side = 0; side < 2; side++) {
        Term x = side ? op.b : op.a, y = side ? op.a : op.b;
        if (op.kind == TERM_MUL) about_factor(&lemmas, term, x, y);
        if (is_one_of(terms, term, OVERFLOWS)) about_overflow(&lemmas, term, op, x, y);
    }
    return lemmas.all;
}

/* False unless the two are one operation, which was given equal operands and different results. */
static bool add_congruence(Lemmas *lemmas, const StandIn *a, const StandIn *b, bool swaps) {
    Terms *t = lemmas->terms;
    TermNode first = term_node(t, a->term), second = term_node(t, b->term);
    if (first.kind != second.kind || first.detail != second.detail || bits_equal(a->value, b->value) ||
        (swaps && !operation_commutes(first.kind)))
        return false;
    for (uint32_t i = 0; i < first.operand_count; i++)
        if (!bits_equal(a->operands[i], b->operands[i ^ swaps])) return false;
    Term same = term_bool(t, true);
    for (uint32_t i = 0; i < first.operand_count; i++)
        same = term_and(t, same, term_eq(t, first.operands[i], second.operands[i ^ swaps]));
    add(lemmas, same, term_eq(t, a->term, b->term));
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
