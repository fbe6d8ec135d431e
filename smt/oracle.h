/* smt/oracle.h: answers many small questions about one large premise, in this process, keeping what it
 * learns. A term is looked into only when a would-be model gets it wrong, so a question costs about what its
 * own difference does. */
#pragma once

#include "smt/answer.h"

typedef struct Oracle Oracle;

/* The oracle lives in `arena`. Terms may be added to the table between questions, and a question may add
 * some of its own. */
Oracle *oracle_new(Arena *arena, Terms *terms);
/* Holds in all later questions. */
void oracle_assume(Oracle *oracle, Term fact);
/* Whether the facts and all of `conditions` can hold together. They do under a model, which lives in
 * `models`, has varied values where they are free, and invents varied ones for what it lacks. Gives up, alike
 * on every run, after about `work` steps, of which a microsecond holds some ten; and soon after the deadline.
 */
Answer oracle_solve(Oracle *oracle, Arena *models, const Term *conditions, uint32_t count, uint64_t work,
                    double deadline);
