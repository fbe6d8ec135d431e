/* workflows/report/result_types.h: types, as far as one instruction's text shows them. */
#pragma once

#include "workflows/report/lexemes.h"

const char *report_spell_type(Arena *arena, const Lexeme *type);
/* The type of the value that is defined at `name`; NULL if that takes more than reading. */
const char *report_type_of_definition(Arena *arena, const Lexeme *name);
