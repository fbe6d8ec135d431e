/* semantics/structure/lineup.h: the ways in which a pass may have made one family's loops of each other. */
#pragma once

#include "semantics/structure/alignment.h"

/* Gives the family at least one lineup. `sources` are all the loops of the source. */
void list_lineups(Arena *arena, LoopFamily *family, const Loops *sources);
