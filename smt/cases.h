/* smt/cases.h: ways to make a goal smaller by what it asserts. Each result has exactly the goal's value. */
#pragma once

#include "smt/term.h"

/* Rewrites each conjunct under the others: what they assert is true, what they equate is one term, and a
 * variable that they keep small has only the bits that it needs. */
Term goal_focused(Terms *terms, Term goal);
/* The condition that steers the most bits of words, or NO_TERM. `size` is set to the number of the goal's
 * terms. */
Term goal_best_split(Terms *terms, Term goal, uint32_t *size);
