/* workflows/lit/condition.h: the boolean expressions of REQUIRES, UNSUPPORTED, XFAIL and %if. */
#pragma once

#include "workflows/process.h"

/* NULL, or what is wrong with the expression. */
const char *lit_condition_evaluate(Arena *arena, Str text, const Words *features, bool *holds);
/* Whether a part of any of `subjects` matches the regular expression, which is in Perl's syntax, as lit's
 * are. NULL, or what is wrong with it. */
const char *lit_regex_finds(Arena *arena, Str regex, const Words *subjects, bool *is_found);
