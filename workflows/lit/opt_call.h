/* workflows/lit/opt_call.h: one opt command of a RUN line. It runs as it was written, and keeps a copy of its
 * input. Afterwards, outside the line's time limit, its passes run again on the copy and are checked. */
#pragma once

#include "workflows/lit/context.h"

typedef struct {
    LitTool tool;
    LitPlace place;
    Words flags;        /* those that can change the module, and none about output */
    const char *input;  /* NULL for standard input */
    const char *origin; /* the file that the input came from, or NULL for a pipe */
    const char *output; /* "-", a path, or NULL for none */
    const char *copy;   /* where the input is kept */
} OptCall;

/* Sets `flags`, `input` and `output` from the command's words. */
void opt_call_read(Arena *arena, const Words *words, bool has_standard_input, OptCall *call);
/* In the command's process, before it runs. False after an error. */
bool opt_call_keep_input(Arena *arena, const OptCall *call, Diag *diag);
/* In the command's process: lockstep's own passes. */
Status opt_call_run_own(Arena *arena, const LitContext *context, const OptCall *call, Diag *diag);

/* The checks of one test. Start with all but `done`. */
typedef struct {
    const LitContext *context;
    const char *test, *absolute_test;
    Text verdicts; /* for checker_absorb */
    StrMap done;
} OptChecks;

/* A command that repeats an earlier one, input and all, gets no verdicts. Nor does a module without
 * functions. What keeps the command from being checked gives one `unknown`. */
void opt_call_check(OptChecks *checks, const OptCall *call, uint32_t line);
