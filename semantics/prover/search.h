/* semantics/prover/search.h: proves or breaks one obligation, with the source's frozen choices made before
 * the target's open ones. */
#pragma once

#include "semantics/prover/decide.h"
#include "semantics/prover/obligation.h"

typedef struct {
    Answer answer; /* satisfiable if the obligation is broken */
    bool looks_twice;
    /* For a second look at the same run, the variables that stand for the target's open choices. */
    Substitution second_look;
} Finding;

Finding search(Decider *decider, const Obligation *obligation);
