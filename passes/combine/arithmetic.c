#include "passes/analysis/pointer.h"
#include "passes/combine/rules.h"

static Value *constant_goes_right(Editor *ed, Instruction *inst) {
    Value *a = operand(inst, 0), *b = operand(inst, 1);
    if (!is_commutative(inst->opcode) || !is_constant(a) || is_constant(b)) return NULL;
    set_operand(ed, inst, 0, b);
    return with_operand(ed, inst, 1, a);
}

static Value *subtracted_constant(Editor *ed, Instruction *inst) {
    int64_t c;
    Value *x = with_number(&inst->value, OP_SUB, &c);
    if (!x) return NULL;
    bool is_least = as_unsigned(c, width_of(x)) == sign_mask(width_of(x));
    return with_constant(ed, inst, OP_ADD, is_least ? 0 : inst->flags & FLAG_NSW, x, -(uint64_t)c);
}

static Value *two_constants(Editor *ed, Instruction *inst) {
    int64_t c, d, sum;
    Value *inner = is_commutative(inst->opcode) ? with_number(&inst->value, inst->opcode, &d) : NULL;
    Value *x = inner ? with_number(inner, inst->opcode, &c) : NULL;
    if (!x) return NULL;
    const Instruction *first = (const Instruction *)inner;
    Flags flags = inst->opcode == OP_ADD ? inst->flags & first->flags : 0;
    if (__builtin_add_overflow(c, d, &sum) || as_signed((uint64_t)sum, width_of(x)) != sum) flags &= FLAG_NUW;
    return make_binary(ed, inst, inst->opcode, flags, x,
                       make_binary(ed, inst, inst->opcode, 0, operand(first, 1), operand(inst, 1)));
}

static Value *negated_operand(Editor *ed, Instruction *inst) {
    Value *a = operand(inst, 0), *b = operand(inst, 1);
    if (negated(b)) return make_binary(ed, inst, inst->opcode == OP_ADD ? OP_SUB : OP_ADD, 0, a, negated(b));
    return inst->opcode == OP_ADD && negated(a) ? make_binary(ed, inst, OP_SUB, 0, b, negated(a)) : NULL;
}

static Value *constant_onto_difference(Editor *ed, Instruction *inst) {
    int64_t c, d;
    const Value *difference = with_number(&inst->value, OP_ADD, &d),
                *minuend = difference ? source_of(difference, OP_SUB) : NULL;
    if (!minuend || !is_int_constant(minuend, &c)) return NULL;
    return make_binary(ed, inst, OP_SUB, 0,
                       int_constant(ed, minuend->type, (int64_t)((uint64_t)c + (uint64_t)d)),
                       operand((const Instruction *)difference, 1));
}

static Value *sum_from_constant(Editor *ed, Instruction *inst) {
    int64_t c, d;
    Value *x = with_number(operand(inst, 1), OP_ADD, &d);
    if (!x || !is_int_constant(operand(inst, 0), &c)) return NULL;
    return make_binary(ed, inst, OP_SUB, 0, int_constant(ed, x->type, (int64_t)((uint64_t)c - (uint64_t)d)),
                       x);
}

static Value *common_addend(Editor *ed, Instruction *inst) {
    const Instruction *sum = as_op(operand(inst, 0), OP_ADD);
    for (uint32_t i = 0; sum && i < 2; i++) {
        Value *z = other_operand(operand(inst, 1), OP_ADD, operand(sum, i));
        if (z) return make_binary(ed, inst, OP_SUB, 0, operand(sum, !i), z);
    }
    return NULL;
}

static Value *minus_own_sum(Editor *ed, Instruction *inst) {
    Value *y = other_operand(operand(inst, 1), OP_ADD, operand(inst, 0));
    return y ? make_binary(ed, inst, OP_SUB, 0, zero_of(ed, y->type), y) : NULL;
}

static Value *doubled(Editor *ed, Instruction *inst) {
    Value *x = operand(inst, 0);
    return x == operand(inst, 1) && width_of(x) > 1 ? with_constant(ed, inst, OP_SHL, inst->flags, x, 1)
                                                    : NULL;
}

static Value *times_minus_one(Editor *ed, Instruction *inst) {
    return is_exactly(operand(inst, 1), -1) ? make_binary(ed, inst, OP_SUB, inst->flags & FLAG_NSW,
                                                          zero_of(ed, inst->value.type), operand(inst, 0))
                                            : NULL;
}

static Value *by_power_of_two(Editor *ed, Instruction *inst) {
    Value *x = operand(inst, 0), *power = operand(inst, 1);
    uint32_t k;
    if (!is_power_of_two(power, &k)) return NULL;
    bool is_sign = k == width_of(x) - 1;
    switch (inst->opcode) {
    case OP_MUL: return with_constant(ed, inst, OP_SHL, is_sign ? inst->flags & FLAG_NUW : inst->flags, x, k);
    case OP_UDIV: return with_constant(ed, inst, OP_LSHR, inst->flags, x, k);
    case OP_SDIV:
        return inst->flags & FLAG_EXACT && !is_sign ? with_constant(ed, inst, OP_ASHR, inst->flags, x, k)
                                                    : NULL;
    default: return make_binary(ed, inst, OP_AND, 0, x, with_constant(ed, inst, OP_SUB, 0, power, 1));
    }
}

static Value *signs_do_not_matter(Editor *ed, Instruction *inst) {
    static const Opcode plain[OP_COUNT] = {[OP_SDIV] = OP_UDIV, [OP_SREM] = OP_UREM, [OP_ASHR] = OP_LSHR};
    if (!plain[inst->opcode] || !is_nonnegative(operand(inst, 0)) ||
        (inst->opcode != OP_ASHR && !is_nonnegative(operand(inst, 1))))
        return NULL;
    return make_binary(ed, inst, plain[inst->opcode], inst->flags, operand(inst, 0), operand(inst, 1));
}

static Value *pointer_distance(Editor *ed, Instruction *inst) {
    Value *to = source_of(operand(inst, 0), OP_PTRTOINT), *from = source_of(operand(inst, 1), OP_PTRTOINT);
    const Type *type = inst->value.type;
    if (!to || !from || to->type != from->type || type != index_type(ed, to) || type->width > 64) return NULL;
    int64_t distance;
    if (distance_between(ed, from, to, &distance)) return int_constant(ed, type, distance);
    const Instruction *gep = as_op(to, OP_GETELEMENTPTR);
    bool is_byte_step = gep && gep->operands.count == 2 && operand(gep, 0) == from &&
                        type_is_integer_of(gep->element_type, 8);
    return is_byte_step && operand(gep, 1)->type == type ? operand(gep, 1) : NULL;
}

static const Rule rules[] = {
    {"C op x = x op C", ON_ALL(ADD, XOR), constant_goes_right},
    {"x - C = x + -C", ON(SUB), subtracted_constant},
    {"(x op C) op D = x op (C op D)", ON_ALL(ADD, XOR), two_constants},
    {"x + -y = x - y, and x - -y = x + y", ON_ALL(ADD, SUB), negated_operand},
    {"(C - x) + D = (C + D) - x", ON(ADD), constant_onto_difference},
    {"C - (x + D) = (C - D) - x", ON(SUB), sum_from_constant},
    {"(x + y) - (x + z) = y - z", ON(SUB), common_addend},
    {"x - (x + y) = -y", ON(SUB), minus_own_sum},
    {"x + x = x << 1", ON(ADD), doubled},
    {"x * -1 = -x", ON(MUL), times_minus_one},
    {"x * 2^k = x << k, and likewise for / and %", ON_ALL(MUL, UREM), by_power_of_two},
    {"signed is unsigned where nothing is negative", ON_ALL(SDIV, ASHR), signs_do_not_matter},
    {"ptrtoint (p + n) - ptrtoint p = n", ON(SUB), pointer_distance},
};

const RuleGroup combine_arithmetic_rules = {rules, COUNT_OF(rules)};
