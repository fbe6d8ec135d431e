/* semantics/structure/schedule.h: how the iterations of two functions' loops are lined up for an induction.
 * Any schedule is sound: a wrong one only loses the proof. */
#pragma once

#include "base/map.h"
#include "ir/ir.h"

enum { MAX_STAGES = 4 };

/* Some iterations that are spelled out, and then any number of laps. */
typedef struct {
    uint32_t peeled;
    uint32_t extra;    /* iterations in a lap, beyond one */
    bool is_alone;     /* no loop of the other function runs beside it */
    bool is_summed_up; /* the other function makes some of its stores all at once, before its own loop */
} LoopStage;

/* A zeroed one has one stage of plain laps. A loop of the source has more where the target runs several loops
 * in turn for it, and it moves on from a stage just when the target does. */
typedef struct {
    LoopStage stages[MAX_STAGES];
    uint32_t last_stage;
    bool has_changed; /* its text is not that of a loop of the other function */
} LoopSchedule;

/* For the source and then the target. The keys are loops' usual heads. */
typedef struct {
    IntMap loops[2]; /* to a LoopSchedule */
    IntMap heads[2]; /* to the block at which its laps start, if that is another */
} Schedule;
