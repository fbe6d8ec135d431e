/* semantics/prover/check.h: does one function refine another? */
#pragma once

#include "semantics/encoder/plan.h"
#include "semantics/replay/replay.h"
#include "smt/solver.h"

/* From the strongest promise to a miscompile. */
typedef enum { OUTCOME_VALID, OUTCOME_BOUNDED, OUTCOME_UNKNOWN, OUTCOME_INVALID } Outcome;

/* The ladder, from the cheapest rung up. */
typedef enum {
    RUNG_NONE,
    RUNG_IDENTICAL,
    RUNG_PACE,
    RUNG_REWRITER,
    RUNG_SAMPLES,
    RUNG_BDD,
    RUNG_SAT,
    RUNG_SWEEP,
    RUNG_Z3,
    RUNG_INDUCTION,
    RUNG_COUNT
} Rung;

struct Verdict;

typedef struct {
    double timeout; /* in seconds */
    uint32_t work;  /* if not 0, a budget in milliseconds of a Meter that counts work */
    uint32_t source_unroll, target_unroll; /* back edges taken in each loop; 0 leaves it to the prover */
    bool no_undef_inputs, no_poison_inputs;
    bool may_be_interprocedural; /* the change may rest on all the callers, or on all the uses of a global */
    bool may_know_globals;       /* it may rest on the latter alone */
    bool rung_is_off[RUNG_COUNT];
    bool finds_fix, explains;
    bool is_paranoid; /* a proof counts only as far as Z3 repeats it */
    Solver *solver;
    /* Or NULL. Is asked once the quick rungs have failed, and may give a verdict that was found before. */
    bool (*recall)(void *context, struct Verdict *verdict);
    void *recall_context;
} CheckOptions;

/* In the seconds of its meter. */
static inline double check_allowance(const CheckOptions *options) {
    return options->work ? options->work / 1e3 : options->timeout;
}

typedef struct {
    Rung decided_by; /* the highest rung that the verdict needed */
    uint32_t terms, samples, bdd_queries, sat_queries, z3_queries;
    double z3_seconds;
} CheckStats;

typedef struct Verdict {
    Outcome outcome;
    const char *reason; /* if unknown */
    bool met_its_limit; /* if unknown: of time or work */
    bool is_our_fault;  /* if unknown: lockstep itself failed */
    uint32_t
        bound; /* if bounded: back edges taken in each loop, or with `bounds_vscale`, the largest vscale */
    bool bounds_vscale;
    VEC(const char *) assumptions;
    const char *warning;                          /* or NULL */
    const Counterexample *counterexample;         /* if invalid; always replayed */
    const struct MachineExample *machine_example; /* takes its place in a check of assembly */
    const PoisonOrigin
        *fix; /* if not NULL, the pair is proved valid without this flag, attribute or metadata */
    LoopRelations relations; /* of a proof by induction, if it was to be explained */
    const char *lack;        /* or NULL: what kept an induction from a proof */
    StrMap opened_callees;   /* by name, those whose bodies a proof read */
    CheckStats stats;
    double seconds;
} Verdict;

/* "identical", "pace", "rewriter", "samples", "bdd", "sat", "sweep", "z3", "induction"; "none" for RUNG_NONE.
 */
const char *rung_name(Rung rung);

/* Both functions are defined, in one module or in two. The verdict lives in `results`. */
Verdict check_pair(Arena *results, const Function *source, const Function *target,
                   const CheckOptions *options);
