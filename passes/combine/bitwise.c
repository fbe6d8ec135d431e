#include "passes/combine/rules.h"

/* NULL unless the amount is a constant below the width. */
static Value *shifted(const Value *value, Opcode opcode, uint32_t *amount) {
    int64_t number = 0;
    Value *x = with_number(value, opcode, &number);
    *amount = (uint32_t)number;
    return x && number >= 0 && number < width_of(x) ? x : NULL;
}

static Value *two_shifts(Editor *ed, Instruction *inst) {
    uint32_t c, d;
    const Value *inner = shifted(&inst->value, inst->opcode, &d);
    Value *x = inner ? shifted(inner, inst->opcode, &c) : NULL;
    if (!x || c + d >= width_of(x)) return NULL;
    return with_constant(ed, inst, inst->opcode, inst->flags & ((const Instruction *)inner)->flags, x, c + d);
}

static Value *shift_and_back(Editor *ed, Instruction *inst) {
    uint32_t c, d;
    const Instruction *inner = shifted(&inst->value, inst->opcode, &d) ? as_inst(operand(inst, 0)) : NULL;
    if (!inner || !is_shift(inner->opcode) || (inner->opcode == OP_SHL) == (inst->opcode == OP_SHL))
        return NULL;
    Value *x = shifted(&inner->value, inner->opcode, &c);
    if (!x || c != d) return NULL;
    if (inner->flags & (inst->opcode == OP_SHL ? FLAG_EXACT : inst->opcode == OP_LSHR ? FLAG_NUW : FLAG_NSW))
        return x;
    if (inst->opcode == OP_ASHR) return NULL;
    return with_constant(ed, inst, OP_AND, 0, x,
                         inst->opcode == OP_SHL ? ~low_mask(c) : low_mask(width_of(x) - c));
}

static Value *rotation(Editor *ed, Instruction *inst) {
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t c, d;
        Value *x = shifted(operand(inst, i), OP_SHL, &c), *y = shifted(operand(inst, !i), OP_LSHR, &d);
        if (x && x == y && c + d == width_of(x))
            return &make_intrinsic(ed, inst, "fshl", x->type, (Value *[]){x, y, int_constant(ed, x->type, c)},
                                   3, 1)
                        ->value;
    }
    return NULL;
}

/* The operand that gives the value's wanted bits on its own, or NULL. */
static Value *giver_of_bits(const Value *value, uint64_t wanted) {
    const Instruction *inst = as_inst(value);
    if (!inst || (!is_bitwise(inst->opcode) && inst->opcode != OP_ADD)) return NULL;
    /* A carry brings the lower bits into play. */
    if (inst->opcode == OP_ADD && wanted) wanted = UINT64_MAX >> __builtin_clzll(wanted);
    for (uint32_t i = 0; i < 2; i++) {
        KnownBits known = known_bits(operand(inst, i));
        if (!(wanted & ~(inst->opcode == OP_AND ? known.ones : known.zeros))) return operand(inst, !i);
    }
    return NULL;
}

static Value *masked_away(Editor *ed, Instruction *inst) {
    Value *wide = operand(inst, 0);
    int64_t mask = -1;
    if (!is_narrow_integer(wide) || (inst->opcode == OP_AND && !is_int_constant(operand(inst, 1), &mask)))
        return NULL;
    Value *x = giver_of_bits(wide, as_unsigned(mask, width_of(&inst->value)));
    if (!x) return NULL;
    inst->flags = 0;
    return with_operand(ed, inst, 0, x);
}

static Value *two_masks(Editor *ed, Instruction *inst) {
    int64_t c, d;
    Value *x = with_number(operand(inst, 0), OP_AND, &c);
    if (!x || x != with_number(operand(inst, 1), OP_AND, &d)) return NULL;
    return with_constant(ed, inst, OP_AND, 0, x, (uint64_t)(inst->opcode == OP_OR ? c | d : c ^ d));
}

static Value *before_extension(Editor *ed, Instruction *inst) {
    const Instruction *first = as_extension(operand(inst, 0));
    if (!first || !has_one_use(ed, &first->value)) return NULL;
    Value *x = operand(first, 0), *y = source_of(operand(inst, 1), first->opcode);
    Opcode extension = first->opcode;
    int64_t mask;
    if (!y && inst->opcode == OP_AND && is_int_constant(operand(inst, 1), &mask) &&
        (extension == OP_ZEXT || unextended(ed, operand(inst, 1), OP_ZEXT, x->type))) {
        y = int_constant(ed, x->type, mask);
        extension = OP_ZEXT;
    }
    if (!y) y = unextended(ed, operand(inst, 1), extension, x->type);
    return y && y->type == x->type ? make_cast(ed, inst, extension, 0,
                                               make_binary(ed, inst, inst->opcode, 0, x, y), inst->value.type)
                                   : NULL;
}

static Value *shift_before_extension(Editor *ed, Instruction *inst) {
    uint32_t c;
    const Value *wide = shifted(&inst->value, OP_LSHR, &c);
    Value *x = wide && has_one_use(ed, wide) ? source_of(wide, OP_ZEXT) : NULL;
    return x && c < width_of(x) ? make_cast(ed, inst, OP_ZEXT, 0,
                                            with_constant(ed, inst, OP_LSHR, inst->flags, x, c), wide->type)
                                : NULL;
}

static Value *opposite_test(Editor *ed, Instruction *inst) {
    const Value *tested = complemented(&inst->value);
    Instruction *test = tested ? as_inst(tested) : NULL;
    if (!test || op_info[test->opcode].form != FORM_COMPARE || !has_one_use(ed, tested)) return NULL;
    test->predicate = inverse_predicate(test->predicate);
    note_change(ed, test);
    return &test->value;
}

static Value *make_span_test(Editor *ed, Instruction *at, Value *x, Span span) {
    uint64_t mask = low_mask(span.width), last = (span.low + span.extent) & mask,
             sign = sign_mask(span.width);
    if (span.is_empty || span.extent == mask) return int_constant(ed, at->value.type, !span.is_empty);
    const struct {
        bool fits;
        Predicate predicate;
        uint64_t bound;
    } plain[] = {
        {!span.extent, PREDICATE_EQ, span.low},      {span.extent == mask - 1, PREDICATE_NE, last + 1},
        {!span.low, PREDICATE_ULT, last + 1},        {last == mask, PREDICATE_UGT, span.low - 1},
        {span.low == sign, PREDICATE_SLT, last + 1}, {last == sign - 1, PREDICATE_SGT, span.low - 1}};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (plain[i].fits)
            return make_compare(ed, at, plain[i].predicate, x,
                                int_constant(ed, x->type, (int64_t)plain[i].bound));
    return make_compare(ed, at, PREDICATE_ULT, with_constant(ed, at, OP_ADD, 0, x, -span.low),
                        int_constant(ed, x->type, (int64_t)(span.extent + 1)));
}

static Value *one_range(Editor *ed, Instruction *inst) {
    Value *a, *b;
    bool is_and = is_connective(&inst->value, OP_AND, &a, &b);
    if (!is_and && !is_connective(&inst->value, OP_OR, &a, &b)) return NULL;
    Span first, second, both;
    Value *x = tested_value(a, &first);
    if (!x || x != tested_value(b, &second) || !(has_one_use(ed, a) || has_one_use(ed, b))) return NULL;
    if (!(is_and ? span_union(span_complement(first), span_complement(second), &both)
                 : span_union(first, second, &both)))
        return NULL;
    return make_span_test(ed, inst, x, is_and ? span_complement(both) : both);
}

static const Rule rules[] = {
    {"(x << C) << D = x << (C + D), and likewise for >>", ON_ALL(SHL, ASHR), two_shifts},
    {"(x << C) >> C = x & (-1 >> C), and the other way round", ON_ALL(SHL, ASHR), shift_and_back},
    {"x << C | x >> (width - C) = fshl(x, x, C)", ON(OR), rotation},
    {"(x op y) & C = x & C, if y leaves those bits alone", ON(AND), masked_away},
    {"trunc (x op y) = trunc x, if y leaves those bits alone", ON(TRUNC), masked_away},
    {"(x & C) | (x & D) = x & (C | D)", ON_ALL(OR, XOR), two_masks},
    {"ext x & ext y = ext (x & y), and likewise for | and ^", ON_ALL(AND, XOR), before_extension},
    {"zext x >> C = zext (x >> C)", ON(LSHR), shift_before_extension},
    {"not (x < y) = x >= y", ON(XOR), opposite_test},
    {"x in one range and x in another = x in one range", ON_ALL(AND, OR), one_range},
    {"the same, spelled as a select", ON(SELECT), one_range},
};

const RuleGroup combine_bitwise_rules = {rules, COUNT_OF(rules)};
