/* semantics/lowering/search.h: follows each path on its own, with memory exact, up to a number of laps. What
 * it cannot prove of a path, it turns into an input for a trial. */
#pragma once

#include "semantics/lowering/walk.h"

typedef struct {
    const MachineExample *example; /* or NULL */
    bool is_complete;              /* every path within the bound was proved */
    bool was_cut;                  /* by the bound */
} Search;

/* The example lives in `results`. It gives up after `most_steps` instructions. */
Search search_paths(Arena *results, Walk *w, uint32_t bound, uint64_t most_steps);
