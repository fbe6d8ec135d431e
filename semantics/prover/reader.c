#include "semantics/prover/reader.h"

uint64_t read_number(Reader *r, Term term) { return model_value(r->model, term).word; }

static uint64_t base_of(Reader *r, Term object) { return read_number(r, object) % (1U << BASE_WIDTH); }

static void add_object(Reader *r, uint64_t base, Object object) {
    VEC_PUSH(r->arena, &r->scenario->objects, object);
    intmap_put(r->arena, &r->objects, base, r->scenario->objects.count);
}

static void read_input_object(Reader *r, uint64_t id) {
    if (!id || id >= FIRST_LOCAL_OBJECT || intmap_get(&r->objects, id)) return;
    World *world = r->world;
    Term term = term_u64(world->terms, OBJECT_WIDTH, id), number = object_number(world->terms, term);
    const KnownObject *global = world_known_object(world, term);
    if (global && global->origin->kind == VALUE_BLOCK) return;
    Extent extent = world_extent(world, SIDE_SOURCE, term);
    Object object = {.address = read_number(r, extent.address), .size = read_number(r, extent.size)};
    object.is_read_only = read_number(r, extent.is_read_only);
    if (global) {
        object.global = global->origin->name;
    } else {
        object.is_freed = read_number(r, world_ask(world, GIVES_FREED, number));
        object.is_on_heap =
            r->encoding->is_approximate && read_number(r, world_ask(world, GIVES_ON_HEAP, number));
    }
    add_object(r, id, object);
}

void read_objects(Reader *r) {
    const World *world = r->world;
    for (uint32_t i = 0, count = world->input_objects.count; i < count; i++)
        read_input_object(r, read_number(r, world->input_objects.items[i]));
    for (uint32_t id = 1; id <= world->globals.count; id++) read_input_object(r, id);
    FOR_EACH (local, &world->locals) {
        if (!r->encoding->is_approximate ||
            term_is_true(world->terms, object_is_sealed(world->terms, local->id)))
            continue;
        Object object = {.address = read_number(r, local->address),
                         .makers = {local->makers[SIDE_SOURCE], local->makers[SIDE_TARGET]}};
        object.size = read_number(r, local->size[SIDE_SOURCE]);
        object.is_on_heap = term_is_false(world->terms, object_is_on_stack(world->terms, local->id));
        add_object(r, base_of(r, local->id), object);
    }
}

/* An object that was never placed is never accessed, so an empty one stands for it. */
ObjectId read_provenance(Reader *r, Term object) {
    uint64_t id = object.id ? base_of(r, object) : 0;
    if (id > r->world->globals.count && id < FIRST_LOCAL_OBJECT && !intmap_get(&r->objects, id))
        add_object(r, id, (Object){.address = 1});
    return (ObjectId)intmap_get(&r->objects, id);
}

Lane read_lane(Reader *r, SymLane lane) {
    return (Lane){.state = read_number(r, lane.poison) ? LANE_POISON : LANE_DEFINED,
                  .object = read_provenance(r, lane.object),
                  .bits = bits_copy(r->arena, model_value(r->model, lane.bits))};
}

Datum read_datum(Reader *r, SymValue value) {
    Datum datum = {NEW_ARRAY(r->arena, Lane, value.count), value.count};
    for (uint32_t i = 0; i < value.count; i++) {
        datum.lanes[i] = read_lane(r, value.lanes[i]);
        if (datum.lanes[i].state != LANE_DEFINED) datum.lanes[i].object = NO_OBJECT;
    }
    return datum;
}

bool read_byte(Reader *r, Place place, SymLane lane, PlacedByte *byte) {
    byte->object = (ObjectId)intmap_get(&r->objects, base_of(r, place.object));
    if (!byte->object) return false;
    Object object = r->scenario->objects.items[byte->object - 1];
    byte->offset = read_number(r, place.address) - object.address;
    uint8_t poison = (uint8_t)read_number(r, term_sext(r->world->terms, lane.poison, 8));
    byte->byte = (Byte){(uint8_t)read_number(r, lane.bits), poison, read_provenance(r, lane.object)};
    return byte->offset < object.size;
}
