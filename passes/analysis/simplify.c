#include "passes/analysis/simplify.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/pointer.h"

static Value *simplify_sum(Editor *ed, Value *a, Value *b) {
    const Instruction *difference = as_op(a, OP_SUB);
    if (is_null(b)) return a;
    if (complemented(a) == b) return int_constant(ed, a->type, -1);
    return difference && operand(difference, 1) == b ? operand(difference, 0) : NULL;
}

static Value *simplify_difference(Editor *ed, Value *a, Value *b) {
    const Instruction *difference = as_op(b, OP_SUB);
    if (is_null(b)) return a;
    if (a == b) return zero_of(ed, a->type);
    if (difference && are_equal(operand(difference, 0), a)) return operand(difference, 1);
    return other_operand(a, OP_ADD, b);
}

static Value *simplify_product(Editor *ed, Value *a, Value *b) {
    return is_null(b) ? zero_of(ed, a->type) : is_exactly(b, 1) ? a : NULL;
}

static Value *simplify_quotient(Editor *ed, Value *a, Value *b) {
    return a == b ? int_constant(ed, a->type, 1) : is_null(a) || is_exactly(b, 1) ? a : NULL;
}

static Value *simplify_remainder(Editor *ed, Value *a, Value *b) {
    return a == b || is_null(a) || is_exactly(b, 1) ? zero_of(ed, a->type) : NULL;
}

static Value *simplify_shift(Editor *ed, Value *a, Value *b) {
    Bits amount;
    if (is_bits(b, &amount) && bits_clamped(amount) >= amount.width) return poison_of(ed, a->type);
    return is_null(a) || is_null(b) ? a : NULL;
}

/* `holds` is the value of an operand at which the other one decides: true for `and`, and false for `or`. */
static Value *simplify_connective(Editor *ed, Value *a, Value *b, bool holds) {
    Truth truth = is_boolean(a) ? truth_assuming(b, a, holds) : TRUTH_UNKNOWN;
    return !truth ? NULL : (truth == TRUTH_TRUE) == holds ? a : int_constant(ed, a->type, !holds);
}

static Value *simplify_and(Editor *ed, Value *a, Value *b) {
    if (a == b || is_exactly(b, -1) || other_operand(b, OP_OR, a) || other_operand(a, OP_AND, b)) return a;
    if (is_null(b) || complemented(a) == b) return zero_of(ed, a->type);
    if (is_narrow_integer(a) && (known_bits(a).zeros | known_bits(b).ones) == low_mask(width_of(a))) return a;
    return simplify_connective(ed, a, b, true);
}

static Value *simplify_or(Editor *ed, Value *a, Value *b) {
    if (a == b || is_null(b) || other_operand(b, OP_AND, a) || other_operand(a, OP_OR, b)) return a;
    if (is_exactly(b, -1) || complemented(a) == b) return int_constant(ed, a->type, -1);
    if (is_narrow_integer(a) && (known_bits(a).ones | known_bits(b).zeros) == low_mask(width_of(a))) return a;
    return simplify_connective(ed, a, b, false);
}

static Value *simplify_xor(Editor *ed, Value *a, Value *b) {
    return is_null(b) ? a : a == b ? zero_of(ed, a->type) : other_operand(a, OP_XOR, b);
}

static Value *simplify_binary(Editor *ed, const Instruction *inst) {
    static Value *(*const by_opcode[OP_COUNT])(Editor *, Value *, Value *) = {
        [OP_ADD] = simplify_sum,        [OP_SUB] = simplify_difference, [OP_MUL] = simplify_product,
        [OP_UDIV] = simplify_quotient,  [OP_SDIV] = simplify_quotient,  [OP_UREM] = simplify_remainder,
        [OP_SREM] = simplify_remainder, [OP_SHL] = simplify_shift,      [OP_LSHR] = simplify_shift,
        [OP_ASHR] = simplify_shift,     [OP_AND] = simplify_and,        [OP_OR] = simplify_or,
        [OP_XOR] = simplify_xor};
    Value *a = operand(inst, 0), *b = operand(inst, 1), *result = by_opcode[inst->opcode](ed, a, b);
    return result || !is_commutative(inst->opcode) ? result : by_opcode[inst->opcode](ed, b, a);
}

static bool is_float_with_bits(const Value *value, uint64_t as_float, uint64_t as_double) {
    TypeKind kind = value->type->kind;
    return value->kind == VALUE_FLOAT && (kind == TYPE_FLOAT || kind == TYPE_DOUBLE) &&
           ((const Constant *)value)->bits.word == (kind == TYPE_FLOAT ? as_float : as_double);
}

static Value *simplify_float(const Editor *ed, const Instruction *inst) {
    const AttrSet *attrs = &ed->function->global.attrs;
    if (attrs_find_string(attrs, STR("denormal-fp-math")) ||
        attrs_find_string(attrs, STR("denormal-fp-math-f32")))
        return NULL;
    const Value *b = operand(inst, 1);
    bool is_neutral = inst->opcode == OP_FADD ? is_float_with_bits(b, sign_mask(32), sign_mask(64))
                      : inst->opcode == OP_FSUB
                          ? is_float_with_bits(b, 0, 0)
                          : inst->opcode != OP_FREM && is_float_with_bits(b, 0x3f800000, 0x3ff0000000000000);
    return is_neutral ? operand(inst, 0) : NULL;
}

static Value *simplify_cast(const Instruction *inst) {
    Value *source = operand(inst, 0);
    const Instruction *inner = as_inst(source);
    if (source->type == inst->value.type) return source;
    if (!inner || op_info[inner->opcode].form != FORM_CAST || operand(inner, 0)->type != inst->value.type)
        return NULL;
    bool undoes = (inst->opcode == OP_TRUNC && as_extension(source)) ||
                  (inst->opcode == OP_BITCAST && inner->opcode == OP_BITCAST) ||
                  (inner->opcode == OP_TRUNC && ((inst->opcode == OP_ZEXT && inner->flags & FLAG_NUW) ||
                                                 (inst->opcode == OP_SEXT && inner->flags & FLAG_NSW)));
    return undoes ? operand(inner, 0) : NULL;
}

static Value *simplify_comparison(Editor *ed, const Instruction *inst) {
    Value *a = operand(inst, 0), *b = operand(inst, 1),
          *flag = source_of(a, OP_ZEXT) ? source_of(a, OP_ZEXT) : a;
    if (is_boolean(flag) && ((inst->predicate == PREDICATE_NE && is_null(b)) ||
                             (inst->predicate == PREDICATE_EQ && is_exactly(b, 1))))
        return flag;
    return truth_constant(ed, inst->value.type, truth_of_comparison(ed, inst->predicate, a, b));
}

static Value *simplify_select(Editor *ed, const Instruction *inst) {
    Value *condition = operand(inst, 0), *yes = operand(inst, 1), *no = operand(inst, 2), *a, *b;
    if (is_exactly(condition, 1) || are_equal(yes, no) || no->kind == VALUE_POISON) return yes;
    if (is_null(condition) || is_undef_or_poison(condition) || yes->kind == VALUE_POISON) return no;
    if (no->kind == VALUE_UNDEF && is_well_defined(yes)) return yes;
    if (yes->kind == VALUE_UNDEF && is_well_defined(no)) return no;
    if (is_connective(&inst->value, OP_AND, &a, &b))
        return is_exactly(b, 1) ? a : simplify_connective(ed, a, b, true);
    if (is_connective(&inst->value, OP_OR, &a, &b)) return simplify_connective(ed, a, b, false);
    /* Equal pointers may differ in provenance. */
    const Instruction *test = as_op(condition, OP_ICMP);
    const Value *other = test && is_equality(test->predicate) && is_integer(yes)
                             ? other_operand(condition, OP_ICMP, yes)
                             : NULL;
    return other && are_equal(other, no) ? (test->predicate == PREDICATE_EQ ? no : yes) : NULL;
}

static Value *simplify_phi(Editor *ed, const Instruction *phi) {
    Value *only = NULL;
    bool has_undef = false, has_poison = false;
    for (uint32_t i = 0; i < phi->operands.count; i += 2) {
        Value *value = operand(phi, i);
        has_undef |= value->kind == VALUE_UNDEF;
        has_poison |= value->kind == VALUE_POISON;
        if (value == &phi->value || is_undef_or_poison(value)) continue;
        if (only && !are_equal(only, value)) return NULL;
        only = value;
    }
    if (!only) return (has_undef ? undef_of : poison_of)(ed, phi->value.type);
    if (has_undef && !is_well_defined(only)) return NULL;
    return (!has_undef && !has_poison) || is_available(ed, only, phi->block->first) ? only : NULL;
}

static Value *simplify_step(const Instruction *gep) {
    for (uint32_t i = 1; i < gep->operands.count; i++)
        if (!is_null(operand(gep, i))) return NULL;
    return operand(gep, 0)->type == gep->value.type ? operand(gep, 0) : NULL;
}

static Value *simplify_member(const Instruction *inst) {
    enum { MAX_INSERTS = 64 };
    const Instruction *insert = as_op(operand(inst, 0), OP_INSERTVALUE);
    for (uint32_t i = 0; insert && i < MAX_INSERTS; i++, insert = as_op(operand(insert, 0), OP_INSERTVALUE)) {
        uint32_t shared =
            insert->indices.count < inst->indices.count ? insert->indices.count : inst->indices.count;
        if (memcmp(insert->indices.items, inst->indices.items, shared * sizeof(uint32_t)) == 0)
            return insert->indices.count == inst->indices.count ? operand(insert, 1) : NULL;
    }
    return NULL;
}

static Value *simplify_lane(const Instruction *inst) {
    const Instruction *insert = as_op(operand(inst, 0), OP_INSERTELEMENT);
    return insert && are_equal(operand(insert, 2), operand(inst, 1)) ? operand(insert, 1) : NULL;
}

static Value *simplify_by_opcode(Editor *ed, const Instruction *inst) {
    switch (inst->opcode) {
    case OP_ICMP: return simplify_comparison(ed, inst);
    case OP_SELECT: return simplify_select(ed, inst);
    case OP_PHI: return simplify_phi(ed, inst);
    case OP_GETELEMENTPTR: return simplify_step(inst);
    case OP_EXTRACTVALUE: return simplify_member(inst);
    case OP_EXTRACTELEMENT: return simplify_lane(inst);
    case OP_FNEG: return source_of(operand(inst, 0), OP_FNEG);
    case OP_FREEZE:
        return is_well_defined(operand(inst, 0)) ? operand(inst, 0)
               : is_undef_or_poison(operand(inst, 0)) && is_integer(&inst->value)
                   ? zero_of(ed, inst->value.type)
                   : NULL;
    case OP_CALL:
        return is_extreme(inst_intrinsic(inst)) && operand(inst, 0) == operand(inst, 1) ? operand(inst, 0)
                                                                                        : NULL;
    default: break;
    }
    Form form = op_info[inst->opcode].form;
    return form == FORM_BINARY  ? simplify_binary(ed, inst)
           : form == FORM_FLOAT ? simplify_float(ed, inst)
           : form == FORM_CAST  ? simplify_cast(inst)
                                : NULL;
}

Value *simplified(Editor *ed, const Instruction *inst) {
    if (inst->opcode != OP_PHI && !is_pure(inst)) return NULL;
    Value *result = fold(ed, inst, inst->operands.items);
    if (!result) result = simplify_by_opcode(ed, inst);
    if (result || !is_narrow_integer(&inst->value)) return result == &inst->value ? NULL : result;
    KnownBits known = known_bits(&inst->value);
    return (known.zeros | known.ones) == low_mask(width_of(&inst->value))
               ? int_constant(ed, inst->value.type, (int64_t)known.ones)
               : NULL;
}

bool simplify(Editor *ed, Instruction *inst) {
    Value *value = use_count(ed, &inst->value) ? simplified(ed, inst) : NULL;
    if (value) replace_uses(ed, &inst->value, value);
    erase_if_dead(ed, &inst->value);
    return !inst->block;
}
