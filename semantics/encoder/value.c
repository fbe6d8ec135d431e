/* semantics/encoder/value.c: values as flat lists of lanes. */
#include "ir/print.h"
#include "semantics/encoder/internal.h"

enum { MAX_LANES = 4096, MAX_WIDTH = 1 << 16 };

static _Noreturn void unsupported_type(Encoder *e, const char *what, const Type *type) {
    refuse(e, "%s %.80s", what, type_to_string(e->arena, type));
}

uint32_t scalar_width(Encoder *e, const Type *scalar) {
    if (scalar->kind == TYPE_POINTER) {
        PointerLayout pointer = layout_pointer(e->layout, scalar->address_space);
        if (pointer.is_non_integral) e->encoding->is_approximate = true;
        if (pointer.width > 64 || pointer.width % 8 || pointer.width != pointer.index_width)
            refuse(e, "pointers of %u bits with an index of %u", pointer.width, pointer.index_width);
        if (scalar->address_space ? pointer.width > e->world->pointer_width
                                  : pointer.width != e->world->pointer_width)
            refuse(e, scalar->address_space ? "pointers that are wider than those of address space 0"
                                            : "a change of data layout");
        e->world->uses_pointers = true;
        return pointer.width;
    }
    /* A funclet's token holds its exception. */
    if (scalar->kind == TYPE_TOKEN) return e->world->pointer_width;
    if (scalar->kind != TYPE_INTEGER && !type_is_float(scalar)) unsupported_type(e, "the type", scalar);
    if (scalar->width > MAX_WIDTH) refuse(e, "an integer of more than %d bits", MAX_WIDTH);
    return scalar->width;
}

static uint64_t scale_of(Encoder *e, const Type *type) {
    if (type->kind == TYPE_TARGET || (type_holds_scalable(type) && !type->is_scalable))
        unsupported_type(e, "the type", type);
    e->encoding->uses_vscale |= type->is_scalable;
    return type->is_scalable ? e->options->vscale : 1;
}

uint64_t part_count(Encoder *e, const Type *type) {
    return type_part_count(type) * (type->is_scalable ? scale_of(e, type) : 1);
}

uint64_t stored_size(Encoder *e, const Type *type) {
    if (type->is_scalable && layout_bit_size(e->layout, type) % 8) unsupported_type(e, "an access of", type);
    return scale_of(e, type) * layout_store_size(e->layout, type);
}

uint64_t allocated_size(Encoder *e, const Type *type) {
    return scale_of(e, type) * layout_alloc_size(e->layout, type);
}

static Shape flatten(Encoder *e, const Type *type) {
    VEC(const Type *) scalars = {0};

    if (type_has_parts(type)) {
        for (uint64_t i = 0; i < part_count(e, type); i++) {
            Shape part = scalars_of(e, type_part(type, i));
            if (i >= MAX_LANES || scalars.count + part.count > MAX_LANES)
                refuse(e, "a value of more than %d parts", MAX_LANES);
            for (uint32_t j = 0; j < part.count; j++) VEC_PUSH(e->arena, &scalars, part.scalars[j]);
        }
    } else if (type->kind != TYPE_VOID) {
        scalar_width(e, type);
        VEC_PUSH(e->arena, &scalars, type);
    }
    return (Shape){scalars.items, scalars.count};
}

Shape scalars_of(Encoder *e, const Type *type) {
    Shape *shape = intmap_get_pointer(&e->shapes, (uintptr_t)type);
    if (shape) return *shape;
    shape = NEW(e->arena, Shape);
    *shape = flatten(e, type);
    intmap_put_pointer(e->arena, &e->shapes, (uintptr_t)type, shape);
    return *shape;
}

SymValue new_value(Encoder *e, uint32_t count) {
    return (SymValue){NEW_ARRAY(e->arena, SymLane, count), count};
}

SymValue single_lane(Encoder *e, SymLane lane) {
    return (SymValue){arena_copy(e->arena, &lane, 1, sizeof lane), 1};
}

SymValue copy_lanes(Encoder *e, SymValue value, uint32_t first, uint32_t count) {
    return count ? (SymValue){arena_copy(e->arena, value.lanes + first, count, sizeof(SymLane)), count}
                 : new_value(e, 0);
}

Term no_object(Encoder *e) { return term_u64(e->terms, OBJECT_WIDTH, 0); }

Term flat_number(Encoder *e, uint64_t number) { return term_u64(e->terms, e->world->pointer_width, number); }

SymLane plain_lane(Encoder *e, const Type *scalar, Term bits) {
    return (SymLane){bits, term_bool(e->terms, false), scalar->kind == TYPE_POINTER ? no_object(e) : NO_TERM};
}

SymLane poison_lane(Encoder *e, const Type *scalar) {
    SymLane zero = plain_lane(e, scalar, term_u64(e->terms, scalar_width(e, scalar), 0));
    return poisoned_if(e, zero, term_bool(e->terms, true));
}

SymLane poisoned_if(Encoder *e, SymLane lane, Term condition) {
    lane.poison = term_or(e->terms, lane.poison, condition);
    return lane;
}

/* The bits of a lane that is poison do not matter, so they may as well be the other's. */
SymLane select_lane(Encoder *e, Term condition, SymLane a, SymLane b) {
    Terms *t = e->terms;
    Term poison = term_ite(t, condition, a.poison, b.poison);
    if (term_width(t, poison) == 1 && term_is_true(t, a.poison)) return (SymLane){b.bits, poison, b.object};
    if (term_width(t, poison) == 1 && term_is_true(t, b.poison)) return (SymLane){a.bits, poison, a.object};
    Term bits = term_ite(t, condition, a.bits, b.bits);
    return (SymLane){bits, poison, a.object.id ? term_ite(t, condition, a.object, b.object) : NO_TERM};
}

SymValue select_value(Encoder *e, Term condition, SymValue a, SymValue b) {
    SymValue result = new_value(e, a.count);
    for (uint32_t i = 0; i < a.count; i++)
        result.lanes[i] = select_lane(e, condition, a.lanes[i], b.lanes[i]);
    return result;
}

uint32_t packed_position(const Encoder *e, uint32_t index, uint32_t count, uint32_t width) {
    return (e->layout->is_big_endian ? count - 1 - index : index) * width;
}

Term pack_lanes(Encoder *e, SymValue value, bool of_poison) {
    Terms *t = e->terms;
    uint32_t width = term_width(t, value.lanes[0].bits);
    if ((uint64_t)width * value.count > MAX_WIDTH) refuse(e, "a vector of more than %d bits", MAX_WIDTH);
    Term packed = NO_TERM;
    for (uint32_t i = 0; i < value.count; i++) {
        SymLane lane = value.lanes[packed_position(e, i, value.count, 1)];
        Term part = of_poison ? term_sext(t, lane.poison, width) : lane.bits;
        packed = i ? term_concat(t, part, packed) : part;
    }
    return packed;
}
