/* smt/float.h: IEEE 754 binary floating point on bit patterns, rounding to nearest with ties to even.
 * Where the standard gives a NaN, the result is some NaN: its sign and payload mean nothing. Tests and signs
 * are plain bit-vector terms. Whatever rounds is one term of its own, which the solvers first treat as an
 * unknown function, and only then as a circuit. */
#pragma once

#include "smt/term.h"

/* The precision counts the hidden bit, so a float has `exponent_width + precision` bits. */
typedef struct {
    uint32_t exponent_width, precision;
} FloatFormat;

typedef struct {
    FloatFormat format;
    Term bits;
} Float;

typedef enum { ROUND_TO_ZERO, ROUND_FROM_ZERO, ROUND_TO_EVEN, ROUND_HALF_AWAY } Rounding;

static inline uint32_t format_width(FloatFormat format) { return format.exponent_width + format.precision; }
static inline int32_t format_bias(FloatFormat format) { return (1 << format.exponent_width) / 2 - 1; }

/* Positive constants. The NaN has only its quiet bit set. A power out of range is rounded. */
Float fp_zero(Terms *terms, FloatFormat format);
Float fp_infinity(Terms *terms, FloatFormat format);
Float fp_nan(Terms *terms, FloatFormat format);
Float fp_power_of_two(Terms *terms, FloatFormat format, int64_t exponent);

Term fp_sign(Terms *terms, Float a);
/* All the bits but the sign. */
Term fp_magnitude(Terms *terms, Float a);
Term fp_fraction(Terms *terms, Float a);
Float fp_with_sign(Terms *terms, Float a, Term sign);
Float fp_negated(Terms *terms, Float a);
Float fp_select(Terms *terms, Term condition, Float a, Float b);

Term fp_is_nan(Terms *terms, Float a);
Term fp_is_infinite(Terms *terms, Float a);
Term fp_is_zero(Terms *terms, Float a);
Term fp_is_subnormal(Terms *terms, Float a);
/* Both mean nothing if an operand is a NaN. The two zeros are equal. */
Term fp_less(Terms *terms, Float a, Float b);
Term fp_equal(Terms *terms, Float a, Float b);

Float fp_add(Terms *terms, Float a, Float b);
Float fp_mul(Terms *terms, Float a, Float b);
Float fp_div(Terms *terms, Float a, Float b);
/* C's fmod. */
Float fp_rem(Terms *terms, Float a, Float b);
Float fp_fma(Terms *terms, Float a, Float b, Float c);
Float fp_sqrt(Terms *terms, Float a);
Float fp_integral(Terms *terms, Float a, Rounding rounding);
/* Rounds to an integer: away from zero if `grows`, and else towards it. */
Float fp_toward(Terms *terms, Float a, Term grows);
/* `a` times 2 to a signed power of any width. */
Float fp_scale(Terms *terms, Float a, Term exponent);
/* Of a finite `a` other than zero, the signed power of 2 that leaves a magnitude in [0.5, 1), and that rest.
 */
Float fp_split(Terms *terms, Float a, Term *exponent);

Float fp_convert(Terms *terms, Float a, FloatFormat format);
Float fp_of_integer(Terms *terms, Term integer, bool is_signed, FloatFormat format);
/* Whether `a`, truncated, is an integer of the width; and that integer, which otherwise means nothing. */
Term fp_fits_integer(Terms *terms, Float a, uint32_t width, bool is_signed);
Term fp_to_integer(Terms *terms, Float a, uint32_t width, bool is_signed);

/* `nan` if `a` is a NaN, else `a`. The caller sees to it that `nan` is then a NaN too. */
Float fp_with_nan(Terms *terms, Float a, Term nan);
/* `result`, but where that is a NaN, a quiet one that is an unknown function of the operands, in either
 * order. `b` may be NO_TERM. */
Float fp_some_nan(Terms *terms, Float result, Term a, Term b);
/* The same number, and a NaN if `a` is one, but without the payloads that fp_with_nan gave it. */
Float fp_without_nan(Terms *terms, Float a);
/* A term that equals `a` whenever that is a NaN. */
Float fp_if_nan(Terms *terms, Float a);

/* The bits below the quiet bit, and whether a NaN may have them with that bit set, and with it clear. */
typedef struct {
    Term bits, may_be_quiet, may_signal;
} Payload;

enum { MOST_PAYLOADS = 16 };
/* Room for what MAX_OPERANDS calls of the next two add. */
typedef struct {
    FloatFormat format;
    Payload items[MOST_PAYLOADS];
    uint32_t count;
} Payloads;

/* Adds the payload of `a`, which may have another format, for when it is a NaN and the condition holds. */
void fp_add_own_payload(Terms *terms, Payloads *set, Term condition, Float a);
/* The same, but in place of a NaN that was picked it adds those that it was picked from, while they are few.
 */
void fp_add_payloads(Terms *terms, Payloads *set, Term condition, Float a);
/* `wanted` if it is a NaN with one of the payloads, or else the NaN of fp_nan with its sign. */
Float fp_picked_nan(Terms *terms, const Payloads *set, Float wanted);

typedef enum {
    FLOATS_KEPT,
    FLOATS_AS_FUNCTIONS,     /* unknown ones, under lemmas; this only adds solutions to a goal */
    FLOATS_EASY_AS_CIRCUITS, /* those with one operand that is not constant, and no division */
    FLOATS_AS_CIRCUITS,
} FloatLowering;

/* The goal with its operations that round in that form, and its fp_with_nan as plain choices. */
Term floats_lowered(Terms *terms, Term goal, FloatLowering lowering);
bool terms_have_floats(const Terms *terms);
bool goal_rounds_floats(Terms *terms, Term goal);

/* Rounding shows on ordinary numbers: those near 1 with all their digits. All else shows at the edges. */
typedef enum { DRAW_ORDINARY, DRAW_EDGE } FloatDraw;

/* False unless the table has seen floats of the width. */
bool fp_draw(Arena *arena, const Terms *terms, FloatDraw how, uint32_t width, Random *random, Bits *value);
