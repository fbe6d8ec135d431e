/* workflows/workers.h: does numbered tasks in forked processes, and hands back their answers in order. A
 * worker sees the memory of its parent as it was at the call. */
#pragma once

#include "base/text.h"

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

/* A worker that is lost costs the one task that it had, and is replaced. */
void workers_run(const Tasks *tasks, uint32_t worker_count);
/* How many cores this process may use. */
uint32_t core_count(void);
