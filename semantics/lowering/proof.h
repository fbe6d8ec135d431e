/* semantics/lowering/proof.h: proves a lowering for every input and every number of laps. Paths are merged
 * where the machine's meet, and a loop is walked again until what is supposed at its head holds on the way
 * back. Each lap moves both sides, so the two end or run for ever together. */
#pragma once

#include "semantics/lowering/walk.h"

/* Leaves the walk's debts to be paid, unless it meets an obstacle. */
void proof_walk(Walk *w);
