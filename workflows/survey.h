/* workflows/survey.h: a first run of a tool, which finds the passes that change something.
 *
 * To show its changes with their module, LLVM prints the whole module around every pass, changed or not. So a
 * survey has it print only what each pass runs on, and the second run prints the module just where that
 * changed. A change that the survey misses is still checked, as a part of the next step. */
#pragma once

#include "workflows/dumps.h"
#include "workflows/pairs.h"
#include "workflows/temporary.h"

typedef struct {
    PassRun run;
    bool is_idle, is_left_out, follows_dump;
} SurveyedRun;

/* All the passes on one module. LLVM numbers them from 1. */
typedef struct {
    Str module;
    uint64_t module_bytes;
    VEC(SurveyedRun) runs;
    bool has_started; /* in the second run */
} SurveyedPipeline;

typedef struct {
    VEC(SurveyedPipeline) pipelines;
    TemporaryFolder folder; /* dumps go through files, for LLVM writes to standard error a word at a time */
} Survey;

/* Which changes get their dumps. Zeroed, all do. */
typedef struct {
    const Pairing *pairing;
    uint64_t max_bytes; /* beyond about this, stretches of changes are left out evenly */
} SurveyChoice;

/* The invocation gains the flags that make it print the module on each side of each change. It stays, and the
 * survey has no pipelines, if this release or these flags do not allow that. */
Survey survey_take(Arena *arena, Invocation *invocation, SurveyChoice choice);
void survey_close(Arena *arena, Survey *survey);
