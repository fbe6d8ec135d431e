/* lockstep reduce: the pair gets small, and its fault stays the same. */
#include "tests/cli/program.h"

/* A function with much around the lines that are given, which compute %r from %m. */
static void write_side(void **state, const char *path, const char *lines) {
    write_file(path,
               arena_printf(
                   test_arena(state),
                   "target triple = \"x86_64-unknown-linux-gnu\"\n%%pair = type { i32, i32 }\n@count = "
                   "global i32 0\n"
                   "declare void @note(i32) nounwind\n"
                   "define internal i32 @twice(i32 %%x) {\n%%r = shl i32 %%x, 1\nret i32 %%r\n}\n"
                   "define i32 @f(ptr noundef %%0, i32 noundef %%1, i8 %%unused) uwtable "
                   "\"frame-pointer\"=\"all\" {\n"
                   "%%3 = getelementptr %%pair, ptr %%0, i64 0, i32 1\n%%4 = load i32, ptr %%3, !noundef !0\n"
                   "%%5 = icmp eq i32 %%1, 0\nbr i1 %%5, label %%zero, label %%other\n"
                   "zero:\ncall void @note(i32 %%4)\nret i32 0\n"
                   "other:\nstore i32 %%1, ptr @count\n%%6 = call i32 @twice(i32 %%4)\n%%m = xor i32 %%6, "
                   "%%1\n%s\nret i32 %%r\n}\n!0 = !{}\n",
                   lines));
}

/* Gives the small pair, which is also in small.ll. */
static const char *reduced(void **state, const char *source, const char *target, const char *kind,
                           const char *instructions) {
    write_side(state, "a.ll", source);
    write_side(state, "b.ll", target);
    Ran ran = LOCKSTEP("reduce", "a.ll", "b.ll", "-o", "small.ll", "--json", "--max-time=600");
    assert_int_equal(ran.status, 1);
    const json_t *json = json_lines(state, ran);
    ASSERT_JSON(json, "0.function", "f");
    ASSERT_JSON(json, "0.kind", kind);
    ASSERT_JSON(json, "0.after.instructions", instructions);
    ASSERT_JSON(json, "0.pair", read_file(state, "small.ll"));
    ASSERT_HAS(ran.err, arena_printf(test_arena(state), "to %s instructions", instructions));
    ASSERT_JSON(json_lines(state, LOCKSTEP("check", "small.ll", "--json")), "0.kind", kind);
    return read_file(state, "small.ll");
}

static void all_goes_but_the_flag_at_fault(void **state) {
    assert_string_equal(reduced(state, "%s = add i32 %m, 9\n%r = xor i32 %s, 3",
                                "%s = add nuw i32 %m, 9\n%r = xor i32 %s, 3", "poison", "4"),
                        "define i32 @src(i32 %m) {\nentry:\n  %s = add i32 %m, 9\n  ret i32 %s\n}\n\n"
                        "define i32 @tgt(i32 %m) {\nentry:\n  %s = add nuw i32 %m, 9\n  ret i32 %s\n}\n");
}

#define TWO_WAYS(test) \
    "%t = icmp " test  \
    " i32 %m, 10\nbr i1 %t, label %low, label %high\nlow:\nret i32 1\nhigh:\n%r = freeze i32 2"

static void a_wrong_test_does_not_become_two_constants(void **state) {
    const char *small = reduced(state, TWO_WAYS("slt"), TWO_WAYS("ult"), "value", "10");
    ASSERT_HAS(small, "icmp slt i32 %m, 10");
    ASSERT_HAS(small, "icmp ult i32 %m, 10");
    ASSERT_HAS(reduced(state, TWO_WAYS("eq"), TWO_WAYS("ne"), "value", "10"), "icmp ne i32 %m, 10");
}

static void a_missing_call_keeps_its_kind(void **state) {
    const char *small =
        reduced(state, "%r = add i32 %m, 1\ncall void @note(i32 7)", "%r = add i32 %m, 1", "call", "3");
    ASSERT_HAS(small, "call void @note(i32 7)");
    ASSERT_LACKS(small, "@count");
}

static void with_opt_the_input_shrinks_while_it_is_miscompiled(void **state) {
    write_file("f.ll", "define internal i32 @f(ptr %p, ptr %q, i32 %n) {\n%a = mul i32 %n, %n\n"
                       "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)\nret i32 %a\n}\n"
                       "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n");
    Ran ran = LOCKSTEP("reduce", "f.ll", "--with=opt-22", "--passes=instcombine", "--max-time=600");
    ASSERT_RAN(ran, 1, "; @tgt is what this makes of @src: opt-22 -S -passes=instcombine");
    ASSERT_HAS(ran.out, "define void @src(ptr %p, ptr %q)");
    ASSERT_RAN(RUN_WITH((Setup){.input = ran.out}, LOCKSTEP_PROGRAM, "check", "-"), 1, "memcpy-as-integer");
    ASSERT_RAN(LOCKSTEP("reduce", "f.ll", "--with=opt-22", "--passes=dce"), 2, "no miscompile to shrink");
}

static void out_of_time_it_writes_the_pair_that_it_has(void **state) {
    write_side(state, "a.ll", "%r = add i32 %m, 1");
    write_side(state, "b.ll", "%r = add i32 %m, 2");
    Ran ran = LOCKSTEP("reduce", "a.ll", "b.ll", "--max-time=0.000001");
    ASSERT_HAS(ran.err, "stopped by --max-time");
    ASSERT_RAN(RUN_WITH((Setup){.input = ran.out}, LOCKSTEP_PROGRAM, "check", "-"), 1,
               "invalid: @src -> @tgt");
}

static void a_function_that_calls_itself_is_shrunk_too(void **state) {
    for (int i = 0; i < 2; i++)
        write_file(
            i ? "b.ll" : "a.ll",
            arena_printf(
                test_arena(state),
                "define i8 @f(i8 %%n) {\n%%z = icmp eq i8 %%n, 0\nbr i1 %%z, label %%end, label %%more\n"
                "more:\n%%r = call i8 @f(i8 0)\nret i8 %%r\nend:\n%%e = %s i8 %%n, 3\nret i8 %%e\n}\n",
                i ? "sub" : "add"));
    Ran ran = LOCKSTEP("reduce", "a.ll", "b.ll", "--max-time=600");
    ASSERT_RAN(ran, 1, "%e = sub i8");
    ASSERT_LACKS(ran.out, "call");
}

static void without_a_miscompile_nothing_is_written(void **state) {
    write_i8_pair(state, "%r = add nsw i8 %x, 1", "%r = add i8 %x, 1");
    ASSERT_RAN(LOCKSTEP("reduce", "p.ll", "-o", "small.ll"), 2, "there is no miscompile to shrink");
    assert_null(read_file(state, "small.ll"));
    ASSERT_RAN(LOCKSTEP("reduce"), 2, "reduce takes one file");
    ASSERT_RAN(LOCKSTEP("reduce", "p.ll", "--passes=gvn"), 2, "need --with");
    ASSERT_RAN(LOCKSTEP("reduce", "p.ll", "--with=opt-22"), 2, "name the passes");
    write_file("bad.ll", "define i8 @src( {");
    ASSERT_RAN(LOCKSTEP("reduce", "bad.ll"), 2, "bad.ll:1:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(all_goes_but_the_flag_at_fault),
        IN_A_FOLDER(a_wrong_test_does_not_become_two_constants),
        IN_A_FOLDER(a_missing_call_keeps_its_kind),
        IN_A_FOLDER(with_opt_the_input_shrinks_while_it_is_miscompiled),
        IN_A_FOLDER(out_of_time_it_writes_the_pair_that_it_has),
        IN_A_FOLDER(a_function_that_calls_itself_is_shrunk_too),
        IN_A_FOLDER(without_a_miscompile_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
