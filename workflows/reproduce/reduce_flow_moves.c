/* The edits of branches and blocks. */
#include "workflows/counterpart.h"
#include "workflows/reproduce/reduce_moves.h"

static bool always_went_one_way(const Moves *moves, Side side, const Instruction *inst) {
    return is_choice(inst) && conduct(moves, side, inst)->next && !conduct(moves, side, inst)->varies;
}

/* Whether the other run came to the block, or to what stands for a part of it. */
static bool other_run_enters(const Moves *moves, Side side, const Block *block) {
    FOR_EACH_INSTRUCTION (inst, block) {
        const Instruction *twin = twin_of(moves->matching, side, inst);
        if (twin && conduct(moves, !side, twin)->first) return true;
    }
    FOR_EACH (other, &moves->matching->functions[!side]->blocks)
        if (has_lasting_name(&block->value) && str_equal((*other)->value.name, block->value.name))
            return conduct(moves, !side, (*other)->first)->first != NULL;
    return false;
}

/* Tests that differ may be the fault itself, unless the runs part elsewhere or go on alike. */
static bool branches_agree(const Moves *moves, const Instruction *before, const Instruction *after,
                           bool parts_elsewhere) {
    const Conduct *first = conduct(moves, SIDE_SOURCE, before), *second = conduct(moves, SIDE_TARGET, after);
    if (parts_elsewhere || steps_agree(first->first, second->first)) return true;
    FOR_EACH_INSTRUCTION (inst, first->next) {
        const Instruction *twin = twin_of(moves->matching, SIDE_SOURCE, inst);
        if (twin && twin->block == second->next && !is_terminator(inst) &&
            steps_agree(conduct(moves, SIDE_SOURCE, inst)->first, conduct(moves, SIDE_TARGET, twin)->first))
            return true;
    }
    return false;
}

void list_common_branches(Moves *moves) {
    bool parts_elsewhere = moves->has_fix || parting_of(moves->matching);
    FOR_EACH_OF_SIDE(inst, moves, SIDE_SOURCE) {
        const Instruction *twin = moves->is_free ? NULL : twin_of(moves->matching, SIDE_SOURCE, inst);
        if (!always_went_one_way(moves, SIDE_SOURCE, inst)) continue;
        if (!moves->is_free && !(twin && always_went_one_way(moves, SIDE_TARGET, twin) &&
                                 branches_agree(moves, inst, twin, parts_elsewhere)))
            continue;
        Edit *edit = add_edit(moves, EDIT_JUMP, inst, twin);
        edit->values[SIDE_SOURCE] = &conduct(moves, SIDE_SOURCE, inst)->next->value;
        if (twin) edit->values[SIDE_TARGET] = &conduct(moves, SIDE_TARGET, twin)->next->value;
    }
}

void list_unentered_blocks(Moves *moves) {
    for (Side side = 0; side < side_count(moves); side++)
        FOR_EACH (block, &moves->matching->functions[side]->blocks) {
            const Instruction *first = first_past_phis(*block);
            if (is_pad(first) && !is_terminator(first)) first = first->next;
            if (first->opcode != OP_UNREACHABLE && !is_pad(first) &&
                !conduct(moves, side, (*block)->first)->first &&
                (moves->is_free || !other_run_enters(moves, side, *block)))
                add_edit(moves, EDIT_CUT, first, NULL);
        }
}

static const Block *past_jumps(const Block *block) {
    for (uint32_t i = block->function->blocks.count; i && is_jump(block->first); i--)
        block = block_operand(block->first, 0);
    return block;
}

static bool leads_nowhere_else(const Instruction *inst, const Block *taken) {
    const Block *end = past_jumps(taken);
    FOR_EACH (used, &inst->operands) {
        const Block *other = as_block(*used) ? past_jumps(as_block(*used)) : NULL;
        if (other && as_block(*used) != taken && first_past_phis(other)->opcode != OP_UNREACHABLE &&
            (other != end || end->first->opcode == OP_PHI))
            return false;
    }
    return true;
}

/* With opt, any way will do. */
void list_lone_branches(Moves *moves) {
    for (Side side = side_count(moves); side--;) FOR_EACH_OF_SIDE(inst, moves, side) {
            if (moves->is_free && is_choice(inst)) {
                FOR_EACH (used, &inst->operands)
                    if (as_block(*used)) add_edit(moves, EDIT_JUMP, inst, NULL)->values[side] = *used;
            } else if (always_went_one_way(moves, side, inst) &&
                       leads_nowhere_else(inst, conduct(moves, side, inst)->next)) {
                add_edit(moves, EDIT_JUMP, inst, NULL)->values[side] =
                    &conduct(moves, side, inst)->next->value;
            }
        }
}
