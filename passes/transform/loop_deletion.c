/* passes/transform/loop_deletion.c: removes the loops that end, do nothing, and leave nothing. */
#include "passes/analysis/effects.h"
#include "passes/analysis/evolution.h"
#include "passes/transform/passes.h"

static bool promises_progress(const Instruction *latch) {
    const Metadata *hints = attachments_find(&latch->metadata, STR("llvm.loop"));
    for (uint32_t i = 0; hints && i < hints->fields.count; i++) {
        const Metadata *name = metadata_field(metadata_field(hints, i), 0);
        if (name && name->kind == METADATA_STRING && str_equal(name->text, STR("llvm.loop.mustprogress")))
            return true;
    }
    return false;
}

static bool must_end(Editor *ed, const Loop *loop) {
    if (function_has(ed, ATTR_MUSTPROGRESS) || function_has(ed, ATTR_WILLRETURN)) return true;
    bool is_promised = true, is_counted = false;
    FOR_EACH_BLOCK (latch, loop->latches) is_promised &= promises_progress(latch->last);
    Evolution evolution = {.ed = ed, .loop = loop};
    FOR_EACH_BLOCK (block, loop->blocks) {
        is_counted |= exit_iteration(&evolution, block) != NULL;
        FOR_EACH_BLOCK (next, successors_of(ed, block))
            if (next != loop->header && loop_holds(loop, next) && is_retreating(ed, block, next))
                return false;
    }
    return is_promised || is_counted;
}

static bool does_nothing(Editor *ed, const Loop *loop) {
    FOR_EACH_LIVE (inst, loop_instructions(ed, loop)) {
        if (!is_removable(inst) && inst->opcode != OP_BR && inst->opcode != OP_SWITCH &&
            inst_intrinsic(inst) < INTRINSIC_DBG_DECLARE)
            return false;
        FOR_EACH_LIVE (user, users_of(ed, &inst->value))
            if (!loop_holds(loop, user->block)) return false;
    }
    return true;
}

/* A block of the loop that brings the exit's phis what all the others do, or NULL. */
static Block *typical_exiting_block(Editor *ed, const Loop *loop, const Block *exit) {
    Block *typical = NULL;
    FOR_EACH_BLOCK (from, predecessors_of(ed, exit)) {
        if (!loop_holds(loop, from)) continue;
        if (!typical) typical = from;
        FOR_EACH_LIVE (phi, phis_of(ed, exit))
            if (!are_equal(incoming(phi, from), incoming(phi, typical))) return NULL;
    }
    return typical;
}

void run_loop_deletion(Editor *ed) {
    FOR_EACH_BLOCK (header, loop_headers(ed)) {
        const Loop *loop = loop_at(ed, header);
        BlockList exits = loop ? loop_exits(ed, loop) : (BlockList){0};
        if (exits.count != 1 || !can_have_preheader(ed, loop) || !does_nothing(ed, loop) ||
            !must_end(ed, loop))
            continue;
        const Block *exiting = typical_exiting_block(ed, loop, exits.items[0]);
        if (!exiting) continue;
        Block *preheader = preheader_of(ed, loop);
        copy_edge(ed, preheader, exiting, exits.items[0]);
        forget_edge(ed, preheader, header);
        set_operand(ed, preheader->last, 0, &exits.items[0]->value);
        remove_unreachable_blocks(ed);
    }
}
