/* tools/mutate/trials.h: concrete runs of real functions, by the interpreter alone. */
#pragma once

#include "semantics/interpreter/scenario.h"

typedef VEC(Scenario) Scenarios;

/* Up to `count` inputs on which the function is defined and ends. Each is grown by running the function, and
 * giving what it loads or calls a value of the right type, so that linked structures get followed. They live
 * in `arena`. */
Scenarios scenarios_for(Arena *arena, Random *random, const Function *source, uint32_t count);
/* Whether on one of them no run of the source allows a run of the target. */
bool runs_tell_apart(const Function *source, const Function *target, const Scenarios *scenarios);
