/* smt/lemma_product.c: what is known of products and their overflow. */
#include "smt/lemma_parts.h"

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
    Term u;
    if (match_negation(t, x, &u)) {
        Term opposite = term_smul_overflows(t, u, term_neg(t, y));
        add(lemmas, term_and(t, is_negatable(t, x), is_negatable(t, y)), term_eq(t, overflows, opposite));
    }
    Term x_sign = term_is_negative(t, x), y_sign = term_is_negative(t, y),
         sign = term_is_negative(t, product);
    add(lemmas, term_and(t, scales, is_nonzero(t, y)),
        term_and(t, is_nonzero(t, product), term_eq(t, sign, term_xor(t, x_sign, y_sign))));
    add(lemmas, term_not(t, term_or(t, x_sign, y_sign)),
        term_eq(t, overflows, term_or(t, term_umul_overflows(t, x, y), sign)));
}

/* The overflow of a square has become a test of its factor, so its lemmas come with the square's. */
void about_product(Lemmas *lemmas, Op op, Term x, Term y) {
    if (op.kind != TERM_MUL) {
        about_overflow(lemmas, op.kind, x, y);
        return;
    }
    about_factor(lemmas, x, y);
    if (!term_same(x, y)) return;
    about_overflow(lemmas, TERM_UMUL_OVERFLOWS, x, y);
    about_overflow(lemmas, TERM_SMUL_OVERFLOWS, x, y);
}

void about_order(Lemmas *lemmas, Term factor, Term x, Term y) {
    Terms *t = lemmas->terms;
    Term first = term_mul(t, factor, x), second = term_mul(t, factor, y);
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        TermKind order = is_signed ? TERM_SLT : TERM_ULT;
        Term fit = term_and(t, product_fits(t, is_signed, factor, x), product_fits(t, is_signed, factor, y));
        Term scales = term_and(t, fit, is_nonzero(t, factor));
        add(lemmas, scales, term_eq(t, combine_finished(t, TERM_EQ, first, second), term_eq(t, x, y)));
        Term reverses = is_signed ? term_is_negative(t, factor) : term_bool(t, false);
        Term is_less = term_ite(t, reverses, combine(t, order, y, x), combine(t, order, x, y));
        add(lemmas, scales, term_eq(t, combine(t, order, first, second), is_less));
    }
}
