/* workflows/launch/launch.h: runs a kernel's assembly over a whole grid, on the machine semantics. */
#pragma once

#include "workflows/checker.h"
#include "workflows/process.h"

typedef struct {
    const char *path;
    const char *target, *kernel, *grid, *group; /* as the flags give them, or NULL */
    Words arguments;
    uint64_t max_steps; /* 0 for the default */
} LaunchRequest;

/* Adds the outcome and the buffers to `out`. A fault is STATUS_INVALID. */
Status launch_run(const LaunchRequest *request, const Format *format, Text *out, Diag *diag);
