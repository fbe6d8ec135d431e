/* Instructions that only compute, lane by lane, and those that only rearrange lanes. */
#include "backends/x86_64/selector.h"

Scalar lanes_pack(Selector *s, const Scalar *lanes, uint32_t count, uint32_t stride) {
    uint32_t width = count * stride;
    Scalar packed = scalar_zero(s, TYPE_INTEGER, width);
    for (uint32_t i = 0; i < count; i++) {
        Scalar lane = int_resize(s, reinterpret(s, lanes[i], TYPE_INTEGER), width, false);
        packed = int_binary(s, OP_OR, packed, int_with(s, OP_SHL, lane, i * stride));
    }
    return packed;
}

void lanes_unpack(Selector *s, Scalar packed, Scalar *lanes, uint32_t count, uint32_t stride) {
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = reinterpret(s, int_extract(s, packed, i * stride, lanes[i].width), lanes[i].kind);
}

static bool is_foldable_load(const Selector *s, const Value *value) {
    return as_operation(value, OP_LOAD) && selected(s, value)->use_count == 1;
}

/* The first operand is overwritten, and the second may be in memory. */
static bool is_better_swapped(const Selector *s, const Instruction *inst) {
    Opcode opcode = inst->opcode;
    if (s->is_plain || (opcode != OP_ADD && opcode != OP_MUL && (opcode < OP_AND || opcode > OP_XOR)))
        return false;
    const Value *a = inst_operand(inst, 0), *b = inst_operand(inst, 1);
    if (!as_instruction(b) || is_foldable_load(s, b) || selected(s, b)->use_count > 1) return false;
    return is_foldable_load(s, a) || ((as_instruction(a) || as_argument(a)) && selected(s, a)->use_count > 1);
}

static Scalar compute_lane(Selector *s, const Instruction *inst, Scalar a, Scalar b, Scalar shape) {
    Opcode opcode = inst->opcode;
    switch (op_info[opcode].form) {
    case FORM_BINARY:
        return is_better_swapped(s, inst) ? int_binary(s, opcode, b, a) : int_binary(s, opcode, a, b);
    case FORM_FLOAT: return float_arithmetic(s, opcode, a, b);
    case FORM_COMPARE: return select_comparison(s, inst, a, b);
    case FORM_UNARY: return float_negate(s, a);
    default: break;
    }
    if (opcode == OP_BITCAST) return reinterpret(s, a, shape.kind);
    if (opcode >= OP_FPTRUNC && opcode <= OP_SITOFP)
        return float_convert(s, inst->flags & FLAG_NNEG ? OP_SITOFP : opcode, a, shape);
    return int_resize(s, a, shape.width, opcode == OP_SEXT);
}

/* Where the member that an extractvalue or insertvalue names starts among the aggregate's lanes. */
static uint32_t first_lane(const Instruction *inst) {
    const Type *type = inst_operand(inst, 0)->type;
    uint32_t first = 0;
    FOR_EACH (index, &inst->indices) {
        if (type->kind == TYPE_ARRAY) first += *index * lane_count(type->element);
        for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < *index; i++)
            first += lane_count(type_part(type, i));
        type = type_part(type, *index);
    }
    return first;
}

/* `then` if the index is that number. */
static Scalar choose_by_index(Selector *s, Scalar index, uint32_t number, Scalar then, Scalar otherwise) {
    if (number > low_mask(index.width)) return otherwise;
    if (is_number(index))
        return ((uint64_t)index.words[0].number & low_mask(index.width)) == number ? then : otherwise;
    return choose_if(s, int_compare(s, PREDICATE_EQ, index, int_number(s, index.width, number)), then,
                     otherwise);
}

static Lanes rearrange(Selector *s, const Instruction *inst) {
    Lanes result = lanes_of_type(s, inst->value.type), from = lanes_of(s, inst_operand(inst, 0));
    Lanes second = inst->operands.count > 1 ? lanes_of(s, inst_operand(inst, 1)) : from;
    Lanes third = inst->operands.count > 2 ? lanes_of(s, inst_operand(inst, 2)) : from;
    uint32_t first = first_lane(inst);
    for (uint32_t i = 0; i < result.count; i++) {
        Scalar *lane = &result.items[i];
        if (inst->opcode == OP_EXTRACTVALUE) {
            *lane = from.items[first + i];
        } else if (inst->opcode == OP_INSERTVALUE) {
            *lane = i - first < second.count ? second.items[i - first] : from.items[i];
        } else if (inst->opcode == OP_INSERTELEMENT) {
            *lane = choose_by_index(s, third.items[0], i, second.items[0], from.items[i]);
        } else if (inst->opcode == OP_SHUFFLEVECTOR) {
            uint32_t index = (uint32_t)third.items[i].words[0].number;
            *lane = index < from.count ? from.items[index] : second.items[index - from.count];
        } else {
            *lane = from.items[0];
            for (uint32_t j = 1; j < from.count; j++)
                *lane = choose_by_index(s, second.items[0], j, from.items[j], *lane);
        }
    }
    return result;
}

Lanes select_operation(Selector *s, const Instruction *inst) {
    if (inst->opcode == OP_GETELEMENTPTR) return select_element_pointer(s, inst);
    if (inst->opcode == OP_SELECT) return select_choice(s, inst);
    if (op_info[inst->opcode].form == FORM_OTHER) return rearrange(s, inst);
    Lanes a = lanes_of(s, inst_operand(inst, 0));
    if (inst->opcode == OP_FREEZE) return a;
    Lanes result = lanes_of_type(s, inst->value.type);
    if (result.count != a.count) {
        Scalar packed = lanes_pack(s, a.items, a.count, a.items[0].width);
        lanes_unpack(s, packed, result.items, result.count, result.items[0].width);
        return result;
    }
    Lanes b = inst->operands.count > 1 ? lanes_of(s, inst_operand(inst, 1)) : a;
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = compute_lane(s, inst, a.items[i], b.items[i], result.items[i]);
    return result;
}
