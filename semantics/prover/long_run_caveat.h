/* semantics/prover/long_run_caveat.h: what keeps a mismatch that only runs have shown from being called a
 * miscompile. */
#pragma once

#include "semantics/prover/round.h"

/* The reason, in the check's results, or NULL if there is none. */
const char *long_run_caveat(Check *check, const Counterexample *example, double deadline);
