/* ir/cfg.h: a function's control-flow graph and dominators. Arrays are indexed by a block's `value.index`. */
#pragma once

#include "ir/ir.h"

typedef VEC(const Block *) Blocks;

typedef struct {
    const Function *function;
    Blocks *successors, *predecessors; /* one item for each edge, so a block may repeat */
    Blocks order;                      /* the reachable blocks, in reverse postorder */
    const Block **immediate_dominator; /* NULL for the entry and for unreachable blocks */
    struct TreeSpan *spans;
} Cfg;

Cfg cfg_build(Arena *arena, const Function *function);
bool cfg_is_reachable(const Cfg *cfg, const Block *block);
/* In constant time. A block dominates itself, and every unreachable block. */
bool cfg_dominates(const Cfg *cfg, const Block *dominator, const Block *block);
