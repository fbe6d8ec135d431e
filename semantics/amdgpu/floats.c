/* The instructions on floats, in IEEE mode. Halves are computed as floats, which rounds alike. */
#include "semantics/amdgpu/alu.h"
#include "semantics/encoder/operation.h"

static const FloatFormat half = {5, 11}, single = {8, 24}, wide = {11, 53};

static uint32_t variant_of(const GpuAlu *x) { return x->d->row->variant; }
static bool is_half(const GpuAlu *x, Term a) { return term_width(x->t, a) == 16; }

static FloatFormat result_format(const GpuAlu *x) {
    char type = x->d->operands[OUT_RESULT].type;
    return type == 'd' ? wide : type == 'f' ? single : half;
}

/* Which NaN the hardware makes is left open. `b` may be NO_TERM. */
static Term with_nan(GpuAlu *x, Float result, Term a, Term b) {
    if (!x->is_concrete) return fp_some_nan(x->t, result, a, b).bits;
    if (term_is_false(x->t, fp_is_nan(x->t, result))) return result.bits;
    x->is_approximate = true;
    return fp_nan(x->t, result.format).bits;
}

static Term converted(GpuAlu *x, Term a, FloatFormat format) {
    return with_nan(x, fp_convert(x->t, gpu_float(x->t, a), format), a, NO_TERM);
}

static Float promoted(GpuAlu *x, Term a) {
    return gpu_float(x->t, is_half(x, a) ? converted(x, a, single) : a);
}
static Term demoted(GpuAlu *x, Term a) { return is_half(x, x->a) ? converted(x, a, half) : a; }

static Float fp_sub(Terms *t, Float a, Float b) { return fp_add(t, a, fp_negated(t, b)); }

static Term rounded(GpuAlu *x, Float (*operation)(Terms *, Float, Float), Term a, Term b) {
    Float first = promoted(x, a), second = promoted(x, b);
    return demoted(x, with_nan(x, operation(x->t, first, second), first.bits, second.bits));
}

static Term sum(GpuAlu *x) { return rounded(x, fp_add, x->a, x->b); }
static Term difference(GpuAlu *x) { return rounded(x, fp_sub, x->a, x->b); }
static Term product(GpuAlu *x) { return rounded(x, fp_mul, x->a, x->b); }
static Term unfused(GpuAlu *x) {
    return rounded(x, fp_add, gpu_flushed(x, product(x), KEEPS_DENORMAL_RESULTS), x->c);
}

static Term fused(GpuAlu *x) {
    Terms *t = x->t;
    Float result = fp_fma(t, gpu_float(t, x->a), gpu_float(t, x->b), gpu_float(t, x->c));
    return with_nan(x, result, term_concat(t, x->a, x->b), term_concat(t, x->c, x->c));
}

static Term scaled(GpuAlu *x) {
    Term power = is_half(x, x->a) ? term_extract(x->t, x->b, 0, 16) : x->b;
    return with_nan(x, fp_scale(x->t, gpu_float(x->t, x->a), power), x->a, NO_TERM);
}

/* The variant is the intrinsic. */
static Term integral(GpuAlu *x) {
    Float a = promoted(x, x->a);
    return demoted(x, with_nan(x, float_rounded(x->t, (Intrinsic)variant_of(x), a), a.bits, NO_TERM));
}

/* It stays below 1. */
static Term fraction(GpuAlu *x) {
    Terms *t = x->t;
    Float a = gpu_float(t, x->a), one = fp_power_of_two(t, a.format, 0);
    Term rest = with_nan(x, fp_sub(t, a, float_rounded(t, INTRINSIC_FLOOR, a)), x->a, NO_TERM);
    return term_ite(t, term_eq(t, rest, one.bits), term_sub(t, one.bits, term_u64(t, term_width(t, rest), 1)),
                    rest);
}

static Term is_special(Terms *t, Float a) {
    return term_or(t, fp_is_zero(t, a), term_or(t, fp_is_nan(t, a), fp_is_infinite(t, a)));
}

static Term mantissa(GpuAlu *x) {
    Term exponent;
    Float a = gpu_float(x->t, x->a), rest = fp_split(x->t, a, &exponent);
    return with_nan(x, fp_select(x->t, is_special(x->t, a), a, rest), x->a, NO_TERM);
}

static Term exponent_of(GpuAlu *x) {
    Term exponent;
    Float a = gpu_float(x->t, x->a);
    fp_split(x->t, a, &exponent);
    return term_ite(x->t, is_special(x->t, a), term_u64(x->t, 32, 0), term_sext(x->t, exponent, 32));
}

/* A quiet NaN is passed over, and a signalling one is made quiet. */
static Term extremum(GpuAlu *x, bool is_minimum, Term first, Term second) {
    enum { SIGNALLING = 1 };
    Terms *t = x->t;
    Float a = gpu_float(t, first), b = gpu_float(t, second);
    Float result = fp_select(t, is_minimum ? float_is_below(t, b, a) : float_is_below(t, a, b), b, a);
    result = fp_select(t, fp_is_nan(t, a), b, fp_select(t, fp_is_nan(t, b), a, result));
    Term quiet = fp_nan(t, a.format).bits;
    Term chosen = term_ite(t, float_has_class(t, b, SIGNALLING), term_or(t, second, quiet), result.bits);
    chosen = term_ite(t, float_has_class(t, a, SIGNALLING), term_or(t, first, quiet), chosen);
    x->is_approximate |= x->is_concrete && term_is_true(t, fp_is_nan(t, gpu_float(t, chosen)));
    return chosen;
}

/* The variant tells a minimum. */
static Term of_two(GpuAlu *x) { return extremum(x, variant_of(x), x->a, x->b); }
static Term of_three(GpuAlu *x) { return extremum(x, variant_of(x), of_two(x), x->c); }

static Term median(GpuAlu *x) {
    Terms *t = x->t;
    Term has_nan = term_or(t, fp_is_nan(t, gpu_float(t, x->a)), fp_is_nan(t, gpu_float(t, x->b)));
    has_nan = term_or(t, has_nan, fp_is_nan(t, gpu_float(t, x->c)));
    Term low = extremum(x, true, x->a, x->b), high = extremum(x, false, x->a, x->b);
    return term_ite(t, has_nan, extremum(x, true, low, x->c),
                    extremum(x, false, low, extremum(x, true, high, x->c)));
}

/* The variant is the predicate that chooses the first. */
static Term legacy_extremum(GpuAlu *x) {
    Terms *t = x->t;
    Float a = gpu_float(t, x->a), b = gpu_float(t, x->b);
    return term_ite(t, floats_compared(t, (Predicate)variant_of(x), a, b), x->a, x->b);
}

static Term compare(GpuAlu *x) {
    bool was_approximate = x->is_approximate;
    Float a = promoted(x, x->a);
    x->flag_out = floats_compared(x->t, x->d->predicate, a, promoted(x, x->b));
    x->is_approximate = was_approximate;
    return NO_TERM;
}

static Term classify(GpuAlu *x) {
    enum { CLASS_COUNT = 10 };
    Terms *t = x->t;
    Float a = gpu_float(t, x->a);
    Bits mask;
    bool is_known = term_is_constant(t, x->b, &mask);
    x->flag_out = is_known ? float_has_class(t, a, mask.word % (1 << CLASS_COUNT)) : term_bool(t, false);
    for (uint32_t i = 0; !is_known && i < CLASS_COUNT; i++)
        x->flag_out =
            term_or(t, x->flag_out, term_and(t, term_extract(t, x->b, i, 1), float_has_class(t, a, 1U << i)));
    return NO_TERM;
}

static Term resized(GpuAlu *x) { return converted(x, x->a, result_format(x)); }
static Term packed(GpuAlu *x) { return term_concat(x->t, x->b, x->a); }

static Term of_integer(GpuAlu *x) {
    Terms *t = x->t;
    Term a =
        x->d->row->traits & SIGNED ? term_sext(t, x->a, 32) : term_zext(t, x->a, is_half(x, x->a) ? 32 : 64);
    return demoted(x, fp_of_integer(t, a, true, is_half(x, x->a) ? single : result_format(x)).bits);
}

/* The variant is the byte. */
static Term of_byte(GpuAlu *x) {
    return fp_of_integer(x->t, term_zext(x->t, term_extract(x->t, x->a, 8 * variant_of(x), 8), 32), true,
                         single)
        .bits;
}

static Term to_integer(GpuAlu *x) {
    Arena unused = {0}; /* numbers of at most 64 bits take no memory */
    return float_saturated(&unused, x->t, promoted(x, x->a), is_half(x, x->a) ? 16 : 32,
                           x->d->row->traits & SIGNED);
}

/* The manual gives only bounds on the rest. The grid takes the nearest result, and the proof knows only that
 * the same operands give the same one. */
static Term unknown(GpuAlu *x, Term last, uint32_t width) {
    TermSymbol symbol = term_shared_symbol(x->t, x->d->row->name, width, width);
    return term_apply(x->t, symbol, (Term[]){x->a, x->b, last}, last.id ? 3 : 1);
}

enum { TAKES_ROOT = 1, INVERTS = 2 };

static Term estimate(GpuAlu *x) {
    Terms *t = x->t;
    if (!x->is_concrete) return unknown(x, NO_TERM, term_width(t, x->a));
    x->is_approximate = true;
    Float a = gpu_float(t, x->a), result = a.format.precision < wide.precision ? fp_convert(t, a, wide) : a;
    if (variant_of(x) & TAKES_ROOT) result = fp_sqrt(t, result);
    if (variant_of(x) & INVERTS) result = fp_div(t, fp_power_of_two(t, wide, 0), result);
    return with_nan(x, a.format.precision < wide.precision ? fp_convert(t, result, a.format) : result, x->a,
                    NO_TERM);
}

/* These three are for constants. */
static int32_t biased_exponent(Terms *t, Float a) {
    Bits field;
    term_is_constant(t, term_extract(t, a.bits, a.format.precision - 1, a.format.exponent_width), &field);
    return (int32_t)field.word;
}

static int32_t division_step(Float a) { return a.format.precision == single.precision ? 64 : 128; }
static Term times_power(Terms *t, Float a, int32_t power) {
    return fp_scale(t, a, term_i64(t, 32, power)).bits;
}

/* Scales `a`, which is the divisor `b` or the dividend `c`, so that no step of their division leaves the
 * normal range. The flag tells that the two are scaled differently. */
static Term division_scale(GpuAlu *x) {
    Terms *t = x->t;
    if (!x->is_concrete) {
        x->flag_out = unknown(x, x->c, 1);
        return unknown(x, x->c, term_width(t, x->a));
    }
    Float a = gpu_float(t, x->a), divisor = gpu_float(t, x->b), dividend = gpu_float(t, x->c);
    int32_t step = division_step(a), below = biased_exponent(t, divisor),
            above = biased_exponent(t, dividend);
    bool is_huge = term_is_true(t, fp_is_subnormal(t, fp_div(t, fp_power_of_two(t, a.format, 0), divisor)));
    bool is_tiny = term_is_true(t, fp_is_subnormal(t, fp_div(t, dividend, divisor)));
    int32_t up = 0, down = 0; /* for the dividend and the divisor */
    if (above - below >= 3 * (format_bias(a.format) + 1) / 4)
        down = step;
    else if (below && is_huge)
        down = -step, up = is_tiny ? 0 : -step;
    else if (below && is_tiny)
        up = step;
    else if (!below || above <= (int32_t)a.format.precision)
        up = down = step;
    x->is_approximate = true;
    x->flag_out = term_bool(t, up != down);
    return times_power(t, a, term_same(x->a, x->b) ? down : up);
}

static Term division_fma(GpuAlu *x) {
    Terms *t = x->t;
    if (!x->is_concrete) return term_ite(t, x->flag, unknown(x, x->c, term_width(t, x->a)), fused(x));
    Float result = gpu_float(t, fused(x));
    if (term_is_false(t, x->flag)) return result.bits;
    x->is_approximate = true;
    bool is_large = biased_exponent(t, gpu_float(t, x->c)) > format_bias(result.format);
    return times_power(t, result, is_large ? division_step(result) : -division_step(result));
}

/* `a` is the quotient of `c` by `b`, unless one of them is special. */
static Term division_fixup(GpuAlu *x) {
    Terms *t = x->t;
    if (!x->is_concrete) return unknown(x, x->c, term_width(t, x->a));
    Float a = gpu_float(t, x->a), divisor = gpu_float(t, x->b), dividend = gpu_float(t, x->c);
    Float exact = fp_div(t, dividend, divisor);
    Term is_lost = term_or(t, is_special(t, exact), is_special(t, a));
    x->is_approximate = true;
    return with_nan(x, fp_select(t, is_lost, exact, fp_with_sign(t, a, fp_sign(t, exact))), x->b, x->c);
}

/* clang-format off */
#define ROW(name, signature, encoding, traits, function, variant) {name, signature, encoding, traits, NULL, function, variant}
#define UNARY(stem, traits_32, function, variant)                     \
    ROW(stem "_f16", "e:e", VOP1, ONLY_GFX900, function, variant),    \
    ROW(stem "_f32", "f:f", VOP1, traits_32, function, variant),      \
    ROW(stem "_f64", "d:d", VOP1, 0, function, variant)
#define NARROW(stem, traits, function, variant)                                   \
    ROW(stem "_f16", "e:ee", VOP2, ONLY_GFX900 | (traits), function, variant),    \
    ROW(stem "_f32", "f:ff", VOP2, traits, function, variant)
#define BINARY(stem, traits, function, variant)                                       \
    NARROW("v_" stem, traits, function, variant),                                     \
    ROW("v_" stem "_f64", "d:dd", VOP3, traits, function, variant),                   \
    ROW("v_pk_" stem "_f16", "q:qq", VOP3P, ONLY_GFX900 | (traits), function, variant)
#define TERNARY(stem, traits, function, variant)                                                \
    ROW(stem "_f16", "e:eee", VOP3, ONLY_GFX900 | KEEPS_HIGH | (traits), function, variant),    \
    ROW(stem "_f32", "f:fff", VOP3, traits, function, variant)
/* kaveri's extrema flush nothing. */
#define EXTREMUM(stem, is_minimum)                                                       \
    ROW("v_" stem "_f32", "f:ff", VOP2, ONLY_KAVERI | NEVER_FLUSHES, of_two, is_minimum),    \
    ROW("v_" stem "_f64", "d:dd", VOP3, ONLY_KAVERI | NEVER_FLUSHES, of_two, is_minimum),    \
    ROW("v_" stem "3_f32", "f:fff", VOP3, ONLY_KAVERI | NEVER_FLUSHES, of_three, is_minimum), \
    BINARY(stem, ONLY_GFX900, of_two, is_minimum),                                       \
    TERNARY("v_" stem "3", ONLY_GFX900, of_three, is_minimum)
#define BY_WIDTH(bits, x, traits)                                                  \
    ROW("v_cmp_?_f" bits, "m:" x x, VOPC, traits, compare, 0),                     \
    ROW("v_cmp_class_f" bits, "m:" x "i", VOPC, NEVER_FLUSHES | (traits), classify, 0)
#define WIDE(bits, x)                                                              \
    ROW("v_cvt_f" bits "_i32", x ":i", VOP1, SIGNED, of_integer, 0),               \
    ROW("v_cvt_f" bits "_u32", x ":i", VOP1, 0, of_integer, 0),                    \
    ROW("v_cvt_i32_f" bits, "i:" x, VOP1, SIGNED, to_integer, 0),                  \
    ROW("v_cvt_u32_f" bits, "i:" x, VOP1, 0, to_integer, 0),                       \
    ROW("v_frexp_exp_i32_f" bits, "i:" x, VOP1, 0, exponent_of, 0),                \
    ROW("v_div_scale_f" bits, x "m:" x x x, VOP3, NEVER_FLUSHES, division_scale, 0), \
    ROW("v_div_fmas_f" bits, x ":" x x x, VOP3, READS_VCC | NEVER_FLUSHES, division_fma, 0), \
    ROW("v_div_fixup_f" bits, x ":" x x x, VOP3, 0, division_fixup, 0)

const GpuRow gpu_float_rows[] = {
    BINARY("add", 0, sum, 0),
    BINARY("mul", 0, product, 0),
    NARROW("v_sub", 0, difference, 0),
    NARROW("v_subrev", REVERSED, difference, 0),
    TERNARY("v_fma", 0, fused, 0),
    ROW("v_fma_f64", "d:ddd", VOP3, 0, fused, 0),
    ROW("v_pk_fma_f16", "q:qqq", VOP3P, ONLY_GFX900, fused, 0),
    TERNARY("v_mad", FLUSHES, unfused, 0),
    ROW("v_mac_f32", "f:ff", VOP2, FLUSHES | ACCUMULATES, unfused, 0),
    ROW("v_madak_f32", "f:ffK", VOP2_WITH_LITERAL, FLUSHES, unfused, 0),
    ROW("v_madmk_f32", "f:fKf", VOP2_WITH_LITERAL, FLUSHES, unfused, 0),
    EXTREMUM("min", true),
    EXTREMUM("max", false),
    ROW("v_med3_f32", "f:fff", VOP3, ONLY_KAVERI | NEVER_FLUSHES, median, 0),
    TERNARY("v_med3", ONLY_GFX900, median, 0),
    ROW("v_min_legacy_f32", "f:ff", VOP2, ONLY_KAVERI | NEVER_FLUSHES, legacy_extremum, PREDICATE_OLT),
    ROW("v_max_legacy_f32", "f:ff", VOP2, ONLY_KAVERI | NEVER_FLUSHES, legacy_extremum, PREDICATE_OGE),
    UNARY("v_floor", 0, integral, INTRINSIC_FLOOR),
    UNARY("v_ceil", 0, integral, INTRINSIC_CEIL),
    UNARY("v_trunc", 0, integral, INTRINSIC_FTRUNC),
    UNARY("v_rndne", 0, integral, INTRINSIC_ROUNDEVEN),
    UNARY("v_fract", 0, fraction, 0),
    UNARY("v_frexp_mant", 0, mantissa, 0),
    UNARY("v_rcp", FLUSHES, estimate, INVERTS),
    UNARY("v_sqrt", FLUSHES, estimate, TAKES_ROOT),
    UNARY("v_rsq", FLUSHES, estimate, TAKES_ROOT | INVERTS),
    ROW("v_rcp_iflag_f32", "f:f", VOP1, FLUSHES, estimate, INVERTS),
    ROW("v_ldexp_f32", "f:fi", VOP2_ON_KAVERI, 0, scaled, 0),
    ROW("v_ldexp_f64", "d:di", VOP3, 0, scaled, 0),
    ROW("v_ldexp_f16", "e:ei", VOP2, ONLY_GFX900, scaled, 0),
    BY_WIDTH("16", "e", ONLY_GFX900),
    BY_WIDTH("32", "f", 0),
    BY_WIDTH("64", "d", 0),
    WIDE("32", "f"),
    WIDE("64", "d"),
    ROW("v_cvt_f16_f32", "e:f", VOP1, 0, resized, 0),
    ROW("v_cvt_f32_f16", "f:e", VOP1, 0, resized, 0),
    ROW("v_cvt_f32_f64", "f:d", VOP1, 0, resized, 0),
    ROW("v_cvt_f64_f32", "d:f", VOP1, 0, resized, 0),
    ROW("v_cvt_f16_i16", "e:h", VOP1, ONLY_GFX900 | SIGNED, of_integer, 0),
    ROW("v_cvt_f16_u16", "e:h", VOP1, ONLY_GFX900, of_integer, 0),
    ROW("v_cvt_i16_f16", "h:e", VOP1, ONLY_GFX900 | SIGNED, to_integer, 0),
    ROW("v_cvt_u16_f16", "h:e", VOP1, ONLY_GFX900, to_integer, 0),
    ROW("v_cvt_f32_ubyte0", "f:i", VOP1, 0, of_byte, 0),
    ROW("v_cvt_f32_ubyte1", "f:i", VOP1, 0, of_byte, 1),
    ROW("v_cvt_f32_ubyte2", "f:i", VOP1, 0, of_byte, 2),
    ROW("v_cvt_f32_ubyte3", "f:i", VOP1, 0, of_byte, 3),
    ROW("v_pack_b32_f16", "i:ee", VOP3, ONLY_GFX900, packed, 0),
    {0},
};
/* clang-format on */
