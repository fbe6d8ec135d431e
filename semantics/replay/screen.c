#include "semantics/replay/screen.h"

#include "semantics/replay/trial.h"

/* What a run costs beside its steps. */
enum { STEPS_FOR_A_START = 64, STEPS_FOR_A_HAPPENING = 16, STEPS_FOR_A_BYTE = 2 };

typedef struct {
    Arena *arena;
    Scenario scenario;
    IntMap is_listed; /* a set of hashes of places */
} Spelling;

static bool is_new_place(Spelling *spelling, const PlacedByte *place) {
    uint64_t key = hash_combine(place->object, place->offset);
    if (intmap_get(&spelling->is_listed, key)) return false;
    intmap_put(spelling->arena, &spelling->is_listed, key, true);
    return true;
}

static void spell_byte(Spelling *spelling, PlacedByte place) {
    if (place.object == NO_OBJECT || place.object > spelling->scenario.objects.count) return;
    place.byte = pattern_byte(spelling->scenario.objects.items[place.object - 1].pattern, place.offset);
    if ((place.byte.data || place.byte.object) && is_new_place(spelling, &place))
        VEC_PUSH(spelling->arena, &spelling->scenario.memory, place);
}

/* A byte that only one side writes counts with what it held. */
static Scenario spell_out(Arena *arena, const Scenario *scenario, const Run *source, const Run *target) {
    Spelling spelling = {.arena = arena, .scenario = *scenario};
    Scenario *spelled = &spelling.scenario;
    spelled->memory.capacity = spelled->memory.count;
    FOR_EACH (placed, &scenario->memory) is_new_place(&spelling, placed);
    const Run *runs[] = {source, target};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const Observation *other = &runs[!i]->seen;
        FOR_EACH (placed, &runs[i]->read) spell_byte(&spelling, *placed);
        FOR_EACH (placed, &runs[i]->seen.written)
            if (!find_byte(other->written.items, other->written.count, placed))
                spell_byte(&spelling, *placed);
    }
    FOR_EACH (happening, &target->happenings) spell_byte(&spelling, happening->fault.source_byte);
    spelled->objects.items =
        arena_copy(arena, scenario->objects.items, scenario->objects.count, sizeof(Object));
    spelled->objects.capacity = spelled->objects.count;
    FOR_EACH (object, &spelled->objects) object->pattern = NULL;
    uint32_t events = source->event_count > target->event_count ? source->event_count : target->event_count;
    spelled->deeds.count = spelled->deeds.capacity = 0;
    FOR_EACH (deed, &scenario->deeds)
        if (deed->site || deed->event < events) VEC_PUSH(arena, &spelled->deeds, *deed);
    return *spelled;
}

/* Undef and frozen poison that are zero hide many faults. */
static Bits strategy_random(Trials *trials, const Choice *choice) {
    if (choice->kind == CHOICE_STACK_ADDRESS) return choice->value;
    return bits_random(&trials->scratch, choice->value.width, &trials->random);
}

/* Objects that are yet to be paired are no reason to give up, since a replay pairs them. */
static bool is_promising(const Comparison *comparison) {
    FOR_EACH (difference, &comparison->differences)
        if (difference->gap.unpaired[0]) return true;
    return comparison->distance && !comparison->doubt;
}

static uint64_t overhead_of(const Run *run) {
    return STEPS_FOR_A_START + (uint64_t)STEPS_FOR_A_HAPPENING * run->happenings.count +
           (uint64_t)STEPS_FOR_A_BYTE * run->seen.written.count;
}

static ScreenResult screen_target(Trials *target, Strategy strategy) {
    const Run *run = trials_run(target, strategy), *leader = &target->leader->latest;
    target->work += overhead_of(run);
    if (!run_has_ended(leader)) return SCREEN_SHOWS_NOTHING;
    if (!target_is_settled(target->setting, run))
        return run->ending == END_OUT_OF_STEPS && !leader->cycle_has_events ? SCREEN_WANTS_STEPS
                                                                            : SCREEN_SHOWS_NOTHING;
    Comparison comparison = compare_runs(&target->scratch, target->setting, leader, run);
    return is_promising(&comparison) && !run->estimate ? SCREEN_DIFFERS : SCREEN_SHOWS_NOTHING;
}

static ScreenResult screen(Trials *source, Trials *target) {
    const Run *run = trials_run(source, strategy_default);
    source->work += overhead_of(run);
    if (run->estimate || run->licence || run->punned || (run->doubt && !run->sure_happenings))
        return SCREEN_SHOWS_NOTHING;
    if (run->ending == END_OUT_OF_STEPS) return SCREEN_WANTS_STEPS;
    if (run->ending == END_UNDEFINED || run->ending == END_UNSUPPORTED) return SCREEN_SHOWS_NOTHING;
    ScreenResult result = screen_target(target, strategy_default);
    bool has_choices = target->latest.choices.count > run->choices.count;
    return result == SCREEN_SHOWS_NOTHING && has_choices ? screen_target(target, strategy_random) : result;
}

Screening screen_scenario(Arena *arena, const Function *source, const Function *target,
                          const Scenario *scenario, uint64_t max_steps, double deadline) {
    Claim claim = {.scenario = *scenario, .looks = 1, .is_approximate = true, .trial_steps = max_steps};
    Setting setting = setting_of(arena, &claim);
    Trials leader = {.arena = arena, .setting = &setting, .function = source, .deadline = deadline};
    Trials follower = {
        .arena = arena, .setting = &setting, .function = target, .leader = &leader, .deadline = deadline};
    Screening screening = {.result = screen(&leader, &follower)};
    const Run *run = &leader.latest;
    if (run->ending != END_UNDEFINED) screening.steps = run->toil > run->steps ? run->toil : run->steps;
    screening.work = leader.work + follower.work + scenario->deeds.count;
    if (screening.result == SCREEN_DIFFERS)
        screening.scenario = spell_out(arena, &setting.scenario, &leader.latest, &follower.latest);
    arena_free(&leader.scratch);
    arena_free(&follower.scratch);
    return screening;
}
