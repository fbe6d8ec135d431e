/* What a verdict holds beside its outcome, and the first rung. */
#include "semantics/structure/identical.h"
#include "tests/semantics/harness.h"
#include "tests/testing.h"

static const char *pair_text(Harness *harness, const char *source, const char *target) {
    return arena_printf(
        &harness->arena,
        "define i8 @src(i8 %%x) {\n%s\nret i8 %%r\n}\ndefine i8 @tgt(i8 %%x) {\n%s\nret i8 %%r\n}\n", source,
        target);
}

static Verdict check_i8(void **state, const char *source, const char *target) {
    return harness_check(*state, pair_text(*state, source, target));
}

static void a_new_flag_is_named_with_its_input_and_its_fix(void **state) {
    Verdict added = check_i8(state, "%r = add i8 %x, 1", "%r = add nsw i8 %x, 1");
    assert_int_equal(added.outcome, OUTCOME_INVALID);
    assert_int_equal(added.counterexample->scenario.arguments.items[0].lanes[0].bits.word, 127);
    assert_int_equal(added.fix->flag, FLAG_NSW);
}

static void no_fix_is_offered_when_dropping_the_flag_is_not_enough(void **state) {
    Verdict twice = check_i8(state, "%r = add i8 %x, 1", "%a = add nuw i8 %x, 1\n%r = or disjoint i8 %a, %a");
    assert_int_equal(twice.outcome, OUTCOME_INVALID);
    assert_null(twice.fix);
}

static void inputs_are_shrunk(void **state) {
    Verdict verdict = check_i8(state, "%r = ashr i8 %x, 1", "%r = lshr i8 %x, 1");
    assert_int_equal(bits_to_i64(verdict.counterexample->scenario.arguments.items[0].lanes[0].bits), -1);
}

static void a_source_that_is_always_undefined_gets_a_warning(void **state) {
    assert_non_null(check_i8(state, "%r = udiv i8 %x, 0", "%r = add i8 %x, 1").warning);
    assert_null(check_i8(state, "%r = udiv i8 %x, 1", "%r = add i8 %x, 0").warning);
}

static void leaving_out_undef_inputs_is_a_printed_assumption(void **state) {
    Harness *harness = *state;
    harness->options.no_undef_inputs = true;
    Verdict verdict = check_i8(state, "%r = shl i8 %x, 1", "%r = add i8 %x, %x");
    assert_int_equal(verdict.outcome, OUTCOME_VALID);
    assert_string_equal(verdict.assumptions.items[0], "no argument is undef");
}

static void what_is_not_modelled_is_named_with_its_line(void **state) {
    Verdict verdict = check_i8(
        state, "%r = add i8 %x, 0",
        "%v = insertelement <70000 x i8> poison, i8 %x, i32 0\n%r = extractelement <70000 x i8> %v, i32 0");
    assert_int_equal(verdict.outcome, OUTCOME_UNKNOWN);
    assert_non_null(strstr(verdict.reason, "pair.ll:6"));
}

static Verdict check_modules(Harness *harness, const char *before, const char *after) {
    return check_pair(
        &harness->arena, function_named(must_read_as(&harness->arena, "before.ll", before), "f"),
        function_named(must_read_as(&harness->arena, "after.ll", after), "f"), &harness->options);
}

static void a_change_that_may_rest_on_the_module_is_never_invalid(void **state) {
    Harness *harness = *state;
    const char *loads = "@g = internal global i8 3\ndefine i8 @f() {\n%r = load i8, ptr @g\nret i8 %r\n}";
    const char *folds = "@g = internal global i8 3\ndefine i8 @f() {\nret i8 3\n}";
    assert_int_equal(check_modules(harness, loads, folds).outcome, OUTCOME_INVALID);
    harness->options.may_be_interprocedural = true;
    assert_non_null(strstr(check_modules(harness, loads, folds).reason, "all the uses of @g"));
}

static Sameness sameness(void **state, const char *before, const char *after) {
    Harness *harness = *state;
    return functions_are_same(function_named(must_read_as(&harness->arena, "before.ll", before), "f"),
                              function_named(must_read_as(&harness->arena, "after.ll", after), "f"));
}

#define CALLING(declaration, call) declaration "\ndefine void @f(ptr %p) {\n" call "\nret void\n}"

static void the_first_rung_lets_promises_go_but_not_come(void **state) {
    const char *plain = CALLING("declare void @g(ptr)", "call void @g(ptr %p)");
    const char *const stronger[] = {CALLING("declare void @g(ptr) nounwind", "call void @g(ptr %p)"),
                                    CALLING("declare void @g(ptr)", "call void @g(ptr nonnull %p)"),
                                    CALLING("declare void @g(ptr)", "tail call void @g(ptr %p)")};
    for (size_t i = 0; i < COUNT_OF(stronger); i++) {
        assert_int_equal(sameness(state, stronger[i], plain), SAMENESS_WHOLE);
        assert_int_equal(sameness(state, plain, stronger[i]), SAMENESS_NONE);
    }
}

#define CALLS_G "define void @f() {\ncall void @g()\nret void\n}\n"

static void the_first_rung_looks_at_globals(void **state) {
    assert_int_equal(
        sameness(state, CALLS_G "define internal void @g() {\nret void\n}", CALLS_G "declare void @g()"),
        SAMENESS_NONE);
    const char *one = CALLING("@c = constant i8 1", "%v = load i8, ptr @c");
    assert_int_equal(sameness(state, one, CALLING("@c = constant i8 1", "%renamed = load i8, ptr @c")),
                     SAMENESS_WHOLE);
    assert_int_equal(sameness(state, one, CALLING("@c = constant i8 2", "%v = load i8, ptr @c")),
                     SAMENESS_NONE);
}

#define SCOPED(first, second)                                                            \
    CALLING("!0 = !{!2}\n!1 = !{!3}\n!4 = !{!\"domain\"}\n!2 = " first "\n!3 = " second, \
            "store i8 0, ptr %p, !alias.scope !0\nstore i8 1, ptr %p, !noalias !1")

static void the_first_rung_merges_equal_nodes_but_not_distinct_ones(void **state) {
    const char *two_scopes = SCOPED("distinct !{!2, !4}", "distinct !{!3, !4}");
    assert_int_equal(sameness(state, two_scopes, SCOPED("!{!2, !4}", "!{!3, !4}")), SAMENESS_WHOLE);
    const char *one_scope = CALLING("!0 = !{!2}\n!4 = !{!\"domain\"}\n!2 = distinct !{!2, !4}",
                                    "store i8 0, ptr %p, !alias.scope !0\nstore i8 1, ptr %p, !noalias !0");
    assert_int_equal(sameness(state, two_scopes, one_scope), SAMENESS_NONE);
}

#define HOLDING(constant) "@g = constant " constant "\ndefine ptr @f() {\nret ptr @g\n}\n"

static void the_first_rung_sees_through_spellings(void **state) {
    static const struct {
        const char *source, *target;
        Sameness expected;
    } rows[] = {
        {HOLDING("[1 x i8] c\"\\00\""), HOLDING("[1 x i8] zeroinitializer"), SAMENESS_WHOLE},
        {HOLDING("[2 x i8] [i8 97, i8 -1]"), HOLDING("[2 x i8] c\"a\\FF\""), SAMENESS_WHOLE},
        {HOLDING("<2 x i8> <i8 7, i8 7>"), HOLDING("<2 x i8> splat (i8 7)"), SAMENESS_WHOLE},
        {HOLDING("{ptr, [1 x i8]} {ptr null, [1 x i8] [i8 0]}"), HOLDING("{ptr, [1 x i8]} zeroinitializer"),
         SAMENESS_WHOLE},
        {HOLDING("[2 x i8] [i8 97, i8 98]"), HOLDING("[2 x i8] c\"aa\""), SAMENESS_NONE},
        {HOLDING("<2 x i8> <i8 7, i8 poison>"), HOLDING("<2 x i8> poison"), SAMENESS_NONE},
        {HOLDING("[1 x float] [float -0.0]"), HOLDING("[1 x float] zeroinitializer"), SAMENESS_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(sameness(state, rows[i].source, rows[i].target), rows[i].expected);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, harness_start, harness_stop)

static void a_cycle_of_calls_does_not_prove_its_own_termination(void **state) {
#define CYCLE(attrs)                                              \
    "define void @f() " attrs " {\ncall void @g()\nret void\n}\n" \
    "define void @g() " attrs " {\ncall void @f()\nret void\n}\n"
    assert_int_equal(check_modules(*state, CYCLE(""), CYCLE("nounwind")).outcome, OUTCOME_VALID);
    assert_int_equal(check_modules(*state, CYCLE(""), CYCLE("willreturn")).outcome, OUTCOME_UNKNOWN);
    assert_int_equal(check_modules(*state, CYCLE(""), CYCLE("norecurse")).outcome, OUTCOME_UNKNOWN);
#undef CYCLE
}

static void a_body_that_may_be_replaced_earns_its_callers_nothing(void **state) {
    const char *before =
        "define void @f() {\ncall void @g()\nret void\n}\ndefine weak void @g() {\nret void\n}\n";
    const char *after = "define void @f() {\nret void\n}\n"
                        "define weak void @g() memory(none) nounwind willreturn {\nret void\n}\n";
    assert_true(check_modules(*state, before, after).outcome > OUTCOME_BOUNDED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_new_flag_is_named_with_its_input_and_its_fix),
        TEST(no_fix_is_offered_when_dropping_the_flag_is_not_enough),
        TEST(inputs_are_shrunk),
        TEST(a_source_that_is_always_undefined_gets_a_warning),
        TEST(leaving_out_undef_inputs_is_a_printed_assumption),
        TEST(what_is_not_modelled_is_named_with_its_line),
        TEST(a_change_that_may_rest_on_the_module_is_never_invalid),
        TEST(a_cycle_of_calls_does_not_prove_its_own_termination),
        TEST(a_body_that_may_be_replaced_earns_its_callers_nothing),
        TEST(the_first_rung_lets_promises_go_but_not_come),
        TEST(the_first_rung_looks_at_globals),
        TEST(the_first_rung_sees_through_spellings),
        TEST(the_first_rung_merges_equal_nodes_but_not_distinct_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
