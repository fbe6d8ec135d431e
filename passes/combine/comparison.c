#include "passes/combine/rules.h"

static Value *against(Editor *ed, Instruction *at, Predicate predicate, Value *x, uint64_t bound) {
    return make_compare(ed, at, predicate, x, int_constant(ed, x->type, (int64_t)bound));
}

static Predicate unsigned_predicate(Predicate predicate) {
    return is_signed_predicate(predicate) ? predicate - PREDICATE_SGT + PREDICATE_UGT : predicate;
}

static Value *bound_goes_right(Editor *ed, Instruction *inst) {
    Value *a = operand(inst, 0), *b = operand(inst, 1);
    if (!is_constant(a) || is_constant(b)) return NULL;
    inst->predicate = swapped_predicate(inst->predicate);
    set_operand(ed, inst, 0, b);
    return with_operand(ed, inst, 1, a);
}

/* NULL unless it orders a value and a number, and can go either way. */
static Value *ordered_value(const Instruction *inst, int64_t *bound, Span *span) {
    Value *x = is_equality(inst->predicate) ? NULL : with_number(&inst->value, OP_ICMP, bound);
    if (!x) return NULL;
    *span = span_of_test(inst->predicate, *bound, width_of(x));
    return span->is_empty || span->extent == low_mask(span->width) ? NULL : x;
}

static Value *single_value(Editor *ed, Instruction *inst) {
    int64_t bound;
    Span span;
    Value *x = ordered_value(inst, &bound, &span);
    if (!x || (span.extent && span_complement(span).extent)) return NULL;
    return span.extent ? against(ed, inst, PREDICATE_NE, x, span_complement(span).low)
                       : against(ed, inst, PREDICATE_EQ, x, span.low);
}

static Value *strict_order(Editor *ed, Instruction *inst) {
    int64_t bound;
    Span span;
    Value *x = ordered_value(inst, &bound, &span);
    Predicate order = unsigned_predicate(inst->predicate);
    if (!x || (order != PREDICATE_UGE && order != PREDICATE_ULE)) return NULL;
    return against(ed, inst, inst->predicate - 1, x,
                   order == PREDICATE_ULE ? (uint64_t)bound + 1 : (uint64_t)bound - 1);
}

static Value *false_boolean(Editor *ed, Instruction *inst) {
    bool is_negation = is_equality(inst->predicate) && is_boolean(operand(inst, 0)) &&
                       is_exactly(operand(inst, 1), inst->predicate == PREDICATE_NE);
    return is_negation ? make_not(ed, inst, operand(inst, 0)) : NULL;
}

static Value *extended_operands(Editor *ed, Instruction *inst) {
    const Instruction *first = as_extension(operand(inst, 0));
    if (!first) return NULL;
    Value *x = operand(first, 0), *y = source_of(operand(inst, 1), first->opcode);
    if (!y) y = unextended(ed, operand(inst, 1), first->opcode, x->type);
    if (!y || y->type != x->type) return NULL;
    return make_compare(
        ed, inst, first->opcode == OP_ZEXT ? unsigned_predicate(inst->predicate) : inst->predicate, x, y);
}

static Value *constant_moves_across(Editor *ed, Instruction *inst) {
    int64_t c, d, moved;
    const Instruction *inner = with_number(&inst->value, OP_ICMP, &d) ? as_inst(operand(inst, 0)) : NULL;
    if (!inner || (inner->opcode != OP_ADD && inner->opcode != OP_XOR) || !has_one_use(ed, &inner->value))
        return NULL;
    Value *x = with_number(&inner->value, inner->opcode, &c);
    if (!x) return NULL;
    if (is_equality(inst->predicate))
        return against(ed, inst, inst->predicate, x,
                       inner->opcode == OP_XOR ? (uint64_t)(c ^ d) : (uint64_t)d - (uint64_t)c);
    if (!is_signed_predicate(inst->predicate) || !(inner->flags & FLAG_NSW) ||
        __builtin_sub_overflow(d, c, &moved))
        return NULL;
    return as_signed((uint64_t)moved, width_of(x)) == moved
               ? against(ed, inst, inst->predicate, x, (uint64_t)moved)
               : NULL;
}

static Value *no_difference(Editor *ed, Instruction *inst) {
    const Instruction *inner = as_inst(operand(inst, 0));
    if (!inner || !is_equality(inst->predicate) || !is_null(operand(inst, 1)) ||
        (inner->opcode != OP_SUB && inner->opcode != OP_XOR) || !has_one_use(ed, &inner->value))
        return NULL;
    return make_compare(ed, inst, inst->predicate, operand(inner, 0), operand(inner, 1));
}

static Value *shifted_field(Editor *ed, Instruction *inst) {
    int64_t amount, mask;
    const Value *field = is_equality(inst->predicate) && is_null(operand(inst, 1))
                             ? with_number(operand(inst, 0), OP_AND, &mask)
                             : NULL;
    Value *x = field && has_one_use(ed, field) && has_one_use(ed, operand(inst, 0))
                   ? with_number(field, OP_LSHR, &amount)
                   : NULL;
    if (!x || amount < 0 || amount >= width_of(x)) return NULL;
    return against(ed, inst, inst->predicate, with_constant(ed, inst, OP_AND, 0, x, (uint64_t)mask << amount),
                   0);
}

static const Rule rules[] = {
    {"C < x = x > C", ON_ALL(ICMP, FCMP), bound_goes_right},
    {"x <u 1 = x == 0, and its kin", ON(ICMP), single_value},
    {"x <= C = x < C + 1", ON(ICMP), strict_order},
    {"b == false = not b", ON(ICMP), false_boolean},
    {"ext x < ext y = x < y", ON(ICMP), extended_operands},
    {"x + C == D = x == D - C", ON(ICMP), constant_moves_across},
    {"x - y == 0 = x == y", ON(ICMP), no_difference},
    {"(x >> C) & D == 0 = x & (D << C) == 0", ON(ICMP), shifted_field},
};

const RuleGroup combine_comparison_rules = {rules, COUNT_OF(rules)};
