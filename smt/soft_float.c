/* smt/soft_float.c: the values of the terms that round, in any format, by integer arithmetic. */
#include "smt/float_op.h"

#include <float.h>

/* `significand` times 2 to the `exponent`. */
typedef struct {
    bool is_nan, is_infinite, is_zero, is_negative;
    Bits significand;
    int64_t exponent;
} Number;

static uint32_t length_of(Bits a) { return a.width - bits_leading_zeros(a); }

static Bits infinity(Arena *arena, FloatFormat format) {
    return bits_concat(arena, bits_from_i64(arena, format.exponent_width, -1),
                       bits_from_u64(arena, format.precision - 1, 0));
}

static Bits not_a_number(Arena *arena, FloatFormat format) {
    return bits_or(arena, infinity(arena, format),
                   bits_one_hot(arena, format_width(format) - 1, format.precision - 2));
}

/* Of a whole float or of a magnitude. */
static Number unpacked(Arena *arena, FloatFormat format, Bits bits) {
    uint64_t biased = bits_extract(arena, bits, format.precision - 1, format.exponent_width).word;
    Bits fraction = bits_zext(arena, bits, format.precision - 1);
    bool is_top = biased + 1 == (uint64_t)1 << format.exponent_width, is_round = bits_is_zero(fraction);
    return (Number){.is_nan = is_top && !is_round,
                    .is_infinite = is_top && is_round,
                    .is_zero = !biased && is_round,
                    .is_negative = bits.width == format_width(format) && bits_is_negative(bits),
                    .significand = bits_concat(arena, (Bits){1, {biased != 0}}, fraction),
                    .exponent = format_least_exponent(format) + (biased ? (int64_t)biased - 1 : 0)};
}

/* In `width` bits, times 2 to the `shift`, rounded towards zero. */
static Bits shifted(Arena *arena, Bits a, uint32_t width, int64_t shift) {
    return shift >= 0 ? bits_shl(arena, bits_zext(arena, a, width), (uint64_t)shift)
                      : bits_zext(arena, bits_lshr(arena, a, (uint64_t)-shift), width);
}

static bool loses_bits(Bits a, int64_t dropped) {
    return !bits_is_zero(a) && bits_trailing_zeros(a) < dropped;
}

/* The lowest bit then stands for all that was lost. */
static Bits jammed(Arena *arena, Bits a, bool is_inexact) {
    return is_inexact ? bits_or(arena, a, bits_from_u64(arena, a.width, 1)) : a;
}

static Bits shifted_rounding(Arena *arena, Bits a, uint32_t width, int64_t dropped, Rounding rounding) {
    Bits kept = shifted(arena, a, width, -dropped);
    if (!loses_bits(a, dropped)) return kept;
    bool has_half = dropped <= a.width && bits_test(a, (uint32_t)dropped - 1);
    bool rises =
        rounding == ROUND_FROM_ZERO || (rounding == ROUND_HALF_AWAY && has_half) ||
        (rounding == ROUND_TO_EVEN && has_half && (loses_bits(a, dropped - 1) || bits_test(kept, 0)));
    return rises ? bits_add(arena, kept, bits_from_u64(arena, width, 1)) : kept;
}

Bits soft_float_rounded(Arena *arena, FloatFormat format, Bits significand, int64_t exponent) {
    uint32_t width = format_width(format) - 1;
    if (bits_is_zero(significand)) return bits_from_u64(arena, width, 0);
    int64_t least = format_least_exponent(format),
            last = exponent + length_of(significand) - format.precision;
    if (last < least) last = least;
    if (last - least + 2 >= (int64_t)1 << format.exponent_width) return infinity(arena, format);
    /* The hidden bit, and any carry out of the rounding, add themselves to the exponent. */
    return bits_add(arena, bits_shl(arena, bits_from_i64(arena, width, last - least), format.precision - 1),
                    shifted_rounding(arena, significand, width, last - exponent, ROUND_TO_EVEN));
}

static Bits packed(Arena *arena, FloatFormat format, Number a) {
    if (a.is_nan) return not_a_number(arena, format);
    if (a.is_infinite) return infinity(arena, format);
    return soft_float_rounded(arena, format, a.significand, a.exponent);
}

static Number aligned(Arena *arena, Number a, uint32_t width, int64_t exponent) {
    a.significand = jammed(arena, shifted(arena, a.significand, width, a.exponent - exponent),
                           loses_bits(a.significand, exponent - a.exponent));
    a.exponent = exponent;
    return a;
}

static int64_t top_of(Number a) { return a.exponent + length_of(a.significand); }

static Number sum(Arena *arena, Number a, Number b) {
    a.is_nan |= b.is_nan || (a.is_infinite && b.is_infinite && a.is_negative != b.is_negative);
    if (a.is_nan || a.is_infinite) return a;
    if (a.is_zero && b.is_zero) b.is_negative &= a.is_negative;
    if (a.is_zero || b.is_infinite) return b;
    if (b.is_zero) return a;
    uint32_t width = a.significand.width + 5;
    int64_t exponent = (top_of(a) > top_of(b) ? top_of(a) : top_of(b)) - (width - 1);
    a = aligned(arena, a, width, exponent);
    b = aligned(arena, b, width, exponent);
    bool is_swapped = bits_ult(a.significand, b.significand);
    Number result = is_swapped ? b : a;
    result.significand = (a.is_negative == b.is_negative ? bits_add : bits_sub)(
        arena, result.significand, is_swapped ? a.significand : b.significand);
    result.is_negative &= !bits_is_zero(result.significand);
    return result;
}

static Number product(Arena *arena, Number a, Number b) {
    uint32_t width = 2 * a.significand.width;
    Number result = {.is_infinite = a.is_infinite || b.is_infinite,
                     .is_zero = a.is_zero || b.is_zero,
                     .is_negative = a.is_negative != b.is_negative,
                     .significand = bits_mul(arena, bits_zext(arena, a.significand, width),
                                             bits_zext(arena, b.significand, width)),
                     .exponent = a.exponent + b.exponent};
    result.is_nan = a.is_nan || b.is_nan || (result.is_infinite && result.is_zero);
    return result;
}

static Number quotient(Arena *arena, Number a, Number b) {
    uint32_t width = 2 * a.significand.width + 3;
    Number result = {.is_nan =
                         a.is_nan || b.is_nan || (a.is_zero && b.is_zero) || (a.is_infinite && b.is_infinite),
                     .is_infinite = a.is_infinite || b.is_zero,
                     .significand = {1, {0}}};
    if (result.is_nan || result.is_infinite || b.is_infinite) return result;
    a = aligned(arena, a, width, top_of(a) - width);
    Bits divisor = bits_zext(arena, b.significand, width), whole = bits_udiv(arena, a.significand, divisor);
    result.significand = jammed(arena, whole, !bits_equal(bits_mul(arena, whole, divisor), a.significand));
    result.exponent = a.exponent - b.exponent;
    return result;
}

/* The gap between the exponents is taken modulo the divisor by squaring, as it may be thousands of bits. */
static Number modulus(Arena *arena, Number a, Number b) {
    a.is_nan |= b.is_nan || a.is_infinite || b.is_zero;
    if (a.is_nan || b.is_infinite || a.exponent < b.exponent) return a;
    uint32_t width = 2 * a.significand.width;
    Bits divisor = bits_zext(arena, b.significand, width), power = bits_from_u64(arena, width, 2);
    Bits rest = bits_urem(arena, bits_zext(arena, a.significand, width), divisor);
    for (int64_t gap = a.exponent - b.exponent; gap; gap /= 2) {
        if (gap % 2) rest = bits_urem(arena, bits_mul(arena, rest, power), divisor);
        power = bits_urem(arena, bits_mul(arena, power, power), divisor);
    }
    return (Number){.significand = rest, .exponent = b.exponent};
}

static Number root(Arena *arena, Number a) {
    if (a.is_nan || a.is_infinite || a.is_zero) return a;
    uint32_t digits = a.significand.width + 3, width = 2 * digits;
    int64_t exponent = top_of(a) - width;
    a = aligned(arena, a, width, exponent + (exponent % 2 != 0));
    Bits rest = a.significand, result = bits_from_u64(arena, width, 0);
    for (uint32_t digit = digits; digit-- > 0;) {
        Bits bit = bits_one_hot(arena, width, 2 * digit), step = bits_or(arena, result, bit);
        result = bits_lshr(arena, result, 1);
        if (bits_ult(rest, step)) continue;
        rest = bits_sub(arena, rest, step);
        result = bits_or(arena, result, bit);
    }
    return (Number){.significand = jammed(arena, result, !bits_is_zero(rest)), .exponent = a.exponent / 2};
}

static Number integral(Arena *arena, Number a, Rounding rounding) {
    if (a.exponent >= 0) return a;
    a.significand = shifted_rounding(arena, a.significand, a.significand.width, -a.exponent, rounding);
    a.exponent = 0;
    return a;
}

static Bits packed_with_sign(Arena *arena, FloatFormat format, Number a) {
    return bits_concat(arena, (Bits){1, {a.is_negative && !a.is_nan}}, packed(arena, format, a));
}

static bool is_picked(Arena *arena, FloatFormat format, Bits wanted, Bits payload) {
    uint32_t width = format.precision - 2;
    return bits_test(payload, width + bits_test(wanted, width)) &&
           bits_is_all_ones(bits_extract(arena, wanted, width + 1, format.exponent_width)) &&
           bits_equal(bits_zext(arena, wanted, width), bits_zext(arena, payload, width));
}

/* Samples spend most of their time on these, which the host computes alike. False for a NaN. */
static bool by_host(FloatOp op, const Bits *operands, Bits *result) {
    if (FLT_EVAL_METHOD != 0 || op.which > FLOAT_DIV ||
        !format_same(op.from, (FloatFormat){11, DBL_MANT_DIG}))
        return false;
    double a, b;
    memcpy(&a, &operands[0].word, sizeof a);
    memcpy(&b, &operands[1].word, sizeof b);
    if (op.which == FLOAT_ADD) b = __builtin_signbit(a) ? b : __builtin_fabs(b);
    a = __builtin_fabs(a);
    double value = __builtin_fabs(op.which == FLOAT_ADD ? a + b : op.which == FLOAT_MUL ? a * b : a / b);
    result->width = format_width(op.to) - 1;
    memcpy(&result->word, &value, sizeof value);
    return !__builtin_isnan(value);
}

Bits soft_float_value(Arena *arena, const TermNode *node, const Bits *operands) {
    FloatOp op = float_op_of(node->detail);
    Bits result;
    if (by_host(op, operands, &result)) return result;
    if (op.which == FLOAT_PICK) return operands[is_picked(arena, op.to, operands[0], operands[1]) ? 0 : 2];
    if (op.which == FLOAT_OF_INTEGER) return soft_float_rounded(arena, op.to, operands[0], 0);
    Number a = unpacked(arena, op.from, operands[0]);
    Number b = op.which <= FLOAT_FMA ? unpacked(arena, op.from, operands[1]) : a;
    switch (op.which) {
    case FLOAT_ADD:
        b.is_negative &= a.is_negative;
        a.is_negative = false;
        a = sum(arena, a, b);
        break;
    case FLOAT_FMA:
        return packed_with_sign(arena, op.to,
                                sum(arena, product(arena, a, b), unpacked(arena, op.from, operands[2])));
    case FLOAT_TO_INTEGER: return shifted(arena, a.significand, node->width, a.exponent);
    case FLOAT_MUL: a = product(arena, a, b); break;
    case FLOAT_DIV: a = quotient(arena, a, b); break;
    case FLOAT_REM: a = modulus(arena, a, b); break;
    case FLOAT_SQRT: a = root(arena, a); break;
    case FLOAT_SCALE: a.exponent += bits_to_i64(operands[1]); break;
    case FLOAT_INTEGRAL: a = integral(arena, a, op.rounding); break;
    default: break;
    }
    return packed(arena, op.to, a);
}
