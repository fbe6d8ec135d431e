/* semantics/lowering/join.h: one path in place of several that are at the same instruction and the same
 * block. */
#pragma once

#include "semantics/lowering/recipe.h"

/* The paths are at the start of an epoch, with the same rsp. NULL if `may_refuse`, and the machine would lose
 * track of a value of the source. */
Path *join_paths(Walk *w, const Paths *paths, bool may_refuse);

/* Its parts, for the heads of loops. */
uint64_t register_key(uint32_t reg);
uint64_t slot_key(const Walk *w, const Slot *slot);
Term path_slot(Walk *w, const Path *path, const Slot *slot);
bool slots_meet(const Walk *w, Slots slots, const Slot *slot);
Meeting meeting_of(Walk *w, Path *const *paths, uint32_t count, Slots slots);
Path *merged_path(Meeting *m, Path *const *paths, Slots slots);
