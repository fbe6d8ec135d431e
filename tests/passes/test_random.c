/* Seeded random programs go through every pass, alone and after the others. */
#include "tests/interpreter/random_function.h"
#include "tests/passes/attempt.h"
#include "tests/passes/random_c.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_PROGRAMS = 6, SEEDED_PROGRAMS = 60, C_FUNCTIONS_EACH = 5 };

#define LATE_PASSES "lcssa,mem2reg,instsimplify,infer-address-spaces,codegenprepare,win-eh-prepare"

static uint32_t count_miscompiles(const Attempt *attempt, uint32_t *proved) {
    uint32_t count = 0;
    FOR_EACH (judgement, &attempt->judgements) {
        *proved += judgement->outcome == OUTCOME_VALID;
        if (judgement->outcome != OUTCOME_INVALID) continue;
        fprintf(stderr, "%s; @%s is miscompiled by %s\n", judgement->detail, judgement->function,
                judgement->pass);
        count++;
    }
    return count;
}

static void optimize_programs(Harness *harness, uint32_t features, uint32_t size) {
    const char *seed = getenv("LOCKSTEP_SEED");
    Random random = {hash_combine(features, seed ? strtoull(seed, NULL, 10) : 0)};
    uint32_t miscompiles = 0, proved = 0;
    for (uint32_t i = 0; i < (seed ? SEEDED_PROGRAMS : USUAL_PROGRAMS); i++) {
        const Module *module =
            must_read(&harness->arena, random_module(&harness->arena, &random,
                                                     &(RandomOptions){.features = features, .size = size}, 1)
                                           .data);
        for (size_t j = 0; j <= pass_count; j++) {
            Attempt attempt = try_passes(harness, module,
                                         j < pass_count ? all_passes[j].name : "default<O2>," LATE_PASSES, 0);
            miscompiles += count_miscompiles(&attempt, &proved);
        }
    }
    assert_int_equal(miscompiles, 0);
    assert_true(proved >= USUAL_PROGRAMS);
}

static void no_pass_miscompiles_values(void **state) {
    optimize_programs(*state,
                      RANDOM_WIDE | RANDOM_VECTORS | RANDOM_AGGREGATES | RANDOM_BRANCHES | RANDOM_POISON, 10);
}

static void no_pass_miscompiles_choices(void **state) {
    optimize_programs(*state,
                      RANDOM_BRANCHES | RANDOM_POISON | RANDOM_UNDEF | RANDOM_CHOICES | RANDOM_ALL_FLOATS, 8);
}

static void no_pass_miscompiles_memory(void **state) {
    optimize_programs(*state, RANDOM_EVERYTHING | RANDOM_ALL_MEMORY, 8);
    optimize_programs(
        *state,
        RANDOM_ALL_MEMORY | RANDOM_BRANCHES | RANDOM_POISON | RANDOM_BIG_ENDIAN | RANDOM_NARROW_POINTERS, 10);
}

static void no_pass_miscompiles_loops(void **state) {
    optimize_programs(*state, RANDOM_LOOPS | RANDOM_BRANCHES | RANDOM_MEMORY | RANDOM_ALIASING, 8);
}

static void no_pass_miscompiles_calls(void **state) {
    optimize_programs(*state, RANDOM_ALL_MEMORY | RANDOM_EVENTS | RANDOM_BRANCHES | RANDOM_LOOPS, 6);
    optimize_programs(*state,
                      RANDOM_MEMORY | RANDOM_CALLS | RANDOM_UNWINDING | RANDOM_FUNCLETS | RANDOM_BRANCHES, 6);
}

static bool was_changed_by(const Attempt *attempt, const char *pass) {
    FOR_EACH (judgement, &attempt->judgements)
        if (strcmp(judgement->pass, pass) == 0) return true;
    return false;
}

static void no_pass_miscompiles_what_clang_makes(void **state) {
    /* These need other targets, or change no function. */
    const char *idle = " infer-address-spaces inline-all win-eh-prepare globaldce ";
    Harness *harness = *state;
    const char *seed = getenv("LOCKSTEP_SEED");
    Random random = {seed ? strtoull(seed, NULL, 10) : 0};
    const char *text =
        random_c(&harness->arena, &random, C_FUNCTIONS_EACH * (seed ? SEEDED_PROGRAMS : USUAL_PROGRAMS));
    const Module *module =
        must_read(&harness->arena,
                  run_tool(&harness->arena,
                           "clang-22 -w -x c -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o - -", text));
    Attempt attempt =
        try_passes(harness, module, "mem2reg,instsimplify,memcpyopt,dce,sccp,default<O2>," LATE_PASSES, 0);
    uint32_t proved = 0;
    assert_int_equal(count_miscompiles(&attempt, &proved), 0);
    assert_true(proved > attempt.judgements.count / 2);
    for (size_t i = 0; i < pass_count; i++)
        if (!strstr(idle, arena_printf(&harness->arena, " %s ", all_passes[i].name)) &&
            !was_changed_by(&attempt, all_passes[i].name))
            fail_msg("%s changed nothing", all_passes[i].name);
    run_tool(&harness->arena, "opt-22 -passes=verify -disable-output",
             printed(&harness->arena, attempt.output));
}

static int start_brief_checks(void **state) {
    if (harness_start(state)) return -1;
    CheckOptions *options = &((Harness *)*state)->options;
    options->timeout = 0.05;
    options->finds_fix = false;
    options->rung_is_off[RUNG_Z3] = true;
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_pass_miscompiles_values), cmocka_unit_test(no_pass_miscompiles_choices),
        cmocka_unit_test(no_pass_miscompiles_memory), cmocka_unit_test(no_pass_miscompiles_loops),
        cmocka_unit_test(no_pass_miscompiles_calls),  cmocka_unit_test(no_pass_miscompiles_what_clang_makes)};
    return cmocka_run_group_tests(tests, start_brief_checks, harness_stop);
}
