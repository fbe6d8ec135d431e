#include "semantics/lowering/trial_record.h"

enum { REPLAY_STEPS = 1 << 20, ATTEMPTS = 4 };

static bool may_try(const Subject *subject, Arena *arena) {
    return !subject->signature.obstacle && !subject->lowering->assembly->obstacle &&
           subject->entry != NO_STATEMENT && !flat_obstacle(arena, subject->function);
}

static const MachineExample *attempt(Arena *results, Trial *trial) {
    trial_run_source(trial);
    return trial->marks.count ? trial_run_machine(results, trial) : NULL;
}

/* The input says nothing of undefined flags, and may have callees write what they must leave alone. */
const MachineExample *trial_run(Arena *results, Subject *subject, const TrialInput *input) {
    Arena lasting = {0}, arena = {0};
    TrialAnswers answers = {.arena = &lasting, .input = input};
    IntMap signatures = {0};
    const MachineExample *example = NULL;
    for (uint32_t i = 0; i < ATTEMPTS && !example && may_try(subject, &arena); i++) {
        Trial trial = {.arena = &arena,
                       .subject = subject,
                       .answers = &answers,
                       .signatures = &signatures,
                       .is_quiet = i >= ATTEMPTS / 2,
                       .seed = i,
                       .most_steps = REPLAY_STEPS};
        example = attempt(results, &trial);
        if (!trial.marks.count || trial.steps >= trial.most_steps) break;
        arena_reset(&arena);
    }
    arena_free(&arena);
    arena_free(&lasting);
    return example;
}

const MachineExample *trial_search(Arena *results, Subject *subject, uint32_t first, uint32_t count) {
    Arena lasting = {0}, arena = {0};
    const TrialConstants *constants =
        may_try(subject, &lasting) ? trial_constants(&lasting, subject->function) : NULL;
    IntMap signatures = {0};
    const MachineExample *example = NULL;
    for (uint32_t number = first; constants && !example && number - first < count &&
                                  !meter_has_passed(subject->meter, subject->deadline);
         number++) {
        Drawer *drawer = trial_drawer(&arena, constants, number);
        TrialInput input = trial_drawn_input(drawer);
        TrialAnswers answers = {.arena = &arena, .input = &input, .drawer = drawer};
        Trial trial = {.arena = &arena,
                       .subject = subject,
                       .answers = &answers,
                       .signatures = &signatures,
                       .is_quiet = number / 4 % 2 == number % 2,
                       .seed = number,
                       .most_steps = trial_drawn_steps(drawer)};
        example = attempt(results, &trial);
        arena_reset(&arena);
    }
    arena_free(&arena);
    arena_free(&lasting);
    return example;
}
