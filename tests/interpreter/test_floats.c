#include "tests/interpreter/harness.h"

#include "semantics/interpreter/float_step.h"
#include "semantics/replay/replay.h"

/* Halves, by their bits: 1 is 15360, 2 is 16384, the preferred NaN 32256, -0 is -32768 and infinity 31744. */
#define EXPECT_HALF(body, pattern) EXPECT("half", body, pattern)
#define EXPECT_CALL(type, call, pattern) EXPECT(type, "call " type " @llvm." call, pattern)
#define EXPECT_UNDER(mode, body, pattern)                                                                 \
    EXPECT_RUN("define half @f() \"denormal-fp-math\"=\"" mode "\" {\n%r = " body "\nret half %r\n}", "", \
               pattern)

static void results_round_to_nearest_and_ties_to_even(void **state) {
    EXPECT_HALF("fadd half 1.0, 0xH1000", "15360");
    EXPECT_HALF("fadd half 0xH3C01, 0xH1000", "15362");
    EXPECT_HALF("fadd half 1.0, 0xH1001", "15361");
    EXPECT_HALF("fsub half 1.0, 1.0", "0");
    EXPECT_HALF("fmul half 0xH0001, 0.5", "0");
    EXPECT_HALF("fmul half 0xH0003, 0.5", "2");
    EXPECT_HALF("fadd half 0xH7BFF, 16.0", "31744");
    EXPECT_HALF("frem half -4.0, 2.0", "-32768");
    EXPECT("bfloat", "fdiv bfloat 1.0, 3.0", "16043");
    EXPECT_HALF("sitofp i200 2049 to half", "26624");
    EXPECT_HALF("uitofp i200 -1 to half", "31744");
    EXPECT_HALF("uitofp nneg i8 -1 to half", "poison(nneg: *)");
}

static void integers_that_do_not_fit_are_poison_clamped_or_anything(void **state) {
    EXPECT("i8", "fptosi float -128.5 to i8", "-128");
    EXPECT("i8", "fptosi float 128.0 to i8", "poison(*does not fit a signed i8)");
    EXPECT("i8", "fptoui float -0.5 to i8", "0");
    EXPECT("i8", "fptoui float -1.0 to i8", "poison(*)");
    EXPECT_CALL("<3 x i8>", "fptosi.sat.v3i8.v3f16(<3 x half> <half 0xH7C00, half -200.0, half 0xH7E00>)",
                "127, -128, 0");
    EXPECT_CALL("i32", "lround.i32.f32(float 2.5)", "3");
    EXPECT_CALL("i32", "lrint.i32.f32(float 2.5)", "2");
    EXPECT_CALL("i32", "lrint.i32.f32(float 2147483648.0)", "-1 | 0");
    EXPECT_CALL("{half, i32}", "frexp.f16.i32(half 0xH0001)", "14336, -23");
    EXPECT_CALL("{half, i32}", "frexp.f16.i32(half 0xH7C00)", "31744, -1 | 31744, 0");
    EXPECT_CALL("half", "ldexp.f16.i128(half 1.0, i128 -170141183460469231731687303715884105728)", "0");
}

static Bits choose_value(void *context, Arena *arena, const Choice *choice) {
    if (choice->kind != CHOICE_FIXED || choice->lane >= FLOAT_CHOICE_STRIDE) return choice->value;
    return bits_from_u64(arena, choice->value.width, *(const uint16_t *)context);
}

static bool may_give(Arena *arena, const char *body, uint16_t nan) {
    Run run = run_text(arena, function_text(arena, "", "half", body), "",
                       &(RunOptions){.chooser = {choose_value, &nan}});
    return run.seen.result.lanes[0].bits.word == nan;
}

static void a_nan_is_the_preferred_one_or_an_operands(void **state) {
    const char *sum = "fadd half 0xH7C05, 1.0";
    assert_true(may_give(*state, sum, 0x7e00) && may_give(*state, sum, 0xfe00));
    assert_true(may_give(*state, sum, 0xfc05) && may_give(*state, sum, 0x7e05));
    assert_false(may_give(*state, sum, 0x7e01) || may_give(*state, sum, 0x7c00));
    assert_false(may_give(*state, "fadd half 0xH7E05, 1.0", 0x7c05));
    assert_false(may_give(*state, "call half @llvm.canonicalize.f16(half 0xH7C05)", 0x7c05));
    assert_true(may_give(*state, "fptrunc double 0x7FF4000000000001 to half", 0x7d00));
    assert_false(may_give(*state, "fptrunc double 0x7FF0000000000001 to half", 0x7c00));
    EXPECT_HALF("fneg half 0xH7C05", "-1019");
}

static void each_minimum_treats_nans_in_its_own_way(void **state) {
    EXPECT_CALL("half", "minnum.f16(half 0xH7E00, half 1.0)", "15360");
    EXPECT_CALL("half", "minnum.f16(half 1.0, half 0xH7C01)", "15360 | 32256");
    EXPECT_CALL("half", "minimum.f16(half 1.0, half 0xH7E00)", "32256");
    EXPECT_CALL("half", "minimumnum.f16(half 1.0, half 0xH7C01)", "15360");
    EXPECT_CALL("half", "minnum.f16(half 0.0, half -0.0)", "-32768");
    EXPECT_CALL("half", "maximum.f16(half -0.0, half 0.0)", "0");
    EXPECT_CALL("half", "vector.reduce.fmax.v3f16(<3 x half> <half 0xH7E00, half 2.0, half 1.0>)", "16384");
}

static void flags_make_poison_and_loosen_the_sign_of_zero(void **state) {
    EXPECT_HALF("fdiv nnan half 0.0, 0.0", "poison(nnan: the result is a NaN)");
    EXPECT_HALF("fdiv ninf half 1.0, 0xH7C00", "poison(ninf: * is infinite)");
    EXPECT("i1", "fcmp nnan uno half 0xH7E00, 1.0", "poison(nnan: *)");
    EXPECT_HALF("select nnan i1 true, half 1.0, half 0xH7E00", "15360");
    EXPECT_HALF("select nnan i1 false, half 1.0, half 0xH7E00", "poison(nnan: *)");
    EXPECT_HALF("br label %b\nb:\nphi nsz half [0.0, %0]", "-32768 | 0");
    EXPECT_HALF("fdiv nsz half 1.0, 0.0", "-1024 | 31744");
    EXPECT_HALF("call nsz half @llvm.copysign.f16(half 1.0, half 0.0)", "-17408 | 15360");
    EXPECT_OF("half nofpclass(nzero) %x", "-32768", "half", "fneg half %x", "poison(nofpclass: %x is -0)");
    EXPECT_OF("half nofpclass(nzero) %x", "0", "half", "fneg half %x", "-32768");
    EXPECT_RUN("define noundef nofpclass(inf) half @f() {\nret half 0xH7C00\n}", "", "ub: *poison");
}

static void a_choice_holds_for_all_uses(void **state) {
    EXPECT_CALL("half", "fmuladd.f16(half 0xH3C01, half 0xH3C01, half 0xHBC02)", "0 | 16");
    EXPECT(
        "i16",
        "%z = select i1 undef, half 0.0, half 0.0\n%s = fadd nsz half %z, 0.0\n%b = bitcast half %s to i16\n"
        "%c = bitcast half %s to i16\nxor i16 %b, %c",
        "0");
}

static void inputs_must_be_flushed_and_outputs_may_be(void **state) {
    EXPECT_UNDER("preserve-sign", "fmul half 0xH8001, 1024.0", "-32768");
    EXPECT_UNDER("ieee,positive-zero", "fmul half 0xH8001, 1024.0", "0");
    EXPECT_UNDER("preserve-sign,ieee", "fmul half 0xH0001, 2.0", "0 | 2");
    EXPECT_UNDER("preserve-sign,ieee", "call half @llvm.canonicalize.f16(half 0xH0001)", "0");
    EXPECT_UNDER("preserve-sign", "call half @llvm.fabs.f16(half 0xH8001)", "1");
}

static Run run_of(Arena *arena, const char *type, const char *body) {
    return run_text(arena, function_text(arena, "", type, body), "", &(RunOptions){0});
}

static void a_run_says_when_its_value_is_one_of_many(void **state) {
    EXPECT_CALL("half", "exp2.f16(half 1.0)", "16384");
    EXPECT_CALL("half", "powi.f16.i32(half 0.5, i32 -1)", "16384");
    EXPECT("half",
           "%l = call fp128 @llvm.log2.f128(fp128 0xL00000000000000004001000000000000)\nfptrunc fp128 %l to "
           "half",
           "16384");
    assert_non_null(run_of(*state, "float", "call float @llvm.sin.f32(float 1.0)").estimate);
    assert_non_null(run_of(*state, "float", "fadd reassoc float 1.0, 1.0").licence);
    Run exact = run_of(*state, "float", "call nnan float @llvm.sqrt.f32(float 2.0)");
    assert_true(!exact.estimate && !exact.licence);
    EXPECT("ppc_fp128", "fneg ppc_fp128 zeroinitializer", "unsupported: *ppc_fp128");
    EXPECT("i1", "fcmp ord x86_fp80 0xK3FFF0000000000000000, zeroinitializer", "unsupported: *integer bit*");
}

static void library_calls_are_exact_unless_they_may_set_errno(void **state) {
    const char *module =
        "declare double @sqrt(double)\ndefine i32 @f(i32 %n) {\n%x = sitofp i32 %n to double\n"
        "%s = call double @sqrt(double %x)\n%r = fptosi double %s to i32\nret i32 %r\n}";
    Run run = run_text(*state, module, "49", &(RunOptions){0});
    assert_string_equal(outcome_text(*state, &run), "7");
    assert_null(run.estimate);
    assert_string_equal(run_text(*state, module, "-1", &(RunOptions){0}).estimate, "errno");
}

static void atomic_updates_compute_with_floats(void **state) {
    EXPECT("half",
           "%p = alloca half\nstore half 1.0, ptr %p\n%old = atomicrmw fmax ptr %p, half 2.0 monotonic\nload "
           "half, ptr %p",
           "16384");
}

static ReplayStatus replay_of(Arena *arena, const char *source, const char *target) {
    Run run = run_of(arena, "float", target);
    Claim claim = {.ending = run.ending, .looks = 1, .seen = {run.seen}};
    return replay_claim(arena, run_of(arena, "float", source).function, run.function, &claim).status;
}

static void only_exact_runs_confirm_a_counterexample(void **state) {
    const char *exact = "fadd float 1.0, 1.0", *loose = "fadd reassoc float 1.0, 2.0",
               *sine = "call float @llvm.sin.f32(float 1.0)";
    assert_int_equal(replay_of(*state, exact, loose), REPLAY_CONFIRMED);
    assert_int_equal(replay_of(*state, loose, exact), REPLAY_INCONCLUSIVE);
    assert_int_equal(replay_of(*state, exact, sine), REPLAY_INCONCLUSIVE);
    assert_int_equal(replay_of(*state, sine, exact), REPLAY_INCONCLUSIVE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_round_to_nearest_and_ties_to_even),
        cmocka_unit_test(integers_that_do_not_fit_are_poison_clamped_or_anything),
        cmocka_unit_test(a_nan_is_the_preferred_one_or_an_operands),
        cmocka_unit_test(each_minimum_treats_nans_in_its_own_way),
        cmocka_unit_test(flags_make_poison_and_loosen_the_sign_of_zero),
        cmocka_unit_test(a_choice_holds_for_all_uses),
        cmocka_unit_test(inputs_must_be_flushed_and_outputs_may_be),
        cmocka_unit_test(a_run_says_when_its_value_is_one_of_many),
        cmocka_unit_test(only_exact_runs_confirm_a_counterexample),
        cmocka_unit_test(library_calls_are_exact_unless_they_may_set_errno),
        cmocka_unit_test(atomic_updates_compute_with_floats),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
