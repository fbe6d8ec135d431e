/* passes/transform/inline.c: chooses the calls to inline, from the leaves of the call graph up. A step
 * inlines only callees that it leaves unchanged, so its proof needs no more than their bodies. */
#include "passes/analysis/effects.h"
#include "passes/analysis/references.h"
#include "passes/transform/inline_call.h"
#include "passes/transform/passes.h"

/* Each step prints and checks the module, so a long chain of calls is not followed to its top. */
enum { MAX_STEPS = 24 };
/* In instructions that cost something. */
enum {
    USUAL_LIMIT = 20,
    HINTED_LIMIT = 40,
    SIZE_LIMIT = 2,
    ONLY_CALL_LIMIT = 150,
    CALLER_LIMIT = 400,
    CONSTANT_BONUS = 4
};

typedef struct {
    uint32_t cost;
    bool is_recursive, knows_recursion;
    Instructions calls, chosen; /* of defined functions, and those of them to inline */
} Summary;

typedef struct {
    ModuleStep *step;
    bool takes_all; /* for a machine that makes no calls */
    IntMap references;
    Summary *summaries; /* by a global's index */
} Plan;

static Summary *summary_of(const Plan *plan, const Function *function) {
    return &plan->summaries[function->global.value.index];
}

static bool is_free(const Instruction *inst) {
    if (inst->opcode == OP_GETELEMENTPTR) return is_constant(operand(inst, inst->operands.count - 1));
    return inst->opcode == OP_PHI || inst->opcode == OP_RET || inst->opcode == OP_ALLOCA ||
           inst->opcode == OP_TRUNC || is_jump(inst) || is_lifetime_marker(inst) ||
           inst_intrinsic(inst) >= INTRINSIC_DBG_DECLARE;
}

static Instructions calls_in(Arena *arena, const Function *function) {
    Instructions calls = {0};
    FOR_EACH (block, &function->blocks)
        for (Instruction *inst = (*block)->first; inst; inst = inst->next)
            if (inst->call && direct_callee(inst) && function_is_defined(direct_callee(inst)))
                VEC_PUSH(arena, &calls, inst);
    return calls;
}

/* A function that reaches no cycle is on none, which settles most of them at once. */
static void rule_out_recursion(const Plan *plan) {
    const Module *module = plan->step->module;
    Arena *arena = plan->step->arena;
    Instructions *sites = NEW_ARRAY(arena, Instructions, module->globals.count);
    uint32_t *settled_calls = NEW_ARRAY(arena, uint32_t, module->globals.count);
    VEC(const Function *) settled = {0};
    FOR_EACH (function, &module->functions) {
        FOR_EACH (call, &summary_of(plan, *function)->calls)
            VEC_PUSH(arena, &sites[direct_callee(*call)->global.value.index], *call);
        if (!summary_of(plan, *function)->calls.count) VEC_PUSH(arena, &settled, *function);
    }
    for (uint32_t i = 0; i < settled.count; i++) {
        summary_of(plan, settled.items[i])->knows_recursion = true;
        FOR_EACH (call, &sites[settled.items[i]->global.value.index]) {
            const Function *caller = (*call)->block->function;
            if (++settled_calls[caller->global.value.index] == summary_of(plan, caller)->calls.count)
                VEC_PUSH(arena, &settled, caller);
        }
    }
}

static bool is_recursive(const Plan *plan, const Function *function) {
    Summary *summary = summary_of(plan, function);
    if (summary->knows_recursion) return summary->is_recursive;
    Arena scratch = {0};
    IntMap seen = {0};
    VEC(const Function *) pending = {0};
    VEC_PUSH(&scratch, &pending, function);
    while (pending.count && !set_has(&seen, function)) {
        const Function *caller = pending.items[--pending.count];
        FOR_EACH (call, &summary_of(plan, caller)->calls)
            if (set_add(&scratch, &seen, direct_callee(*call)))
                VEC_PUSH(&scratch, &pending, direct_callee(*call));
    }
    summary->knows_recursion = true;
    summary->is_recursive = set_has(&seen, function);
    arena_free(&scratch);
    return summary->is_recursive;
}

static bool is_worth_it(const Plan *plan, const Instruction *call, uint32_t caller_cost) {
    const Function *callee = direct_callee(call);
    const AttrSet *caller = &call->block->function->global.attrs;
    if (plan->takes_all) return true;
    if (call_attr(call, ATTR_NOINLINE)) return false;
    if (call_attr(call, ATTR_ALWAYSINLINE)) return true;
    bool is_cold = call_attr(call, ATTR_COLD) || call_attr(call, ATTR_NORETURN) ||
                   attrs_have(caller, ATTR_OPTSIZE) || attrs_have(caller, ATTR_MINSIZE);
    uint32_t cost = summary_of(plan, callee)->cost, saved = 1 + call->call->argument_count;
    if (cost <= saved) return true;
    for (uint32_t i = 0; i < call->call->argument_count; i++)
        saved += operand(call, i)->kind == VALUE_INTEGER ? CONSTANT_BONUS : 0;
    bool is_only_call =
        global_is_local(&callee->global) && intmap_get(&plan->references, (uintptr_t)callee) == 1;
    uint32_t limit = is_only_call                       ? ONLY_CALL_LIMIT
                     : is_cold                          ? SIZE_LIMIT
                     : call_attr(call, ATTR_INLINEHINT) ? HINTED_LIMIT
                                                        : USUAL_LIMIT;
    return cost <= limit + saved && caller_cost + cost <= CALLER_LIMIT;
}

static void choose_calls(const Plan *plan, const Function *function) {
    Summary *summary = summary_of(plan, function);
    uint32_t cost = summary->cost;
    if (!set_has(&plan->references, function) || !may_change(plan->step, function) ||
        (!plan->takes_all && attrs_have(&function->global.attrs, ATTR_OPTNONE)))
        return;
    FOR_EACH (call, &summary->calls) {
        if (!is_worth_it(plan, *call, cost) || !can_inline(*call, plan->step->addressed) ||
            is_recursive(plan, direct_callee(*call)))
            continue;
        cost += summary_of(plan, direct_callee(*call))->cost;
        VEC_PUSH(plan->step->arena, &summary->chosen, *call);
    }
}

static Plan plan_for(ModuleStep *step, bool takes_all) {
    const Module *module = step->module;
    Plan plan = {step, takes_all, count_references(step->arena, module),
                 NEW_ARRAY(step->arena, Summary, module->globals.count)};
    FOR_EACH (function, &module->functions) {
        Summary *summary = summary_of(&plan, *function);
        summary->calls = calls_in(step->arena, *function);
        FOR_EACH (block, &(*function)->blocks)
            FOR_EACH_INSTRUCTION (inst, *block)
                summary->cost += is_free(inst) ? 0 : inst->opcode == OP_SWITCH ? inst->operands.count / 2 : 1;
    }
    rule_out_recursion(&plan);
    FOR_EACH (function, &module->functions) choose_calls(&plan, *function);
    return plan;
}

static bool is_ready(const Plan *plan, const Summary *summary) {
    FOR_EACH (call, &summary->chosen)
        if (summary_of(plan, direct_callee(*call))->chosen.count) return false;
    return summary->chosen.count;
}

static bool inline_chosen(ModuleStep *step, bool takes_all) {
    if (step->number >= MAX_STEPS) return remove_unneeded_globals(step->arena, step->module, true);
    Plan plan = plan_for(step, takes_all);
    /* Inlining may declare intrinsics, which adds to the module's functions. */
    for (uint32_t i = 0, count = step->module->functions.count; i < count; i++) {
        Function *function = step->module->functions.items[i];
        if (!is_ready(&plan, summary_of(&plan, function))) continue;
        Editor ed = editor_start(step->arena, function, step->addressed, step->faults);
        FOR_EACH_LIVE (call, summary_of(&plan, function)->chosen) inline_call(&ed, call);
        remove_unreachable_blocks(&ed);
        finish_function(step, &ed);
    }
    return step->changed.count || remove_unneeded_globals(step->arena, step->module, true);
}

bool step_inline(ModuleStep *step) { return inline_chosen(step, false); }
bool step_inline_all(ModuleStep *step) { return inline_chosen(step, true); }
