/* semantics/interpreter/answer.h: the result that a callee gives, and the pointers that it hands on. */
#pragma once

#include "semantics/interpreter/scene.h"

/* The route by which the callee has a pointer to the scenario's object that it may store or return, or NULL.
 */
const Route *route_to_keep(const Machine *m, const Happening *happening, ObjectId id, bool by_return);
/* The target's pointer for one that the partner's callee had, moved to that offset of the source's object.
 * False, with the run in doubt, if there is none. */
bool translate_route(Machine *m, const Happening *happening, const Route *route, uint64_t offset,
                     Lane *pointer);
/* Each gives the happening's deed a legal result: the nearest to `wish`, or the partner's. An access that has
 * no wish gets none, and reads memory. */
bool make_answer(Machine *m, Happening *happening, Datum wish);
bool follow_answer(Machine *m, Happening *happening);
