#include "semantics/interpreter/interpreter.h"

#include "base/clock.h"
#include "semantics/interpreter/atomic.h"
#include "semantics/interpreter/call.h"
#include "semantics/interpreter/collect.h"
#include "semantics/interpreter/company.h"
#include "semantics/interpreter/control.h"
#include "semantics/interpreter/frame.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/observe.h"
#include "semantics/interpreter/operation.h"
#include "semantics/interpreter/outside.h"
#include "semantics/interpreter/promise.h"
#include "semantics/interpreter/unwind.h"
#include "semantics/interpreter/variadic.h"

enum { BYTES_IN_A_STEP = 256, FRAMES_IN_A_STEP = 8 };

static void execute(Machine *m, const Instruction *inst) {
    Content result = {0};
    if (inst->metadata.count && is_source(m)) doubt_unchecked_metadata(m, inst);
    switch (inst->opcode) {
    /* These end their own steps. */
    case OP_BR:
    case OP_SWITCH:
    case OP_INDIRECTBR: execute_branch(m, inst); return;
    case OP_RET: execute_return(m, inst); return;
    case OP_CALL:
    case OP_INVOKE: execute_call(m, inst); return;
    case OP_LANDINGPAD:
    case OP_RESUME:
    case OP_CATCHSWITCH:
    case OP_CATCHPAD:
    case OP_CATCHRET:
    case OP_CLEANUPPAD:
    case OP_CLEANUPRET: execute_unwinding(m, inst); return;

    case OP_UNREACHABLE: undefined(m, NULL, "unreachable is reached"); break;
    case OP_ALLOCA: execute_alloca(m, inst, &result); break;
    case OP_LOAD: (is_event_access(inst) ? execute_event_access : execute_load)(m, inst, &result); break;
    case OP_STORE: (is_event_access(inst) ? execute_event_access : execute_store)(m, inst, &result); break;
    case OP_FENCE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW: execute_event_access(m, inst, &result); break;
    case OP_VA_ARG: execute_va_arg(m, inst, &result); break;
    case OP_FREEZE: execute_freeze(m, inst, &result); break;
    default: execute_operation(m, inst, &result); break;
    }
    finish_step(m, inst, result);
}

/* A step on a long vector, on much memory or under many frames takes as long as many others. */
static void collect_and_weigh(Machine *m) {
    m->run.toil += m->heap.reserved / BYTES_IN_A_STEP +
                   (m->run.steps - m->weighed_at) * (m->frames.count / FRAMES_IN_A_STEP);
    m->weighed_at = m->run.steps;
    collect_garbage(m);
    if (m->options->deadline > 0 && (m->run.toil > m->max_steps || clock_seconds() > m->options->deadline))
        stop(m, END_OUT_OF_STEPS, "the run takes too long");
}

static void start(Machine *m, Arena *arena, const Function *function, const Scenario *scenario,
                  const RunOptions *options) {
    const Module *module = function->global.module;
    *m = (Machine){.results = arena,
                   .results_before = arena->reserved,
                   .collect_at = FIRST_COLLECTION,
                   .module = module,
                   .layout = &module->layout,
                   .pointer_width = layout_pointer(&module->layout, 0).width,
                   .scenario = scenario,
                   .options = options,
                   .run.function = function,
                   .max_steps = options->max_steps ? options->max_steps : DEFAULT_MAX_STEPS,
                   .current = &function->global.value};
    m->own_consensus.arena = &m->fixed;
    m->consensus = options->consensus ? options->consensus : &m->own_consensus;
    m->epochs = (Epochs){1, 1};
    m->heeds_promises = !scenario->starts_program;
    if (options->traces) m->run.block_entries = NEW_ARRAY(arena, uint64_t, function->blocks.count);
    objects_start(m);
    outside_start(m);
    if (memory_start(m)) enter_first_function(m, function);
}

static void advance(Machine *m) {
    for (m->waits_at = NULL; !m->has_stopped && !m->waits_at;) {
        const Instruction *inst = top_frame(m)->next;
        top_frame(m)->next = inst->next;
        start_step(m, inst);
        if (m->heap.reserved > m->collect_at) collect_and_weigh(m);
        if (spend(m, 1)) execute(m, inst);
    }
}

static Run finish(Machine *m) {
    export_run(m);
    arena_free(&m->heap);
    arena_free(&m->fixed);
    return m->run;
}

Run interpret(Arena *arena, const Function *function, const Scenario *scenario, const RunOptions *options) {
    Machine m;
    start(&m, arena, function, scenario, options);
    advance(&m);
    return finish(&m);
}

Thread *thread_start(Arena *arena, const Function *function, const Scenario *scenario,
                     const RunOptions *options) {
    Machine *m = NEW(arena, Machine);
    start(m, arena, function, scenario, options);
    return m;
}

const Instruction *thread_advance(Thread *thread, uint64_t *steps) {
    thread->max_steps = thread->run.steps + *steps;
    advance(thread);
    *steps = thread->max_steps - thread->run.steps;
    return thread->has_stopped ? NULL : thread->waits_at;
}

Run thread_finish(Thread *thread) {
    stop(thread, END_NEVER, "it waits for ever");
    return finish(thread);
}
