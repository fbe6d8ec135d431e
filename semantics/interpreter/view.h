/* semantics/interpreter/view.h: takes down what a callee is shown: its arguments, and the memory that it may
 * read. */
#pragma once

#include "semantics/interpreter/pages.h"
#include "semantics/interpreter/scene.h"

Pointee pointee_of(const Machine *m, ObjectId id, uint32_t basis);
Note note_of_lane(const Machine *m, Lane lane);
/* One look at a cell. */
SeenByte see_cell(Use *use, Cell cell, uint64_t offset);
/* Adds an argument to the happening, whose scene has room for it. */
bool look_at_argument(Machine *m, Happening *happening, Content content);
/* Fills in the scene's view, from its routes. */
void look_at_reach(Machine *m, Happening *happening);
/* A hash of all that a closed call's answer may depend on. */
uint64_t hash_of_question(Machine *m, const Happening *happening);
