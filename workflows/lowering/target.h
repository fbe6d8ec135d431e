/* workflows/lowering/target.h: the machines that --target names, and the modules that are meant for each. */
#pragma once

#include "backends/x86_64/generate.h"
#include "semantics/lowering/lowering.h"

typedef struct {
    const char *name;
    const char *triple;    /* what a module that names none is given */
    const char *checked;   /* a pattern of the triples whose assembly is checked */
    const char *generated; /* and of those that the generator serves */
    const char *system;    /* the latter, in words */
    const char *processor; /* of a GPU, as .amdgcn_target names it; otherwise NULL */
    const char *passes;    /* or NULL: those that the generator needs before any others */
    MachineKind machine;
    AsmDialect dialect;
    BackendFaults faults; /* that its generator can repeat */
    bool (*generate)(const Module *module, const GenerateOptions *options, Text *out, Diag *diag);
    const char *assembler[4]; /* the program, and its flags for this machine */
} Target;

/* What `compile` and lit's llc take unless they are told otherwise. */
const Target *target_default(void);
/* NULL after an error. */
const Target *target_named(const char *name, Diag *diag);
/* NULL unless a target has the triple's architecture, and for a GPU the processor, as -mcpu names it. If that
 * is NULL, any will do. */
const Target *target_of_triple(Arena *arena, Str triple, const char *processor);
/* Sets `*target`, which may be NULL, to the GPU that the text's .amdgcn_target names, if it has one. False
 * after an error: that is another than `*target`, or is not known. */
bool target_of_assembly(Str bytes, const char *label, const Target **target, Diag *diag);

/* The module, read again with the target's triple if it names none. NULL after an error, such as a triple of
 * another architecture. */
const Module *target_adopt(Arena *arena, const Target *target, const Module *module, Diag *diag);
/* False, with an error, unless the generator serves the system of the module, which the target has adopted.
 */
bool target_serves(const Target *target, const Module *module, Diag *diag);
