/* semantics/prover/unknowns.h: the source's choices in an obligation, and the terms that they may take. */
#pragma once

#include "semantics/prover/obligation.h"

typedef struct {
    World *world;
    const Obligation *obligation;
    TermList variables; /* oldest first */
    TermList targets;   /* the target's choices in it */
} Unknowns;

/* A term, with no choice of the source in it, for each of the variables. */
typedef Term *Instance;

bool has_source_choice(const Terms *t, Term term);
/* A choice that is made once in a run cannot follow one that the target makes on each use. */
bool may_take(const Terms *t, Term variable, Term value);
/* The target's choices of the variable's family that it may take. */
TermList kin_of(const Unknowns *unknowns, Arena *arena, Term variable);
/* Terms worth trying for one variable, the most general first. */
TermList candidates_for(const Unknowns *unknowns, uint32_t index);
/* Replaces the source's choices in `roots`. */
void instantiate(const Unknowns *unknowns, const Term *instance, Term *roots, uint32_t count);
