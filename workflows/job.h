/* workflows/job.h: one function at one step, which gets one verdict. */
#pragma once

#include "ir/ir.h"
#include "workflows/process.h"

typedef struct {
    const Global *subject;           /* what the verdict is named after */
    const Function *source, *target; /* NULL if there is nothing to compare, for `obstacle` */
    const struct Lowering *lowering; /* or NULL; in their place, the subject is held against its assembly */
    const char *obstacle;            /* the reason of its `unknown` */
    const Function *as_written;      /* the function in the user's own file, for line numbers; or NULL */
    const char *pass;                /* or NULL */
    uint32_t step;
    const Words *opt_flags; /* those of the LLVM opt that ran the pass, or NULL */
    const char *label;      /* where a report has the pair, such as "lines 12 and 40"; or NULL */
    const char *excuse;     /* or NULL; if there is one, a mismatch is `unknown` for this reason */
    bool may_be_interprocedural, may_know_globals, is_reversed;
    bool is_undone; /* set once the verdict has taken the change back */
} Job;

typedef VEC(Job) Jobs;
