#include "semantics/structure/object_size.h"

bool object_size_is_evident(const Value *pointer) {
    const Instruction *step = as_instruction(pointer);
    if (step && step->opcode == OP_GETELEMENTPTR && step->operands.count == 2 &&
        inst_operand(step, 1)->kind == VALUE_INTEGER)
        pointer = inst_operand(step, 0);
    const Instruction *inst = as_instruction(pointer);
    if (inst)
        return inst->opcode == OP_ALLOCA &&
               (!inst->operands.count || inst_operand(inst, 0)->kind == VALUE_INTEGER);
    return pointer->kind == VALUE_VARIABLE && global_has_final_initializer(as_global(pointer));
}
