/* workflows/own_opt.h: runs lockstep's own passes, with the checker beside each. */
#pragma once

#include "passes/manager/pipeline.h"
#include "workflows/steps.h"

typedef struct {
    Pipeline pipeline;
    PassFaults faults;
    const char *triple; /* takes the place of the module's own; or NULL */
    const char *steps_folder,
        *pair_folder;       /* or NULL; a miscompiled pair then goes to a new temporary folder */
    const Pairing *pairing; /* the functions that it leaves out are not changed */
    bool skips_checks, prints_changes, times_passes;
} OwnOpt;

/* As stock_opt_run. After a miscompile that is not undone, there is no output. */
Status own_opt_run(Arena *arena, const OwnOpt *opt, const char *input_path, Checker *checker,
                   OptResult *result, Diag *diag);
/* The same for a module that is loaded, and keeps its triple. */
Status own_opt_run_on(Arena *arena, const OwnOpt *opt, const Module *input, Checker *checker,
                      OptResult *result, Diag *diag);
/* For a miscompiled pair that has no folder named for it. NULL after an error. */
const char *own_opt_new_pair_folder(Arena *arena, Diag *diag);
/* A line of the table of --time-passes. */
const char *own_opt_time_row(Arena *arena, const char *name, uint32_t changes, double running,
                             double checking);
