/* workflows/checker.h: checks jobs, prints their verdicts in order, and keeps the tally. */
#pragma once

#include "workflows/status.h"
#include "workflows/verdict.h"

typedef enum { REQUIRE_PROOF, REQUIRE_BOUNDED, REQUIRE_NONE } Requirement;
/* What becomes of a step of lockstep's own passes. */
typedef enum { ON_INVALID_STOP, ON_INVALID_UNDO } OnInvalid;
typedef enum { ON_UNPROVED_KEEP, ON_UNPROVED_UNDO } OnUnproved;

typedef struct {
    CheckOptions options; /* the checker fills in the solver, and what the job knows */
    Format format;
    Requirement requirement;
    OnInvalid on_invalid;
    OnUnproved on_unproved;
    uint32_t workers; /* 0 for one on each core */
    uint32_t solver_megabytes;
    const char *smt_folder; /* where the queries are written, or NULL */
} CheckSettings;

/* A function that got a `bounded` or an `unknown`. */
typedef struct {
    const char *shown;
    uint32_t steps;
    const char *first_pass;
} Unproved;

typedef VEC(Str) Names;

/* What an observer learns of a verdict. It lives until the observer returns. */
typedef struct {
    Outcome outcome;
    bool is_undone;
    double seconds;
    Names opened_callees; /* those of the target whose bodies the check read */
} Finding;

typedef struct {
    Arena *arena;
    const CheckSettings *settings;
    FILE *out;
    bool always_forks; /* even for one job, because more will follow */
    bool stops_at_invalid;
    uint32_t last_step; /* the step at which that stopped it, or 0; later ones get no verdict */
    void (*observe)(void *observer, const Job *job, const Finding *finding); /* or NULL */
    void *observer;
    double started;
    uint32_t job_count, outcome_counts[OUTCOME_INVALID + 1], undone_counts[OUTCOME_INVALID + 1];
    bool has_failed, has_lost_a_file;
    StrMap functions; /* from a name to its Unproved, which has no steps if all was proved */
    VEC(Unproved *) unproved;
} Checker;

/* The checker keeps its tally in `arena`. False after an error. */
bool checker_start(Checker *checker, Arena *arena, const CheckSettings *settings, FILE *out, Diag *diag);
/* May be called many times. Nothing of the jobs is needed afterwards. */
void checker_run(Checker *checker, const Jobs *jobs);
/* Prints the line that ends the text format. `step_count` is 0 unless passes made the changes. */
void checker_summarize(const Checker *checker, uint32_t step_count);
/* A verdict that was undone does not count. */
Status checker_status(const Checker *checker);
