/* semantics/prover/goal.h: ways to make a Boolean goal smaller. */
#pragma once

#include "smt/cases.h"
#include "smt/walk.h"

Term any_of(Terms *terms, const TermList *list);

/* If either of the next two is unsatisfiable, so is the goal that it came from. The reverse does not hold. */

/* `part`, and those conjuncts of `premise` that are tied to it through variables. */
Term sliced(Terms *terms, Term premise, Term part);

typedef struct {
    uint32_t depth;        /* of terms with several users that are looked into; UINT32_MAX for all */
    bool hides_hard_terms; /* products, quotients and remainders of two unknowns, and floats that round */
} Abstraction;

/* Turns what lies deep under `part` into variables, in both, and slices the result. */
Term abstracted(Terms *terms, Term premise, Term part, Abstraction abstraction);

/* Equal for two goals only if one is the other with its variables renamed. */
Str goal_signature(Arena *arena, Terms *terms, Term goal);
