/* workflows/judge.h: all that a worker finds out about one job. */
#pragma once

#include "workflows/job.h"
#include "workflows/triage/triage.h"

typedef struct {
    CheckOptions options;          /* with its solver */
    const char *cache_folder;      /* or NULL */
    const char *reproducer_folder; /* or NULL */
} Court;

typedef struct {
    Verdict verdict;
    Triage triage;          /* if invalid */
    const char *reproducer; /* the folder that was written, or NULL */
    bool is_cached;
    bool has_lost_a_file; /* and has said so on standard error */
} Judgement;

/* The judgement lives in `arena`. */
Judgement judge_job(Arena *arena, const Court *court, const Job *job);
