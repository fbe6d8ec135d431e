/* workflows/contents.h: ranges of memory and what they hold, as whole values where that can be told. */
#pragma once

#include "workflows/slice.h"

/* "%p[0..4)": from the nearest argument that points into the object, or else from its start. */
const char *show_range(Arena *arena, const Scenario *scenario, const Run *run, ObjectId id, uint64_t offset,
                       uint64_t size);
/* How many of the bytes, from the first on, lie one after another. */
uint32_t stretch_size(const PlacedByte *bytes, uint32_t count);
/* "bytes 01 poison ff", cut short if they are many. */
const char *show_bytes(Arena *arena, const PlacedByte *bytes, uint32_t count);
/* As one number or pointer if their size allows, and otherwise byte by byte. */
const char *show_stretch(Arena *arena, const Run *run, const PlacedByte *bytes, uint32_t count);

/* Whether the load at `step` gave what its bytes held before the run. */
bool shows_initial_memory(Arena *arena, const Dependencies *dependencies, uint32_t step);

/* One side's view of a byte: after its run, or as `reader` begins. */
typedef struct {
    const Dependencies *dependencies;
    const Happening *reader; /* or NULL */
    PlacedByte byte;
} Sight;

typedef struct {
    const char *range, *value;
} Contents;

/* What two sides hold around a byte in which they differ: the scalar that one of them stored there, if both
 * values can be worked out, and otherwise the byte. */
void contrast_contents(Arena *arena, const Scenario *scenario, const Sight sights[2], Contents contents[2]);
