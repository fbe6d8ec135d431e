/* workflows/temporary.h: a private folder, which goes even if lockstep is killed. */
#pragma once

#include "workflows/process.h"

typedef struct {
    const char *path; /* NULL if there is none */
    pid_t keeper;
    int lifeline; /* the keeper removes the folder when this socket closes */
} TemporaryFolder;

/* TMPDIR, or else /tmp. */
const char *temporary_parent(void);
/* The path is NULL, and errno is set, if it cannot be made. */
TemporaryFolder temporary_folder_under(Arena *arena, const char *parent);
/* Under temporary_parent, unless that has a space, at which rustc splits the flags that it hands to LLVM. */
TemporaryFolder temporary_folder_make(Arena *arena);
/* Names a process group that is to be killed before the folder goes, or 0 for none. */
void temporary_folder_watch(const TemporaryFolder *folder, pid_t group);
void temporary_folder_remove(Arena *arena, TemporaryFolder *folder);
/* Removes all that is in the folder, and follows no link. */
void folder_empty(const char *path);
