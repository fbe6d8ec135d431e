/* semantics/interpreter/control.h: going on from one instruction to the next. Each function ends the current
 * step. */
#pragma once

#include "semantics/interpreter/content.h"

void jump_to(Machine *m, const Instruction *branch, const Value *target);
/* br, switch and indirectbr. */
void execute_branch(Machine *m, const Instruction *inst);
/* Gives the instruction its result, if it has lanes. An invoke goes on at its normal block. */
void finish_step(Machine *m, const Instruction *inst, Content result);
