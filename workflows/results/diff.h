/* workflows/results/diff.h: what a step did to a function, line by line. */
#pragma once

#include "ir/ir.h"

/* Each line of the result starts with its kind:
 *   -  only in the source
 *   +  only in the target
 *      (a space) in both. If its values were renumbered, a tab and the target's text follow the source's.
 *   @  a note on lines that are left out
 * A build has many unproved steps, so only `at_length` gives more than the first changes. */
const char *diff_functions(Arena *arena, const Function *source, const Function *target, bool at_length);
