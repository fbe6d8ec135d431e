/* semantics/lowering/trial_access.c: the source's allocas and accesses. No other thread and no device takes
 * part in a trial, so a volatile or atomic access is a plain one that the machine must be seen to make. */
#include "semantics/encoder/operation.h"
#include "semantics/lowering/trial_source.h"

static FlatValue allocate(Rehearsal *run, const Instruction *inst) {
    uint64_t count = 1, size = layout_alloc_size(&run->flat.module->layout, inst->element_type);
    if (inst->operands.count) rehearsal_scalar(run, inst_operand(inst, 0), &count);
    if (__builtin_mul_overflow(size, count, &size) || type_holds_scalable(inst->element_type))
        rehearsal_stop(run);
    return rehearsal_single(run, rehearsal_new_local(run, &inst->value, size, inst->align));
}

static void note_access(Rehearsal *run, const Instruction *inst, const Value *pointer, const Type *type,
                        bool is_store) {
    bool is_volatile = inst->flags & FLAG_VOLATILE;
    bool is_locked = inst->opcode != OP_LOAD && inst->opcode != OP_STORE;
    if (run->has_stopped || (!is_volatile && !is_locked) || type_has_parts(type)) return;
    uint64_t address, size = layout_store_size(&run->flat.module->layout, type);
    uint32_t root = rehearsal_scalar(run, pointer, &address).root;
    /* Only what the caller holds can be seen by others, and only these sizes take one instruction. */
    const TrialRoot *place = root ? trial_root(run->trial, root) : NULL;
    bool is_shared = place && (place->kind == ORIGIN_CALLER ||
                               (place->kind == ORIGIN_GLOBAL && !as_global(place->value)->is_constant));
    if (!is_shared || size > 8 || size & (size - 1) ||
        (is_locked && (inst->sync_scope.size || inst->align < size)))
        return;
    VEC_PUSH(run->trial->arena, &run->accesses,
             (OrderedAccess){inst, address, (uint32_t)size, is_store, is_locked});
}

/* NO_TERM for an operation that is left out. */
static Term updated_bits(Terms *t, RmwOperation operation, Term old, Term value) {
    static const Opcode opcodes[RMW_COUNT] = {
        [RMW_ADD] = OP_ADD, [RMW_SUB] = OP_SUB, [RMW_AND] = OP_AND, [RMW_OR] = OP_OR, [RMW_XOR] = OP_XOR};
    static const Intrinsic extremes[RMW_COUNT] = {[RMW_MAX] = INTRINSIC_SMAX,
                                                  [RMW_MIN] = INTRINSIC_SMIN,
                                                  [RMW_UMAX] = INTRINSIC_UMAX,
                                                  [RMW_UMIN] = INTRINSIC_UMIN};
    if (operation == RMW_XCHG) return value;
    if (operation == RMW_NAND) return term_not(t, term_and(t, old, value));
    if (extremes[operation]) return min_or_max(t, extremes[operation], old, value);
    return opcodes[operation] ? binary_result(t, opcodes[operation], old, value) : NO_TERM;
}

static FlatValue read_and_write(Rehearsal *run, const Instruction *inst) {
    Terms *t = run->flat.terms;
    const Value *pointer = inst_operand(inst, 0);
    const Type *type = inst_operand(inst, 1)->type;
    uint64_t number;
    FlatLane given = rehearsal_scalar(run, inst_operand(inst, 1), &number);
    FlatLane new = rehearsal_scalar(run, inst_operand(inst, inst->operands.count - 1), &number);
    FlatValue old = rehearsal_load(run, inst, pointer, type);
    if (!old.count || !rehearsal_knows(run, old.lanes[0], NULL)) rehearsal_stop(run);
    if (run->has_stopped) return old;
    FlatLane lanes[] = {old.lanes[0],
                        rehearsal_lane(run, (Bits){1, {term_same(old.lanes[0].bits, given.bits)}}, 0)};
    if (inst->opcode == OP_ATOMICRMW)
        new.bits = updated_bits(t, inst->rmw_operation, lanes[0].bits, given.bits);
    if (!new.bits.id) rehearsal_stop(run);
    if (new.bits.id && (inst->opcode == OP_ATOMICRMW || term_is_true(t, lanes[1].bits))) {
        rehearsal_store(run, inst, pointer, type, rehearsal_single(run, new));
        /* One that changes nothing may be a load, and an exchange may be a store. */
        if (!term_same(new.bits, lanes[0].bits) &&
            (inst->opcode == OP_CMPXCHG || inst->rmw_operation != RMW_XCHG))
            note_access(run, inst, pointer, type, true);
    }
    uint32_t count = inst->opcode == OP_CMPXCHG ? 2 : 1;
    return (FlatValue){arena_copy(&run->scratch, lanes, count, sizeof *lanes), count};
}

FlatValue rehearsal_access(Rehearsal *run, const Instruction *inst) {
    FlatValue value = {0};
    switch (inst->opcode) {
    case OP_ALLOCA: return allocate(run, inst);
    case OP_LOAD:
        value = rehearsal_pledged(run, rehearsal_load(run, inst, inst_operand(inst, 0), inst->value.type),
                                  &(Pledges){.load = inst});
        note_access(run, inst, inst_operand(inst, 0), inst->value.type, false);
        break;
    case OP_STORE:
        rehearsal_store(run, inst, inst_operand(inst, 1), inst_operand(inst, 0)->type,
                        flat_operand(&run->flat, inst_operand(inst, 0)));
        note_access(run, inst, inst_operand(inst, 1), inst_operand(inst, 0)->type, true);
        break;
    case OP_CMPXCHG:
    case OP_ATOMICRMW: value = read_and_write(run, inst); break;
    case OP_FENCE: break;
    default: rehearsal_stop(run);
    }
    run->epoch += inst->flags & FLAG_VOLATILE || inst->ordering > ORDERING_UNORDERED;
    if (run->epoch >= TRIAL_MOST_EPOCHS) rehearsal_stop(run);
    return value;
}
