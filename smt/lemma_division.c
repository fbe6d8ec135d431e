/* smt/lemma_division.c: what is known of quotients and remainders. The rules know some of these lemmas and
 * would leave `true`, which tells a diagram nothing, so those are built without rules. */
#include "smt/lemma_parts.h"

typedef struct {
    Lemmas *lemmas;
    Terms *terms;
    Op op;
    Term result, divides;
    bool is_signed, is_quotient;
} Division;

static Term quotient_of(const Division *d, Term a, Term b) {
    return combine(d->terms, d->is_signed ? TERM_SDIV : TERM_UDIV, a, b);
}

static Term remainder_of(const Division *d, Term a, Term b) {
    return combine(d->terms, d->is_signed ? TERM_SREM : TERM_UREM, a, b);
}

static void add_result(const Division *d, Term condition, Term value) {
    add(d->lemmas, term_and(d->terms, d->divides, condition),
        combine_finished(d->terms, TERM_EQ, d->result, value));
}

/* The dividend is the divisor times `other`, exactly if `fits`. */
static void about_multiple(const Division *d, Term other, Term fits) {
    Terms *t = d->terms;
    add_result(d, fits, d->is_quotient ? other : zeros(t, d->op.width));
    Term may_wrap = d->is_signed ? equals(t, d->op.b, -1) : term_bool(t, false);
    if (!d->is_quotient) return;
    add_result(d, may_wrap, other);
    add(d->lemmas, term_and(t, d->divides, term_eq(t, d->result, other)), term_or(t, fits, may_wrap));
}

/* The dividend is factor * x and the divisor factor * y. */
static void about_common_factor(const Division *d, Term factor, Term x, Term y) {
    Terms *t = d->terms;
    Term fit =
        term_and(t, product_fits(t, d->is_signed, factor, x), product_fits(t, d->is_signed, factor, y));
    add_result(d, fit, d->is_quotient ? quotient_of(d, x, y) : term_mul(t, remainder_of(d, x, y), factor));
}

static bool about_products(const Division *d) {
    Terms *t = d->terms;
    Op a;
    Term other;
    if (!match(t, d->op.a, TERM_MUL, &a)) return false;
    if (match_either_order(t, d->op.a, TERM_MUL, d->op.b, &other))
        about_multiple(d, other, product_fits(t, d->is_signed, d->op.b, other));
    else if (match_either_order(t, d->op.b, TERM_MUL, a.a, &other))
        about_common_factor(d, a.a, a.b, other);
    else if (match_either_order(t, d->op.b, TERM_MUL, a.b, &other))
        about_common_factor(d, a.b, a.a, other);
    else
        return false;
    return true;
}

static bool about_shifts(const Division *d) {
    Terms *t = d->terms;
    Op a, b;
    if (!match(t, d->op.a, TERM_SHL, &a)) return false;
    Term fits = shift_fits(t, d->is_signed, a.a, a.b);
    if (term_same(a.a, d->op.b)) {
        add_result(d, fits, term_shl(t, term_u64(t, a.width, d->is_quotient), a.b));
        return true;
    }
    if (!match(t, d->op.b, TERM_SHL, &b) || !term_same(a.b, b.b)) return false;
    add_result(d, term_and(t, fits, shift_fits(t, d->is_signed, b.a, b.b)),
               d->is_quotient ? quotient_of(d, a.a, b.a) : term_shl(t, remainder_of(d, a.a, b.a), a.b));
    return true;
}

/* The term as a constant times the rest, which is NO_TERM for a constant. An even constant has become a
 * shift. */
static uint64_t coefficient_of(Terms *terms, Term term, Term *rest) {
    uint32_t width = width_of(terms, term), shift = 0;
    Op op, low;
    if (match(terms, term, TERM_CONCAT, &op) && is_zero(terms, op.b) &&
        match(terms, op.a, TERM_EXTRACT, &low) && !low.detail && width_of(terms, low.a) == width) {
        shift = width_of(terms, op.b);
        term = low.a;
    }
    bool is_scaled = match_with_constant(terms, term, TERM_MUL, &op);
    *rest = is_scaled ? op.a : is_constant(terms, term) ? NO_TERM : term;
    if (!is_scaled && rest->id) return (uint64_t)1 << shift;
    return (uint64_t)bits_to_i64(constant_of(terms, is_scaled ? op.b : term)) << shift;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

static Term scaled(Terms *terms, Term rest, uint32_t width, int64_t coefficient) {
    Term factor = term_i64(terms, width, coefficient);
    return rest.id ? term_mul(terms, rest, factor) : factor;
}

static bool about_coefficients(const Division *d) {
    Terms *t = d->terms;
    Term x, y;
    if (d->op.width > 64) return false;
    uint64_t a = coefficient_of(t, d->op.a, &x), b = coefficient_of(t, d->op.b, &y);
    uint64_t common = common_divisor((int64_t)a < 0 ? -a : a, (int64_t)b < 0 ? -b : b);
    if ((int64_t)common < 2) return false;
    x = scaled(t, x, d->op.width, (int64_t)a / (int64_t)common);
    y = scaled(t, y, d->op.width, (int64_t)b / (int64_t)common);
    about_common_factor(d, term_u64(t, d->op.width, common), x, y);
    return true;
}

/* (x - x % y) / y */
static bool about_rounded_dividend(const Division *d) {
    Terms *t = d->terms;
    Op sum, remainder;
    Term subtracted;
    if (!match(t, d->op.a, TERM_ADD, &sum) || !match_negation(t, sum.b, &subtracted) ||
        !match(t, subtracted, d->is_signed ? TERM_SREM : TERM_UREM, &remainder) ||
        !term_same(remainder.a, sum.a) || !term_same(remainder.b, d->op.b))
        return false;
    add_result(d, d->divides, d->is_quotient ? quotient_of(d, sum.a, d->op.b) : zeros(t, d->op.width));
    return true;
}

static bool about_negations(const Division *d) {
    Terms *t = d->terms;
    Term x;
    if (!d->is_signed) return false;
    if (match_negation(t, d->op.a, &x)) {
        add_result(d, is_negatable(t, x), term_neg(t, combine(t, d->op.kind, x, d->op.b)));
        return true;
    }
    if (!match_negation(t, d->op.b, &x)) return false;
    Term plain = combine(t, d->op.kind, d->op.a, x);
    add_result(d, is_negatable(t, x), d->is_quotient ? term_neg(t, plain) : plain);
    return true;
}

static Term magnitude(const Division *d, Term term) {
    return d->is_signed ? term_ite(d->terms, term_is_negative(d->terms, term), term_neg(d->terms, term), term)
                        : term;
}

static void about_size(const Division *d) {
    Terms *t = d->terms;
    Term a = magnitude(d, d->op.a), b = magnitude(d, d->op.b), size = magnitude(d, d->result);
    add(d->lemmas, d->divides, term_not(t, combine_finished(t, TERM_ULT, a, size)));
    if (d->is_quotient) {
        add(d->lemmas, d->divides, term_eq(t, equals(t, d->result, 0), term_ult(t, a, b)));
        add_result(d, equals(t, d->op.b, 1), d->op.a);
    } else {
        add(d->lemmas, d->divides, combine_finished(t, TERM_ULT, size, b));
        add_result(d, term_ult(t, a, b), d->op.a);
    }
    if (!d->is_signed) return;
    Term either = term_or(t, term_is_negative(t, d->op.a), term_is_negative(t, d->op.b));
    add_result(d, term_not(t, either), combine(t, d->is_quotient ? TERM_UDIV : TERM_UREM, d->op.a, d->op.b));
}

/* Zero has both. */
static Term has_sign(Terms *t, Term term, bool is_minus) {
    Term is_negative = term_is_negative(t, term);
    return is_minus ? term_or(t, is_negative, term_is_zero(t, term)) : term_not(t, is_negative);
}

/* A signed division is that of the magnitudes. It is said only of those that have been asked for. */
static void about_magnitudes(const Division *d) {
    Terms *t = d->terms;
    for (uint32_t signs = 1; d->is_signed && signs < 4; signs++) {
        bool negates_a = signs & 1, negates_b = signs & 2;
        Term a = negates_a ? term_neg(t, d->op.a) : d->op.a, b = negates_b ? term_neg(t, d->op.b) : d->op.b;
        Term plain = table_find(t, binary_op(t, d->is_quotient ? TERM_UDIV : TERM_UREM, a, b));
        if (!plain.id) continue;
        bool is_negated = negates_a != (d->is_quotient && negates_b);
        add_result(d, term_and(t, has_sign(t, d->op.a, negates_a), has_sign(t, d->op.b, negates_b)),
                   is_negated ? term_neg(t, plain) : plain);
    }
}

/* x / y * y + x % y is x, exactly. It is said only if the product has been asked for. */
static void about_rounding(const Division *d) {
    Terms *t = d->terms;
    Term x = d->op.a, y = d->op.b;
    Term product = d->is_quotient ? table_find(t, binary_op(t, TERM_MUL, y, d->result)) : NO_TERM;
    if (!product.id) return;
    Term remainder = remainder_of(d, x, y);
    add(d->lemmas, d->divides, combine_finished(t, TERM_EQ, product, term_sub(t, x, remainder)));
    if (!d->is_signed) add(d->lemmas, d->divides, term_not(t, combine_finished(t, TERM_ULT, x, remainder)));
    add(d->lemmas, d->is_signed ? is_negatable(t, x) : d->divides,
        product_fits(t, d->is_signed, d->result, y));
}

void about_division(Lemmas *lemmas, Term result) {
    Op op = op_of(lemmas->terms, result);
    const Division d = {lemmas,
                        lemmas->terms,
                        op,
                        result,
                        is_nonzero(lemmas->terms, op.b),
                        op.kind == TERM_SDIV || op.kind == TERM_SREM,
                        op.kind == TERM_UDIV || op.kind == TERM_SDIV};
    /* Each lemma adds words to the diagram, so one that names the result stands alone. */
    if (about_products(&d) || about_shifts(&d) || about_coefficients(&d) || about_rounded_dividend(&d) ||
        about_negations(&d))
        return;
    about_rounding(&d);
    about_magnitudes(&d);
    about_size(&d);
}
