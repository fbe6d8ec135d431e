/* semantics/interpreter/frame.h: entering and leaving functions, under their own attributes. Frames are on
 * the machine's own stack. */
#pragma once

#include "semantics/interpreter/content.h"
#include "semantics/interpreter/contract.h"

/* Makes the first frame, from the scenario's arguments. */
bool enter_first_function(Machine *m, const Function *function);
bool enter_body(Machine *m, const Contract *contract, const Content *arguments);
/* Ends its step, and that of the call. */
void execute_return(Machine *m, const Instruction *ret);
/* Leaves the top frame with an exception. False if the run has ended. */
bool unwind_frame(Machine *m, uint64_t exception);
/* Undefined behaviour if a running function is willreturn. `what` keeps it from returning. */
bool check_need_not_return(Machine *m, const Contract *contract, const char *what);
