#include "passes/analysis/loops.h"

#include "passes/analysis/effects.h"
#include "passes/edit/debug.h"

typedef struct LoopNest {
    uint32_t *positions; /* in reverse postorder, by a block's index */
    Loop **by_header;    /* each is found when it is first asked for */
} LoopNest;

static LoopNest *nest_of(Editor *ed) {
    if (ed->loops) return ed->loops;
    const Cfg *cfg = cfg_of(ed);
    uint32_t count = ed->function->blocks.count;
    LoopNest *nest = ed->loops = NEW(&ed->flow_arena, LoopNest);
    *nest =
        (LoopNest){NEW_ARRAY(&ed->flow_arena, uint32_t, count), NEW_ARRAY(&ed->flow_arena, Loop *, count)};
    for (uint32_t i = 0; i < cfg->order.count; i++) nest->positions[cfg->order.items[i]->value.index] = i;
    return nest;
}

bool is_retreating(Editor *ed, const Block *from, const Block *to) {
    const uint32_t *positions = nest_of(ed)->positions;
    return positions[to->value.index] <= positions[from->value.index];
}

static void add_once(Editor *ed, BlockList *list, Block *block) {
    if (!list_holds(list, block)) VEC_PUSH(ed->arena, list, block);
}

static BlockList latches_of(Editor *ed, const Block *header) {
    const Cfg *cfg = cfg_of(ed);
    BlockList latches = {0};
    FOR_EACH (from, &cfg->predecessors[header->value.index])
        if (cfg_is_reachable(cfg, *from) && cfg_dominates(cfg, header, *from))
            add_once(ed, &latches, editable(*from));
    return latches;
}

BlockList loop_headers(Editor *ed) {
    BlockList order = blocks_in_order(ed), headers = {0};
    for (uint32_t i = order.count; i-- > 0;)
        if (latches_of(ed, order.items[i]).count) VEC_PUSH(ed->arena, &headers, order.items[i]);
    return headers;
}

const Loop *loop_at(Editor *ed, const Block *header) {
    Loop **known = &nest_of(ed)->by_header[header->value.index];
    if (*known) return *known;
    BlockList pending = latches_of(ed, header);
    if (!pending.count) return NULL;
    const Cfg *cfg = cfg_of(ed);
    Loop *loop = *known = NEW(ed->arena, Loop);
    *loop = (Loop){.header = editable(header), .latches = latches_of(ed, header)};
    set_add(ed->arena, &loop->members, header);
    while (pending.count) {
        const Block *block = pending.items[--pending.count];
        if (!cfg_is_reachable(cfg, block) || !set_add(ed->arena, &loop->members, block)) continue;
        FOR_EACH (from, &cfg->predecessors[block->value.index])
            VEC_PUSH(ed->arena, &pending, editable(*from));
    }
    FOR_EACH (block, &cfg->order)
        if (loop_holds(loop, *block)) VEC_PUSH(ed->arena, &loop->blocks, editable(*block));
    return loop;
}

bool is_invariant(const Loop *loop, const Value *value) {
    const Instruction *inst = as_inst(value);
    return !inst || !loop_holds(loop, inst->block);
}

Instructions loop_instructions(Editor *ed, const Loop *loop) {
    Instructions list = {0};
    FOR_EACH_BLOCK (block, loop->blocks)
        for (Instruction *inst = block->first; inst; inst = inst->next) VEC_PUSH(ed->arena, &list, inst);
    return list;
}

static BlockList predecessors_where(Editor *ed, const Block *block, const Loop *loop, bool are_inside) {
    BlockList list = {0};
    FOR_EACH_BLOCK (from, predecessors_of(ed, block))
        if (loop_holds(loop, from) == are_inside) add_once(ed, &list, from);
    return list;
}

BlockList loop_entries(Editor *ed, const Loop *loop) {
    return predecessors_where(ed, loop->header, loop, false);
}

BlockList loop_exits(Editor *ed, const Loop *loop) {
    BlockList exits = {0};
    FOR_EACH_BLOCK (block, loop->blocks)
        FOR_EACH_BLOCK (next, successors_of(ed, block))
            if (!loop_holds(loop, next)) add_once(ed, &exits, next);
    return exits;
}

bool is_sure_to_run(Editor *ed, const Loop *loop, const Instruction *inst) {
    if (!all_continue(inst->block->first, inst)) return false;
    FOR_EACH_BLOCK (block, loop->blocks) {
        if (block_dominates(ed, inst->block, block)) continue;
        if (!all_continue(block->first, NULL)) return false;
        FOR_EACH_BLOCK (next, successors_of(ed, block))
            if (!loop_holds(loop, next) || is_retreating(ed, block, next)) return false;
    }
    return true;
}

static bool can_split_all(const BlockList *froms, const Block *to) {
    FOR_EACH (from, froms)
        if (!can_split_edge(*from, to)) return false;
    return true;
}

bool can_have_preheader(Editor *ed, const Loop *loop) {
    BlockList entries = loop_entries(ed, loop);
    return entries.count && can_split_all(&entries, loop->header);
}

Block *preheader_of(Editor *ed, const Loop *loop) {
    BlockList entries = loop_entries(ed, loop);
    if (entries.count == 1 && is_jump(entries.items[0]->last)) return entries.items[0];
    return split_edges(ed, &entries, loop->header, ".preheader");
}

bool can_dedicate_exit(Editor *ed, const Loop *loop, const Block *exit) {
    BlockList insiders = predecessors_where(ed, exit, loop, true);
    return first_place(exit) &&
           (!predecessors_where(ed, exit, loop, false).count || can_split_all(&insiders, exit));
}

Block *dedicated_exit(Editor *ed, const Loop *loop, Block *exit) {
    if (!predecessors_where(ed, exit, loop, false).count) return exit;
    BlockList insiders = predecessors_where(ed, exit, loop, true);
    return split_edges(ed, &insiders, exit, ".loopexit");
}

void merge_latches(Editor *ed, const Loop *loop) {
    if (loop->latches.count < 2 || !can_split_all(&loop->latches, loop->header)) return;
    const Metadata *hints = attachments_find(&loop->latches.items[0]->last->metadata, STR("llvm.loop"));
    FOR_EACH_BLOCK (latch, loop->latches)
        if (attachments_find(&latch->last->metadata, STR("llvm.loop")) != hints) hints = NULL;
    Block *merged = split_edges(ed, &loop->latches, loop->header, ".backedge");
    FOR_EACH_BLOCK (latch, loop->latches)
        if (hints || is_jump(latch->last)) detach(ed, latch->last, STR("llvm.loop"));
    attach(ed, merged->last, STR("llvm.loop"), hints);
}
