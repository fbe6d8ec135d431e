/* semantics/flat/number.c: operations on floats, in the steps that a processor takes where that is exact. */
#include "semantics/flat/internal.h"

static const FloatFormat half = {5, 11}, single = {8, 24};

static bool is_half(FloatFormat format) { return format.precision == half.precision; }

static Float converted(Terms *t, Float a, FloatFormat format) {
    return fp_some_nan(t, fp_convert(t, a, format), a.bits, NO_TERM);
}

Float number_promoted(Terms *t, Float a) { return is_half(a.format) ? converted(t, a, single) : a; }

/* A float has more than twice the digits of a half, so rounding twice is as rounding once. */
static Term demoted(Terms *t, Float a, FloatFormat format) {
    return is_half(format) ? converted(t, a, half).bits : a.bits;
}

static Term arithmetic(Terms *t, Opcode opcode, Float a, Float b) {
    static Float (*const operations[OP_COUNT])(Terms *, Float, Float) = {
        [OP_FADD] = fp_add, [OP_FSUB] = fp_add, [OP_FMUL] = fp_mul, [OP_FDIV] = fp_div, [OP_FREM] = fp_rem};
    Float x = number_promoted(t, a), y = number_promoted(t, b);
    Float result = operations[opcode](t, x, opcode == OP_FSUB ? fp_negated(t, y) : y);
    return demoted(t, fp_some_nan(t, result, x.bits, y.bits), a.format);
}

/* The processor converts to signed integers of 32 and 64 bits, and gives the least one out of range. */
static Term to_integer(Terms *t, Float a, uint32_t width, bool is_signed) {
    uint32_t needed = width + !is_signed, wide = needed <= 32 ? 32 : 64;
    if (needed > 64) return fp_to_integer(t, a, width, is_signed);
    Term least = term_u64(t, wide, UINT64_C(1) << (wide - 1));
    return term_zext(
        t, term_ite(t, fp_fits_integer(t, a, wide, true), fp_to_integer(t, a, wide, true), least), width);
}

/* An integer that a float rounds is too large for a half either way. */
static Term of_integer(Terms *t, Term integer, bool is_signed, FloatFormat format) {
    uint32_t needed = term_width(t, integer) + !is_signed;
    if (needed <= 64) integer = (is_signed ? term_sext : term_zext)(t, integer, needed <= 32 ? 32 : 64);
    return demoted(t, fp_of_integer(t, integer, is_signed || needed <= 64, is_half(format) ? single : format),
                   format);
}

static Float extremum(Terms *t, Intrinsic which, Float a, Float b) {
    bool is_minimum =
        which == INTRINSIC_MINNUM || which == INTRINSIC_MINIMUM || which == INTRINSIC_MINIMUMNUM;
    Float low = is_minimum ? b : a, high = is_minimum ? a : b;
    if (which == INTRINSIC_MINNUM || which == INTRINSIC_MAXNUM)
        return fp_select(t, fp_is_nan(t, a), b,
                         fp_select(t, floats_compared(t, PREDICATE_OLT, low, high), b, a));
    /* The processor gives the second of two zeros, so the sign of one operand settles their order. */
    Term swaps = is_minimum ? fp_sign(t, a) : term_not(t, fp_sign(t, a));
    Float first = fp_select(t, swaps, b, a), second = fp_select(t, swaps, a, b);
    Term is_first =
        floats_compared(t, PREDICATE_OLT, is_minimum ? first : second, is_minimum ? second : first);
    bool spreads_nans = which == INTRINSIC_MINIMUM || which == INTRINSIC_MAXIMUM;
    Float result =
        fp_select(t, term_or(t, is_first, fp_is_nan(t, spreads_nans ? first : second)), first, second);
    if (spreads_nans) return result;
    /* This changes no value, but folds where the sign of a NaN is not known. */
    Term is_a_nan = fp_is_nan(t, a), has_one_nan = term_xor(t, is_a_nan, fp_is_nan(t, b));
    return fp_select(t, has_one_nan, fp_select(t, is_a_nan, b, a), result);
}

static Term fused(Terms *t, Float a, Float b, Float c) {
    return fp_some_nan(t, fp_fma(t, a, b, c), term_concat(t, a.bits, b.bits), term_concat(t, c.bits, c.bits))
        .bits;
}

/* The C library decides, so all that is known is that it decides alike each time. */
static Term of_library(Terms *t, Intrinsic which, Float a, Term second) {
    Float x = number_promoted(t, a);
    if (second.id && which != INTRINSIC_POWI) second = number_promoted(t, (Float){a.format, second}).bits;
    uint64_t number =
        pair_key((uint32_t)which << 8 | x.format.precision, second.id ? term_width(t, second) : 0);
    TermSymbol symbol = term_shared_symbol(t, "libm", number, format_width(x.format));
    return demoted(t, (Float){x.format, term_apply(t, symbol, (Term[]){x.bits, second}, second.id ? 2 : 1)},
                   a.format);
}

static Term of_intrinsic(Terms *t, NumberOperation operation, const Term *operands) {
    Intrinsic which = operation.intrinsic;
    Float a = {operation.from, operands[0]}, b = {operation.from, operands[1]},
          c = {operation.from, operands[2]};
    switch (which) {
    case INTRINSIC_FABS: return fp_with_sign(t, a, term_bool(t, false)).bits;
    case INTRINSIC_COPYSIGN: return fp_with_sign(t, a, fp_sign(t, b)).bits;
    case INTRINSIC_ARITHMETIC_FENCE: return a.bits;
    case INTRINSIC_CANONICALIZE: return arithmetic(t, OP_FMUL, a, fp_power_of_two(t, a.format, 0));
    case INTRINSIC_FMA: return fused(t, a, b, c);
    case INTRINSIC_FMULADD: return arithmetic(t, OP_FADD, (Float){a.format, arithmetic(t, OP_FMUL, a, b)}, c);
    case INTRINSIC_LDEXP: return fp_some_nan(t, fp_scale(t, a, operands[1]), a.bits, NO_TERM).bits;
    default: break;
    }
    if (which >= INTRINSIC_POWI) return of_library(t, which, a, operands[1]);
    if (which >= INTRINSIC_MINNUM && which <= INTRINSIC_MAXIMUMNUM) {
        Float x = number_promoted(t, a);
        return demoted(t, extremum(t, which, x, number_promoted(t, b)), a.format);
    }
    Float x = number_promoted(t, a),
          result = which == INTRINSIC_SQRT ? fp_sqrt(t, x) : float_rounded(t, which, x);
    if (which >= INTRINSIC_LROUND) return to_integer(t, result, operation.width, true);
    return demoted(t, fp_some_nan(t, result, x.bits, NO_TERM), a.format);
}

Term number_computed(Terms *t, NumberOperation operation, const Term *operands) {
    Opcode opcode = operation.opcode;
    Float a = {operation.from, operands[0]};
    switch (opcode) {
    case OP_CALL: return of_intrinsic(t, operation, operands);
    case OP_FNEG: return fp_negated(t, a).bits;
    case OP_FPEXT:
        a = number_promoted(t, a);
        return a.format.precision == operation.to.precision ? a.bits : converted(t, a, operation.to).bits;
    case OP_FPTRUNC: return converted(t, a, operation.to).bits;
    case OP_FPTOUI:
    case OP_FPTOSI: return to_integer(t, number_promoted(t, a), operation.width, opcode == OP_FPTOSI);
    case OP_UITOFP:
    case OP_SITOFP: return of_integer(t, operands[0], opcode == OP_SITOFP, operation.to);
    default: return arithmetic(t, opcode, a, (Float){operation.from, operands[1]});
    }
}
