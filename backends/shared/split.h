/* backends/shared/split.h: the allocator's ways to make a register's life easier to place. */
#pragma once

#include "backends/shared/liveness.h"

/* The register in memory that stands for `reg` and for all else that was split from the same value. */
Reg mir_home_of(MirFunction *function, Reg reg);
/* Takes each register a stage further: its loops get registers of their own, or failing that it goes to
 * memory, with a register for each stretch of a block that mentions it often. */
void mir_split(Arena *scratch, MirFunction *function, const Liveness *liveness, const Regs *failed);
/* Gives a momentary register to each mention of one in memory that cannot be a memory operand. */
void mir_reload(MirFunction *function, bool folds);
