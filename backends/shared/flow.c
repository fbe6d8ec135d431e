#include "backends/shared/flow.h"

static const double cold_odds = 1.0 / 2048, exit_odds = 1.0 / 16, most_trips = 64;

typedef struct {
    MirBlock *block;
    uint32_t edges_left;
} Visit;

void mir_order_blocks(MirFunction *function) {
    Arena *arena = function->arena;
    bool *is_seen = NEW_ARRAY(arena, bool, function->label_count);
    MirBlocks postorder = {0};
    VEC(Visit) stack = {0};
    MirBlock *entry = function->blocks.items[0];
    is_seen[entry->label] = true;
    VEC_PUSH(arena, &stack, (Visit){entry, entry->successors.count});
    while (stack.count) {
        Visit *top = &stack.items[stack.count - 1];
        if (!top->edges_left) {
            VEC_PUSH(arena, &postorder, top->block);
            stack.count--;
            continue;
        }
        MirBlock *next = top->block->successors.items[--top->edges_left].to;
        if (is_seen[next->label]) continue;
        is_seen[next->label] = true;
        VEC_PUSH(arena, &stack, (Visit){next, next->successors.count});
    }
    function->blocks.count = 0;
    while (postorder.count) {
        MirBlock *block = postorder.items[--postorder.count];
        block->index = function->blocks.count;
        block->predecessors.count = 0;
        VEC_PUSH(arena, &function->blocks, block);
    }
    FOR_EACH (block, &function->blocks)
        FOR_EACH (edge, &(*block)->successors) VEC_PUSH(arena, &edge->to->predecessors, *block);
}

bool mir_loop_holds(const MirLoop *loop, const MirBlock *block) {
    const MirLoop *around = block->loop;
    while (around && around != loop) around = around->parent;
    return around == loop;
}

/* Inner loops have been found. NULL if no edge comes back to the block. */
static MirLoop *find_loop(Arena *arena, MirBlock *header) {
    MirBlocks work = {0};
    FOR_EACH (from, &header->predecessors)
        if ((*from)->index >= header->index) VEC_PUSH(arena, &work, *from);
    if (!work.count) return NULL;
    MirLoop *loop = header->loop = NEW(arena, MirLoop);
    loop->header = header;
    while (work.count) {
        MirBlock *block = work.items[--work.count];
        MirLoop *outermost = block->loop;
        while (outermost && outermost->parent) outermost = outermost->parent;
        if (outermost == loop || block->index < header->index) continue;
        if (outermost) {
            outermost->parent = loop;
            block = outermost->header;
        } else {
            block->loop = loop;
        }
        FOR_EACH (from, &block->predecessors) VEC_PUSH(arena, &work, *from);
    }
    return loop;
}

static void weigh_edges(MirBlock *block) {
    bool leads_only_to_cold = block->ending != MIR_LEAVE;
    double total = 0;
    FOR_EACH (edge, &block->successors) {
        leads_only_to_cold &= edge->to->is_cold;
        if (edge->to->is_cold) edge->weight *= cold_odds;
        if (!block->is_weighed && !mir_loop_holds(block->loop, edge->to)) edge->weight *= exit_odds;
        total += edge->weight;
    }
    FOR_EACH (edge, &block->successors) edge->weight /= total;
    block->is_cold |= leads_only_to_cold;
}

/* Lets one run flow from the first of the blocks through the rest. Gives how much of it comes back. */
static double spread_frequency(const MirBlocks *blocks, const MirLoop *loop) {
    double returning = 0;
    FOR_EACH (block, blocks) (*block)->frequency = block == blocks->items;
    FOR_EACH (item, blocks) {
        MirBlock *block = *item;
        if (block->loop != loop && block->loop && block->loop->header == block)
            block->frequency *= block->loop->trips;
        FOR_EACH (edge, &block->successors) {
            double flow = block->frequency * edge->weight;
            if (edge->to == blocks->items[0]) returning += flow;
            if (edge->to->index > block->index) edge->to->frequency += flow;
        }
    }
    return returning;
}

void mir_analyze_flow(MirFunction *function) {
    mir_order_blocks(function);
    VEC(MirLoop *) loops = {0};
    for (uint32_t i = function->blocks.count; i--;) {
        MirLoop *loop = find_loop(function->arena, function->blocks.items[i]);
        if (loop) VEC_PUSH(function->arena, &loops, loop);
    }
    for (uint32_t i = function->blocks.count; i--;) weigh_edges(function->blocks.items[i]);
    FOR_EACH (block, &function->blocks)
        for (MirLoop *loop = (*block)->loop; loop; loop = loop->parent)
            VEC_PUSH(function->arena, &loop->blocks, *block);
    FOR_EACH (loop, &loops) {
        double leaving = 1 - spread_frequency(&(*loop)->blocks, *loop);
        (*loop)->trips = leaving * most_trips > 1 ? 1 / leaving : most_trips;
    }
    spread_frequency(&function->blocks, NULL);
}
