#include "semantics/structure/scalable.h"

#include "semantics/structure/annotation.h"

static bool is_scalable(const Value *value) { return type_holds_scalable(value->type); }

static bool is_number(const Value *value) { return value_is_among(value, VALUE_INTEGER, VALUE_ZERO); }

/* An expression may hide the size of a scalable type. */
static bool is_plain_operand(const Value *value) {
    const Constant *constant = as_constant(value);
    if (!constant) return true;
    FOR_EACH (part, &constant->parts)
        if (!is_plain_operand(*part)) return false;
    return value->kind != VALUE_EXPRESSION;
}

static bool is_in_first_chunk(const Value *vector, const Value *index) {
    return !is_scalable(vector) ||
           (index->kind == VALUE_INTEGER && bits_clamped(as_constant(index)->bits) < vector->type->length);
}

/* The outside world answers it by its number, so its arguments are compared lane by lane. */
static bool is_event(const Instruction *inst) {
    const Function *callee = as_function(call_callee(inst));
    return callee && !function_is_defined(callee) && !inst->call->bundles.count && !inst->call->attrs.count &&
           !callee->global.attrs.count;
}

static bool is_lanewise(Intrinsic intrinsic) {
    return (intrinsic >= INTRINSIC_ABS && intrinsic <= INTRINSIC_USHL_SAT) ||
           (intrinsic >= INTRINSIC_FABS && intrinsic <= INTRINSIC_LOG10) ||
           intrinsic == INTRINSIC_VECTOR_REVERSE;
}

static bool keeps_to_its_chunk(const Instruction *inst) {
    FOR_EACH (operand, &inst->operands)
        if (!is_plain_operand(*operand)) return false;
    switch (inst->opcode) {
    case OP_EXTRACTELEMENT: return is_in_first_chunk(inst_operand(inst, 0), inst_operand(inst, 1));
    case OP_INSERTELEMENT: return is_in_first_chunk(inst_operand(inst, 0), inst_operand(inst, 2));
    case OP_GETELEMENTPTR: return !type_holds_scalable(inst->element_type);
    case OP_CALL:
        return inst_intrinsic(inst) ? is_lanewise(inst_intrinsic(inst)) || is_debug_call(inst)
                                    : is_event(inst);
    case OP_SHUFFLEVECTOR: /* a scalable one can only spread lane 0 */
    case OP_RET:
    case OP_SELECT:
    case OP_ICMP:
    case OP_FCMP:
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE: return true;
    default: break;
    }
    Form form = op_info[inst->opcode].form;
    return form == FORM_UNARY || form == FORM_BINARY || form == FORM_FLOAT || form == FORM_CAST;
}

/* Undef does no harm here, since each lane that a shuffle picks is a use of its own. */
static bool first_lane_is_given(const Value *vector) {
    const Instruction *inst = as_instruction(vector);
    return !inst ||
           (inst->opcode == OP_INSERTELEMENT && is_number(inst_operand(inst, 2)) &&
            bits_is_zero(as_constant(inst_operand(inst, 2))->bits) && !as_instruction(inst_operand(inst, 1)));
}

static bool is_settled(const Value *scalar) {
    return is_number(scalar) ||
           (as_argument(scalar) && attrs_have(&as_argument(scalar)->attrs, ATTR_NOUNDEF));
}

static bool may_spread_a_choice(const Instruction *inst) {
    if (!is_scalable(&inst->value) || inst->opcode == OP_INSERTELEMENT) return false;
    if (inst->opcode == OP_SHUFFLEVECTOR) return !first_lane_is_given(inst_operand(inst, 0));
    if (inst->call && !inst_intrinsic(inst)) return false;
    for (uint32_t i = 0; i < (inst->call ? inst->call->argument_count : inst->operands.count); i++)
        if (!is_scalable(inst_operand(inst, i)) && !is_settled(inst_operand(inst, i))) return true;
    return false;
}

static bool is_chunkwise(const Function *function, bool is_source) {
    FOR_EACH_INSTRUCTION (inst, function->blocks.items[0])
        if (!keeps_to_its_chunk(inst) || (is_source && may_spread_a_choice(inst))) return false;
    return true;
}

/* byval and its kin give a size. */
static bool names_no_type(const AttrSet *attrs) {
    FOR_EACH (attr, attrs)
        if (attr->type) return false;
    return true;
}

static bool passes_only_values(const Function *function) {
    FOR_EACH (argument, &function->arguments)
        if (!names_no_type(&(*argument)->attrs)) return false;
    FOR_EACH_INSTRUCTION (inst, function->blocks.items[0])
        for (uint32_t i = 0; inst->call && i < inst->call->argument_count; i++)
            if (type_scalar(inst_operand(inst, i)->type)->kind == TYPE_POINTER) return false;
    return true;
}

bool chunks_are_independent(const Function *source, const Function *target) {
    return is_chunkwise(source, true) && is_chunkwise(target, false) && passes_only_values(source) &&
           passes_only_values(target);
}
