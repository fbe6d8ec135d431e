#include "semantics/interpreter/view.h"

#include "semantics/interpreter/collect.h"
#include "semantics/interpreter/memory.h"

Pointee pointee_of(const Machine *m, ObjectId id, uint32_t basis) {
    Pointee pointee = {.is_guessed = is_guessed(m, basis)};
    if (id == NO_OBJECT) return pointee;
    const Allocation *object = object_at(m, id);
    pointee.origin = object->origin;
    pointee.address = object->object.address;
    pointee.size = object->object.size;
    pointee.is_made = object_is_made(object);
    pointee.is_paired = id <= m->scenario->objects.count;
    /* In a later life it may stand for another object of the other side. */
    pointee.had_escaped = object->escaped && object->lives <= 1;
    return pointee;
}

Note note_of_lane(const Machine *m, Lane lane) {
    return (Note){.pointee = pointee_of(m, lane.object, lane.basis),
                  .offset = lane.object ? pointer_offset(m, lane) : 0,
                  .doubt = lane.doubt};
}

SeenByte see_cell(Use *use, Cell cell, uint64_t offset) {
    if (cell.varying && content_is_plain_undef(cell.stored)) {
        cell.undef |= cell.varying;
        cell.varying = 0;
    }
    if (cell.is_odd && !cell.doubt) cell.doubt = "unsupported: where the spare bits of a stored integer lie";
    bool varies = cell.varying;
    cell = cell_resolve(use, cell, UINT8_MAX);
    Note note = {.pointee = pointee_of(use->m, cell.byte.object, cell.basis),
                 .undef = cell.undef,
                 .is_initial = !cell.is_written,
                 .varies = varies,
                 .doubt = cell.doubt};
    return (SeenByte){offset, cell.byte, note, cell.origin};
}

static bool look_at_copy(Machine *m, const Contract *contract, const Attr *by_value, Content pointer,
                         Passed *passed) {
    uint64_t size = layout_alloc_size(m->layout, by_value->type);
    if (!content_require_defined(m, &pointer, "byval copy through")) return false;
    if (pointer.lanes[0].object && !(contract_access(contract, MEMORY_ARGUMENTS) & ACCESS_READ) &&
        !(access_allowed_here(m, pointer.lanes[0]) & ACCESS_READ))
        doubt_rest(m, "a byval copy that the callee may not read");
    const Cell *cells = load_cells(m, "byval copy", pointer.lanes[0], size, WRITER_PLAIN);
    if (!cells) return false;
    Use use = {.m = m};
    passed->is_by_value = true;
    for (uint64_t i = 0; i < size; i++) VEC_PUSH(m->results, &passed->copy, see_cell(&use, cells[i], i));
    return true;
}

/* Only the target needs a second look: the notes say where the source varies. */
static void note_what_varies(Machine *m, Content content, Datum seen, Note *notes) {
    m->is_second_use = true;
    Datum again = content_use(m, content);
    m->is_second_use = false;
    for (uint32_t i = 0; i < seen.count; i++)
        notes[i].undef = again.lanes[i].state != seen.lanes[i].state ||
                         !bits_equal(again.lanes[i].bits, seen.lanes[i].bits);
}

bool look_at_argument(Machine *m, Happening *happening, Content content) {
    uint32_t index = happening->arguments.count;
    Passed *passed = &happening->scene->passed[index];
    const Attr *by_value = contract_find(&happening->scene->contract, index, ATTR_BYVAL);
    if (by_value && !look_at_copy(m, &happening->scene->contract, by_value, content, passed)) return false;
    bool stays_undef = content_is_plain_undef(&content) && !is_target(m);
    Copier copier = {.to = m->results};
    Datum seen = copy_datum(&copier, stays_undef ? datum_of(content) : content_use(m, content));
    arena_free(&copier.scratch);
    passed->notes = NEW_ARRAY(m->results, Note, seen.count);
    for (uint32_t i = 0; i < seen.count; i++) {
        passed->notes[i] = note_of_lane(m, seen.lanes[i]);
        passed->notes[i].varies = content.lanes[i].state == LANE_UNDEF;
        passed->notes[i].undef = stays_undef && passed->notes[i].varies;
        object_keep(m, seen.lanes[i].object);
    }
    if (content.recipe && is_target(m)) note_what_varies(m, content, seen, passed->notes);
    VEC_PUSH(m->results, &happening->arguments, seen);
    return !m->has_stopped;
}

static bool reads(const Route *route, ObjectId id) {
    return route->pointer.object == id && route->access & ACCESS_READ;
}

static bool is_visible(Machine *m, const Scene *scene, ObjectId id, uint64_t offset) {
    FOR_EACH (route, &scene->routes)
        if (reads(route, id) && can_read(m, route->pointer, offset)) return true;
    return false;
}

static bool is_initialized_here(const Machine *m, uint32_t first) {
    FOR_EACH_BASIS(basis, m, first)
    if (basis->initializes) return true;
    return false;
}

static void note_routes(Machine *m, const Scene *scene, SeenObject *seen) {
    bool is_found_by_itself = false;
    FOR_EACH (route, &scene->routes) {
        if (!reads(route, seen->object)) continue;
        seen->is_shielded &= !is_noalias_based(m, route->pointer.basis);
        seen->hides_unwritten &= is_initialized_here(m, route->pointer.basis);
        is_found_by_itself |= route->argument == BY_ITSELF && !object_at(m, seen->object)->is_watched;
        const Attr *initializes = route->argument == BY_ITSELF
                                      ? NULL
                                      : contract_find(&scene->contract, route->argument, ATTR_INITIALIZES);
        for (uint32_t i = 0; initializes && i < initializes->ranges.count; i++) {
            uint64_t low = (uint64_t)bits_to_i64(initializes->ranges.items[i].low);
            uint64_t high = (uint64_t)bits_to_i64(initializes->ranges.items[i].high);
            VEC_PUSH(m->results, &seen->hidden, (Stretch){seen->object, route->offset + low, high - low});
        }
    }
    if (is_found_by_itself) seen->hidden.count = 0;
}

static void look_at_object(Machine *m, Scene *scene, ObjectId id, Use *use) {
    SeenObject seen = {.object = id,
                       .pointee = pointee_of(m, id, NO_BASIS),
                       .fill = object_at(m, id)->fill,
                       .is_shielded = true,
                       .hides_unwritten = true};
    note_routes(m, scene, &seen);
    PlacedCells written = written_cells(m, id);
    if (!spend(m, written.count)) return;
    FOR_EACH (placed, &written) {
        SeenByte byte = {.offset = placed->offset, .byte.poison = UINT8_MAX};
        if (is_visible(m, scene, id, placed->offset)) byte = see_cell(use, *placed->cell, placed->offset);
        byte.origin = NULL;
        VEC_PUSH(m->results, &seen.written, byte);
    }
    VEC_PUSH(m->results, &scene->view, seen);
}

void look_at_reach(Machine *m, Happening *happening) {
    Scene *scene = happening->scene;
    bool *is_seen = NEW_ARRAY(&m->heap, bool, m->objects.all.count + 1);
    Use use = {.m = m};
    FOR_EACH (route, &scene->routes) {
        ObjectId id = route->pointer.object;
        if (is_seen[id] || !reads(route, id)) continue;
        is_seen[id] = true;
        look_at_object(m, scene, id, &use);
    }
}

static uint64_t hash_of_byte(const SeenByte *seen) {
    Byte byte = seen->byte;
    return hash_combine(hash_combine(seen->offset, byte.object),
                        (uint64_t)byte.data << 16 | (uint64_t)byte.poison << 8 | seen->note.undef);
}

/* Bytes that are as they were at first count for nothing, so that a store of the same value changes no
 * answer. */
static uint64_t hash_of_object(Machine *m, const Scene *scene, const SeenObject *seen) {
    uint64_t hash = 0;
    FOR_EACH (byte, &seen->written) {
        Cell first = filled_cell(m, seen->object, seen->fill, byte->offset);
        Cell now = {.byte = byte->byte, .undef = byte->note.undef};
        if (!cell_is_same(&first, &now) && !stretches_hold(&seen->hidden, seen->object, byte->offset) &&
            is_visible(m, scene, seen->object, byte->offset))
            hash += hash_combine(seen->object, hash_of_byte(byte));
    }
    return hash;
}

uint64_t hash_of_question(Machine *m, const Happening *happening) {
    const Scene *scene = happening->scene;
    const Value *callee = call_callee(happening->inst);
    Str name = callee->kind == VALUE_INLINE_ASM ? ((const InlineAsm *)callee)->code : happening->callee;
    uint64_t hash = name.size ? hash_bytes(name.data, name.size) : scene->address.bits.word;
    hash = hash_combine(hash_combine(hash, happening->inst->value.type->id),
                        pair_key(scene->epochs.other, scene->epochs.inaccessible));
    for (uint32_t i = 0; i < happening->arguments.count; i++) {
        Datum datum = happening->arguments.items[i];
        FOR_EACH (byte, &scene->passed[i].copy) hash = hash_combine(hash, hash_of_byte(byte));
        for (uint32_t lane = 0; !scene->passed[i].is_by_value && lane < datum.count; lane++)
            hash = hash_combine(hash_combine(hash, bits_hash(datum.lanes[lane].bits)),
                                pair_key(datum.lanes[lane].state, datum.lanes[lane].object));
    }
    FOR_EACH (seen, &scene->view) hash += hash_of_object(m, scene, seen);
    return hash;
}
