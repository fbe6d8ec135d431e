#include "passes/edit/match.h"

Value *source_of(const Value *value, Opcode opcode) {
    const Instruction *inst = as_op(value, opcode);
    return inst ? operand(inst, 0) : NULL;
}

Value *with_number(const Value *value, Opcode opcode, int64_t *number) {
    const Instruction *inst = as_op(value, opcode);
    return inst && is_int_constant(operand(inst, 1), number) ? operand(inst, 0) : NULL;
}

Value *other_operand(const Value *value, Opcode opcode, const Value *known) {
    const Instruction *inst = as_op(value, opcode);
    if (!inst) return NULL;
    return are_equal(operand(inst, 1), known)   ? operand(inst, 0)
           : are_equal(operand(inst, 0), known) ? operand(inst, 1)
                                                : NULL;
}

Value *complemented(const Value *value) {
    const Instruction *inst = as_op(value, OP_XOR);
    return inst && is_exactly(operand(inst, 1), -1) ? operand(inst, 0) : NULL;
}

Value *negated(const Value *value) {
    const Instruction *inst = as_op(value, OP_SUB);
    return inst && is_null(operand(inst, 0)) ? operand(inst, 1) : NULL;
}

Instruction *as_extension(const Value *value) {
    Instruction *zext = as_op(value, OP_ZEXT);
    return zext ? zext : as_op(value, OP_SEXT);
}

Instruction *as_intrinsic(const Value *value, Intrinsic intrinsic) {
    Instruction *call = as_op(value, OP_CALL);
    return call && inst_intrinsic(call) == intrinsic ? call : NULL;
}

bool is_connective(const Value *value, Opcode opcode, Value **a, Value **b) {
    const Instruction *inst = as_inst(value);
    if (!inst || !is_boolean(value) || (inst->opcode != opcode && inst->opcode != OP_SELECT)) return false;
    *a = operand(inst, 0);
    *b = operand(inst, inst->opcode == OP_SELECT && opcode == OP_OR ? 2 : 1);
    if (inst->opcode == opcode) return true;
    return (*a)->type == value->type &&
           (opcode == OP_AND ? is_null(operand(inst, 2)) : is_exactly(operand(inst, 1), 1));
}

bool is_power_of_two(const Value *value, uint32_t *exponent) {
    Bits bits;
    if (!is_bits(value, &bits) || bits_popcount(bits) != 1) return false;
    *exponent = bits_trailing_zeros(bits);
    return true;
}

static bool sets_match(const AttrSet *a, const AttrSet *b) {
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++)
        if (!attrs_match(&a->items[i], &b->items[i])) return false;
    return a->count == b->count;
}

static bool sites_match(const CallSite *a, const CallSite *b) {
    if (a->function_type != b->function_type || a->bundles.count || b->bundles.count ||
        !str_equal(a->convention, b->convention))
        return false;
    for (uint32_t i = 0; i < a->argument_count; i++)
        if (!sets_match(&a->argument_attrs[i], &b->argument_attrs[i])) return false;
    return sets_match(&a->attrs, &b->attrs) && sets_match(&a->result_attrs, &b->result_attrs);
}

static bool operands_match(const Instruction *a, const Instruction *b) {
    bool is_comparison = op_info[a->opcode].form == FORM_COMPARE;
    if ((is_commutative(a->opcode) || (is_comparison && a->predicate == swapped_predicate(b->predicate))) &&
        are_equal(operand(a, 0), operand(b, 1)) && are_equal(operand(a, 1), operand(b, 0)))
        return true;
    for (uint32_t i = 0; i < a->operands.count; i++)
        if (!are_equal(operand(a, i), operand(b, i))) return false;
    return a->predicate == b->predicate;
}

bool do_the_same(const Instruction *a, const Instruction *b) {
    enum { BINDING_FLAGS = FLAG_WEAK | FLAG_VOLATILE | FLAG_MUSTTAIL | FLAG_NOTAIL };
    if (a->opcode != b->opcode || a->value.type != b->value.type || a->operands.count != b->operands.count ||
        a->element_type != b->element_type || a->align != b->align || a->ordering || b->ordering ||
        (a->flags ^ b->flags) & BINDING_FLAGS || a->indices.count != b->indices.count)
        return false;
    for (uint32_t i = 0; i < a->indices.count; i++)
        if (a->indices.items[i] != b->indices.items[i]) return false;
    return operands_match(a, b) && (!a->call || sites_match(a->call, b->call));
}
