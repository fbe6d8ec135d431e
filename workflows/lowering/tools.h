/* workflows/lowering/tools.h: the outside tools on either side of `compile`: clang, and the assembler. */
#pragma once

#include "workflows/lowering/target.h"
#include "workflows/process.h"

typedef struct {
    const char *program; /* NULL for the newest clang on PATH */
    Words flags;         /* with the level, and without the input and the output */
} Clang;

/* Whether clang takes a file of that name to be C, C++ or OpenCL. */
bool names_c_source(const char *path);
/* The IR that clang makes before its own passes run. Its warnings go to standard error, if they are wanted.
 * NULL after an error. */
const Module *clang_read(Arena *arena, const Clang *clang, const Target *target, const char *path,
                         bool shows_warnings, Diag *diag);
/* An object file's bytes. False after an error. */
bool assemble(Arena *arena, const Target *target, Str assembly, Str *object, Diag *diag);
