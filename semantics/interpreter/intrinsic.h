/* semantics/interpreter/intrinsic.h: the intrinsics that compute a value from their arguments alone. */
#pragma once

#include "semantics/interpreter/content.h"

bool intrinsic_is_pure(Intrinsic intrinsic);
/* The arguments are in the heap, and the result's type has a shape. */
Content compute_intrinsic(Machine *m, const Instruction *call, Content *arguments);
