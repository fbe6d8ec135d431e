/* passes/edit/constant.h: makes and recognizes constants. An integer of a vector type is one in every lane.
 */
#pragma once

#include "passes/edit/editor.h"

Value *poison_of(Editor *ed, const Type *type);
Value *undef_of(Editor *ed, const Type *type);
Value *zero_of(Editor *ed, const Type *type);
Value *bits_constant(Editor *ed, const Type *type, Bits bits);
Value *int_constant(Editor *ed, const Type *type, int64_t number);

/* Constants and globals. */
static inline bool is_constant(const Value *value) {
    return value_is_among(value, VALUE_VARIABLE, VALUE_PTRAUTH);
}
static inline bool is_undef_or_poison(const Value *value) {
    return value_is_among(value, VALUE_UNDEF, VALUE_POISON);
}
static inline bool is_integer(const Value *value) { return type_scalar(value->type)->kind == TYPE_INTEGER; }
/* Of an integer, or of each lane. */
static inline uint32_t width_of(const Value *value) { return type_scalar(value->type)->width; }

bool is_bits(const Value *value, Bits *bits);
/* Only up to 64 bits. The number is sign-extended. */
bool is_int_constant(const Value *value, int64_t *number);
/* Whether it is the number, cut to its width. */
bool is_exactly(const Value *value, int64_t number);
/* Of any type. */
bool is_null(const Value *value);
/* Equal constants need not be one object. */
bool are_equal(const Value *a, const Value *b);
uint64_t value_hash(const Value *value);

/* What the instruction gives for these operands, if that is a constant that can be told; or NULL. */
Value *fold(Editor *ed, const Instruction *inst, Value *const *operands);
/* What a load of the type gives at that offset in a constant, or NULL. */
Value *fold_load(Editor *ed, const Value *contents, uint64_t offset, const Type *type);
bool predicate_holds(Predicate predicate, Bits a, Bits b);
/* For swapped operands, and for the opposite result. */
Predicate swapped_predicate(Predicate predicate);
Predicate inverse_predicate(Predicate predicate);
static inline bool is_signed_predicate(Predicate predicate) { return predicate >= PREDICATE_SGT; }
static inline bool is_equality(Predicate predicate) {
    return predicate == PREDICATE_EQ || predicate == PREDICATE_NE;
}
