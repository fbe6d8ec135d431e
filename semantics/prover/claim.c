#include "semantics/prover/claim.h"

typedef struct {
    Arena *arena;
    Encoding *encoding;
    World *world;
    Model *model;
    Scenario *scenario;
    IntMap objects; /* from the encoder's numbers to the scenario's */
} Reader;

static uint64_t number(Reader *r, Term term) { return model_value(r->model, term).word; }

static void add_object(Reader *r, uint64_t id, Object object) {
    VEC_PUSH(r->arena, &r->scenario->objects, object);
    intmap_put(r->arena, &r->objects, id, r->scenario->objects.count);
}

static void read_object(Reader *r, uint64_t id) {
    if (!id || id >= FIRST_STACK_OBJECT || intmap_get(&r->objects, id)) return;
    Term term = term_u64(r->world->terms, OBJECT_WIDTH, id);
    const KnownObject *global = world_known_object(r->world, term);
    if (global && global->origin->kind == VALUE_BLOCK) return;
    Extent extent = world_extent(r->world, term);
    Object object = {.address = number(r, extent.address),
                     .size = number(r, extent.size),
                     .is_read_only = number(r, extent.is_read_only),
                     .global = global ? global->origin->name : (Str){0},
                     .is_freed = number(r, extent.is_freed)};
    add_object(r, id, object);
}

/* An object that was never placed is never accessed, so an empty one stands for it. */
static ObjectId provenance(Reader *r, SymLane lane) {
    uint64_t id = lane.object.id ? number(r, lane.object) : 0;
    if (id > r->world->globals.count && id < FIRST_STACK_OBJECT && !intmap_get(&r->objects, id))
        add_object(r, id, (Object){.address = 1});
    return (ObjectId)intmap_get(&r->objects, id);
}

static Lane read_lane(Reader *r, SymLane lane) {
    return (Lane){.state = number(r, lane.poison) ? LANE_POISON : LANE_DEFINED,
                  .object = provenance(r, lane),
                  .bits = bits_copy(r->arena, model_value(r->model, lane.bits))};
}

static void read_arguments(Reader *r) {
    const World *world = r->world;
    for (uint32_t i = 0; i + 1 < world->first_inputs.count; i++) {
        uint32_t first = world->first_inputs.items[i], count = world->first_inputs.items[i + 1] - first;
        Datum argument = {NEW_ARRAY(r->arena, Lane, count), count};
        for (uint32_t j = 0; j < count; j++) {
            const InputLane *input = &world->inputs.items[first + j];
            Lane *lane = &argument.lanes[j];
            *lane = read_lane(r, input->plain);
            if (lane->state == LANE_DEFINED && number(r, input->is_undef)) lane->state = LANE_UNDEF;
            if (lane->state != LANE_DEFINED) lane->object = NO_OBJECT;
        }
        VEC_PUSH(r->arena, &r->scenario->arguments, argument);
    }
}

/* False for a place outside every object. */
static bool read_byte(Reader *r, Place place, SymLane lane, PlacedByte *byte) {
    byte->object = (ObjectId)intmap_get(&r->objects, number(r, place.object));
    if (!byte->object) return false;
    Object object = r->scenario->objects.items[byte->object - 1];
    byte->offset = number(r, place.address) - object.address;
    uint8_t poison = (uint8_t)number(r, term_sext(r->world->terms, lane.poison, 8));
    byte->byte = (Byte){(uint8_t)number(r, lane.bits), poison, provenance(r, lane)};
    return byte->offset < object.size;
}

static uint64_t byte_key(Reader *r, Place place) {
    return hash_combine(number(r, place.object), number(r, place.address));
}

/* Only the bytes whose provenance was asked for have any, so that the rest show as plain data. */
static void read_memory(Reader *r) {
    IntMap seen = {0}, of_pointers = {0};
    FOR_EACH (place, &r->world->pointer_reads) intmap_put(r->arena, &of_pointers, byte_key(r, *place), true);
    for (uint32_t i = 0, count = r->world->initial_reads.count; i < count; i++) {
        Place place = r->world->initial_reads.items[i];
        uint64_t key = byte_key(r, place);
        if (intmap_get(&seen, key)) continue;
        intmap_put(r->arena, &seen, key, true);
        SymLane lane = world_initial_byte(r->world, place);
        if (r->world->has_partly_poison_bytes) lane.poison = world_initial_poison_mask(r->world, place);
        if (!intmap_get(&of_pointers, key)) lane.object = NO_TERM;
        PlacedByte byte;
        if (read_byte(r, place, lane, &byte)) VEC_PUSH(r->arena, &r->scenario->memory, byte);
    }
}

static void read_hints(Reader *r, Choices *hints) {
    FOR_EACH (choice, &r->world->choices) {
        Marks marks = term_marks(r->world->terms, choice->variable);
        if (!(marks & MARK_TARGET)) continue;
        Choice hint = {choice->family == FAMILY_FIXED ? CHOICE_FIXED : CHOICE_UNDEF, choice->origin,
                       choice->lane, bits_copy(r->arena, model_value(r->model, choice->variable))};
        VEC_PUSH(r->arena, hints, hint);
        if (choice->family < FAMILY_FIRST_ARGUMENT) continue;
        hint.value = bits_copy(r->arena, model_value(r->model, choice->usual));
        VEC_PUSH(r->arena, hints, hint);
    }
    FOR_EACH (slot, &r->world->slots)
        VEC_PUSH(r->arena, hints,
                 (Choice){CHOICE_STACK_ADDRESS, slot->origin, 0, model_value(r->model, slot->address)});
}

static SymLane seen_through(Reader *r, const Substitution *look, SymLane lane) {
    Term parts[] = {lane.bits, lane.poison, lane.object};
    if (look->count) term_substitute(r->world->terms, look, MARK_OPEN, parts, COUNT_OF(parts));
    return (SymLane){parts[0], parts[1], parts[2]};
}

static Place probe_through(Reader *r, const Substitution *look) {
    SymLane place = seen_through(
        r, look, (SymLane){.bits = r->encoding->probe.address, .object = r->encoding->probe.object});
    return (Place){place.object, place.bits};
}

static Observation read_observation(Reader *r, const Substitution *look) {
    const Behaviour *target = &r->encoding->sides[SIDE_TARGET];
    Observation seen = {.result = {NEW_ARRAY(r->arena, Lane, target->result.count), target->result.count}};
    for (uint32_t i = 0; i < seen.result.count; i++)
        seen.result.lanes[i] = read_lane(r, seen_through(r, look, target->result.lanes[i]));
    PlacedByte byte;
    if (r->encoding->probe.object.id &&
        read_byte(r, probe_through(r, look), seen_through(r, look, target->byte), &byte))
        VEC_PUSH(r->arena, &seen.written, byte);
    return seen;
}

Claim claim_of(Arena *arena, Encoding *encoding, const Finding *finding) {
    Claim claim = {.looks = finding->looks_twice ? 2 : 1};
    Reader r = {arena, encoding, &encoding->world, finding->answer.model, &claim.scenario, {0}};
    for (uint32_t i = 0, count = r.world->input_objects.count; i < count; i++)
        read_object(&r, number(&r, r.world->input_objects.items[i]));
    for (uint32_t id = 1; id <= r.world->globals.count; id++) read_object(&r, id);
    if (finding->looks_twice && encoding->probe.object.id) {
        Place again = probe_through(&r, &finding->second_look);
        VEC_PUSH(r.world->arena, &r.world->initial_reads, again);
        VEC_PUSH(r.world->arena, &r.world->pointer_reads, again);
    }
    read_arguments(&r);
    read_memory(&r);
    read_hints(&r, &claim.hints);
    const Behaviour *target = &encoding->sides[SIDE_TARGET];
    claim.ending = number(&r, target->undefined) ? END_UNDEFINED
                   : number(&r, target->trap)    ? END_TRAP
                                                 : END_RETURN;
    if (claim.ending != END_RETURN) return claim;
    claim.seen[0] = read_observation(&r, &(Substitution){0});
    if (finding->looks_twice) claim.seen[1] = read_observation(&r, &finding->second_look);
    return claim;
}
