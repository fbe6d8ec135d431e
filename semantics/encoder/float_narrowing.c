/* semantics/encoder/float_narrowing.c: under `afn`, a function of widened floats may be computed on the
 * floats. So for a proof, the source calls the narrow function where the target does. */
#include "semantics/encoder/float_step.h"
#include "semantics/encoder/library.h"

#define NARROWS_ALIKE "under afn, a math function on floats may stand for that on doubles, in errno too"

static bool calls_by_name(const Function *function, Str name) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst->call && str_equal(call_callee(inst)->name, name)) return true;
    return false;
}

/* NULL unless the target calls it in place of the wide one. A logarithm whose errors are poison may be an
 * intrinsic. */
static const Global *narrow_callee(Encoder *e, const Function *wide, Flags flags) {
    const Function *target = e->world->functions[SIDE_TARGET];
    Str name = wide->global.value.name;
    Str narrow = str_of(wide->intrinsic ? arena_printf(e->arena, "%.*s32", (int)name.size - 2, name.data)
                                        : arena_printf(e->arena, "%.*sf", STR_ARG(name)));
    bool may_be_intrinsic =
        !wide->intrinsic && (flags & FLAG_NNAN) && (flags & FLAG_NINF) && str_starts_with(name, STR("log"));
    if (may_be_intrinsic && !calls_by_name(target, narrow))
        narrow = str_of(arena_printf(e->arena, "llvm.%.*s.f32", STR_ARG(name)));
    if (!calls_by_name(target, narrow) || calls_by_name(target, name)) return NULL;
    return module_find(target->global.module, narrow);
}

/* NULL unless each argument is widened from the type that the narrow function takes. */
static Instruction *narrow_call(Encoder *e, const Instruction *wide, const Global *callee) {
    const Function *function = as_function(&callee->value);
    uint32_t count = wide->call->argument_count;
    if (!function || function->arguments.count != count || function_result_type(function)->kind != TYPE_FLOAT)
        return NULL;
    Instruction *narrow = arena_copy(e->arena, wide, 1, sizeof *wide);
    narrow->operands.items =
        arena_copy(e->arena, wide->operands.items, wide->operands.count, sizeof(Value *));
    for (uint32_t i = 0; i < count; i++) {
        const Instruction *cast = as_instruction(inst_operand(wide, i));
        if (!cast || cast->opcode != OP_FPEXT || cast->block != wide->block ||
            inst_operand(cast, 0)->type->kind != TYPE_FLOAT)
            return NULL;
        narrow->operands.items[i] = cast->operands.items[0];
    }
    narrow->operands.items[count] = (Value *)&callee->value;
    narrow->value.type = function_result_type(function);
    narrow->call = NEW(e->arena, CallSite);
    *narrow->call = (CallSite){.function_type = callee->value_type,
                               .convention = function->convention,
                               .argument_count = count,
                               .attrs = wide->call->attrs,
                               .argument_attrs = NEW_ARRAY(e->arena, AttrSet, count)};
    return library_call(current_function(e), narrow, function).function ||
                   is_transcendental(function->intrinsic) || function->intrinsic == INTRINSIC_SQRT
               ? narrow
               : NULL;
}

bool encode_narrowed_call(Encoder *e, const Call *call, SymValue *result) {
    const Instruction *inst = call->inst;
    if (e->side != SIDE_SOURCE || !e->options->sweeps || !(inst->flags & FLAG_AFN) ||
        inst->opcode != OP_CALL || inst->value.type->kind != TYPE_DOUBLE || !call->callee ||
        !(call->library.function || call->callee->intrinsic))
        return false;
    const Global *callee = narrow_callee(e, call->callee, inst->flags);
    Instruction *narrow = callee ? narrow_call(e, inst, callee) : NULL;
    if (!narrow) return false;
    SymValue value = encode_call(e, narrow);
    Instruction *widening = arena_copy(e->arena, inst, 1, sizeof *inst);
    widening->opcode = OP_FPEXT;
    widening->flags &= FLAG_NNAN | FLAG_NINF;
    widening->operands = narrow->operands;
    widening->operands.count = 1;
    *result = encode_float_operation(e, widening, (SymValue[]){value, value});
    screen_rewriting_flags(e, inst);
    if (!call->callee->intrinsic) rest_on(e, NARROWS_ALIKE);
    return true;
}
