/* smt/lemma_float.c: what is known of a term that rounds without its circuit: the special operands, signs,
 * and the bounds that follow from rounding being monotonic. */
#include "smt/float_op.h"
#include "smt/match.h"

#include <assert.h>

/* A float, with its tests as plain comparisons whatever made it. */
typedef struct {
    Term sign, size, is_nan, is_infinite, is_finite, is_zero;
} View;

typedef struct {
    Terms *terms;
    FloatOp op;
    View a, b, c, r;
    Term guard; /* of each lemma from now on */
    FloatLemmas lemmas;
} Study;

static Term power(Terms *t, FloatFormat format, int64_t exponent) {
    return fp_magnitude(t, fp_power_of_two(t, format, exponent));
}

static View view_of(Terms *t, FloatFormat format, Term bits) {
    Float a =
        width_of(t, bits) == format_width(format) ? (Float){format, bits} : fp_of_magnitude(t, format, bits);
    Term size = fp_magnitude(t, a), infinity = fp_magnitude(t, fp_infinity(t, format));
    return (View){fp_sign(t, a),
                  size,
                  term_ult(t, infinity, size),
                  term_eq(t, size, infinity),
                  term_ult(t, size, infinity),
                  term_is_zero(t, size)};
}

static void say(Study *s, Term premise, Term conclusion) {
    assert(s->lemmas.count < MOST_FLOAT_LEMMAS);
    s->lemmas.items[s->lemmas.count++] =
        term_implies(s->terms, term_and(s->terms, s->guard, premise), conclusion);
}

static void always(Study *s, Term conclusion) { say(s, term_bool(s->terms, true), conclusion); }

/* The lemmas after this one are about the other results. */
static void nan_exactly_if(Study *s, Term is_invalid) {
    Terms *t = s->terms;
    Term is_nan = term_or(t, is_invalid, term_or(t, s->a.is_nan, term_or(t, s->b.is_nan, s->c.is_nan)));
    always(s, term_eq(t, s->r.is_nan, is_nan));
    say(s, s->r.is_nan,
        term_and(t, term_not(t, s->r.sign), term_eq(t, s->r.size, fp_magnitude(t, fp_nan(t, s->op.to)))));
    s->guard = term_not(t, s->r.is_nan);
}

static void about_sum(Study *s) {
    Terms *t = s->terms;
    View a = s->a, b = s->b, r = s->r;
    Term subtracts = term_and(t, a.sign, b.sign), large = power(t, s->op.to, format_bias(s->op.to));
    nan_exactly_if(s, term_and(t, subtracts, term_and(t, a.is_infinite, b.is_infinite)));
    say(s, term_or(t, a.is_infinite, b.is_infinite), r.is_infinite);
    always(s,
           term_eq(t, r.is_zero, term_and(t, term_eq(t, a.size, b.size), term_or(t, subtracts, a.is_zero))));
    say(s, a.is_zero, term_eq(t, r.size, b.size));
    say(s, b.is_zero, term_eq(t, r.size, a.size));
    say(s, term_and(t, term_ult(t, a.size, large), term_ult(t, b.size, large)), r.is_finite);
    say(s, subtracts, term_or(t, term_ule(t, r.size, a.size), term_ule(t, r.size, b.size)));
    say(s, term_not(t, subtracts), term_and(t, term_ule(t, a.size, r.size), term_ule(t, b.size, r.size)));
}

/* The result is at least `x` if `grows`, and at most if `shrinks`. */
static void moves_from(Study *s, View x, Term grows, Term shrinks) {
    say(s, grows, term_ule(s->terms, x.size, s->r.size));
    say(s, shrinks, term_ule(s->terms, s->r.size, x.size));
}

/* Of a product or a quotient, whose operands may each call for zero or for infinity. */
static void about_extremes(Study *s, Term is_zero, Term is_infinite) {
    nan_exactly_if(s, term_and(s->terms, is_zero, is_infinite));
    say(s, is_zero, s->r.is_zero);
    say(s, is_infinite, s->r.is_infinite);
}

static void about_product(Study *s) {
    Terms *t = s->terms;
    View a = s->a, b = s->b;
    Term one = power(t, s->op.to, 0);
    about_extremes(s, term_or(t, a.is_zero, b.is_zero), term_or(t, a.is_infinite, b.is_infinite));
    moves_from(s, a, term_ule(t, one, b.size), term_ule(t, b.size, one));
    moves_from(s, b, term_ule(t, one, a.size), term_ule(t, a.size, one));
}

static void about_quotient(Study *s) {
    Terms *t = s->terms;
    View a = s->a, b = s->b;
    Term one = power(t, s->op.to, 0);
    about_extremes(s, term_or(t, a.is_zero, b.is_infinite), term_or(t, a.is_infinite, b.is_zero));
    moves_from(s, (View){.size = one}, term_ule(t, b.size, a.size), term_ule(t, a.size, b.size));
    moves_from(s, a, term_ule(t, b.size, one), term_ule(t, one, b.size));
    say(s, term_and(t, term_ule(t, one, a.size), b.is_finite), term_not(t, s->r.is_zero));
}

static void about_remainder(Study *s) {
    Terms *t = s->terms;
    View a = s->a, b = s->b, r = s->r;
    nan_exactly_if(s, term_or(t, a.is_infinite, b.is_zero));
    say(s, term_ult(t, a.size, b.size), term_eq(t, r.size, a.size));
    say(s, term_eq(t, a.size, b.size), r.is_zero);
    always(s, term_ult(t, r.size, b.size));
    always(s, term_ule(t, r.size, a.size));
}

static void about_fused(Study *s) {
    Terms *t = s->terms;
    View a = s->a, b = s->b, c = s->c, r = s->r;
    Term is_zero = term_or(t, a.is_zero, b.is_zero), is_infinite = term_or(t, a.is_infinite, b.is_infinite);
    Term sign = term_xor(t, a.sign, b.sign), subtracts = term_xor(t, sign, c.sign);
    nan_exactly_if(s, term_and(t, is_infinite, term_or(t, is_zero, term_and(t, c.is_infinite, subtracts))));
    say(s, term_or(t, is_infinite, c.is_infinite),
        term_and(t, r.is_infinite, term_eq(t, r.sign, term_ite(t, is_infinite, sign, c.sign))));
    say(s, term_not(t, subtracts), term_eq(t, r.sign, sign));
    say(s, is_zero, term_eq(t, r.size, c.size));
    say(s, is_zero, term_eq(t, r.sign, term_and(t, c.sign, term_or(t, sign, term_not(t, c.is_zero)))));
}

static void about_unary(Study *s, Term scale) {
    Terms *t = s->terms;
    FloatOp op = s->op;
    View a = s->a, r = s->r;
    Term one = power(t, op.from, 0), is_large = term_ule(t, one, a.size), is_small = term_ule(t, a.size, one);
    nan_exactly_if(s, term_bool(t, false));
    say(s, a.is_zero, r.is_zero);
    say(s, a.is_infinite, r.is_infinite);
    if (op.which == FLOAT_SCALE) {
        Term none = zeros(t, EXPONENT_WIDTH);
        moves_from(s, a, term_sle(t, none, scale), term_sle(t, scale, none));
        return;
    }
    moves_from(s, (View){.size = power(t, op.to, 0)}, is_large, is_small);
    if (op.which == FLOAT_SQRT) {
        moves_from(s, a, is_small, is_large);
        say(s, r.is_zero, a.is_zero);
        say(s, r.is_infinite, a.is_infinite);
        always(s, term_or(t, r.is_zero,
                          term_ule(t, power(t, op.to, format_least_exponent(op.to) / 2 - 1), r.size)));
    } else if (op.which == FLOAT_INTEGRAL) {
        always(s, term_or(t, r.is_zero, term_ule(t, one, r.size)));
        say(s, term_ule(t, power(t, op.to, op.to.precision - 1), a.size), term_eq(t, r.size, a.size));
        moves_from(s, a, term_bool(t, op.rounding == ROUND_FROM_ZERO),
                   term_bool(t, op.rounding == ROUND_TO_ZERO));
    }
}

static void about_integer(Study *s, Term integer) {
    Terms *t = s->terms;
    uint32_t width = width_of(t, integer);
    always(s, term_eq(t, s->r.is_zero, term_is_zero(t, integer)));
    always(s, term_or(t, s->r.is_zero, term_ule(t, power(t, s->op.to, 0), s->r.size)));
    always(s, term_ule(t, s->r.size, power(t, s->op.to, width)));
}

FloatLemmas fp_lemmas(Terms *t, const TermNode *node, const Term *operands, Term result) {
    FloatOp op = float_op_of(node->detail);
    Study s = {.terms = t, .op = op, .guard = term_bool(t, true)};
    if (op.which == FLOAT_PICK) {
        always(&s, term_eq(t, result, fp_circuit(t, node, operands)));
        return s.lemmas;
    }
    if (op.which != FLOAT_TO_INTEGER) s.r = view_of(t, op.to, result);
    if (op.which != FLOAT_OF_INTEGER) s.a = s.b = s.c = view_of(t, op.from, operands[0]);
    if (op.which <= FLOAT_FMA) s.b = view_of(t, op.from, operands[1]);
    if (op.which == FLOAT_FMA) s.c = view_of(t, op.from, operands[2]);
    switch (op.which) {
    case FLOAT_ADD: about_sum(&s); break;
    case FLOAT_MUL: about_product(&s); break;
    case FLOAT_DIV: about_quotient(&s); break;
    case FLOAT_REM: about_remainder(&s); break;
    case FLOAT_FMA: about_fused(&s); break;
    case FLOAT_OF_INTEGER: about_integer(&s, operands[0]); break;
    case FLOAT_TO_INTEGER:
        say(&s, term_ult(t, s.a.size, power(t, op.from, 0)), term_is_zero(t, result));
        break;
    default: about_unary(&s, op.which == FLOAT_SCALE ? operands[1] : NO_TERM);
    }
    return s.lemmas;
}
