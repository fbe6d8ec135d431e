/* Runs cases/. */
#include "tests/semantics/cases.h"
#include "tests/testing.h"

/* Left to itself, the search in a loop that is not proved takes the time that it gets. */
enum { SHALLOW_UNROLL = 2 };

static const char *detail_of(const Verdict *verdict) {
    static const char *const kinds[] = {"ub",   "poison", "undef",       "value", "memory",
                                        "call", "unwind", "termination", "abi"};
    if (verdict->outcome == OUTCOME_INVALID) return kinds[verdict->counterexample->kind];
    if (verdict->outcome == OUTCOME_VALID && verdict->assumptions.count) return verdict->assumptions.items[0];
    return verdict->reason ? verdict->reason : "";
}

static bool report(const Case *one, const Verdict *verdict, const char *expected) {
    print_error("%s: @%.*s is %s %s, not %s\n", one->path, STR_ARG(one->target->global.value.name),
                outcome_word(verdict->outcome), detail_of(verdict), expected);
    return true;
}

static void each_case_has_the_verdict_that_it_states(void **state) {
    Harness *harness = *state;
    Cases cases = all_cases(harness);
    uint32_t wrong = 0;
    FOR_EACH (one, &cases) {
        Verdict verdict = check_pair(&harness->arena, one->source, one->target, &harness->options);
        if (strcmp(outcome_word(verdict.outcome), one->verdict) != 0 ||
            !strstr(detail_of(&verdict), one->detail) || verdict.is_our_fault)
            wrong += report(one, &verdict, arena_printf(&harness->arena, "%s %s", one->verdict, one->detail));
    }
    assert_int_equal(wrong, 0);
}

static void with_any_rung_off_a_case_keeps_its_verdict_or_is_undecided(void **state) {
    Harness *harness = *state;
    Cases cases = all_cases(harness);
    uint32_t wrong = 0, decided = 0;
    FOR_EACH (one, &cases) {
        if ((one - cases.items) % THINNING) continue;
        CheckOptions options = harness->options;
        options.timeout = 0.1;
        options.source_unroll = SHALLOW_UNROLL;
        options.finds_fix = false;
        /* A rung above the one that decides is never reached. */
        Rung highest = check_pair(&harness->arena, one->source, one->target, &options).stats.decided_by;
        for (Rung rung = RUNG_IDENTICAL; rung <= highest; rung++) {
            options.rung_is_off[rung] = true;
            Verdict verdict = check_pair(&harness->arena, one->source, one->target, &options);
            options.rung_is_off[rung] = false;
            bool agrees = strcmp(outcome_word(verdict.outcome), one->verdict) == 0;
            bool is_undecided = verdict.outcome == OUTCOME_UNKNOWN || verdict.outcome == OUTCOME_BOUNDED;
            decided += agrees;
            if (verdict.is_our_fault || !(agrees || is_undecided) || verdict.stats.decided_by == rung)
                wrong +=
                    report(one, &verdict,
                           arena_printf(&harness->arena, "%s without %s", one->verdict, rung_name(rung)));
        }
    }
    assert_int_equal(wrong, 0);
    assert_true(decided > 2 * cases.count / THINNING);
}

static void z3_alone_contradicts_no_case(void **state) {
    enum { ONE_IN = 6 };
    Harness *harness = *state;
    Cases cases = all_cases(harness);
    CheckOptions options = harness->options;
    options.is_paranoid = true;
    options.timeout = 0.2;
    uint32_t wrong = 0, tried = 0, confirmed = 0;
    FOR_EACH (one, &cases) {
        if (strcmp(one->verdict, "valid") != 0 || (one - cases.items) % (ONE_IN * THINNING)) continue;
        Verdict verdict = check_pair(&harness->arena, one->source, one->target, &options);
        tried++;
        confirmed += verdict.outcome == OUTCOME_VALID && verdict.stats.z3_queries;
        if (verdict.is_our_fault || verdict.outcome == OUTCOME_INVALID)
            wrong += report(one, &verdict, "valid by Z3 alone");
    }
    assert_int_equal(wrong, 0);
    assert_true(confirmed > tried / 4);
}

static void each_function_refines_itself_without_the_first_rung(void **state) {
    Harness *harness = *state;
    Cases cases = all_cases(harness);
    CheckOptions options = harness->options;
    options.rung_is_off[RUNG_IDENTICAL] = options.rung_is_off[RUNG_PACE] = true;
    options.source_unroll = SHALLOW_UNROLL;
    uint32_t wrong = 0;
    FOR_EACH (one, &cases) {
        if ((one - cases.items) % THINNING) continue;
        const Function *const sides[] = {one->source, one->target};
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            Verdict verdict = check_pair(&harness->arena, sides[i], sides[i], &options);
            bool may_be_unknown = strcmp(one->verdict, "unknown") == 0 && !verdict.is_our_fault;
            if (verdict.outcome > (may_be_unknown ? OUTCOME_UNKNOWN : OUTCOME_BOUNDED))
                wrong += report(one, &verdict, i ? "its own refinement" : "its source's");
        }
    }
    assert_int_equal(wrong, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_has_the_verdict_that_it_states),
        cmocka_unit_test(with_any_rung_off_a_case_keeps_its_verdict_or_is_undecided),
        cmocka_unit_test(z3_alone_contradicts_no_case),
        cmocka_unit_test(each_function_refines_itself_without_the_first_rung),
    };
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}
