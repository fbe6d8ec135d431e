/* Holds the arithmetic on integers equal to the host's, on numbers that are drawn to cancel, tie and
 * underflow. */
#include "semantics/interpreter/float_number.h"
#include "tests/interpreter/harness.h"

#include <float.h>
#include <tgmath.h>

enum { TRIALS = 6000, OPERATIONS = 12 };

static Bits draw(Arena *arena, Random *random, const FloatFormat *format, int64_t scale) {
    Real x = real_of_integer(arena, bits_random_edgy(arena, format->precision + 1, random), true);
    x.exponent = scale + random_below(random, 2 * format->precision) - 2 * (int64_t)format->precision;
    if (random_one_in(random, 16)) x.kind = (RealKind)(random_one_in(random, 2) ? REAL_INFINITE : REAL_NAN);
    return real_round(arena, format, x);
}

static void compute(Arena *arena, const FloatFormat *format, const Bits *in, Real *out) {
    Real x = real_of_float(arena, format, in[0]), y = real_of_float(arena, format, in[1]);
    *out++ = real_add(arena, x, y);
    *out++ = real_multiply(arena, x, y);
    *out++ = real_divide(arena, x, y);
    *out++ = real_remainder(arena, x, y);
    *out++ = real_square_root(arena, x);
    *out++ = real_add(arena, real_multiply(arena, x, y), real_of_float(arena, format, in[2]));
    for (Rounding rounding = ROUND_DOWN; rounding <= ROUND_TIES_EVEN; rounding++)
        *out++ = real_integral(arena, x, rounding);
    *out = real_of_integer(arena, bits_from_u64(arena, 4, real_compare(arena, x, y)), false);
}

#define DEFINE_HOST(name, Number)                                                                     \
    static void name(Arena *arena, const Bits *in, Bits *out) {                                       \
        union {                                                                                       \
            uint64_t words[2];                                                                        \
            Number value;                                                                             \
        } u[3];                                                                                       \
        for (uint32_t i = 0; i < 3; i++)                                                              \
            for (uint32_t word = 0; word < 2; word++) u[i].words[word] = bits_word(in[i], word);      \
        Number x = u[0].value, y = u[1].value;                                                        \
        Order order = x == y ? ORDER_EQUAL : x > y ? ORDER_GREATER : x < y ? ORDER_LESS : ORDER_NONE; \
        const Number results[OPERATIONS] = {                                                          \
            x + y,    x * y,   x / y,    fmod(x, y), sqrt(x), fma(x, y, u[2].value),                  \
            floor(x), ceil(x), trunc(x), round(x),   rint(x), (Number)order};                         \
        for (uint32_t i = 0; i < OPERATIONS; i++) {                                                   \
            u[0].value = isnan(results[i]) ? NAN : results[i];                                        \
            out[i] = bits_from_words(arena, in[0].width, u[0].words, 2);                              \
        }                                                                                             \
    }
DEFINE_HOST(host_float, float)
DEFINE_HOST(host_double, double)
DEFINE_HOST(host_long_double, long double)

static void compare(Arena *arena, TypeKind kind, void (*host)(Arena *, const Bits *, Bits *)) {
    const FloatFormat *format = float_format(kind);
    int64_t most = INT64_C(1) << (format->exponent_bits - 1);
    const int64_t scales[] = {0, 0, 0, most, -most, most / 2, -most / 2};
    Random random = {kind};
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        arena_reset(arena);
        Bits in[3], expected[OPERATIONS];
        Real actual[OPERATIONS];
        for (uint32_t i = 0; i < 3; i++)
            in[i] = draw(arena, &random, format, scales[random_below(&random, COUNT_OF(scales))]);
        compute(arena, format, in, actual);
        /* A sum that leaves only the product's rounding error. */
        if (trial % 4 == 0) {
            actual[1].is_negative = !actual[1].is_negative;
            in[2] = real_round(arena, format, actual[1]);
            compute(arena, format, in, actual);
        }
        host(arena, in, expected);
        for (uint32_t i = 0; i < OPERATIONS; i++)
            if (!bits_equal(real_round(arena, format, actual[i]), expected[i]))
                fail_msg("operation %u of trial %u on %u bits", i, trial, format->width);
    }
}

static void every_operation_rounds_as_the_host_does(void **state) {
    compare(*state, TYPE_FLOAT, host_float);
    compare(*state, TYPE_DOUBLE, host_double);
    compare(*state, LDBL_MANT_DIG == 64 ? TYPE_X86_FP80 : TYPE_FP128, host_long_double);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_operation_rounds_as_the_host_does)};
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
