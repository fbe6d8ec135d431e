/* Checks random functions against copies with one change. The interpreter is the judge of each verdict. */
#include "base/map.h"
#include "semantics/replay/compare.h"
#include "tests/interpreter/random_function.h"
#include "tests/semantics/harness.h"
#include "tests/testing.h"

#include <stdio.h>
#include <stdlib.h>

enum { MUTANTS = 100, SCENARIOS = 24 };

static const struct {
    const char *from, *to;
} changes[] = {
    {"= add i", "= add nsw i"},
    {"= sub i", "= sub nuw i"},
    {"= shl i", "= shl nuw i"},
    {"= or i", "= or disjoint i"},
    {"= zext i", "= zext nneg i"},
    {"= trunc i", "= trunc nsw i"},
    {" nsw ", " "},
    {" nuw ", " "},
    {" exact ", " "},
    {"= add ", "= sub "},
    {"= xor ", "= or "},
    {"= and ", "= or "},
    {"= lshr ", "= ashr "},
    {"= sext ", "= zext "},
    {" ult ", " ule "},
    {" slt ", " ult "},
    {" eq ", " ne "},
    {" inbounds ", " "},
    {"\n  store ", "\n  ; store "},
    {", align 1\n", ", align 2\n"},
    {" undef", " poison"},
    {" undef", " zeroinitializer"},
    {" poison", " undef"},
    {" noundef ", " "},
};

static const char *mutated(Arena *arena, Random *random, const char *text) {
    const char *body = strstr(text, "define "), *place = NULL;
    size_t change = 0;
    uint32_t seen = 0;
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        for (const char *at = body; (at = strstr(at, changes[i].from)); at++)
            if (random_one_in(random, ++seen)) {
                place = at;
                change = i;
            }
    if (!place) return text;
    return arena_printf(arena, "%.*s%s%s", (int)(place - text), text, changes[change].to,
                        place + strlen(changes[change].from));
}

static bool runs_tell_them_apart(const Function *source, const Function *target, Random *random,
                                 const RandomOptions *options) {
    Arena arena = {0};
    bool differ = false;
    for (uint32_t i = 0; i < SCENARIOS && !differ; i++) {
        Scenario scenario = random_scenario(&arena, random, options, source);
        Run before = interpret(&arena, source, &scenario, &(RunOptions){0}),
            after = interpret(&arena, target, &scenario, &(RunOptions){0});
        if (before.choices.count || before.saw_stack_address) continue;
        Claim claim = {.scenario = scenario};
        Setting setting = setting_of(&arena, &claim);
        differ = distance_from_source(&setting, &before, &after) != 0;
    }
    arena_free(&arena);
    return differ;
}

static void check_mutants(Harness *harness, uint32_t features, uint32_t size) {
    const char *seed = getenv("LOCKSTEP_SEED");
    Random random = {hash_combine(features, seed ? strtoull(seed, NULL, 10) : 0)};
    RandomOptions options = {.features = features, .size = size};
    CheckOptions check = harness->options;
    check.rung_is_off[RUNG_IDENTICAL] = true;
    check.rung_is_off[RUNG_Z3] = !seed;
    check.finds_fix = false;
    check.timeout = 0.5;
    check.source_unroll = RANDOM_BACK_EDGES;
    uint32_t counts[OUTCOME_INVALID + 1] = {0};
    for (uint32_t i = 0; i < MUTANTS; i++) {
        const char *text = random_module(&harness->arena, &random, &options, 1).data,
                   *mutant = mutated(&harness->arena, &random, text);
        const Function *source = function_named(must_read_as(&harness->arena, "source.ll", text), "f0");
        const Function *target = function_named(must_read_as(&harness->arena, "target.ll", mutant), "f0");
        Verdict verdict = check_pair(&harness->arena, source, target, &check);
        counts[verdict.outcome]++;
        Random inputs = {i};
        if (!verdict.is_our_fault &&
            !(verdict.outcome <= OUTCOME_BOUNDED && runs_tell_them_apart(source, target, &inputs, &options)))
            continue;
        fprintf(stderr, "; source\n%s; target\n%s", text, mutant);
        fail_msg("mutant %u is %s: %s", i, outcome_word(verdict.outcome),
                 verdict.reason ? verdict.reason : "but a run differs");
    }
    assert_true(counts[OUTCOME_VALID] >= MUTANTS / 10 && counts[OUTCOME_INVALID] >= MUTANTS / 20);
}

static void no_verdict_on_values_is_wrong(void **state) {
    check_mutants(*state, RANDOM_VECTORS | RANDOM_AGGREGATES | RANDOM_BRANCHES | RANDOM_POISON, 5);
}

static void no_verdict_under_choices_is_wrong(void **state) {
    check_mutants(*state, RANDOM_BRANCHES | RANDOM_POISON | RANDOM_UNDEF | RANDOM_CHOICES, 4);
}

static void no_verdict_on_memory_is_wrong(void **state) { check_mutants(*state, RANDOM_EVERYTHING, 4); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_verdict_on_values_is_wrong),
        cmocka_unit_test(no_verdict_under_choices_is_wrong),
        cmocka_unit_test(no_verdict_on_memory_is_wrong),
    };
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}
