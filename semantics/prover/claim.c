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

static ObjectId object_numbered(Reader *r, uint64_t id) {
    if (!id || id >= FIRST_STACK_OBJECT) return NO_OBJECT;
    uint64_t known = intmap_get(&r->objects, id);
    if (known) return (ObjectId)known;
    Term term = term_u64(r->world->terms, OBJECT_WIDTH, id);
    const KnownObject *global = world_known_object(r->world, term);
    if (global && global->origin->kind == VALUE_BLOCK) return NO_OBJECT;
    Extent extent = world_extent(r->world, term);
    Object object = {number(r, extent.address), number(r, extent.size), number(r, extent.is_read_only),
                     global ? global->origin->name : (Str){0}};
    VEC_PUSH(r->arena, &r->scenario->objects, object);
    intmap_put(r->arena, &r->objects, id, r->scenario->objects.count);
    return r->scenario->objects.count;
}

/* An object that no pointer of the input names was never placed, so it is left out. */
static ObjectId listed_object(Reader *r, Term object) {
    return (ObjectId)intmap_get(&r->objects, number(r, object));
}

static Lane read_lane(Reader *r, SymLane lane) {
    return (Lane){.state = number(r, lane.poison) ? LANE_POISON : LANE_DEFINED,
                  .object = lane.object.id ? listed_object(r, lane.object) : NO_OBJECT,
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
    byte->object = listed_object(r, place.object);
    if (!byte->object) return false;
    const Object *object = &r->scenario->objects.items[byte->object - 1];
    byte->offset = number(r, place.address) - object->address;
    uint8_t poison = (uint8_t)number(r, term_sext(r->world->terms, lane.poison, 8));
    byte->byte = (Byte){(uint8_t)number(r, lane.bits), poison, listed_object(r, lane.object)};
    return byte->offset < object->size;
}

static void read_memory(Reader *r) {
    IntMap seen = {0};
    for (uint32_t i = 0, count = r->world->initial_reads.count; i < count; i++) {
        Place place = r->world->initial_reads.items[i];
        PlacedByte byte;
        if (!read_byte(r, place, world_initial_byte(r->world, place), &byte)) continue;
        uint64_t key = hash_combine(byte.object, byte.offset);
        if (!intmap_get(&seen, key)) VEC_PUSH(r->arena, &r->scenario->memory, byte);
        intmap_put(r->arena, &seen, key, true);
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

static Observation read_observation(Reader *r, const Substitution *look) {
    const Behaviour *target = &r->encoding->sides[SIDE_TARGET];
    Observation seen = {.result = {NEW_ARRAY(r->arena, Lane, target->result.count), target->result.count}};
    for (uint32_t i = 0; i < seen.result.count; i++)
        seen.result.lanes[i] = read_lane(r, seen_through(r, look, target->result.lanes[i]));
    Place probe = r->encoding->probe;
    if (!probe.object.id) return seen;
    SymLane place = seen_through(r, look, (SymLane){.bits = probe.address, .object = probe.object});
    PlacedByte byte;
    if (read_byte(r, (Place){place.object, place.bits}, seen_through(r, look, target->byte), &byte))
        VEC_PUSH(r->arena, &seen.written, byte);
    return seen;
}

Claim claim_of(Arena *arena, Encoding *encoding, const Finding *finding) {
    Claim claim = {.looks = finding->looks_twice ? 2 : 1};
    Reader r = {arena, encoding, &encoding->world, finding->answer.model, &claim.scenario, {0}};
    for (uint32_t i = 0, count = r.world->input_objects.count; i < count; i++)
        object_numbered(&r, number(&r, r.world->input_objects.items[i]));
    for (uint32_t id = 1; id <= r.world->globals.count; id++) object_numbered(&r, id);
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
