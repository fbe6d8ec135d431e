#include "ir/type_table.h"

#include "ir/limits.h"

static bool is_sized_alone(const Type *type) {
    switch (type->kind) {
    case TYPE_VOID:
    case TYPE_LABEL:
    case TYPE_METADATA:
    case TYPE_TOKEN:
    case TYPE_FUNCTION: return false;
    case TYPE_TARGET: return type->representation != NULL;
    default: return !type->is_opaque;
    }
}

/* A cycle shows as endless depth. Returns false past the limit. */
static bool settle(TypeTable *table, Type *type, uint32_t level) {
    if (type->depth) return true;
    if (level > MAX_NESTING) return false;
    uint32_t depth = 0;
    type->is_sized = is_sized_alone(type);
    type->holds_scalable = type->is_scalable || (type->representation && type->representation->is_scalable);
    for (uint32_t i = 0; i < type->members.count + (type->element != NULL); i++) {
        Type *part = table->all.items[(i < type->members.count ? type->members.items[i] : type->element)->id];
        if (!settle(table, part, level + 1)) return false;
        if (part->depth > depth) depth = part->depth;
        if (!type_is_aggregate(type)) continue;
        type->is_sized &= part->is_sized;
        type->holds_scalable |= part->holds_scalable;
    }
    if (depth >= MAX_NESTING) return false;
    type->depth = depth + 1;
    if (type->kind == TYPE_STRUCT && type->is_sized)
        type->struct_layout = layout_measure_struct(table->arena, table->layout, type);
    return true;
}

const Type *type_table_settle(TypeTable *table, const Layout *layout) {
    table->layout = layout;
    FOR_EACH (type, &table->all)
        if ((*type)->kind == TYPE_STRUCT && (*type)->name.size && !settle(table, *type, 1)) return *type;
    FOR_EACH (type, &table->all)
        if (!settle(table, *type, 1)) return *type;
    return NULL;
}

static Type *add(TypeTable *table, const Type *model) {
    Type *type = NEW(table->arena, Type);
    *type = (Type){.kind = model->kind,
                   .width = model->width,
                   .address_space = model->address_space,
                   .length = model->length,
                   .element = model->element,
                   .name = model->name,
                   .is_scalable = model->is_scalable,
                   .is_packed = model->is_packed,
                   .is_opaque = model->is_opaque,
                   .is_variadic = model->is_variadic,
                   .is_numbered = model->is_numbered,
                   .representation = model->representation,
                   .id = table->all.count};
    FOR_EACH (member, &model->members) VEC_PUSH(table->arena, &type->members, *member);
    FOR_EACH (number, &model->numbers) VEC_PUSH(table->arena, &type->numbers, *number);
    VEC_PUSH(table->arena, &table->all, type);
    if (table->layout) settle(table, type, 1);
    return type;
}

static void add_to_key(TypeTable *table, uint64_t word) { VEC_PUSH(table->arena, &table->key, word); }

static const Type *intern(TypeTable *table, const Type *model) {
    table->key.count = 0;
    add_to_key(table,
               pair_key(model->kind << 1 | (model->is_scalable || model->is_packed || model->is_variadic),
                        model->width | model->address_space));
    add_to_key(table, model->length);
    add_to_key(table, model->element ? model->element->id : 0);
    add_to_key(table, pair_key(model->members.count, model->numbers.count));
    FOR_EACH (member, &model->members) add_to_key(table, (*member)->id);
    FOR_EACH (number, &model->numbers) add_to_key(table, *number);
    for (size_t i = 0; i < model->name.size; i++) add_to_key(table, (uint8_t)model->name.data[i]);

    Str key = {(const char *)table->key.items, table->key.count * sizeof *table->key.items};
    Type *type = strmap_get(&table->by_structure, key);
    if (type) return type;
    type = add(table, model);
    strmap_put(table->arena, &table->by_structure, str_copy(table->arena, key), type);
    return type;
}

const Type *type_plain(TypeTable *table, TypeKind kind) {
    static const uint32_t widths[TYPE_POINTER + 1] = {
        [TYPE_HALF] = 16,     [TYPE_BFLOAT] = 16, [TYPE_FLOAT] = 32,     [TYPE_DOUBLE] = 64,
        [TYPE_X86_FP80] = 80, [TYPE_FP128] = 128, [TYPE_PPC_FP128] = 128};
    if (!table->plain[kind]) table->plain[kind] = add(table, &(Type){.kind = kind, .width = widths[kind]});
    return table->plain[kind];
}

const Type *type_integer(TypeTable *table, uint32_t width) {
    if (width < CACHED_INTEGER_WIDTHS && table->integers[width]) return table->integers[width];
    const Type *type = intern(table, &(Type){.kind = TYPE_INTEGER, .width = width});
    if (width < CACHED_INTEGER_WIDTHS) table->integers[width] = type;
    return type;
}

const Type *type_pointer(TypeTable *table, uint32_t address_space) {
    if (!address_space) return type_plain(table, TYPE_POINTER);
    return intern(table, &(Type){.kind = TYPE_POINTER, .address_space = address_space});
}

const Type *type_array(TypeTable *table, const Type *element, uint64_t length) {
    return intern(table, &(Type){.kind = TYPE_ARRAY, .element = element, .length = length});
}

const Type *type_vector(TypeTable *table, const Type *element, uint64_t length, bool is_scalable) {
    return intern(
        table,
        &(Type){.kind = TYPE_VECTOR, .element = element, .length = length, .is_scalable = is_scalable});
}

const Type *type_with_lanes_of(TypeTable *table, const Type *scalar, const Type *shape) {
    return shape->kind == TYPE_VECTOR ? type_vector(table, scalar, shape->length, shape->is_scalable)
                                      : scalar;
}

const Type *type_pair(TypeTable *table, const Type *first, const Type *second) {
    const Type *members[] = {first, second};
    return intern(table, &(Type){.kind = TYPE_STRUCT, .members = {members, 2, 2}});
}

static const Type *representation_of(TypeTable *table, const Type *target) {
    Str name = target->name;
    if (str_equal(name, STR("spirv.Padding")) && target->numbers.count)
        return type_array(table, type_integer(table, 8), target->numbers.items[0]);
    if (str_starts_with(name, STR("spirv.")) || str_starts_with(name, STR("dx.")))
        return type_pointer(table, 0);
    if (str_equal(name, STR("aarch64.svcount"))) return type_vector(table, type_integer(table, 1), 16, true);
    if (str_equal(name, STR("amdgcn.named.barrier")))
        return type_vector(table, type_integer(table, 32), 4, false);
    if (!str_equal(name, STR("riscv.vector.tuple")) || !target->members.count || !target->numbers.count)
        return NULL;
    const Type *field = target->members.items[0];
    if (field->kind != TYPE_VECTOR) return NULL;
    return type_vector(table, type_integer(table, 8),
                       (field->length < 8 ? 8 : field->length) * target->numbers.items[0], true);
}

const Type *type_like(TypeTable *table, const Type *model) {
    if (model->kind != TYPE_TARGET) return intern(table, model);
    Type target = *model;
    target.representation = representation_of(table, model);
    return intern(table, &target);
}

Type *type_identified(TypeTable *table, Str name, bool is_numbered) {
    return add(table,
               &(Type){.kind = TYPE_STRUCT, .name = name, .is_numbered = is_numbered, .is_opaque = true});
}
