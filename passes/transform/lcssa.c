/* passes/transform/lcssa.c: a value that is used after its loop gets there through a phi at the exit. */
#include "passes/analysis/loops.h"
#include "passes/edit/variable.h"
#include "passes/transform/passes.h"

static bool is_far_use(Editor *ed, const Loop *loop, const Instruction *user, uint32_t position) {
    const Block *block = user->opcode == OP_PHI ? block_operand(user, position + 1) : user->block;
    return !loop_holds(loop, block) && cfg_is_reachable(cfg_of(ed), block);
}

static void close_over(Editor *ed, const Loop *loop, const BlockList *exits, Instruction *inst) {
    Variable outside = {.ed = ed, .model = &inst->value, .type = inst->value.type};
    IntMap closers = {0};
    Instructions made = {0};
    FOR_EACH (exit, exits) {
        if (!is_available(ed, &inst->value, (*exit)->first)) continue;
        Instruction *phi = make_phi(ed, *exit, inst->value.type);
        name_after(ed, &phi->value, &inst->value, ".lcssa");
        FOR_EACH_BLOCK (from, predecessors_of(ed, *exit)) add_incoming(ed, phi, &inst->value, from);
        variable_define(&outside, *exit, &phi->value);
        intmap_put_pointer(ed->arena, &closers, (uintptr_t)*exit, phi);
        VEC_PUSH(ed->arena, &made, phi);
    }
    variable_define(&outside, inst->block, &inst->value);
    FOR_EACH_LIVE (user, users_of(ed, &inst->value))
        for (uint32_t i = 0; i < user->operands.count; i++) {
            if (operand(user, i) != &inst->value || !is_far_use(ed, loop, user, i)) continue;
            Value *value = user->opcode == OP_PHI ? variable_at_end(&outside, block_operand(user, i + 1))
                                                  : intmap_get_pointer(&closers, (uintptr_t)user->block);
            set_operand(ed, user, i, value ? value : variable_at_start(&outside, user->block));
        }
    FOR_EACH_LIVE (phi, made)
        if (!use_count(ed, &phi->value)) erase(ed, phi);
}

static bool has_far_use(Editor *ed, const Loop *loop, const Instruction *inst) {
    FOR_EACH_LIVE (user, users_of(ed, &inst->value))
        for (uint32_t i = 0; i < user->operands.count; i++)
            if (operand(user, i) == &inst->value && is_far_use(ed, loop, user, i)) return true;
    return false;
}

void run_lcssa(Editor *ed) {
    FOR_EACH_BLOCK (header, loop_headers(ed)) {
        const Loop *loop = loop_at(ed, header);
        BlockList exits = loop_exits(ed, loop);
        FOR_EACH_LIVE (inst, loop_instructions(ed, loop))
            if (inst->value.type->kind != TYPE_TOKEN && !is_terminator(inst) && has_far_use(ed, loop, inst))
                close_over(ed, loop, &exits, inst);
    }
}
