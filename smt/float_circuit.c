/* smt/float_circuit.c: the terms that round, as bit-vector terms. Each computes an exact or a jammed result
 * as though its operands were finite, rounds it, and then overrides it for the special operands. */
#include "smt/float_op.h"
#include "smt/match.h"

/* `significand` times 2 to the signed `exponent`. In a jammed one, the lowest bit stands for all below it. */
typedef struct {
    Term significand, exponent;
} Scaled;

typedef struct {
    Term is_nan, is_infinite, is_zero, is_negative;
    Scaled value;
} Number;

static Term exponent_of(Terms *t, int64_t value) { return term_i64(t, EXPONENT_WIDTH, value); }
static Term plus(Terms *t, Term a, int64_t step) { return term_add(t, a, term_i64(t, width_of(t, a), step)); }

/* By an unsigned amount of any width. */
static Term shift(Terms *t, TermKind kind, Term a, Term amount) {
    uint32_t width = width_of(t, a), amount_width = width_of(t, amount), needed = bit_length(width - 1);
    if (!needed || needed >= amount_width) {
        uint32_t common = width > amount_width ? width : amount_width;
        return term_zext(t, combine(t, kind, term_zext(t, a, common), term_zext(t, amount, common)), width);
    }
    Term near = combine(t, kind, a, term_zext(t, term_zext(t, amount, needed), width));
    return term_ite(t, term_is_zero(t, bits_from(t, amount, needed)), near, zeros(t, width));
}

static Term padded(Terms *t, Term a, uint32_t count) {
    return count ? term_concat(t, a, zeros(t, count)) : a;
}

static Term jammed(Terms *t, Term a, Term is_inexact) {
    return term_concat(t, bits_from(t, a, 1), term_or(t, term_extract(t, a, 0, 1), is_inexact));
}

static Term shifted_jamming(Terms *t, Term a, Term amount) {
    Term lost = term_and(t, a, term_not(t, shift(t, TERM_SHL, all_ones(t, width_of(t, a)), amount)));
    return jammed(t, shift(t, TERM_LSHR, a, amount), term_not(t, term_is_zero(t, lost)));
}

/* With the top bit set, unless it is zero. */
static Scaled normalized(Terms *t, Scaled a) {
    Term count = term_zext(t, term_leading_zeros(t, a.significand), bit_length(width_of(t, a.significand)));
    return (Scaled){shift(t, TERM_SHL, a.significand, count),
                    term_sub(t, a.exponent, term_zext(t, count, EXPONENT_WIDTH))};
}

/* Of a whole float or of a magnitude. */
static Number unpacked(Terms *t, FloatFormat format, Term bits) {
    Float a =
        width_of(t, bits) == format_width(format) ? (Float){format, bits} : fp_of_magnitude(t, format, bits);
    Term biased = term_extract(t, bits, format.precision - 1, format.exponent_width);
    Term is_small = term_is_zero(t, biased);
    Term exponent = term_zext(t, jammed(t, biased, is_small), EXPONENT_WIDTH);
    return (Number){fp_is_nan(t, a),
                    fp_is_infinite(t, a),
                    fp_is_zero(t, a),
                    fp_sign(t, a),
                    {term_concat(t, term_not(t, is_small), fp_fraction(t, a)),
                     plus(t, exponent, format_least_exponent(format) - 1)}};
}

static Term rounded(Terms *t, FloatFormat format, Scaled a) {
    uint32_t precision = format.precision, width = format_width(format) - 1, own = width_of(t, a.significand);
    Scaled normal = normalized(t, a);
    Term digits = normal.significand;
    if (own > precision + 2)
        digits = jammed(t, bits_from(t, digits, own - precision - 2),
                        term_not(t, term_is_zero(t, term_zext(t, digits, own - precision - 2))));
    else
        digits = padded(t, digits, precision + 2 - own);
    /* One less than the biased exponent, since the hidden bit adds itself. */
    Term field = plus(t, normal.exponent, (int64_t)own - 2 + format_bias(format));
    Term is_small = term_slt(t, field, exponent_of(t, 0));
    digits = term_ite(t, is_small, shifted_jamming(t, digits, term_neg(t, field)), digits);
    Term rises = term_and(t, term_extract(t, digits, 1, 1),
                          term_or(t, term_extract(t, digits, 0, 1), term_extract(t, digits, 2, 1)));
    Term biased = term_ite(t, is_small, zeros(t, format.exponent_width),
                           term_zext(t, plus(t, field, 1), format.exponent_width));
    Term result = term_add(t, term_concat(t, biased, term_extract(t, digits, 2, precision - 1)),
                           term_zext(t, rises, width));
    Term overflows = term_slt(t, exponent_of(t, 2 * (int64_t)format_bias(format) - 1), field);
    result = term_ite(t, overflows, fp_magnitude(t, fp_infinity(t, format)), result);
    return term_ite(t, term_is_zero(t, a.significand), zeros(t, width), result);
}

static Term packed(Terms *t, FloatFormat format, Number a) {
    Term result = term_ite(t, a.is_zero, zeros(t, format_width(format) - 1), rounded(t, format, a.value));
    result = term_ite(t, a.is_infinite, fp_magnitude(t, fp_infinity(t, format)), result);
    return term_ite(t, a.is_nan, fp_magnitude(t, fp_nan(t, format)), result);
}

static Scaled selected(Terms *t, Term condition, Scaled a, Scaled b) {
    return (Scaled){term_ite(t, condition, a.significand, b.significand),
                    term_ite(t, condition, a.exponent, b.exponent)};
}

/* The significands have one width. The one with the greater exponent has its top bit set, if that is the
 * greater by far. */
static Number sum(Terms *t, Number a, Number b, Term is_swapped) {
    enum { GUARD_BITS = 3 };
    Scaled large = selected(t, is_swapped, b.value, a.value),
           small = selected(t, is_swapped, a.value, b.value);
    uint32_t width = width_of(t, large.significand) + GUARD_BITS + 1;
    Term first = term_zext(t, padded(t, large.significand, GUARD_BITS), width);
    Term second = shifted_jamming(t, padded(t, small.significand, GUARD_BITS),
                                  term_sub(t, large.exponent, small.exponent));
    second = term_zext(t, second, width);
    Term subtracts = term_xor(t, a.is_negative, b.is_negative);
    Term total = term_ite(t, subtracts, term_sub(t, first, second), term_add(t, first, second));
    Term is_zero = term_is_zero(t, total), is_infinite = term_or(t, a.is_infinite, b.is_infinite);
    Term sign = term_ite(t, is_zero, term_and(t, a.is_negative, b.is_negative),
                         term_ite(t, is_swapped, b.is_negative, a.is_negative));
    Term cancels = term_and(t, subtracts, term_and(t, a.is_infinite, b.is_infinite));
    return (Number){term_or(t, term_or(t, a.is_nan, b.is_nan), cancels),
                    is_infinite,
                    is_zero,
                    term_ite(t, is_infinite, term_ite(t, a.is_infinite, a.is_negative, b.is_negative), sign),
                    {total, plus(t, large.exponent, -GUARD_BITS)}};
}

static Number product(Terms *t, Number a, Number b) {
    uint32_t width = 2 * width_of(t, a.value.significand);
    Term is_infinite = term_or(t, a.is_infinite, b.is_infinite), is_zero = term_or(t, a.is_zero, b.is_zero);
    return (Number){
        term_or(t, term_or(t, a.is_nan, b.is_nan), term_and(t, is_infinite, is_zero)),
        is_infinite,
        is_zero,
        term_xor(t, a.is_negative, b.is_negative),
        {term_mul(t, term_zext(t, a.value.significand, width), term_zext(t, b.value.significand, width)),
         term_add(t, a.value.exponent, b.value.exponent)}};
}

static Number fused(Terms *t, Number a, Number c) {
    uint32_t precision = width_of(t, c.value.significand);
    a.value = normalized(t, a.value);
    c.value = normalized(t, c.value);
    c.value =
        (Scaled){padded(t, c.value.significand, precision), plus(t, c.value.exponent, -(int64_t)precision)};
    Term is_less = term_ite(t, term_eq(t, a.value.exponent, c.value.exponent),
                            term_ult(t, a.value.significand, c.value.significand),
                            term_slt(t, a.value.exponent, c.value.exponent));
    return sum(t, a, c, term_or(t, a.is_zero, term_and(t, term_not(t, c.is_zero), is_less)));
}

static Number quotient(Terms *t, Number a, Number b) {
    uint32_t extra = width_of(t, a.value.significand) + 2;
    Scaled x = normalized(t, a.value), y = normalized(t, b.value);
    Term dividend = padded(t, x.significand, extra),
         divisor = term_zext(t, y.significand, width_of(t, dividend));
    Term whole = term_zext(t, term_udiv(t, dividend, divisor), extra + 1);
    Term is_infinite = term_or(t, a.is_infinite, b.is_zero), is_zero = term_or(t, a.is_zero, b.is_infinite);
    return (Number){.is_nan = term_or(t, term_or(t, a.is_nan, b.is_nan), term_and(t, is_infinite, is_zero)),
                    .is_infinite = is_infinite,
                    .is_zero = is_zero,
                    .value = {jammed(t, whole, term_not(t, term_is_zero(t, term_urem(t, dividend, divisor)))),
                              plus(t, term_sub(t, x.exponent, y.exponent), -(int64_t)extra)}};
}

/* The gap between the exponents is taken modulo the divisor by squaring. */
static Number modulus(Terms *t, FloatFormat format, Number a, Number b) {
    uint32_t width = 2 * format.precision;
    Term gap = term_sub(t, a.value.exponent, b.value.exponent);
    Term divisor = term_zext(t, b.value.significand, width), power = term_u64(t, width, 2);
    Term rest = term_urem(t, term_zext(t, a.value.significand, width), divisor);
    for (uint32_t bit = 0; bit < format.exponent_width; bit++) {
        rest =
            term_ite(t, term_extract(t, gap, bit, 1), term_urem(t, term_mul(t, rest, power), divisor), rest);
        power = term_urem(t, term_mul(t, power, power), divisor);
    }
    a.is_nan = term_or(t, term_or(t, a.is_nan, b.is_nan), term_or(t, a.is_infinite, b.is_zero));
    a.value = selected(t, term_or(t, b.is_infinite, term_is_negative(t, gap)), a.value,
                       (Scaled){term_zext(t, rest, format.precision), b.value.exponent});
    return a;
}

static Scaled root(Terms *t, Scaled a) {
    uint32_t precision = width_of(t, a.significand), digits = precision + 2, extra = 2 * digits - precision;
    a = normalized(t, a);
    Term exponent = plus(t, a.exponent, -(int64_t)extra), is_odd = term_extract(t, exponent, 0, 1);
    Term square = term_ite(t, is_odd, term_zext(t, padded(t, a.significand, extra - 1), 2 * digits),
                           padded(t, a.significand, extra));
    Term result = zeros(t, 1), rest = zeros(t, 1);
    for (uint32_t digit = digits; digit-- > 0;) {
        Term step = term_concat(t, result, term_u64(t, 2, 1));
        rest = term_concat(t, rest, term_extract(t, square, 2 * digit, 2));
        Term fits = term_ule(t, term_zext(t, step, width_of(t, rest)), rest);
        result = term_concat(t, result, fits);
        rest = term_ite(t, fits, term_sub(t, rest, term_zext(t, step, width_of(t, rest))), rest);
        rest = term_zext(t, rest, width_of(t, result));
    }
    return (Scaled){jammed(t, result, term_not(t, term_is_zero(t, rest))),
                    term_ashr(t, plus(t, exponent, 1), exponent_of(t, 1))};
}

static Term truncated(Terms *t, Scaled a, uint32_t width) {
    return term_ite(t, term_is_negative(t, a.exponent),
                    term_zext(t, shift(t, TERM_LSHR, a.significand, term_neg(t, a.exponent)), width),
                    shift(t, TERM_SHL, term_zext(t, a.significand, width), a.exponent));
}

/* From 1 up, the magnitude's own bits are rounded, and a carry runs into the exponent. */
static Term integral(Terms *t, FloatOp op, Number a, Term magnitude) {
    uint32_t width = width_of(t, magnitude);
    Term one = fp_magnitude(t, fp_power_of_two(t, op.to, 0)), none = zeros(t, width);
    Term half = fp_magnitude(t, fp_power_of_two(t, op.to, -1)), dropped = term_neg(t, a.value.exponent);
    Term kept = shift(t, TERM_SHL, all_ones(t, width), dropped);
    Term under_half = term_lshr(t, term_not(t, kept), term_u64(t, width, 1));
    Term is_odd = term_extract(t, shift(t, TERM_LSHR, a.value.significand, dropped), 0, 1);
    const Term steps[] = {[ROUND_TO_ZERO] = none,
                          [ROUND_FROM_ZERO] = term_not(t, kept),
                          [ROUND_TO_EVEN] = term_add(t, under_half, term_zext(t, is_odd, width)),
                          [ROUND_HALF_AWAY] = plus(t, under_half, 1)};
    const Term greatest_lost[] = {[ROUND_TO_ZERO] = one,
                                  [ROUND_FROM_ZERO] = none,
                                  [ROUND_TO_EVEN] = half,
                                  [ROUND_HALF_AWAY] = plus(t, half, -1)};
    Term result = term_ite(t, term_ult(t, magnitude, one),
                           term_ite(t, term_ult(t, greatest_lost[op.rounding], magnitude), one, none),
                           term_and(t, term_add(t, magnitude, steps[op.rounding]), kept));
    result = term_ite(t, term_and(t, term_is_negative(t, a.value.exponent), term_not(t, a.is_infinite)),
                      result, magnitude);
    return term_ite(t, a.is_nan, fp_magnitude(t, fp_nan(t, op.to)), result);
}

static Term packed_with_sign(Terms *t, FloatFormat format, Number a) {
    return term_concat(t, term_and(t, a.is_negative, term_not(t, a.is_nan)), packed(t, format, a));
}

Term fp_circuit(Terms *t, const TermNode *node, const Term *operands) {
    FloatOp op = float_op_of(node->detail);
    if (op.which == FLOAT_PICK) return fp_pick_circuit(t, op.to, operands);
    if (op.which == FLOAT_OF_INTEGER) return rounded(t, op.to, (Scaled){operands[0], exponent_of(t, 0)});
    Number a = unpacked(t, op.from, operands[0]),
           b = op.which <= FLOAT_FMA ? unpacked(t, op.from, operands[1]) : a;
    switch (op.which) {
    case FLOAT_ADD: {
        Term is_swapped = term_ult(t, fp_magnitude(t, (Float){op.from, operands[0]}),
                                   fp_magnitude(t, (Float){op.from, operands[1]}));
        b.is_negative = term_and(t, a.is_negative, b.is_negative);
        a.is_negative = term_bool(t, false);
        a = sum(t, a, b, is_swapped);
        break;
    }
    case FLOAT_FMA:
        return packed_with_sign(t, op.to, fused(t, product(t, a, b), unpacked(t, op.from, operands[2])));
    case FLOAT_TO_INTEGER: return truncated(t, a.value, node->width);
    case FLOAT_INTEGRAL: return integral(t, op, a, operands[0]);
    case FLOAT_MUL: a = product(t, a, b); break;
    case FLOAT_DIV: a = quotient(t, a, b); break;
    case FLOAT_REM: a = modulus(t, op.from, a, b); break;
    case FLOAT_SQRT: a.value = root(t, a.value); break;
    case FLOAT_SCALE: a.value.exponent = term_add(t, a.value.exponent, operands[1]); break;
    default: break;
    }
    return packed(t, op.to, a);
}

Float fp_split(Terms *t, Float a, Term *exponent) {
    FloatFormat format = a.format;
    Scaled normal = normalized(t, unpacked(t, format, a.bits).value);
    *exponent = plus(t, normal.exponent, format.precision);
    Term magnitude = term_concat(t, term_i64(t, format.exponent_width, format_bias(format) - 1),
                                 term_zext(t, normal.significand, format.precision - 1));
    return fp_of_parts(t, format, fp_sign(t, a), magnitude);
}
