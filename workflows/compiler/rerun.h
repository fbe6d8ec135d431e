/* workflows/compiler/rerun.h: runs a compilation once more, into a private folder. */
#pragma once

#include "workflows/compiler/compilation.h"
#include "workflows/temporary.h"

typedef struct {
    const Driver *driver;
    const Compilation *compilation;
    const char *folder;
} Rerun;

typedef VEC(Str) Contents;

/* The first and the last of the passes on IR that every back end runs. */
#define FIRST_BACK_END_PASS "pre-isel-intrinsic-lowering"
#define LAST_BACK_END_PASS "stack-protector"

/* For a run that stops after this pass of the back end. It empties the
 * folder. */
Invocation rerun_prepare(Arena *arena, const Rerun *rerun, const char *last_pass);
/* The files that the last run left, in the order of their names. Only those that start with `start` are read.
 */
Contents rerun_outputs(Arena *arena, const Rerun *rerun, Str start);
