/* semantics/structure/alignment.h: the schedules that are worth trying for a pair, from its text alone. */
#pragma once

#include "semantics/structure/loop_list.h"
#include "semantics/structure/schedule.h"

/* Part of a schedule. */
typedef struct {
    const Loop *loop;
    bool is_in_target;
    bool only_moves_head;
    const Block *head; /* or NULL */
    LoopSchedule schedule;
} LoopEdit;

typedef VEC(LoopEdit) Lineup;

/* A loop of the source with those of the target that came from it, or a loop with no like. */
typedef struct {
    const Loop *source;
    Loops targets;
    bool has_changed;
    VEC(Lineup) lineups; /* from the likeliest */
    uint32_t taken;
} LoopFamily;

typedef VEC(LoopFamily) Alignment;

/* Empty if neither function, with the callees that `opened` names, has a loop. */
Alignment align_loops(Arena *arena, const Function *source, const Function *target, const StrMap *opened);
/* With the lineup that each family has taken. */
Schedule alignment_schedule(Arena *arena, const Alignment *alignment);
bool family_holds(const LoopFamily *family, const Block *usual_head);
