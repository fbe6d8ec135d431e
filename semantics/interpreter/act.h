/* semantics/interpreter/act.h: the things that a callee does, held against the attributes that may forbid
 * them. Each is undefined behaviour if one does. */
#pragma once

#include "semantics/interpreter/pages.h"
#include "semantics/interpreter/scene.h"

/* The acts of the happening's deed, and of its arguments. */
bool do_acts(Machine *m, const Happening *happening);
/* `argument` is the one that the pointer came from, or BY_ITSELF. */
bool callee_writes(Machine *m, const Happening *happening, uint32_t argument, Lane pointer, Cell cell);
bool callee_frees(Machine *m, const Happening *happening, uint32_t argument, Lane pointer);
bool check_fate(Machine *m, const Happening *happening);
