/* passes/transform/inline_call.h: puts a callee's body in the place of one call. */
#pragma once

#include "passes/edit/flow.h"

/* Whether that keeps the meaning. It says nothing of the cost. */
bool can_inline(const Instruction *call, const IntMap *addressed);
void inline_call(Editor *ed, Instruction *call);
