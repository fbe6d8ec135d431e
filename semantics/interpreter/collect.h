/* semantics/interpreter/collect.h: copies values out of the heap, either into a new heap, so that a long run
 * needs only the memory that it still uses, or into the run's results. */
#pragma once

#include "semantics/interpreter/content.h"

/* What was shared stays shared in the copies. The owner frees `scratch`. */
typedef struct {
    Arena *to;
    Arena scratch;
    IntMap copies; /* by the original's address */
} Copier;

const PoisonOrigin *copy_origin(Copier *copier, const PoisonOrigin *origin);
Lane copy_lane(Copier *copier, Lane lane);
Datum copy_datum(Copier *copier, Datum datum);

/* Moves all that the machine can reach, so it may be called only between two instructions. */
void collect_garbage(Machine *m);
