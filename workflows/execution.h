/* workflows/execution.h: runs a function as the start of a program. */
#pragma once

#include "semantics/interpreter/interpreter.h"

/* Callees that are only declared return zeros and do nothing. If one is called, `scenario` no longer has
 * `starts_program`. A run that also needs assembly, a replaceable body or a variable's initializer ends at
 * the first such call, as unsupported. */
Run execute(Arena *arena, const Function *function, Scenario *scenario, uint64_t max_steps);
