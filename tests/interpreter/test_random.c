/* What the generator promises its users, and what must hold of the interpreter on any function. */
#include "semantics/replay/replay.h"
#include "tests/interpreter/harness.h"
#include "tests/interpreter/random_function.h"

enum { FUNCTIONS = 300, SIZE = 10 };

typedef struct {
    Arena *arena;
    Random random;
    RandomOptions options;
    const Module *module;
} Batch;

static Batch batch_of(void **state, uint32_t features) {
    arena_reset(*state);
    Batch batch = {*state, {features}, {.features = features, .size = SIZE}, NULL};
    batch.module = must_read(*state, random_module(*state, &batch.random, &batch.options, FUNCTIONS).data);
    return batch;
}

static Bits choose_at_random(void *context, Arena *arena, const Choice *choice) {
    return bits_random_edgy(arena, choice->value.width, context);
}

static Run run_at_random(Batch *batch, uint32_t index, Scenario *scenario) {
    const Function *function = function_named(batch->module, arena_printf(batch->arena, "f%u", index));
    *scenario = random_world(batch->arena, &batch->random, &batch->options, function, NULL);
    RunOptions options = {.chooser = {choose_at_random, &batch->random}, .traces = true};
    return interpret(batch->arena, function, scenario, &options);
}

static void most_runs_return_and_none_is_unsupported(void **state) {
    static const uint32_t feature_sets[] = {0, RANDOM_EVERYTHING & ~(RANDOM_UNDEF | RANDOM_CHOICES),
                                            RANDOM_EVERYTHING,
                                            RANDOM_EVERYTHING | RANDOM_BIG_ENDIAN | RANDOM_NARROW_POINTERS};
    for (size_t set = 0; set < COUNT_OF(feature_sets); set++) {
        Batch batch = batch_of(state, feature_sets[set]);
        uint32_t returns = 0;
        for (uint32_t i = 0; i < FUNCTIONS; i++) {
            Scenario scenario;
            Run run = run_at_random(&batch, i, &scenario);
            if (run.ending == END_UNSUPPORTED || run.ending == END_OUT_OF_STEPS)
                fail_msg("@f%u: %s", i, run.why);
            returns += run.ending == END_RETURN;
            FOR_EACH (choice, &run.choices)
                assert_true(choice->kind == CHOICE_STACK_ADDRESS || feature_sets[set] & RANDOM_UNDEF);
        }
        assert_in_range(returns, FUNCTIONS / 2, FUNCTIONS - 1);
    }
}

/* Each run's own choices are the hints. Where the source has too many to try, replay takes the claim's word.
 */
static void replay_against_themselves(void **state, uint32_t features, uint32_t least_contradicted) {
    Batch batch = batch_of(state, features);
    uint32_t contradicted = 0;
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        Claim claim = {.looks = 1};
        Run run = run_at_random(&batch, i, &claim.scenario);
        claim.hints = run.choices;
        claim.ending = run.ending;
        claim.seen[0] = run.seen;
        Replay replay = replay_claim(*state, run.function, run.function, &claim);
        /* Hints do not always find the addresses of a callee's allocas again. */
        bool is_findable = !(features & RANDOM_CALLS && run.saw_stack_address);
        if (replay.status == REPLAY_CONFIRMED)
            assert_int_equal(replay.counterexample.source_choices, SOURCE_CHOICES_REFUTED_BY_SOLVER);
        else if (is_findable)
            assert_null(strstr(replay.reason, "not found"));
        contradicted += replay.status == REPLAY_CONTRADICTED;
    }
    assert_in_range(contradicted, least_contradicted, FUNCTIONS);
}

static void no_function_is_refuted_against_itself(void **state) {
    replay_against_themselves(state, RANDOM_EVERYTHING, FUNCTIONS * 3 / 4);
    replay_against_themselves(state, RANDOM_EVERYTHING | RANDOM_ALL_FLOATS, FUNCTIONS / 2);
    replay_against_themselves(state, (RANDOM_ALL_MEMORY & ~RANDOM_HEAP) | RANDOM_EVENTS, FUNCTIONS / 2);
}

static void the_outside_world_makes_runs_end_in_every_way(void **state) {
    static const uint32_t feature_sets[] = {RANDOM_EVERYTHING | RANDOM_FLOATS,
                                            RANDOM_FUNCLETS | RANDOM_NARROW_POINTERS};
    for (size_t set = 0; set < COUNT_OF(feature_sets); set++) {
        Batch batch = batch_of(state, feature_sets[set] | RANDOM_ALL_MEMORY | RANDOM_EVENTS);
        uint32_t endings[END_NEVER + 1] = {0}, calls[2] = {0};
        for (uint32_t i = 0; i < FUNCTIONS; i++) {
            Scenario scenario;
            Run run = run_at_random(&batch, i, &scenario);
            if (run.ending == END_UNSUPPORTED || run.ending == END_OUT_OF_STEPS)
                fail_msg("@f%u: %s", i, run.why);
            endings[run.ending]++;
            FOR_EACH (call, &run.happenings) calls[call->is_closed]++;
        }
        assert_true(endings[END_RETURN] > FUNCTIONS / 5 && endings[END_UNWIND] > FUNCTIONS / 30 &&
                    endings[END_NEVER]);
        assert_true(calls[false] > FUNCTIONS / 2 && calls[true] > FUNCTIONS / 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_runs_return_and_none_is_unsupported),
        cmocka_unit_test(no_function_is_refuted_against_itself),
        cmocka_unit_test(the_outside_world_makes_runs_end_in_every_way),
    };
    return cmocka_run_group_tests(tests, arena_setup, arena_teardown);
}
