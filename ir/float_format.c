#include "ir/float_format.h"

typedef struct {
    int exponent_bits, fraction_bits;
} Format;

static const Format formats[] = {
    [TYPE_HALF] = {5, 10}, [TYPE_BFLOAT] = {8, 7}, [TYPE_FLOAT] = {8, 23}, [TYPE_DOUBLE] = {11, 52}};

static uint64_t low_mask(int count) { return (UINT64_C(1) << count) - 1; }

/* Moves `*bits` left by `shift`, or right if that is negative. False if a set bit falls off the right. */
static bool shift_exactly(uint64_t *bits, int shift) {
    if (shift < 0 && (shift <= -64 || *bits & low_mask(-shift))) return false;
    *bits = shift < 0 ? *bits >> -shift : *bits << shift;
    return true;
}

static bool convert(Format from, Format to, uint64_t bits, uint64_t *result) {
    uint64_t fraction = bits & low_mask(from.fraction_bits);
    int from_top = (int)low_mask(from.exponent_bits), to_top = (int)low_mask(to.exponent_bits);
    int exponent = (int)(bits >> from.fraction_bits) & from_top,
        shift = to.fraction_bits - from.fraction_bits;
    if (exponent == from_top) {
        exponent = to_top;
    } else if (exponent || fraction) {
        if (exponent)
            fraction |= UINT64_C(1) << from.fraction_bits;
        else
            for (exponent = 1; !(fraction >> from.fraction_bits); exponent--) fraction <<= 1;
        exponent += to_top / 2 - from_top / 2;
        if (exponent >= to_top) return false;
        if (exponent < 1) {
            shift -= 1 - exponent;
            exponent = 0;
        }
    }
    if (!shift_exactly(&fraction, shift)) return false;
    uint64_t sign = bits >> (from.exponent_bits + from.fraction_bits) & 1;
    *result = (sign << to.exponent_bits | (uint64_t)exponent) << to.fraction_bits |
              (fraction & low_mask(to.fraction_bits));
    return true;
}

bool float_from_double(TypeKind kind, uint64_t double_bits, uint64_t *bits) {
    return convert(formats[TYPE_DOUBLE], formats[kind], double_bits, bits);
}

uint64_t float_to_double(TypeKind kind, uint64_t bits) {
    uint64_t double_bits = 0;
    convert(formats[kind], formats[TYPE_DOUBLE], bits, &double_bits);
    return double_bits;
}
