/* smt/cases.h: ways to make a goal smaller by what it asserts.  */
#pragma once

#include "smt/term.h"

TermList goal_conjuncts(Arena *arena, Terms *terms, Term goal);
TermList goal_disjuncts(Arena *arena, Terms *terms, Term goal);
/* Rewrites each of `roots` into a term that has the same value wherever `premise` holds. */
void goal_rewrite_under(Terms *terms, Term premise, Term *roots, uint32_t count);
/* Rewrites each conjunct under the others: what they assert is true, what they equate is one term, and a
 * variable that they keep small has only the bits that it needs. The result has exactly the goal's value. */
Term goal_focused(Terms *terms, Term goal);
/* The condition that steers the most bits of words, or NO_TERM. `size` is set to the number of the goal's
 * terms. */
Term goal_best_split(Terms *terms, Term goal, uint32_t *size);
