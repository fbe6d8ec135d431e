/* workflows/lit/script.h: what a test file asks for: its RUN lines, and the conditions on them. */
#pragma once

#include "workflows/lit/substitutions.h"
#include "workflows/lit/syntax.h"

typedef struct {
    uint32_t line;
    const char *shown; /* after substitution */
    ShellLine commands;
    const char *unchecked; /* the reason of the NO-REFINEMENT before it, or NULL */
} RunLine;

typedef struct {
    VEC(RunLine) runs;
    const char *unsupported; /* why it is not to run, or NULL */
    bool is_expected_to_fail;
} LitScript;

/* The script lives in the arena of the substitutions, which gain its definitions. False after an error. */
bool lit_script_read(const Source *source, Substitutions *substitutions, LitScript *script, Diag *diag);
