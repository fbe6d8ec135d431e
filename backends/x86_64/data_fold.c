/* Folds constant expressions to what a relocation can hold: a symbol, less another, and a number. */
#include "backends/x86_64/data_parts.h"

enum { ADDRESS_BITS = 64 };

static bool is_number(const LinkValue *value) { return !value->symbol && !value->minus; }

static bool is_same_place(const Value *a, const Value *b) {
    if (!a || !b || a->kind != VALUE_BLOCK_ADDRESS || b->kind != VALUE_BLOCK_ADDRESS) return a == b;
    return as_constant(a)->parts.items[1] == as_constant(b)->parts.items[1];
}

static bool add(Arena *arena, LinkValue a, LinkValue b, LinkValue *sum) {
    if (is_same_place(a.symbol, b.minus)) a.symbol = b.minus = NULL;
    if (is_same_place(b.symbol, a.minus)) b.symbol = a.minus = NULL;
    *sum = (LinkValue){a.symbol ? a.symbol : b.symbol, a.minus ? a.minus : b.minus,
                       bits_add(arena, a.number, b.number)};
    return !(a.symbol && b.symbol) && !(a.minus && b.minus);
}

static bool fold_binary(Arena *arena, Opcode opcode, LinkValue a, LinkValue b, LinkValue *result) {
    static Bits (*const operations[OP_COUNT])(Arena *, Bits, Bits) = {
        [OP_MUL] = bits_mul,   [OP_UDIV] = bits_udiv, [OP_SDIV] = bits_sdiv, [OP_UREM] = bits_urem,
        [OP_SREM] = bits_srem, [OP_AND] = bits_and,   [OP_OR] = bits_or,     [OP_XOR] = bits_xor};
    static Bits (*const shifts[OP_COUNT])(Arena *, Bits, uint64_t) = {
        [OP_SHL] = bits_shl, [OP_LSHR] = bits_lshr, [OP_ASHR] = bits_ashr};
    if (opcode == OP_ADD) return add(arena, a, b, result);
    if (opcode == OP_SUB)
        return add(arena, a, (LinkValue){b.minus, b.symbol, bits_neg(arena, b.number)}, result);
    *result = (LinkValue){.number = shifts[opcode] ? shifts[opcode](arena, a.number, bits_clamped(b.number))
                                                   : operations[opcode](arena, a.number, b.number)};
    return is_number(&a) && is_number(&b);
}

static bool fold_address(Arena *arena, const Layout *layout, const Instruction *gep, uint64_t lane,
                         LinkValue *result) {
    if (!data_fold(arena, layout, inst_operand(gep, 0), lane, result)) return false;
    const Type *type = gep->element_type;
    uint64_t offset = 0;
    for (uint32_t i = 1; i < gep->operands.count; i++) {
        LinkValue index;
        if (!data_fold(arena, layout, inst_operand(gep, i), lane, &index)) return false;
        if (i > 1 && type->kind == TYPE_STRUCT) {
            uint32_t field = (uint32_t)bits_clamped(index.number);
            offset += layout_field_offset(layout, type, field);
            type = type_part(type, field);
            continue;
        }
        if (i > 1) type = type->element;
        uint64_t stride = layout_alloc_size(layout, type);
        if (type_holds_scalable(type)) return false;
        if (is_number(&index))
            offset += stride * (uint64_t)bits_to_i64(index.number);
        else if (stride != 1 || index.number.width != result->number.width ||
                 !add(arena, *result, index, result))
            return false;
    }
    result->number = bits_add(arena, result->number, bits_from_u64(arena, result->number.width, offset));
    return true;
}

static bool fold_cast(Arena *arena, const Layout *layout, const Instruction *cast, uint64_t lane,
                      LinkValue *result) {
    const Value *operand = inst_operand(cast, 0);
    const Type *from = type_scalar(operand->type), *to = type_scalar(cast->value.type);
    uint32_t width = (uint32_t)layout_bit_size(layout, to);
    if (cast->opcode == OP_BITCAST && layout_bit_size(layout, from) != width) {
        Bits whole;
        if (!data_fold_bits(arena, layout, operand, &whole)) return false;
        uint64_t low = cast->value.type->kind == TYPE_VECTOR ? lane * width : 0;
        *result = (LinkValue){.number = bits_extract(arena, whole, (uint32_t)low, width)};
        return true;
    }
    if (cast->opcode != OP_BITCAST && (type_is_float(from) || type_is_float(to))) return false;
    if (!data_fold(arena, layout, operand, cast->value.type->kind == TYPE_VECTOR ? lane : 0, result))
        return false;
    /* The linker cannot cut an address short and then widen it. */
    if (!is_number(result) && width > result->number.width) return false;
    result->number = (cast->opcode == OP_SEXT ? bits_sext : bits_zext)(arena, result->number, width);
    return true;
}

static bool fold_index(Arena *arena, const Layout *layout, const Value *value, uint64_t lane,
                       uint64_t *index) {
    LinkValue folded;
    if (!data_fold(arena, layout, value, lane, &folded)) return false;
    *index = bits_clamped(folded.number);
    return is_number(&folded);
}

/* A lane past the end is poison, for which the first will do. */
static bool fold_lane(Arena *arena, const Layout *layout, const Instruction *inst, uint64_t lane,
                      LinkValue *result) {
    const Value *vector = inst_operand(inst, 0);
    uint64_t length = vector->type->length, index;
    if (!fold_index(arena, layout, inst_operand(inst, inst->operands.count - 1), lane, &index)) return false;
    if (inst->opcode == OP_INSERTELEMENT)
        return data_fold(arena, layout, index == lane ? inst_operand(inst, 1) : vector, lane, result);
    if (inst->opcode == OP_SHUFFLEVECTOR && index >= length) {
        vector = inst_operand(inst, 1);
        index -= length;
    }
    return data_fold(arena, layout, vector, index < length ? index : 0, result);
}

static bool fold_expression(Arena *arena, const Layout *layout, const Instruction *inst, uint64_t lane,
                            LinkValue *result) {
    if (op_info[inst->opcode].form == FORM_CAST) return fold_cast(arena, layout, inst, lane, result);
    if (op_info[inst->opcode].form == FORM_BINARY) {
        LinkValue a, b;
        return data_fold(arena, layout, inst_operand(inst, 0), lane, &a) &&
               data_fold(arena, layout, inst_operand(inst, 1), lane, &b) &&
               fold_binary(arena, inst->opcode, a, b, result);
    }
    switch (inst->opcode) {
    case OP_GETELEMENTPTR: return fold_address(arena, layout, inst, lane, result);
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR: return fold_lane(arena, layout, inst, lane, result);
    default: return false;
    }
}

bool data_fold(Arena *arena, const Layout *layout, const Value *value, uint64_t lane, LinkValue *result) {
    const Type *type = type_scalar(value->type);
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_POINTER && !type_is_float(type)) return false;
    *result = (LinkValue){.number = bits_from_u64(arena, (uint32_t)layout_bit_size(layout, type), 0)};
    const Constant *constant = as_constant(value);
    switch (value->kind) {
    case VALUE_ZERO:
    case VALUE_UNDEF:
    case VALUE_POISON: return true;
    case VALUE_INTEGER:
    case VALUE_FLOAT: result->number = constant->bits; return true;
    case VALUE_AGGREGATE: return data_fold(arena, layout, constant->parts.items[lane], 0, result);
    case VALUE_SPLAT:
    case VALUE_NO_CFI: return data_fold(arena, layout, constant->parts.items[0], 0, result);
    case VALUE_EXPRESSION: return fold_expression(arena, layout, constant->expression, lane, result);
    case VALUE_VARIABLE:
    case VALUE_FUNCTION:
    case VALUE_ALIAS:
    case VALUE_IFUNC:
    case VALUE_BLOCK_ADDRESS:
    case VALUE_DSO_LOCAL_EQUIVALENT: result->symbol = value; return result->number.width <= ADDRESS_BITS;
    default: return false;
    }
}

bool data_fold_bits(Arena *arena, const Layout *layout, const Value *value, Bits *result) {
    uint64_t lanes = value->type->kind == TYPE_VECTOR ? value->type->length : 1;
    uint64_t width = layout_bit_size(layout, value->type), next = 0;
    if (width > INT32_MAX) return false;
    uint64_t *words = NEW_ARRAY(arena, uint64_t, bits_word_count((uint32_t)width));
    for (uint64_t lane = 0; lane < lanes; lane++) {
        LinkValue folded;
        if (!data_fold(arena, layout, value, lane, &folded) || !is_number(&folded)) return false;
        for (uint32_t bit = 0; bit < folded.number.width; bit++, next++)
            words[next / 64] |= (uint64_t)bits_test(folded.number, bit) << next % 64;
    }
    *result = bits_from_words(arena, (uint32_t)width, words, bits_word_count((uint32_t)width));
    return true;
}
