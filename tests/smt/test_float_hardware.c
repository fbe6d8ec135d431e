/* The soft float gives what the host's floating-point unit and C library do. */
#include "smt/float_op.h"
#include "smt/table.h"
#include "tests/testing.h"

#include <math.h>

enum { SAMPLES = 1500 };

typedef struct {
    Arena arena;
    Terms *terms;
    Random random;
} Bench;

static const FloatFormat single = {8, 24}, twice = {11, 53};

static Float drawn(Bench *b, FloatFormat format) {
    Bits bits;
    fp_magnitude(b->terms, fp_zero(b->terms, format));
    assert_true(fp_draw(&b->arena, b->terms, random_one_in(&b->random, 4) ? DRAW_ORDINARY : DRAW_EDGE,
                        format_width(format), &b->random, &bits));
    return (Float){format, term_constant(b->terms, bits)};
}

static uint64_t word_of(const Bench *b, Term term) {
    assert_true(is_constant(b->terms, term));
    return constant_of(b->terms, term).word;
}

static double host_value(const Bench *b, Float a) {
    uint64_t word = word_of(b, a.bits);
    union {
        uint64_t word;
        double value;
    } wide = {word};
    union {
        uint32_t word;
        float value;
    } narrow = {(uint32_t)word};
    return format_same(a.format, single) ? narrow.value : wide.value;
}

static void assert_is(const Bench *b, Float found, double expected) {
    double value = host_value(b, found);
    if (isnan(expected) ? !isnan(value) : value != expected || !signbit(value) != !signbit(expected))
        fail_msg("%a is not %a", value, expected);
}

static void on_samples(void (*check)(Bench *)) {
    Bench b = {0};
    b.terms = terms_new(&b.arena, true);
    for (uint32_t i = 0; i < SAMPLES; i++) check(&b);
    arena_free(&b.arena);
}

static void check_arithmetic(Bench *b) {
    Terms *t = b->terms;
    Float p = drawn(b, single), q = drawn(b, single), r = drawn(b, single);
    float x = (float)host_value(b, p), y = (float)host_value(b, q), z = (float)host_value(b, r);
    assert_is(b, fp_add(t, p, q), x + y);
    assert_is(b, fp_mul(t, p, q), x * y);
    assert_is(b, fp_div(t, p, q), x / y);
    assert_is(b, fp_rem(t, p, q), fmodf(x, y));
    assert_is(b, fp_fma(t, p, q, r), fmaf(x, y, z));
    assert_is(b, fp_fma(t, p, q, fp_negated(t, fp_mul(t, p, q))), fmaf(x, y, -(x * y)));
    assert_is(b, fp_sqrt(t, p), sqrtf(x));
    assert_is(b, fp_convert(t, p, twice), x);
    if (isnan(x) || isnan(y)) return;
    assert_int_equal(word_of(b, fp_less(t, p, q)), x < y);
    assert_int_equal(word_of(b, fp_equal(t, p, q)), x == y);
}

static void check_doubles(Bench *b) {
    Terms *t = b->terms;
    Float p = drawn(b, twice), q = drawn(b, twice), r = drawn(b, twice);
    double x = host_value(b, p), y = host_value(b, q);
    int power = (int)random_below(&b->random, 4400) - 2200;
    assert_is(b, fp_add(t, p, q), x + y);
    assert_is(b, fp_mul(t, p, q), x * y);
    assert_is(b, fp_div(t, p, q), x / y);
    assert_is(b, fp_rem(t, p, q), fmod(x, y));
    assert_is(b, fp_fma(t, p, q, r), fma(x, y, host_value(b, r)));
    assert_is(b, fp_sqrt(t, p), sqrt(x));
    assert_is(b, fp_scale(t, p, term_i64(t, 32, power)), ldexp(x, power));
    assert_is(b, fp_convert(t, p, single), (float)x);
    assert_is(b, fp_integral(t, p, ROUND_TO_ZERO), trunc(x));
    assert_is(b, fp_integral(t, p, ROUND_TO_EVEN), rint(x));
    assert_is(b, fp_integral(t, p, ROUND_HALF_AWAY), round(x));
    assert_is(b, fp_toward(t, p, fp_sign(t, p)), floor(x));
    if (!isfinite(x) || x == 0) return;
    Term exponent;
    assert_is(b, fp_split(t, p, &exponent), frexp(x, &power));
    assert_int_equal(bits_to_i64(constant_of(t, exponent)), power);
}

static void check_integers(Bench *b) {
    Terms *t = b->terms;
    Bits integer = bits_random_edgy(&b->arena, 64, &b->random);
    assert_is(b, fp_of_integer(t, term_constant(t, integer), false, single), (float)integer.word);
    assert_is(b, fp_of_integer(t, term_constant(t, integer), true, twice), (double)bits_to_i64(integer));
    uint32_t width = 1 + random_below(&b->random, 63);
    Float p = drawn(b, random_one_in(&b->random, 2) ? single : twice);
    if (random_one_in(&b->random, 2)) {
        Term edge = fp_power_of_two(t, p.format, width - random_below(&b->random, 2)).bits;
        Term step = term_i64(t, format_width(p.format), (int64_t)random_below(&b->random, 3) - 1);
        step = term_shl(t, step,
                        term_u64(t, format_width(p.format), random_below(&b->random, p.format.precision)));
        p = fp_with_sign(t, (Float){p.format, term_add(t, edge, step)}, fp_sign(t, p));
    }
    double whole = trunc(host_value(b, p));
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        double limit = ldexp(1, (int)width - is_signed);
        bool fits = whole < limit && whole >= (is_signed ? -limit : 0);
        assert_int_equal(word_of(b, fp_fits_integer(t, p, width, is_signed)), fits);
        if (fits)
            assert_int_equal(word_of(b, fp_to_integer(t, p, width, is_signed)),
                             word_of(b, term_i64(t, width, (int64_t)whole)));
    }
}

static void floats_agree(void **state) {
    (void)state;
    on_samples(check_arithmetic);
}

static void doubles_agree(void **state) {
    (void)state;
    on_samples(check_doubles);
}

static void conversions_to_and_from_integers_agree(void **state) {
    (void)state;
    on_samples(check_integers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_agree),
        cmocka_unit_test(doubles_agree),
        cmocka_unit_test(conversions_to_and_from_integers_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
