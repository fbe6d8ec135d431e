/* passes/analysis/expander.h: turns a sum of scalar evolution back into instructions. */
#pragma once

#include "passes/analysis/evolution.h"

/* How many instructions it takes at most. */
uint32_t expansion_cost(const Sum *sum);
/* The sum must not depend on the iteration. An instruction that already computes it, or a part of it, is
 * reused, and loses the flags that could make it poison where the sum is not. */
Value *expand(Evolution *evolution, const Sum *sum, Instruction *at);
