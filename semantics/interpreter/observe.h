/* semantics/interpreter/observe.h: what a run tells its caller: the trace, the result and the final memory.
 */
#pragma once

#include "semantics/interpreter/content.h"

/* Makes the instruction the current one, with an empty step. */
void start_step(Machine *m, const Instruction *inst);
/* Adds the current step to the trace. */
void trace_step(Machine *m);
/* Looks at the first function's result, which an unwind lacks, and at the caller's memory, once or twice. */
void observe_return(Machine *m, Content result);
/* Moves all that the run refers to into the results' arena. */
void export_run(Machine *m);
