/* semantics/prover/decide.h: climbs the ladder on a goal with no quantifier, and stops at the first rung that
 * decides it. */
#pragma once

#include "semantics/encoder/encoder.h"
#include "semantics/prover/check.h"
#include "smt/bdd.h"

typedef enum {
    EFFORT_QUICK, /* no Z3 */
    EFFORT_BRIEF, /* Z3, with a budget of work */
    EFFORT_FULL,  /* until the deadline */
} Effort;

typedef struct {
    Arena *arena; /* owns the models */
    Terms *terms;
    Encoding *encoding;
    const CheckOptions *options;
    CheckStats *stats;
    double deadline;
    Effort effort;
    StrMap attempts; /* by a goal's signature, what has been tried on it */
    IntMap refuted;  /* the failures that the oracle of a sweep has ruled out */
    uint32_t next_sample;
} Decider;

/* Whether `premise` can hold together with any one of `parts`. A model satisfies the premise and a part. */
Answer decide_any(Decider *decider, Term premise, const TermList *parts);
Answer decide(Decider *decider, Term premise, Term goal);
/* By diagrams, clauses or Z3 alone, as `rung` says. It needs no encoding. */
Answer decide_on_rung(Decider *d, Rung rung, Term goal, uint64_t work);
/* By decision diagrams alone. A model may be wrong about uninterpreted functions. */
Answer decide_quantified(Decider *decider, Term goal, const Quantifier *quantifiers, uint32_t count);

bool is_out_of_time(const Decider *decider);
Answer answer_out_of_time(void);
