/* Calls of defined functions, traces, and the limits of a run. */
#include "tests/interpreter/harness.h"

static const char *const sum_by_recursion =
    "define i32 @f(i32 %n) {\n%slot = alloca i32\nstore i32 %n, ptr %slot\n%done = icmp eq i32 %n, 0\n"
    "br i1 %done, label %zero, label %more\nzero:\nret i32 0\nmore:\n%less = sub i32 %n, 1\n"
    "%rest = call i32 @f(i32 %less)\n%own = load i32, ptr %slot\n%sum = add i32 %rest, %own\nret i32 %sum\n}";

/* Runs `line` n times, to take %x from `first` to %y. */
static const char *loop_text(Arena *arena, const char *type, const char *first, const char *line) {
    return arena_printf(
        arena,
        "define %s @f(i32 %%n) {\nentry:\n%%slot = alloca i128\nbr label %%loop\nloop:\n"
        "%%i = phi i32 [1, %%entry], [%%j, %%loop]\n%%x = phi %s [%s, %%entry], [%%y, %%loop]\n%s\n"
        "%%j = add i32 %%i, 1\n%%more = icmp ne i32 %%i, %%n\nbr i1 %%more, label %%loop, label %%end\n"
        "end:\nret %s %%y\n}",
        type, type, first, line, type);
}

static void each_call_has_its_own_frame(void **state) {
    EXPECT_RUN(sum_by_recursion, "4", "10");
    EXPECT_RUN(sum_by_recursion, "10000", "50005000");
}

static const char *with_callee(Arena *arena, const char *callee, const char *type, const char *body) {
    return arena_printf(arena, "%s\n%s", callee, function_text(arena, "ptr %p", type, body));
}

#define EXPECT_WITH(callee, type, body, pattern) \
    EXPECT_RUN(with_callee(*state, callee, type, body), "&1+0", pattern)

static void a_callee_keeps_its_promises(void **state) {
    EXPECT_WITH("define i8 @g(i8 noundef %x) {\nret i8 0\n}", "i8", "call i8 @g(i8 poison)",
                "ub: the noundef %x is poison");
    EXPECT_WITH("define i8 @g() {\nret i8 2\n}", "i8", "call range(i8 0, 2) i8 @g()", "poison(range: *)");
    EXPECT_WITH("define i1 @g(i1 %x) {\nret i1 %x\n}", "i1", "%x = call i1 @g(i1 undef)\nxor i1 %x, %x",
                "0 | 1");
    EXPECT_WITH("define void @g() {\ncall void @llvm.trap()\nret void\n}", "void",
                "call void @g() willreturn", "ub: trap in the willreturn @g");
}

static void a_callee_shares_memory_but_not_its_stack(void **state) {
    EXPECT_WITH("define void @g(ptr %q) {\nstore i8 7, ptr %q\nret void\n}", "i8",
                "call void @g(ptr %p)\nload i8, ptr %p", "7; &1+0=07");
    EXPECT_WITH("define i8 @g(ptr byval(i8) %q) {\n%x = load i8, ptr %q\nstore i8 7, ptr %q\nret i8 %x\n}",
                "i8", "call i8 @g(ptr byval(i8) %p)", "1");
    EXPECT_WITH("define ptr @g() {\n%slot = alloca i8\nret ptr %slot\n}", "i8",
                "%q = call ptr @g()\nload i8, ptr %q", "ub: load in %slot, whose function has returned");
}

static void a_program_has_no_outside_world(void **state) {
    static const char *const rows[][2] = {
        {"declare void @g()\ndefine void @f() {\ncall void @g()\nret void\n}", "unsupported: a call of @g"},
        {"define void @f() {\ncall void asm \"\", \"\"()\nret void\n}", "unsupported: inline assembly"},
        {"define i8 @f() {\n%p = alloca i8\nstore volatile i8 3, ptr %p\n%r = load volatile i8, ptr %p\nret "
         "i8 %r\n}",
         "3"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Function *function = function_named(must_read(*state, rows[i][0]), "f");
        Run run = interpret(*state, function, &(Scenario){.starts_program = true}, &(RunOptions){0});
        assert_string_equal(outcome_text(*state, &run), rows[i][1]);
    }
}

static void the_trace_shows_where_poison_led(void **state) {
    const char *body = "%x = load i8, ptr %p\n%z = sub nuw i8 0, %x\n%q = udiv i8 1, %z";
    Run run = run_text(*state, function_text(*state, "ptr %p", "void", body), "&1+2",
                       &(RunOptions){.traces = true});
    assert_int_equal(run.ending, END_UNDEFINED);
    assert_int_equal(run.trace.count, 3);
    assert_int_equal(run.trace.items[0].address.bits.word, 4098);
    assert_int_equal(run.trace.items[0].result.lanes[0].bits.word, 3);
    assert_ptr_equal(run.poison->value, &run.trace.items[1].inst->value);
    assert_int_equal(run.poison->flag, FLAG_NUW);
    assert_ptr_equal(run.last, &run.trace.items[2].inst->value);
}

static void a_long_run_keeps_its_values_and_its_last_steps(void **state) {
    const char *line =
        "store i128 %x, ptr %slot\n%old = load i128, ptr %slot\n%y = add i128 %old, 18446744073709551616";
    Run run = run_text(*state, loop_text(*state, "i128", "0", line), "10000", &(RunOptions){.traces = true});
    assert_string_equal(outcome_text(*state, &run), "184467440737095516160000");
    assert_int_equal(run.trace.count, MAX_TRACED_STEPS);
    assert_int_equal(run.untraced + MAX_TRACED_STEPS, 3 + 8 * 10000);
    assert_int_equal(run.trace.items[MAX_TRACED_STEPS - 1].inst->opcode, OP_RET);
}

static void undef_and_poison_outlive_collections(void **state) {
    const char *line = "store i8 %x, ptr %slot\n%old = load i8, ptr %slot\n%y = add i8 %old, 1";
    EXPECT_RUN(loop_text(*state, "i8", "undef", line), "515", "2 | 3");
    EXPECT_RUN(loop_text(*state, "i8", "0", "%y = add nuw i8 %x, 1"), "5000", "poison(nuw: 255 + 1 wraps)");
}

static void a_run_that_is_too_long_is_cut_off(void **state) {
    const RunOptions short_run = {.max_steps = 5000};
    Run endless = run_text(*state, loop_text(*state, "i8", "0", "%y = add i8 %x, 1"), "0", &short_run);
    assert_string_equal(outcome_text(*state, &endless), "out of steps: the step limit was reached");
    assert_int_equal(endless.steps, 5000);
    Run doubling = run_text(*state, loop_text(*state, "i8", "undef", "%y = add i8 %x, %x"), "60", &short_run);
    assert_int_equal(doubling.ending, END_OUT_OF_STEPS);
    EXPECT_RUN(loop_text(*state, "i8", "undef", "%y = add i8 %x, 1"), "3000",
               "out of steps: *undef through too many steps");
    EXPECT_RUN("define void @f() {\ncall void @f()\nret void\n}", "",
               "out of steps: calls are nested too deeply");
}

static void a_scenario_must_fit_its_function(void **state) {
    const Module *module =
        must_read(*state, "define void @f(i8 %x) {\nret void\n}\ndefine void @g(i9 %x) {\nret void\n}");
    Scenario none = {0}, narrow = parse_scenario(*state, function_named(module, "f"), "1");
    assert_int_equal(interpret(*state, function_named(module, "g"), &none, &(RunOptions){0}).ending,
                     END_UNSUPPORTED);
    assert_int_equal(interpret(*state, function_named(module, "g"), &narrow, &(RunOptions){0}).ending,
                     END_UNSUPPORTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_has_its_own_frame),
        cmocka_unit_test(a_callee_keeps_its_promises),
        cmocka_unit_test(a_callee_shares_memory_but_not_its_stack),
        cmocka_unit_test(a_program_has_no_outside_world),
        cmocka_unit_test(the_trace_shows_where_poison_led),
        cmocka_unit_test(a_long_run_keeps_its_values_and_its_last_steps),
        cmocka_unit_test(undef_and_poison_outlive_collections),
        cmocka_unit_test(a_run_that_is_too_long_is_cut_off),
        cmocka_unit_test(a_scenario_must_fit_its_function),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
