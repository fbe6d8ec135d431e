#include "semantics/replay/replay.h"

#include "semantics/replay/chance.h"
#include "semantics/replay/describe.h"
#include "semantics/replay/source_search.h"
#include "semantics/replay/target_search.h"

enum { MAX_PAIRINGS = 8, MAX_GUESSES = 32, SPARE_STRIDE = 1 << 20, ARGUMENT_ROOM = 64 };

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
    if (!run_has_ended(&example->source) || !target_is_settled(setting, &example->target))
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
        if (!run_has_ended(leader) || !target_is_settled(source->setting, run) ||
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
    Replay replay =
        source->setting->claim->trial_steps ? inconclusive("nothing is claimed") : search_target(target);
    if (replay.status == REPLAY_CONFIRMED || is_approximate) replay = refute(source, target);
    if (replay.status == REPLAY_CONFIRMED || !is_approximate || source->setting->unpaired[0]) return replay;
    return refute_any(source, target, replay);
}

/* For the next object, away from where runs place theirs. */
static uint64_t spare_address(const Scenario *scenario, const Module *module) {
    uint32_t width = layout_pointer(&module->layout, 0).width;
    return (UINT64_C(3) << (width < 48 ? width : 48)) / 8 + (uint64_t)scenario->objects.count * SPARE_STRIDE;
}

/* Gives two objects that met in one place the same id and address. False if none did. */
static bool pair_objects(Arena *arena, Setting *setting, const Module *module) {
    if (!setting->unpaired[0]) return false;
    Object object = {.address = spare_address(&setting->scenario, module),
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

Replay replay_scenario(Arena *arena, const Function *source, const Function *target, const Scenario *scenario,
                       uint64_t max_steps) {
    Claim claim = {.scenario = *scenario, .looks = 1, .is_approximate = true, .trial_steps = max_steps};
    Setting setting = setting_of(arena, &claim);
    return replay_in(arena, source, target, &setting);
}

/* What a deed did may be all that is in doubt, and callees that do nothing are as legal. */
static bool drop_deeds(Arena *arena, const Function *source, Scenario *scenario) {
    (void)arena, (void)source;
    scenario->deeds.count = 0;
    return true;
}

/* The encoder may have taken for one event a body whose own calls show the difference. */
static bool let_callees_read(Arena *arena, const Function *source, Scenario *scenario) {
    (void)arena, (void)source;
    scenario->callees_read = true;
    return true;
}

static bool can_be_accessed(const Scenario *scenario, Lane pointer) {
    const Object *object = pointer.object ? &scenario->objects.items[pointer.object - 1] : NULL;
    return object && !object->is_freed && !object->is_read_only &&
           pointer.bits.word - object->address < object->size;
}

static bool is_free_room(const Scenario *scenario, const Object *room) {
    FOR_EACH (object, &scenario->objects)
        if (room->address - object->address < object->size || object->address - room->address < room->size)
            return false;
    return true;
}

static bool is_callee(const Function *function, const Value *value) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst->call && call_callee(inst) == value) return true;
    return false;
}

/* A deed may access an argument that points to no bytes, and is then left undone. This gives each some. */
static bool give_room(Arena *arena, const Function *source, Scenario *scenario) {
    uint32_t known = scenario->objects.count;
    Datum *arguments = arena_copy(arena, scenario->arguments.items, scenario->arguments.count, sizeof(Datum));
    scenario->arguments.items = arguments;
    for (uint32_t i = 0; i < scenario->arguments.count && i < source->arguments.count; i++) {
        const Value *argument = &source->arguments.items[i]->value;
        Object room = {.address = spare_address(scenario, source->global.module),
                       .size = ARGUMENT_ROOM,
                       .is_on_heap = true};
        if (argument->type->kind != TYPE_POINTER || argument->type->address_space ||
            is_callee(source, argument) || can_be_accessed(scenario, arguments[i].lanes[0]) ||
            !is_free_room(scenario, &room))
            continue;
        Lane pointer = {.object = scenario->objects.count + 1,
                        .bits = bits_from_u64(arena, arguments[i].lanes[0].bits.width, room.address)};
        if (pointer.bits.word != room.address) continue;
        VEC_PUSH(arena, &scenario->objects, room);
        arguments[i].lanes = arena_copy(arena, &pointer, 1, sizeof pointer);
    }
    return scenario->objects.count > known;
}

Replay replay_claim(Arena *arena, const Function *source, const Function *target, const Claim *claim) {
    /* Any scenario will do that shows a difference. Each of these gives false if it changes nothing. */
    static bool (*const variations[])(Arena *, const Function *, Scenario *) = {drop_deeds, give_room,
                                                                                let_callees_read};
    if (claim->scenario.starts_program) return inconclusive("a claim about the start of a program");
    Setting setting = setting_of(arena, claim);
    Replay replay = replay_in(arena, source, target, &setting);
    if (!claim->is_approximate || !claim->scenario.deeds.count) return replay;
    for (size_t i = 0; replay.status != REPLAY_CONFIRMED && i < COUNT_OF(variations); i++) {
        setting = setting_of(arena, claim);
        if (!variations[i](arena, source, &setting.scenario)) continue;
        Replay other = replay_in(arena, source, target, &setting);
        /* The solver vouched for no scenario but its own. */
        if (other.status == REPLAY_CONFIRMED &&
            other.counterexample.source_choices != SOURCE_CHOICES_REFUTED_BY_SOLVER)
            replay = other;
    }
    return replay;
}
