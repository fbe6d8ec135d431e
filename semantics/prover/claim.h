/* semantics/prover/claim.h: turns a model into the concrete inputs and behaviour that a replay can confirm.
 */
#pragma once

#include "semantics/prover/search.h"

/* The finding is satisfiable. The claim lives in `arena`, and refers to nothing of the encoding's. */
Claim claim_of(Arena *arena, Encoding *encoding, const Finding *finding);
