/* smt/bdd.h: decides small goals exactly with binary decision diagrams, in less time than Z3 takes to start.
 */
#pragma once

#include "smt/answer.h"

typedef struct {
    bool is_universal;
    TermList variables;
} Quantifier;

/* Whether some values of the other variables make `goal` true under the quantifiers, innermost first. The
 * model holds those other variables, with small values where there is a choice, and lives in `arena`.
 * Gives up, alike on every run, after about `work` steps, or twice as many if the goal has cases. */
Answer bdd_solve(Arena *arena, Terms *terms, Term goal, const Quantifier *quantifiers, uint32_t count,
                 uint64_t work);
/* The same, but also gives up soon after the deadline, by the table's meter. */
Answer bdd_solve_until(Arena *arena, Terms *terms, Term goal, const Quantifier *quantifiers, uint32_t count,
                       uint64_t work, double deadline);
