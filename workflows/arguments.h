/* workflows/arguments.h: the values that a user types for a function's arguments.
 *
 *   value    = [type] ("poison" | "undef" | "zeroinitializer" | integer | float | pointer | parts)
 *   parts    = "<" value, ... ">" | "[" value, ... "]" | "{" value, ... "}"
 *   pointer  = "null" | ("@" name | "&" letter | ["&"] memory) ["+" offset]
 *   memory   = "[" ([count "x"] [type] value), ... "]" | '"' text '"'
 */
#pragma once

#include "semantics/interpreter/scenario.h"
#include "workflows/process.h"

/* One word for each argument. The scenario starts a program, and lives in `arena`. False after an error. */
bool scenario_from_words(Arena *arena, const Function *function, const Words *words, Scenario *scenario,
                         Diag *diag);
