#include "semantics/interpreter/interpreter.h"

#include "semantics/interpreter/call.h"
#include "semantics/interpreter/collect.h"
#include "semantics/interpreter/float.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/observe.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/operation.h"

/* Ends the branch's step. The block's phis all read their operands before any of them changes. */
static void jump(Machine *m, const Instruction *branch, const Value *target) {
    const Instruction *first = as_block(target)->first, *phi;
    uint32_t count = 0;
    trace_step(m);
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

static void execute(Machine *m, const Instruction *inst) {
    uint32_t depth = m->frames.count;
    const Value *target = NULL;
    Content result = {0};
    switch (inst->opcode) {
    case OP_BR: target = br_target(m, inst); break;
    case OP_SWITCH: target = switch_target(m, inst); break;
    case OP_INDIRECTBR: target = indirectbr_target(m, inst); break;
    case OP_UNREACHABLE: undefined(m, NULL, "unreachable is reached"); break;
    case OP_RET: execute_return(m, inst); break;
    case OP_CALL: execute_call(m, inst, &result); break;
    case OP_ALLOCA: execute_alloca(m, inst, &result); break;
    case OP_LOAD: execute_load(m, inst, &result); break;
    case OP_STORE: execute_store(m, inst); break;
    case OP_FREEZE: execute_freeze(m, inst, &result); break;
    default: execute_operation(m, inst, &result); break;
    }
    if (target) {
        jump(m, inst, target);
        return;
    }
    /* A call of a body is traced when it returns. */
    if (m->frames.count > depth && !m->has_stopped) return;
    if (result.count) {
        top_frame(m)->registers[inst->value.index] = result;
        m->step.result = datum_of(result);
    }
    trace_step(m);
}

Run interpret(Arena *arena, const Function *function, const Scenario *scenario, const RunOptions *options) {
    const Module *module = function->global.module;
    Machine m = {.results = arena,
                 .collect_at = FIRST_COLLECTION,
                 .module = module,
                 .layout = &module->layout,
                 .pointer_width = layout_pointer(&module->layout, 0).width,
                 .scenario = scenario,
                 .options = options,
                 .run.function = function,
                 .max_steps = options->max_steps ? options->max_steps : DEFAULT_MAX_STEPS,
                 .current = &function->global.value};
    objects_start(&m);
    if (memory_start(&m)) enter_first_function(&m, function);
    while (!m.has_stopped) {
        const Instruction *inst = top_frame(&m)->next;
        top_frame(&m)->next = inst->next;
        start_step(&m, inst);
        if (m.heap.reserved > m.collect_at) collect_garbage(&m);
        if (spend(&m, 1)) execute(&m, inst);
    }
    export_run(&m);
    arena_free(&m.heap);
    arena_free(&m.fixed);
    return m.run;
}
