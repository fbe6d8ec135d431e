/* workflows/dumps.h: reads the modules that an LLVM tool writes to standard error as its passes change them.
 */
#pragma once

#include "workflows/invocation.h"

/* Adds the flags that make the tool write them. */
void dumps_add_flags(Arena *arena, Invocation *invocation);

/* One run of a pass. */
typedef struct {
    const char *class_name; /* "InstCombinePass" */
    Str scope;              /* what it ran on: "f", "(f, g)" or "[module]"; empty if the tool did not say */
} PassRun;

typedef VEC(PassRun) PassRuns;

typedef struct {
    Str text;      /* a whole module, followed by a NUL */
    PassRuns runs; /* those that may have changed it since the last dump */
    bool is_first; /* of its pipeline; rustc runs one for each of its units, and again after linking them */
    bool follows_gap; /* the runs were left out, and are not to be checked as one step */
} Dump;

/* That of the last run, or nothing. */
static inline Str dump_scope(const Dump *dump) {
    return dump->runs.count ? dump->runs.items[dump->runs.count - 1].scope : (Str){0};
}
/* The name in the line "; ModuleID = 'NAME'", with which `text` starts; or else nothing. */
Str dump_module_name(Str text);
/* Whether a pass that ran on `scope` ran on this function, by itself or in a cycle of calls. */
bool scope_names(Str scope, Str function);
bool scope_is_one_function(Str scope);

/* Start with `{.stream = stream}`. */
typedef struct {
    FILE *stream;
    Arena arena;
    char *line;
    size_t line_size, line_capacity;
    bool has_line; /* one that is read and not yet used */
    bool is_silent;
    PassRuns unreported; /* passes that ran since the last dump, and could not show what they did */
} DumpReader;

/* The dump lives in `arena`. The first is the module as the tool read it. One may equal the one before it.
 * What else the tool says goes on to standard error, unless the reader is silent. False at the end of the
 * stream. */
bool dumps_next(DumpReader *reader, Arena *arena, Dump *dump);
void dumps_close(DumpReader *reader);
