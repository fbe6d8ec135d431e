/* semantics/interpreter/float_number.h: IEEE 754 arithmetic on integers, so that no result depends on the
 * host. An operation gives a Real that is exact, or near enough for `real_round` to round it correctly. */
#pragma once

#include "base/bits.h"
#include "ir/type.h"

typedef struct {
    uint32_t width;
    uint32_t precision; /* the fraction's bits, and the integer bit */
    uint32_t exponent_bits;
} FloatFormat;

/* NULL for ppc_fp128, and for what is no float. */
const FloatFormat *float_format(TypeKind kind);

/* As the masks of nofpclass and llvm.is.fpclass have them. */
typedef enum {
    CLASS_SIGNALLING = 0x1,
    CLASS_QUIET = 0x2,
    CLASS_NAN = 0x3,
    CLASS_INFINITE = 0x204,
    CLASS_NORMAL = 0x108,
    CLASS_SUBNORMAL = 0x90,
    CLASS_ZERO = 0x60,
    CLASS_NEGATIVE = 0x3c,
    CLASS_POSITIVE = 0x3c0,
} FloatClass;

/* One bit, or none for an x86_fp80 whose integer bit disagrees with its exponent. */
uint32_t float_class(const FloatFormat *format, Bits bits);
Bits float_with_sign(Arena *arena, Bits bits, bool is_negative);
/* The fraction's bits, of which the top one is the quiet bit. */
Bits float_fraction(Arena *arena, const FloatFormat *format, Bits bits);
Bits float_nan(Arena *arena, const FloatFormat *format, bool is_negative, Bits fraction);

typedef enum { REAL_ZERO, REAL_FINITE, REAL_INFINITE, REAL_NAN } RealKind;

/* A finite one is significand * 2^exponent. */
typedef struct {
    RealKind kind;
    bool is_negative;
    int64_t exponent;
    Bits significand;
} Real;

typedef enum { ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO, ROUND_TIES_AWAY, ROUND_TIES_EVEN } Rounding;
/* The bits of a predicate of fcmp. */
typedef enum { ORDER_EQUAL = 1, ORDER_GREATER = 2, ORDER_LESS = 4, ORDER_NONE = 8 } Order;

Real real_of_float(Arena *arena, const FloatFormat *format, Bits bits);
Real real_of_integer(Arena *arena, Bits bits, bool is_signed);
/* To nearest, ties to even. A NaN becomes the preferred one. */
Bits real_round(Arena *arena, const FloatFormat *format, Real x);

/* The operands come from `real_of_float` with one format. Those of a sum may also be products of such. */
Real real_add(Arena *arena, Real x, Real y);
Real real_multiply(Arena *arena, Real x, Real y);
Real real_divide(Arena *arena, Real x, Real y);
Real real_remainder(Arena *arena, Real x, Real y);
Real real_square_root(Arena *arena, Real x);
Real real_integral(Arena *arena, Real x, Rounding rounding);
Order real_compare(Arena *arena, Real x, Real y);
/* The least power of two above a finite number's magnitude. */
int64_t real_magnitude(Real x);
/* `x` is integral. False if it does not fit. */
bool real_to_integer(Arena *arena, Real x, uint32_t width, bool is_signed, Bits *result);
