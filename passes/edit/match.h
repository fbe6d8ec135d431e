/* passes/edit/match.h: recognizes small shapes of instructions. Numbers have at most 64 bits, and are
 * sign-extended. What a failed match leaves in its results means nothing. */
#pragma once

#include "passes/edit/constant.h"

static inline uint64_t low_mask(uint32_t width) {
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}
static inline uint64_t sign_mask(uint32_t width) { return low_mask(width) ^ low_mask(width) >> 1; }
static inline uint64_t as_unsigned(int64_t number, uint32_t width) {
    return (uint64_t)number & low_mask(width);
}
static inline int64_t as_signed(uint64_t word, uint32_t width) {
    return (int64_t)(((word & low_mask(width)) ^ sign_mask(width)) - sign_mask(width));
}

static inline bool is_boolean(const Value *value) { return type_is_integer_of(type_scalar(value->type), 1); }
static inline bool is_narrow_integer(const Value *value) {
    return is_integer(value) && width_of(value) <= 64;
}
static inline bool is_division(Opcode opcode) { return opcode >= OP_UDIV && opcode <= OP_SREM; }
static inline bool is_shift(Opcode opcode) { return opcode >= OP_SHL && opcode <= OP_ASHR; }
static inline bool is_bitwise(Opcode opcode) { return opcode >= OP_AND && opcode <= OP_XOR; }
static inline bool is_commutative(Opcode opcode) {
    return opcode == OP_ADD || opcode == OP_MUL || is_bitwise(opcode);
}
static inline bool is_extreme(Intrinsic intrinsic) {
    return intrinsic >= INTRINSIC_SMAX && intrinsic <= INTRINSIC_UMIN;
}

/* Each of these gives NULL for a value of another shape. */
/* The first operand. */
Value *source_of(const Value *value, Opcode opcode);
/* The x of `x op C`. */
Value *with_number(const Value *value, Opcode opcode, int64_t *number);
/* The x of `x op known` or `known op x`. */
Value *other_operand(const Value *value, Opcode opcode, const Value *known);
/* The x of `~x`, and of `0 - x`. */
Value *complemented(const Value *value);
Value *negated(const Value *value);
/* A zext or a sext. */
Instruction *as_extension(const Value *value);
Instruction *as_intrinsic(const Value *value, Intrinsic intrinsic);

/* `a and b` or `a or b` of booleans, be it spelled as a select. */
bool is_connective(const Value *value, Opcode opcode, Value **a, Value **b);
bool is_power_of_two(const Value *value, uint32_t *exponent);
/* Whether they compute the same from the same operands, but for poison flags and metadata. */
bool do_the_same(const Instruction *a, const Instruction *b);
