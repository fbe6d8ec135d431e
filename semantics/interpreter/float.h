/* semantics/interpreter/float.h: the floating-point operations, their flags, and nofpclass. The operands that
 * these take must be in the heap. If the machine stops, the result means nothing. */
#pragma once

#include "semantics/interpreter/content.h"

/* Whether it is an instruction of floats, or an atomicrmw that computes with them. */
bool is_float_instruction(const Instruction *inst);
/* For atomicrmw, the operands are the old value and the instruction's, and the result is the new value. */
Content compute_float_instruction(Machine *m, const Instruction *inst, Content *operands);
/* For a call of the intrinsic, or of the library function that does the same. */
Content compute_float_call(Machine *m, const Instruction *call, Intrinsic intrinsic, Content *arguments,
                           bool may_set_errno);
/* Applies the fast-math flags of a select, a phi or any other call to its result. */
bool keep_fast_math(Machine *m, const Instruction *inst, Content *result);
/* For a recipe whose promise is nofpclass. */
Lane kernel_nofpclass(Use *use, const Lane *in);
