/* semantics/interpreter/unwind.h: exceptions, landing pads and funclets. */
#pragma once

#include "semantics/interpreter/call.h"

/* Takes the exception from the current instruction to the pad that is next in line, or out of the run. It
 * ends the step, as the next function does. */
void throw_from(Machine *m, const Instruction *inst, uint64_t exception);
/* The pads, and the terminators that only unwinding has. */
void execute_unwinding(Machine *m, const Instruction *inst);
/* llvm.eh.typeid.for. */
bool perform_type_id(Machine *m, const Call *call, Content *result);
