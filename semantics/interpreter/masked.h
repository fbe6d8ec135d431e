/* semantics/interpreter/masked.h: the intrinsics that load or store some lanes of a vector. */
#pragma once

#include "semantics/interpreter/call.h"

bool perform_masked(Machine *m, const Call *call, Content *result);
