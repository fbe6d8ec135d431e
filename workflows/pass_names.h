/* workflows/pass_names.h: LLVM's dumps name a pass by its C++ class. Users know it by its name in --passes.
 */
#pragma once

#include "workflows/process.h"

/* Start with `{.arena = arena, .command = command}`, which is opt and its flags. */
typedef struct {
    Arena *arena;
    const Words *command;
    Str catalogue; /* what `opt --print-passes` says; asked for only when needed */
} PassNames;

/* "instcombine" for "InstCombinePass". A class that has no known name stands for itself. */
const char *pass_name_of(PassNames *names, const char *class_name);
