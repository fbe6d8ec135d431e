/* workflows/filecheck/directives.h: reads a check file, and what the flags add to it. */
#pragma once

#include "workflows/filecheck/filecheck.h"
#include "workflows/filecheck/pattern.h"

typedef enum {
    DIRECTIVE_PLAIN,
    DIRECTIVE_NEXT,
    DIRECTIVE_SAME,
    DIRECTIVE_EMPTY,
    DIRECTIVE_LABEL,
    DIRECTIVE_NOT,
    DIRECTIVE_DAG,
    DIRECTIVE_END, /* matches the end of the input, after the last that is written */
} DirectiveKind;

typedef struct {
    DirectiveKind kind;
    Str spelling; /* "CHECK-COUNT-3" */
    uint32_t count;
    CheckPattern pattern;
} Directive;

typedef struct {
    PatternVariables variables;
    VEC(Directive) directives; /* with the implicit ones in their places; the last is DIRECTIVE_END */
} CheckFile;

/* STATUS_OK, or FileCheck's exit code for the error. */
Status check_file_read(Arena *arena, const FileCheckFlags *flags, const Document *document, CheckFile *file,
                       Diag *diag);
