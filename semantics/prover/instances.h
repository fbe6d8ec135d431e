/* semantics/prover/instances.h: instantiates the source's choices, first by a guess and then with whatever
 * answers each would-be counterexample, so that Z3 sees no quantifier. */
#pragma once

#include "semantics/prover/witness.h"

typedef struct {
    Decider *decider;
    Terms *terms;
    const Obligation *obligation;
    Witnesses witnesses;
    VEC(Instance) instances;
    Term premise; /* with the failures of all instances but the first */
    TermList failures;
    Term layout, replayable;
    Term held_layout, held_replayable; /* what models have broken of those two */
    uint32_t laid_out;                 /* how many of the instances those two hold for */
    bool is_exact;                     /* proved by diagrams, so the instances are not the proof */
} Search;

Search search_new(Decider *d, const Obligation *obligation);
/* As if the source chose everything after the target. A model is a counterexample; a proof may not be one. */
Answer search_instances(Search *s);
/* Whatever the source froze, some look at the target differs from every look at the source. */
Answer search_exactly(Search *s, bool in_true_order);
/* The facts hold, and the source has no excuse. */
Term search_premise(const Search *s);
/* Brings `layout` and `replayable` up to date with the instances. */
void search_lay_out(Search *s);
