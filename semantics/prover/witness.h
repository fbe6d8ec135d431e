/* semantics/prover/witness.h: looks for choices of the source that answer one would-be counterexample. */
#pragma once

#include "semantics/prover/decide.h"
#include "semantics/prover/guess.h"

typedef struct {
    Decider *decider;
    Unknowns unknowns;
    Term answers; /* with these choices the source is excused, or does what the target does */
    Instance guesses[GUESS_COUNT];
    TermList *candidates; /* for each variable, once they are needed */
    Evaluator *evaluator;
    Random random;
} Witnesses;

Witnesses witnesses_new(Decider *decider, const Obligation *obligation);
Instance witnesses_guess(Witnesses *witnesses, Guess guess);
/* Satisfiable, with `*instance` set, if there are such choices under `model`; unsatisfiable if there are
 * none. */
Answer find_witness(Witnesses *witnesses, Model *model, Instance *instance);
