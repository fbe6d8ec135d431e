/* passes/manager/manager.h: runs a pipeline, and shows each change to a reviewer, who may take it back. The
 * reviewer gets text, so it shares no structure with the passes, and checks just what will be written. */
#pragma once

#include "passes/manager/pipeline.h"

/* One change to the module. A pass over the module may make several. */
typedef struct {
    const Pass *pass;
    Str before, after;
    const StrMap *changed; /* the names of the functions */
    Arena *arena;          /* lives as long as the step */
    StrMap undone;         /* the reviewer adds the names of the functions that are to stay as they were */
} PassStep;

typedef struct {
    double seconds;
    uint32_t changes; /* of one function each */
} PassWork;

typedef struct {
    Pipeline pipeline;
    PassFaults faults;
    const StrMap *closed; /* the names of the functions to leave alone; or NULL */
    /* False stops the run. If it is NULL, nothing is printed between the passes. */
    bool (*review)(void *context, PassStep *step);
    void *context;
    PassWork *work; /* if not NULL, it has an item for each of all_passes, to which the run adds */
} PassRun;

/* The module that the passes leave, read back from its text, in `arena`. NULL if the reviewer stopped the
 * run, or, with an error, if a pass left the module ill-formed. */
const Module *passes_run(Arena *arena, const PassRun *run, const Module *input, Diag *diag);
