/* workflows/lit/syntax.h: the small shell language of RUN lines. It has no variables and no subshells. */
#pragma once

#include "workflows/process.h"

/* Around a path that a substitution gave. Whatever stands between them is part of one word, as it is. */
enum { VERBATIM_START = '\x01', VERBATIM_END = '\x02' };

typedef struct {
    const char *text;
    const char *glob; /* NULL unless it has a * or a ? outside quotes */
} ShellWord;

typedef struct {
    enum { REDIRECT_READ, REDIRECT_WRITE, REDIRECT_APPEND, REDIRECT_COPY } kind;
    int descriptor, copied;
    ShellWord path;
} ShellRedirection;

/* A `not`, which is also spelt `!`. */
typedef enum { NOT_FAILS, NOT_CRASHES } ShellNegation;

typedef struct {
    VEC(ShellNegation) negations; /* the outermost first */
    Words environment;            /* from `env`: "NAME=value" sets, "NAME" unsets, and "" clears all */
    VEC(ShellWord) words;         /* of the command under those; at least one */
    VEC(ShellRedirection) redirections;
} ShellCommand;

typedef struct {
    enum { RUNS_ALWAYS, RUNS_AFTER_SUCCESS, RUNS_AFTER_FAILURE } when;
    VEC(ShellCommand) commands;
} ShellPipeline;

typedef VEC(ShellPipeline) ShellLine;

/* NULL, or what is wrong with the line. */
const char *shell_parse(Arena *arena, Str text, ShellLine *line);
/* The line without the marks around its paths. */
const char *shell_show(Arena *arena, Str text);
