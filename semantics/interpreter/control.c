#include "semantics/interpreter/control.h"

#include "semantics/interpreter/endless.h"
#include "semantics/interpreter/float.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/observe.h"
#include "semantics/interpreter/operand.h"

/* The block's phis all read their operands before any of them changes. */
void jump_to(Machine *m, const Instruction *branch, const Value *target) {
    const Instruction *first = as_block(target)->first, *phi;
    uint32_t count = 0;
    trace_step(m);
    notice_jump(m, branch->block, as_block(target));
    if (m->has_stopped) return;
    if (m->run.block_entries && m->frames.count == 1) m->run.block_entries[target->index]++;
    for (phi = first; phi->opcode == OP_PHI; phi = phi->next) count++;
    Content *incoming = NEW_ARRAY(&m->heap, Content, count);
    top_frame(m)->next = phi;
    phi = first;
    for (uint32_t i = 0; i < count; i++, phi = phi->next) {
        start_step(m, phi);
        if (!spend(m, 1) || !evaluate(m, phi_value_from(phi, branch->block), &incoming[i]) ||
            !keep_fast_math(m, phi, &incoming[i]))
            return;
        m->step.result = datum_of(incoming[i]);
        trace_step(m);
    }
    phi = first;
    for (uint32_t i = 0; i < count; i++, phi = phi->next)
        top_frame(m)->registers[phi->value.index] = incoming[i];
}

/* Each of these gives the block that comes next. */
static const Value *br_target(Machine *m, const Instruction *inst) {
    if (inst->operands.count == 1) return inst_operand(inst, 0);
    Lane condition;
    if (!evaluate_defined(m, inst_operand(inst, 0), "branch on", &condition)) return NULL;
    return inst_operand(inst, condition.bits.word ? 1 : 2);
}

static const Value *switch_target(Machine *m, const Instruction *inst) {
    Lane value;
    if (!evaluate_defined(m, inst_operand(inst, 0), "switch on", &value)) return NULL;
    for (uint32_t i = 2; i < inst->operands.count; i += 2)
        if (bits_equal(as_constant(inst_operand(inst, i))->bits, value.bits))
            return inst_operand(inst, i + 1);
    return inst_operand(inst, 1);
}

static const Value *indirectbr_target(Machine *m, const Instruction *inst) {
    Lane address;
    if (!evaluate_defined(m, inst_operand(inst, 0), "indirect branch to", &address)) return NULL;
    for (uint32_t i = 1; address.object != NO_OBJECT && i < inst->operands.count; i++)
        if (object_at(m, address.object)->origin == inst_operand(inst, i)) return inst_operand(inst, i);
    undefined(m, NULL, "indirect branch to none of its listed blocks");
    return NULL;
}

void execute_branch(Machine *m, const Instruction *inst) {
    const Value *target = inst->opcode == OP_BR       ? br_target(m, inst)
                          : inst->opcode == OP_SWITCH ? switch_target(m, inst)
                                                      : indirectbr_target(m, inst);
    if (target)
        jump_to(m, inst, target);
    else
        trace_step(m);
}

void finish_step(Machine *m, const Instruction *inst, Content result) {
    if (result.count) {
        top_frame(m)->registers[inst->value.index] = result;
        m->step.result = datum_of(result);
    }
    if (inst->opcode == OP_INVOKE && !m->has_stopped)
        jump_to(m, inst, inst_operand(inst, call_first_block(inst)));
    else
        trace_step(m);
}
