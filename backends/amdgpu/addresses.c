/* Where objects lie, and how a pointer moves between address spaces. */
#include "backends/amdgpu/selector.h"
#include "backends/x86_64/data_parts.h"

#include <inttypes.h>
#include <stdlib.h>

enum { GROUP_LIMIT = 1 << 16, PRIVATE_LIMIT = 131056 };
enum {
    HIDDEN_PRIVATE_BASE = 192,
    HIDDEN_SHARED_BASE = 196,
    QUEUE_SHARED_BASE = 0x40,
    QUEUE_PRIVATE_BASE = 0x44
};

static uint64_t reserve(GcnSelector *s, uint64_t *used, uint64_t size, uint64_t align, uint64_t limit) {
    uint64_t offset = (*used + align - 1) / align * align;
    if (size > limit || offset + size > limit)
        gcn_refuse(s, "more than %" PRIu64 " bytes of %s memory", limit,
                   limit == GROUP_LIMIT ? "group" : "private");
    else
        *used = offset + size;
    return offset;
}

typedef VEC(const Global *) Variables;

static void find_group_variables(GcnSelector *s, const Value *value, Variables *found) {
    const Constant *constant = as_constant(value);
    if (value->kind == VALUE_ALIAS) find_group_variables(s, as_global(value)->initializer, found);
    if (constant)
        FOR_EACH (part, constant->expression ? &constant->expression->operands : &constant->parts)
            find_group_variables(s, *part, found);
    if (value->kind != VALUE_VARIABLE || value->type->address_space != SPACE_GROUP ||
        intmap_get(&s->group_offsets, value->index))
        return;
    const Global *variable = as_global(value);
    if (variable->initializer && variable->initializer->kind != VALUE_UNDEF &&
        variable->initializer->kind != VALUE_POISON)
        gcn_refuse(s, "@%.*s, which is in group memory and has an initializer,", STR_ARG(value->name));
    intmap_put(s->code.arena, &s->group_offsets, value->index, 1);
    VEC_PUSH(s->code.arena, found, variable);
}

static uint64_t group_size(const GcnSelector *s, const Global *variable) {
    return variable->value_type->is_sized ? layout_alloc_size(s->layout, variable->value_type) : 0;
}

/* Those of no size all stand for what the launch adds at the end. */
static void place_group_variables(GcnSelector *s, const Variables *variables) {
    uint64_t dynamic_align = 1;
    FOR_EACH (variable, variables) {
        const Type *type = (*variable)->value_type;
        uint64_t size = group_size(s, *variable), align = (*variable)->align;
        if (!align) align = type->is_sized ? layout_abi_align(s->layout, type) : 1;
        if (size)
            intmap_put(s->code.arena, &s->group_offsets, (*variable)->value.index,
                       1 + reserve(s, &s->group_bytes, size, align, GROUP_LIMIT));
        else if (align > dynamic_align)
            dynamic_align = align;
    }
    uint64_t end = reserve(s, &s->group_bytes, 0, dynamic_align, GROUP_LIMIT);
    FOR_EACH (variable, variables) {
        uint32_t index = (*variable)->value.index;
        if (!group_size(s, *variable)) intmap_put(s->code.arena, &s->group_offsets, index, 1 + end);
        text_printf(&s->hints, ".Lhint.lds.%u.%u = %" PRIu64 "\n", s->source->global.value.index, index,
                    intmap_get(&s->group_offsets, index) - 1);
    }
}

static void place_alloca(GcnSelector *s, const Instruction *inst) {
    uint64_t count = inst->operands.count ? bits_clamped(as_constant(inst_operand(inst, 0))->bits) : 1, size;
    if (inst->value.type->address_space != SPACE_PRIVATE) gcn_refuse(s, "an alloca outside address space 5");
    if (__builtin_mul_overflow(count, layout_alloc_size(s->layout, inst->element_type), &size))
        size = UINT64_MAX;
    uint64_t offset = reserve(s, &s->private_bytes, size ? size : 1, inst->align, PRIVATE_LIMIT);
    s->values[inst->value.index] = gcn_single(s, number_constant(32, offset));
    s->has_private_objects = true;
    if (inst->value.index < s->source->value_count)
        text_printf(&s->hints, ".Lhint.alloca.%u.%u = %" PRIu64 "\n", s->source->global.value.index,
                    inst->value.index, offset);
}

void gcn_place_objects(GcnSelector *s) {
    Variables variables = {0};
    FOR_EACH (block, &s->plan.function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            s->where = inst->value.where;
            if (inst->opcode == OP_ALLOCA) place_alloca(s, inst);
            FOR_EACH (value, &inst->operands) find_group_variables(s, *value, &variables);
        }
    s->where = s->source->global.value.where;
    reserve(s, &s->private_bytes, 0, sizeof(uint32_t), PRIVATE_LIMIT);
    place_group_variables(s, &variables);
}

Number gcn_address_of(GcnSelector *s, const Global *global) {
    GcnCode *code = &s->code;
    uint32_t space = global->value.type->address_space;
    if (space == SPACE_GROUP)
        return number_constant(32, intmap_get(&s->group_offsets, global->value.index) - 1);
    if (global->is_thread_local ||
        (space > SPACE_GLOBAL && space != SPACE_CONSTANT && space != SPACE_CONSTANT_32))
        gcn_refuse(s, "the address of @%.*s", STR_ARG(global->value.name));
    bool is_near = global->linkage != LINKAGE_EXTERN_WEAK &&
                   (global_is_local(global) || global->link_details->visibility != VISIBILITY_DEFAULT);
    const char *symbol =
        arena_printf(code->arena, "%s@%s", x86_symbol(code->arena, global), is_near ? "rel32" : "gotpcrel32");
    /* The addends are the distances from the end of s_getpc_b64 to each literal. */
    Word pair = gcn_register(code, WORD_SCALAR, 2);
    Number address = number_in(pair);
    uint32_t start = code->list.count;
    GCN_EMIT(code, UNIT_SCALAR, "s_getpc_b64", 1, pair);
    GCN_EMIT(code, UNIT_SCALAR, "s_add_u32", 1, address.low, address.low,
             word_named(arena_printf(code->arena, "%s@lo+4", symbol)));
    GCN_EMIT(code, UNIT_SCALAR, "s_addc_u32", 1, address.high, address.high,
             word_named(arena_printf(code->arena, "%s@hi+12", symbol)));
    gcn_bind(code, start);
    if (!is_near) {
        const Word *entry = gcn_scalar_load(s, address, 0, 2);
        address = (Number){64, entry[0], entry[1]};
    }
    return gcn_resize(code, address, space == SPACE_CONSTANT_32 ? 32 : 64, false);
}

Number gcn_element_address(GcnSelector *s, const Instruction *gep, const Number *operands) {
    Number address = operands[0];
    const Type *type = gep->element_type;
    uint64_t offset = 0;
    if (type->holds_scalable) return (Number){0};
    for (uint32_t i = 1; i < gep->operands.count; i++) {
        if (i > 1 && type->kind == TYPE_STRUCT) {
            offset += layout_field_offset(s->layout, type, operands[i].low.number);
            type = type_part(type, operands[i].low.number);
            continue;
        }
        if (i > 1) type = type->element;
        Number step =
            gcn_with_constant(&s->code, OP_MUL, gcn_resize(&s->code, operands[i], address.width, true),
                              layout_alloc_size(s->layout, type));
        if (number_is_constant(step))
            offset += number_bits(step);
        else
            address = gcn_binary(&s->code, OP_ADD, address, step);
    }
    return gcn_with_constant(&s->code, OP_ADD, address, offset);
}

Word gcn_aperture(GcnSelector *s, GcnSpace space) {
    bool is_group = (space == SPACE_GROUP) != gcn_repeats(&s->code, BACKEND_FAULT_WRONG_APERTURE);
    if (s->code.chip == CHIP_GFX900)
        return word_part(GCN_SCALAR(&s->code, "s_mov_b64", 2,
                                    word_named(is_group ? "src_shared_base" : "src_private_base")),
                         1);
    if (s->version < 5)
        return *gcn_scalar_load(s, number_in(s->inputs[INPUT_QUEUE]),
                                is_group ? QUEUE_SHARED_BASE : QUEUE_PRIVATE_BASE, 1);
    s->uses_hidden_arguments = true;
    return *gcn_scalar_load(s, number_in(s->inputs[INPUT_ARGUMENTS]),
                            gcn_hidden_offset(s) + (is_group ? HIDDEN_SHARED_BASE : HIDDEN_PRIVATE_BASE), 1);
}

static bool is_segment(uint32_t space) { return space == SPACE_GROUP || space == SPACE_PRIVATE; }

static Number null_of(const GcnSelector *s, uint32_t space) {
    if (!is_segment(space)) return number_constant(64, 0);
    return number_constant(32, gcn_repeats(&s->code, BACKEND_FAULT_WRONG_NULL) ? 0 : UINT32_MAX);
}

static Number keeping_null(GcnSelector *s, Number pointer, uint32_t from, Number moved, uint32_t to) {
    if (gcn_repeats(&s->code, BACKEND_FAULT_MISSING_NULL_CHECK)) return moved;
    return gcn_select(&s->code, gcn_compare(&s->code, PREDICATE_NE, pointer, null_of(s, from)), moved,
                      null_of(s, to));
}

/* Every cast goes by way of a flat pointer. */
Number gcn_cast_space(GcnSelector *s, Number pointer, uint32_t from, uint32_t to) {
    if (from > SPACE_CONSTANT_32 || to > SPACE_CONSTANT_32 || from == SPACE_REGION || to == SPACE_REGION)
        return (Number){0};
    if (is_segment(from)) {
        pointer =
            keeping_null(s, pointer, from, (Number){64, pointer.low, gcn_aperture(s, from)}, SPACE_FLAT);
    } else if (from == SPACE_CONSTANT_32) {
        Str high = str_copy(s->code.arena, gcn_attribute(s->source, STR("amdgpu-32bit-address-high-bits")));
        pointer = (Number){64, pointer.low, word_constant((uint32_t)strtoull(high.data, NULL, 0))};
    }
    if (is_segment(to)) return keeping_null(s, pointer, SPACE_FLAT, number_in(pointer.low), to);
    return to == SPACE_CONSTANT_32 ? number_in(pointer.low) : pointer;
}
