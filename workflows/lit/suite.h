/* workflows/lit/suite.h: runs lit-style tests, and checks what each of their opt and llc commands did. */
#pragma once

#include "workflows/lowering/compile.h"

/* What the flags of an opt command ask of lockstep's own passes. */
typedef struct {
    OwnOpt opt;
    OnInvalid on_invalid;
    OnUnproved on_unproved;
} LitOwnPasses;

typedef struct {
    Words paths;
    const char *with, *filter; /* or NULL */
    Words features;
    Words substitutions; /* "NAME=TEXT" */
    double run_timeout;
    bool is_verbose;
    CheckSettings settings;
    const Pairing *pairing;
    /* False after an error. */
    bool (*choose_passes)(Arena *arena, const Words *flags, LitOwnPasses *passes, Diag *diag);
    /* The same for an llc command's --inject flags. Sets the passes and the faults. */
    bool (*choose_lowering)(Arena *arena, const Words *flags, Compile *compile, Diag *diag);
} LitSuite;

/* Prints each result and a summary. A test that fails gives STATUS_INVALID, as a miscompile does. */
Status lit_suite_run(Arena *arena, const LitSuite *suite, Diag *diag);
