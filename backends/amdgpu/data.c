/* The variables in global memory. Their ELF directives are those of x86-64, so its emitter writes them. */
#include "backends/amdgpu/selector.h"
#include "backends/x86_64/data_parts.h"

static bool is_segment_pointer(const Type *type) {
    type = type_scalar(type);
    return type->kind == TYPE_POINTER &&
           (type->address_space == SPACE_GROUP || type->address_space == SPACE_PRIVATE);
}

static Value *settled(Arena *arena, const Layout *layout, Value *value);

/* An aperture is not known before the launch, so only null comes out of a segment. */
static Value *settled_cast(Arena *arena, const Layout *layout, const Instruction *cast) {
    const Value *from = inst_operand(cast, 0);
    Bits bits;
    if (cast->value.type->kind != TYPE_POINTER || !data_fold_bits(arena, layout, from, &bits)) return NULL;
    bool is_null = is_segment_pointer(from->type) ? bits_is_all_ones(bits) : bits_is_zero(bits);
    if (!is_segment_pointer(cast->value.type) && !is_null) return NULL;
    Constant *number = NEW(arena, Constant);
    number->value = (Value){.kind = VALUE_INTEGER, .type = cast->value.type};
    number->bits = is_segment_pointer(cast->value.type)
                       ? bits_from_u64(arena, 32, is_null ? UINT32_MAX : bits.word)
                       : bits_from_u64(arena, (uint32_t)layout_bit_size(layout, cast->value.type), 0);
    return &number->value;
}

static bool settle_all(Arena *arena, const Layout *layout, Values *values) {
    if (values->count) values->items = arena_copy(arena, values->items, values->count, sizeof *values->items);
    for (uint32_t i = 0; i < values->count; i++) {
        values->items[i] = settled(arena, layout, values->items[i]);
        if (!values->items[i]) return false;
    }
    return true;
}

/* The constant without casts that change bits; or NULL if it has no value before the launch. */
static Value *settled(Arena *arena, const Layout *layout, Value *value) {
    if (as_global(value))
        return is_segment_pointer(value->type) || value->kind == VALUE_FUNCTION ? NULL : value;
    const Constant *constant = as_constant(value);
    if (!constant->expression && !constant->parts.count) return value;
    Constant *copy = arena_copy(arena, constant, 1, sizeof *constant);
    if (!copy->expression) return settle_all(arena, layout, &copy->parts) ? &copy->value : NULL;
    Instruction *inst = copy->expression = arena_copy(arena, constant->expression, 1, sizeof *inst);
    if (!settle_all(arena, layout, &inst->operands)) return NULL;
    bool changes_bits = inst->opcode == OP_ADDRSPACECAST &&
                        (is_segment_pointer(value->type) || is_segment_pointer(inst_operand(inst, 0)->type));
    return changes_bits ? settled_cast(arena, layout, inst) : &copy->value;
}

bool gcn_emit_data(const Module *module, Text *out, Diag *diag) {
    Module data = {.source = module->source,
                   .layout = module->layout,
                   .triple = module->triple,
                   .details = module->details};
    FOR_EACH (global, &module->globals) {
        const Function *function = as_function(&(*global)->value);
        Global *kept = *global;
        if (function ? !str_equal(function->convention, STR("amdgpu_kernel"))
                     : is_segment_pointer(kept->value.type) || kept->value_type->kind == TYPE_FUNCTION ||
                           str_equal(kept->section, STR("llvm.metadata")))
            continue;
        if (!function && kept->initializer) {
            kept = arena_copy(out->arena, kept, 1, sizeof *kept);
            kept->initializer = settled(out->arena, &module->layout, kept->initializer);
            if (!kept->initializer)
                return diag_error(diag, module->source, kept->value.where,
                                  "cannot emit @%.*s: it holds the address of a function, or one in group or "
                                  "private memory",
                                  STR_ARG(kept->value.name));
        }
        VEC_PUSH(out->arena, &data.globals, kept);
    }
    return x86_emit_data(&data, RELOCATION_PIC, out, diag);
}
