/* smt/lemma_parts.h: what the files of lemmas share. */
#pragma once

#include "smt/match.h"

typedef struct {
    Terms *terms;
    Term all;
} Lemmas;

static inline void add(Lemmas *lemmas, Term condition, Term consequence) {
    lemmas->all = term_and(lemmas->terms, lemmas->all, term_implies(lemmas->terms, condition, consequence));
}

static inline Term equals(Terms *terms, Term term, int64_t value) {
    return term_eq(terms, term, term_i64(terms, width_of(terms, term), value));
}

static inline Term is_nonzero(Terms *terms, Term term) { return term_not(terms, equals(terms, term, 0)); }

static inline Term product_fits(Terms *terms, bool is_signed, Term x, Term y) {
    return term_not(terms, combine(terms, is_signed ? TERM_SMUL_OVERFLOWS : TERM_UMUL_OVERFLOWS, x, y));
}

static inline Term is_negatable(Terms *terms, Term x) {
    return product_fits(terms, true, x, all_ones(terms, width_of(terms, x)));
}

/* -x */
static inline bool match_negation(const Terms *terms, Term term, Term *x) {
    Op op = op_of(terms, term);
    *x = op.a;
    return op.kind == TERM_MUL && is_all_ones(terms, op.b);
}

/* `op` is a product or its overflow, and x and y are its operands in either order. */
void about_product(Lemmas *lemmas, Op op, Term x, Term y);
/* factor * x against factor * y */
void about_order(Lemmas *lemmas, Term factor, Term x, Term y);
void about_division(Lemmas *lemmas, Term result);
