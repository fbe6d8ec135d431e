/* workflows/reproduce/reduce.h: shrinks a miscompile, and keeps its reason. */
#pragma once

#include "semantics/prover/check.h"
#include "workflows/process.h"

typedef struct {
    uint32_t instructions, blocks, arguments, globals; /* of both functions and all that they use */
    size_t bytes;
} PairSize;

typedef struct {
    CheckOptions options; /* with its solver */
    double deadline;
    /* Or NULL: an opt and its flags. Only the source is edited then, and the target is what opt makes of it.
     */
    const Words *opt;
} ReduceSettings;

typedef struct {
    Str text;         /* a module with @src and @tgt, which a check has refuted */
    const char *kind; /* of the mismatch, as JSON names it */
    PairSize before, after;
    uint32_t tries;
    bool is_cut_short; /* by the deadline */
} Reduction;

/* False if the pair cannot be refuted in a module of its own, or opt does not miscompile the source alone.
 * The text lives in `arena`. */
bool reduce_pair(Arena *arena, const Function *source, const Function *target, const ReduceSettings *settings,
                 Reduction *reduction);
