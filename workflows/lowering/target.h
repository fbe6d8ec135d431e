/* workflows/lowering/target.h: the machines that --target names, and the modules that are meant for each. */
#pragma once

#include "backends/x86_64/generate.h"
#include "semantics/assembly/assembly.h"

typedef struct {
    const char *name;
    const char *triple;    /* what a module that names none is given */
    const char *checked;   /* a pattern of the triples whose assembly is checked */
    const char *generated; /* and of those that the generator serves */
    const char *system;    /* the latter, in words */
    AsmDialect dialect;
    /* NULL if the target is not supported yet. */
    bool (*generate)(const Module *module, const GenerateOptions *options, Text *out, Diag *diag);
    const char *assembler[2]; /* the system's, and its flag for this machine */
} Target;

/* What `compile` and lit's llc take unless they are told otherwise. */
const Target *target_default(void);
/* NULL after an error, which a target that is not supported yet is too. */
const Target *target_named(const char *name, Diag *diag);
/* NULL unless a supported target has the triple's architecture. */
const Target *target_of_triple(Arena *arena, Str triple);

/* The module, read again with the target's triple if it names none. NULL after an error, such as a triple of
 * another architecture. */
const Module *target_adopt(Arena *arena, const Target *target, const Module *module, Diag *diag);
/* False, with an error, unless the generator serves the system of the module, which the target has adopted.
 */
bool target_serves(const Target *target, const Module *module, Diag *diag);
