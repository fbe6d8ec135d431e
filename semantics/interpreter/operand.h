/* semantics/interpreter/operand.h: the contents of operands, which are registers or constants. The poison and
 * undef of a constant are put down to the instruction that is running. */
#pragma once

#include "semantics/interpreter/content.h"

bool evaluate(Machine *m, const Value *value, Content *content);
/* The first `count` operands, in the heap. One that is metadata has no lanes. */
Content *evaluate_operands(Machine *m, const Instruction *inst, uint32_t count);
/* A scalar that must be well defined; see content_require_defined. */
bool evaluate_defined(Machine *m, const Value *value, const char *what, Lane *lane);
