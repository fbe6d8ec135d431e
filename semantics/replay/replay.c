#include "semantics/replay/replay.h"

#include "semantics/replay/chance.h"
#include "semantics/replay/describe.h"
#include "semantics/replay/source_search.h"
#include "semantics/replay/target_search.h"

enum { MAX_PAIRINGS = 8, MAX_GUESSES = 32, PAIRED_ROOM = 1 << 20 };

static Replay inconclusive(const char *reason) {
    return (Replay){.status = REPLAY_INCONCLUSIVE, .reason = reason};
}

/* The verdict rests on the very runs that are shown. */
static Replay show(Trials *source, Trials *target, Replay replay) {
    Setting *setting = source->setting;
    Counterexample *example = &replay.counterexample;
    example->scenario = setting->scenario;
    example->source = trials_show_best(source, NULL);
    example->target = trials_show_best(target, &example->source);
    if (!run_has_ended(&example->source) || !run_has_ended(&example->target))
        return inconclusive("the runs could not be repeated");
    Comparison comparison = compare_runs(source->arena, setting, &example->source, &example->target);
    if (!comparison.distance || comparison.doubt) return inconclusive("the runs could not be repeated");
    bool is_vouched_for = example->source_choices == SOURCE_CHOICES_REFUTED_BY_SOLVER;
    const char *doubt = is_vouched_for && setting->claim->is_approximate
                            ? doubt_chance(source, target, example, &comparison)
                            : NULL;
    if (doubt) return inconclusive(doubt);
    describe_mismatch(source->arena, setting, &comparison, example);
    return replay;
}

/* Holds the target's kept run against all that the source may do. */
static Replay refute(Trials *source, Trials *target) {
    Replay replay = search_source(source, target);
    return replay.status == REPLAY_CONFIRMED ? show(source, target, replay) : replay;
}

/* The claim's observations are only hints, so any run of the target that differs will do. */
static Replay refute_any(Trials *source, Trials *target, Replay outcome) {
    for (uint32_t attempt = 0; attempt < MAX_GUESSES && trials_may_go_on(source) && trials_may_go_on(target);
         attempt++) {
        const Run *leader = trials_run(source, strategy_default);
        const Run *run = guess_target(target, attempt);
        if (!run->choices.count) break;
        if (!run_has_ended(leader) || !run_has_ended(run) ||
            !compare_runs(&target->scratch, source->setting, leader, run).distance)
            continue;
        trials_keep(target, &target->best);
        Replay replay = refute(source, target);
        if (replay.status == REPLAY_CONFIRMED) return replay;
    }
    return outcome;
}

static Replay confirm(Trials *source, Trials *target) {
    bool is_approximate = source->setting->claim->is_approximate;
    trials_run(source, strategy_default);
    Replay replay = search_target(target);
    if (replay.status == REPLAY_CONFIRMED || is_approximate) replay = refute(source, target);
    if (replay.status == REPLAY_CONFIRMED || !is_approximate || source->setting->unpaired[0]) return replay;
    return refute_any(source, target, replay);
}

/* Gives two objects that met in one place the same id and address. False if none did. */
static bool pair_objects(Arena *arena, Setting *setting, const Module *module) {
    if (!setting->unpaired[0]) return false;
    uint32_t width = layout_pointer(&module->layout, 0).width;
    uint64_t base = (UINT64_C(3) << (width < 48 ? width : 48)) / 8;
    Object object = {.address = base + (uint64_t)setting->scenario.objects.count * PAIRED_ROOM,
                     .makers = {setting->unpaired[0], setting->unpaired[1]}};
    VEC_PUSH(arena, &setting->scenario.objects, object);
    setting->unpaired[0] = setting->unpaired[1] = NULL;
    setting->consensus.answers = (IntMap){0};
    return true;
}

static Replay replay_in(Arena *arena, const Function *source, const Function *target, Setting *setting) {
    Replay replay;
    uint32_t pairings = 0;
    do {
        Trials source_trials = {.arena = arena, .setting = setting, .function = source};
        Trials target_trials = {
            .arena = arena, .setting = setting, .function = target, .leader = &source_trials};
        replay = confirm(&source_trials, &target_trials);
        arena_free(&source_trials.scratch);
        arena_free(&target_trials.scratch);
    } while (replay.status != REPLAY_CONFIRMED && pairings++ < MAX_PAIRINGS &&
             pair_objects(arena, setting, source->global.module));
    return replay;
}

Replay replay_claim(Arena *arena, const Function *source, const Function *target, const Claim *claim) {
    if (claim->scenario.starts_program) return inconclusive("a claim about the start of a program");
    Setting setting = setting_of(arena, claim);
    Replay replay = replay_in(arena, source, target, &setting);
    if (replay.status == REPLAY_CONFIRMED || !claim->is_approximate || !claim->scenario.deeds.count)
        return replay;
    /* What a deed did may be all that is in doubt, and callees that do nothing are as legal. */
    setting = setting_of(arena, claim);
    setting.scenario.deeds.count = 0;
    Replay idle = replay_in(arena, source, target, &setting);
    return idle.status == REPLAY_CONFIRMED ? idle : replay;
}
