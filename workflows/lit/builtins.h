/* workflows/lit/builtins.h: LLVM's small test tools. Each runs in a process of its own, takes the command's
 * words, its name first, and gives its exit code. */
#pragma once

#include "workflows/process.h"

int builtin_filecheck(Arena *arena, const Words *words, Diag *diag);
int builtin_count(Arena *arena, const Words *words, Diag *diag);
int builtin_split_file(Arena *arena, const Words *words, Diag *diag);
