#include "ir/cfg.h"

/* A block's subtree of the dominator tree is [start, start + size) in preorder. Empty if it is unreachable.
 */
typedef struct TreeSpan {
    uint32_t start, size;
} TreeSpan;

/* For Lengauer and Tarjan's algorithm. Vertices are the reachable blocks in depth-first preorder, from 1. */
typedef struct {
    const Block *block;
    uint32_t parent, next_edge;
    uint32_t semi, dominator;
    uint32_t ancestor, best; /* in the forest; `best` has the least `semi` on the way up to `ancestor` */
    uint32_t bucket, next_in_bucket;
    uint32_t next_start; /* of the next child's span */
} Vertex;

typedef struct {
    Vertex *vertices;
    uint32_t count;
    uint32_t *vertex_of_block, *path;
} Search;

static void add_edges(Arena *arena, Cfg *cfg) {
    FOR_EACH (block, &cfg->function->blocks) {
        FOR_EACH (operand, &(*block)->last->operands) {
            const Block *target = as_block(*operand);
            if (!target) continue;
            VEC_PUSH(arena, &cfg->successors[(*block)->value.index], target);
            VEC_PUSH(arena, &cfg->predecessors[target->value.index], *block);
        }
    }
}

static uint32_t add_vertex(Search *search, const Block *block, uint32_t parent) {
    uint32_t vertex = ++search->count;
    search->vertices[vertex] = (Vertex){.block = block, .parent = parent, .semi = vertex, .best = vertex};
    search->vertex_of_block[block->value.index] = vertex;
    return vertex;
}

static void search_depth_first(Arena *arena, Cfg *cfg, Search *search) {
    for (uint32_t at = add_vertex(search, cfg->function->blocks.items[0], 0); at;) {
        Vertex *vertex = &search->vertices[at];
        const Blocks *successors = &cfg->successors[vertex->block->value.index];
        if (vertex->next_edge == successors->count) {
            VEC_PUSH(arena, &cfg->order, vertex->block);
            at = vertex->parent;
            continue;
        }
        /* Last first, so that the order has a branch's first target first. */
        const Block *next = successors->items[successors->count - ++vertex->next_edge];
        if (!search->vertex_of_block[next->value.index]) at = add_vertex(search, next, at);
    }
    for (uint32_t low = 0, high = cfg->order.count - 1; low < high; low++, high--) {
        const Block *swapped = cfg->order.items[low];
        cfg->order.items[low] = cfg->order.items[high];
        cfg->order.items[high] = swapped;
    }
}

/* The vertex of least `semi` on the forest's path above `from`, which is compressed on the way. */
static uint32_t best_above(Search *search, uint32_t from) {
    Vertex *v = search->vertices;
    uint32_t length = 0;
    for (uint32_t at = from; v[v[at].ancestor].ancestor; at = v[at].ancestor) search->path[length++] = at;
    while (length) {
        Vertex *lower = &v[search->path[--length]];
        const Vertex *upper = &v[lower->ancestor];
        if (v[upper->best].semi < v[lower->best].semi) lower->best = upper->best;
        lower->ancestor = upper->ancestor;
    }
    return v[from].best;
}

static void find_dominators(Cfg *cfg, Search *search) {
    Vertex *v = search->vertices;
    for (uint32_t at = search->count; at > 1; at--) {
        FOR_EACH (predecessor, &cfg->predecessors[v[at].block->value.index]) {
            uint32_t from = search->vertex_of_block[(*predecessor)->value.index];
            uint32_t semi = from ? v[best_above(search, from)].semi : at;
            if (semi < v[at].semi) v[at].semi = semi;
        }
        v[at].next_in_bucket = v[v[at].semi].bucket;
        v[v[at].semi].bucket = at;
        uint32_t parent = v[at].ancestor = v[at].parent;
        for (uint32_t waiting = v[parent].bucket; waiting; waiting = v[waiting].next_in_bucket) {
            uint32_t best = best_above(search, waiting);
            v[waiting].dominator = v[best].semi < v[waiting].semi ? best : parent;
        }
        v[parent].bucket = 0;
    }
    for (uint32_t at = 2; at <= search->count; at++) {
        if (v[at].dominator != v[at].semi) v[at].dominator = v[v[at].dominator].dominator;
        cfg->immediate_dominator[v[at].block->value.index] = v[v[at].dominator].block;
    }
}

static void number_tree(Cfg *cfg, Search *search) {
    Vertex *v = search->vertices;
    for (uint32_t at = search->count; at >= 1; at--) {
        uint32_t size = ++cfg->spans[v[at].block->value.index].size;
        if (at > 1) cfg->spans[v[v[at].dominator].block->value.index].size += size;
    }
    for (uint32_t at = 1; at <= search->count; at++) {
        TreeSpan *span = &cfg->spans[v[at].block->value.index];
        span->start = v[v[at].dominator].next_start;
        v[v[at].dominator].next_start += span->size;
        v[at].next_start = span->start + 1;
    }
}

Cfg cfg_build(Arena *arena, const Function *function) {
    uint32_t count = function->blocks.count;
    Cfg cfg = {.function = function,
               .successors = NEW_ARRAY(arena, Blocks, count),
               .predecessors = NEW_ARRAY(arena, Blocks, count),
               .immediate_dominator = NEW_ARRAY(arena, const Block *, count),
               .spans = NEW_ARRAY(arena, TreeSpan, count)};
    if (!count) return cfg;
    Search search = {.vertices = NEW_ARRAY(arena, Vertex, count + 1),
                     .vertex_of_block = NEW_ARRAY(arena, uint32_t, count),
                     .path = NEW_ARRAY(arena, uint32_t, count)};
    add_edges(arena, &cfg);
    search_depth_first(arena, &cfg, &search);
    find_dominators(&cfg, &search);
    number_tree(&cfg, &search);
    return cfg;
}

bool cfg_is_reachable(const Cfg *cfg, const Block *block) { return cfg->spans[block->value.index].size > 0; }

bool cfg_dominates(const Cfg *cfg, const Block *dominator, const Block *block) {
    TreeSpan outer = cfg->spans[dominator->value.index], inner = cfg->spans[block->value.index];
    return !inner.size || inner.start - outer.start < outer.size;
}
