/* semantics/prover/tidy.h: looks for a model among the inputs whose objects stand at fixed, even distances.
 * They cannot overlap then, which is otherwise the hardest thing for a solver to arrange. */
#pragma once

#include "semantics/prover/decide.h"

/* A model of `goal` and of each conjunct of `rules`, in the decider's arena, or NULL if none was found. */
Model *tidy_model(Decider *decider, Term goal, Term rules);
/* Those conjuncts of `rules` that the model breaks. */
Term broken_rules(Decider *decider, Model *model, Term rules);
