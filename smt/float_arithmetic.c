/* smt/float_arithmetic.c: builds the terms that round, in a form that equal computations share. */
#include "smt/float_op.h"
#include "smt/match.h"

enum { COMMON_INTEGER_WIDTH = 64, DEEPEST_CHOICE = 4 };

Term fp_operation(Terms *t, FloatOp op, uint32_t width, Term a, Term b, Term c) {
    TermKind kind = op.which <= FLOAT_MUL ? TERM_FLOAT_SYMMETRIC : TERM_FLOAT;
    return rewrite(t, (Op){kind, width, float_op_detail(op), a, b, c});
}

static FloatOp plain_op(FloatOperator which, FloatFormat format) {
    return (FloatOp){.which = which, .from = format, .to = format};
}

/* An operation on the magnitude of `a`, and on `b` if there is one. */
static Float on_magnitude(Terms *t, FloatOp op, Term sign, Float a, Term b) {
    Term magnitude = fp_operation(t, op, format_width(op.to) - 1, fp_magnitude(t, a), b, NO_TERM);
    return fp_of_parts(t, op.to, sign, magnitude);
}

/* The operation that gave the float's magnitude. */
static bool match_maker(Terms *t, Float a, Op *term, FloatOp *op) {
    *term = op_of(t, fp_magnitude(t, a));
    *op = float_op_of(term->detail);
    return is_float_kind(term->kind) && op->which < FLOAT_TO_INTEGER && format_same(op->to, a.format);
}

static bool holds(FloatFormat wide, FloatFormat narrow) {
    return wide.exponent_width >= narrow.exponent_width && wide.precision >= narrow.precision;
}

/* How many bits an unsigned integer may need. */
static uint32_t length_at_most(const Terms *t, Term integer) {
    uint32_t width = width_of(t, integer);
    return width > WIDEST_FACTS ? width : bit_length(facts_of(t, integer).as_unsigned.high);
}

static bool converts_exactly(const Terms *t, Term integer, FloatFormat format) {
    uint32_t length = length_at_most(t, integer);
    return length <= format.precision && length <= (uint32_t)format_bias(format);
}

static Float converted(Terms *t, Float a, FloatFormat format) {
    return on_magnitude(t, (FloatOp){.which = FLOAT_CONVERT, .from = a.format, .to = format}, fp_sign(t, a),
                        a, NO_TERM);
}

static Float of_unsigned(Terms *t, Term sign, Term integer, FloatFormat format) {
    Term magnitude = fp_operation(t, plain_op(FLOAT_OF_INTEGER, format), format_width(format) - 1, integer,
                                  NO_TERM, NO_TERM);
    return fp_of_parts(t, format, sign, magnitude);
}

bool fp_was_widened(Terms *t, Float a, FloatFormat *format) {
    Op term;
    FloatOp op;
    if (!match_maker(t, a, &term, &op) || op.which != FLOAT_CONVERT) return false;
    *format = op.from;
    return holds(op.to, op.from);
}

bool fp_narrowed(Terms *t, Float a, FloatFormat format, Float *narrow) {
    if (!holds(a.format, format)) return false;
    Term magnitude = fp_magnitude(t, a), sign = fp_sign(t, a);
    Op term;
    FloatOp op;
    if (is_constant(t, magnitude)) {
        *narrow = converted(t, a, format);
        return term_same(fp_magnitude(t, converted(t, *narrow, a.format)), magnitude);
    }
    if (!match_maker(t, a, &term, &op)) return false;
    if (op.which == FLOAT_CONVERT && holds(format, op.from) && holds(op.to, op.from)) {
        *narrow = fp_convert(t, fp_of_parts(t, op.from, sign, term.a), format);
        return true;
    }
    if (op.which == FLOAT_OF_INTEGER && converts_exactly(t, term.a, format) && holds(op.to, format)) {
        *narrow = of_unsigned(t, sign, term.a, format);
        return true;
    }
    return false;
}

static bool has_magnitude(Terms *t, Float a, Float constant) {
    return term_same(fp_magnitude(t, a), fp_magnitude(t, constant));
}

static Term sign_of_product(Terms *t, Float a, Float b) { return term_xor(t, fp_sign(t, a), fp_sign(t, b)); }

Float fp_add(Terms *t, Float a, Float b) {
    if (has_magnitude(t, a, b)) {
        Term is_finite = term_ult(t, fp_magnitude(t, a), fp_magnitude(t, fp_infinity(t, a.format)));
        return fp_select(t, sign_of_product(t, a, b),
                         fp_select(t, is_finite, fp_zero(t, a.format), fp_nan(t, a.format)),
                         fp_mul(t, a, fp_power_of_two(t, a.format, 1)));
    }
    for (int side = 0; side < 2; side++) {
        Float zero = side ? a : b, other = side ? b : a;
        if (!has_magnitude(t, zero, fp_zero(t, a.format))) continue;
        Term keeps_sign = term_or(t, fp_sign(t, zero), term_not(t, fp_is_zero(t, other)));
        return fp_with_sign(t, other, term_and(t, fp_sign(t, other), keeps_sign));
    }
    Term subtracts = sign_of_product(t, a, b), no = term_bool(t, false);
    Float x = fp_with_sign(t, a, no), y = fp_with_sign(t, b, no);
    Term sign = term_or(t, term_and(t, fp_sign(t, a), term_or(t, fp_sign(t, b), fp_less(t, y, x))),
                        term_and(t, fp_sign(t, b), term_or(t, fp_sign(t, a), fp_less(t, x, y))));
    Term magnitude =
        fp_operation(t, plain_op(FLOAT_ADD, a.format), format_width(a.format) - 1,
                     fp_with_sign(t, a, subtracts).bits, fp_with_sign(t, b, subtracts).bits, NO_TERM);
    return fp_of_parts(t, a.format, sign, magnitude);
}

Float fp_mul(Terms *t, Float a, Float b) {
    Term sign = sign_of_product(t, a, b);
    Float one = fp_power_of_two(t, a.format, 0);
    if (has_magnitude(t, a, one)) return fp_with_sign(t, b, sign);
    if (has_magnitude(t, b, one)) return fp_with_sign(t, a, sign);
    return on_magnitude(t, plain_op(FLOAT_MUL, a.format), sign, a, fp_magnitude(t, b));
}

/* A normal power of two has an exact reciprocal. */
Float fp_div(Terms *t, Float a, Float b) {
    FloatFormat format = a.format;
    Term divisor = fp_magnitude(t, b);
    if (is_constant(t, divisor)) {
        Term biased = bits_from(t, divisor, format.precision - 1);
        int64_t exponent = (int64_t)constant_of(t, biased).word - format_bias(format);
        if (exponent <= format_bias(format) && exponent > -format_bias(format) &&
            is_zero(t, fp_fraction(t, b)))
            return fp_mul(t, a, fp_with_sign(t, fp_power_of_two(t, format, -exponent), fp_sign(t, b)));
    }
    return on_magnitude(t, plain_op(FLOAT_DIV, format), sign_of_product(t, a, b), a, divisor);
}

Float fp_rem(Terms *t, Float a, Float b) {
    return on_magnitude(t, plain_op(FLOAT_REM, a.format), fp_sign(t, a), a, fp_magnitude(t, b));
}

static bool multiplies_exactly(Terms *t, Float a) {
    return has_magnitude(t, a, fp_zero(t, a.format)) || has_magnitude(t, a, fp_power_of_two(t, a.format, 0));
}

Float fp_fma(Terms *t, Float a, Float b, Float c) {
    FloatFormat format = a.format;
    if (multiplies_exactly(t, a) || multiplies_exactly(t, b)) return fp_add(t, fp_mul(t, a, b), c);
    if (term_same(c.bits, fp_negated(t, fp_zero(t, format)).bits)) return fp_mul(t, a, b);
    bool in_order = comes_before(t, fp_magnitude(t, a), fp_magnitude(t, b));
    Float first = fp_with_sign(t, in_order ? a : b, sign_of_product(t, a, b));
    Float second = fp_with_sign(t, in_order ? b : a, term_bool(t, false));
    return (Float){format, fp_operation(t, plain_op(FLOAT_FMA, format), format_width(format), first.bits,
                                        second.bits, c.bits)};
}

Float fp_sqrt(Terms *t, Float a) {
    Term is_below_zero = term_and(t, fp_sign(t, a), term_not(t, fp_is_zero(t, a)));
    Float square = fp_select(t, is_below_zero, fp_nan(t, a.format), a);
    return on_magnitude(t, plain_op(FLOAT_SQRT, a.format), fp_sign(t, a), square, NO_TERM);
}

static bool is_integral(Terms *t, Float a, uint32_t depth) {
    Op term = op_of(t, fp_magnitude(t, a));
    FloatOp op;
    if (term.kind == TERM_ITE)
        return depth && is_integral(t, fp_of_magnitude(t, a.format, term.b), depth - 1) &&
               is_integral(t, fp_of_magnitude(t, a.format, term.c), depth - 1);
    return match_maker(t, a, &term, &op) && (op.which == FLOAT_INTEGRAL || op.which == FLOAT_OF_INTEGER);
}

/* A widened float is rounded in its own format, where no integer near it overflows. */
static bool rounds_narrowly(Terms *t, Float a, Float *narrow) {
    FloatFormat format;
    return fp_was_widened(t, a, &format) && format.precision <= (uint32_t)format_bias(format) &&
           fp_narrowed(t, a, format, narrow);
}

Float fp_integral(Terms *t, Float a, Rounding rounding) {
    Float narrow;
    if (rounds_narrowly(t, a, &narrow)) return fp_convert(t, fp_integral(t, narrow, rounding), a.format);
    if (is_integral(t, a, DEEPEST_CHOICE)) return a;
    return on_magnitude(t, (FloatOp){FLOAT_INTEGRAL, rounding, a.format, a.format}, fp_sign(t, a), a,
                        NO_TERM);
}

Float fp_toward(Terms *t, Float a, Term grows) {
    Float narrow;
    if (rounds_narrowly(t, a, &narrow)) return fp_convert(t, fp_toward(t, narrow, grows), a.format);
    Term up = fp_magnitude(t, fp_integral(t, a, ROUND_FROM_ZERO));
    Term down = fp_magnitude(t, fp_integral(t, a, ROUND_TO_ZERO));
    return fp_of_parts(t, a.format, fp_sign(t, a), term_ite(t, grows, up, down));
}

Float fp_scale(Terms *t, Float a, Term exponent) {
    uint32_t width = width_of(t, exponent);
    if (width < EXPONENT_WIDTH) exponent = term_sext(t, exponent, width = EXPONENT_WIDTH);
    Term most = term_i64(t, width, LARGEST_SCALE), least = term_i64(t, width, -LARGEST_SCALE);
    exponent = term_ite(t, term_slt(t, most, exponent), most,
                        term_ite(t, term_slt(t, exponent, least), least, exponent));
    exponent = term_sext(t, exponent, EXPONENT_WIDTH);
    if (is_constant(t, exponent)) {
        int64_t power = bits_to_i64(constant_of(t, exponent));
        if (power >= format_least_exponent(a.format) && power <= format_bias(a.format))
            return fp_mul(t, a, fp_power_of_two(t, a.format, power));
    }
    return on_magnitude(t, plain_op(FLOAT_SCALE, a.format), fp_sign(t, a), a, exponent);
}

/* Rounding twice is as good as once if the first has more than twice the digits, and the range to keep them
 * all. A remainder is exact in any format. */
static bool computed_narrowly(Terms *t, Float a, FloatFormat format, Float *result) {
    Op term;
    FloatOp op;
    if (!match_maker(t, a, &term, &op) || op.which == FLOAT_FMA || op.which > FLOAT_SQRT) return false;
    bool has_room = a.format.precision >= 2 * format.precision + 2 &&
                    a.format.exponent_width >= format.exponent_width + 2 &&
                    format.precision <= (uint32_t)format_bias(format);
    if (!has_room && op.which != FLOAT_REM) return false;
    Float operands[2];
    for (uint32_t i = 0; i < 2; i++) {
        Term bits = i && term.b.id ? term.b : term.a;
        Float wide = op.which == FLOAT_ADD ? (Float){op.from, bits} : fp_of_magnitude(t, op.from, bits);
        if (!fp_narrowed(t, wide, format, &operands[i])) return false;
    }
    if (op.which == FLOAT_ADD) {
        operands[1] =
            fp_with_sign(t, operands[1], term_and(t, fp_sign(t, operands[0]), fp_sign(t, operands[1])));
        operands[0] = fp_with_sign(t, operands[0], term_bool(t, false));
    }
    static Float (*const binary[])(Terms *, Float, Float) = {
        [FLOAT_ADD] = fp_add, [FLOAT_MUL] = fp_mul, [FLOAT_DIV] = fp_div, [FLOAT_REM] = fp_rem};
    *result =
        op.which == FLOAT_SQRT ? fp_sqrt(t, operands[0]) : binary[op.which](t, operands[0], operands[1]);
    *result = fp_with_sign(t, *result, fp_sign(t, a));
    return true;
}

Float fp_convert(Terms *t, Float a, FloatFormat format) {
    if (format_same(a.format, format)) return a;
    Op term;
    FloatOp op;
    Float result;
    if (match_maker(t, a, &term, &op)) {
        if (op.which == FLOAT_CONVERT && holds(op.to, op.from))
            return fp_convert(t, fp_of_parts(t, op.from, fp_sign(t, a), term.a), format);
        if (op.which == FLOAT_OF_INTEGER && converts_exactly(t, term.a, a.format))
            return of_unsigned(t, fp_sign(t, a), term.a, format);
        if (fp_narrowed(t, a, format, &result) || computed_narrowly(t, a, format, &result)) return result;
    }
    return converted(t, a, format);
}

/* All widths up to the common one give one term for one value. */
Float fp_of_integer(Terms *t, Term integer, bool is_signed, FloatFormat format) {
    Op op;
    while (is_signed && match(t, integer, TERM_SEXT, &op)) integer = op.a;
    Term sign = is_signed ? term_is_negative(t, integer) : term_bool(t, false);
    Term size = term_ite(t, sign, term_neg(t, integer), integer);
    if (length_at_most(t, size) <= COMMON_INTEGER_WIDTH) size = term_zext(t, size, COMMON_INTEGER_WIDTH);
    return of_unsigned(t, sign, size, format);
}

Term fp_fits_integer(Terms *t, Float a, uint32_t width, bool is_signed) {
    FloatFormat format = a.format;
    if (fp_was_widened(t, a, &format)) fp_narrowed(t, a, format, &a);
    format = a.format;
    Term size = fp_magnitude(t, a), limit = fp_magnitude(t, fp_power_of_two(t, format, width - is_signed));
    Term negative_limit = fp_magnitude(t, fp_power_of_two(t, format, 0));
    /* The least float that is no less than 2^(width - 1) + 1. */
    if (is_signed && width - 1 > (uint32_t)format_bias(format))
        negative_limit = limit;
    else if (is_signed && width > format.precision)
        negative_limit = term_add(t, limit, term_u64(t, width_of(t, limit), 1));
    else if (is_signed)
        negative_limit = term_add(t, limit,
                                  term_shl(t, term_u64(t, width_of(t, limit), 1),
                                           term_u64(t, width_of(t, limit), format.precision - width)));
    return term_ite(t, fp_sign(t, a), term_ult(t, size, negative_limit), term_ult(t, size, limit));
}

Term fp_to_integer(Terms *t, Float a, uint32_t width, bool is_signed) {
    Op term;
    FloatOp op;
    FloatFormat format;
    if (fp_was_widened(t, a, &format)) fp_narrowed(t, a, format, &a);
    Term size = fp_magnitude(t, a);
    bool has_maker = match_maker(t, a, &term, &op);
    if (has_maker && op.which == FLOAT_INTEGRAL && op.rounding == ROUND_TO_ZERO) size = term.a;
    if (has_maker && op.which == FLOAT_OF_INTEGER && converts_exactly(t, term.a, a.format))
        size = term.a;
    else
        size =
            fp_operation(t, plain_op(FLOAT_TO_INTEGER, a.format),
                         width > COMMON_INTEGER_WIDTH ? width : COMMON_INTEGER_WIDTH, size, NO_TERM, NO_TERM);
    size = term_zext(t, size, width);
    return is_signed ? term_ite(t, fp_sign(t, a), term_neg(t, size), size) : size;
}
