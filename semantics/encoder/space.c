/* semantics/encoder/space.c: address spaces as parts of one flat memory, and pointers made from numbers. */
#include "semantics/encoder/memory.h"

enum { AMDGPU_GLOBAL = 1, AMDGPU_GROUP = 3, AMDGPU_CONSTANT = 4, AMDGPU_PRIVATE = 5, APERTURE_WIDTH = 32 };
enum { BASE_ALIGN = 1 << 12 };

static bool is_amdgpu(const Encoder *e) {
    return str_starts_with(e->function->global.module->triple, STR("amdgcn")) &&
           e->world->pointer_width == 64;
}

static bool is_flat(const Encoder *e, uint32_t space) {
    return !space || (is_amdgpu(e) && (space == AMDGPU_GLOBAL || space == AMDGPU_CONSTANT));
}

static bool has_aperture(const Encoder *e, uint32_t space) {
    return is_amdgpu(e) && (space == AMDGPU_GROUP || space == AMDGPU_PRIVATE) &&
           layout_pointer(e->layout, space).width == APERTURE_WIDTH;
}

static Term aperture(Encoder *e, uint32_t space) {
    Terms *t = e->terms;
    Term *apertures = e->world->apertures;
    if (!apertures[0].id) {
        for (uint32_t i = 0; i < APERTURE_COUNT; i++) {
            apertures[i] = term_variable(t, "aperture", APERTURE_WIDTH, 0);
            world_add_fact(e->world, term_not(t, term_is_zero(t, apertures[i])));
        }
        world_add_fact(e->world, term_ne(t, apertures[0], apertures[1]));
    }
    return apertures[space == AMDGPU_PRIVATE];
}

/* The flat address of a space's address 0. A replay knows no other than 0. */
static Term space_base(Encoder *e, uint32_t space) {
    Terms *t = e->terms;
    World *world = e->world;
    if (is_flat(e, space)) return flat_number(e, 0);
    Term base = {(uint32_t)intmap_get(&world->space_bases, space)};
    if (base.id) return base;
    base = term_variable(t, "space.base", world->pointer_width, 0);
    base = term_and(t, base, flat_number(e, -(uint64_t)BASE_ALIGN));
    intmap_put(e->arena, &world->space_bases, space, base.id);
    world->replayable = term_and(t, world->replayable, term_is_zero(t, base));
    return base;
}

SymLane flat_pointer(Encoder *e, SymLane pointer, const Type *type) {
    Terms *t = e->terms;
    uint32_t space = type_scalar(type)->address_space;
    if (!space) return pointer;
    e->encoding->is_approximate = true;
    if (has_aperture(e, space)) {
        pointer.bits = term_concat(t, aperture(e, space), pointer.bits);
    } else {
        Term base = space_base(e, space);
        pointer.bits = term_add(t, base, term_zext(t, pointer.bits, e->world->pointer_width));
    }
    return pointer;
}

void keep_input_to_space(Encoder *e, SymLane pointer, const Type *type) {
    Terms *t = e->terms;
    uint32_t width = scalar_width(e, type);
    if (width >= e->world->pointer_width || has_aperture(e, type->address_space)) return;
    Extent extent = world_extent(e->world, SIDE_SOURCE, pointer.object);
    Term start = term_sub(t, extent.address, space_base(e, type->address_space)),
         last = flat_number(e, (UINT64_C(1) << width) - 1);
    Term fits = term_and(t, term_ult(t, extent.size, flat_number(e, UINT64_C(1) << (width - 1))),
                         term_ule(t, start, term_sub(t, last, extent.size)));
    world_add_fact(e->world, term_or(t, fits, term_eq(t, pointer.object, no_object(e))));
}

SymLane pointer_operand(Encoder *e, const Instruction *inst, uint32_t index) {
    SymLane pointer = well_defined_lane(e, use_operand(e, inst, index).lanes[0]);
    return flat_pointer(e, pointer, inst_operand(inst, index)->type);
}

static Term is_in_an_aperture(Encoder *e, Term address) {
    Terms *t = e->terms;
    Term is_in = term_bool(t, false);
    for (uint32_t space = AMDGPU_GROUP; space <= AMDGPU_PRIVATE; space++)
        if (has_aperture(e, space))
            is_in = term_or(
                t, is_in,
                term_eq(t, term_extract(t, address, APERTURE_WIDTH, APERTURE_WIDTH), aperture(e, space)));
    return is_in;
}

void keep_to_space(Encoder *e, const Type *type, Span span, bool writes) {
    if (!type->address_space || !is_flat(e, type->address_space) || !span.size) return;
    doubt_if(e, term_bool(e->terms, writes && type->address_space == AMDGPU_CONSTANT),
             "a store to the constant address space");
    if (e->side == SIDE_TARGET) return;
    undefined_if(e, is_in_an_aperture(e, span.place.address));
    if (span.align < span.size)
        undefined_if(e, is_in_an_aperture(e, subspan(e, span, span.size - 1, 1).place.address));
}

SymLane pointer_at(Encoder *e, SymLane address, const Type *type) {
    Terms *t = e->terms;
    World *world = e->world;
    Term flat = flat_pointer(e, address, type).bits;
    Term is_null = world->null_is_valid ? term_bool(t, false) : term_is_zero(t, flat);
    address.object = no_object(e);
    if (term_is_true(t, is_null)) return address;
    Term found = world_apply(world, GIVES_OBJECT_AT, BASE_WIDTH, flat, NO_TERM, NO_TERM);
    uint64_t unsealed = ~((uint64_t)1 << SEALED_BIT);
    Term object = term_and(t, term_zext(t, found, OBJECT_WIDTH), term_u64(t, OBJECT_WIDTH, unsealed));
    VEC_PUSH(e->arena, &e->shared->guessed_places, (Place){object, flat});
    e->encoding->is_approximate = true;
    address.object = term_ite(t, is_null, address.object, object);
    return address;
}

SymLane null_pointer(Encoder *e, const Type *type) {
    SymLane zero = plain_lane(e, type, term_u64(e->terms, scalar_width(e, type), 0));
    return type->address_space || e->world->null_is_valid ? pointer_at(e, zero, type) : zero;
}

static Term null_bits(Encoder *e, const Type *type) {
    return term_i64(e->terms, scalar_width(e, type), has_aperture(e, type->address_space) ? -1 : 0);
}

/* A flat step can leave the aperture where a step in the space itself wraps, but no object of the space does.
 */
static void keep_object_to_aperture(Encoder *e, SymLane pointer, uint32_t space) {
    Terms *t = e->terms;
    Extent extent = world_extent(e->world, e->side, pointer.object);
    Term low_end = term_add(t, term_extract(t, extent.address, 0, APERTURE_WIDTH),
                            term_extract(t, extent.size, 0, APERTURE_WIDTH));
    Term fits = term_and(
        t, term_eq(t, term_extract(t, extent.address, APERTURE_WIDTH, APERTURE_WIDTH), aperture(e, space)),
        term_is_zero(t, term_extract(t, extent.size, APERTURE_WIDTH, APERTURE_WIDTH)));
    fits = term_and(t, fits, term_ule(t, term_extract(t, extent.address, 0, APERTURE_WIDTH), low_end));
    Term strays =
        term_and(t, term_not(t, term_or(t, fits, pointer.poison)), term_ne(t, pointer.object, no_object(e)));
    /* The function itself may have cast any pointer into the space. */
    if (e->has_cast_into_aperture)
        doubt_if(e, strays, "an object that lies outside the aperture of its pointer's address space");
    else
        undefined_if(e, strays);
}

SymLane cast_address_space(Encoder *e, SymLane pointer, const Type *from, const Type *to) {
    Terms *t = e->terms;
    uint32_t width = scalar_width(e, to);
    if (is_flat(e, from->address_space) && is_flat(e, to->address_space)) {
        e->encoding->is_approximate = true;
        return poisoned_if(e, pointer, is_in_an_aperture(e, pointer.bits));
    }
    Term is_null = term_eq(t, pointer.bits, null_bits(e, from)), flat = flat_pointer(e, pointer, from).bits;
    Term null = null_bits(e, to);
    e->encoding->is_approximate = true;
    if (is_amdgpu(e)) {
        bool leaves = has_aperture(e, from->address_space) && is_flat(e, to->address_space);
        if (!leaves && !(is_flat(e, from->address_space) && has_aperture(e, to->address_space)))
            refuse(e, "a cast from address space %u to %u", from->address_space, to->address_space);
        e->has_cast_into_aperture |= !leaves;
        if (leaves && e->side == SIDE_SOURCE) keep_object_to_aperture(e, pointer, from->address_space);
    } else {
        Term spaces = term_u64(t, 64, pair_key(from->address_space, to->address_space));
        null = world_apply(e->world, GIVES_CAST_NULL, width, spaces, NO_TERM, NO_TERM);
        flat = term_sub(t, flat, space_base(e, to->address_space));
    }
    pointer.bits = term_ite(t, is_null, null, term_zext(t, flat, width));
    return pointer;
}
