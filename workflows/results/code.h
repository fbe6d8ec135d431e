/* workflows/results/code.h: a function as lines and tokens of text, without its debug information. */
#pragma once

#include "ir/ir.h"

typedef VEC(Str) CodeLines;

/* None is empty, and none holds a tab or a newline. */
CodeLines code_lines(Arena *arena, const Function *function);
/* Takes a name with its sigil, a word, a number, a string, or else one character. `text` is not empty. */
Str code_take_token(Str *text);
/* "%name" for the line "name:", and otherwise the line itself. */
Str code_label_as_name(Arena *arena, Str line);
