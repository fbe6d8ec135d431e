/* semantics/prover/long_run_lead.h: varies a scenario that a solver gave, so that it can be run. */
#pragma once

#include "semantics/prover/long_run_input.h"

/* Plan 0 is the lead itself. The others have large objects; from 2 on integers no larger than the trips; and
 * from 3 on one that is as large. It lives in `arena`, and shares parts of the lead. */
Input input_from_lead(Arena *arena, const Ingredients *ingredients, Plan plan, uint32_t trips);
