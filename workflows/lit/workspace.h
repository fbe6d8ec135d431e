/* workflows/lit/workspace.h: a test's private folder. A keeper process removes it, with all that the test put
 * there, and ends what the test has started, even if lockstep is killed. */
#pragma once

#include "workflows/temporary.h"

typedef struct {
    TemporaryFolder root;    /* for lockstep's own files */
    const char *folder;      /* where commands start */
    const char *output;      /* %T */
    const char *temporaries; /* their TMPDIR */
} Workspace;

/* Under TMPDIR. False after an error; otherwise workspace_close must follow. */
bool workspace_open(Arena *arena, Workspace *workspace, Diag *diag);
void workspace_close(Arena *arena, Workspace *workspace);
