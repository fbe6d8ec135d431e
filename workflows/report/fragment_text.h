/* workflows/report/fragment_text.h: reads the types in a fragment, and writes the function around it. */
#pragma once

#include "workflows/report/snippets.h"

const char *report_spell_type(Arena *arena, const Lexeme *type);
/* The type of the value that is defined at `name`; NULL if that takes more than reading. */
const char *report_type_of_definition(Arena *arena, const Lexeme *name);
/* `body` is the part of `whole` that is kept, and `ending` the code that follows it. */
const Entity *report_wrap_fragment(Arena *arena, const Entity *whole, const Entity *body, const char *header,
                                   Str ending);
