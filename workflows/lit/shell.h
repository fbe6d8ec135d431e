/* workflows/lit/shell.h: runs a test's RUN lines, one after another. No outside shell is involved. */
#pragma once

#include "workflows/lit/opt_call.h"
#include "workflows/lit/syntax.h"
#include "workflows/lit/workspace.h"

typedef struct {
    Arena *arena;
    const LitContext *context;
    const Workspace *workspace;
    const char *folder;
    Words pushed_folders;
    Words environment;      /* as in a ShellCommand */
    Text log;               /* what the last line wrote, and which of its commands failed */
    VEC(OptCall) opt_calls; /* those of the last line that succeeded */
} Shell;

typedef enum { SHELL_SUCCEEDED, SHELL_FAILED, SHELL_TIMED_OUT } ShellOutcome;

Shell shell_start(Arena *arena, const LitContext *context, const Workspace *workspace);
/* The folder and the environment stay for the next line. A pipeline fails if any of its commands does. */
ShellOutcome shell_run(Shell *shell, const ShellLine *pipelines);
