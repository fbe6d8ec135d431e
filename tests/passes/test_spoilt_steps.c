/* The pace rung is asked by itself, about pairs that the passes make and that are then spoilt. It must prove
 * none that the other rungs refute with a replayed counterexample. */
#include "semantics/pace/pace.h"
#include "tests/interpreter/random_function.h"
#include "tests/passes/attempt.h"
#include "tests/semantics/cases.h"
#include "tools/mutate/mutant.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_PROGRAMS = 40, SEEDED_PROGRAMS = 1000, MUTANTS = 6 };

static void no_case_that_is_not_valid_keeps_pace(void **state) {
    Cases cases = all_cases(*state);
    uint32_t paced = 0;
    FOR_EACH (one, &cases) {
        if (functions_keep_pace(one->source, one->target) == SAMENESS_NONE) continue;
        if (strcmp(one->verdict, "valid") != 0)
            fail_msg("%s: @%.*s is %s", one->path, STR_ARG(one->target->global.value.name), one->verdict);
        paced++;
    }
    assert_true(paced > 20);
}

typedef struct {
    Harness *harness;
    Random random;
    uint32_t paced, refused, wrong;
} Tally;

static void judge(Tally *tally, const char *source_text, const char *target_text) {
    Arena arena = {0};
    const Function *source = function_named(must_read(&arena, source_text), "f0"),
                   *target = function_named(must_read(&arena, target_text), "f0");
    bool keeps_pace = functions_keep_pace(source, target) != SAMENESS_NONE;
    tally->paced += keeps_pace;
    tally->refused += !keeps_pace;
    CheckOptions options = tally->harness->options;
    options.rung_is_off[RUNG_PACE] = options.rung_is_off[RUNG_Z3] = true;
    options.timeout = 0.04;
    options.finds_fix = false;
    if (keeps_pace && check_pair(&arena, source, target, &options).outcome == OUTCOME_INVALID) {
        fprintf(stderr, "; source\n%s; target\n%s; wrongly proved\n", source_text, target_text);
        tally->wrong++;
    }
    arena_free(&arena);
}

static bool spoil_step(void *context, PassStep *step) {
    Tally *tally = context;
    if (!strmap_get(step->changed, STR("f0"))) return true;
    judge(tally, step->before.data, step->after.data);
    judge(tally, step->after.data, step->before.data);
    for (uint32_t i = 0; i < MUTANTS; i++) {
        if (i % 3)
            judge(tally, step->before.data, ir_mutant(step->arena, &tally->random, step->after.data, 0));
        else
            judge(tally, ir_mutant(step->arena, &tally->random, step->before.data, 0), step->after.data);
    }
    return true;
}

static void spoil_programs(Harness *harness, uint32_t features, uint32_t size) {
    const char *seed = getenv("LOCKSTEP_SEED");
    Tally tally = {.harness = harness,
                   .random = {hash_combine(features, seed ? strtoull(seed, NULL, 10) : 0)}};
    PassRun run = {.review = spoil_step, .context = &tally};
    pipeline_parse(&harness->arena, "inline,sroa,loop-rotate,licm,gvn,simplifycfg,codegenprepare,dce",
                   &run.pipeline);
    for (uint32_t i = 0; i < (seed ? SEEDED_PROGRAMS : USUAL_PROGRAMS); i++) {
        Arena arena = {0};
        const Module *module =
            must_read(&arena, random_module(&arena, &tally.random,
                                            &(RandomOptions){.features = features, .size = size}, 1)
                                  .data);
        assert_non_null(passes_run(&arena, &run, module, &(Diag){.arena = &arena}));
        arena_free(&arena);
    }
    print_message("%u pairs keep pace, and %u do not\n", tally.paced, tally.refused);
    assert_int_equal(tally.wrong, 0);
    assert_true(tally.paced > 0 && tally.refused > 0);
}

static void no_spoilt_step_keeps_pace(void **state) {
    spoil_programs(
        *state,
        RANDOM_BRANCHES | RANDOM_LOOPS | RANDOM_POISON | RANDOM_UNDEF | RANDOM_CHOICES | RANDOM_FLOATS, 4);
    spoil_programs(*state, RANDOM_BRANCHES | RANDOM_LOOPS | RANDOM_ALL_MEMORY | RANDOM_POISON, 4);
    spoil_programs(*state, RANDOM_BRANCHES | RANDOM_ALL_MEMORY | RANDOM_EVENTS, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_case_that_is_not_valid_keeps_pace),
                                       cmocka_unit_test(no_spoilt_step_keeps_pace)};
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}
