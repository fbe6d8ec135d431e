/* workflows/calls.h: the calls and other events of a run, in words. */
#pragma once

#include "semantics/interpreter/interpreter.h"

/* "@f", "the callee %p", "the volatile load". */
const char *show_actor(Arena *arena, const Happening *happening);
/* "@f(1, &A)", or the instruction in quotes if it is no call. */
const char *show_happening(Arena *arena, const Run *run, const Happening *happening);
/* "writes 7 to %p[0..1), and unwinds". `result` is what to say that it gave, or "". */
const char *show_conduct(Arena *arena, const Scenario *scenario, const Run *run, const Happening *happening,
                         const char *result);
/* NULL if the happening has no such argument. */
const Type *happening_argument_type(const Happening *happening, uint32_t index);

/* The call that never returned, or that raised the exception with which the run ended; or NULL. */
const Happening *fatal_happening(const Run *run);
/* "@f", or "the 2nd call of @f" if the run calls it more than once. */
const char *show_occasion(Arena *arena, const Run *run, const Happening *happening);
