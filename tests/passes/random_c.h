/* tests/passes/random_c.h: seeded random C, which clang turns into the allocas, loops and copies that passes
 * meet. */
#pragma once

#include "base/random.h"
#include "base/text.h"

/* Defines f0, f1 and so on. They need not be free of undefined behaviour. */
const char *random_c(Arena *arena, Random *random, uint32_t function_count);
