#include "base/bits.h"
#include "tests/testing.h"

__extension__ typedef unsigned __int128 Native;
__extension__ typedef __int128 SignedNative;

static Native native(Bits a) { return (Native)bits_word(a, 1) << 64 | bits_word(a, 0); }

static SignedNative signed_native(Bits a) {
    return (SignedNative)(native(a) << (128 - a.width)) >> (128 - a.width);
}

#define assert_bits(bits, expected) \
    assert_true(native(bits) == ((Native)(expected) << (128 - width)) >> (128 - width))

static void arithmetic_agrees_with_the_compiler_up_to_127_bits(void **state) {
    (void)state;
    Arena arena = {0}, *m = &arena;
    Random random = {1};
    for (uint32_t i = 0; i < 20000; i++) {
        uint32_t width = 1 + random_below(&random, 127), amount = random_below(&random, width);
        Bits a = bits_random_edgy(m, width, &random), b = bits_random_edgy(m, width, &random);
        Native x = native(a), y = native(b);
        assert_bits(bits_add(m, a, b), x + y);
        assert_bits(bits_sub(m, a, b), x - y);
        assert_bits(bits_mul(m, a, b), x * y);
        assert_bits(bits_xor(m, bits_and(m, a, b), bits_or(m, bits_not(m, a), b)), (x & y) ^ (~x | y));
        assert_bits(bits_udiv(m, a, b), y ? x / y : ~(Native)0);
        assert_bits(bits_urem(m, a, b), y ? x % y : x);
        assert_bits(bits_sdiv(m, a, b), y                      ? signed_native(a) / signed_native(b)
                                        : signed_native(a) < 0 ? 1
                                                               : -1);
        assert_bits(bits_srem(m, a, b), y ? signed_native(a) % signed_native(b) : signed_native(a));
        assert_bits(bits_shl(m, a, amount), x << amount);
        assert_bits(bits_lshr(m, a, amount), x >> amount);
        assert_bits(bits_ashr(m, a, amount), signed_native(a) >> amount);
        assert_int_equal(bits_ult(a, b), x < y);
        assert_int_equal(bits_slt(a, b), signed_native(a) < signed_native(b));
        arena_reset(m);
    }
    arena_free(m);
}

static void wide_values_survive_division_slicing_and_printing(void **state) {
    (void)state;
    Arena arena = {0}, *m = &arena;
    Random random = {2};
    for (uint32_t i = 0; i < 1000; i++) {
        uint32_t width = 2 + random_below(&random, 400), cut = 1 + random_below(&random, width - 1);
        Bits a = bits_random(m, width, &random), b = bits_random_edgy(m, width, &random), parsed;
        assert_true(bits_equal(a, bits_add(m, bits_mul(m, bits_udiv(m, a, b), b), bits_urem(m, a, b))));
        assert_true(bits_is_zero(b) || bits_ult(bits_urem(m, a, b), b));
        assert_true(
            bits_equal(a, bits_concat(m, bits_extract(m, a, cut, width - cut), bits_extract(m, a, 0, cut))));
        assert_true(bits_parse(m, width, str_of(bits_to_string(m, a, false)), 10, &parsed) &&
                    bits_equal(a, parsed));
        assert_int_equal(bits_trailing_zeros(bits_one_hot(m, width, cut)), cut);
        assert_int_equal(bits_leading_zeros(bits_one_hot(m, width, cut)), width - 1 - cut);
        assert_int_equal(bits_popcount(bits_sext(m, bits_signed_min(m, cut), width)), width - cut + 1);
        arena_reset(m);
    }
    assert_string_equal(bits_to_string(m, bits_signed_min(m, 129), true),
                        "-340282366920938463463374607431768211456");
    arena_free(m);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_agrees_with_the_compiler_up_to_127_bits),
        cmocka_unit_test(wide_values_survive_division_slicing_and_printing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
