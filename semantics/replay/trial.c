#include "semantics/replay/trial.h"

enum { STEPS_FOR_A_RUN = 1 << 20, STEPS_FOR_ALL_RUNS = 1 << 21 };

static Bits answer(void *context, Arena *arena, const Choice *choice) {
    (void)arena;
    Trials *trials = context;
    Bits value = bits_copy(&trials->scratch, trials->strategy(trials, choice));
    VEC_PUSH(&trials->scratch, &trials->answers, value);
    return value;
}

static Run run_once(Trials *trials, Arena *arena, bool traces) {
    RunOptions options = {.chooser = {answer, trials},
                          .max_steps = STEPS_FOR_A_RUN,
                          .traces = traces,
                          .looks_twice = look_count(trials->setting) == 2};
    arena_reset(&trials->scratch);
    trials->answers = (Script){0};
    Run run = interpret(arena, trials->function, &trials->setting->scenario, &options);
    trials->work += run.steps + trials->setting->initial.count + run.seen.written.count;
    return run;
}

/* False if the run met no global that the scenario lacks. */
static bool adopt_globals(Trials *trials, const Run *run) {
    Scenario *scenario = &trials->setting->scenario;
    uint32_t known = scenario->objects.count;
    for (uint32_t i = known; i < run->objects.count; i++) {
        Object object = run->objects.items[i];
        /* A constant in one module may be a variable in the other, and each run knows its own. */
        object.is_read_only = false;
        if (object.global.size) VEC_PUSH(trials->arena, &scenario->objects, object);
    }
    return scenario->objects.count > known;
}

Run trials_run(Trials *trials, Strategy strategy) {
    trials->strategy = strategy;
    for (;;) {
        Run run = run_once(trials, &trials->scratch, false);
        if (!adopt_globals(trials, &run)) return run;
    }
}

void trials_keep(Trials *trials, Script *script) {
    script->count = 0;
    FOR_EACH (value, &trials->answers) VEC_PUSH(trials->arena, script, bits_copy(trials->arena, *value));
}

bool trials_may_go_on(const Trials *trials) { return trials->work < STEPS_FOR_ALL_RUNS; }

Run trials_show_best(Trials *trials) {
    trials->strategy = strategy_repeat;
    return run_once(trials, trials->arena, true);
}

Bits strategy_default(Trials *trials, const Choice *choice) {
    (void)trials;
    return choice->value;
}

Bits strategy_repeat(Trials *trials, const Choice *choice) {
    uint32_t at = trials->answers.count;
    bool is_known = at < trials->best.count && trials->best.items[at].width == choice->value.width;
    return is_known ? trials->best.items[at] : choice->value;
}
