/* tests/semantics/mutation.h: small changes to the text of a random module, which may or may not refine it.
 */
#pragma once

#include "base/random.h"
#include "base/text.h"

/* The result is valid IR. It is `text` itself if no change was found. */
const char *mutated(Arena *arena, Random *random, const char *text);
