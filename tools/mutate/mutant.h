/* tools/mutate/mutant.h: one small change to the text of a function, which may or may not refine it. */
#pragma once

#include "base/random.h"
#include "base/text.h"

/* Changes the first function that is defined from offset `from` on. The result is valid IR. It is `text`
 * itself if no change was found. */
const char *ir_mutant(Arena *arena, Random *random, const char *text, size_t from);
/* Changes one instruction after the label, in a compiler's x86-64 or AMDGPU assembly. It is `text` itself if
 * no change was found. */
const char *assembly_mutant(Arena *arena, Random *random, const char *text, Str label);
