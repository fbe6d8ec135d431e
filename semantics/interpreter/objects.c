#include "semantics/interpreter/objects.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/space.h"

#include <assert.h>

/* A run with few objects keeps them all, so that its trace can name each. */
enum { OBJECTS_ALWAYS_KEPT = 4096, GAP = 16 };

/* The index of the first extent that ends after the address. */
static uint32_t extent_after(const Objects *objects, uint64_t address) {
    uint32_t low = 0, high = objects->taken.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (objects->taken.items[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static const Extent *obstacle(const Objects *objects, uint64_t address, uint64_t size) {
    uint32_t at = extent_after(objects, address);
    bool overlaps = size && at < objects->taken.count && objects->taken.items[at].start < address + size;
    return overlaps ? &objects->taken.items[at] : NULL;
}

/* Of the pointer that a global, an alloca or an argument is. A block is in space 0. */
static uint32_t space_of(const Value *origin) { return origin ? origin->type->address_space : 0; }

static uint32_t flat_width(const Machine *m, const Value *origin) {
    return space_of(origin) ? 64 : m->pointer_width;
}

static bool fits(const Machine *m, const Value *origin, uint64_t address, uint64_t size) {
    return address && window_holds(space_window(m, space_of(origin)), address, size);
}

/* The first free and aligned address from `from` up, or 0. */
static uint64_t first_room(const Machine *m, const Value *origin, uint64_t from, uint64_t size,
                           uint64_t align) {
    for (;;) {
        uint64_t address = (from + align - 1) & -align;
        if (address < from || !fits(m, origin, address, size)) return 0;
        const Extent *taken = obstacle(&m->objects, address, size);
        if (!taken) return address;
        from = taken->end;
    }
}

/* Prefers an address with no more alignment than was asked for, so that a run cannot rest on luck. */
static uint64_t find_room(Machine *m, const Value *origin, uint64_t *next, uint64_t size, uint64_t align) {
    Window window = space_window(m, space_of(origin));
    uint64_t from = window.first + (*next & (window.last - window.first));
    uint64_t address = first_room(m, origin, ((from + align - 1) & -align) | align, size, align);
    if (!address) address = first_room(m, origin, window.first + 1, size, align);
    if (!address || size > (window.last - window.first) / 2) {
        unsupported(m, "an object that does not fit in the address space");
        return 0;
    }
    *next += address + size + GAP - from;
    return address;
}

static void take_room(Machine *m, const Object *object) {
    Objects *objects = &m->objects;
    Extent extent = {object->address, object->address + object->size};
    if (extent.end < extent.start) extent.end = UINT64_MAX;
    if (extent.end == extent.start) return;
    uint32_t at = extent_after(objects, extent.start);
    VEC_PUSH(&m->fixed, &objects->taken, extent);
    Extent *slot = &objects->taken.items[at];
    memmove(slot + 1, slot, (objects->taken.count - 1 - at) * sizeof *slot);
    *slot = extent;
}

static ObjectId add_object(Machine *m, Allocation allocation) {
    Objects *objects = &m->objects;
    if (!allocation.is_dead) take_room(m, &allocation.object);
    allocation.born = m->traced;
    VEC_PUSH(&m->fixed, &objects->all, allocation);
    if (allocation.storage != STORAGE_STACK) objects->last_kept = objects->all.count;
    if (allocation.origin && !object_is_made(&allocation))
        intmap_put(&m->fixed, &objects->by_origin, (uintptr_t)allocation.origin, objects->all.count);
    return objects->all.count;
}

void objects_start(Machine *m) {
    uint32_t used_bits = m->pointer_width < 48 ? m->pointer_width : 48;
    m->objects.next_global = (uint64_t)1 << used_bits / 2;
    m->objects.next_stack = ((uint64_t)1 << used_bits) / 4;
    m->objects.next_heap = m->objects.next_stack / 2;
    FOR_EACH (object, &m->scenario->objects) {
        const Global *global = object->global.size ? module_find(m->module, object->global) : NULL;
        Allocation allocation = {
            .object = *object, .origin = global ? &global->value : NULL, .is_dead = object->is_freed};
        if (global) allocation.object.is_read_only |= global->is_constant || as_function(&global->value);
        if (global && object->is_movable)
            allocation.align =
                global->align ? global->align : layout_abi_align(m->layout, global->value_type);
        if (object->makers[0] || object->makers[1])
            allocation = (Allocation){.object = *object, .storage = STORAGE_UNMADE, .is_dead = true};
        add_object(m, allocation);
    }
}

Allocation *object_at(const Machine *m, ObjectId id) {
    assert(id != NO_OBJECT && id <= m->objects.all.count);
    return &m->objects.all.items[id - 1];
}

Lane pointer_to(const Machine *m, ObjectId id) {
    const Allocation *object = object_at(m, id);
    return pointer_in_space(m, space_of(object->origin), object->object.address, id);
}

static bool point_to(Machine *m, ObjectId id, Lane *pointer) {
    *pointer = pointer_to(m, id);
    return true;
}

static bool place_for_good(Machine *m, Allocation allocation, uint64_t align, Lane *pointer) {
    allocation.align = align;
    allocation.object.address =
        find_room(m, allocation.origin, &m->objects.next_global, allocation.object.size, align);
    return allocation.object.address && point_to(m, add_object(m, allocation), pointer);
}

const Value *resolve_alias(const Value *value) {
    /* The verifier rules out cycles. */
    while (value->kind == VALUE_ALIAS && global_has_final_initializer(as_global(value)) &&
           as_global(as_global(value)->initializer))
        value = as_global(value)->initializer;
    return value;
}

bool object_of_global(Machine *m, const Global *global, Lane *pointer) {
    const Value *value = resolve_alias(&global->value);
    global = as_global(value);
    if (value->kind == VALUE_ALIAS || value->kind == VALUE_IFUNC)
        return unsupported(m, "the alias or ifunc %s", name_of(m, value));
    if (global->linkage == LINKAGE_EXTERN_WEAK)
        return unsupported(m, "the extern_weak %s", name_of(m, value));
    ObjectId id = (ObjectId)intmap_get(&m->objects.by_origin, (uintptr_t)value);
    if (id) return point_to(m, id, pointer);
    Allocation allocation = {.object = {.size = 1, .is_read_only = true, .global = value->name},
                             .origin = value};
    uint64_t align = global->align ? global->align : 1;
    if (value->kind == VALUE_VARIABLE) {
        const Type *type = global->value_type;
        allocation.object.size = type->is_opaque ? 0 : layout_alloc_size(m->layout, type);
        allocation.object.is_read_only = global->is_constant;
        if (!global->align && !type->is_opaque) align = layout_variable_align(m->layout, type);
    }
    return place_for_good(m, allocation, align, pointer);
}

bool object_of_block(Machine *m, const Block *block, Lane *pointer) {
    ObjectId id = (ObjectId)intmap_get(&m->objects.by_origin, (uintptr_t)&block->value);
    if (id) return point_to(m, id, pointer);
    Allocation label = {
        .object = {.size = 1, .is_read_only = true}, .origin = &block->value, .storage = STORAGE_LABEL};
    return place_for_good(m, label, 1, pointer);
}

ObjectId object_kept_for(const Machine *m, const Value *maker) {
    for (ObjectId id = 1; id <= m->scenario->objects.count; id++) {
        const Allocation *place = object_at(m, id);
        if (place->storage == STORAGE_UNMADE && place->object.makers[is_target(m)] == maker) return id;
    }
    return NO_OBJECT;
}

static bool may_lie_at(const Machine *m, const Allocation *made, uint64_t address) {
    return address % made->align == 0 && fits(m, made->origin, address, made->object.size) &&
           !obstacle(&m->objects, address, made->object.size);
}

/* 0 if there is no room. */
static uint64_t choose_address(Machine *m, const Allocation *made) {
    uint64_t *next = made->storage == STORAGE_STACK ? &m->objects.next_stack : &m->objects.next_heap;
    uint64_t address = find_room(m, made->origin, next, made->object.size, made->align);
    if (!address) return 0;
    Choice choice = {CHOICE_STACK_ADDRESS, made->origin, 0,
                     bits_from_u64(&m->heap, flat_width(m, made->origin), address)};
    Bits wish = ask_chooser(m, choice);
    if (may_lie_at(m, made, wish.word)) choice.value = wish;
    /* Half of the record is left for the choices that are sure to matter. */
    if (m->run.choices.count < MAX_RECORDED_CHOICES / 2) record_choice(m, choice);
    return choice.value.word;
}

bool object_make(Machine *m, Allocation made, ObjectId wanted, Lane *pointer) {
    bool is_free =
        wanted && wanted <= m->scenario->objects.count && object_at(m, wanted)->storage == STORAGE_UNMADE;
    ObjectId id = is_free ? wanted : object_kept_for(m, made.origin);
    uint64_t address = id ? object_at(m, id)->object.address : 0;
    made.object.address = may_lie_at(m, &made, address) ? address : choose_address(m, &made);
    made.object.is_on_heap = made.storage == STORAGE_HEAP;
    made.made_at = m->run.steps;
    if (!made.object.address) return false;
    if (id) {
        Allocation *place = object_at(m, id);
        memcpy(made.object.makers, place->object.makers, sizeof made.object.makers);
        made.initial = place->initial;
        *place = made;
        take_room(m, &made.object);
    } else {
        id = add_object(m, made);
    }
    if (made.storage == STORAGE_STACK) VEC_PUSH(&m->fixed, &m->objects.stack, id);
    return point_to(m, id, pointer);
}

ObjectId object_holding(const Machine *m, uint64_t address) {
    if (!obstacle(&m->objects, address, 1)) return NO_OBJECT;
    for (ObjectId id = 1; id <= m->objects.all.count; id++) {
        const Allocation *object = object_at(m, id);
        bool is_known = object->storage == STORAGE_CALLER || object->is_exposed || object->escaped;
        if (is_known && !object->is_dead && address - object->object.address < object->object.size) return id;
    }
    return NO_OBJECT;
}

void object_keep(Machine *m, ObjectId id) {
    if (id > m->objects.last_kept) m->objects.last_kept = id;
}

static void free_extent(Objects *objects, uint64_t address) {
    uint32_t at = extent_after(objects, address);
    if (at == objects->taken.count) return;
    Extent *slot = &objects->taken.items[at];
    memmove(slot, slot + 1, (--objects->taken.count - at) * sizeof *slot);
}

void object_end(Machine *m, ObjectId id) {
    Allocation *old = object_at(m, id);
    if (old->object.size) free_extent(&m->objects, old->object.address);
    old->is_dead = true;
    old->is_dormant = false;
    old->pages.count = 0;
    old->page_index = (IntMap){0};
}

void objects_release(Machine *m, uint32_t count) {
    Objects *objects = &m->objects;
    while (objects->stack.count > count) {
        ObjectId id = objects->stack.items[--objects->stack.count];
        object_end(m, id);
        if (id == objects->all.count && id > objects->last_kept && id > OBJECTS_ALWAYS_KEPT)
            objects->all.count--;
    }
}

uint64_t pointer_offset(const Machine *m, Lane pointer) {
    return flat_address(m, pointer) - object_at(m, pointer.object)->object.address;
}

int64_t pointer_signed_offset(const Machine *m, Lane pointer) {
    return bits_to_i64(bits_from_u64(NULL, m->pointer_width, pointer_offset(m, pointer)));
}

bool pointer_is_within(const Machine *m, Lane pointer, uint64_t size) {
    if (pointer.object == NO_OBJECT) return false;
    uint64_t offset = pointer_offset(m, pointer), room = object_at(m, pointer.object)->object.size;
    return offset <= room && size <= room - offset;
}

bool pointer_is_dereferenceable(const Machine *m, Lane pointer, uint64_t size) {
    return !size || (pointer_is_within(m, pointer, size) && !object_at(m, pointer.object)->is_dead);
}

bool object_is_movable(const Machine *m, ObjectId id) {
    if (id == NO_OBJECT) return false;
    const Allocation *object = object_at(m, id);
    return object_is_made(object) || object->object.is_movable ||
           (m->options->company && id > m->scenario->objects.count);
}

bool pointer_is_placed_by_run(const Machine *m, Lane pointer) { return object_is_movable(m, pointer.object); }

void address_is_seen(Machine *m, ObjectId id) {
    if (id == NO_OBJECT) return;
    if (object_at(m, id)->storage == STORAGE_LABEL) unsupported(m, "a use of a block's address as data");
    if (!object_is_movable(m, id)) return;
    m->run.saw_stack_address = true;
    /* The target may lie wherever shows a fault. */
    if (is_source(m)) doubt_value(m, placement_doubt);
}

bool pointer_is_null(Machine *m, Lane pointer) {
    if (pointer.space || !pointer_is_within(m, pointer, 0)) address_is_seen(m, pointer.object);
    return bits_is_zero(pointer.bits);
}

bool pointer_is_aligned(Machine *m, Lane pointer, uint64_t align) {
    uint64_t known = pointer_is_placed_by_run(m, pointer) ? object_at(m, pointer.object)->align : 1;
    if (align > known && pointer.bits.word % known == 0) address_is_seen(m, pointer.object);
    return pointer.bits.word % align == 0;
}

bool null_is_valid(const Machine *m) {
    return m->frames.count && attrs_have(&running_function(m)->global.attrs, ATTR_NULL_POINTER_IS_VALID);
}

void doubt_if_null_is_valid(Machine *m, Lane pointer) {
    if (pointer.object != NO_OBJECT || !null_is_valid(m)) return;
    if (m->scenario->starts_program)
        unsupported(m, "a pointer without provenance under null_pointer_is_valid");
    if (obstacle(&m->objects, flat_address(m, pointer), 1)) doubt_value(m, provenance_doubt);
}

void doubt_bad_access(Machine *m, Lane pointer) {
    doubt_if_null_is_valid(m, pointer);
    const Allocation *object = pointer.object ? object_at(m, pointer.object) : NULL;
    bool is_in_an_object = obstacle(&m->objects, flat_address(m, pointer), 1);
    bool source_guessed = is_target(m) && m->options->leader->followed_a_guess;
    if (is_guessed(m, pointer.basis) ? object || is_in_an_object : source_guessed && is_in_an_object)
        rely_on(m, provenance_doubt);
    if (object && object->is_promised && object->object.is_freed)
        doubt_rest(m, "an object that is dereferenceable, and is freed later");
}

const char *object_name(Machine *m, ObjectId id) {
    const Value *origin = object_at(m, id)->origin;
    return origin ? name_of(m, origin) : "its object";
}
