/* smt/match.h: the shapes that rules look for. A match that fails may still have written its results. */
#pragma once

#include "smt/rewrite.h"

static inline bool is_zero(const Terms *terms, Term term) { return term_is_false(terms, term); }
static inline bool is_all_ones(const Terms *terms, Term term) { return term_is_true(terms, term); }
static inline bool is_one(const Terms *terms, Term term) {
    return is_constant(terms, term) && bits_clamped(constant_of(terms, term)) == 1;
}
static inline bool is_one_of(const Terms *terms, Term term, uint32_t kinds) {
    return kinds >> kind_of(terms, term) & 1;
}

static inline Term zeros(Terms *terms, uint32_t width) { return term_u64(terms, width, 0); }
static inline Term all_ones(Terms *terms, uint32_t width) { return term_i64(terms, width, -1); }
static inline Term negated_if(Terms *terms, bool negates, Term term) {
    return negates ? term_not(terms, term) : term;
}
/* The bits from `low` up. */
static inline Term bits_from(Terms *terms, Term term, uint32_t low) {
    return term_extract(terms, term, low, width_of(terms, term) - low);
}
static inline Term combine(Terms *terms, TermKind kind, Term a, Term b) {
    return rewrite(terms, binary_op(terms, kind, a, b));
}
static inline Term combine_finished(Terms *terms, TermKind kind, Term a, Term b) {
    return rewrite_finished(terms, binary_op(terms, kind, a, b));
}
/* `kind` on the same slice of both operands of `op`. */
static inline Term combine_slices(Terms *terms, TermKind kind, Op op, uint32_t low, uint32_t width) {
    Term a = term_extract(terms, op.a, low, width);
    return combine(terms, kind, a, term_extract(terms, op.b, low, width));
}
static inline Term not_finished(Terms *terms, Term a) {
    return rewrite_finished(terms, (Op){.kind = TERM_NOT, .width = width_of(terms, a), .a = a});
}

static inline bool match(const Terms *terms, Term term, TermKind kind, Op *op) {
    *op = op_of(terms, term);
    return op->kind == kind;
}

/* x `kind` k */
static inline bool match_with_constant(const Terms *terms, Term term, TermKind kind, Op *op) {
    return match(terms, term, kind, op) && is_constant(terms, op->b);
}

/* `known` `kind` `other`, or the reverse. */
static inline bool match_either_order(const Terms *terms, Term term, TermKind kind, Term known, Term *other) {
    Op op;
    if (!match(terms, term, kind, &op)) return false;
    *other = term_same(op.a, known) ? op.b : op.a;
    return term_same(op.a, known) || term_same(op.b, known);
}

/* 0 ++ x */
static inline bool match_zext(const Terms *terms, Term term, Op *op) {
    return match(terms, term, TERM_CONCAT, op) && is_zero(terms, op->a);
}

/* c ? k : m */
static inline bool match_choice(const Terms *terms, Term term, Op *op) {
    return match(terms, term, TERM_ITE, op) && is_constant(terms, op->b) && is_constant(terms, op->c);
}

static inline bool match_power_of_two(const Terms *terms, Term term, uint32_t *exponent) {
    if (!is_constant(terms, term) || bits_popcount(constant_of(terms, term)) != 1) return false;
    *exponent = bits_trailing_zeros(constant_of(terms, term));
    return true;
}

/* 2^k << x */
static inline bool match_shifted_power(const Terms *terms, Term term, Op *op, uint32_t *exponent) {
    return match(terms, term, TERM_SHL, op) && match_power_of_two(terms, op->a, exponent);
}

/* Whether x << y, shifted back, is x. */
static inline Term shift_fits(Terms *terms, bool is_signed, Term x, Term y) {
    return term_eq(terms, (is_signed ? term_ashr : term_lshr)(terms, term_shl(terms, x, y), y), x);
}

static inline bool is_extension(const Terms *terms, Term term) {
    Op op;
    return match_zext(terms, term, &op) || op.kind == TERM_SEXT;
}

/* For a rule that does not care which operand is which. */
static inline Term either_way(Terms *terms, Op op, Term (*rule)(Terms *terms, Op op)) {
    Term result = rule(terms, op);
    return result.id ? result : rule(terms, (Op){.kind = op.kind, .width = op.width, .a = op.b, .b = op.a});
}
