/* tests/assembly/assembling.h: reads assembly for the tests, from a file called "t.s". */
#pragma once

#include "semantics/assembly/assembly.h"
#include "tests/ir/reading.h"

const Assembly *try_to_assemble(Arena *arena, Str bytes, Diag *diag);
const Assembly *must_assemble(Arena *arena, const char *text);
const AsmSymbol *must_find(const Assembly *assembly, const char *name);
/* `text` with the first `old`, which must be there, replaced. */
const char *edited(Arena *arena, const char *text, const char *old, const char *replacement);
