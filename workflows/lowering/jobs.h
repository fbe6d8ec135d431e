/* workflows/lowering/jobs.h: what there is to check of a module and its assembly. */
#pragma once

#include "semantics/prover/check.h"
#include "workflows/lowering/target.h"
#include "workflows/pairs.h"

/* The name of the step from IR to assembly. */
#define LOWERING_STEP "lowering"

typedef struct {
    const Target *target;
    const Module *module; /* which the target has adopted */
    const Source *assembly;
    const Pairing *pairing;
    const CheckOptions *options;
} Lowered;

/* A job for each function that the pairing selects and the assembly has to hold. Unless the pairing names
 * functions, one more for each variable and alias that is not valid, which is quick to find. The jobs live in
 * `arena`. False after an error. */
bool lowering_jobs(Arena *arena, const Lowered *lowered, Jobs *jobs, Diag *diag);
/* For `lockstep check`. The target's name may be NULL, and .amdgcn_target or the module's triple then
 * chooses. If the module defines no function, each variable gets a job. False after an error, which finding
 * nothing is. */
bool lowering_jobs_of_files(Arena *arena, const Words *paths, const char *target_name, const Pairing *pairing,
                            const CheckOptions *options, Jobs *jobs, Diag *diag);
/* The same for a module that is read already. `lowered` has no assembly yet, and perhaps no target. A NUL
 * follows `bytes`. */
bool lowering_jobs_of_bytes(Arena *arena, Lowered lowered, const char *label, Str bytes, Jobs *jobs,
                            Diag *diag);
