/* Checks random functions against copies with one change. The interpreter is the judge of each verdict. */
#include "base/map.h"
#include "tests/interpreter/random_function.h"
#include "tests/semantics/harness.h"
#include "tools/mutate/mutant.h"

#include <stdio.h>
#include <stdlib.h>

enum { MUTANTS = 64, SCENARIOS = 12 };

/* Only where every run of the source was tried. */
static bool runs_tell_them_apart(const Function *source, const Function *target, Random *random,
                                 const RandomOptions *options) {
    Arena arena = {0};
    bool differ = false;
    for (uint32_t i = 0; i < SCENARIOS && !differ; i++) {
        arena_reset(&arena);
        Claim claim = {.scenario = random_world(&arena, random, options, source, target),
                       .looks = 1,
                       .is_approximate = true};
        Run run = interpret(&arena, target, &claim.scenario, &(RunOptions){0});
        if (run.ending == END_UNSUPPORTED || run.ending == END_OUT_OF_STEPS) continue;
        claim.ending = run.ending;
        claim.seen[0] = run.seen;
        Replay replay = replay_claim(&arena, source, target, &claim);
        differ = replay.status == REPLAY_CONFIRMED &&
                 replay.counterexample.source_choices != SOURCE_CHOICES_REFUTED_BY_SOLVER;
    }
    arena_free(&arena);
    return differ;
}

/* NULL, or what is wrong with it. */
static const char *fault_in(const Verdict *verdict, const Function *source, const Function *target,
                            bool is_copy, const RandomOptions *options) {
    if (verdict->is_our_fault) return verdict->reason;
    if (is_copy && verdict->outcome == OUTCOME_INVALID) return "but nothing was changed";
    bool is_proved = verdict->outcome <= OUTCOME_BOUNDED;
    return is_proved && runs_tell_them_apart(source, target, &(Random){1}, options) ? "but a run differs"
                                                                                    : NULL;
}

static void check_mutants(Harness *harness, uint32_t features, uint32_t size) {
    const char *seed = getenv("LOCKSTEP_SEED");
    Random random = {hash_combine(features, seed ? strtoull(seed, NULL, 10) : 0)};
    RandomOptions options = {.features = features, .size = size};
    CheckOptions check = harness->options;
    check.rung_is_off[RUNG_IDENTICAL] = check.rung_is_off[RUNG_PACE] = true;
    /* These may run until the deadline. */
    check.rung_is_off[RUNG_SAT] = check.rung_is_off[RUNG_SWEEP] = check.rung_is_off[RUNG_Z3] = !seed;
    /* Many mutants with calls or copies use all the time that they get, and stay unknown. */
    bool is_brief = !seed && features & (RANDOM_BLOCKS | RANDOM_CALLS);
    uint32_t mutants = is_brief ? MUTANTS / 2 : MUTANTS;
    check.finds_fix = false;
    check.timeout = is_brief ? 0.15 : 0.5;
    check.source_unroll = RANDOM_BACK_EDGES;
    uint32_t counts[OUTCOME_INVALID + 1] = {0}, faults = 0;
    for (uint32_t i = 0; i < mutants; i++) {
        Arena arena = {0};
        const char *text = random_module(&arena, &random, &options, 1).data;
        const char *mutant = i % 16 ? ir_mutant(&arena, &random, text, 0) : text;
        const Function *source = function_named(must_read_as(&arena, "source.ll", text), "f0");
        const Function *target = function_named(must_read_as(&arena, "target.ll", mutant), "f0");
        Verdict verdict = check_pair(&arena, source, target, &check);
        counts[verdict.outcome]++;
        const char *fault = fault_in(&verdict, source, target, mutant == text, &options);
        if (fault)
            fprintf(stderr, "; source\n%s; target\n%s; mutant %u is %s: %s\n", text, mutant, i,
                    outcome_word(verdict.outcome), fault);
        faults += fault != NULL;
        arena_free(&arena);
    }
    print_message("%u valid, %u bounded, %u unknown, %u invalid\n", counts[OUTCOME_VALID],
                  counts[OUTCOME_BOUNDED], counts[OUTCOME_UNKNOWN], counts[OUTCOME_INVALID]);
    assert_int_equal(faults, 0);
    assert_true(counts[OUTCOME_VALID] >= mutants / 10 && counts[OUTCOME_INVALID] >= mutants / 20);
}

static void no_verdict_on_values_is_wrong(void **state) {
    check_mutants(*state, RANDOM_VECTORS | RANDOM_AGGREGATES | RANDOM_BRANCHES | RANDOM_POISON, 5);
}

static void no_verdict_under_choices_is_wrong(void **state) {
    check_mutants(*state, RANDOM_BRANCHES | RANDOM_POISON | RANDOM_UNDEF | RANDOM_CHOICES, 4);
}

static void no_verdict_on_memory_is_wrong(void **state) { check_mutants(*state, RANDOM_EVERYTHING, 4); }

static void no_verdict_on_floats_is_wrong(void **state) {
    check_mutants(*state, RANDOM_ALL_FLOATS | RANDOM_VECTORS | RANDOM_POISON | RANDOM_CHOICES, 3);
}

static void no_verdict_on_objects_is_wrong(void **state) {
    check_mutants(*state, RANDOM_ALL_MEMORY | RANDOM_BRANCHES | RANDOM_POISON, 3);
}

static void no_verdict_on_calls_is_wrong(void **state) {
    check_mutants(*state, RANDOM_MEMORY | RANDOM_CALLS | RANDOM_ATOMICS | RANDOM_BRANCHES | RANDOM_POISON, 3);
}

static void no_verdict_on_unwinding_is_wrong(void **state) {
    check_mutants(*state, RANDOM_MEMORY | RANDOM_CALLS | RANDOM_UNWINDING, 3);
    check_mutants(*state, RANDOM_MEMORY | RANDOM_CALLS | RANDOM_UNWINDING | RANDOM_FUNCLETS, 3);
}

static void no_verdict_on_all_at_once_is_wrong(void **state) {
    check_mutants(*state, RANDOM_EVERYTHING | RANDOM_ALL_MEMORY | RANDOM_EVENTS | RANDOM_FLOATS, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_verdict_on_values_is_wrong),
        cmocka_unit_test(no_verdict_under_choices_is_wrong),
        cmocka_unit_test(no_verdict_on_memory_is_wrong),
        cmocka_unit_test(no_verdict_on_floats_is_wrong),
        cmocka_unit_test(no_verdict_on_objects_is_wrong),
        cmocka_unit_test(no_verdict_on_calls_is_wrong),
        cmocka_unit_test(no_verdict_on_unwinding_is_wrong),
        cmocka_unit_test(no_verdict_on_all_at_once_is_wrong),
    };
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}
