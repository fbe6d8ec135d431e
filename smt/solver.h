/* smt/solver.h: the one bridge to Z3. Z3 is loaded on the first query, in a process of its own, so a run
 * that asks nothing pays nothing, and an overrun or a crash costs one unknown answer. */
#pragma once

#include "smt/answer.h"

typedef struct Solver Solver;

typedef struct {
    uint64_t memory_bytes; /* for the solver's process */
    /* If not NULL, is given each query as an SMT-LIB 2 script before it is asked. */
    void (*dump)(void *context, Str script);
    void *dump_context;
} SolverOptions;

typedef struct {
    uint64_t work;   /* in Z3's resource units, so the same on every machine; 0 for no limit */
    double deadline; /* by clock_seconds; the process is killed then */
} Budget;

/* Starts nothing. A solver serves any number of term tables, in the process that asks its first query. */
Solver *solver_new(Arena *arena, SolverOptions options);
/* Ends the solver's process, if there is one. */
void solver_stop(Solver *solver);

/* A model lives in `arena`, and the evaluator has found the goal true under it. */
Answer solver_solve(Solver *solver, Arena *arena, Terms *terms, Term goal, Budget budget);
/* The same for a goal that another procedure has found unsatisfiable, until a deadline on the terms' meter.
 */
Answer solver_audit(Solver *solver, Arena *arena, Terms *terms, Term goal, double deadline);
