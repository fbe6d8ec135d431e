/* semantics/encoder/instruction.c: sends each instruction to the code that gives its meaning. */
#include "semantics/encoder/call.h"
#include "semantics/encoder/float.h"

static SymValue encode_lanewise(Encoder *e, const Instruction *inst) {
    Form form = op_info[inst->opcode].form;
    SymValue a = use_operand(e, inst, 0), b = form == FORM_CAST ? a : use_operand(e, inst, 1);
    SymValue result = new_value(e, scalars_of(e, inst->value.type).count);
    for (uint32_t i = 0; i < result.count; i++) {
        if (form == FORM_CAST)
            result.lanes[i] = encode_cast(e, inst, a.lanes[i]);
        else
            result.lanes[i] =
                (form == FORM_BINARY ? encode_binary : encode_compare)(e, inst, a.lanes[i], b.lanes[i]);
    }
    return result;
}

static SymValue encode_freeze(Encoder *e, const Instruction *inst) {
    return frozen(e, use_operand(e, inst, 0));
}

static SymValue encode_flagged_select(Encoder *e, const Instruction *inst) {
    return under_fast_math(e, inst, encode_select(e, inst));
}

static SymValue (*const encoders[OP_COUNT])(Encoder *, const Instruction *) = {
    [OP_ICMP] = encode_lanewise,
    [OP_TRUNC] = encode_lanewise,
    [OP_ZEXT] = encode_lanewise,
    [OP_SEXT] = encode_lanewise,
    [OP_PTRTOINT] = encode_lanewise,
    [OP_PTRTOADDR] = encode_lanewise,
    [OP_INTTOPTR] = encode_lanewise,
    [OP_ADDRSPACECAST] = encode_lanewise,
    [OP_FENCE] = encode_ordered_access,
    [OP_CMPXCHG] = encode_ordered_access,
    [OP_ATOMICRMW] = encode_ordered_access,
    [OP_VA_ARG] = encode_va_arg,
    [OP_BITCAST] = encode_bitcast,
    [OP_FREEZE] = encode_freeze,
    [OP_SELECT] = encode_flagged_select,
    [OP_FNEG] = encode_float_instruction,
    [OP_FCMP] = encode_float_instruction,
    [OP_FPTRUNC] = encode_float_instruction,
    [OP_FPEXT] = encode_float_instruction,
    [OP_FPTOUI] = encode_float_instruction,
    [OP_FPTOSI] = encode_float_instruction,
    [OP_UITOFP] = encode_float_instruction,
    [OP_SITOFP] = encode_float_instruction,
    [OP_EXTRACTELEMENT] = encode_extractelement,
    [OP_INSERTELEMENT] = encode_insertelement,
    [OP_SHUFFLEVECTOR] = encode_shufflevector,
    [OP_EXTRACTVALUE] = encode_extractvalue,
    [OP_INSERTVALUE] = encode_insertvalue,
    [OP_ALLOCA] = encode_alloca,
    [OP_LOAD] = encode_load,
    [OP_STORE] = encode_store,
    [OP_GETELEMENTPTR] = encode_getelementptr,
    [OP_CALL] = encode_call,
};

SymValue encode_instruction(Encoder *e, const Instruction *inst) {
    if (op_info[inst->opcode].form == FORM_BINARY) return encode_lanewise(e, inst);
    if (op_info[inst->opcode].form == FORM_FLOAT) return encode_float_instruction(e, inst);
    if (!encoders[inst->opcode]) refuse(e, "%s", op_info[inst->opcode].spelling);
    return encoders[inst->opcode](e, inst);
}
