/* Attributes, metadata and assumptions. */
#include "tests/interpreter/harness.h"

static void expect_argument(void **state, const char *type, const char *attributes, const char *input,
                            const char *pattern) {
    EXPECT_RUN(arena_printf(*state, "define %s @f(%s %s %%x) {\nret %s %%x\n}", type, type, attributes, type),
               input, pattern);
}

static void a_lane_outside_its_range_is_poison(void **state) {
    expect_argument(state, "<3 x i8>", "range(i8 1, 3)", "1, 2, 3",
                    "1, 2, poison(range: 3 is outside [1, 3))");
    expect_argument(state, "<3 x i8>", "range(i8 100, -100)", "-128, 100, -100",
                    "-128, 100, poison(range: *)");
    expect_argument(state, "i8", "range(i8 0, 0)", "0", "poison(range: *)");
    EXPECT_RUN("define range(i8 0, 2) i8 @f() {\nret i8 2\n}", "", "poison(range: *)");
    const char *load = "!0 = !{i8 1, i8 2, i8 3, i8 5}\nload <4 x i8>, ptr %p, !range !0";
    EXPECT_OF("ptr %p", "&1+0", "<4 x i8>", load, "1, poison(!range: 2 is in none of the intervals), 3, 4");
}

static void null_and_misaligned_pointers_are_poison(void **state) {
    expect_argument(state, "ptr", "nonnull", "1", "1");
    expect_argument(state, "ptr", "nonnull", "0", "poison(nonnull: %x is null)");
    expect_argument(state, "ptr", "align 4", "&1+4", "&1+4");
    expect_argument(state, "ptr", "align 4", "&1+6", "poison(align: %x is not a multiple of 4)");
    EXPECT("ptr", "@g = constant ptr null\nload ptr, ptr @g, !nonnull !{}", "poison(!nonnull: %r is null)");
    EXPECT_OF("ptr %p", "&2+0", "ptr", "load ptr, ptr %p, !align !{i64 4096}", "&1+0");
    EXPECT_OF("ptr %p", "&2+0", "ptr", "load ptr, ptr %p, !align !{i64 8192}", "poison(!align: *)");
}

static void noundef_is_checked_after_the_others(void **state) {
    expect_argument(state, "i8", "noundef", "1", "1");
    expect_argument(state, "{i8, i8}", "noundef", "1, poison", "ub: the noundef %x is poison");
    expect_argument(state, "i1", "noundef", "undef", "0 | 1 | ub: the noundef %x is undef");
    expect_argument(state, "i8", "noundef range(i8 0, 1)", "1", "ub: the noundef %x is poison");
    EXPECT_RUN("define noundef nonnull ptr @f() {\nret ptr null\n}", "", "ub: the noundef result is poison");
    EXPECT_OF("ptr %p", "&3+0", "i8", "load i8, ptr %p, !noundef !{}", "ub: the !noundef %r is poison");
    EXPECT_RUN("define noundef i1 @f() {\n%r = and i1 undef, false\nret i1 %r\n}", "", "0");
}

static void dereferenceable_needs_the_bytes(void **state) {
    expect_argument(state, "ptr", "dereferenceable(8)", "&1+8", "&1+8");
    expect_argument(state, "ptr", "dereferenceable(8)", "&1+9", "ub: %x is not dereferenceable for 8 bytes");
    expect_argument(state, "ptr", "dereferenceable(1)", "4096", "ub: *");
    expect_argument(state, "ptr", "dereferenceable(1)", "0", "ub: *");
    expect_argument(state, "ptr", "dereferenceable_or_null(1)", "0", "0");
    expect_argument(state, "ptr", "dereferenceable_or_null(1)", "&1+16", "ub: *");
    expect_argument(state, "ptr", "dereferenceable_or_null(1)", "poison", "ub: *poison");
    EXPECT_OF("ptr %p", "&2+0", "ptr", "load ptr, ptr %p, !dereferenceable !{i64 16}", "&1+0");
    EXPECT_OF("ptr %p", "&2+0", "ptr", "load ptr, ptr %p, !dereferenceable_or_null !{i64 17}", "ub: *");
}

static void a_call_site_makes_promises_too(void **state) {
    EXPECT("i8", "call range(i8 0, 2) i8 @llvm.ctpop.i8(i8 3)", "poison(range: *)");
    EXPECT("i8", "call i8 @llvm.ctpop.i8(i8 range(i8 0, 2) 3)", "poison(range: *)");
    EXPECT("i8", "call i8 @llvm.ctpop.i8(i8 3), !range !{i8 0, i8 2}", "poison(!range: *)");
    EXPECT("i8", "call i8 @llvm.ctpop.i8(i8 noundef poison)", "ub: *");
    EXPECT("i8", "call noundef range(i8 0, 2) i8 @llvm.ctpop.i8(i8 3)", "ub: the noundef %r is poison");
}

static void a_noreturn_function_may_only_trap(void **state) {
    EXPECT_RUN("define void @f() noreturn {\nret void\n}", "", "ub: return from the noreturn @f");
    EXPECT_RUN("define void @f() noreturn {\ncall void @llvm.trap()\nret void\n}", "", "trap 0");
    EXPECT("void", "call void @llvm.donothing() noreturn", "ub: *noreturn*");
}

static void a_false_assumption_is_undefined(void **state) {
    EXPECT("void", "call void @llvm.assume(i1 true)", "");
    EXPECT("void", "call void @llvm.assume(i1 false)", "ub: the assumption is false");
    EXPECT("void", "call void @llvm.assume(i1 poison)", "ub: assumption of poison");
}

static void bundles_are_assumed(void **state) {
    static const char *const rows[][3] = {
        {"\"nonnull\"(ptr %p)", "1", ""},
        {"\"nonnull\"(ptr %p)", "0", "ub: %p is assumed nonnull, and is null"},
        {"\"nonnull\"(ptr %p)", "poison", "ub: assumption about poison"},
        {"\"noundef\"(ptr %p)", "0", ""},
        {"\"noundef\"(ptr %p)", "poison", "ub: *"},
        {"\"align\"(ptr %p, i32 8)", "&1+8", ""},
        {"\"align\"(ptr %p, i32 8)", "&1+4", "ub: %p lacks the assumed alignment of 8"},
        {"\"align\"(ptr %p, i32 8, i32 3)", "&1+3", ""},
        {"\"align\"(ptr %p, i32 8, i32 3)", "&1+5", "ub: *"},
        {"\"align\"(ptr %p, i32 3)", "0", ""},
        {"\"align\"(ptr %p, i32 3)", "3", "ub: *no power of two"},
        {"\"dereferenceable\"(ptr %p, i64 16)", "&1+0", ""},
        {"\"dereferenceable\"(ptr %p, i64 17)", "&1+0", "ub: *not dereferenceable for 17 bytes"},
        {"\"cold\"(), \"ignore\"(ptr %p)", "poison", ""},
        {"\"separate_storage\"(ptr %p, ptr %p)", "0", "unsupported: the assumption \"separate_storage\""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        EXPECT_OF("ptr %p", rows[i][1], "void",
                  arena_printf(*state, "call void @llvm.assume(i1 true) [%s]", rows[i][0]), rows[i][2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lane_outside_its_range_is_poison),
        cmocka_unit_test(null_and_misaligned_pointers_are_poison),
        cmocka_unit_test(noundef_is_checked_after_the_others),
        cmocka_unit_test(dereferenceable_needs_the_bytes),
        cmocka_unit_test(a_call_site_makes_promises_too),
        cmocka_unit_test(a_noreturn_function_may_only_trap),
        cmocka_unit_test(a_false_assumption_is_undefined),
        cmocka_unit_test(bundles_are_assumed),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
