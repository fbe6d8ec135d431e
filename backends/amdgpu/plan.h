/* backends/amdgpu/plan.h: in what order a wave visits a kernel's blocks, and which values its lanes share.
 *
 * The blocks stand in a row of stations, in which every edge goes forward. A loop's stations stand together,
 * and end with a latch that takes its back edges; the last station of all takes the returns. Lanes that
 * cannot go with the wave are parked in a mask that belongs to their target. The wave never passes a station
 * at which lanes may be parked, and picks them up there. */
#pragma once

#include "backends/amdgpu/code.h"
#include "ir/cfg.h"

typedef enum {
    SPACE_FLAT = 0,
    SPACE_GLOBAL = 1,
    SPACE_REGION = 2,
    SPACE_GROUP = 3,
    SPACE_CONSTANT = 4,
    SPACE_PRIVATE = 5,
    SPACE_CONSTANT_32 = 6
} GcnSpace;

typedef struct StationLoop {
    struct StationLoop *parent;
    const Block *header;
    uint32_t first, latch;
    bool is_left_unevenly; /* lanes may leave it in different laps */
} StationLoop;

/* A bit for each station. */
typedef struct {
    uint64_t *words;
    uint32_t count;
} StationSet;

typedef struct {
    const Block *block; /* NULL for a latch and for the last */
    StationLoop *loop;  /* the innermost, or NULL */
    Stations targets;   /* one for each block that its terminator names, in that order */
    uint32_t arrivals;  /* how many forward edges lead here */
    StationSet parked;  /* where lanes may be parked when the wave arrives */
    bool may_be_empty;  /* the wave may arrive with no lane active */
} Station;

typedef struct {
    Arena *arena;
    const Function *function;
    VEC(Station) stations;
    uint32_t *station_of; /* by block */
    /* By value. A divergent one lives in vector registers or a mask. One that outlives its lap is read after
     * a loop by lanes that left while others went on. */
    bool *is_divergent, *outlives_lap, *is_used;
    bool changes_global_memory; /* or may see others' changes */
} Plan;

/* ---- flatten.c ---- */

/* A copy with all calls of defined functions inlined. The kernel's own values keep their indices. NULL after
 * an error. */
const Function *gcn_flatten(Arena *arena, const Function *kernel, Diag *diag);

/* ---- stations.c ---- */

/* False after an error. */
bool gcn_order_stations(Plan *plan, Diag *diag);
/* Finds where lanes may be parked, given what is known to be divergent. True if it found anything new. */
bool gcn_trace_parking(Plan *plan);
bool gcn_branch_diverges(const Plan *plan, const Station *station);
/* The target with which the wave goes on after a divergent branch. */
uint32_t gcn_nearest_target(const Station *station);
StationSet gcn_stations_copy(Arena *arena, StationSet set);
/* UINT32_MAX if there is none from `start` on. */
uint32_t gcn_first_station(StationSet set, uint32_t start);

static inline bool stations_have(StationSet set, uint32_t index) {
    return set.words[index / 64] >> index % 64 & 1;
}
static inline void stations_add(StationSet set, uint32_t index) {
    set.words[index / 64] |= UINT64_C(1) << index % 64;
}
static inline void stations_remove(StationSet set, uint32_t index) {
    set.words[index / 64] &= ~(UINT64_C(1) << index % 64);
}
static inline bool loop_has_station(const StationLoop *loop, uint32_t index) {
    return index >= loop->first && index <= loop->latch;
}

/* ---- uniformity.c ---- */

void gcn_find_divergence(Plan *plan, bool is_plain);
/* Whether the pointer is a constant distance into the arguments, the dispatch packet or the queue. These are
 * aligned, and may be read in whole words. */
bool gcn_is_in_launch_data(const Layout *layout, const Value *pointer, uint64_t *offset);
/* What follows "llvm.amdgcn." in the callee's name, or nothing. */
Str gcn_target_intrinsic(const Instruction *inst);
