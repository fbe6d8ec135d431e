/* Shorter forms of allocated instructions. */
#include "backends/x86_64/routine.h"

static bool is_immediate(const MirOperand *operand, int64_t number) {
    return operand->kind == MIR_IMMEDIATE && operand->number == number;
}

/* A copy and an addition to it make a lea. */
static bool merge_into_lea(const MirInst *copy, MirInst *add) {
    MirOperand from = copy->operands[0], addend = add->operands[0], to = add->operands[1];
    if (!mir_is_copy(copy) || !is_mnemonic(add, I_ADD) || mir_has_memory_operand(copy) ||
        mir_has_memory_operand(add) || copy->operands[1].reg != to.reg || to.size < 4 ||
        addend.reg == to.reg || from.reg == RSP)
        return false;
    add->opcode = &generated_opcodes[I_LEA];
    add->operands[0] = at_register(from.reg, addend.number);
    add->operands[0].index = addend.reg;
    add->operands[0].scale = 1;
    return true;
}

static void shorten(MirInst *inst, bool may_change_flags) {
    MirOperand *source = &inst->operands[0], *target = &inst->operands[1];
    if (target->kind != MIR_REGISTER || source->kind != MIR_IMMEDIATE) return;
    if (is_mnemonic(inst, I_CMP) && is_immediate(source, 0))
        *inst = (MirInst){.opcode = &generated_opcodes[I_TEST], .operands = {*target, *target}};
    else if (is_mnemonic(inst, I_MOV) && is_immediate(source, 0) && may_change_flags)
        *inst = (MirInst){.opcode = &generated_opcodes[I_CLEAR], .operands = {sized(*target, 4)}};
    else if (is_mnemonic(inst, I_MOV) && source->number >= 0)
        target->size = 4;
}

void routine_polish(Routine *routine) {
    bool ignores_flags = mir_repeats(&routine->mir, BACKEND_FAULT_CLOBBER_FLAGS);
    FOR_EACH (item, &routine->mir.blocks) {
        MirBlock *block = *item;
        bool needs_flags = block->ending == MIR_BRANCH;
        for (uint32_t at = block->code.count; at--;) {
            MirInst *inst = block->code.items[at];
            shorten(inst, !needs_flags || ignores_flags);
            if (at && !needs_flags && merge_into_lea(block->code.items[at - 1], inst))
                block->code.items[--at] = NULL;
            needs_flags = (needs_flags && !(inst->opcode->traits & MIR_SETS_FLAGS)) ||
                          inst->opcode->traits & MIR_READS_FLAGS;
        }
        mir_compact(block);
    }
}
