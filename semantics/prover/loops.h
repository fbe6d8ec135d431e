/* semantics/prover/loops.h: shares the time for a pair among induction, unrolling and long runs. */
#pragma once

#include "semantics/prover/round.h"

/* With the callees and the vscale that the check has in hand. A pair without loops takes one round. */
Verdict decide_loops(Check *check);
/* Whether a brief effort proves the pair. */
bool is_proved_briefly(Check *check);
