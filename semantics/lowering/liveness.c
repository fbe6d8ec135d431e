#include "semantics/lowering/liveness.h"

#include "semantics/structure/annotation.h"

typedef struct {
    const Value *value;
    Blocks uses; /* a phi uses its value at the end of the predecessor */
} Uses;

static void note_uses(Arena *arena, Uses *all, const Instruction *inst) {
    if (is_debug_call(inst)) return;
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        const Value *operand = inst_operand(inst, i);
        if (!value_is_among(operand, VALUE_ARGUMENT, VALUE_INSTRUCTION)) continue;
        all[operand->index].value = operand;
        VEC_PUSH(arena, &all[operand->index].uses,
                 inst->opcode == OP_PHI ? as_block(inst_operand(inst, i + 1)) : inst->block);
    }
}

static void spread(Arena *arena, Liveness *liveness, Uses *uses) {
    const Instruction *inst = as_instruction(uses->value);
    Blocks *pending = &uses->uses;
    while (pending->count) {
        const Block *block = pending->items[--pending->count];
        LiveValues *live = &liveness->on_entry[block->value.index];
        bool is_home = inst && inst->block == block;
        if ((is_home && inst->opcode != OP_PHI) ||
            (live->count && live->items[live->count - 1] == uses->value))
            continue;
        VEC_PUSH(arena, live, uses->value);
        if (is_home) continue;
        FOR_EACH (predecessor, &liveness->cfg.predecessors[block->value.index])
            if (cfg_is_reachable(&liveness->cfg, *predecessor)) VEC_PUSH(arena, pending, *predecessor);
    }
}

Liveness *liveness_new(Arena *arena, const Function *function) {
    Liveness *liveness = NEW(arena, Liveness);
    *liveness = (Liveness){cfg_build(arena, function), NEW_ARRAY(arena, LiveValues, function->blocks.count),
                           NEW_ARRAY(arena, bool, function->blocks.count)};
    Uses *all = NEW_ARRAY(arena, Uses, function->value_count);
    bool *is_passed = NEW_ARRAY(arena, bool, function->blocks.count);
    FOR_EACH (block, &liveness->cfg.order) {
        is_passed[(*block)->value.index] = true;
        FOR_EACH (successor, &liveness->cfg.successors[(*block)->value.index])
            liveness->heads_loop[(*successor)->value.index] |= is_passed[(*successor)->value.index];
        FOR_EACH_INSTRUCTION (inst, *block) note_uses(arena, all, inst);
    }
    for (uint32_t i = 0; i < function->value_count; i++) {
        const Instruction *inst = all[i].value ? as_instruction(all[i].value) : NULL;
        if (all[i].value && !(inst && inst->opcode == OP_ALLOCA)) spread(arena, liveness, &all[i]);
    }
    return liveness;
}
