/* workflows/checker.h: checks jobs, prints their verdicts in order, and keeps the tally. */
#pragma once

#include "workflows/results/baseline.h"
#include "workflows/results/progress.h"
#include "workflows/status.h"
#include "workflows/verdict.h"

enum { DEFAULT_TIMEOUT_SECONDS = 10, MAX_SECONDS = 1000000 };
/* A worker and its solver together stay under 1 GB. */
enum { DEFAULT_WORKER_MEGABYTES = 512, DEFAULT_SOLVER_MEGABYTES = 384 };

/* What becomes of a step of lockstep's own passes. */
typedef enum { ON_INVALID_STOP, ON_INVALID_UNDO } OnInvalid;
typedef enum { ON_UNPROVED_KEEP, ON_UNPROVED_UNDO } OnUnproved;

typedef struct {
    CheckOptions options; /* the checker fills in the solver, and what the job knows */
    Format format;
    Requirement requirement;
    OnInvalid on_invalid;
    OnUnproved on_unproved;
    uint32_t workers;                             /* 0 for one on each core */
    uint32_t solver_megabytes, worker_megabytes;  /* the second may be 0, for no limit */
    const char *smt_folder;                       /* where the queries are written, or NULL */
    const char *cache_folder, *reproducer_folder; /* or NULL */
    bool is_quiet;             /* in text, only verdicts that fail the run are printed, and no closing line */
    bool forgives_known_kinds; /* a miscompile of a kind that LLVM commits knowingly does not fail the run */
    bool shows_progress;       /* if standard error is a terminal */
    bool shows_summary;
    bool is_part_of_a_build; /* so most of the baseline is for other runs */
    const char *baseline_path, *new_baseline_path, *junit_path, *sarif_path, *html_path,
        *results_folder; /* or NULL */
    const char *version; /* lockstep's */
} CheckSettings;

/* A function that got a `bounded`, an `unknown`, or an `invalid` that is excused. */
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
    bool is_excused; /* by its known kind or by the baseline: it does not fail the run */
    double seconds;
    Names opened_callees; /* those of the target whose bodies the check read */
    Str text;             /* as the text format prints it, without colour */
} Finding;

/* A lit test, for the result files. */
typedef struct {
    const char *path, *message, *log;
    TestOutcome outcome;
    double seconds;
} TestResult;

typedef struct {
    Arena *arena;
    const CheckSettings *settings;
    FILE *out;        /* NULL if only the observer is to print */
    const char *unit; /* the file that the coming jobs belong to, or NULL for that of each job's module */
    const char *unit_output; /* or NULL: the object file, which tells two builds of one unit apart */
    Text *relay; /* or NULL. Each verdict is tallied and added here for checker_absorb, and not printed. */
    bool absorbs_cached; /* what checker_absorb is given comes from the cache, and is shown as such */
    bool always_forks;   /* even for one job, because more will follow */
    bool stops_at_invalid;
    uint32_t last_step; /* the step at which that stopped it, or 0; later ones get no verdict */
    void (*observe)(void *observer, const Job *job, const Finding *finding); /* or NULL */
    void *observer;
    double started;
    uint32_t job_count, outcome_counts[OUTCOME_INVALID + 1], undone_counts[OUTCOME_INVALID + 1];
    uint32_t excused_counts[OUTCOME_INVALID + 1], counts_by_excuse[EXCUSE_COUNT];
    bool has_failed, has_lost_a_file;
    StrMap
        functions; /* from a unit, a label and a name to the Unproved, which has no steps if all was proved */
    VEC(Unproved *) unproved;
    uint32_t test_counts[TEST_OUTCOME_COUNT];
    Baseline baseline;
    Records records; /* only if a summary or a result file is wanted */
    Progress progress;
} Checker;

/* The checker keeps its tally in `arena`. False after an error, such as a result file that could not be
 * written. */
bool checker_start(Checker *checker, Arena *arena, const CheckSettings *settings, FILE *out, Diag *diag);
/* For the Watch of a caller that has workers of its own. NULL if no progress is to be shown. */
Progress *checker_progress(Checker *checker);
/* May be called many times. Nothing of the jobs is needed afterwards. */
void checker_run(Checker *checker, const Jobs *jobs);
/* Takes the verdicts of a relay, from any process of this build, as if they were given here and now. The
 * observer does not hear of them. False, and nothing is taken, if the bytes are not such. */
bool checker_absorb(Checker *checker, Str relayed);
/* Takes what --results left in a folder, or in one file of it. False after an error, or if there is nothing.
 */
bool checker_absorb_results(Checker *checker, const char *path, Diag *diag);
void checker_add_test(Checker *checker, const TestResult *test);
/* Prints the summary, writes the result files, and gives the status of the run, as far as verdicts decide
 * it. `step_count` is 0 unless passes made the changes. */
Status checker_finish(Checker *checker, uint32_t step_count, Diag *diag);
/* A verdict that was undone or is excused does not count. */
Status checker_status(const Checker *checker);
