#include "workflows/slice.h"

#include "workflows/data.h"

const Type *step_type(const Step *step) {
    const Instruction *inst = step->inst;
    bool shows_operand = inst->value.type->kind == TYPE_VOID && inst->operands.count;
    return shows_operand ? inst_operand(inst, 0)->type : inst->value.type;
}

bool step_is_decision(const Step *step) {
    Opcode opcode = step->inst->opcode;
    return opcode == OP_SWITCH || opcode == OP_INDIRECTBR ||
           (opcode == OP_BR && step->inst->operands.count > 1);
}

const Block *step_destination(const Run *run, uint32_t step) {
    return step + 1 < run->trace.count ? run->trace.items[step + 1].inst->block : NULL;
}

const Block *busiest_block(const Run *run) {
    uint32_t busiest = 0;
    for (uint32_t i = 1; i < run->function->blocks.count; i++)
        if (run->block_entries[i] > run->block_entries[busiest]) busiest = i;
    return run->function->blocks.items[busiest];
}

/* Objects do not overlap, so an address names a byte. */
static uint32_t last_store_at(const Dependencies *dependencies, uint64_t address) {
    return (uint32_t)intmap_get(&dependencies->last_stores, address) - 1;
}

uint32_t last_store_to(const Dependencies *dependencies, ObjectId object, uint64_t offset) {
    const Object *placed = run_object(dependencies->run, object);
    return placed ? last_store_at(dependencies, placed->address + offset) : NO_STEP;
}

static void add_input(Arena *arena, StepList *inputs, uint32_t step) {
    if (step != NO_STEP && !(inputs->count && inputs->items[inputs->count - 1] == step))
        VEC_PUSH(arena, inputs, step);
}

static void follow_access(Arena *arena, Dependencies *dependencies, uint32_t index) {
    const Run *run = dependencies->run;
    const Step *step = &run->trace.items[index];
    bool has_failed = index + 1 == run->trace.count && run->ending != END_RETURN;
    if (has_failed || step->address.state == LANE_POISON) return;
    uint64_t address = bits_word(step->address.bits, 0);
    uint64_t size = layout_store_size(&run->function->global.module->layout, step_type(step));
    bool is_load = step->inst->opcode == OP_LOAD, is_initial = is_load && !run->untraced;
    for (uint64_t i = 0; i < size; i++) {
        uint32_t store = last_store_at(dependencies, address + i);
        is_initial &= store == NO_STEP;
        if (is_load)
            add_input(arena, &dependencies->inputs[index], store);
        else
            intmap_put(arena, &dependencies->last_stores, address + i, index + 1);
    }
    dependencies->loads_initial_memory[index] = is_initial;
}

/* `latest` maps an instruction to one more than the last step that ran it. */
static uint32_t maker_of(const IntMap *latest, const Value *value) {
    return value && value->kind == VALUE_INSTRUCTION ? (uint32_t)intmap_get(latest, (uintptr_t)value) - 1
                                                     : NO_STEP;
}

/* The trace is the end of the run, so the two are matched from there. */
static const Happening **happenings_by_step(Arena *arena, const Run *run) {
    const Happening **by_step = NEW_ARRAY(arena, const Happening *, run->trace.count);
    for (uint32_t step = run->trace.count, left = run->happenings.count; step-- && left;)
        if (run->happenings.items[left - 1].inst == run->trace.items[step].inst)
            by_step[step] = &run->happenings.items[--left];
    return by_step;
}

uint32_t step_of_happening(const Dependencies *dependencies, const Happening *happening) {
    for (uint32_t i = 0; happening && i < dependencies->run->trace.count; i++)
        if (dependencies->happenings[i] == happening) return i;
    return NO_STEP;
}

static bool writes_untraced(const Instruction *inst) {
    if (inst->opcode == OP_ATOMICRMW || inst->opcode == OP_CMPXCHG || inst->opcode == OP_VA_ARG) return true;
    Intrinsic intrinsic = inst_intrinsic(inst);
    if (!inst->call || intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END)
        return false;
    for (uint32_t i = 0; i < inst->call->argument_count; i++)
        if (type_scalar(inst_operand(inst, i)->type)->kind == TYPE_POINTER) return true;
    return false;
}

static void follow_writes(Arena *arena, Dependencies *dependencies, uint32_t index) {
    const Instruction *inst = dependencies->run->trace.items[index].inst;
    const Happening *happening = dependencies->happenings[index];
    bool is_opaque_call = happening && inst->call && !inst_intrinsic(inst);
    if (dependencies->first_untraced_write == NO_STEP && !is_opaque_call && writes_untraced(inst))
        dependencies->first_untraced_write = index;
    if (!happening) return;
    if (happening->deed.result.count) dependencies->loads_initial_memory[index] = false;
    FOR_EACH (placed, &happening->deed.writes) {
        const Object *object = run_object(dependencies->run, placed->object);
        if (object)
            intmap_put(arena, &dependencies->last_stores, object->address + placed->offset, index + 1);
    }
}

Dependencies dependencies_of(Arena *arena, const Scenario *scenario, const Run *run) {
    Dependencies dependencies = {
        .scenario = scenario, .run = run, .inputs = NEW_ARRAY(arena, StepList, run->trace.count)};
    dependencies.loads_initial_memory = NEW_ARRAY(arena, bool, run->trace.count);
    dependencies.happenings = happenings_by_step(arena, run);
    dependencies.first_untraced_write = NO_STEP;
    IntMap latest = {0};
    const Instruction *previous = NULL; /* that is no phi */
    for (uint32_t i = 0, recorded = 0; i < run->trace.count; i++) {
        const Instruction *inst = run->trace.items[i].inst;
        StepList *inputs = &dependencies.inputs[i];
        if (inst->opcode == OP_PHI) {
            if (previous) add_input(arena, inputs, maker_of(&latest, phi_value_from(inst, previous->block)));
            continue;
        }
        /* A block's phis read their operands together, so they are recorded only after the last of them. */
        for (; recorded < i; recorded++)
            intmap_put(arena, &latest, (uintptr_t)run->trace.items[recorded].inst, recorded + 1);
        /* The call of a body is traced after the callee's return. */
        if (inst->call && previous && previous->opcode == OP_RET) add_input(arena, inputs, i - 1);
        FOR_EACH (operand, &inst->operands) add_input(arena, inputs, maker_of(&latest, *operand));
        if (inst->opcode == OP_LOAD || inst->opcode == OP_STORE) follow_access(arena, &dependencies, i);
        follow_writes(arena, &dependencies, i);
        previous = inst;
    }
    return dependencies;
}

static bool holds_poison_of(const Step *step, const PoisonOrigin *origin) {
    for (uint32_t i = 0; i < step->result.count; i++)
        if (step->result.lanes[i].state == LANE_POISON && step->result.lanes[i].origin == origin) return true;
    return false;
}

uint32_t poison_came_from(const Dependencies *dependencies, uint32_t step, const PoisonOrigin *origin) {
    FOR_EACH (input, &dependencies->inputs[step])
        if (holds_poison_of(&dependencies->run->trace.items[*input], origin)) return *input;
    return NO_STEP;
}

uint32_t step_that_made(const Run *run, const PoisonOrigin *origin) {
    for (uint32_t i = 0; origin && i < run->trace.count; i++)
        if (holds_poison_of(&run->trace.items[i], origin)) return i;
    return NO_STEP;
}

Slice slice_new(Arena *arena, const Run *run) {
    return (Slice){.holds = NEW_ARRAY(arena, bool, run->trace.count)};
}

void slice_add(Arena *arena, Slice *slice, uint32_t step) {
    if (step == NO_STEP || slice->holds[step]) return;
    slice->holds[step] = true;
    VEC_PUSH(arena, &slice->steps, step);
}

void slice_close(Arena *arena, Slice *slice, const Dependencies *dependencies) {
    for (; slice->followed < slice->steps.count; slice->followed++) {
        const StepList *inputs = &dependencies->inputs[slice->steps.items[slice->followed]];
        FOR_EACH (input, inputs) slice_add(arena, slice, *input);
    }
}
