#include "passes/edit/constant.h"

Value *poison_of(Editor *ed, const Type *type) {
    return &constant_new(ed->module, type->kind == TYPE_TOKEN ? VALUE_ZERO : VALUE_POISON, type)->value;
}

Value *undef_of(Editor *ed, const Type *type) { return &constant_new(ed->module, VALUE_UNDEF, type)->value; }

Value *zero_of(Editor *ed, const Type *type) { return &constant_zero(ed->module, type)->value; }

Value *bits_constant(Editor *ed, const Type *type, Bits bits) {
    Arena *lasting = lasting_arena(ed);
    Value *lane = &constant_of_bits(ed->module, type_scalar(type), bits_copy(lasting, bits))->value;
    if (type->kind != TYPE_VECTOR) return lane;
    Constant *splat = constant_new(ed->module, VALUE_SPLAT, type);
    VEC_PUSH(lasting, &splat->parts, lane);
    return &splat->value;
}

Value *int_constant(Editor *ed, const Type *type, int64_t number) {
    return bits_constant(ed, type, bits_from_i64(ed->arena, type_scalar(type)->width, number));
}

bool is_bits(const Value *value, Bits *bits) {
    if (value->kind == VALUE_SPLAT) value = as_constant(value)->parts.items[0];
    if (value->kind == VALUE_ZERO && is_integer(value) && width_of(value) <= 64) {
        *bits = (Bits){.width = width_of(value)};
        return true;
    }
    if (value->kind == VALUE_INTEGER) *bits = as_constant(value)->bits;
    return value->kind == VALUE_INTEGER;
}

bool is_int_constant(const Value *value, int64_t *number) {
    Bits bits;
    if (!is_bits(value, &bits) || bits.width > 64) return false;
    *number = bits_to_i64(bits);
    return true;
}

bool is_exactly(const Value *value, int64_t number) {
    Bits bits;
    if (!is_bits(value, &bits)) return false;
    if (bits.width <= 64) return bits_equal(bits, bits_from_i64(NULL, bits.width, number));
    return number < 0 ? number == -1 && bits_is_all_ones(bits) : bits_clamped(bits) == (uint64_t)number;
}

bool is_null(const Value *value) {
    return value->kind == VALUE_ZERO || is_exactly(value, 0) ||
           (value->kind == VALUE_FLOAT && bits_is_zero(as_constant(value)->bits));
}

static bool lists_are_equal(const Values *a, const Values *b) {
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++)
        if (!are_equal(a->items[i], b->items[i])) return false;
    return a->count == b->count;
}

bool are_equal(const Value *a, const Value *b) {
    const Constant *first = as_constant(a), *second = as_constant(b);
    if (a == b || !first || !second || a->kind != b->kind || a->type != b->type) return a == b;
    if (a->kind == VALUE_INTEGER || a->kind == VALUE_FLOAT) return bits_equal(first->bits, second->bits);
    if (a->kind != VALUE_EXPRESSION)
        return str_equal(first->text, second->text) && lists_are_equal(&first->parts, &second->parts);
    const Instruction *x = first->expression, *y = second->expression;
    return x->opcode == y->opcode && x->flags == y->flags && x->element_type == y->element_type &&
           x->predicate == y->predicate && x->in_range == y->in_range && !x->indices.count &&
           lists_are_equal(&x->operands, &y->operands);
}

uint64_t value_hash(const Value *value) {
    if (!as_constant(value)) return (uintptr_t)value;
    return value->kind == VALUE_INTEGER ? bits_hash(as_constant(value)->bits) : value->kind;
}

/* The orders come in fours: >, >=, <, <=. A float predicate's bits mean =, >, < and NaN. */
Predicate swapped_predicate(Predicate predicate) {
    if (predicate < PREDICATE_EQ) return (predicate & 9) | (predicate & 2) << 1 | (predicate & 4) >> 1;
    return is_equality(predicate) ? predicate : PREDICATE_UGT + ((predicate - PREDICATE_UGT) ^ 2);
}

Predicate inverse_predicate(Predicate predicate) {
    if (predicate < PREDICATE_EQ) return predicate ^ 15;
    if (is_equality(predicate)) return predicate == PREDICATE_EQ ? PREDICATE_NE : PREDICATE_EQ;
    return PREDICATE_UGT + ((predicate - PREDICATE_UGT) ^ 3);
}

bool predicate_holds(Predicate predicate, Bits a, Bits b) {
    if (is_equality(predicate)) return bits_equal(a, b) == (predicate == PREDICATE_EQ);
    uint32_t order = (predicate - PREDICATE_UGT) % 4;
    if (bits_equal(a, b)) return order % 2;
    return (is_signed_predicate(predicate) ? bits_slt : bits_ult)(a, b) == (order >= 2);
}
