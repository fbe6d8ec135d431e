/* From an instruction to arithmetic on its scalars. */
#include "backends/amdgpu/selector.h"

static Number lower_lane(GcnSelector *s, const Instruction *inst, const Number *x, uint32_t width) {
    GcnCode *code = &s->code;
    Intrinsic intrinsic = inst_intrinsic(inst);
    if (op_info[inst->opcode].form == FORM_BINARY) return gcn_binary(code, inst->opcode, x[0], x[1]);
    if (intrinsic && !intrinsic_is_of_floats(intrinsic))
        return gcn_integer_intrinsic(code, intrinsic, x, width);
    switch (inst->opcode) {
    case OP_FREEZE: return x[0];
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_PTRTOINT:
    case OP_PTRTOADDR:
    case OP_INTTOPTR: return gcn_resize(code, x[0], width, inst->opcode == OP_SEXT);
    case OP_ADDRSPACECAST:
        return gcn_cast_space(s, x[0], type_scalar(inst_operand(inst, 0)->type)->address_space,
                              type_scalar(inst->value.type)->address_space);
    case OP_ICMP: return gcn_compare(code, inst->predicate, x[0], x[1]);
    case OP_SELECT: return gcn_select(code, x[0], x[1], x[2]);
    case OP_GETELEMENTPTR: return gcn_element_address(s, inst, x);
    default: return gcn_float_operation(code, inst, x, gcn_denormal_mode(s->source, true) != 3);
    }
}

Numbers gcn_lower_lanes(GcnSelector *s, const Instruction *inst) {
    uint32_t count = inst->call ? inst->call->argument_count : inst->operands.count;
    Numbers *operands = NEW_ARRAY(s->code.arena, Numbers, count), result = gcn_zeros(s, inst->value.type);
    Number *lane = NEW_ARRAY(s->code.arena, Number, count);
    for (uint32_t i = 0; i < count; i++) operands[i] = gcn_value(s, inst_operand(inst, i));
    for (uint32_t at = 0; at < result.count && !s->has_failed; at++) {
        for (uint32_t i = 0; i < count; i++) lane[i] = operands[i].items[at < operands[i].count ? at : 0];
        Number number = lower_lane(s, inst, lane, result.items[at].width);
        if (number.width)
            result.items[at] = number;
        else if (inst->call)
            gcn_refuse(s, "a call of @%.*s", STR_ARG(call_callee(inst)->name));
        else
            gcn_refuse(s, "this '%s'", op_info[inst->opcode].spelling);
    }
    return result;
}

static Numbers copy_of(GcnSelector *s, const Value *value) {
    Numbers numbers = gcn_value(s, value), copy = {0};
    FOR_EACH (number, &numbers) VEC_PUSH(s->code.arena, &copy, *number);
    return copy;
}

static Numbers lower_element(GcnSelector *s, const Instruction *inst) {
    bool inserts = inst->opcode == OP_INSERTELEMENT;
    Numbers vector = copy_of(s, inst_operand(inst, 0));
    Number index = gcn_operand(s, inst, inst->operands.count - 1);
    Number element = inserts || !vector.count ? gcn_operand(s, inst, 1) : vector.items[0];
    for (uint32_t i = !inserts; i < vector.count && i <= low_ones(index.width); i++) {
        Number is_chosen = gcn_compare(&s->code, PREDICATE_EQ, index, number_constant(index.width, i));
        if (inserts)
            vector.items[i] = gcn_select(&s->code, is_chosen, element, vector.items[i]);
        else
            element = gcn_select(&s->code, is_chosen, vector.items[i], element);
    }
    return inserts ? vector : gcn_single(s, element);
}

static Numbers lower_shuffle(GcnSelector *s, const Instruction *inst) {
    Numbers both = copy_of(s, inst_operand(inst, 0)), second = gcn_value(s, inst_operand(inst, 1));
    FOR_EACH (number, &second) VEC_PUSH(s->code.arena, &both, *number);
    Numbers result = copy_of(s, inst_operand(inst, 2));
    FOR_EACH (number, &result)
        if (both.count) *number = both.items[number->low.number % both.count];
    return result;
}

static Numbers lower_member(GcnSelector *s, const Instruction *inst) {
    const Type *type = inst_operand(inst, 0)->type;
    uint32_t start = 0;
    FOR_EACH (index, &inst->indices) {
        for (uint32_t i = 0; i < *index && !s->has_failed; i++)
            start += gcn_leaves(s, type_part(type, i)).count;
        type = type_part(type, *index);
    }
    Numbers whole = copy_of(s, inst_operand(inst, 0));
    bool inserts = inst->opcode == OP_INSERTVALUE;
    Numbers member = inserts ? gcn_value(s, inst_operand(inst, 1)) : gcn_zeros(s, type);
    for (uint32_t i = 0; i < member.count && start + i < whole.count; i++) {
        if (inserts)
            whole.items[start + i] = member.items[i];
        else
            member.items[i] = whole.items[start + i];
    }
    return inserts ? whole : member;
}

Numbers gcn_lower(GcnSelector *s, const Instruction *inst) {
    Numbers zeros = gcn_zeros(s, inst->value.type);
    if (s->has_failed) return zeros;
    switch (inst->opcode) {
    case OP_BITCAST: {
        const Value *value = inst_operand(inst, 0);
        return gcn_unpack(s, inst->value.type, gcn_pack(s, value->type, gcn_value(s, value)), 0);
    }
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT: return lower_element(s, inst);
    case OP_SHUFFLEVECTOR: return lower_shuffle(s, inst);
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE: return lower_member(s, inst);
    case OP_ALLOCA: return (Numbers){0}; /* it has its place already */
    case OP_LOAD:
    case OP_STORE:
    case OP_FENCE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW: return gcn_lower_access(s, inst);
    case OP_CALL: return gcn_lower_call(s, inst);
    case OP_VA_ARG:
    case OP_LANDINGPAD:
    case OP_CATCHPAD:
    case OP_CLEANUPPAD: gcn_refuse(s, "'%s'", op_info[inst->opcode].spelling); return zeros;
    default: return gcn_lower_lanes(s, inst);
    }
}
