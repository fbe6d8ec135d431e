/* semantics/encoder/float.h: floating point, as docs/floating-point.md has it. */
#pragma once

#include "semantics/encoder/internal.h"

/* fneg, fadd to frem, fcmp, and the casts to and from floats. */
SymValue encode_float_instruction(Encoder *e, const Instruction *inst);
/* The same on two operands, of which a cast and fneg ignore the second. */
SymValue encode_float_operation(Encoder *e, const Instruction *inst, const SymValue *operands);
/* False unless the intrinsic is of floats. The callee's name is not read, so it may be a library function. */
bool encode_float_intrinsic(Encoder *e, const IntrinsicCall *call, SymValue *result);
/* The result of a select, a phi or any other call, under its flags. */
SymValue under_fast_math(Encoder *e, const Instruction *inst, SymValue value);
/* The mask is that of llvm.is.fpclass and nofpclass. */
Term is_of_float_class(Encoder *e, const Type *scalar, Term bits, uint64_t mask);
/* What an atomicrmw of floats stores. */
SymLane float_rmw(Encoder *e, const Instruction *inst, const Type *scalar, SymLane old, SymLane operand);
/* Once both sides are encoded: a shared choice that only the source made takes its usual value. */
void settle_float_choices(Encoder *e);
