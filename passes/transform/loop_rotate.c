/* passes/transform/loop_rotate.c: turns a loop that tests at its top into a guard, and a loop that tests at
 * its bottom. */
#include "passes/analysis/effects.h"
#include "passes/analysis/loops.h"
#include "passes/analysis/simplify.h"
#include "passes/edit/debug.h"
#include "passes/edit/variable.h"
#include "passes/transform/passes.h"

enum { MAX_HEADER_SIZE = 16 };

/* Where the header goes on within the loop, or NULL if the loop is not to be rotated. */
static Block *body_of(Editor *ed, const Loop *loop) {
    const Instruction *test = loop->header->last;
    if (!is_branch(test) ||
        loop_holds(loop, block_operand(test, 1)) == loop_holds(loop, block_operand(test, 2)) ||
        !can_have_preheader(ed, loop) || is_addressed(ed, loop->header))
        return NULL;
    FOR_EACH_BLOCK (latch, loop->latches) {
        if (!can_split_edge(latch, loop->header)) return NULL;
        FOR_EACH_BLOCK (next, successors_of(ed, latch))
            if (loop->latches.count == 1 && !loop_holds(loop, next)) return NULL;
    }
    uint32_t size = 0;
    for (const Instruction *inst = first_past_phis(loop->header); inst; inst = inst->next)
        if (!is_duplicable(inst) || (!is_debug_intrinsic(inst) && ++size > MAX_HEADER_SIZE)) return NULL;
    return block_operand(test, loop_holds(loop, block_operand(test, 1)) ? 1 : 2);
}

/* The preheader ends with the first iteration of the header, and no longer leads to it. */
static IntMap peel_header(Editor *ed, Block *header, Block *preheader) {
    IntMap first = {0};
    Instruction *jump = preheader->last;
    FOR_EACH_LIVE (inst, instructions_of(ed, header)) {
        if (is_debug_intrinsic(inst)) continue;
        Value *value = inst->opcode == OP_PHI
                           ? incoming(inst, preheader)
                           : &append_copy(ed, &first, inst, preheader, NULL, ".first")->value;
        if (is_terminator(inst)) detach(ed, (Instruction *)value, STR("llvm.loop"));
        intmap_put_pointer(ed->arena, &first, (uintptr_t)inst, value);
    }
    forget_edge(ed, preheader, header);
    erase(ed, jump);
    FOR_EACH_BLOCK (next, successors_of(ed, header))
        FOR_EACH_LIVE (phi, phis_of(ed, next))
            add_incoming(ed, phi, mapped(&first, incoming(phi, header)), preheader);
    return first;
}

static void rotate(Editor *ed, Block *header, Block *body) {
    merge_latches(ed, loop_at(ed, header));
    const Loop *loop = loop_at(ed, header);
    Block *latch = loop->latches.items[0], *preheader = preheader_of(ed, loop);
    const Metadata *hints = attachments_find(&latch->last->metadata, STR("llvm.loop"));
    /* The test takes over the loop's promises, so it must not be the latch of an outer loop too. */
    Block *exit = block_operand(header->last, block_operand(header->last, 1) == body ? 2 : 1);
    if (hints && is_retreating(ed, header, exit)) {
        Block *between = split_edges(ed, &(BlockList){&header, 1, 1}, exit, ".backedge");
        copy_attachment(ed, between->last, header->last, STR("llvm.loop"));
    }
    if (!only_predecessor(ed, body)) split_edges(ed, &(BlockList){&header, 1, 1}, body, ".rotated");
    IntMap first = peel_header(ed, header, preheader);
    FOR_EACH_LIVE (inst, instructions_of(ed, header)) {
        if (!use_count(ed, &inst->value)) continue;
        Variable variable = {.ed = ed, .model = &inst->value, .type = inst->value.type};
        variable_define(&variable, header, &inst->value);
        variable_define(&variable, preheader, mapped(&first, &inst->value));
        variable_take_uses(&variable, inst);
    }
    if (is_jump(latch->last)) {
        detach(ed, latch->last, STR("llvm.loop"));
        attach(ed, header->last, STR("llvm.loop"), hints);
    }
    merge_into_predecessor(ed, header);
    FOR_EACH_LIVE (inst, instructions_of(ed, preheader))
        if (!inst->call) simplify(ed, inst);
    /* A guard that always skips the loop is left to simplifycfg, since other loops would go with it. */
    const Instruction *guard = preheader->last;
    if (operand(guard, 0)->kind == VALUE_INTEGER && loop_at(ed, successor_for(guard, operand(guard, 0))))
        fold_terminator(ed, preheader);
}

void run_loop_rotate(Editor *ed) {
    FOR_EACH_BLOCK (header, loop_headers(ed)) {
        const Loop *loop = loop_at(ed, header);
        Block *body = loop ? body_of(ed, loop) : NULL;
        if (body) rotate(ed, header, body);
    }
}
