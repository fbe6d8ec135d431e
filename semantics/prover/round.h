/* semantics/prover/round.h: tries the encodings of a pair under one set of bounds, and turns what was found
 * into a verdict. */
#pragma once

#include "semantics/prover/compare.h"

#define CALLEES_ARE_REFINED "the functions that it calls are refined too"
#define SOURCE_IS_ALWAYS_UNDEFINED \
    "the source has undefined behaviour on every input, so any target refines it"

typedef struct {
    Arena *results;
    const Function *source, *target;
    const CheckOptions *options;
    CheckStats stats;
    Meter *meter;
    double deadline; /* by the meter */
    Omission omission;
    StrMap opened_callees;
    uint32_t vscale;
    bool uses_vscale;
    uint32_t long_run_vscale;    /* under which scenarios for long runs were last made, or 0 */
    bool counts_every_iteration; /* against the bound, those of a loop with a constant count too */
} Check;

/* What one bound gave, and whether a larger one may give more. */
typedef struct {
    Verdict verdict;
    bool no_run_ends;
    bool is_open; /* more effort may settle it */
} Round;

Verdict verdict_unknown(Check *check, const char *reason);
Verdict verdict_of_proof(Check *check, const Encoding *encoding);
/* An exact one, which is yet to be started. */
Comparison comparison_of(Check *check, uint32_t source_bound, uint32_t target_bound);
Round run_round(Check *check, uint32_t source_bound, uint32_t target_bound, Effort most);
