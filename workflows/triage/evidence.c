#include "workflows/triage/evidence.h"

#include "workflows/data.h"
#include "workflows/slice.h"

bool datum_holds(Datum datum, LaneState state) {
    for (uint32_t i = 0; i < datum.count; i++)
        if (datum.lanes[i].state == state) return true;
    return false;
}

static bool scenario_holds(const Scenario *scenario, LaneState state) {
    bool holds = false;
    FOR_EACH (argument, &scenario->arguments) holds |= datum_holds(*argument, state);
    FOR_EACH (argument, &scenario->variadic_arguments) holds |= datum_holds(*argument, state);
    FOR_EACH (deed, &scenario->deeds) {
        holds |= datum_holds(deed->result, state);
        FOR_EACH (placed, &deed->writes) holds |= state == LANE_POISON && placed->byte.poison;
    }
    FOR_EACH (placed, &scenario->memory) holds |= state == LANE_POISON && placed->byte.poison;
    return holds;
}

InputNeed scenario_need(const Scenario *scenario) {
    if (scenario_holds(scenario, LANE_UNDEF)) return NEEDS_UNDEF;
    return scenario_holds(scenario, LANE_POISON) ? NEEDS_POISON : NEEDS_ORDINARY_VALUES;
}

static bool differs_in_bytes(const Counterexample *example) {
    return example->kind == KIND_MEMORY || (example->kind == KIND_CALL && example->call_fault == CALL_MEMORY);
}

/* The lane of the result or of a call's argument that differs, or NULL. */
static const Lane *differing_lane(const Counterexample *example, const Run *run, const Happening *happening) {
    Datum datum = {0};
    if (example->kind == KIND_VALUE || example->kind == KIND_POISON) datum = run->seen.result;
    if (example->kind == KIND_CALL && example->call_fault == CALL_ARGUMENT && happening &&
        example->argument < happening->arguments.count)
        datum = happening->arguments.items[example->argument];
    return example->lane < datum.count ? &datum.lanes[example->lane] : NULL;
}

static uint32_t last_store_of(Arena *arena, const Counterexample *example, const Run *run, PlacedByte byte) {
    if (!differs_in_bytes(example) || !byte.object) return NO_STEP;
    Dependencies dependencies = dependencies_of(arena, &example->scenario, run);
    return last_store_to(&dependencies, byte.object, byte.offset);
}

uint32_t step_at_fault(Arena *arena, const Counterexample *example) {
    const Run *target = &example->target;
    uint32_t step = step_that_made(target, example->poison);
    if (step == NO_STEP) step = last_store_of(arena, example, target, example->target_byte);
    if (step != NO_STEP || !target->trace.count) return step;
    Dependencies dependencies = dependencies_of(arena, &example->scenario, target);
    step = step_of_happening(&dependencies, example->target_happening);
    if (step != NO_STEP) return step;
    step = target->trace.count - 1;
    bool returns_it = example->kind >= KIND_POISON && example->kind <= KIND_VALUE;
    return returns_it && dependencies.inputs[step].count ? dependencies.inputs[step].items[0] : step;
}

const Instruction *instruction_at_fault(Arena *arena, const Counterexample *example) {
    const Instruction *origin = example->poison ? as_instruction(example->poison->value) : NULL;
    if (origin) return origin;
    /* What the target left out has its place in the source alone. */
    if (example->source_happening && !example->target_happening) return example->source_happening->inst;
    uint32_t store = last_store_of(arena, example, &example->source, example->source_byte);
    if (store != NO_STEP && last_store_of(arena, example, &example->target, example->target_byte) == NO_STEP)
        return example->source.trace.items[store].inst;
    uint32_t step = step_at_fault(arena, example);
    return step == NO_STEP ? NULL : example->target.trace.items[step].inst;
}

bool mismatch_is_poison(const Counterexample *example) {
    if (example->kind == KIND_UB) return example->target.why && strstr(example->target.why, "poison");
    if (differs_in_bytes(example))
        return !example->differs_in_freeing &&
               (example->target_byte.byte.poison & ~example->source_byte.byte.poison);
    const Lane *lane = differing_lane(example, &example->target, example->target_happening);
    return lane && lane->state == LANE_POISON;
}

bool source_leaves_undef(const Counterexample *example) {
    return example->kind == KIND_MEMORY && byte_is_left_undef(&example->source.seen, &example->source_byte);
}

bool source_meets_poison(const Counterexample *example) {
    FOR_EACH (step, &example->source.trace) {
        if (datum_holds(step->result, LANE_POISON)) return true;
        FOR_EACH (operand, &step->inst->operands)
            if ((*operand)->kind == VALUE_POISON) return true;
    }
    return scenario_holds(&example->scenario, LANE_POISON);
}

/* The pointer that a step gives, or else the one that it accesses. */
static Lane pointer_of(const Step *step) {
    bool gives_pointer = step->inst->value.type->kind == TYPE_POINTER && step->result.count;
    return gives_pointer ? step->result.lanes[0] : step->address;
}

/* An alloca has another id in each run, so only a global or no object at all tells that it is not the same.
 */
static bool meets_other_provenance(Arena *arena, const Counterexample *example, ObjectId *object) {
    IntMap objects = {0};
    FOR_EACH (step, &example->source.trace) {
        Lane lanes[] = {pointer_of(step), step->address};
        for (size_t i = 0; i < COUNT_OF(lanes); i++)
            if (lanes[i].object) intmap_put(arena, &objects, bits_word(lanes[i].bits, 0), lanes[i].object);
    }
    FOR_EACH (step, &example->target.trace) {
        Lane lanes[] = {pointer_of(step), step->address};
        for (size_t i = 0; i < COUNT_OF(lanes); i++) {
            Lane lane = lanes[i];
            uint64_t before = intmap_get(&objects, bits_word(lane.bits, 0));
            const Object *placed = run_object(&example->target, lane.object);
            if (!lane.bits.width || lane.state != LANE_DEFINED || !before || before == lane.object ||
                (placed && !placed->global.size))
                continue;
            *object = lane.object;
            return true;
        }
    }
    return false;
}

bool mismatch_is_provenance(Arena *arena, const Counterexample *example, ObjectId *object) {
    if (example->kind == KIND_UB || mismatch_is_poison(example))
        return meets_other_provenance(arena, example, object);
    if (differs_in_bytes(example)) {
        Byte before = example->source_byte.byte, after = example->target_byte.byte;
        *object = after.object;
        return before.object && before.object != after.object && before.data == after.data;
    }
    const Lane *before = differing_lane(example, &example->source, example->source_happening);
    const Lane *after = differing_lane(example, &example->target, example->target_happening);
    if (!before || !after) return false;
    *object = after->object;
    return before->object && before->object != after->object && bits_equal(before->bits, after->bits);
}
