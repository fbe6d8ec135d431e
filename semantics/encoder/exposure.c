/* semantics/encoder/exposure.c: finds the pointers that only ever serve to load and store. */
#include "semantics/encoder/memory.h"

/* Whether the result is computed from the operand, if that is a pointer, and does nothing else with it. */
static bool passes_on(const Instruction *inst, uint32_t operand) {
    if (inst->opcode == OP_GETELEMENTPTR) return operand == 0;
    return inst->opcode == OP_PHI || inst->opcode == OP_SELECT || inst->opcode == OP_BITCAST;
}

static uint32_t exposure_by(const Instruction *inst, uint32_t operand) {
    bool is_plain = inst->ordering <= ORDERING_UNORDERED && !(inst->flags & FLAG_VOLATILE);
    if (passes_on(inst, operand) || (inst->opcode == OP_LOAD && is_plain)) return 0;
    if (inst->opcode == OP_STORE && is_plain && operand == 1) return 0;
    if (!inst->call || operand >= inst->call->argument_count) return EXPOSED_ADDRESS;
    switch (inst_intrinsic(inst)) {
    case INTRINSIC_LIFETIME_START: return EXPOSED_TO_MARKERS;
    case INTRINSIC_LIFETIME_END: return 0;
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMCPY_INLINE:
    case INTRINSIC_MEMMOVE:
    case INTRINSIC_MEMSET:
    case INTRINSIC_MEMSET_INLINE:
        return is_volatile_bulk(inst) ? EXPOSED_ADDRESS : operand ? EXPOSED_CONTENTS : 0;
    default: return EXPOSED_ADDRESS;
    }
}

typedef VEC(const Instruction *) Pending;

static void expose(Arena *arena, uint8_t *exposures, Pending *pending, const Value *value,
                   uint32_t exposure) {
    bool is_own = value->kind == VALUE_INSTRUCTION || value->kind == VALUE_ARGUMENT;
    if (!is_own || type_scalar(value->type)->kind != TYPE_POINTER ||
        !(exposure & ~(uint32_t)exposures[value->index]))
        return;
    exposures[value->index] |= (uint8_t)exposure;
    if (as_instruction(value)) VEC_PUSH(arena, pending, as_instruction(value));
}

/* A marker counts for an alloca only if it names its very start. */
static uint32_t inherited(const Instruction *inst, uint32_t exposure) {
    bool is_the_same = inst->opcode == OP_BITCAST || inst->opcode == OP_GETELEMENTPTR;
    for (uint32_t i = 1; is_the_same && i < inst->operands.count; i++) {
        const Value *index = inst_operand(inst, i);
        is_the_same = index->kind == VALUE_INTEGER && bits_is_zero(as_constant(index)->bits);
    }
    return is_the_same ? exposure : exposure & ~(uint32_t)EXPOSED_TO_MARKERS;
}

static uint8_t *find_exposures(Arena *arena, const Function *function) {
    uint8_t *exposures = NEW_ARRAY(arena, uint8_t, function->value_count + 1);
    Pending pending = {0};
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            for (uint32_t i = 0; i < inst->operands.count; i++)
                if (type_scalar(inst_operand(inst, i)->type)->kind == TYPE_POINTER)
                    expose(arena, exposures, &pending, inst_operand(inst, i), exposure_by(inst, i));
    while (pending.count) {
        const Instruction *inst = pending.items[--pending.count];
        for (uint32_t i = 0; i < inst->operands.count; i++)
            if (passes_on(inst, i))
                expose(arena, exposures, &pending, inst_operand(inst, i),
                       inherited(inst, exposures[inst->value.index]));
    }
    return exposures;
}

uint32_t exposure_of(Encoder *e, const Function *function, const Value *pointer) {
    uint8_t *exposures = intmap_get_pointer(&e->exposures, (uintptr_t)function);
    if (!exposures) {
        exposures = find_exposures(e->arena, function);
        intmap_put_pointer(e->arena, &e->exposures, (uintptr_t)function, exposures);
    }
    return exposures[pointer->index];
}
