/* backends/shared/liveness.h: where each register is live. The blocks are numbered through in the order of
 * the function's list. An instruction reads at an even position, and writes at the next. */
#pragma once

#include "backends/shared/mir.h"

typedef struct {
    uint32_t start, end; /* the end is past it */
} LiveSegment;

/* In order, with holes between. */
typedef VEC(LiveSegment) LiveRange;

typedef struct {
    LiveRange *ranges;      /* by Reg, physical ones too */
    uint32_t *block_starts; /* by a block's index; one more is the number of positions */
} Liveness;

/* The blocks' indices and predecessors must be up to date. */
Liveness mir_liveness(Arena *arena, const MirFunction *function);
bool live_at(const LiveRange *range, uint32_t position);
bool live_ranges_overlap(const LiveRange *a, const LiveRange *b);
/* The two must not overlap. */
void live_range_add(Arena *arena, LiveRange *range, const LiveRange *other);

static inline uint32_t read_position(const Liveness *liveness, const MirBlock *block, uint32_t instruction) {
    return liveness->block_starts[block->index] + 2 * (instruction + 1);
}
static inline bool live_into(const Liveness *liveness, Reg reg, const MirBlock *block) {
    return live_at(&liveness->ranges[reg], liveness->block_starts[block->index]);
}

/* The positions at which one register or slot is taken, a bit for each. */
typedef struct {
    uint64_t *words;
} Occupancy;

Occupancy occupancy_new(Arena *arena, const MirFunction *function, const Liveness *liveness);
bool occupancy_admits(Occupancy occupancy, const LiveRange *range);
void occupancy_add(Occupancy occupancy, const LiveRange *range);
