/* smt/transplant.h: a goal in a table of its own, for a procedure whose cost follows the table's size. */
#pragma once

#include "smt/model.h"

typedef struct {
    Terms *from, *terms;
    Term goal;
    TermList cone; /* in `from` */
    Term *copies;  /* of those */
} Transplant;

/* The new table lives in `arena`, and shares the meter. */
Transplant transplant_goal(Arena *arena, Terms *terms, Term goal);
/* A model of the copy as one of the original, in `arena`. */
Model *transplant_model_back(Arena *arena, const Transplant *transplant, Model *model);
