/* workflows/dumps.h: reads the modules that an LLVM tool writes to standard error as its passes change them.
 */
#pragma once

#include "workflows/process.h"

/* Adds the flags that make opt write them. */
void dumps_add_flags(Arena *arena, Words *command);

typedef struct {
    Str text;      /* a whole module, followed by a NUL */
    Words classes; /* of the passes that may have changed it since the last dump: "InstCombinePass" */
    Str scope;     /* what the pass ran on: "f", "(f, g)" or "[module]"; empty if the tool did not say */
} Dump;

/* Start with `{.stream = stream}`. */
typedef struct {
    FILE *stream;
    Arena arena;
    char *line;
    size_t line_size, line_capacity;
    bool has_line;    /* one that is read and not yet used */
    Words unreported; /* passes that ran since the last dump, and could not show what they did */
} DumpReader;

/* The dump lives in `arena`. The first is the module as the tool read it. One may equal the one before it.
 * What else the tool says goes on to standard error. False at the end of the stream. */
bool dumps_next(DumpReader *reader, Arena *arena, Dump *dump);
void dumps_close(DumpReader *reader);
