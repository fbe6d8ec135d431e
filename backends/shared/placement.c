/* Block layout, by Pettis and Hansen's method: the most frequent edges join chains of blocks first. */
#include "backends/shared/flow.h"

#include <stdlib.h>

static const double cold_frequency = 1.0 / 256, hot_frequency = 4;

/* An empty join stays if all that enters the next block comes through it, as it marks where the paths meet.
 */
static bool can_bypass(const MirBlock *block) {
    if (block->code.count || block->ending != MIR_JUMP || block->is_pinned) return false;
    return !block->is_join || block->successors.items[0].to->predecessors.count > 1;
}

static void bypass_empty_blocks(MirFunction *function) {
    FOR_EACH (item, &function->blocks) {
        MirBlock *block = *item;
        FOR_EACH (edge, &block->successors)
            for (uint32_t steps = 0; steps < function->blocks.count && can_bypass(edge->to); steps++)
                edge->to = edge->to->successors.items[0].to;
        if (block->ending == MIR_BRANCH && block->successors.items[0].to == block->successors.items[1].to) {
            block->ending = MIR_JUMP;
            block->successors.count = 1;
            block->successors.items[0].weight = 1;
        }
    }
    mir_order_blocks(function);
}

typedef struct {
    MirBlock *from, *to;
    double gain;
} Link;

static int by_gain(const void *left, const void *right) {
    const Link *a = left, *b = right;
    if (a->gain != b->gain) return a->gain > b->gain ? -1 : 1;
    if (a->from != b->from) return a->from->index < b->from->index ? -1 : 1;
    return (a->to->index > b->to->index) - (a->to->index < b->to->index);
}

/* By a block's index. `other_end` is kept only for the ends of a chain. */
typedef struct {
    MirBlock *next, *previous, *other_end;
} Chained;

static Chained *form_chains(MirFunction *function) {
    Chained *chained = NEW_ARRAY(function->arena, Chained, function->blocks.count);
    VEC(Link) links = {0};
    FOR_EACH (item, &function->blocks) {
        MirBlock *block = chained[(*item)->index].other_end = *item;
        uint32_t count = block->ending == MIR_BRANCH ? 2 : block->ending == MIR_JUMP;
        for (uint32_t i = 0; i < count; i++) {
            /* A jump that falls through is saved whole, where a branch is only not taken. */
            const MirEdge *edge = &block->successors.items[i];
            double gain = block->frequency * edge->weight * (count == 1 ? 1.25 : 1);
            VEC_PUSH(function->arena, &links, (Link){block, edge->to, gain});
        }
    }
    if (links.count) qsort(links.items, links.count, sizeof *links.items, by_gain);
    FOR_EACH (link, &links) {
        Chained *from = &chained[link->from->index], *to = &chained[link->to->index];
        if (from->next || to->previous || from->other_end == link->to || !link->to->index) continue;
        MirBlock *first = from->other_end, *last = to->other_end;
        from->next = link->to;
        to->previous = link->from;
        chained[first->index].other_end = last;
        chained[last->index].other_end = first;
    }
    return chained;
}

void mir_place_blocks(MirFunction *function) {
    bypass_empty_blocks(function);
    const Chained *chained = form_chains(function);
    bool *is_placed = NEW_ARRAY(function->arena, bool, function->blocks.count);
    MirBlocks placed = {0};
    for (uint32_t takes_cold = 0; takes_cold < 2; takes_cold++)
        FOR_EACH (item, &function->blocks) {
            MirBlock *block = *item;
            if (is_placed[block->index] || (!takes_cold && block->frequency < cold_frequency)) continue;
            while (chained[block->index].previous) block = chained[block->index].previous;
            for (; block; block = chained[block->index].next) {
                is_placed[block->index] = true;
                VEC_PUSH(function->arena, &placed, block);
            }
        }
    function->blocks = placed;
    for (uint32_t i = 0; i < placed.count; i++) placed.items[i]->index = i;
    FOR_EACH (block, &placed)
        FOR_EACH (edge, &(*block)->successors)
            if (edge->to->index <= (*block)->index && (*block)->frequency * edge->weight >= hot_frequency)
                edge->to->is_aligned = true;
}
