/* workflows/pass_names.h: LLVM's dumps name a pass by its C++ class. Users know it by its name in --passes.
 */
#pragma once

#include "workflows/dumps.h"

/* Start with `{.arena = arena, .command = command}`, where the command is opt and its flags, or NULL for a
 * compiler. */
typedef struct {
    Arena *arena;
    const Words *command;
    Str catalogue; /* what `opt --print-passes` says; asked for only when needed */
} PassNames;

/* "instcombine" for "InstCombinePass". A class that has no known name stands for itself. */
const char *pass_name_of(PassNames *names, const char *class_name);
/* "a or b", or "an unnamed pass" if there are no runs. */
const char *pass_names_of_runs(PassNames *names, Arena *arena, const PassRuns *runs);
