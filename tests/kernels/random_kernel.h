/* tests/kernels/random_kernel.h: kernels with nested uniform and divergent branches, switches and loops, and
 * jumps out of any depth. Their variables are allocas. */
#pragma once

#include "base/random.h"
#include "base/text.h"

/* Defines @NAME(ptr addrspace(1) %out, i32 %seed), which writes a word for each work-item. */
void add_random_kernel(Text *out, const char *name, Random *random);
