/* semantics/lowering/climb.h: looks for a model by changing one variable at a time. Most questions about a
 * path have the answer no, and this shows it long before a solver would. */
#pragma once

#include "smt/model.h"

/* NULL if none was found in so many changes. The model lives in `arena`. */
Model *climb_to_model(Arena *arena, Terms *terms, Term goal, uint32_t changes);
