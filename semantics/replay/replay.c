#include "semantics/replay/replay.h"

#include "semantics/replay/source_search.h"
#include "semantics/replay/target_search.h"

static Replay confirm(Trials *source, Trials *target) {
    Replay replay = search_target(target);
    if (replay.status != REPLAY_CONFIRMED) return replay;
    const Setting *setting = target->setting;
    uint32_t object_count = setting->scenario.objects.count;
    Run target_run = trials_show_best(target);
    replay = search_source(source, &target_run);
    if (replay.status != REPLAY_CONFIRMED) return replay;
    Counterexample *example = &replay.counterexample;
    example->scenario = setting->scenario;
    example->source = trials_show_best(source);
    /* The globals that only the source touches have moved the ids of the target's allocas. */
    example->target = setting->scenario.objects.count == object_count ? target_run : trials_show_best(target);
    /* The verdict rests on the very runs that are shown. */
    if (!run_has_ended(&example->source) || !run_has_ended(&example->target) ||
        !distance_from_source(setting, &example->source, &example->target))
        return (Replay){.status = REPLAY_INCONCLUSIVE, .reason = "the runs could not be repeated"};
    describe_mismatch(setting, example);
    return replay;
}

Replay replay_claim(Arena *arena, const Function *source, const Function *target, const Claim *claim) {
    if (claim->scenario.starts_program)
        return (Replay){.status = REPLAY_INCONCLUSIVE, .reason = "a claim about the start of a program"};
    Setting setting = setting_of(arena, claim);
    Trials source_trials = {.arena = arena, .setting = &setting, .function = source};
    Trials target_trials = {.arena = arena, .setting = &setting, .function = target};
    Replay replay = confirm(&source_trials, &target_trials);
    arena_free(&source_trials.scratch);
    arena_free(&target_trials.scratch);
    return replay;
}
