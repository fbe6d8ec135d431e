/* semantics/encoder/region.h: a function's reachable blocks as nested cycles, irreducible ones too. */
#pragma once

#include "ir/cfg.h"

/* One block, or a cycle whose parts are its head and then the regions that are left without it. Among the
 * parts, every edge goes forward or to the head. */
typedef struct Region {
    const Block *block;
    VEC(struct Region) parts;
} Region;

/* The whole function, whose head is the entry. False if cycles nest too deeply. */
bool regions_find(Arena *arena, const Cfg *cfg, Region *whole);
