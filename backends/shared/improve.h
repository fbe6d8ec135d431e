/* backends/shared/improve.h: what is done to machine IR between selection and allocation, in this order. */
#pragma once

#include "backends/shared/mir.h"

/* Selection computes every value, even one that all its users fold. This drops those that nothing needs. */
void mir_remove_dead_code(MirFunction *function);
/* Makes a load the operand of its only user, if they agree in size and no effect lies between. */
void mir_fold_loads(MirFunction *function);
/* Moves each p + k past the next readers of p, so that the two can share a register. */
void mir_delay_offsets(MirFunction *function);
/* Merges the two sides of each copy whose lives do not overlap, the most frequent copy first. */
void mir_coalesce(MirFunction *function);
