/* workflows/temporary.h: a private folder, which goes even if lockstep is killed. */
#pragma once

#include "workflows/process.h"

typedef struct {
    const char *path; /* NULL if there is none */
    pid_t sweeper;
    int lifeline; /* the sweeper removes the folder when this pipe closes */
} TemporaryFolder;

/* Under TMPDIR. The path is NULL if it cannot be made. */
TemporaryFolder temporary_folder_make(Arena *arena);
/* No worker may be alive. */
void temporary_folder_remove(Arena *arena, TemporaryFolder *folder);
/* Removes all that is in the folder, and follows no link. */
void folder_empty(const char *path);
