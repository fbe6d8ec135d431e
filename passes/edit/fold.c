/* passes/edit/fold.c: computes instructions whose operands are constants. Flags are ignored, as any value
 * refines the poison that they give. */
#include "passes/edit/constant.h"

#include <math.h>

typedef Bits (*Arithmetic)(Arena *, Bits, Bits);

static const Arithmetic arithmetic[OP_COUNT] = {
    [OP_ADD] = bits_add,   [OP_SUB] = bits_sub,   [OP_MUL] = bits_mul,   [OP_UDIV] = bits_udiv,
    [OP_SDIV] = bits_sdiv, [OP_UREM] = bits_urem, [OP_SREM] = bits_srem, [OP_AND] = bits_and,
    [OP_OR] = bits_or,     [OP_XOR] = bits_xor};

static Value *fold_binary(Editor *ed, Opcode opcode, const Type *type, Bits a, Bits b) {
    if (opcode >= OP_UDIV && opcode <= OP_SREM && bits_is_zero(b)) return NULL;
    if (arithmetic[opcode]) return bits_constant(ed, type, arithmetic[opcode](ed->arena, a, b));
    if (bits_clamped(b) >= a.width) return poison_of(ed, type);
    return bits_constant(ed, type,
                         (opcode == OP_SHL    ? bits_shl
                          : opcode == OP_LSHR ? bits_lshr
                                              : bits_ashr)(ed->arena, a, bits_clamped(b)));
}

static Value *fold_intrinsic(Editor *ed, Intrinsic intrinsic, const Type *type, Bits a, const Value *second) {
    static const Predicate firsts[] = {[INTRINSIC_SMAX] = PREDICATE_SGT,
                                       [INTRINSIC_SMIN] = PREDICATE_SLT,
                                       [INTRINSIC_UMAX] = PREDICATE_UGT,
                                       [INTRINSIC_UMIN] = PREDICATE_ULT};
    Bits b;
    switch (intrinsic) {
    case INTRINSIC_ABS: return bits_constant(ed, type, bits_is_negative(a) ? bits_neg(ed->arena, a) : a);
    case INTRINSIC_CTPOP: return int_constant(ed, type, bits_popcount(a));
    case INTRINSIC_CTLZ: return int_constant(ed, type, bits_leading_zeros(a));
    case INTRINSIC_CTTZ: return int_constant(ed, type, bits_trailing_zeros(a));
    default: break;
    }
    if (intrinsic < INTRINSIC_SMAX || intrinsic > INTRINSIC_UMIN || !is_bits(second, &b)) return NULL;
    return bits_constant(ed, type, predicate_holds(firsts[intrinsic], a, b) ? a : b);
}

static bool is_native(const Type *type) { return type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE; }

/* NaNs are choices, and a function may flush subnormal numbers, so neither is folded. */
static bool is_plain_float(const Value *value, double *number) {
    if (value->kind != VALUE_FLOAT || !is_native(value->type)) return false;
    uint64_t word = as_constant(value)->bits.word;
    uint32_t half = (uint32_t)word;
    float narrow;
    memcpy(&narrow, &half, sizeof narrow);
    memcpy(number, &word, sizeof *number);
    int class = value->type->kind == TYPE_FLOAT ? fpclassify(narrow) : fpclassify(*number);
    if (value->type->kind == TYPE_FLOAT) *number = narrow;
    return class != FP_NAN && class != FP_SUBNORMAL;
}

static Value *float_constant(Editor *ed, const Type *type, double number) {
    if (!is_native(type)) return NULL;
    float narrow = (float)number;
    uint32_t half;
    uint64_t word;
    memcpy(&half, &narrow, sizeof half);
    memcpy(&word, &number, sizeof word);
    Value *result =
        bits_constant(ed, type, bits_from_u64(NULL, type->width, type->kind == TYPE_FLOAT ? half : word));
    return is_plain_float(result, &number) ? result : NULL;
}

/* A double holds the exact result for two floats closely enough that rounding twice does no harm. */
static Value *fold_float(Editor *ed, const Instruction *inst, double a, const Value *second) {
    const Type *type = inst->value.type;
    double b = 0;
    if (second && !is_plain_float(second, &b)) return NULL;
    switch (inst->opcode) {
    case OP_FNEG: return float_constant(ed, type, -a);
    case OP_FADD: return float_constant(ed, type, a + b);
    case OP_FSUB: return float_constant(ed, type, a - b);
    case OP_FMUL: return float_constant(ed, type, a * b);
    case OP_FDIV: return b == 0 ? NULL : float_constant(ed, type, a / b);
    case OP_FPEXT:
    case OP_FPTRUNC: return float_constant(ed, type, a);
    case OP_FCMP: return int_constant(ed, type, inst->predicate >> (a == b ? 0 : a > b ? 1 : 2) & 1);
    case OP_FPTOSI:
    case OP_FPTOUI: return fabs(a) < 0x1p63 ? int_constant(ed, type, (int64_t)a) : NULL;
    default: return NULL;
    }
}

static Value *fold_to_float(Editor *ed, const Instruction *inst, Bits a) {
    if (a.width > 64) return NULL;
    bool is_narrow = inst->value.type->kind == TYPE_FLOAT;
    int64_t number = bits_to_i64(a);
    if (inst->opcode == OP_SITOFP)
        return float_constant(ed, inst->value.type, is_narrow ? (float)number : (double)number);
    return float_constant(ed, inst->value.type, is_narrow ? (float)a.word : (double)a.word);
}

static Value *fold_integers(Editor *ed, const Instruction *inst, Bits a, const Value *second) {
    const Type *type = inst->value.type;
    uint32_t width = type_scalar(type)->width;
    Bits b;
    switch (inst->opcode) {
    case OP_TRUNC:
    case OP_ZEXT: return bits_constant(ed, type, bits_zext(ed->arena, a, width));
    case OP_SEXT: return bits_constant(ed, type, bits_sext(ed->arena, a, width));
    case OP_SITOFP:
    case OP_UITOFP: return fold_to_float(ed, inst, a);
    case OP_CALL: return fold_intrinsic(ed, inst_intrinsic(inst), type, a, second);
    case OP_ICMP:
        return is_bits(second, &b) ? int_constant(ed, type, predicate_holds(inst->predicate, a, b)) : NULL;
    default: break;
    }
    return op_info[inst->opcode].form == FORM_BINARY && is_bits(second, &b)
               ? fold_binary(ed, inst->opcode, type, a, b)
               : NULL;
}

static Value *part_of(Editor *ed, const Value *whole, uint64_t index) {
    const Type *type = type_part(whole->type, index);
    switch (whole->kind) {
    case VALUE_ZERO: return zero_of(ed, type);
    case VALUE_UNDEF: return undef_of(ed, type);
    case VALUE_POISON: return poison_of(ed, type);
    case VALUE_AGGREGATE: return as_constant(whole)->parts.items[index];
    case VALUE_SPLAT: return as_constant(whole)->parts.items[0];
    case VALUE_STRING: return int_constant(ed, type, as_constant(whole)->text.data[index]);
    default: return NULL;
    }
}

static bool is_object(const Editor *ed, const Value *value) {
    return (value->kind == VALUE_VARIABLE || value->kind == VALUE_FUNCTION) && !value->type->address_space &&
           as_global(value)->linkage != LINKAGE_EXTERN_WEAK && !function_has(ed, ATTR_NULL_POINTER_IS_VALID);
}

static Value *fold_pointer_test(Editor *ed, const Instruction *inst, const Value *a, const Value *b) {
    bool are_same = is_null(a) && is_null(b);
    bool differ = (is_null(a) && is_object(ed, b)) || (is_null(b) && is_object(ed, a));
    if (!is_equality(inst->predicate) || (!are_same && !differ)) return NULL;
    return int_constant(ed, inst->value.type, are_same == (inst->predicate == PREDICATE_EQ));
}

static bool spreads_poison(const Instruction *inst) {
    Form form = op_info[inst->opcode].form;
    return (form >= FORM_UNARY && form <= FORM_COMPARE && inst->opcode != OP_FREEZE) ||
           inst->opcode == OP_GETELEMENTPTR;
}

Value *fold(Editor *ed, const Instruction *inst, Value *const *operands) {
    uint32_t count = inst->call ? inst->call->argument_count : inst->operands.count;
    const Type *type = inst->value.type;
    if (!count || type->kind == TYPE_VOID || inst->opcode == OP_PHI) return NULL;
    for (uint32_t i = 0; i < count && spreads_poison(inst); i++)
        if (operands[i]->kind == VALUE_POISON) return poison_of(ed, type);
    Value *first = operands[0], *second = count > 1 ? operands[1] : NULL;
    Bits bits;
    double number;
    if (inst->opcode == OP_EXTRACTVALUE) {
        FOR_EACH (index, &inst->indices) first = first ? part_of(ed, first, *index) : NULL;
        return first;
    }
    if (inst->opcode == OP_EXTRACTELEMENT && is_bits(second, &bits) &&
        bits_clamped(bits) < first->type->length)
        return part_of(ed, first, bits_clamped(bits));
    if (inst->opcode == OP_BITCAST && value_is_among(first, VALUE_INTEGER, VALUE_FLOAT) &&
        (type->kind == TYPE_INTEGER || is_native(type)))
        return bits_constant(ed, type, as_constant(first)->bits);
    if (is_bits(first, &bits)) return fold_integers(ed, inst, bits, second);
    if (is_plain_float(first, &number)) return fold_float(ed, inst, number, second);
    if (inst->opcode == OP_PTRTOINT && is_null(first) && !type_scalar(first->type)->address_space)
        return zero_of(ed, type);
    return inst->opcode == OP_ICMP && second && first->type->kind == TYPE_POINTER
               ? fold_pointer_test(ed, inst, first, second)
               : NULL;
}

Value *fold_load(Editor *ed, const Value *contents, uint64_t offset, const Type *type) {
    uint64_t size = layout_store_size(ed->layout, type);
    if (type->holds_scalable || type_is_aggregate(type) || layout_bit_size(ed->layout, type) != 8 * size)
        return NULL;
    while (contents && offset < layout_store_size(ed->layout, contents->type) &&
           size <= layout_store_size(ed->layout, contents->type) - offset) {
        const Type *whole = contents->type;
        if (whole == type) return (Value *)contents;
        if (contents->kind == VALUE_ZERO && !type_scalar(type)->address_space) return zero_of(ed, type);
        if (!type_is_aggregate(whole)) return NULL;
        uint64_t index = 0;
        if (whole->kind == TYPE_ARRAY) {
            index = offset / layout_alloc_size(ed->layout, whole->element);
            offset %= layout_alloc_size(ed->layout, whole->element);
        } else {
            while (index + 1 < whole->members.count &&
                   layout_field_offset(ed->layout, whole, (uint32_t)index + 1) <= offset)
                index++;
            offset -= layout_field_offset(ed->layout, whole, (uint32_t)index);
        }
        contents = part_of(ed, contents, index);
    }
    return NULL;
}
