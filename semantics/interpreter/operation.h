/* semantics/interpreter/operation.h: the instructions that compute a value from their operands alone. */
#pragma once

#include "semantics/interpreter/content.h"

/* Also for a constant expression. An opcode without a meaning here is unsupported. */
bool execute_operation(Machine *m, const Instruction *inst, Content *result);
bool execute_freeze(Machine *m, const Instruction *inst, Content *result);
