/* semantics/x86_64/floats.c: SSE's arithmetic, comparisons and conversions, on one lane or on all. */
#include "semantics/x86_64/floats.h"

#include "semantics/x86_64/flags.h"

/* A NaN in another format, and quiet. Its payload keeps its top bits. */
static Term quieted(Terms *t, Float nan, FloatFormat format) {
    uint32_t own = nan.format.precision - 1, wanted = format.precision - 1;
    Term fraction = fp_fraction(t, nan);
    fraction = wanted > own ? term_concat(t, fraction, term_u64(t, wanted - own, 0))
                            : term_extract(t, fraction, own - wanted, wanted);
    Term magnitude = term_zext(t, fraction, format_width(format));
    Float quiet = {format, term_or(t, magnitude, fp_nan(t, format).bits)};
    return fp_with_sign(t, quiet, fp_sign(t, nan)).bits;
}

/* The processor passes on the first operand that is a NaN, and otherwise makes a negative one. `b` may be
 * NO_TERM. */
static Term with_nan(const X86Step *s, Float result, Term a, Term b) {
    Terms *t = s->terms;
    if (!s->world->has_exact_nans) return fp_some_nan(t, result, a, b).bits;
    Term nan = fp_negated(t, fp_nan(t, result.format)).bits, operands[] = {b, a};
    for (size_t i = !b.id; i < COUNT_OF(operands); i++) {
        Float operand = x86_float(t, operands[i]);
        Term is_nan = fp_is_nan(t, operand);
        nan = term_ite(t, is_nan, quieted(t, operand, result.format), nan);
    }
    return term_ite(t, fp_is_nan(t, result), nan, result.bits);
}

static Term rounded(const X86Step *s, Float (*operation)(Terms *, Float, Float), Term a, Term b) {
    return with_nan(s, operation(s->terms, x86_float(s->terms, a), x86_float(s->terms, b)), a, b);
}

static Float fp_sub(Terms *t, Float a, Float b) { return fp_add(t, a, fp_negated(t, b)); }

static Term sum(const X86Step *s, Term a, Term b) { return rounded(s, fp_add, a, b); }
static Term difference(const X86Step *s, Term a, Term b) { return rounded(s, fp_sub, a, b); }
static Term product(const X86Step *s, Term a, Term b) { return rounded(s, fp_mul, a, b); }
static Term quotient(const X86Step *s, Term a, Term b) { return rounded(s, fp_div, a, b); }

static Term root(const X86Step *s, Term a, Term b) {
    (void)a;
    return with_nan(s, fp_sqrt(s->terms, x86_float(s->terms, b)), b, NO_TERM);
}

static Term integral(const X86Step *s, Term a, Term b) {
    enum { NEAREST, DOWN, UP, TOWARD_ZERO, AS_MXCSR_SAYS };
    (void)a;
    Terms *t = s->terms;
    uint32_t mode = x86_selector(s) & AS_MXCSR_SAYS ? NEAREST : x86_selector(s) % 4;
    Float x = x86_float(t, b);
    Float result = mode == DOWN ? fp_toward(t, x, fp_sign(t, x))
                   : mode == UP ? fp_toward(t, x, term_not(t, fp_sign(t, x)))
                                : fp_integral(t, x, mode == NEAREST ? ROUND_TO_EVEN : ROUND_TO_ZERO);
    return with_nan(s, result, b, NO_TERM);
}

typedef enum { IS_EQUAL, IS_LESS, IS_AT_MOST, IS_UNORDERED, PREDICATE_COUNT } Predicate;

static Term satisfies(Terms *t, Predicate predicate, Term a, Term b) {
    Float x = x86_float(t, a), y = x86_float(t, b);
    Term unordered = x86_unordered(t, x, y);
    if (predicate == IS_UNORDERED) return unordered;
    Term holds = predicate == IS_EQUAL  ? fp_equal(t, x, y)
                 : predicate == IS_LESS ? fp_less(t, x, y)
                                        : term_not(t, fp_less(t, y, x));
    return term_and(t, term_not(t, unordered), holds);
}

/* Both give the second operand for two zeros, and if either is a NaN. */
static Term minimum(Terms *t, Term a, Term b) { return term_ite(t, satisfies(t, IS_LESS, a, b), a, b); }
static Term maximum(Terms *t, Term a, Term b) { return term_ite(t, satisfies(t, IS_LESS, b, a), a, b); }

static Term mask(const X86Step *s, Term a, Term b) {
    uint32_t code = s->decoded->count == 3 ? x86_selector(s) : s->decoded->code;
    Term holds = satisfies(s->terms, code % PREDICATE_COUNT, a, b);
    return term_sext(s->terms, code & PREDICATE_COUNT ? term_not(s->terms, holds) : holds, s->row->lane);
}

static void compare(X86Step *s) {
    Term a = x86_read(s, s->destination);
    s->state->flags = x86_flags(FLAGS_OF_FLOATS, a, x86_read(s, s->source), NO_TERM);
}

static void subtract_and_add(X86Step *s) {
    X86Lanes a = x86_split(s->terms, x86_read(s, s->destination), s->row->lane);
    X86Lanes b = x86_split(s->terms, x86_read(s, s->source), s->row->lane);
    for (uint32_t i = 0; i < a.count; i++) a.items[i] = (i % 2 ? sum : difference)(s, a.items[i], b.items[i]);
    x86_write(s, s->destination, x86_join(s->terms, &a));
}

static Term resized(const X86Step *s, Term a, uint32_t width) {
    return with_nan(s, fp_convert(s->terms, x86_float(s->terms, a), x86_float_format(width)), a, NO_TERM);
}

static Term of_integer(const X86Step *s, Term a, uint32_t width) {
    return fp_of_integer(s->terms, a, true, x86_float_format(width)).bits;
}

/* What does not fit becomes the least integer. */
static Term truncated(const X86Step *s, Term a, uint32_t width) {
    Terms *t = s->terms;
    Term fits = fp_fits_integer(t, x86_float(t, a), width, true);
    Term integer = fp_to_integer(t, x86_float(t, a), width, true);
    return term_ite(t, fits, integer, term_u64(t, width, (uint64_t)1 << (width - 1)));
}

static Term nearest(const X86Step *s, Term a, uint32_t width) {
    return truncated(s, fp_integral(s->terms, x86_float(s->terms, a), ROUND_TO_EVEN).bits, width);
}

/* The scalar and the packed instruction, for floats and for doubles. */
#define FOUR_ROWS(stem, selector, ...)                                                  \
    {stem "ss", selector "xm32,x32", .run = x86_lanewise, .lane = 32, __VA_ARGS__},     \
        {stem "sd", selector "xm64,x64", .run = x86_lanewise, .lane = 64, __VA_ARGS__}, \
        {stem "ps", selector "xa,x", .run = x86_lanewise, .lane = 32, __VA_ARGS__}, {   \
        stem "pd", selector "xa,x", .run = x86_lanewise, .lane = 64, __VA_ARGS__        \
    }

const X86Row x86_float_rows[] = {
    FOUR_ROWS("add", "", .in_lane = sum),
    FOUR_ROWS("sub", "", .in_lane = difference),
    FOUR_ROWS("mul", "", .in_lane = product),
    FOUR_ROWS("div", "", .in_lane = quotient),
    FOUR_ROWS("sqrt", "", .in_lane = root),
    FOUR_ROWS("round", "u,", .in_lane = integral),
    FOUR_ROWS("min", "", .operation = minimum),
    FOUR_ROWS("max", "", .operation = maximum),
    FOUR_ROWS("cmp?", "", .in_lane = mask),
    FOUR_ROWS("cmp", "u,", .in_lane = mask),
    {"haddps", "xa,x", .run = x86_pairwise, .in_lane = sum, .lane = 32},
    {"haddpd", "xa,x", .run = x86_pairwise, .in_lane = sum, .lane = 64},
    {"hsubps", "xa,x", .run = x86_pairwise, .in_lane = difference, .lane = 32},
    {"hsubpd", "xa,x", .run = x86_pairwise, .in_lane = difference, .lane = 64},
    {"addsubps", "xa,x", .run = subtract_and_add, .lane = 32},
    {"addsubpd", "xa,x", .run = subtract_and_add, .lane = 64},
    {"ucomiss", "xm32,x32", .run = compare},
    {"ucomisd", "xm64,x64", .run = compare},
    {"comiss", "xm32,x32", .run = compare},
    {"comisd", "xm64,x64", .run = compare},
    {"cvtss2sd", "xm32,x64", .run = x86_convert, .conversion = resized},
    {"cvtsd2ss", "xm64,x32", .run = x86_convert, .conversion = resized},
    {"cvtsi2ss", "rm,x32", SIZES_LQ, .run = x86_convert, .conversion = of_integer},
    {"cvtsi2sd", "rm,x64", SIZES_LQ, .run = x86_convert, .conversion = of_integer},
    {"cvttss2si", "xm32,r", SIZES_LQ, .run = x86_convert, .conversion = truncated},
    {"cvttsd2si", "xm64,r", SIZES_LQ, .run = x86_convert, .conversion = truncated},
    {"cvtss2si", "xm32,r", SIZES_LQ, .run = x86_convert, .conversion = nearest},
    {"cvtsd2si", "xm64,r", SIZES_LQ, .run = x86_convert, .conversion = nearest},
    {"cvtps2pd", "xm64,x", .run = x86_convert, .conversion = resized, .lane = 32, .variant = 64},
    {"cvtpd2ps", "xa,x", .run = x86_convert, .conversion = resized, .lane = 64, .variant = 32},
    {"cvtdq2ps", "xa,x", .run = x86_convert, .conversion = of_integer, .lane = 32, .variant = 32},
    {"cvtdq2pd", "xm64,x", .run = x86_convert, .conversion = of_integer, .lane = 32, .variant = 64},
    {"cvttps2dq", "xa,x", .run = x86_convert, .conversion = truncated, .lane = 32, .variant = 32},
    {"cvttpd2dq", "xa,x", .run = x86_convert, .conversion = truncated, .lane = 64, .variant = 32},
    {"cvtps2dq", "xa,x", .run = x86_convert, .conversion = nearest, .lane = 32, .variant = 32},
    {"cvtpd2dq", "xa,x", .run = x86_convert, .conversion = nearest, .lane = 64, .variant = 32},
    {0},
};
