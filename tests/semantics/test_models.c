/* Holds the encoder equal to the interpreter where the outside world takes part. The solver picks an input,
 * with what each callee does, and the interpreter must then run as the encoding says. */
#include "ir/print.h"
#include "semantics/prover/claim.h"
#include "semantics/prover/tidy.h"
#include "tests/interpreter/random_function.h"
#include "tests/semantics/harness.h"
#include "tests/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FUNCTIONS = 40, SIZE = 9 };

static Bits follow_hints(void *context, Arena *arena, const Choice *choice) {
    (void)arena;
    const Claim *claim = context;
    FOR_EACH (hint, &claim->hints)
        if (hint->kind == choice->kind && hint->origin == choice->origin && hint->lane == choice->lane &&
            hint->value.width == choice->value.width)
            return hint->value;
    return choice->value;
}

static bool lanes_differ(const Lane *said, const Lane *seen) {
    if ((said->state == LANE_POISON) != (seen->state == LANE_POISON)) return true;
    return said->state == LANE_DEFINED && seen->state == LANE_DEFINED && !bits_equal(said->bits, seen->bits);
}

static const char *event_difference(const Claim *claim, const Run *run) {
    uint32_t events = 0;
    FOR_EACH (happening, &run->happenings) {
        if (happening->is_closed) continue;
        if (events == claim->event_arguments.count) return "the number of events";
        const Datum *said = &claim->event_arguments.items[events++];
        uint32_t lane = 0;
        FOR_EACH (argument, &happening->arguments)
            for (uint32_t i = 0; i < argument->count && lane < said->count; i++)
                if (lanes_differ(&said->lanes[lane++], &argument->lanes[i])) return "an event's argument";
    }
    return events == claim->event_arguments.count ? NULL : "the number of events";
}

static const char *difference(const Claim *claim, const Run *run) {
    if (claim->ending != run->ending) return "the ending";
    if (run->ending == END_UNDEFINED) return NULL;
    for (uint32_t i = 0; run->ending == END_RETURN && i < run->seen.result.count; i++)
        if (lanes_differ(&claim->seen[0].result.lanes[i], &run->seen.result.lanes[i])) return "the result";
    return event_difference(claim, run);
}

static bool calls_a_body(const Function *function) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst->call && as_function(call_callee(inst)) &&
                function_is_defined(as_function(call_callee(inst))))
                return true;
    return false;
}

/* The encoder lets a callee reach more than the interpreter is sure that it can. */
static bool leaves_out_a_write(const Claim *claim, const Run *run) {
    uint32_t asked = 0, made = 0;
    FOR_EACH (deed, &claim->scenario.deeds) asked += deed->writes.count;
    FOR_EACH (happening, &run->happenings) made += happening->deed.writes.count;
    return made < asked;
}

/* A closed call of the target may take the answer of any that it refines. The two runs then part. */
static bool sides_are_answered_alike(const Encoding *encoding, Model *model) {
    const Behaviour *source = &encoding->sides[SIDE_SOURCE], *target = &encoding->sides[SIDE_TARGET];
    for (uint32_t i = 0; i < source->calls.count && i < target->calls.count; i++) {
        const SymCall *first = source->calls.items[i], *second = target->calls.items[i];
        if (!first->is_closed || !model_holds(model, first->reached)) continue;
        const Term answers[][2] = {
            {first->key, second->key}, {first->unwinds, second->unwinds}, {first->stays, second->stays}};
        for (size_t j = 0; j < COUNT_OF(answers); j++)
            if (!bits_equal(model_value(model, answers[j][0]), model_value(model, answers[j][1])))
                return false;
    }
    return true;
}

/* False if there is no such input, or the interpreter does not vouch for its run. */
static bool compare_run(Decider *decider, const Function *function, Term wanted) {
    Terms *t = decider->terms;
    World *world = &decider->encoding->world;
    Term rules = term_and(t, world->layout, world->replayable);
    Model *model = tidy_model(decider, term_and(t, world->facts, wanted), rules);
    if (!model)
        model = world->uses_pointers ? NULL : decide(decider, term_and(t, world->facts, rules), wanted).model;
    if (!model || !sides_are_answered_alike(decider->encoding, model)) return false;
    Claim claim = claim_of(decider->arena, decider->encoding, &(Finding){.answer.model = model});
    Run run = interpret(decider->arena, function, &claim.scenario,
                        &(RunOptions){.chooser = {follow_hints, &claim}});
    if (run.ending == END_UNSUPPORTED || run.ending == END_OUT_OF_STEPS || run.doubt || run.punned ||
        run.estimate)
        return false;
    /* The encoder leaves out what is promised of a body that it looks into. */
    if ((run.ending == END_UNDEFINED && calls_a_body(function)) || leaves_out_a_write(&claim, &run))
        return false;
    /* The solver may give an alloca that a callee sees more alignment than it asks for. */
    if (run.ending == END_UNDEFINED && strstr(run.why, "which has only align")) return false;
    const char *what = difference(&claim, &run);
    if (!what) return true;
    Text text = {.arena = decider->arena};
    print_function(&text, function);
    fputs(text_str(&text).data, stderr);
    fail_msg("they differ in %s: ending %d or %d (%s)", what, claim.ending, run.ending,
             run.why ? run.why : "defined");
    return false;
}

/* The encoder makes each an event, where the interpreter knows which function it reaches. */
static bool calls_through_a_pointer(const Behaviour *behaviour) {
    FOR_EACH (call, &behaviour->calls)
        if ((*call)->callee.bits.id && !(*call)->function) return true;
    return false;
}

static uint32_t compare_runs(Harness *harness, const Function *function, bool sweeps) {
    Arena arena = {0};
    StrMap callees = {0};
    FOR_EACH (callee, &function->global.module->functions)
        strmap_put(&arena, &callees, (*callee)->global.value.name, &callees);
    EncodeOptions encode = {.has_poison_inputs = true,
                            .sweeps = sweeps,
                            .opened_callees = &callees,
                            .vscale = 1,
                            .max_terms = UINT32_MAX,
                            .deadline = INFINITY};
    Terms *t = terms_new(&arena, true);
    Encoding *encoding = encode_pair(&arena, t, function, function, &encode);
    if (encoding->unsupported) fail_msg("%s", encoding->unsupported);
    encoding_lay_out(encoding);
    Decider decider = {.arena = &arena,
                       .terms = t,
                       .encoding = encoding,
                       .options = &harness->options,
                       .stats = &(CheckStats){0},
                       .deadline = INFINITY};
    const Behaviour *source = &encoding->sides[SIDE_SOURCE];
    Term is_defined = term_not(t, term_or(t, source->undefined, encoding->sides[SIDE_TARGET].undefined)),
         stays = term_not(t, term_or(t, source->returns, source->unwinds));
    const Term endings[] = {source->returns, source->unwinds, stays};
    uint32_t compared = 0;
    for (size_t i = 0;
         i < COUNT_OF(endings) && !encoding->dropped_promise && !calls_through_a_pointer(source); i++)
        compared += compare_run(&decider, function, term_and(t, is_defined, endings[i]));
    arena_free(&arena);
    return compared;
}

static void compare_functions(Harness *harness, uint32_t features) {
    const char *seed = getenv("LOCKSTEP_SEED");
    Random random = {features + (seed ? strtoull(seed, NULL, 10) : 0)};
    RandomOptions options = {.features = features | RANDOM_BRANCHES | RANDOM_POISON, .size = SIZE};
    const Module *module = must_read_as(&harness->arena, "random.ll",
                                        random_module(&harness->arena, &random, &options, FUNCTIONS).data);
    uint32_t compared = 0;
    FOR_EACH (function, &module->functions)
        if (function_is_defined(*function))
            compared += compare_runs(harness, *function, !(features & RANDOM_FLOATS));
    assert_true(compared > FUNCTIONS / 3);
}

static void they_agree_on_floats(void **state) { compare_functions(*state, RANDOM_FLOATS | RANDOM_BFLOAT); }

static void they_agree_on_copies_and_the_heap(void **state) {
    compare_functions(*state, RANDOM_MEMORY | RANDOM_BLOCKS | RANDOM_HEAP);
}

static void they_agree_on_calls(void **state) { compare_functions(*state, RANDOM_MEMORY | RANDOM_CALLS); }

static void they_agree_on_unwinding(void **state) {
    compare_functions(*state, RANDOM_MEMORY | RANDOM_CALLS | RANDOM_UNWINDING);
    compare_functions(*state, RANDOM_MEMORY | RANDOM_CALLS | RANDOM_UNWINDING | RANDOM_FUNCLETS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_agree_on_floats),
        cmocka_unit_test(they_agree_on_copies_and_the_heap),
        cmocka_unit_test(they_agree_on_calls),
        cmocka_unit_test(they_agree_on_unwinding),
    };
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}
