/* semantics/prover/compare.h: refinement on the runs that stay within one bound on loops. */
#pragma once

#include "semantics/prover/search.h"

/* One encoding and what is left to prove of it. */
typedef struct {
    Decider decider;
    Obligations obligations;
} Stage;

/* Plain and poison inputs go first, since they give the plainest counterexamples. Undef inputs follow. */
typedef struct {
    Arena arena;
    const Function *source, *target;
    const CheckOptions *options;
    CheckStats *stats;
    Meter *meter;
    EncodeOptions encode;
    Stage plain, with_undef;
    Stage *broken; /* whose finding was satisfiable */
} Comparison;

/* Its first five members are set, and the rest zeroed. Fills the stage, whose encoding may be unsupported. */
void comparison_start_stage(Comparison *comparison, Stage *stage, bool has_undef_inputs);
/* Takes one whose plain stage is started. May be called again with more effort. */
Finding comparison_run(Comparison *comparison, Effort effort);

/* These ask about the inputs on which the source is defined. */
Answer some_run_is_cut(Comparison *comparison, Effort effort);
Answer some_run_ends(Comparison *comparison, Effort effort);
/* Whether it is quick to show that on each input the source has choices that make it undefined. */
bool source_can_always_fail(Comparison *comparison);
