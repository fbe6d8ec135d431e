/* workflows/workers.h: does numbered tasks in forked processes, and hands back their answers in order. A
 * worker sees the memory of its parent as it was at the call. */
#pragma once

#include "workflows/results/progress.h"

#include <stdint.h>

typedef struct {
    uint32_t count;
    void *context;
    /* In a worker. The answer may live in `scratch`. */
    Str (*work)(void *context, Arena *scratch, uint32_t task);
    /* In a worker, after its last task. */
    void (*retire)(void *context);
    /* In the parent, for each task in turn. `failure` is NULL, or says how the task's worker was lost. */
    void (*deliver)(void *context, uint32_t task, Str answer, const char *failure);
    /* In the parent, before each delivery. False ends the run, and drops the tasks that are left. */
    bool (*is_wanted)(void *context, uint32_t task);
} Tasks;

typedef enum { LIMIT_NONE, LIMIT_MEMORY, LIMIT_TIME } Limit;

/* The parent's watch over its workers. Any member may be zero. */
typedef struct {
    double seconds; /* for one task */
    uint64_t bytes; /* of memory that a worker may take, beyond what it was forked with */
    /* In the place of `deliver`, for a task that was stopped. Needed with either limit. */
    void (*deliver_overrun)(void *context, uint32_t task, Limit limit);
    /* Is hidden for the workers' messages, and at the end. A delivery that prints must hide it too. */
    Progress *progress;
    /* Its text, while `task` is awaited. */
    const char *(*describe)(void *context, Arena *scratch, uint32_t task);
} Watch;

/* A worker that is lost costs the one task that it had, and is replaced. */
void workers_run(const Tasks *tasks, uint32_t worker_count, const Watch *watch);
/* Does the one task in this process, which saves a fork, and shows no progress. A crash or an overrun
 * abandons the task where it stands, and its memory is never freed. False if nothing was done. */
bool workers_run_here(const Tasks *tasks, const Watch *watch);
/* How many cores this process may use. */
uint32_t core_count(void);
