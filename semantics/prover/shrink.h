/* semantics/prover/shrink.h: makes a counterexample's inputs small and plain. */
#pragma once

#include "semantics/prover/decide.h"

/* A new model, in the decider's arena, that still satisfies `goal`. */
Model *shrunk_model(Decider *decider, const Model *model, Term goal);
