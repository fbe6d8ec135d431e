/* semantics/prover/long_run.h: looks for faults that show only after many iterations, or in a loop that never
 * ends, by running both functions. */
#pragma once

#include "semantics/prover/round.h"

typedef VEC(Scenario) Leads; /* inputs under which an induction step failed; only hints */

/* OUTCOME_INVALID with a replayed counterexample, or else OUTCOME_UNKNOWN. Stops by `deadline`. A later call
 * for the same check tries only its leads. */
Verdict refute_by_long_runs(Check *check, const Leads *leads, double deadline);
