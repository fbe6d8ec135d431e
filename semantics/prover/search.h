/* semantics/prover/search.h: proves or breaks one obligation. The source's choices are instantiated, first by
 * a guess and then with whatever answers each would-be counterexample, so that Z3 sees no quantifier. */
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
