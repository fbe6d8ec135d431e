/* semantics/structure/region.h: a function's reachable blocks as nested cycles, irreducible ones too. */
#pragma once

#include "base/map.h"
#include "ir/cfg.h"

/* One block, or a cycle whose parts are its head and then the regions that are left without it. Among the
 * parts, every edge goes forward or to the head. */
typedef struct Region {
    const Block *block;
    VEC(struct Region) parts;
    Blocks members; /* of a cycle. The first is its usual head, by which it is known. */
} Region;

/* The whole function, whose head is the entry. `heads` may be NULL, or map a cycle's usual head to another of
 * its blocks. False if cycles nest too deeply. */
bool regions_find(Arena *arena, const Cfg *cfg, const IntMap *heads, Region *whole);
bool region_holds(const Region *cycle, const Block *block);

/* Whether the cycle's own back edges carry llvm.loop.mustprogress. */
typedef enum { MARKED_NOWHERE, MARKED_SOMEWHERE, MARKED_EVERYWHERE } Marking;
Marking region_progress_marking(const Cfg *cfg, const Region *cycle);
