/* The mutation campaign can see a wrong proof. */
#include "tests/ir/reading.h"
#include "tools/mutate/campaign.h"
#include "tools/mutate/trials.h"

static const Function *walker(Arena *arena, const char *comparison) {
    const char *text = arena_printf(
        arena,
        "declare ptr @head()\ndefine i1 @f() {\n %%a = call ptr @head()\n %%b = load ptr, ptr %%a\n"
        " %%field = getelementptr i8, ptr %%b, i64 24\n %%c = load ptr, ptr %%field\n %%n = load i32, ptr "
        "%%c\n"
        " %%r = icmp %s\n ret i1 %%r }",
        comparison);
    return as_function(&module_find(must_read(arena, text), STR("f"))->value);
}

static void runs_follow_pointers_to_a_difference(void **state) {
    const Function *source = walker(*state, "ult i32 %n, 1000");
    Scenarios scenarios = scenarios_for(*state, &(Random){1}, source, 48);
    assert_true(runs_tell_apart(source, walker(*state, "ule i32 %n, 1000"), &scenarios));
    assert_false(runs_tell_apart(source, walker(*state, "ule i32 %n, 999"), &scenarios));
}

static void a_proof_is_wrong_if_any_run_differs(void **state) {
    (void)state;
    Tally tally = {0};
    assert_false(tally_add(&tally, &(Showing){.outcomes = {OUTCOME_VALID, OUTCOME_UNKNOWN}}));
    assert_false(tally_add(&tally, &(Showing){{OUTCOME_INVALID, OUTCOME_BOUNDED}, .is_told_apart = true}));
    assert_true(tally_add(&tally, &(Showing){{OUTCOME_UNKNOWN, OUTCOME_VALID}, .is_told_apart = true}));
    assert_true(tally_add(&tally, &(Showing){{OUTCOME_VALID, OUTCOME_VALID}, .is_refuted = true}));
    assert_true(tally_add(&tally, &(Showing){.outcomes = {OUTCOME_INVALID, OUTCOME_VALID}}));
    assert_int_equal(tally.wrong, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {IR_TEST(runs_follow_pointers_to_a_difference),
                                       cmocka_unit_test(a_proof_is_wrong_if_any_run_differs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
