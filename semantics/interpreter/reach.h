/* semantics/interpreter/reach.h: the objects that a callee can reach, and those that escape to it. */
#pragma once

#include "semantics/interpreter/scene.h"

/* Whether the run made it, and no callee has kept a pointer to it. */
bool is_kept_private(const Machine *m, ObjectId id);
/* Lets the exposed objects escape whose addresses are among the lanes. */
void escape_addresses(Machine *m, Datum datum);
/* What the call's own attributes let it do through an argument. */
Access argument_access(const Happening *happening, uint32_t argument);
/* Fills in the scene's routes, and which arguments are movable. */
void find_routes(Machine *m, Happening *happening);
/* Lets an event keep the pointers that it may. */
void let_callee_keep(Machine *m, Happening *happening);
