#include "workflows/triage/ordinary.h"

#include "workflows/triage/evidence.h"

enum { RECHECK_SHARE = 4, SPARE_STEPS = 10000 };
static const double least_recheck_seconds = 0.5;

CheckOptions options_for_recheck(const CheckOptions *options, const Verdict *first) {
    CheckOptions again = *options;
    double wanted = 2 * first->seconds > least_recheck_seconds ? 2 * first->seconds : least_recheck_seconds;
    again.timeout = options->timeout / RECHECK_SHARE < wanted ? options->timeout / RECHECK_SHARE : wanted;
    again.work = (options->work + RECHECK_SHARE - 1) / RECHECK_SHARE;
    again.finds_fix = again.explains = false;
    return again;
}

uint64_t steps_for_replay(const Counterexample *example) {
    return 2 * (example->source.steps + example->target.steps) + SPARE_STEPS;
}

/* A change that rests on all the uses of such a variable may know what it holds. */
static bool reads_private_variable(const Run *run) {
    FOR_EACH (placed, &run->read) {
        const Value *origin = run->object_origins.items[placed->object - 1];
        const Global *global = origin ? as_global(origin) : NULL;
        if (global && global_is_local(global) && !global->is_constant) return true;
    }
    return false;
}

const Counterexample *replayed_on(Arena *arena, const Counterexample *example, const Scenario *scenario,
                                  const CheckOptions *options) {
    Replay replay = replay_scenario(arena, example->source.function, example->target.function, scenario,
                                    steps_for_replay(example));
    const Counterexample *found = &replay.counterexample;
    if (replay.status != REPLAY_CONFIRMED ||
        (options->may_be_interprocedural &&
         (reads_private_variable(&found->source) || reads_private_variable(&found->target))))
        return NULL;
    return arena_copy(arena, found, 1, sizeof *found);
}

/* Gives the values that stand in for poison and undef: the same number each time, or else random ones. */
typedef struct {
    Arena *arena;
    int64_t number;
    bool is_random;
    Random random;
} Filling;

static Bits next_filler(Filling *filling, uint32_t width) {
    return filling->is_random ? bits_random_edgy(filling->arena, width, &filling->random)
                              : bits_from_i64(filling->arena, width, filling->number);
}

static Datum filled_datum(Filling *filling, Datum datum) {
    datum.lanes = arena_copy(filling->arena, datum.lanes, datum.count, sizeof *datum.lanes);
    for (Lane *lane = datum.lanes; lane < datum.lanes + datum.count; lane++)
        if (lane->state != LANE_DEFINED)
            *lane = (Lane){.bits = lane->bits.width ? next_filler(filling, lane->bits.width) : lane->bits,
                           .space = lane->space};
    return datum;
}

static PlacedByte *filled_bytes(Filling *filling, const PlacedByte *bytes, uint32_t count) {
    PlacedByte *copy = arena_copy(filling->arena, bytes, count, sizeof *bytes);
    for (uint32_t i = 0; i < count; i++) {
        Byte old = copy[i].byte;
        if (!old.poison) continue;
        uint64_t filler = next_filler(filling, 8).word;
        copy[i].byte = (Byte){.data = (uint8_t)((old.data & ~old.poison) | (filler & old.poison))};
    }
    return copy;
}

/* Each list gets items of its own, with no room to spare. */
#define OWN_ITEMS(vec, copy) ((vec)->items = (copy), (vec)->capacity = (vec)->count)
#define COPY_ITEMS(arena, vec) \
    OWN_ITEMS(vec, arena_copy(arena, (vec)->items, (vec)->count, sizeof *(vec)->items))

static Scenario filled_scenario(Filling *filling, Scenario scenario) {
    COPY_ITEMS(filling->arena, &scenario.arguments);
    COPY_ITEMS(filling->arena, &scenario.variadic_arguments);
    COPY_ITEMS(filling->arena, &scenario.objects);
    COPY_ITEMS(filling->arena, &scenario.deeds);
    FOR_EACH (argument, &scenario.arguments) *argument = filled_datum(filling, *argument);
    FOR_EACH (argument, &scenario.variadic_arguments) *argument = filled_datum(filling, *argument);
    OWN_ITEMS(&scenario.memory, filled_bytes(filling, scenario.memory.items, scenario.memory.count));
    FOR_EACH (deed, &scenario.deeds) {
        deed->result = filled_datum(filling, deed->result);
        OWN_ITEMS(&deed->writes, filled_bytes(filling, deed->writes.items, deed->writes.count));
    }
    return scenario;
}

const Counterexample *with_ordinary_values(Arena *arena, const Counterexample *example,
                                           const CheckOptions *options) {
    static const int64_t numbers[] = {0, 1, -1};
    enum { RANDOM_TRIES = 3 };
    if (scenario_need(&example->scenario) == NEEDS_ORDINARY_VALUES) return example;
    for (uint32_t i = 0; i < COUNT_OF(numbers) + RANDOM_TRIES; i++) {
        bool is_random = i >= COUNT_OF(numbers);
        Filling filling = {arena, is_random ? 0 : numbers[i], is_random, {i}};
        Scenario scenario = filled_scenario(&filling, example->scenario);
        const Counterexample *found = replayed_on(arena, example, &scenario, options);
        if (found) return found;
    }
    return NULL;
}

/* The options rule out poison in the arguments alone. This makes the source promise the same of the rest. */
static void promise_defined_inputs(Arena *arena, Function *function) {
    Metadata *nothing = arena_copy(arena, &(Metadata){.kind = METADATA_TUPLE}, 1, sizeof *nothing);
    FOR_EACH (block, &function->blocks)
        for (Instruction *inst = (*block)->first; inst; inst = inst->next) {
            if (inst->opcode == OP_LOAD && !as_op(operand(inst, 0), OP_ALLOCA))
                VEC_PUSH(arena, &inst->metadata, (Attachment){STR("noundef"), nothing});
            if (inst->call && !inst_intrinsic(inst) && inst->value.type->kind != TYPE_VOID)
                attrs_put(arena, &inst->call->result_attrs, (Attr){.kind = ATTR_NOUNDEF});
        }
}

const Counterexample *on_ordinary_values(Arena *arena, const Counterexample *example,
                                         const CheckOptions *options, bool *is_proved) {
    const Function *source = example->source.function, *target = example->target.function;
    const Counterexample *found = with_ordinary_values(arena, example, options);
    if (found) return found;
    CheckOptions plain = *options;
    plain.no_poison_inputs = plain.no_undef_inputs = true;
    bool has_vague_argument = false;
    FOR_EACH (argument, &example->scenario.arguments)
        has_vague_argument |= datum_holds(*argument, LANE_POISON) || datum_holds(*argument, LANE_UNDEF);
    if (has_vague_argument) {
        Verdict verdict = check_pair(arena, source, target, &plain);
        *is_proved = verdict.outcome == OUTCOME_VALID;
        if (verdict.outcome != OUTCOME_INVALID) return NULL;
        found = with_ordinary_values(arena, verdict.counterexample, options);
    }
    PairCopy copy;
    if (found || !pair_copy(arena, source, target, &copy)) return found;
    promise_defined_inputs(arena, copy.functions[SIDE_SOURCE]);
    Verdict verdict = check_pair(arena, copy.functions[SIDE_SOURCE], copy.functions[SIDE_TARGET], &plain);
    if (verdict.outcome != OUTCOME_INVALID) return NULL;
    Scenario scenario = scenario_for_original(arena, &copy, &verdict.counterexample->scenario);
    found = replayed_on(arena, example, &scenario, options);
    return found ? with_ordinary_values(arena, found, options) : NULL;
}
