#include "workflows/triage/triage.h"

#include "workflows/triage/evidence.h"
#include "workflows/triage/known.h"
#include "workflows/triage/ordinary.h"

const char *input_need_name(InputNeed need) {
    static const char *const names[] = {"ordinary", "poison", "undef"};
    return names[need];
}

static bool looks_known(Arena *arena, const Counterexample *example) {
    for (const KnownRow *row = known_rows; row->kind.label; row++)
        if (row->shows_in(arena, example)) return true;
    return false;
}

static const KnownKind *known_kind(Arena *arena, const CheckOptions *options, const KnownRow *conceded,
                                   const Counterexample **example);

/* Whether the mismatch is gone once the kind is conceded, and only known ones are found then. One of another
 * kind takes the place of `*example`, if it shows on the pair itself. */
static bool is_only_fault(Arena *arena, const KnownRow *row, const CheckOptions *options, bool may_be_two,
                          const Counterexample **example) {
    const Counterexample *first = *example;
    PairCopy copy;
    if (!pair_copy(arena, first->source.function, first->target.function, &copy)) return false;
    concede_kind(row, first, &copy);
    const Function *source = copy.functions[SIDE_SOURCE], *target = copy.functions[SIDE_TARGET];
    Scenario scenario = scenario_for_copy(arena, &copy, &first->scenario);
    Replay replay = replay_scenario(arena, source, target, &scenario, steps_for_replay(first));
    const Counterexample *other = arena_copy(arena, &replay.counterexample, 1, sizeof *other);
    if (replay.status != REPLAY_CONFIRMED) {
        Verdict verdict = check_pair(arena, source, target, options);
        if (verdict.outcome != OUTCOME_INVALID) return true;
        other = verdict.counterexample;
    }
    if (may_be_two && known_kind(arena, options, row, &other)) return true;
    scenario = scenario_for_original(arena, &copy, &other->scenario);
    other = replayed_on(arena, first, &scenario, options);
    if (other && !looks_known(arena, other)) *example = other;
    return false;
}

/* One step may commit two known kinds: `conceded` is the first, or NULL. */
static const KnownKind *known_kind(Arena *arena, const CheckOptions *options, const KnownRow *conceded,
                                   const Counterexample **example) {
    for (const KnownRow *row = known_rows; row->kind.label; row++)
        if (row != conceded && row->shows_in(arena, *example) &&
            (!row->concede || is_only_fault(arena, row, options, !conceded, example)))
            return &row->kind;
    return NULL;
}

Triage triage_verdict(Arena *arena, const CheckOptions *options, Verdict *verdict) {
    CheckOptions again = options_for_recheck(options, verdict);
    Triage triage = {0};
    const Counterexample *example = verdict->counterexample;
    if (scenario_need(&example->scenario) != NEEDS_ORDINARY_VALUES) {
        const Counterexample *found = on_ordinary_values(arena, example, &again, &triage.need_is_proved);
        if (found) example = found;
    }
    verdict->counterexample = example;
    triage.known = known_kind(arena, &again, NULL, &verdict->counterexample);
    if (verdict->counterexample != example) {
        const Counterexample *plainer = with_ordinary_values(arena, verdict->counterexample, &again);
        if (plainer && !looks_known(arena, plainer)) verdict->counterexample = plainer;
    }
    triage.need = scenario_need(&verdict->counterexample->scenario);
    triage.place = mismatch_debug_line(arena, verdict->counterexample);
    return triage;
}
