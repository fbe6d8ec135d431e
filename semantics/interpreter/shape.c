#include "semantics/interpreter/shape.h"

#include "ir/print.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/space.h"

enum { MAX_LANES = 1 << 16, MAX_BYTES = 1 << 20, MAX_NESTING = 256 };

static const Shape *nested_shape(Machine *m, const Type *type, uint32_t depth);

static const Shape *refuse(Machine *m, const char *what, const Type *type) {
    unsupported(m, "%s %.60s", what, type_to_string(&m->heap, type));
    return NULL;
}

static bool pointer_is_modelled(const Machine *m, const Type *type) {
    PointerLayout pointer = layout_pointer(m->layout, type->address_space);
    return pointer.width <= 64 && pointer.index_width == pointer.width && !pointer.is_non_integral;
}

static Shape *new_shape(Machine *m, uint64_t count, uint64_t size) {
    if (count > MAX_LANES || size > MAX_BYTES) return NULL;
    Shape *shape = NEW(&m->fixed, Shape);
    *shape = (Shape){NEW_ARRAY(&m->fixed, LaneShape, count), (uint32_t)count, (uint32_t)size, false};
    return shape;
}

static const Shape *unit_shape(Machine *m, const Type *type) {
    const Type *scalar = type_scalar(type);
    bool is_pointer = scalar->kind == TYPE_POINTER;
    if (is_pointer && !pointer_is_modelled(m, scalar)) return refuse(m, "the layout of", type);
    if (!is_pointer && scalar->kind != TYPE_INTEGER && !type_is_float(scalar))
        return refuse(m, "a value of type", type);
    uint32_t width = is_pointer ? space_window(m, scalar->address_space).width : scalar->width;
    uint64_t count = type == scalar ? 1 : scaled_size(m, type, type->length);
    if (count > MAX_LANES) return refuse(m, "a value as large as", type);
    Shape *shape = new_shape(m, count, (count * width + 7) / 8);
    if (!shape) return refuse(m, "a value as large as", type);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t position = m->layout->is_big_endian ? shape->count - 1 - i : i;
        shape->lanes[i] = (LaneShape){width,      is_pointer,           0, shape->size, position * width,
                                      count == 1, scalar->address_space};
    }
    shape->has_other_spaces = scalar->address_space;
    return shape;
}

static const Shape *aggregate_shape(Machine *m, const Type *type, uint32_t depth) {
    if (type->is_opaque) return refuse(m, "a value of type", type);
    bool is_array = type->kind == TYPE_ARRAY;
    uint64_t count = 0;
    for (uint64_t i = 0; i < (is_array ? 1 : type->members.count); i++) {
        const Shape *part = nested_shape(m, type_part(type, i), depth + 1);
        if (!part) return NULL;
        count += part->count;
    }
    if (is_array && __builtin_mul_overflow(count, type->length, &count)) count = UINT64_MAX;
    Shape *shape = new_shape(m, count, scaled_size(m, type, layout_store_size(m->layout, type)));
    if (!shape) return refuse(m, "a value as large as", type);
    uint64_t stride = is_array ? layout_alloc_size(m->layout, type->element) : 0;
    for (uint32_t i = 0, filled = 0; filled < count; i++) {
        const Shape *part = nested_shape(m, type_part(type, i), depth + 1);
        uint64_t offset =
            scaled_size(m, type, is_array ? i * stride : layout_field_offset(m->layout, type, i));
        shape->has_other_spaces |= part->has_other_spaces;
        for (uint32_t lane = 0; lane < part->count; lane++, filled++) {
            shape->lanes[filled] = part->lanes[lane];
            shape->lanes[filled].unit_offset += (uint32_t)offset;
        }
    }
    return shape;
}

static const Shape *nested_shape(Machine *m, const Type *type, uint32_t depth) {
    static const Shape nothing = {0};
    if (type->kind == TYPE_VOID) return &nothing;
    const Shape *shape = intmap_get_pointer(&m->shapes, (uintptr_t)type);
    if (shape) return shape;
    if (depth > MAX_NESTING) return refuse(m, "a type nested as deeply as", type);
    shape = type_is_aggregate(type) ? aggregate_shape(m, type, depth) : unit_shape(m, type);
    if (shape) intmap_put_pointer(&m->fixed, &m->shapes, (uintptr_t)type, (void *)shape);
    return shape;
}

const Shape *shape_of(Machine *m, const Type *type) { return nested_shape(m, type, 0); }

uint32_t shape_member_start(Machine *m, const Instruction *inst) {
    const Type *type = inst_operand(inst, 0)->type;
    uint32_t start = 0;
    FOR_EACH (index, &inst->indices) {
        if (type->kind == TYPE_ARRAY) start += *index * shape_of(m, type->element)->count;
        for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < *index; i++)
            start += shape_of(m, type->members.items[i])->count;
        type = type_part(type, *index);
    }
    return start;
}
