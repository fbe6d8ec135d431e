/* semantics/prover/deed.c: reads from a model what the outside world does. */
#include "semantics/prover/reader.h"

static uint32_t acts_of(uint64_t licences) {
    static const struct {
        Licence licence;
        Act act;
    } rows[] = {
        {MAY_READ, ACT_READS},
        {MAY_WRITE, ACT_WRITES},
        {MAY_FREE, ACT_FREES},
        {MAY_KEEP_ADDRESS, ACT_KEEPS_ADDRESS},
        {MAY_KEEP_PROVENANCE, ACT_KEEPS_PROVENANCE},
        {MAY_READ_INACCESSIBLE, ACT_READS_INACCESSIBLE},
        {MAY_WRITE_INACCESSIBLE, ACT_WRITES_INACCESSIBLE},
        {MAY_SYNCHRONIZE, ACT_SYNCHRONIZES},
        {MAY_CALL_BACK, ACT_CALLS_BACK},
    };
    uint32_t acts = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (licences & rows[i].licence) acts |= rows[i].act;
    return acts;
}

static uint64_t byte_key(Reader *r, ForeignByte byte) {
    uint64_t object = read_number(r, byte.place.object) % (1U << BASE_WIDTH);
    return hash_combine(read_number(r, byte.key) << BASE_WIDTH | object, read_number(r, byte.place.address));
}

typedef VEC(PlacedByte) Bytes;

/* Sorts them by key. Only those whose provenance was asked for have any, so that the rest show as plain data.
 */
static IntMap read_bytes(Reader *r) {
    IntMap seen = {0}, of_pointers = {0}, by_key = {0};
    uint32_t count = r->world->foreign_bytes.count;
    FOR_EACH (byte, &r->world->foreign_bytes)
        if (byte->is_pointer) intmap_put(r->arena, &of_pointers, byte_key(r, *byte), true);
    for (uint32_t i = 0; i < count; i++) {
        ForeignByte foreign = r->world->foreign_bytes.items[i];
        uint64_t key = byte_key(r, foreign);
        if (intmap_get(&seen, key) || (foreign.call && !read_number(r, foreign.call->reached))) continue;
        const KnownObject *local = world_known_object(
            r->world, term_constant(r->world->terms, model_value(r->model, foreign.place.object)));
        bool is_new = local && local->filler == foreign.call;
        if (foreign.call && !is_new && !read_number(r, encoding_is_written(r->encoding, foreign))) continue;
        intmap_put(r->arena, &seen, key, true);
        foreign.is_pointer = intmap_get(&of_pointers, key);
        PlacedByte byte;
        if (!read_byte(r, foreign.place, encoding_foreign_byte(r->encoding, foreign), &byte)) continue;
        Bytes *bytes = intmap_get_pointer(&by_key, read_number(r, foreign.key));
        if (!bytes)
            intmap_put_pointer(r->arena, &by_key, read_number(r, foreign.key), bytes = NEW(r->arena, Bytes));
        VEC_PUSH(r->arena, bytes, byte);
    }
    return by_key;
}

static void read_exception(Reader *r, Deed *deed, Term key) {
    World *world = r->world;
    deed->exception =
        read_number(r, world_apply(world, GIVES_EXCEPTION, world->pointer_width, key, NO_TERM, NO_TERM));
    FOR_EACH (catching, &r->encoding->catchings)
        if (read_number(r, catching->exception) == deed->exception && read_number(r, catching->takes))
            VEC_PUSH(r->arena, &deed->catchers, catching->catcher);
}

/* Only the acts that the target forbids matter. */
static void read_acts(Reader *r, Deed *deed, uint64_t key) {
    FOR_EACH (call, &r->encoding->sides[SIDE_TARGET].calls) {
        if (read_number(r, (*call)->key) != key || !read_number(r, (*call)->reached)) continue;
        deed->acts |= acts_of(read_number(r, (*call)->faults));
        for (uint32_t i = 0; i < (*call)->arguments.count; i++) {
            if (i == deed->argument_acts.count) VEC_PUSH(r->arena, &deed->argument_acts, 0);
            deed->argument_acts.items[i] |= acts_of(read_number(r, (*call)->arguments.items[i].faults));
        }
    }
}

static Deed read_deed(Reader *r, const SymCall *call, const IntMap *bytes) {
    uint64_t key = read_number(r, call->key);
    Deed deed = {.site = call->is_closed ? call->inst : NULL,
                 .event = call->is_closed ? 0 : (uint32_t)key - 1};
    deed.fate = read_number(r, call->unwinds) ? FATE_UNWINDS
                : read_number(r, call->stays) ? FATE_NEVER_RETURNS
                                              : FATE_RETURNS;
    deed.result = read_datum(r, call->result);
    if (deed.fate == FATE_UNWINDS) read_exception(r, &deed, call->key);
    read_acts(r, &deed, key);
    const Bytes *writes = intmap_get_pointer(bytes, key);
    for (uint32_t i = 0; writes && i < writes->count; i++) VEC_PUSH(r->arena, &deed.writes, writes->items[i]);
    IntMap freed = {0};
    FOR_EACH (freeing, &r->encoding->freeings) {
        ObjectId object = freeing->call == call && read_number(r, freeing->frees)
                              ? read_provenance(r, freeing->object)
                              : NO_OBJECT;
        if (!object || intmap_get(&freed, object)) continue;
        intmap_put(r->arena, &freed, object, true);
        VEC_PUSH(r->arena, &deed.frees, object);
    }
    return deed;
}

static void read_variadic_arguments(Reader *r) {
    enum { MOST_ARGUMENTS = 64 };
    FOR_EACH (read, &r->encoding->variadic_reads) {
        uint64_t position = read_number(r, read->position);
        if (!read_number(r, read->reached) || position >= MOST_ARGUMENTS) continue;
        while (r->scenario->variadic_arguments.count <= position)
            VEC_PUSH(r->arena, &r->scenario->variadic_arguments, (Datum){0});
        r->scenario->variadic_arguments.items[position] = read_datum(r, read->value);
    }
}

void read_outside_world(Reader *r) {
    IntMap bytes = read_bytes(r), events = {0};
    const Bytes *initial = intmap_get_pointer(&bytes, 0);
    for (uint32_t i = 0; initial && i < initial->count; i++)
        if (!r->scenario->objects.items[initial->items[i].object - 1].makers[SIDE_SOURCE])
            VEC_PUSH(r->arena, &r->scenario->memory, initial->items[i]);
    for (Side side = 0; side < SIDE_COUNT; side++)
        FOR_EACH (each, &r->encoding->sides[side].calls) {
            const SymCall *call = *each;
            if (call->matches.items[0].call != call || call->is_made_by_the_model ||
                !read_number(r, call->reached))
                continue;
            if (!call->is_closed && intmap_get(&events, read_number(r, call->key))) continue;
            intmap_put(r->arena, &events, read_number(r, call->key), true);
            VEC_PUSH(r->arena, &r->scenario->deeds, read_deed(r, call, &bytes));
        }
    read_variadic_arguments(r);
    for (uint32_t i = 0; i < APERTURE_COUNT && r->world->apertures[i].id; i++)
        r->scenario->apertures[i] = (uint32_t)read_number(r, r->world->apertures[i]);
}
