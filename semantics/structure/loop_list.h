/* semantics/structure/loop_list.h: the loops of a function, with what it takes to find their like in another.
 */
#pragma once

#include "semantics/structure/region.h"

typedef struct Loop {
    const Region *region;
    const Cfg *cfg;
    const struct Loop *outer;
    bool never_repeats;     /* constant branches avoid all its back edges */
    VEC(uint64_t) features; /* of its instructions and names, each once */
    IntMap has_feature;
    uint64_t text;                 /* a hash of its instructions */
    uint64_t size, effects, loads; /* instructions; bytes stored, and calls; bytes loaded */
    uint64_t deeds, deeds_before;  /* its accesses, calls and tests, and those that lead up to it */
} Loop;

typedef VEC(Loop *) Loops;

/* Outer ones first, and then those of the callees that `opened` names. */
Loops loops_of(Arena *arena, const Function *function, const StrMap *opened);
/* From 0 to 1. */
double loop_likeness(const Loop *a, const Loop *b);
double block_likeness(const Block *a, const Block *b);
