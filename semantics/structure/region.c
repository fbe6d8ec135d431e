#include "semantics/structure/region.h"

#include "semantics/structure/annotation.h"

enum { MAX_NESTING = 64 };

typedef struct {
    Arena *arena;
    const Cfg *cfg;
    const IntMap *heads;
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

/* The `count` blocks of the cycle that `head` is in, in reverse postorder from it. */
static Blocks ordered_from(Finder *f, const Block *head, uint32_t count) {
    Blocks order = {NEW_ARRAY(f->arena, const Block *, count), count, count}, path = {0};
    uint32_t *tried = NEW_ARRAY(f->arena, uint32_t, f->cfg->function->blocks.count);
    tried[head->value.index] = 1;
    VEC_PUSH(f->arena, &path, head);
    while (path.count) {
        const Block *block = path.items[path.count - 1];
        const Blocks *successors = &f->cfg->successors[block->value.index];
        if (tried[block->value.index] > successors->count) {
            order.items[--count] = path.items[--path.count];
            continue;
        }
        const Block *next = successors->items[tried[block->value.index]++ - 1];
        if (tried[next->value.index] || f->group[next->value.index] != f->group[head->value.index]) continue;
        tried[next->value.index] = 1;
        VEC_PUSH(f->arena, &path, next);
    }
    return order;
}

static bool split(Finder *f, Region *region, Blocks blocks, uint32_t depth) {
    if (depth > MAX_NESTING) return false;
    region->members = blocks;
    const Block *wished = f->heads ? intmap_get_pointer(f->heads, (uintptr_t)blocks.items[0]) : NULL;
    if (wished && region_holds(region, wished)) blocks = ordered_from(f, wished, blocks.count);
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

bool regions_find(Arena *arena, const Cfg *cfg, const IntMap *heads, Region *whole) {
    Finder f = {arena, cfg, heads, NEW_ARRAY(arena, uint32_t, cfg->function->blocks.count), 1};
    FOR_EACH (block, &cfg->order) f.group[(*block)->value.index] = 1;
    *whole = (Region){0};
    return split(&f, whole, cfg->order, 0);
}

bool region_holds(const Region *cycle, const Block *block) {
    FOR_EACH (member, &cycle->members)
        if (*member == block) return true;
    return false;
}

static bool leads_to(const Cfg *cfg, const Block *from, const Block *to) {
    FOR_EACH (successor, &cfg->successors[from->value.index])
        if (*successor == to) return true;
    return false;
}

/* Whether the block's branch closes a cycle within this one, and not this one. */
static bool closes_only_a_part(const Cfg *cfg, const Region *cycle, const Block *block) {
    if (leads_to(cfg, block, cycle->members.items[0]) || leads_to(cfg, block, cycle->block)) return false;
    FOR_EACH (part, &cycle->parts)
        if (region_holds(part, block)) return true;
    return false;
}

Marking region_progress_marking(const Cfg *cfg, const Region *cycle) {
    bool some_are = false, all_are = true;
    FOR_EACH (block, &cycle->members) {
        const Metadata *loop = attachments_find(&(*block)->last->metadata, STR("llvm.loop"));
        bool is_marked = loop_property(loop, STR("llvm.loop.mustprogress"));
        some_are = some_are || (is_marked && !closes_only_a_part(cfg, cycle, *block));
        all_are &= cfg_dominates(cfg, cycle->members.items[0], *block) &&
                   (is_marked || !leads_to(cfg, *block, cycle->members.items[0]));
    }
    return !some_are ? MARKED_NOWHERE : all_are ? MARKED_EVERYWHERE : MARKED_SOMEWHERE;
}
