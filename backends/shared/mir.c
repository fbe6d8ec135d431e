#include "backends/shared/mir.h"

#include <ctype.h>

const MirOpcode mir_copy = {"copy", "RW", 0};

MirFunction mir_start(Arena *arena, BackendFaults faults) {
    MirFunction function = {.arena = arena, .faults = faults};
    while (function.registers.count < FIRST_VIRTUAL) mir_add_register(&function, 0);
    mir_add_slot(&function, 0, 1);
    return function;
}

MirBlock *mir_add_block(MirFunction *function) {
    MirBlock *block = NEW(function->arena, MirBlock);
    block->label = function->label_count++;
    block->index = function->blocks.count;
    VEC_PUSH(function->arena, &function->blocks, block);
    return block;
}

void mir_add_edge(MirFunction *function, MirBlock *from, MirBlock *to, double weight) {
    VEC_PUSH(function->arena, &from->successors, (MirEdge){to, weight});
}

Reg mir_add_register(MirFunction *function, uint8_t bank) {
    VEC_PUSH(function->arena, &function->registers, (MirVirtual){.bank = bank});
    return function->registers.count - 1;
}

uint32_t mir_add_slot(MirFunction *function, uint64_t size, uint64_t align) {
    VEC_PUSH(function->arena, &function->slots, (MirSlot){.size = size, .align = align});
    return function->slots.count - 1;
}

MirInst *mir_new_copy(MirFunction *function, Reg from, Reg to, uint8_t size) {
    MirInst *copy = NEW(function->arena, MirInst);
    *copy = (MirInst){.opcode = &mir_copy, .operands = {in_register(from, size), in_register(to, size)}};
    return copy;
}

void mir_insert(MirFunction *function, MirBlock *block, uint32_t position, MirInst *inst) {
    VEC_PUSH(function->arena, &block->code, inst);
    MirInst **at = &block->code.items[position];
    memmove(at + 1, at, (block->code.count - 1 - position) * sizeof *at);
    *at = inst;
}

void mir_compact(MirBlock *block) {
    uint32_t kept = 0;
    FOR_EACH (inst, &block->code)
        if (*inst) block->code.items[kept++] = *inst;
    block->code.count = kept;
}

bool mir_has_memory_operand(const MirInst *inst) {
    for (uint32_t i = 0; i < MIR_OPERAND_LIMIT; i++)
        if (inst->operands[i].kind == MIR_MEMORY) return true;
    return false;
}

MirMentions mir_mentions(MirInst *inst) {
    MirMentions mentions;
    mentions.count = 0;
    for (uint32_t i = 0; inst->opcode->roles[i]; i++) {
        MirOperand *operand = &inst->operands[i];
        char role = inst->opcode->roles[i];
        if (operand->kind == MIR_REGISTER) {
            mentions.items[mentions.count++] =
                (MirMention){&operand->reg, operand->size, role != 'w' && role != 'W',
                             role != 'r' && role != 'R', isupper(role) ? operand : NULL};
            continue;
        }
        Reg *parts[] = {&operand->reg, &operand->index};
        for (uint32_t part = 0; part < COUNT_OF(parts); part++)
            if (*parts[part])
                mentions.items[mentions.count++] =
                    (MirMention){parts[part], sizeof(uint64_t), true, false, NULL};
    }
    return mentions;
}

bool mir_has_effect(const MirInst *inst) {
    for (uint32_t i = 0; inst->opcode->roles[i]; i++)
        if (inst->operands[i].kind == MIR_MEMORY && tolower(inst->opcode->roles[i]) != 'r') return true;
    return inst->is_ordered || inst->opcode->traits & (MIR_HAS_EFFECT | MIR_CALLS);
}
