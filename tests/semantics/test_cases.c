/* Runs cases/. The line "; expect: VERDICT [KIND, or part of a reason or assumption]" stands before each
 * target. */
#include "tests/semantics/harness.h"
#include "tests/testing.h"

#include <glob.h>
#include <stdio.h>

typedef struct {
    const char *path;
    const Function *source, *target;
    char verdict[16], detail[80];
} Case;

typedef VEC(Case) Cases;

static void add_cases(Harness *harness, Cases *cases, const char *path) {
    const char *text = file_text(&harness->arena, path);
    const Module *module = must_read_as(&harness->arena, path, text);
    uint32_t before = cases->count;
    FOR_EACH (function, &module->functions) {
        Str name = (*function)->global.value.name;
        if (!str_starts_with(name, STR("tgt"))) continue;
        Case one = {.path = path, .target = *function};
        one.source =
            function_named(module, arena_printf(&harness->arena, "src%.*s", STR_ARG(str_after(name, 3))));
        const char *line =
            source_position(module->source, (*function)->global.value.where).line_text.data - 1;
        while (line > module->source->text.data && line[-1] != '\n') line--;
        if (sscanf(line, "; expect: %15s%*[ ]%79[^\n]", one.verdict, one.detail) < 1)
            fail_msg("%s: @%.*s states no verdict", path, STR_ARG(name));
        VEC_PUSH(&harness->arena, cases, one);
    }
    if (cases->count == before) fail_msg("%s holds no pair", path);
}

static Cases all_cases(Harness *harness) {
    Cases cases = {0};
    glob_t found;
    assert_int_equal(glob("cases/*.ll", 0, NULL, &found), 0);
    assert_int_equal(glob("cases/*/*.ll", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_cases(harness, &cases, arena_printf(&harness->arena, "%s", found.gl_pathv[i]));
    globfree(&found);
    return cases;
}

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
        CheckOptions options = harness->options;
        options.timeout = 0.25;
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
    assert_true(decided > 2 * cases.count);
}

static void each_function_refines_itself_without_the_first_rung(void **state) {
    Harness *harness = *state;
    Cases cases = all_cases(harness);
    CheckOptions options = harness->options;
    options.rung_is_off[RUNG_IDENTICAL] = true;
    uint32_t wrong = 0;
    FOR_EACH (one, &cases) {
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
        cmocka_unit_test(each_function_refines_itself_without_the_first_rung),
    };
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}
