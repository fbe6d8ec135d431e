#include "tests/interpreter/harness.h"

/* A call of @llvm.CALL that gives `type`. */
#define EXPECT_CALL(type, call, pattern) EXPECT(type, "call " type " @llvm." call, pattern)

static void extremes_and_comparisons_mind_the_sign(void **state) {
    EXPECT_CALL("i8", "abs.i8(i8 -5, i1 true)", "5");
    EXPECT_CALL("i8", "abs.i8(i8 -128, i1 false)", "-128");
    EXPECT_CALL("i8", "abs.i8(i8 -128, i1 true)", "poison(*no positive counterpart)");
    EXPECT_CALL("i8", "smax.i8(i8 -1, i8 1)", "1");
    EXPECT_CALL("i8", "smin.i8(i8 -1, i8 1)", "-1");
    EXPECT_CALL("i8", "umax.i8(i8 -1, i8 1)", "-1");
    EXPECT_CALL("i8", "umin.i8(i8 -1, i8 1)", "1");
    EXPECT_CALL("i8", "umin.i8(i8 0, i8 poison)", "poison(*)");
    EXPECT_CALL("<3 x i2>", "scmp.v3i2.v3i8(<3 x i8> <i8 -1, i8 1, i8 2>, <3 x i8> splat (i8 1))",
                "-1, 0, 1");
    EXPECT_CALL("i70", "ucmp.i70.i8(i8 1, i8 -1)", "-1");
}

static void bits_are_counted_and_moved(void **state) {
    EXPECT_CALL("i48", "bswap.i48(i48 u0x010000000200)", "8589934593");
    EXPECT_CALL("i5", "bitreverse.i5(i5 6)", "12");
    EXPECT_CALL("i70", "ctpop.i70(i70 -2)", "69");
    EXPECT_CALL("i70", "ctlz.i70(i70 4, i1 true)", "67");
    EXPECT_CALL("i8", "cttz.i8(i8 12, i1 true)", "2");
    EXPECT_CALL("i8", "cttz.i8(i8 0, i1 false)", "8");
    EXPECT_CALL("i8", "ctlz.i8(i8 0, i1 true)", "poison(0 is zero)");
    EXPECT_CALL("i8", "fshl.i8(i8 1, i8 -128, i8 9)", "3");
    EXPECT_CALL("i8", "fshl.i8(i8 1, i8 2, i8 8)", "1");
    EXPECT_CALL("i8", "fshr.i8(i8 1, i8 2, i8 8)", "2");
    EXPECT_CALL("i5", "fshr.i5(i5 1, i5 4, i5 7)", "9");
    EXPECT_CALL("i8", "fshl.i8(i8 1, i8 poison, i8 0)", "poison(*)");
    EXPECT_CALL("i8", "clmul.i8(i8 7, i8 3)", "9");
    EXPECT_CALL("i72", "clmul.i72(i72 9223372036854775808, i72 3)", "27670116110564327424");
}

static void overflow_is_reported_beside_the_result(void **state) {
    EXPECT_CALL("{i8, i1}", "sadd.with.overflow.i8(i8 127, i8 1)", "-128, 1");
    EXPECT_CALL("{i8, i1}", "uadd.with.overflow.i8(i8 127, i8 1)", "-128, 0");
    EXPECT_CALL("{i8, i1}", "ssub.with.overflow.i8(i8 0, i8 1)", "-1, 0");
    EXPECT_CALL("{i8, i1}", "usub.with.overflow.i8(i8 0, i8 1)", "-1, 1");
    EXPECT_CALL("{i8, i1}", "smul.with.overflow.i8(i8 -1, i8 -1)", "1, 0");
    EXPECT_CALL("{i8, i1}", "umul.with.overflow.i8(i8 -1, i8 -1)", "1, 1");
    EXPECT_CALL("{<2 x i8>, <2 x i1>}",
                "uadd.with.overflow.v2i8(<2 x i8> <i8 -1, i8 poison>, <2 x i8> splat (i8 2))",
                "1, poison(*), 1, poison(*)");
}

static void saturation_stops_at_the_nearer_end(void **state) {
    EXPECT_CALL("<3 x i8>",
                "sadd.sat.v3i8(<3 x i8> <i8 100, i8 -100, i8 1>, <3 x i8> <i8 100, i8 -100, i8 2>)",
                "127, -128, 3");
    EXPECT_CALL("<2 x i8>", "ssub.sat.v2i8(<2 x i8> <i8 0, i8 -2>, <2 x i8> <i8 -128, i8 127>)", "127, -128");
    EXPECT_CALL("i8", "uadd.sat.i8(i8 -3, i8 5)", "-1");
    EXPECT_CALL("i8", "usub.sat.i8(i8 3, i8 5)", "0");
    EXPECT_CALL("<3 x i8>", "sshl.sat.v3i8(<3 x i8> <i8 32, i8 -33, i8 -3>, <3 x i8> splat (i8 2))",
                "127, -128, -12");
    EXPECT_CALL("<2 x i8>", "ushl.sat.v2i8(<2 x i8> <i8 32, i8 64>, <2 x i8> splat (i8 2))", "-128, -1");
    EXPECT_CALL("i8", "ushl.sat.i8(i8 0, i8 8)", "poison(the shift by 8 is not below 8)");
}

static void fixed_point_products_round_either_way(void **state) {
    EXPECT_CALL("i8", "smul.fix.i8(i8 6, i8 -10, i32 2)", "-15");
    EXPECT_CALL("i8", "smul.fix.i8(i8 5, i8 -5, i32 2)", "-6 | -7");
    EXPECT_CALL("i8", "umul.fix.i8(i8 -1, i8 -1, i32 8)", "-1 | -2");
    EXPECT_CALL("i8", "smul.fix.i8(i8 64, i8 4, i32 1)", "poison(the product of 64 and 4 does not fit)");
    EXPECT_CALL("i8", "smul.fix.i8(i8 85, i8 3, i32 1)", "127 | poison(*)");
    EXPECT_CALL("i8", "smul.fix.sat.i8(i8 85, i8 3, i32 1)", "127");
    EXPECT_CALL("i8", "smul.fix.sat.i8(i8 -100, i8 100, i32 1)", "-128");
    EXPECT_CALL("i8", "umul.fix.sat.i8(i8 100, i8 100, i32 1)", "-1");
    EXPECT("i8", "%x = call i8 @llvm.umul.fix.i8(i8 1, i8 1, i32 1)\nsub i8 %x, %x", "0");
}

static void reductions_take_every_lane(void **state) {
    static const char *const rows[][2] = {{"add", "8"},   {"mul", "-42"}, {"and", "2"},
                                          {"or", "-1"},   {"xor", "-6"},  {"smax", "7"},
                                          {"smin", "-2"}, {"umax", "-2"}, {"umin", "3"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *body =
            arena_printf(*state, "call i8 @llvm.vector.reduce.%s.v3i8(<3 x i8> %%v)", rows[i][0]);
        EXPECT_OF("<3 x i8> %v", "3, -2, 7", "i8", body, rows[i][1]);
        EXPECT_OF("<3 x i8> %v", "0, 0, poison", "i8", body, "poison(the caller passes poison)");
    }
}

static void lanes_are_rearranged(void **state) {
    static const char *const rows[][3] = {
        {"<4 x i8>", "reverse.v4i8(<4 x i8> %a)", "4, 3, 2, 1"},
        {"<4 x i8>", "splice.left.v4i8(<4 x i8> %a, <4 x i8> %b, i32 1)", "2, 3, 4, 5"},
        {"<4 x i8>", "splice.right.v4i8(<4 x i8> %a, <4 x i8> %b, i32 1)", "4, 5, 6, 7"},
        {"<4 x i8>", "splice.right.v4i8(<4 x i8> %a, <4 x i8> %b, i32 0)", "5, 6, 7, 8"},
        {"<4 x i8>", "splice.v4i8(<4 x i8> %a, <4 x i8> %b, i32 -3)", "2, 3, 4, 5"},
        {"<8 x i8>", "interleave2.v8i8(<4 x i8> %a, <4 x i8> %b)", "1, 5, 2, 6, 3, 7, 4, 8"},
        {"{<2 x i8>, <2 x i8>}", "deinterleave2.v4i8(<4 x i8> %a)", "1, 3, 2, 4"},
        {"<2 x i8>", "extract.v2i8.v4i8(<4 x i8> %a, i64 2)", "3, 4"},
        {"<4 x i8>", "insert.v4i8.v2i8(<4 x i8> %a, <2 x i8> zeroinitializer, i64 2)", "1, 2, 0, 0"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        EXPECT_OF("<4 x i8> %a, <4 x i8> %b", "1, 2, 3, 4, 5, 6, 7, 8", rows[i][0],
                  arena_printf(*state, "call %s @llvm.vector.%s", rows[i][0], rows[i][1]), rows[i][2]);
}

static void lanes_are_counted(void **state) {
    EXPECT_CALL("<3 x i8>", "stepvector.v3i8()", "0, 1, 2");
    EXPECT_CALL("<4 x i1>", "get.active.lane.mask.v4i1.i8(i8 -3, i8 -1)", "1, 1, 0, 0");
    EXPECT_CALL("i8", "experimental.cttz.elts.i8.v3i1(<3 x i1> <i1 false, i1 true, i1 true>, i1 true)", "1");
    EXPECT_CALL("i8", "experimental.cttz.elts.i8.v3i1(<3 x i1> zeroinitializer, i1 false)", "3");
    EXPECT_CALL("i8", "experimental.cttz.elts.i8.v3i1(<3 x i1> zeroinitializer, i1 true)",
                "poison(every lane is zero)");
}

static void hints_change_nothing(void **state) {
    EXPECT_CALL("i8", "expect.i8(i8 3, i8 poison)", "3");
    EXPECT_CALL("i8", "expect.with.probability.i8(i8 3, i8 4, double 0.5)", "3");
    EXPECT_CALL("i8", "ssa.copy.i8(i8 3)", "3");
    EXPECT_CALL("void", "sideeffect()", "");
    EXPECT_CALL("void", "donothing()", "");
}

static void some_questions_have_either_answer(void **state) {
    EXPECT_CALL("i1", "is.constant.i8(i8 3)", "1");
    EXPECT_OF("i8 %x", "3", "i1", "call i1 @llvm.is.constant.i8(i8 %x)", "0 | 1");
    EXPECT_CALL("i1", "allow.ubsan.check(i8 3)", "0 | 1");
    EXPECT_CALL("i1", "allow.runtime.check(metadata !\"bounds\")", "0 | 1");
}

static void traps_end_the_run_by_their_kind(void **state) {
    EXPECT_CALL("void", "trap()", "trap 0");
    EXPECT_CALL("void", "ubsantrap(i8 -1)", "trap 256");
    EXPECT_RUN("define void @f() willreturn {\ncall void @llvm.trap()\nunreachable\n}", "",
               "ub: trap in the willreturn @f");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extremes_and_comparisons_mind_the_sign),
        cmocka_unit_test(bits_are_counted_and_moved),
        cmocka_unit_test(overflow_is_reported_beside_the_result),
        cmocka_unit_test(saturation_stops_at_the_nearer_end),
        cmocka_unit_test(fixed_point_products_round_either_way),
        cmocka_unit_test(reductions_take_every_lane),
        cmocka_unit_test(lanes_are_rearranged),
        cmocka_unit_test(lanes_are_counted),
        cmocka_unit_test(hints_change_nothing),
        cmocka_unit_test(some_questions_have_either_answer),
        cmocka_unit_test(traps_end_the_run_by_their_kind),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
