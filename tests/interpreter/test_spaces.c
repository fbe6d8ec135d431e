#include "tests/interpreter/harness.h"

#define AMDGPU "target triple = \"amdgcn-amd-amdhsa\"\ntarget datalayout = \"e-p3:32:32-p5:32:32-A5\"\n"

static void a_cast_maps_the_nulls_to_each_other(void **state) {
    EXPECT("ptr addrspace(3)", AMDGPU "addrspacecast ptr null to ptr addrspace(3)", "-1");
    EXPECT_OF("ptr addrspace(5) %p", "-1", "ptr", AMDGPU "addrspacecast ptr addrspace(5) %p to ptr", "0");
    EXPECT_OF("ptr addrspace(3) %p", "0", "ptr", AMDGPU "addrspacecast ptr addrspace(3) %p to ptr",
              "281474976710656");
    EXPECT_OF("ptr %p", "&1+4", "ptr addrspace(1)", AMDGPU "addrspacecast ptr %p to ptr addrspace(1)",
              "&1+4");
}

static void the_spaces_share_one_memory(void **state) {
    EXPECT("i8",
           AMDGPU "%s = alloca i16, addrspace(5)\n%f = addrspacecast ptr addrspace(5) %s to ptr\n"
                  "%g = getelementptr inbounds i8, ptr %f, i64 1\nstore i8 7, ptr %g\n"
                  "%t = getelementptr inbounds i8, ptr addrspace(5) %s, i32 1\nload i8, ptr addrspace(5) %t",
           "7");
    EXPECT("i8",
           AMDGPU "@g = addrspace(3) constant i8 9\nload i8, ptr addrspacecast (ptr addrspace(3) @g to ptr)",
           "9");
    EXPECT_OF("ptr %p", "&1+0", "i8",
              AMDGPU "%l = addrspacecast ptr %p to ptr addrspace(3)\nload i8, ptr addrspace(3) %l", "ub: *");
}

static void arithmetic_wraps_in_the_pointers_own_width(void **state) {
    EXPECT("i8",
           AMDGPU "@g = addrspace(3) constant [2 x i8] c\"ab\"\n"
                  "%p = getelementptr i8, ptr addrspace(3) @g, i64 4294967297\nload i8, ptr addrspace(3) %p",
           "98");
}

static void elsewhere_a_cast_is_an_estimate(void **state) {
    const char *body = "%q = addrspacecast ptr %p to ptr addrspace(1)\nload i8, ptr addrspace(1) %q";
    Run run = run_text(*state, function_text(*state, "ptr %p", "i8", body), "&1+2", &(RunOptions){0});
    assert_string_equal(outcome_text(*state, &run), "3");
    assert_non_null(run.estimate);
}

#define EXPECT_SCALED(type, body, pattern)                                                              \
    EXPECT_RUN("define " type " @f(ptr %p) vscale_range(2, 4) {\n" body "\nret " type " %r\n}", "&1+0", \
               pattern)

static void scalable_vectors_have_vscale_times_their_lanes(void **state) {
    EXPECT_SCALED("i8", "%r = call i8 @llvm.vscale.i8()", "2");
    EXPECT_SCALED("i1", "%r = call i1 @llvm.vscale.i1()", "poison(*does not fit)");
    EXPECT_SCALED("<vscale x 2 x i8>",
                  "%q = getelementptr <vscale x 2 x i8>, ptr %p, i64 1\n%r = load <vscale x 2 x i8>, ptr %q",
                  "5, 6, 7, 8");
    EXPECT_SCALED(
        "<vscale x 1 x i8>",
        "%v = call <vscale x 2 x i8> @llvm.stepvector.nxv2i8()\n"
        "%r = call <vscale x 1 x i8> @llvm.vector.extract.nxv1i8.nxv2i8(<vscale x 2 x i8> %v, i64 1)",
        "2, 3");
    EXPECT_SCALED("i32",
                  "%s = alloca <vscale x 2 x i8>, align 4\nstore <vscale x 2 x i8> splat (i8 -1), ptr %s\n%r "
                  "= load i32, ptr %s",
                  "-1");
}

static void the_scenario_picks_vscale(void **state) {
    const Function *function =
        function_named(must_read(*state, function_text(*state, "", "i8", "call i8 @llvm.vscale.i8()")), "f");
    Run run = interpret(*state, function, &(Scenario){.vscale = 8}, &(RunOptions){0});
    assert_string_equal(outcome_text(*state, &run), "8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cast_maps_the_nulls_to_each_other),
        cmocka_unit_test(the_spaces_share_one_memory),
        cmocka_unit_test(arithmetic_wraps_in_the_pointers_own_width),
        cmocka_unit_test(elsewhere_a_cast_is_an_estimate),
        cmocka_unit_test(scalable_vectors_have_vscale_times_their_lanes),
        cmocka_unit_test(the_scenario_picks_vscale),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
