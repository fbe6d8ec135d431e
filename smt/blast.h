/* smt/blast.h: one attempt to build a goal's decision diagram.
 * Applications, and products and divisions that look hard, stand as fresh words. That only adds solutions, so
 * a goal that is then false is false, and a solution counts if those words have their true values in it. */
#pragma once

#include "smt/bdd.h"

typedef struct {
    Term goal;
    const Quantifier *quantifiers;
    uint32_t quantifier_count;
    bool builds_hard_terms; /* all that the work might suffice for */
} BlastGoal;

/* A fresh word, and what a solution gave it and its operands. */
typedef struct {
    Term term;
    Bits value, operands[MAX_OPERANDS];
} StandIn;
typedef VEC(StandIn) StandIns;

typedef struct {
    AnswerKind kind;
    Model *model;
    StandIns spurious; /* if unknown because the least solution does not count: all its fresh words */
    bool skipped_some; /* whether `builds_hard_terms` would have built more */
} Blast;

/* Takes the steps that it uses from `work`. The results live in `arena`. */
Blast blast(Arena *arena, Terms *terms, BlastGoal goal, uint64_t *work, double deadline);
