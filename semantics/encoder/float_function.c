/* semantics/encoder/float_function.c: the functions whose results depend on the C library. Each is unknown,
 * but for its symmetry, its NaNs, and the exact values that C's annex on IEEE 754 gives it. */
#include "semantics/encoder/float_step.h"

typedef enum { ASYMMETRIC, EVEN, ODD } Symmetry;
typedef enum { POINT_NONE, POINT_ZERO, POINT_ONE, POINT_INFINITY } Point;
typedef enum { ALL_NUMBERS, FINITE_NUMBERS, NOT_BELOW_ZERO, UP_TO_ONE } Domain;

typedef struct {
    Symmetry symmetry;
    Domain domain; /* it is a NaN outside, and nowhere else */
    bool is_nonnegative;
    Point at_zero, at_one, at_infinity;
} Traits;

static const Traits traits[INTRINSIC_COUNT] = {
    [INTRINSIC_SIN] = {ODD, FINITE_NUMBERS, .at_zero = POINT_ZERO},
    [INTRINSIC_COS] = {EVEN, FINITE_NUMBERS, .at_zero = POINT_ONE},
    [INTRINSIC_TAN] = {ODD, FINITE_NUMBERS, .at_zero = POINT_ZERO},
    [INTRINSIC_ASIN] = {ODD, UP_TO_ONE, true, .at_zero = POINT_ZERO},
    [INTRINSIC_ACOS] = {ASYMMETRIC, UP_TO_ONE, true, .at_one = POINT_ZERO},
    [INTRINSIC_ATAN] = {ODD, ALL_NUMBERS, true, .at_zero = POINT_ZERO},
    [INTRINSIC_SINH] = {ODD, ALL_NUMBERS, true, POINT_ZERO, POINT_NONE, POINT_INFINITY},
    [INTRINSIC_COSH] = {EVEN, ALL_NUMBERS, true, POINT_ONE, POINT_NONE, POINT_INFINITY},
    [INTRINSIC_TANH] = {ODD, ALL_NUMBERS, true, POINT_ZERO, POINT_NONE, POINT_ONE},
    [INTRINSIC_EXP] = {ASYMMETRIC, ALL_NUMBERS, true, POINT_ONE, POINT_NONE, POINT_INFINITY},
    [INTRINSIC_EXP2] = {ASYMMETRIC, ALL_NUMBERS, true, POINT_ONE, POINT_NONE, POINT_INFINITY},
    [INTRINSIC_EXP10] = {ASYMMETRIC, ALL_NUMBERS, true, POINT_ONE, POINT_NONE, POINT_INFINITY},
    [INTRINSIC_LOG] = {ASYMMETRIC, NOT_BELOW_ZERO, false, POINT_NONE, POINT_ZERO, POINT_INFINITY},
    [INTRINSIC_LOG2] = {ASYMMETRIC, NOT_BELOW_ZERO, false, POINT_NONE, POINT_ZERO, POINT_INFINITY},
    [INTRINSIC_LOG10] = {ASYMMETRIC, NOT_BELOW_ZERO, false, POINT_NONE, POINT_ZERO, POINT_INFINITY},
};

/* clang-format off */
static const char *const host_names[INTRINSIC_COUNT] = {
    [INTRINSIC_SIN] = "sin", [INTRINSIC_COS] = "cos", [INTRINSIC_TAN] = "tan", [INTRINSIC_ASIN] = "asin",
    [INTRINSIC_ACOS] = "acos", [INTRINSIC_ATAN] = "atan", [INTRINSIC_ATAN2] = "atan2", [INTRINSIC_SINH] = "sinh",
    [INTRINSIC_COSH] = "cosh", [INTRINSIC_TANH] = "tanh", [INTRINSIC_EXP] = "exp", [INTRINSIC_LOG] = "log",
    [INTRINSIC_LOG2] = "log2", [INTRINSIC_LOG10] = "log10", [INTRINSIC_POW] = "pow",
};
/* clang-format on */

bool is_transcendental(Intrinsic intrinsic) {
    return intrinsic >= INTRINSIC_POWI && intrinsic <= INTRINSIC_LOG10;
}

bool is_symmetric(Intrinsic intrinsic) { return traits[intrinsic].symmetry != ASYMMETRIC; }

static Float at_point(Terms *t, FloatFormat format, Point point) {
    return point == POINT_ZERO  ? fp_zero(t, format)
           : point == POINT_ONE ? fp_power_of_two(t, format, 0)
                                : fp_infinity(t, format);
}

static Term is_exactly(Terms *t, Float x, Float constant) { return term_eq(t, x.bits, constant.bits); }

static Term argument_of(Terms *t, Float x) {
    return fp_select(t, fp_is_nan(t, x), fp_nan(t, x.format), x).bits;
}

static Float unknown_of(FloatStep *step, Intrinsic which, Float x, Term second) {
    Terms *t = step->e->terms;
    const Term arguments[] = {argument_of(t, x), second};
    const char *name = arena_printf(step->e->arena, "libm.%d.%u", which, x.format.precision);
    TermSymbol symbol =
        term_shared_symbol(t, name, second.id ? term_width(t, second) : 0, format_width(x.format));
    drop_promise(step->e, "the C library's result of the call");
    return (Float){x.format, term_apply(t, symbol, arguments, second.id ? 2 : 1)};
}

static Term is_outside(Terms *t, Domain domain, Float x) {
    Float size = fp_with_sign(t, x, term_bool(t, false));
    switch (domain) {
    case FINITE_NUMBERS: return fp_is_infinite(t, x);
    case NOT_BELOW_ZERO: return fp_less(t, x, fp_zero(t, x.format));
    case UP_TO_ONE: return fp_less(t, at_point(t, x.format, POINT_ONE), size);
    case ALL_NUMBERS: break;
    }
    return term_bool(t, false);
}

static Float of_one_operand(FloatStep *step, Intrinsic which, Float x) {
    Terms *t = step->e->terms;
    const Traits *known = &traits[which];
    FloatFormat format = x.format;
    Float argument = known->symmetry == ASYMMETRIC ? x : fp_with_sign(t, x, term_bool(t, false));
    Float y = unknown_of(step, which, argument, NO_TERM), zero = fp_zero(t, format);
    Term is_unfit = fp_is_nan(t, y);
    if (which == INTRINSIC_SIN || which == INTRINSIC_COS || which == INTRINSIC_TAN)
        is_unfit = term_or(t, is_unfit, fp_is_infinite(t, y));
    y = fp_select(t, is_unfit, zero, known->is_nonnegative ? fp_with_sign(t, y, term_bool(t, false)) : y);
    if (known->at_zero) y = fp_select(t, fp_is_zero(t, x), at_point(t, format, known->at_zero), y);
    if (known->at_one)
        y = fp_select(t, is_exactly(t, argument, at_point(t, format, POINT_ONE)),
                      at_point(t, format, known->at_one), y);
    if (known->at_infinity)
        y = fp_select(t, is_exactly(t, argument, fp_infinity(t, format)),
                      at_point(t, format, known->at_infinity), y);
    if (known->domain == NOT_BELOW_ZERO)
        y = fp_select(t, fp_is_zero(t, x), fp_negated(t, fp_infinity(t, format)), y);
    if (which >= INTRINSIC_EXP && which <= INTRINSIC_EXP10)
        y = fp_select(t, is_exactly(t, x, fp_negated(t, fp_infinity(t, format))), zero, y);
    if (known->symmetry == ODD) y = fp_with_sign(t, y, term_xor(t, fp_sign(t, y), fp_sign(t, x)));
    return fp_select(t, term_or(t, fp_is_nan(t, x), is_outside(t, known->domain, x)), fp_nan(t, format), y);
}

static bool is_settled(Terms *t, Float x) { return term_is_constant(t, x.bits, NULL); }

Float exponential_of(FloatStep *step, Intrinsic which, Float x, uint32_t operand) {
    Terms *t = step->e->terms;
    Float result = of_one_operand(step, which, x);
    Float base = fp_of_integer(t, term_u64(t, 8, which == INTRINSIC_EXP2 ? 2 : 10), false, x.format);
    if (!is_settled(t, result) && !fold_on_host(step->e, "pow", (Float[]){base, x}, 2, &result) &&
        which == INTRINSIC_EXP2)
        fold_power_of_two(step, x, operand, &result);
    return result;
}

static Float unary_function(FloatStep *step, Intrinsic which, Float x) {
    if (which == INTRINSIC_EXP2 || which == INTRINSIC_EXP10) return exponential_of(step, which, x, 0);
    Float result = of_one_operand(step, which, x);
    if (!is_settled(step->e->terms, result)) fold_on_host(step->e, host_names[which], &x, 1, &result);
    return result;
}

static Float by_squaring(Terms *t, Float x, int64_t power) {
    Float one = at_point(t, x.format, POINT_ONE), result = one;
    for (uint64_t rest = power < 0 ? -(uint64_t)power : (uint64_t)power; rest; rest /= 2) {
        if (rest % 2) result = fp_mul(t, result, x);
        x = fp_mul(t, x, x);
    }
    return power < 0 ? fp_div(t, one, result) : result;
}

/* Short powers have one sequence of roundings. Of a long one, the source may take any. */
Float integer_power(FloatStep *step, Float x, Term exponent) {
    Terms *t = step->e->terms;
    Bits value;
    if (term_width(t, exponent) <= 64 && term_is_constant(t, exponent, &value)) {
        int64_t power = bits_to_i64(value);
        if ((power >= -1 && power <= 2) ||
            (step->e->side == SIDE_SOURCE && term_is_constant(t, x.bits, NULL)))
            return by_squaring(t, x, power);
    }
    Term is_odd = term_extract(t, exponent, 0, 1);
    Float size = unknown_of(step, INTRINSIC_POWI, fp_with_sign(t, x, term_bool(t, false)), exponent);
    Float result =
        fp_select(t, fp_is_nan(t, x), x, fp_with_sign(t, size, term_and(t, is_odd, fp_sign(t, x))));
    return fp_select(t, term_is_zero(t, exponent), at_point(t, x.format, POINT_ONE), result);
}

static Float of_two_operands(FloatStep *step, Intrinsic which, Float x, Float y) {
    Terms *t = step->e->terms;
    Float one = at_point(t, x.format, POINT_ONE);
    Float result = fp_select(t, term_or(t, fp_is_nan(t, x), fp_is_nan(t, y)), fp_nan(t, x.format),
                             unknown_of(step, which, x, argument_of(t, y)));
    if (which == INTRINSIC_POW)
        result = fp_select(t, term_or(t, fp_is_zero(t, y), is_exactly(t, x, one)), one, result);
    const Float in[] = {x, y};
    if (!is_settled(t, result) && !fold_on_host(step->e, host_names[which], in, 2, &result) &&
        which == INTRINSIC_POW)
        fold_power(step, in, &result);
    return result;
}

SymLane float_function(FloatStep *step, Intrinsic which, const Type *scalar, const SymLane *operands) {
    Terms *t = step->e->terms;
    Float x = take_float(step, scalar, operands[0]), result;
    if (which != INTRINSIC_POWI && which != INTRINSIC_POW && which != INTRINSIC_ATAN2)
        return give_float(step, scalar, unary_function(step, which, x));
    step->may_absorb_nans = true;
    x = with_either_zero(step, x, CHOICE_OF_OPERAND_SIGN);
    if (which == INTRINSIC_POWI)
        result = integer_power(step, x, take_bits(step, operands[1]));
    else
        result = of_two_operands(
            step, which, x,
            with_either_zero(step, take_float(step, scalar, operands[1]), CHOICE_OF_OPERAND_SIGN));
    Term signals =
        term_and(t, step_takes_signalling_nan(step), step_choice(step, CHOICE_OF_VARIANT, result.bits));
    return give_float(step, scalar, fp_select(t, signals, fp_nan(t, x.format), result));
}
