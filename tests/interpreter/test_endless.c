/* Runs that never end, and runs that only seem so for a while. */
#include "tests/interpreter/harness.h"
#include "tests/testing.h"

#define PROGRESS "\n!0 = distinct !{!0, !1}\n!1 = !{!\"llvm.loop.mustprogress\"}\n"
#define FOR_EVER "never: a loop repeats for ever"

/* The body defines %stays. %i counts from 0, and %slot starts as 0. */
static const char *spin(void **state, const char *attributes, const char *body, const char *rest) {
    return arena_printf(
        *state,
        "define i32 @f() %s {\nentry:\n%%slot = alloca i32\nstore i32 0, ptr %%slot\nbr label %%loop\n"
        "loop:\n%%i = phi i32 [0, %%entry], [%%next, %%loop]\n%%next = add i32 %%i, 1\n%s\n"
        "br i1 %%stays, label %%loop, label %%exit\nexit:\nret i32 %%i\n}\n%s",
        attributes, body, rest);
}

#define ALWAYS "%stays = icmp eq i8 0, 0"

static void a_repeated_state_never_ends(void **state) {
    EXPECT_RUN(spin(state, "", ALWAYS, ""), "", FOR_EVER);
    EXPECT_RUN(spin(state, "",
                    "%old = load i8, ptr %slot\n%new = add i8 %old, 2\nstore i8 %new, ptr %slot\n"
                    "%stays = icmp ne i8 %new, 1",
                    ""),
               "", FOR_EVER);
    EXPECT_RUN(spin(state, "", "%stays = call i1 @g(ptr %slot)",
                    "define i1 @g(ptr %p) {\n%own = alloca i8\nstore i8 1, ptr %own\nstore i8 1, ptr %p\nret "
                    "i1 true\n}"),
               "", FOR_EVER);
}

static void a_value_that_steers_must_repeat(void **state) {
    EXPECT_RUN(spin(state, "", "%stays = icmp ult i32 %i, 5000", ""), "", "5000");
    EXPECT_RUN(spin(state, "", "%left = sub i32 5000, %i\n%q = udiv i32 1, %left\n" ALWAYS, ""), "",
               "ub: division by zero*");
}

static void so_must_memory_that_no_register_shows(void **state) {
    EXPECT_RUN(spin(state, "", "%stays = call i1 @g(ptr %slot)",
                    "define i1 @g(ptr %p) {\n%old = load i32, ptr %p\n%new = add i32 %old, 1\nstore i32 "
                    "%new, ptr %p\n"
                    "%more = icmp ult i32 %old, 5000\nret i1 %more\n}"),
               "", "5000");
}

static void a_cycle_with_a_choice_shows_nothing(void **state) {
    const char *text = spin(state, "", "%bit = freeze i1 poison\n%stays = xor i1 %bit, true", "");
    assert_int_equal(run_text(*state, text, "", &(RunOptions){.max_steps = 5000}).ending, END_OUT_OF_STEPS);
}

static void a_deed_may_still_end_a_loop(void **state) {
    const char *text = spin(state, "", "call void @g()\n" ALWAYS, "declare void @g()");
    EXPECT_RUN(text, "", "never: a loop repeats its events for ever");
    Scenario scenario = {0};
    VEC_PUSH(*state, &scenario.deeds, (Deed){.event = 3000, .fate = FATE_UNWINDS, .exception = 8});
    Run run = interpret(*state, function_named(must_read(*state, text), "f"), &scenario, &(RunOptions){0});
    assert_int_equal(run.ending, END_UNWIND);
}

static void mustprogress_wants_events_and_willreturn_an_end(void **state) {
    const char *ticks = "store volatile i32 0, ptr %slot\n" ALWAYS;
    EXPECT_RUN(spin(state, "mustprogress", ALWAYS, ""), "",
               "ub: an endless loop without effects in the mustprogress @f");
    EXPECT_RUN(spin(state, "mustprogress", ticks, ""), "", "never: *");
    EXPECT_RUN(spin(state, "willreturn", ticks, ""), "", "ub: an endless loop in the willreturn @f");
    EXPECT_RUN("define void @f() {\ncall void @g() willreturn\nret void\n}\n"
               "define void @g() {\nentry:\nbr label %loop\nloop:\nbr label %loop\n}",
               "", "ub: an endless loop in the willreturn @g");
}

static const char *doubt_of_source(void **state, const char *text) {
    Consensus consensus = {.arena = *state};
    Run run = run_text(*state, text, "", &(RunOptions){.consensus = &consensus});
    assert_int_equal(run.ending, END_NEVER);
    return run.doubt;
}

#define LOOPS(blocks) "define void @f() {\nentry:\nbr label %a\n" blocks "\n}" PROGRESS

static void a_loops_promise_holds_for_that_loop(void **state) {
    EXPECT_RUN(LOOPS("a:\nbr label %a, !llvm.loop !0"), "", "ub: *under llvm.loop.mustprogress");
    assert_null(
        doubt_of_source(state, LOOPS("a:\nbr i1 false, label %a, label %b, !llvm.loop !0\nb:\nbr label %b")));
    assert_null(doubt_of_source(
        state,
        LOOPS("a:\nbr label %b\nb:\nbr i1 false, label %b, label %c, !llvm.loop !0\nc:\nbr label %a")));
}

static void a_disputed_promise_is_a_doubt(void **state) {
    assert_non_null(
        doubt_of_source(state, LOOPS("a:\nbr i1 true, label %a, label %b\nb:\nbr label %a, !llvm.loop !0")));
    assert_non_null(doubt_of_source(
        state, LOOPS("a:\nbr label %b\nb:\nbr i1 true, label %b, label %c\nc:\nbr label %a, !llvm.loop !0")));
    assert_non_null(doubt_of_source(state,
                                    "define void @f() mustprogress {\ncall void @g()\nret void\n}\n"
                                    "define void @g() {\nentry:\nbr label %loop\nloop:\nbr label %loop\n}"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeated_state_never_ends),
        cmocka_unit_test(a_value_that_steers_must_repeat),
        cmocka_unit_test(so_must_memory_that_no_register_shows),
        cmocka_unit_test(a_cycle_with_a_choice_shows_nothing),
        cmocka_unit_test(a_deed_may_still_end_a_loop),
        cmocka_unit_test(mustprogress_wants_events_and_willreturn_an_end),
        cmocka_unit_test(a_loops_promise_holds_for_that_loop),
        cmocka_unit_test(a_disputed_promise_is_a_doubt),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
