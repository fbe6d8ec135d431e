#include "semantics/interpreter/operation.h"

#include "semantics/interpreter/arithmetic.h"
#include "semantics/interpreter/float.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/pointer.h"
#include "semantics/interpreter/rearrange.h"
#include "semantics/interpreter/space.h"

typedef struct {
    Rule rule;
    Kernel kernel;
    bool (*check)(Machine *m, const Recipe *recipe); /* for what can stop the machine; or NULL */
} OperationRow;

static const OperationRow operation_rows[OP_COUNT] = {
    [OP_ADD] = {rule_lanewise, kernel_wrapping, NULL},
    [OP_SUB] = {rule_lanewise, kernel_wrapping, NULL},
    [OP_MUL] = {rule_lanewise, kernel_wrapping, NULL},
    [OP_UDIV] = {rule_lanewise, kernel_divide, check_division},
    [OP_SDIV] = {rule_lanewise, kernel_divide, check_division},
    [OP_UREM] = {rule_lanewise, kernel_divide, check_division},
    [OP_SREM] = {rule_lanewise, kernel_divide, check_division},
    [OP_SHL] = {rule_lanewise, kernel_shift_left, NULL},
    [OP_LSHR] = {rule_lanewise, kernel_shift_right, NULL},
    [OP_ASHR] = {rule_lanewise, kernel_shift_right, NULL},
    [OP_AND] = {rule_lanewise, kernel_bitwise, NULL},
    [OP_OR] = {rule_lanewise, kernel_bitwise, NULL},
    [OP_XOR] = {rule_lanewise, kernel_bitwise, NULL},
    [OP_TRUNC] = {rule_lanewise, kernel_truncate, NULL},
    [OP_ZEXT] = {rule_lanewise, kernel_extend, NULL},
    [OP_SEXT] = {rule_lanewise, kernel_extend, NULL},
    [OP_ICMP] = {rule_lanewise, kernel_compare, NULL},
    [OP_PTRTOINT] = {rule_lanewise, kernel_address, check_ptrtoint},
    [OP_INTTOPTR] = {rule_lanewise, kernel_inttoptr, NULL},
    [OP_PTRTOADDR] = {rule_lanewise, kernel_address, NULL},
    [OP_ADDRSPACECAST] = {rule_lanewise, kernel_space_cast, NULL},
    [OP_GETELEMENTPTR] = {rule_getelementptr, NULL, check_getelementptr},
    [OP_BITCAST] = {rule_bitcast, NULL, NULL},
    [OP_SELECT] = {rule_select, NULL, NULL},
    [OP_EXTRACTELEMENT] = {rule_extractelement, NULL, NULL},
    [OP_INSERTELEMENT] = {rule_insertelement, NULL, NULL},
    [OP_SHUFFLEVECTOR] = {rule_shufflevector, NULL, NULL},
    [OP_EXTRACTVALUE] = {rule_extractvalue, NULL, NULL},
    [OP_INSERTVALUE] = {rule_insertvalue, NULL, NULL},
};

static bool execute_float(Machine *m, const Instruction *inst, Content *result) {
    Content *operands = evaluate_operands(m, inst, inst->operands.count);
    if (operands) *result = compute_float_instruction(m, inst, operands);
    return !m->has_stopped;
}

bool execute_operation(Machine *m, const Instruction *inst, Content *result) {
    const OperationRow *row = &operation_rows[inst->opcode];
    if (inst->opcode != OP_ATOMICRMW && is_float_instruction(inst)) return execute_float(m, inst, result);
    if (!row->rule) return unsupported(m, "the instruction %s", op_info[inst->opcode].spelling);
    Recipe recipe = {.rule = row->rule, .kernel = row->kernel, .inst = inst, .origin = m->current};
    recipe.shape = shape_of(m, inst->value.type);
    if (!recipe.shape) return false;
    recipe.operand_count = inst->operands.count;
    recipe.operands = evaluate_operands(m, inst, recipe.operand_count);
    if (!recipe.operands || (row->check && !row->check(m, &recipe))) return false;
    for (uint32_t i = 0; row->check == check_division && i < recipe.operand_count; i++)
        if (i || inst->opcode == OP_SDIV || inst->opcode == OP_SREM) rely_on_content(m, recipe.operands[i]);
    *result = content_compute(m, &recipe);
    return keep_fast_math(m, inst, result);
}

static bool is_used(Machine *m, const Value *value) {
    const Function *function = running_function(m);
    bool *used = intmap_get_pointer(&m->used_values, (uintptr_t)function);
    if (used) return used[value->index];
    used = NEW_ARRAY(&m->fixed, bool, function->value_count);
    intmap_put_pointer(&m->fixed, &m->used_values, (uintptr_t)function, used);
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            FOR_EACH (operand, &inst->operands)
                if ((*operand)->kind == VALUE_INSTRUCTION) used[(*operand)->index] = true;
    return used[value->index];
}

bool execute_freeze(Machine *m, const Instruction *inst, Content *result) {
    Content operand;
    if (!evaluate(m, inst_operand(inst, 0), &operand)) return false;
    *result = (Content){NEW_ARRAY(&m->heap, Lane, operand.count), operand.count, NULL};
    Use use = {.m = m};
    for (uint32_t i = 0; i < operand.count; i++) {
        Lane lane = operand.lanes[i];
        if (lane.state != LANE_DEFINED)
            lane = is_used(m, &inst->value) ? use_pull(&use, &operand, i) : lane_of(lane.bits);
        if (is_poison(lane)) lane = lane_of(choose(m, CHOICE_FIXED, &inst->value, i, lane.bits.width));
        if (!lane.doubt) lane.doubt = operand.lanes[i].doubt;
        result->lanes[i] = lane;
    }
    return !m->has_stopped;
}
