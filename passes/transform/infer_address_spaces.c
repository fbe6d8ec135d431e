/* passes/transform/infer_address_spaces.c: on a GPU, an access through a flat pointer that can only come from
 * one address space is made in that space, which is faster. */
#include "passes/analysis/effects.h"
#include "passes/edit/make.h"
#include "passes/transform/passes.h"

typedef struct {
    Editor *ed;
    IntMap origins; /* from a flat pointer to the pointer type that it comes from; absent while nothing is
                       known */
    IntMap twins;
    Instructions unfinished; /* twins whose operands are still flat */
} Inference;

static bool is_flat(const Value *value) {
    return value->type->kind == TYPE_POINTER && !value->type->address_space;
}

/* The instruction or constant expression that computes a flat pointer from other pointers; or NULL. */
static const Instruction *derivation_of(const Value *value) {
    const Instruction *inst =
        value->kind == VALUE_EXPRESSION ? ((const Constant *)value)->expression : as_inst(value);
    if (!inst || !is_flat(value)) return NULL;
    return inst->opcode == OP_ADDRSPACECAST || inst->opcode == OP_GETELEMENTPTR || inst->opcode == OP_PHI ||
                   inst->opcode == OP_SELECT
               ? inst
               : NULL;
}

static const Type *origin_of(const Inference *inference, const Value *value) {
    const Instruction *inst = derivation_of(value);
    if (!inst) return value->kind == VALUE_POISON ? NULL : value->type;
    if (inst->opcode == OP_ADDRSPACECAST) return operand(inst, 0)->type;
    return is_constant(value) ? origin_of(inference, operand(inst, 0))
                              : intmap_get_pointer(&inference->origins, (uintptr_t)value);
}

static bool refine(Inference *inference, const Instruction *inst) {
    const Type *old = origin_of(inference, &inst->value), *joined = old;
    FOR_EACH (used, &inst->operands) {
        const Type *origin = is_flat(*used) ? origin_of(inference, *used) : NULL;
        if (origin) joined = !joined || joined == origin ? origin : inst->value.type;
    }
    if (joined != old)
        intmap_put_pointer(inference->ed->arena, &inference->origins, (uintptr_t)inst, (void *)joined);
    return joined != old;
}

/* The same pointer in the space that it comes from. A step loses its flags, since its offset may be cut
 * short. */
static Value *twin_of(Inference *inference, Value *flat, const Type *type) {
    Editor *ed = inference->ed;
    const Instruction *inst = derivation_of(flat);
    if (!inst || !origin_of(inference, flat)) return poison_of(ed, type);
    if (inst->opcode == OP_ADDRSPACECAST) return operand(inst, 0);
    Value *known = intmap_get_pointer(&inference->twins, (uintptr_t)flat);
    if (known) return known;
    Instruction *twin = copy_of_instruction(ed, inst);
    twin->value.type = type;
    twin->flags = 0;
    twin->in_range = NULL;
    if (is_constant(flat)) {
        Constant *constant = constant_new(ed->module, VALUE_EXPRESSION, type);
        constant->expression = twin;
        twin->operands.items[0] = twin_of(inference, operand(inst, 0), type);
        return &constant->value;
    }
    name_after(ed, &insert(ed, inst->block, (Instruction *)flat, twin)->value, flat, ".near");
    intmap_put_pointer(ed->arena, &inference->twins, (uintptr_t)flat, twin);
    VEC_PUSH(ed->arena, &inference->unfinished, twin);
    return &twin->value;
}

static void narrow_access(Inference *inference, Instruction *access) {
    Value *pointer = accessed_pointer(access);
    const Type *origin = is_flat(pointer) ? origin_of(inference, pointer) : NULL;
    if (!origin || origin == pointer->type) return;
    set_operand(inference->ed, access, pointer_position(access), twin_of(inference, pointer, origin));
}

void run_infer_address_spaces(Editor *ed) {
    if (!str_starts_with(ed->module->triple, STR("amdgcn")) &&
        !str_starts_with(ed->module->triple, STR("nvptx")))
        return;
    Inference inference = {.ed = ed};
    Instructions all = instructions_in_order(ed);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH_LIVE (inst, all) has_grown |= derivation_of(&inst->value) && refine(&inference, inst);
    }
    FOR_EACH_LIVE (inst, all)
        if (inst->opcode != OP_ALLOCA && inst_accessed_type(inst) && !(inst->flags & FLAG_VOLATILE))
            narrow_access(&inference, inst);
    while (inference.unfinished.count) {
        Instruction *twin = inference.unfinished.items[--inference.unfinished.count];
        for (uint32_t i = 0; i < twin->operands.count; i++)
            if (is_flat(operand(twin, i)))
                set_operand(ed, twin, i, twin_of(&inference, operand(twin, i), twin->value.type));
    }
    if (ed->has_changed) run_dce(ed);
}
