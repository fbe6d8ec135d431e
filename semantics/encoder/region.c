#include "semantics/encoder/region.h"

enum { MAX_NESTING = 64 };

typedef struct {
    Arena *arena;
    const Cfg *cfg;
    uint32_t *group; /* for each block, the innermost set of blocks that it has been put in */
    uint32_t group_count;
} Finder;

/* Moves the blocks of `outer` that reach `head` to a new group. Since heads are taken in reverse postorder,
 * these are its strongly connected component. Gives whether there is a cycle. */
static bool gather(Finder *f, const Block *head, uint32_t outer) {
    bool is_cycle = false;
    Blocks pending = {0};
    f->group[head->value.index] = ++f->group_count;
    VEC_PUSH(f->arena, &pending, head);
    while (pending.count) {
        const Block *block = pending.items[--pending.count];
        FOR_EACH (from, &f->cfg->predecessors[block->value.index]) {
            is_cycle |= *from == head;
            if (f->group[(*from)->value.index] != outer) continue;
            f->group[(*from)->value.index] = f->group_count;
            VEC_PUSH(f->arena, &pending, *from);
        }
    }
    return is_cycle;
}

static bool split(Finder *f, Region *region, Blocks blocks, uint32_t depth) {
    if (depth > MAX_NESTING) return false;
    region->block = blocks.items[0];
    uint32_t outer = f->group[region->block->value.index];
    f->group[region->block->value.index] = 0;
    VEC_PUSH(f->arena, &region->parts, (Region){.block = region->block});
    for (uint32_t i = 1; i < blocks.count; i++) {
        Region part = {.block = blocks.items[i]};
        if (f->group[part.block->value.index] != outer) continue;
        if (gather(f, part.block, outer)) {
            Blocks members = {0};
            for (uint32_t j = i; j < blocks.count; j++)
                if (f->group[blocks.items[j]->value.index] == f->group_count)
                    VEC_PUSH(f->arena, &members, blocks.items[j]);
            if (!members.count || !split(f, &part, members, depth + 1)) return false;
        }
        VEC_PUSH(f->arena, &region->parts, part);
    }
    return true;
}

bool regions_find(Arena *arena, const Cfg *cfg, Region *whole) {
    Finder f = {arena, cfg, NEW_ARRAY(arena, uint32_t, cfg->function->blocks.count), 1};
    FOR_EACH (block, &cfg->order) f.group[(*block)->value.index] = 1;
    *whole = (Region){0};
    return split(&f, whole, cfg->order, 0);
}
