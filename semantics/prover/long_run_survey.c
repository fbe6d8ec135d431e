#include "semantics/prover/long_run_survey.h"

#include "semantics/structure/opening.h"

enum {
    MOST_SCALARS = 256,
    MOST_CONSTANTS = 64,
    MOST_VARIABLES = 16,
    MOST_CLOSED_CALLS = 4,
    MOST_BODIES = 64
};

typedef struct {
    Arena *arena;
    Ingredients *found;
    IntMap is_met, is_constant_met;
    VEC(const Function *) bodies;
} Survey;

static bool add_scalars(Arena *arena, Ingredients *found, const Type *type) {
    if (type_has_parts(type)) {
        uint64_t count = type_part_count(type) * (type->is_scalable ? found->vscale : 1);
        for (uint64_t i = 0; i < count; i++)
            if (count > MOST_SCALARS || !add_scalars(arena, found, type_part(type, i))) return false;
        return true;
    }
    VEC_PUSH(arena, &found->scalars, type);
    found->integer_count += type->kind == TYPE_INTEGER && type->width > 1;
    return found->scalars.count <= MOST_SCALARS &&
           (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER || type_is_float(type));
}

static bool is_new(Survey *survey, const void *thing) {
    if (intmap_get(&survey->is_met, (uintptr_t)thing)) return false;
    intmap_put(survey->arena, &survey->is_met, (uintptr_t)thing, true);
    return true;
}

static void note_variable(Survey *survey, const Global *global) {
    Ingredients *found = survey->found;
    const Type *type = global->value_type;
    if (global->module == found->check->source->global.module && !global->is_constant && type->is_sized &&
        !global->value.type->address_space && global->linkage != LINKAGE_EXTERN_WEAK &&
        found->variables.count < MOST_VARIABLES && is_new(survey, global))
        VEC_PUSH(survey->arena, &found->variables, global);
}

static void note_operand(Survey *survey, const Value *value) {
    const Constant *constant = as_constant(value);
    if (value->kind == VALUE_VARIABLE) note_variable(survey, as_global(value));
    if (value->kind == VALUE_EXPRESSION)
        FOR_EACH (operand, &constant->expression->operands) note_operand(survey, *operand);
    if (value->kind != VALUE_INTEGER || survey->found->constants.count == MOST_CONSTANTS) return;
    int64_t number = bits_to_i64(constant->bits);
    if (intmap_get(&survey->is_constant_met, (uint64_t)number)) return;
    intmap_put(survey->arena, &survey->is_constant_met, (uint64_t)number, true);
    VEC_PUSH(survey->arena, &survey->found->constants, number);
}

static bool call_has(const Instruction *call, const Function *callee, AttrKind kind) {
    return attrs_have(&call->call->attrs, kind) || (callee && attrs_have(&callee->global.attrs, kind));
}

static void note_call(Survey *survey, const Instruction *call) {
    Ingredients *found = survey->found;
    const Function *callee = as_function(call_callee(call));
    if (callee && body_is_final(callee)) {
        if (survey->bodies.count < MOST_BODIES && is_new(survey, callee))
            VEC_PUSH(survey->arena, &survey->bodies, callee);
        return;
    }
    if (inst_intrinsic(call)) return;
    found->may_unwind |= !call_has(call, callee, ATTR_NOUNWIND);
    if (call->value.type->kind == TYPE_VOID) return;
    found->has_answers = true;
    if (call->block->function == found->check->source && call_has(call, callee, ATTR_MEMORY) &&
        found->closed_calls.count < MOST_CLOSED_CALLS)
        VEC_PUSH(survey->arena, &found->closed_calls, call);
}

static void note_instruction(Survey *survey, const Instruction *inst) {
    Ingredients *found = survey->found;
    FOR_EACH (operand, &inst->operands) {
        note_operand(survey, *operand);
        found->has_loop |=
            inst == inst->block->last && as_block(*operand) && (*operand)->index <= inst->block->value.index;
    }
    if (inst->call) note_call(survey, inst);
    if (inst->opcode != OP_LOAD && inst->opcode != OP_STORE) return;
    const Type *type = type_scalar(inst->opcode == OP_LOAD ? inst->value.type : inst_operand(inst, 0)->type);
    found->has_answers |= inst->opcode == OP_LOAD && (inst->flags & FLAG_VOLATILE || inst->ordering);
    if (!type_has_parts(type) && is_new(survey, type)) VEC_PUSH(survey->arena, &found->accessed, type);
}

Ingredients ingredients_of(Arena *arena, const Check *check) {
    Ingredients found = {.check = check,
                         .vscale = check->vscale ? check->vscale : 1,
                         .pointer_width = layout_pointer(&check->source->global.module->layout, 0).width,
                         .is_runnable = true};
    FOR_EACH (argument, &check->source->arguments) {
        uint32_t before = found.scalars.count;
        found.is_runnable = found.is_runnable && add_scalars(arena, &found, (*argument)->value.type);
        VEC_PUSH(arena, &found.lane_counts, found.scalars.count - before);
    }
    Survey survey = {.arena = arena, .found = &found};
    const Function *pair[] = {check->source, check->target};
    for (size_t i = 0; i < COUNT_OF(pair); i++)
        if (is_new(&survey, pair[i])) VEC_PUSH(arena, &survey.bodies, pair[i]);
    for (uint32_t i = 0; i < survey.bodies.count; i++) {
        const Function *body = survey.bodies.items[i];
        FOR_EACH (block, &body->blocks)
            FOR_EACH_INSTRUCTION (inst, *block) note_instruction(&survey, inst);
    }
    return found;
}
