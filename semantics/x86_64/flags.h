/* semantics/x86_64/flags.h: the flags, kept as the operation that set them. No modelled instruction reads AF,
 * so it is left out. */
#pragma once

#include "semantics/x86_64/step.h"

typedef enum { FLAG_CF, FLAG_OF, FLAG_ZF, FLAG_SF, FLAG_PF } X86Flag;

typedef enum {
    FLAGS_UNDEFINED,
    FLAGS_OF_RESULT, /* CF and OF are clear */
    /* The operands of these three may be wider than the result, by what a carry came from. */
    FLAGS_OF_ADD,
    FLAGS_OF_SUB,
    FLAGS_OF_CMP,
    FLAGS_OF_MUL, /* these two define only CF and OF */
    FLAGS_OF_IMUL,
    FLAGS_OF_FLOATS, /* compared */
    FLAGS_OF_ZERO,   /* ZF says whether the result is zero, and the others are clear */
} X86Origin;

/* Terms that the origin has no use for are NO_TERM. */
X86Flags x86_flags(X86Origin origin, Term a, Term b, Term result);
/* Changes one flag. NO_TERM makes it undefined; only CF and OF can be given anything else. */
void x86_set_flag(X86Flags *flags, X86Flag flag, Term value);
/* NO_TERM if it is undefined. */
Term x86_flag(Terms *terms, const X86Flags *flags, X86Flag flag);
/* True, with the operands, if CF is just the carry of an addition or a subtraction; `*origin` says which. */
bool x86_carry_source(const X86Flags *flags, X86Origin *origin, Term *a, Term *b);

enum { CONDITION_CARRY = 2 };
/* The condition with a code of x86_conditions. */
Term x86_condition(const X86Step *step, uint32_t code);
