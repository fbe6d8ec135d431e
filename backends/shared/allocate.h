/* backends/shared/allocate.h: register allocation by priority, over live ranges with holes. */
#pragma once

#include "backends/shared/mir.h"

typedef struct {
    const Reg *banks[MIR_BANK_LIMIT]; /* in order of preference, up to a NO_REG */
    RegSet kept;                      /* by a callee, which pays for the first use of each */
    RegSet reserved;
    bool shares_slots; /* among values whose lives do not overlap */
} RegisterFile;

/* After mir_analyze_flow. Leaves no virtual register: those that got no physical one become slots. A register
 * that starts at STAGE_IN_MEMORY gets a slot for sure. */
void mir_allocate(MirFunction *function, const RegisterFile *file);
