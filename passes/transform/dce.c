/* passes/transform/dce.c: erases what no effect depends on, cycles of phis included. */
#include "passes/analysis/effects.h"
#include "passes/transform/passes.h"

void run_dce(Editor *ed) {
    Instructions all = {0}, pending = {0};
    IntMap needed = {0};
    FOR_EACH_BLOCK (block, all_blocks(ed))
        FOR_EACH_LIVE (inst, instructions_of(ed, block)) {
            VEC_PUSH(ed->arena, &all, inst);
            if (!is_removable(inst) && set_add(ed->arena, &needed, inst)) VEC_PUSH(ed->arena, &pending, inst);
        }
    while (pending.count) {
        const Instruction *user = pending.items[--pending.count];
        FOR_EACH (used, &user->operands)
            if (as_inst(*used) && set_add(ed->arena, &needed, *used))
                VEC_PUSH(ed->arena, &pending, (Instruction *)*used);
    }
    FOR_EACH_LIVE (inst, all)
        if (!set_has(&needed, inst)) erase(ed, inst);
}
