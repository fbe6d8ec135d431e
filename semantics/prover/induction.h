/* semantics/prover/induction.h: looks for a schedule and a relation that prove a pair for every trip count.
 */
#pragma once

#include "semantics/prover/long_run.h"

typedef struct Induction Induction;

typedef enum {
    REACH_LIKELIEST, /* one schedule, and the plainer relations */
    REACH_NEAR,      /* that schedule, and the usual relations */
    REACH_ALL,       /* each schedule and relation, briefly */
    REACH_HARDEST,   /* all the time that is left for what was not refuted */
} Reach;

/* NULL if there is no loop. It lives in `arena`. */
Induction *induction_new(Arena *arena, Check *check);
/* Whether it found a proof, whose verdict it then gives. It goes on from where the last call stopped. */
bool induction_prove(Induction *induction, Reach reach, double deadline, Verdict *verdict);
/* What the attempt that got furthest could not show. It lives in the check's results. */
const char *induction_lack(const Induction *induction);
/* The inputs on which steps failed. */
const Leads *induction_leads(const Induction *induction);
