/* semantics/interpreter/arithmetic.h: the integer instructions, and the flags that make them poison. */
#pragma once

#include "semantics/interpreter/content.h"

/* For OP_ADD, OP_SUB and OP_MUL: the result as it wraps, and whether it does. */
Bits wrapped(Machine *m, Opcode opcode, Bits a, Bits b);
bool wraps(Machine *m, Opcode opcode, bool is_signed, Bits a, Bits b);
/* Whether the value is the same at a narrower width. */
bool fits_in(Machine *m, Bits a, uint32_t width, bool is_signed);
/* Whether shifting left, by less than the width, keeps the value. */
bool shift_fits(Machine *m, Bits a, uint64_t amount, bool is_signed);
static inline bool is_less(Bits a, Bits b, bool is_signed) {
    return is_signed ? bits_slt(a, b) : bits_ult(a, b);
}
static inline bool is_least_signed(Bits a) { return bits_trailing_zeros(a) == a.width - 1; }
/* The poison of a shift by the width or more. */
Lane shift_too_far(Use *use, Bits amount);

bool check_division(Machine *m, const Recipe *recipe);

Lane kernel_wrapping(Use *use, const Lane *in);
Lane kernel_divide(Use *use, const Lane *in);
Lane kernel_shift_left(Use *use, const Lane *in);
Lane kernel_shift_right(Use *use, const Lane *in);
Lane kernel_bitwise(Use *use, const Lane *in);
Lane kernel_truncate(Use *use, const Lane *in);
Lane kernel_extend(Use *use, const Lane *in);
Lane kernel_compare(Use *use, const Lane *in);
