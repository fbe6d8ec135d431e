#include "passes/combine/rules.h"

enum { MAX_NARROWED_DEPTH = 6 };

static Value *two_extensions(Editor *ed, Instruction *inst) {
    const Instruction *inner = as_extension(operand(inst, 0));
    if (!inner || (inner->opcode == OP_SEXT && inst->opcode == OP_ZEXT && !(inst->flags & FLAG_NNEG)))
        return NULL;
    return make_cast(ed, inst, inner->opcode, inner->flags, operand(inner, 0), inst->value.type);
}

static Value *truncated_cast(Editor *ed, Instruction *inst) {
    const Instruction *inner = as_inst(operand(inst, 0));
    if (!inner || inner->opcode < OP_TRUNC || inner->opcode > OP_SEXT) return NULL;
    return make_resize(ed, inst, inner->opcode, operand(inner, 0), inst->value.type);
}

static Value *extended_truncation(Editor *ed, Instruction *inst) {
    Value *narrow = operand(inst, 0), *x = source_of(narrow, OP_TRUNC);
    if (!x || x->type != inst->value.type || !is_narrow_integer(x)) return NULL;
    return with_constant(ed, inst, OP_AND, 0, x, low_mask(width_of(narrow)));
}

static Value *nonnegative_extension(Editor *ed, Instruction *inst) {
    return is_nonnegative(operand(inst, 0))
               ? make_cast(ed, inst, OP_ZEXT, FLAG_NNEG, operand(inst, 0), inst->value.type)
               : NULL;
}

/* Whether the low bits of the result depend on the low bits of the operands alone. */
static bool keeps_to_low_bits(const Instruction *inst, uint32_t width) {
    int64_t amount;
    if (!is_shift(inst->opcode))
        return inst->opcode == OP_SELECT || inst->opcode == OP_SUB || is_commutative(inst->opcode);
    if (inst->opcode == OP_ASHR || !is_int_constant(operand(inst, 1), &amount) || amount < 0 ||
        amount >= width)
        return false;
    return inst->opcode == OP_SHL ||
           (known_bits(operand(inst, 0)).zeros | low_mask(width)) == low_mask(width_of(&inst->value));
}

/* What computing the value in the narrow type saves, in instructions. It is -1 if all it takes is a trunc. */
static int32_t narrowing_gain(const Editor *ed, const Value *value, const Type *type, uint32_t depth) {
    const Instruction *inst = as_inst(value);
    Bits bits;
    if (is_bits(value, &bits)) return 0;
    if (!inst) return -1;
    if (inst->opcode >= OP_TRUNC && inst->opcode <= OP_SEXT)
        return has_one_use(ed, value) - (operand(inst, 0)->type != type);
    if (!depth || !has_one_use(ed, value) || !keeps_to_low_bits(inst, type_scalar(type)->width)) return -1;
    uint32_t first = inst->opcode == OP_SELECT;
    int32_t gain = narrowing_gain(ed, operand(inst, first), type, depth - 1) +
                   narrowing_gain(ed, operand(inst, first + 1), type, depth - 1);
    return gain < 0 ? -1 : gain;
}

static Value *narrowed(Editor *ed, Instruction *at, Value *value, uint32_t depth) {
    const Type *type = at->value.type;
    const Instruction *inst = as_inst(value);
    if (inst && inst->opcode >= OP_TRUNC && inst->opcode <= OP_SEXT)
        return make_resize(ed, at, inst->opcode, operand(inst, 0), type);
    if (!inst || narrowing_gain(ed, value, type, depth) < 0)
        return make_cast(ed, at, OP_TRUNC, 0, value, type);
    uint32_t first = inst->opcode == OP_SELECT;
    Value *a = narrowed(ed, at, operand(inst, first), depth - 1),
          *b = narrowed(ed, at, operand(inst, first + 1), depth - 1);
    return first ? make_select(ed, at, operand(inst, 0), a, b) : make_binary(ed, at, inst->opcode, 0, a, b);
}

static Value *computed_narrow(Editor *ed, Instruction *inst) {
    Value *wide = operand(inst, 0);
    if (!as_inst(wide) || !is_narrow_integer(wide) ||
        narrowing_gain(ed, wide, inst->value.type, MAX_NARROWED_DEPTH) < 0)
        return NULL;
    return narrowed(ed, inst, wide, MAX_NARROWED_DEPTH);
}

static Value *converted_extension(Editor *ed, Instruction *inst) {
    const Instruction *inner = as_extension(operand(inst, 0));
    if (!inner || (inner->opcode == OP_SEXT && inst->opcode == OP_UITOFP)) return NULL;
    return make_cast(ed, inst, inner->opcode == OP_SEXT ? OP_SITOFP : OP_UITOFP, 0, operand(inner, 0),
                     inst->value.type);
}

static const Rule rules[] = {
    {"ext (ext x) = ext x", ON_ALL(ZEXT, SEXT), two_extensions},
    {"trunc (ext x) = ext x or trunc x", ON(TRUNC), truncated_cast},
    {"zext (trunc x) = x & C", ON(ZEXT), extended_truncation},
    {"sext x = zext nneg x, if x is not negative", ON(SEXT), nonnegative_extension},
    {"trunc (ext x op ext y) = x op y", ON(TRUNC), computed_narrow},
    {"sitofp (ext x) = sitofp x or uitofp x", ON_ALL(UITOFP, SITOFP), converted_extension},
};

const RuleGroup combine_cast_rules = {rules, COUNT_OF(rules)};
