/* semantics/interpreter/call.h: entering and leaving functions. Frames are on the machine's own stack. */
#pragma once

#include "semantics/interpreter/content.h"

/* Makes the first frame, from the scenario's arguments. */
bool enter_first_function(Machine *m, const Function *function);
/* An intrinsic gives its result at once. Any other call pushes a frame, and gets its result on the return. */
bool execute_call(Machine *m, const Instruction *call, Content *result);
bool execute_return(Machine *m, const Instruction *ret);
