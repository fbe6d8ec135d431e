/* semantics/replay/compare.h: how far a target's run is from a run of the source. */
#pragma once

#include "semantics/replay/setting.h"

typedef enum {
    AT_CALL,
    AT_ENDING,
    AT_LANE,
    AT_BYTE,
    AT_FREEING, /* only one side frees the object */
} Site;

/* One way in which the source's run does not allow the target's. */
typedef struct {
    Site site;
    Gap gap;
    uint64_t place; /* a hash that tells it from the other differences, in any run */
    uint32_t look, lane;
    PlacedByte source_byte, target_byte;
    const PoisonOrigin *poison;
    const Happening *source_happening, *target_happening;
    CallFault call_fault;
} Difference;

typedef struct {
    /* The first difference of calls alone, since the rest may follow from it; or else all of the endings'. */
    VEC(Difference) differences;
    uint64_t distance; /* 0 exactly if there is none */
    const char *doubt; /* unless a difference is sure */
} Comparison;

/* The source's run has ended by itself, and the target's has too or has a faulty call. */
Comparison compare_runs(Arena *arena, const Setting *setting, const Run *source, const Run *target);
/* Whether the source's run lacks memory where the target's did not. Such a run excuses nothing: it counts
 * only against a target that has dropped allocations, and only if it is defined. */
static inline bool fails_alone(const Run *source, const Run *target) {
    return source->failures && !target->failures &&
           (source->ending == END_UNDEFINED || source->allocations <= target->allocations);
}
/* Larger, the more calls the runs agree on. It is never 0. */
uint64_t call_progress(const Comparison *comparison);
/* Whether two looks at the run see different things. */
bool run_varies(Arena *arena, const Setting *setting, const Run *run);
