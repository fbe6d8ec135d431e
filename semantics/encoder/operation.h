/* semantics/encoder/operation.h: operations on the bits of one lane that involve no choice, and so need no
 * encoder. */
#pragma once

#include "ir/ir.h"
#include "smt/float.h"

typedef Term (*Binary)(Terms *, Term, Term);

/* arithmetic.c: add to xor, and whether the operands break one of `flags`. */
Term binary_result(Terms *t, Opcode opcode, Term a, Term b);
Term binary_breaks(Terms *t, Opcode opcode, Flags flags, Term a, Term b);
Term integers_compared(Terms *t, Predicate predicate, Term a, Term b);

/* integer_intrinsic.c: whether it is an integer intrinsic that makes no choice. */
bool is_lanewise_intrinsic(Intrinsic intrinsic);
Term min_or_max(Terms *t, Intrinsic which, Term a, Term b);

/* The second field is NO_TERM unless the result has two. The poison is what the call itself adds. */
typedef struct {
    Term fields[2], poison;
} LaneResult;

/* Of any lanewise intrinsic but ptrmask. */
LaneResult integer_intrinsic_lane(Arena *arena, Terms *t, const Instruction *call,
                                  const Term operands[MAX_OPERANDS]);

/* vector_intrinsic.c: one step of an integer reduction. */
Term reduction_step(Terms *t, Intrinsic which, Term a, Term b);

/* float.c */
Term floats_compared(Terms *t, Predicate predicate, Float x, Float y);
/* Whether `x` is the lesser of two numbers, where -0 is less than +0. */
Term float_is_below(Terms *t, Float x, Float y);

/* float_intrinsic.c: floor to llrint, before any conversion; and fptosi.sat and fptoui.sat. */
Float float_rounded(Terms *t, Intrinsic which, Float x);
Term float_saturated(Arena *arena, Terms *t, Float x, uint32_t width, bool is_signed);

/* float_format.c. Not for a ppc_fp128. */
FloatFormat format_of(const Type *scalar);
Term float_has_class(Terms *t, Float a, uint64_t mask);
