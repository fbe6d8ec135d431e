#include "semantics/replay/trial.h"

enum { STEPS_FOR_A_RUN = 1 << 20, STEPS_FOR_ALL_RUNS = 1 << 21 };
/* Enough to show where two runs of 10,000 iterations part. */
enum { LONG_TRACE = 1 << 18 };

static Bits answer(void *context, Arena *arena, const Choice *choice) {
    (void)arena;
    Trials *trials = context;
    Bits value = bits_copy(&trials->scratch, trials->strategy(trials, choice));
    VEC_PUSH(&trials->scratch, &trials->answers, value);
    return value;
}

static Run run_once(Trials *trials, Arena *arena, const Run *leader) {
    uint64_t trial_steps = trials->setting->claim->trial_steps;
    RunOptions options = {.chooser = {answer, trials},
                          .max_steps = trial_steps ? trial_steps : STEPS_FOR_A_RUN,
                          .trace_length = trial_steps && trials->longest <= LONG_TRACE ? LONG_TRACE : 0,
                          .deadline = trials->deadline,
                          .traces = arena != &trials->scratch,
                          .looks_twice = look_count(trials->setting) == 2,
                          .consensus = leader ? NULL : &trials->setting->consensus,
                          .leader = leader};
    arena_reset(&trials->scratch);
    trials->answers = (Script){0};
    Run run = interpret(arena, trials->function, &trials->setting->scenario, &options);
    if (run.steps > trials->longest) trials->longest = run.steps;
    if (trials->deadline > 0 && run.toil > run.steps) trials->work += run.toil - run.steps;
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
    if (scenario->objects.count == known) return false;
    /* The questions were put in ids that have now moved. */
    trials->setting->consensus.answers = (IntMap){0};
    return true;
}

static Bits nth_answer(const Script *script, uint32_t at, const Choice *choice) {
    bool is_known = at < script->count && script->items[at].width == choice->value.width;
    return is_known ? script->items[at] : choice->value;
}

static Bits strategy_again(Trials *trials, const Choice *choice) {
    return nth_answer(&trials->previous, trials->answers.count, choice);
}

const Run *trials_run(Trials *trials, Strategy strategy) {
    trials->strategy = strategy;
    const Stretches *shielded = &trials->setting->consensus.shielded;
    for (;;) {
        uint32_t shields = shielded->count;
        trials->latest = run_once(trials, &trials->scratch, trials->leader ? &trials->leader->latest : NULL);
        if (!adopt_globals(trials, &trials->latest) &&
            (shields == shielded->count || !trials_may_go_on(trials)))
            return &trials->latest;
        if (!trials->leader) continue;
        trials_keep(trials->leader, &trials->leader->previous);
        trials_run(trials->leader, strategy_again);
    }
}

void trials_keep(Trials *trials, Script *script) {
    script->count = 0;
    FOR_EACH (value, &trials->answers) VEC_PUSH(trials->arena, script, bits_copy(trials->arena, *value));
}

bool trials_may_go_on(const Trials *trials) { return trials->work < STEPS_FOR_ALL_RUNS; }

bool target_is_settled(const Setting *setting, const Run *target) {
    if (run_has_ended(target)) return true;
    if (!setting->claim->trial_steps || target->ending != END_OUT_OF_STEPS) return false;
    /* The steps may have run out while the last one was compared. */
    for (uint32_t i = 0; i + 1 < target->happenings.count; i++)
        if (target->happenings.items[i].fault.gap.bits) return true;
    return false;
}

Run trials_show_best(Trials *trials, const Run *leader) {
    trials->strategy = strategy_repeat;
    trials->latest = (Run){0};
    return run_once(trials, trials->arena, leader);
}

Bits strategy_default(Trials *trials, const Choice *choice) {
    (void)trials;
    return choice->value;
}

Bits strategy_repeat(Trials *trials, const Choice *choice) {
    return nth_answer(&trials->best, trials->answers.count, choice);
}
