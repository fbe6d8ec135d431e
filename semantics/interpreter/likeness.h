/* semantics/interpreter/likeness.h: whether what the target shows refines what the source does. It serves
 * both the target's run, at each call, and the replay, at the end. */
#pragma once

#include "semantics/interpreter/interpreter.h"

Gap lane_gap(Lane source, const Note *source_note, Lane target, const Note *target_note);
Gap byte_gap(Byte source, const Note *source_note, Byte target, const Note *target_note);
/* A difference between objects that may only be paired wrongly. */
Gap pairing_gap(const Pointee *source, const Pointee *target);
/* Why a mismatch at a call of the function may rest on how the other module declares it, or NULL. */
const char *redeclaration_doubt(Arena *arena, const Function *callee, const Module *other);
