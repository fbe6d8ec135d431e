/* What long runs may and may not call a miscompile, with no solver beside them. */
#include "base/clock.h"
#include "semantics/prover/long_run.h"
#include "tests/semantics/harness.h"
#include "tests/testing.h"

/* The body defines %stays, and the tail returns. %i counts from 0. */
#define LOOP(name, attributes, body, tail)                                                   \
    "define i32 @" name "(i32 %x, ptr %p) " attributes " {\nentry:\nbr label %loop\nloop:\n" \
    "%i = phi i32 [0, %entry], [%next, %loop]\n%next = add i32 %i, 1\n" body                 \
    "\nbr i1 %stays, label %loop, label %exit\nexit:\n" tail "\n}\n"
#define PLAIN(name, body) "define i32 @" name "(i32 %x, ptr %p) {\n" body "\n}\n"
#define COUNTS "%stays = icmp ult i32 %i, 900"
#define SPINS "%stays = icmp eq i32 %x, 1"
#define TICKS "call void @tick(i32 0)\n"
#define TICK "declare void @tick(i32) nounwind willreturn\n"

static Verdict refute_with(Harness *harness, const char *text, const Leads *leads) {
    const Module *module = must_read(&harness->arena, text);
    Check check = {.results = &harness->arena,
                   .meter = &(Meter){0},
                   .source = function_named(module, "src"),
                   .target = function_named(module, "tgt"),
                   .options = &harness->options,
                   .vscale = 1};
    return refute_by_long_runs(&check, leads, clock_seconds() + 600);
}

static Verdict refute(void **state, const char *text) { return refute_with(*state, text, &(Leads){0}); }

#define ASSERT_REFUTED(text, expected)                            \
    do {                                                          \
        Verdict refuted = refute(state, text);                    \
        assert_int_equal(refuted.outcome, OUTCOME_INVALID);       \
        assert_int_equal(refuted.counterexample->kind, expected); \
    } while (0)
#define ASSERT_UNREFUTED(text) assert_int_equal(refute(state, text).outcome, OUTCOME_UNKNOWN)

static void an_endless_loop_may_go_only_if_it_was_undefined(void **state) {
    ASSERT_REFUTED(LOOP("src", "", SPINS, "ret i32 0") PLAIN("tgt", "ret i32 0"), KIND_TERMINATION);
    ASSERT_UNREFUTED(LOOP("src", "mustprogress", SPINS, "ret i32 0") PLAIN("tgt", "ret i32 0"));
    ASSERT_REFUTED(LOOP("src", "", "call i32 @pure()\n" SPINS, "ret i32 0")
                       PLAIN("tgt", "ret i32 0") "declare i32 @pure() memory(none) nounwind willreturn",
                   KIND_TERMINATION);
}

static void running_out_of_steps_shows_nothing(void **state) {
    ASSERT_UNREFUTED(LOOP("src", "", "%stays = icmp ne i32 %next, 0", "ret i32 0") PLAIN("tgt", "ret i32 1"));
}

static void endless_events_are_compared_as_far_as_they_were_made(void **state) {
    ASSERT_UNREFUTED(LOOP("src", "", TICKS SPINS, "ret i32 0")
                         LOOP("tgt", "", TICKS "%q = udiv i32 %i, 1\n" SPINS, "ret i32 0") TICK);
    ASSERT_REFUTED(LOOP("src", "mustprogress", TICKS SPINS, "ret i32 0") PLAIN("tgt", TICKS "ret i32 0") TICK,
                   KIND_TERMINATION);
    ASSERT_REFUTED(
        LOOP("src", "", TICKS SPINS, "ret i32 0")
            LOOP("tgt", "", "%high = lshr i32 %i, 8\ncall void @tick(i32 %high)\n" SPINS, "ret i32 0") TICK,
        KIND_CALL);
    ASSERT_REFUTED(LOOP("src", "", TICKS SPINS, "ret i32 0")
                       LOOP("tgt", "willreturn", TICKS SPINS, "ret i32 0") TICK,
                   KIND_UB);
}

static void a_source_that_may_yet_be_undefined_excuses_its_events(void **state) {
    ASSERT_UNREFUTED(LOOP("src", "", TICKS "%stays = icmp ne i32 %next, 0", "unreachable")
                         PLAIN("tgt", "ret i32 0") TICK);
}

static void each_choice_of_the_source_is_tried(void **state) {
    ASSERT_UNREFUTED(LOOP("src", "", COUNTS, "%r = freeze i32 poison\nret i32 %r")
                         PLAIN("tgt", "ret i32 123456"));
    ASSERT_UNREFUTED(LOOP("src", "", COUNTS, "%b = freeze i2 poison\n%r = zext i2 %b to i32\nret i32 %r")
                         PLAIN("tgt", "ret i32 3"));
    ASSERT_REFUTED(LOOP("src", "", COUNTS, "%b = freeze i2 poison\n%r = zext i2 %b to i32\nret i32 %r")
                       PLAIN("tgt", "ret i32 4"),
                   KIND_VALUE);
}

static void a_caveat_counts_though_no_bound_reaches_it(void **state) {
    Verdict verdict =
        refute(state, LOOP("src", "", COUNTS,
                           "%r = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 0, i1 0, i1 0)\nret i32 0")
                          PLAIN("tgt", "ret i32 1"));
    assert_non_null(strstr(verdict.reason, "objectsize"));
    const char *text = LOOP("src", "", COUNTS, "%r = load i32, ptr @g\nret i32 %r")
        PLAIN("tgt", "ret i32 0") "@g = internal global i32 0";
    ASSERT_REFUTED(text, KIND_VALUE);
    ((Harness *)*state)->options.may_be_interprocedural = true;
    assert_non_null(strstr(refute(state, text).reason, "all the uses of @g"));
    ((Harness *)*state)->options.may_be_interprocedural = false;
}

static void poison_is_passed_only_where_it_is_allowed(void **state) {
    const char *text = LOOP("src", "", COUNTS, "ret i32 0") PLAIN("tgt", "%r = and i32 %x, 0\nret i32 %r");
    ASSERT_REFUTED(text, KIND_POISON);
    ((Harness *)*state)->options.no_poison_inputs = true;
    ASSERT_UNREFUTED(text);
    ((Harness *)*state)->options.no_poison_inputs = false;
}

static void a_lead_gets_the_room_that_it_needs(void **state) {
    Harness *harness = *state;
    const char *text = LOOP("src", "", "%at = getelementptr i8, ptr %p, i32 %i\nload i8, ptr %at\n" COUNTS,
                            "ret i32 0")
        PLAIN(
            "tgt",
            "%y = mul i32 %x, 77777\n%hit = icmp eq i32 %y, 960157065\n%r = zext i1 %hit to i32\nret i32 %r");
    harness->options.no_poison_inputs = true;
    ASSERT_UNREFUTED(text);
    Leads leads = {0};
    VEC_PUSH(&harness->arena, &leads,
             parse_scenario(&harness->arena, function_named(must_read(&harness->arena, text), "src"),
                            "12345, &1+0"));
    assert_int_equal(refute_with(harness, text, &leads).outcome, OUTCOME_INVALID);
    harness->options.no_poison_inputs = false;
}

static void joined_accesses_still_break_noalias(void **state) {
    ASSERT_REFUTED(
        "define void @src(ptr %p, ptr %q) {\nentry:\nbr label %loop\nloop:\n%i = phi i32 [0, %entry], "
        "[%next, %loop]\n"
        "%next = add i32 %i, 1\n%at = getelementptr i8, ptr %p, i32 %i\nstore i8 0, ptr %at\n" COUNTS
        "\nbr i1 %stays, label %loop, label %exit\nexit:\nstore i8 1, ptr %q\nret void\n}\n"
        "define void @tgt(ptr noalias %p, ptr %q) {\nentry:\nbr label %loop\nloop:\n%i = phi i32 [0, "
        "%entry], [%next, %loop]\n"
        "%next = add i32 %i, 1\n%at = getelementptr i8, ptr %p, i32 %i\nstore i8 0, ptr %at\n" COUNTS
        "\nbr i1 %stays, label %loop, label %exit\nexit:\nstore i8 1, ptr %q\nret void\n}\n",
        KIND_UB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_endless_loop_may_go_only_if_it_was_undefined),
        cmocka_unit_test(running_out_of_steps_shows_nothing),
        cmocka_unit_test(endless_events_are_compared_as_far_as_they_were_made),
        cmocka_unit_test(a_source_that_may_yet_be_undefined_excuses_its_events),
        cmocka_unit_test(each_choice_of_the_source_is_tried),
        cmocka_unit_test(a_caveat_counts_though_no_bound_reaches_it),
        cmocka_unit_test(poison_is_passed_only_where_it_is_allowed),
        cmocka_unit_test(a_lead_gets_the_room_that_it_needs),
        cmocka_unit_test(joined_accesses_still_break_noalias),
    };
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}
