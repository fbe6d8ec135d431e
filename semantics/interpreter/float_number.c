#include "semantics/interpreter/float_number.h"

/* A significand has room for a product, for a carry, and for the bits that decide how to round. */
enum { SPARE_BITS = 8 };

static const Real not_a_number = {.kind = REAL_NAN};

const FloatFormat *float_format(TypeKind kind) {
    static const FloatFormat formats[] = {
        [TYPE_HALF] = {16, 11, 5},    [TYPE_BFLOAT] = {16, 8, 8},     [TYPE_FLOAT] = {32, 24, 8},
        [TYPE_DOUBLE] = {64, 53, 11}, [TYPE_X86_FP80] = {80, 64, 15}, [TYPE_FP128] = {128, 113, 15}};
    return kind < COUNT_OF(formats) && formats[kind].width ? &formats[kind] : NULL;
}

static uint32_t stored_bits(const FloatFormat *format) { return format->width - 1 - format->exponent_bits; }
static bool stores_integer_bit(const FloatFormat *format) { return stored_bits(format) == format->precision; }
static uint64_t top_exponent(const FloatFormat *format) { return (UINT64_C(1) << format->exponent_bits) - 1; }
/* Of the least subnormal number. */
static int64_t least_exponent(const FloatFormat *format) {
    return 2 - (int64_t)(top_exponent(format) / 2) - format->precision;
}
static uint64_t exponent_field(const FloatFormat *format, Bits bits) {
    return bits_extract(NULL, bits, stored_bits(format), format->exponent_bits).word;
}
static uint32_t length_of(Bits bits) { return bits.width - bits_leading_zeros(bits); }

uint32_t float_class(const FloatFormat *format, Bits bits) {
    uint64_t exponent = exponent_field(format, bits);
    uint32_t fraction_bits = format->precision - 1;
    uint32_t sign = bits_is_negative(bits) ? CLASS_NEGATIVE : CLASS_POSITIVE;
    bool has_fraction = bits_trailing_zeros(bits) < fraction_bits;
    if (stores_integer_bit(format) && bits_test(bits, fraction_bits) != (exponent != 0)) return 0;
    if (!exponent) return sign & (has_fraction ? CLASS_SUBNORMAL : CLASS_ZERO);
    if (exponent != top_exponent(format)) return sign & CLASS_NORMAL;
    if (!has_fraction) return sign & CLASS_INFINITE;
    return bits_test(bits, fraction_bits - 1) ? CLASS_QUIET : CLASS_SIGNALLING;
}

Bits float_with_sign(Arena *arena, Bits bits, bool is_negative) {
    if (bits_is_negative(bits) == is_negative) return bits;
    return bits_xor(arena, bits, bits_signed_min(arena, bits.width));
}

Bits float_fraction(Arena *arena, const FloatFormat *format, Bits bits) {
    return bits_extract(arena, bits, 0, format->precision - 1);
}

static Bits pack(Arena *arena, const FloatFormat *format, bool is_negative, uint64_t exponent,
                 Bits fraction) {
    uint64_t high = (uint64_t)is_negative << format->exponent_bits | exponent;
    if (stores_integer_bit(format)) high = high << 1 | (exponent != 0);
    return bits_concat(arena, bits_from_u64(arena, format->width - format->precision + 1, high),
                       bits_zext(arena, fraction, format->precision - 1));
}

Bits float_nan(Arena *arena, const FloatFormat *format, bool is_negative, Bits fraction) {
    return pack(arena, format, is_negative, top_exponent(format), fraction);
}

static Real special(RealKind kind, bool is_negative) {
    return (Real){.kind = kind, .is_negative = is_negative};
}

static Real finite(bool is_negative, Bits significand, int64_t exponent) {
    return (Real){bits_is_zero(significand) ? REAL_ZERO : REAL_FINITE, is_negative, exponent, significand};
}

int64_t real_magnitude(Real x) { return x.exponent + length_of(x.significand); }

/* The significand for another exponent. The lowest bit is set if any are shifted out. */
static Bits aligned(Arena *arena, Real x, int64_t exponent) {
    if (exponent <= x.exponent) return bits_shl(arena, x.significand, (uint64_t)(x.exponent - exponent));
    uint64_t lost = (uint64_t)(exponent - x.exponent);
    Bits sticky = bits_from_u64(arena, x.significand.width, bits_trailing_zeros(x.significand) < lost);
    return bits_or(arena, bits_lshr(arena, x.significand, lost), sticky);
}

Real real_of_float(Arena *arena, const FloatFormat *format, Bits bits) {
    uint32_t class = float_class(format, bits), width = 2 * format->precision + SPARE_BITS;
    if (!class || class & CLASS_NAN) return not_a_number;
    if (class & (CLASS_ZERO | CLASS_INFINITE))
        return special(class & CLASS_ZERO ? REAL_ZERO : REAL_INFINITE, bits_is_negative(bits));
    Real x = finite(bits_is_negative(bits), bits_zext(arena, float_fraction(arena, format, bits), width),
                    least_exponent(format));
    if (class & CLASS_NORMAL) {
        x.significand = bits_or(arena, x.significand, bits_one_hot(arena, width, format->precision - 1));
        x.exponent += (int64_t)exponent_field(format, bits) - 1;
    }
    int64_t exponent = real_magnitude(x) - format->precision;
    return finite(x.is_negative, aligned(arena, x, exponent), exponent);
}

Real real_of_integer(Arena *arena, Bits bits, bool is_signed) {
    bool is_negative = is_signed && bits_is_negative(bits);
    return finite(is_negative, is_negative ? bits_neg(arena, bits) : bits, 0);
}

/* The multiple of 2^exponent that a finite number rounds to. The significand has room for it. */
static Bits quantized(Arena *arena, Real x, int64_t exponent, Rounding rounding) {
    Bits quarters = aligned(arena, x, exponent - 2), whole = bits_lshr(arena, quarters, 2);
    uint64_t rest = bits_word(quarters, 0) & 3;
    const bool goes_up[] = {[ROUND_DOWN] = rest && x.is_negative,
                            [ROUND_UP] = rest && !x.is_negative,
                            [ROUND_TO_ZERO] = false,
                            [ROUND_TIES_AWAY] = rest >= 2,
                            [ROUND_TIES_EVEN] = rest + bits_test(whole, 0) > 2};
    return goes_up[rounding] ? bits_add(arena, whole, bits_from_u64(arena, whole.width, 1)) : whole;
}

Bits real_round(Arena *arena, const FloatFormat *format, Real x) {
    uint32_t precision = format->precision;
    Bits none = bits_from_u64(arena, 1, 0);
    if (x.kind == REAL_NAN) return float_nan(arena, format, false, bits_signed_min(arena, precision - 1));
    if (x.kind != REAL_FINITE)
        return pack(arena, format, x.is_negative, x.kind == REAL_ZERO ? 0 : top_exponent(format), none);
    if (x.significand.width < precision + SPARE_BITS)
        x.significand = bits_zext(arena, x.significand, precision + SPARE_BITS);
    int64_t exponent = real_magnitude(x) - precision;
    if (exponent < least_exponent(format)) exponent = least_exponent(format);
    Bits rounded = quantized(arena, x, exponent, ROUND_TIES_EVEN);
    /* The bits above the fraction are 0 for a subnormal result, 1 for a normal one, and 2 after a carry. */
    uint64_t field =
        (uint64_t)(exponent - least_exponent(format)) + bits_extract(arena, rounded, precision - 1, 2).word;
    if (field >= top_exponent(format)) return pack(arena, format, x.is_negative, top_exponent(format), none);
    return pack(arena, format, x.is_negative, field, rounded);
}

Real real_add(Arena *arena, Real x, Real y) {
    if (x.kind == REAL_NAN || y.kind == REAL_NAN) return not_a_number;
    if (x.kind == y.kind && x.kind != REAL_FINITE && x.is_negative != y.is_negative)
        return x.kind == REAL_ZERO ? special(REAL_ZERO, false) : not_a_number;
    if (x.kind != REAL_FINITE || y.kind != REAL_FINITE) return x.kind > y.kind ? x : y;
    int64_t top = real_magnitude(x) > real_magnitude(y) ? real_magnitude(x) : real_magnitude(y);
    int64_t exponent = top + 1 - x.significand.width;
    Bits a = aligned(arena, x, exponent), b = aligned(arena, y, exponent);
    if (x.is_negative == y.is_negative) return finite(x.is_negative, bits_add(arena, a, b), exponent);
    if (bits_equal(a, b)) return special(REAL_ZERO, false);
    return bits_ult(a, b) ? finite(y.is_negative, bits_sub(arena, b, a), exponent)
                          : finite(x.is_negative, bits_sub(arena, a, b), exponent);
}

Real real_multiply(Arena *arena, Real x, Real y) {
    bool is_negative = x.is_negative != y.is_negative;
    bool has_zero = x.kind == REAL_ZERO || y.kind == REAL_ZERO;
    if (x.kind == REAL_NAN || y.kind == REAL_NAN) return not_a_number;
    if (x.kind == REAL_INFINITE || y.kind == REAL_INFINITE)
        return has_zero ? not_a_number : special(REAL_INFINITE, is_negative);
    if (has_zero) return special(REAL_ZERO, is_negative);
    return finite(is_negative, bits_mul(arena, x.significand, y.significand), x.exponent + y.exponent);
}

static Bits with_sticky_bit(Arena *arena, Bits whole, Bits rest) {
    return bits_or(arena, whole, bits_from_u64(arena, whole.width, !bits_is_zero(rest)));
}

Real real_divide(Arena *arena, Real x, Real y) {
    bool is_negative = x.is_negative != y.is_negative;
    if (x.kind == REAL_NAN || y.kind == REAL_NAN || (x.kind == y.kind && x.kind != REAL_FINITE))
        return not_a_number;
    if (x.kind != y.kind) return special(x.kind > y.kind ? REAL_INFINITE : REAL_ZERO, is_negative);
    int64_t exponent = real_magnitude(x) - x.significand.width;
    Bits dividend = aligned(arena, x, exponent), quotient = bits_udiv(arena, dividend, y.significand);
    Bits rest = bits_sub(arena, dividend, bits_mul(arena, quotient, y.significand));
    return finite(is_negative, with_sticky_bit(arena, quotient, rest), exponent - y.exponent);
}

Real real_remainder(Arena *arena, Real x, Real y) {
    if (x.kind >= REAL_INFINITE || y.kind == REAL_NAN || y.kind == REAL_ZERO) return not_a_number;
    if (x.kind == REAL_ZERO || y.kind == REAL_INFINITE || x.exponent < y.exponent) return x;
    uint64_t left = (uint64_t)(x.exponent - y.exponent), room = bits_leading_zeros(y.significand);
    Bits rest = x.significand;
    do {
        uint64_t step = left < room ? left : room;
        rest = bits_urem(arena, bits_shl(arena, rest, step), y.significand);
        left -= step;
    } while (left);
    return finite(x.is_negative, rest, y.exponent);
}

Real real_square_root(Arena *arena, Real x) {
    if (x.is_negative && x.kind != REAL_ZERO) return not_a_number;
    if (x.kind != REAL_FINITE) return x;
    uint32_t width = x.significand.width;
    int64_t exponent = real_magnitude(x) + 1 - width;
    if (exponent % 2) exponent++;
    Bits rest = aligned(arena, x, exponent), root = bits_from_u64(arena, width, 0);
    for (uint32_t digit = width / 2; digit-- > 0;) {
        Bits square = bits_one_hot(arena, width, 2 * digit), trial = bits_add(arena, root, square);
        root = bits_lshr(arena, root, 1);
        if (bits_ult(rest, trial)) continue;
        rest = bits_sub(arena, rest, trial);
        root = bits_add(arena, root, square);
    }
    return finite(false, with_sticky_bit(arena, root, rest), exponent / 2);
}

Real real_integral(Arena *arena, Real x, Rounding rounding) {
    if (x.kind != REAL_FINITE || x.exponent >= 0) return x;
    return finite(x.is_negative, quantized(arena, x, 0, rounding), 0);
}

Order real_compare(Arena *arena, Real x, Real y) {
    if (x.kind == REAL_NAN || y.kind == REAL_NAN) return ORDER_NONE;
    y.is_negative = !y.is_negative;
    Real difference = real_add(arena, x, y);
    if (difference.kind == REAL_ZERO || difference.kind == REAL_NAN) return ORDER_EQUAL;
    return difference.is_negative ? ORDER_LESS : ORDER_GREATER;
}

bool real_to_integer(Arena *arena, Real x, uint32_t width, bool is_signed, Bits *result) {
    *result = bits_from_u64(arena, width, 0);
    if (x.kind != REAL_FINITE) return x.kind == REAL_ZERO;
    if (real_magnitude(x) > width || (x.is_negative && !is_signed)) return false;
    Bits magnitude = bits_shl(arena, bits_zext(arena, x.significand, width), (uint64_t)x.exponent);
    *result = x.is_negative ? bits_neg(arena, magnitude) : magnitude;
    return !is_signed || bits_is_negative(*result) == x.is_negative;
}
