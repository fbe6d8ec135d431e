/* semantics/pace/pace.h: walks two functions side by side, and finds that on every path the target has the
 * source's effects, in order, on operands that are computed alike. It needs no Z3, and sees through
 * blocks that were merged, split or copied, calls that were inlined, allocas that became registers, and
 * values that were moved or reused. */
#pragma once

#include "semantics/structure/identical.h"

/* SAMENESS_NONE says only that the walk did not get through. Its work is bounded by the functions' size. */
Sameness functions_keep_pace(const Function *source, const Function *target);
