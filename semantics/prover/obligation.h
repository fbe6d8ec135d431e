/* semantics/prover/obligation.h: refinement, cut into claims that can be proved one by one. */
#pragma once

#include "semantics/encoder/encoder.h"

/* Broken by an input and a run of the target on which, whatever the source chooses, `facts` holds, `excuse`
 * does not, and one of `failures` does. */
typedef struct {
    Term facts, excuse;
    TermList failures;
    Counterparts counterparts;
    uint64_t guess; /* as in a Requirement */
    bool is_settled;
} Obligation;

typedef VEC(Obligation) Obligations;

/* No two of them share a choice of the source in their failures. Where arguments may be undef, they leave out
 * all that follows from refinement on other arguments. */
Obligations obligations_of(Encoding *encoding);

/* The variables under some terms that have all the marks `wanted` and none of `unwanted`, oldest first. */
TermList marked_variables(Arena *arena, Terms *terms, const TermList *roots, Marks wanted, Marks unwanted);
