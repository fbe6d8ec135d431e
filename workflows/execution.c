#include "workflows/execution.h"

#include "workflows/data.h"

static bool starts_as_zeros(const Global *global) {
    const Constant *constant = global->initializer ? as_constant(global->initializer) : NULL;
    if (!constant) return !global->initializer;
    return constant->value.kind == VALUE_ZERO ||
           (value_is_among(&constant->value, VALUE_INTEGER, VALUE_FLOAT) && bits_is_zero(constant->bits));
}

/* Outside the start of a program, variables hold zeros and only final bodies are entered. */
static bool is_as_at_start(const Run *run) {
    const Module *module = run->function->global.module;
    FOR_EACH (placed, &run->read) {
        const Global *global = module_find(module, run_object(run, placed->object)->global);
        if (global && !(global->is_constant && global_has_final_initializer(global)) &&
            !starts_as_zeros(global))
            return false;
    }
    FOR_EACH (happening, &run->happenings) {
        if (!happening->inst->call) continue;
        const Global *global = module_find(module, happening->callee);
        const Function *callee = global ? as_function(&global->value) : NULL;
        if (!callee || function_is_defined(callee) || callee->intrinsic == INTRINSIC_OTHER) return false;
    }
    return true;
}

Run execute(Arena *arena, const Function *function, Scenario *scenario, uint64_t max_steps) {
    RunOptions options = {.max_steps = max_steps, .traces = true};
    Run run = interpret(arena, function, scenario, &options);
    const Instruction *last = run.last ? as_instruction(run.last) : NULL;
    if (run.ending != END_UNSUPPORTED || !last || !last->call || inst_intrinsic(last)) return run;
    Scenario open = *scenario;
    open.starts_program = false;
    Run further = interpret(arena, function, &open, &options);
    if (!further.happenings.count || !is_as_at_start(&further)) return run;
    *scenario = open;
    return further;
}
