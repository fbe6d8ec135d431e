/* semantics/lowering/liveness.h: what the source still needs as it enters a block. */
#pragma once

#include "ir/cfg.h"

/* In the order of their indices, with the block's own phis. The objects of the frame are left out. */
typedef VEC(const Value *) LiveValues;

typedef struct {
    Cfg cfg;
    LiveValues *on_entry; /* by block */
    bool *heads_loop;     /* by block: an edge leads back to it */
} Liveness;

Liveness *liveness_new(Arena *arena, const Function *function);
