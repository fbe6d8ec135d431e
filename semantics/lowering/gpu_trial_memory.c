/* semantics/lowering/gpu_trial_memory.c: the memory that the source's work-items share. They run one after
 * another between barriers, so the run stands for all orders only if no load races with a store. */
#include "semantics/lowering/gpu_trial_record.h"

Spot *launch_spot(Launch *launch, uint64_t address) {
    SpotRow *row = intmap_get_pointer(&launch->rows_by_address, address / ROW_BYTES);
    if (row) return &row->spots[address % ROW_BYTES];
    row = NEW(launch->arena, SpotRow);
    row->address = address / ROW_BYTES * ROW_BYTES;
    Random garbage = {hash_combine(launch->grid.seed, row->address)};
    for (Spot *spot = row->spots; spot < row->spots + ROW_BYTES; spot++) {
        spot->initial = spot->machine = (uint8_t)random_next(&garbage);
        spot->source = (SharedByte){{.data = spot->initial}, UINT8_MAX};
    }
    intmap_put_pointer(launch->arena, &launch->rows_by_address, address / ROW_BYTES, row);
    VEC_PUSH(launch->arena, &launch->rows, row);
    return &row->spots[address % ROW_BYTES];
}

ObjectId launch_object_at(const Launch *launch, uint64_t address) {
    for (ObjectId id = 1; id <= launch->areas.count; id++)
        if (address - launch_object(launch, id)->address < launch_object(launch, id)->size) return id;
    return NO_OBJECT;
}

/* Whether those accesses happen before the running work-item's next. */
static bool precedes(const Launch *launch, Stamp stamp) {
    return !stamp.item || stamp.item == launch->running->number ||
           (stamp.group == launch->running_group && stamp.epoch < launch->running->epoch);
}

static void add_stamp(const Launch *launch, Stamp *stamp) {
    bool is_alone = precedes(launch, *stamp);
    *stamp = (Stamp){is_alone ? launch->running->number : SEVERAL,
                     is_alone || stamp->group == launch->running_group ? launch->running_group : SEVERAL,
                     launch->epoch};
}

static bool is_used(const Instruction *value) {
    FOR_EACH (block, &value->block->function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            FOR_EACH (operand, &inst->operands)
                if (*operand == &value->value) return true;
    return false;
}

/* The same for atomic updates whose order does not matter, and 0 for any other access. */
static uint32_t tally_of(const Launch *launch, const SharedAccess *access) {
    const Instruction *inst = access->inst;
    if (inst->opcode != OP_ATOMICRMW || str_starts_with(inst->sync_scope, STR("singlethread")) ||
        str_starts_with(inst->sync_scope, STR("wavefront")))
        return 0;
    RmwOperation operation = inst->rmw_operation == RMW_SUB ? RMW_ADD : inst->rmw_operation;
    bool commutes = operation == RMW_ADD || operation == RMW_AND || operation == RMW_OR ||
                    operation == RMW_XOR || operation == RMW_MAX || operation == RMW_MIN ||
                    operation == RMW_UMAX || operation == RMW_UMIN;
    if (!commutes || is_used(inst)) return 0;
    uint32_t scope = str_starts_with(inst->sync_scope, STR("workgroup")) ? launch->running_group : 0;
    return scope << 16 | access->size << 8 | (operation + 1);
}

static bool load_spot(const Launch *launch, Spot *spot, uint32_t tally, bool is_invariant, SharedByte *byte) {
    *byte = spot->source;
    spot->is_invariant |= is_invariant;
    if (!precedes(launch, spot->written) || (is_invariant && (spot->written.item || spot->tallied.item)))
        return false;
    if (!tally) add_stamp(launch, &spot->read);
    return (tally && tally == spot->tally) || precedes(launch, spot->tallied);
}

/* Stores that race leave a byte that nothing may rely on, unless they agree. */
static bool store_spot(const Launch *launch, Spot *spot, uint32_t tally, SharedByte byte) {
    if (spot->is_invariant || !precedes(launch, spot->read) || (!tally && !precedes(launch, spot->tallied)))
        return false;
    if (!tally && !precedes(launch, spot->written)) {
        byte.sure &= spot->source.sure & (byte.byte.data == spot->source.byte.data ? UINT8_MAX : 0);
        byte.byte.poison |= (uint8_t)~byte.sure;
    }
    spot->source = byte;
    if (tally) spot->tally = tally;
    add_stamp(launch, tally ? &spot->tallied : &spot->written);
    return true;
}

static void draw_untouched(Launch *launch, const SharedAccess *access) {
    Byte *drawn = NULL;
    for (uint32_t i = 0; i < access->size; i++) {
        Spot *spot = launch_spot(launch, access->address + i);
        if (spot->is_touched) continue;
        if (!drawn) {
            drawn = NEW_ARRAY(launch->arena, Byte, access->size);
            launch_draw_contents(launch, access->inst, access->object, drawn, access->size);
        }
        spot->source.byte = drawn[i];
        spot->initial = drawn[i].data;
        spot->was_drawn = true;
    }
}

static bool load_from_launch(const Launch *launch, const SharedAccess *access) {
    for (uint32_t i = 0; i < access->size; i++) {
        uint64_t offset = access->address + i - GRID_ARGUMENTS;
        Byte *byte = &access->bytes[i].byte;
        if (offset < launch->grid.argument_bytes)
            *byte = launch->argument_bytes[offset];
        else if (!gpu_grid_bytes(launch->kernel, &launch->grid, access->address + i, 1, &byte->data))
            return false;
    }
    return true;
}

static bool is_in_constant_space(const SharedAccess *access) {
    return access->space == IN_CONSTANT || access->space == IN_CONSTANT_32;
}

static bool is_duty(const SharedAccess *access) {
    const Instruction *inst = access->inst;
    return inst->flags & FLAG_VOLATILE && (inst->opcode == OP_LOAD || inst->opcode == OP_STORE) &&
           !is_in_constant_space(access);
}

static void add_duty(Launch *launch, const SharedAccess *access, bool is_movable) {
    GpuReach reach = is_in_aperture(access->address, GRID_GROUP_APERTURE)     ? REACH_GROUP
                     : is_in_aperture(access->address, GRID_PRIVATE_APERTURE) ? REACH_PRIVATE
                                                                              : REACH_GLOBAL;
    VEC_PUSH(launch->arena, &launch->running->duties,
             (Duty){access->inst, reach, reach == REACH_GLOBAL ? access->address : (uint32_t)access->address,
                    is_movable, access->is_store, access->size,
                    arena_copy(launch->arena, access->bytes, access->size, sizeof(SharedByte)),
                    NEW_ARRAY(launch->arena, bool, access->size)});
}

/* Whether its !noalias.addrspace names the space in which it lands. */
static bool lands_where_it_may_not(const SharedAccess *access) {
    const Metadata *ranges = attachments_find(&access->inst->metadata, STR("noalias.addrspace"));
    uint64_t space = is_in_aperture(access->address, GRID_GROUP_APERTURE)     ? IN_GROUP
                     : is_in_aperture(access->address, GRID_PRIVATE_APERTURE) ? IN_PRIVATE
                                                                              : IN_GLOBAL;
    for (uint32_t i = 0; ranges && i + 1 < ranges->fields.count; i += 2) {
        uint64_t low, high;
        if (!launch_number_in(ranges, i, &low) || !launch_number_in(ranges, i + 1, &high) ||
            space - low < high - low)
            return true;
    }
    return false;
}

static bool is_cast_from_private(const Instruction *access) {
    const Value *pointer = inst_operand(access, access->opcode == OP_STORE);
    const Instruction *cast =
        pointer->kind == VALUE_EXPRESSION ? as_constant(pointer)->expression : as_instruction(pointer);
    return cast && cast->opcode == OP_ADDRSPACECAST &&
           inst_operand(cast, 0)->type->address_space == IN_PRIVATE;
}

bool launch_access(void *context, const SharedAccess *access) {
    Launch *launch = context;
    const Instruction *inst = access->inst;
    if (inst->opcode == OP_ATOMICRMW && type_is_float(type_scalar(inst->value.type))) return false;
    if (inst->opcode == OP_CMPXCHG && inst->flags & FLAG_WEAK) return false;
    if (lands_where_it_may_not(access)) return false;
    bool is_unclobbered = attachments_find(&inst->metadata, STR("amdgpu.noclobber")) != NULL;
    if (access->object > launch->areas.count) {
        if (is_duty(access) && is_in_aperture(access->address, GRID_PRIVATE_APERTURE))
            add_duty(launch, access, true);
        return !is_unclobbered;
    }
    const Area *area = launch_area(launch, access->object);
    if (area->kind == AREA_CONSTANT) return true;
    if (area->kind == AREA_LAUNCH) return load_from_launch(launch, access);
    if (area->seems_global && access->space == IN_FLAT) return false;
    /* A compiler may take a flat argument for a global one. */
    if (area->kind == AREA_PRIVATE && access->space == IN_FLAT && !is_cast_from_private(inst)) return false;
    if (area->kind == AREA_GLOBAL && !access->is_store) draw_untouched(launch, access);
    if (is_duty(access)) add_duty(launch, access, area->kind == AREA_GROUP_VARIABLE);
    uint32_t tally = tally_of(launch, access);
    bool is_invariant =
        is_in_constant_space(access) || attachments_find(&inst->metadata, STR("invariant.load"));
    launch->running->has_unreleased = true;
    for (uint32_t i = 0; i < access->size; i++) {
        Spot *spot = launch_spot(launch, access->address + i);
        if (area->kind != AREA_GLOBAL && spot->owner != launch->running_group)
            *spot = (Spot){.source.byte.poison = UINT8_MAX, .owner = launch->running_group};
        if (is_unclobbered && (spot->written.item || spot->tallied.item)) return false;
        spot->is_touched = true;
        spot->volatile_stores += access->is_store && is_duty(access);
        spot->has_plain_store |= access->is_store && !is_duty(access);
        if (access->is_store ? !store_spot(launch, spot, tally, access->bytes[i])
                             : !load_spot(launch, spot, tally, is_invariant, &access->bytes[i]))
            return false;
    }
    return true;
}
