/* backends/amdgpu/numbers.h: arithmetic on values of up to 64 bits. The scalar unit does it if no operand is
 * in a vector register, and constants are folded. */
#pragma once

#include "backends/amdgpu/code.h"

/* The bits above its width are zero. One of a single bit may instead be a mask with a bit for each lane: a
 * pair of scalar registers, which means nothing in lanes that are not active. */
typedef struct {
    uint32_t width;
    Word low, high;
} Number;

static inline uint64_t low_ones(uint32_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}
static inline Number number_constant(uint32_t width, uint64_t bits) {
    bits &= low_ones(width);
    return (Number){width, word_constant((uint32_t)bits), word_constant((uint32_t)(bits >> 32))};
}
/* Of one word or of a pair. */
static inline Number number_in(Word word) {
    return word.count == 2 ? (Number){64, word_part(word, 0), word_part(word, 1)}
                           : (Number){32, word, word_constant(0)};
}
static inline Number number_of_mask(Word mask) { return (Number){1, mask, word_constant(0)}; }
static inline bool number_is_mask(Number a) { return a.low.count == 2; }
static inline bool number_is_constant(Number a) {
    return a.low.kind == WORD_CONSTANT && a.high.kind == WORD_CONSTANT;
}
static inline uint64_t number_bits(Number a) { return (uint64_t)a.high.number << 32 | a.low.number; }
static inline bool number_is_scalar(Number a) {
    return a.low.kind != WORD_VECTOR && a.high.kind != WORD_VECTOR && !number_is_mask(a);
}

/* ---- integers.c ---- */

/* As one operand. */
Word gcn_whole(GcnCode *code, Number a);
/* For a value that all lanes share. */
Word gcn_in_scalar(GcnCode *code, Word word);
void gcn_copy_number(GcnCode *code, Number to, Number from);
Word gcn_word_operation(GcnCode *code, Opcode opcode, Word a, Word b);
/* Any opcode of FORM_BINARY. */
Number gcn_binary(GcnCode *code, Opcode opcode, Number a, Number b);
Number gcn_with_constant(GcnCode *code, Opcode opcode, Number a, uint64_t b);
/* Of the unsigned product of two numbers of 32 or 64 bits. */
Number gcn_high_half(GcnCode *code, Number a, Number b);
Number gcn_resize(GcnCode *code, Number a, uint32_t width, bool is_signed);

/* ---- conditions.c ---- */

Number gcn_compare(GcnCode *code, Predicate predicate, Number a, Number b);
Number gcn_select(GcnCode *code, Number condition, Number then, Number otherwise);
Word gcn_as_mask(GcnCode *code, Number condition);
Number gcn_unmasked(GcnCode *code, Number a);
/* For the very next instruction. The condition is scalar. */
void gcn_set_scc(GcnCode *code, Number condition);

/* ---- divide.c ---- */

Number gcn_divide(GcnCode *code, Opcode opcode, Number a, Number b);
/* `sign` is all ones or zero. */
Number gcn_negate_if(GcnCode *code, Number a, Number sign);

/* ---- integer_intrinsics.c, floats.c and float_rounded.c: a width of 0 says that there is no lowering ----
 */

Number gcn_integer_intrinsic(GcnCode *code, Intrinsic intrinsic, const Number *arguments, uint32_t width);
/* Whether an arithmetic intrinsic overflows, and its result. */
Number gcn_overflow(GcnCode *code, Intrinsic intrinsic, Number a, Number b, Number *result);
Number gcn_float_operation(GcnCode *code, const Instruction *inst, const Number *operands, bool flushes);
Number gcn_float_intrinsic(GcnCode *code, Intrinsic intrinsic, const Number *x, uint32_t width, bool flushes);
Number gcn_float_divide(GcnCode *code, Number a, Number b, bool flushes);
Number gcn_square_root(GcnCode *code, Number a, bool flushes);
/* The instruction `stem`, with the suffix for the first operand's width. */
Number gcn_float(GcnCode *code, const char *stem, uint32_t count, const Number *operands);
#define GCN_FLOAT(code, stem, ...) \
    gcn_float(code, stem, COUNT_OF(((Number[]){__VA_ARGS__})), (Number[]){__VA_ARGS__})
/* For gcn_float alone to read. */
Number gcn_negated(GcnCode *code, Number a);
Number gcn_float_constant(uint32_t width, double value);
