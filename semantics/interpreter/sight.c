#include "semantics/interpreter/sight.h"

#include "semantics/interpreter/collect.h"
#include "semantics/interpreter/likeness.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/view.h"

#include <stdlib.h>

typedef struct {
    Machine *m;
    const Happening *source, *target;
    Use use;
    Fault fault;
    VEC(ObjectId) moved; /* the source's objects that the target has elsewhere */
} Sight;

/* What is seen through pointers that may be paired wrongly shows nothing. */
static void offer(Sight *sight, Fault fault) {
    const Fault *kept = &sight->fault;
    if (!fault.gap.bits) return;
    bool replaces = !kept->gap.bits;
    if (kept->gap.doubt)
        replaces = kept->gap.is_of_pairing ? false : !fault.gap.doubt || fault.gap.is_of_pairing;
    if (kept->gap.bits && kept->kind == CALL_MEMORY && !kept->gap.is_of_pairing)
        replaces |= fault.gap.is_of_pairing;
    if (!replaces) return;
    Copier copier = {.to = sight->m->results};
    fault.poison = copy_origin(&copier, fault.poison);
    arena_free(&copier.scratch);
    sight->fault = fault;
}

static int compare_offsets(const void *key, const void *item) {
    uint64_t offset = *(const uint64_t *)key, other = ((const SeenByte *)item)->offset;
    return (offset > other) - (offset < other);
}

static bool is_shielded(const Machine *m, ObjectId id, uint64_t offset) {
    return stretches_hold(&m->options->leader->noalias_stretches, id, offset);
}

static SeenByte source_byte(Sight *sight, const SeenObject *seen, uint64_t offset) {
    const SeenByte *written = seen->written.count ? bsearch(&offset, seen->written.items, seen->written.count,
                                                            sizeof *written, compare_offsets)
                                                  : NULL;
    if (stretches_hold(&seen->hidden, seen->object, offset) || (!written && seen->hides_unwritten) ||
        (seen->is_shielded && is_shielded(sight->m, seen->object, offset)))
        return (SeenByte){.offset = offset, .byte.poison = UINT8_MAX};
    return written ? *written
                   : see_cell(&sight->use, filled_cell(sight->m, seen->object, seen->fill, offset), offset);
}

static void offer_bytes(Sight *sight, ObjectId source_id, const SeenByte *source, ObjectId target_id,
                        const SeenByte *target) {
    offer(sight, (Fault){.gap = byte_gap(source->byte, &source->note, target->byte, &target->note),
                         .kind = CALL_MEMORY,
                         .source_byte = {source_id, source->offset, source->byte},
                         .target_byte = {target_id, target->offset, target->byte},
                         .poison = target->byte.poison ? target->origin : NULL});
}

static void compare_byte(Sight *sight, const SeenObject *seen, uint64_t offset, ObjectId id, uint64_t at) {
    SeenByte source = source_byte(sight, seen, offset);
    /* Memory that stands in for an alloca may hold poison where that held undef. */
    if (source.byte.poison == UINT8_MAX || (id != seen->object && source.note.undef == UINT8_MAX)) return;
    SeenByte target = see_cell(&sight->use, peek_cell(sight->m, id, at), at);
    if (!sight->source->inst->call && source.note.is_initial && !target.note.is_initial && !target.note.doubt)
        target.note.doubt = "unsupported: a store that may have moved ahead of a release";
    offer_bytes(sight, seen->object, &source, id, &target);
}

static const SeenObject *find_seen(const Scene *scene, ObjectId id) {
    FOR_EACH (seen, &scene->view)
        if (seen->object == id) return seen;
    return NULL;
}

static Access access_by(const Scene *scene, uint32_t argument, ObjectId id) {
    Access access = ACCESS_NONE;
    FOR_EACH (route, &scene->routes)
        if (route->argument == argument && route->pointer.object == id) access |= route->access;
    return access;
}

/* Whether the callee could tell, by a pointer of its own, that its argument now lies in these bytes. */
static bool is_within_reach(const Sight *sight, Access through_argument, Stretch stretch) {
    const Scene *scene = sight->source->scene;
    if (stretch.object > sight->m->scenario->objects.count) return false;
    Access by_itself = access_by(scene, BY_ITSELF, stretch.object);
    if (!by_itself || !through_argument || !((by_itself | through_argument) & ACCESS_WRITE)) return false;
    const SeenObject *seen = find_seen(scene, stretch.object);
    if (seen && !seen->is_shielded) return true;
    for (uint64_t i = 0; i < stretch.size; i++)
        if (!is_shielded(sight->m, stretch.object, stretch.start + i)) return true;
    return false;
}

static bool is_passed_twice(const Happening *happening, uint32_t argument) {
    ObjectId id = happening->arguments.items[argument].lanes[0].object;
    FOR_EACH (route, &happening->scene->routes)
        if (route->pointer.object == id && route->argument != argument) return true;
    return false;
}

/* The target passes other memory in place of a private object. */
static void compare_moved(Sight *sight, uint32_t argument, Fault fault) {
    Machine *m = sight->m;
    const Note *note = sight->source->scene->passed[argument].notes;
    ObjectId id = sight->source->arguments.items[argument].lanes[0].object;
    Lane start = moved_by(sight->target->arguments.items[argument].lanes[0], -note->offset);
    Access access = access_by(sight->source->scene, argument, id);
    if (!note->pointee.is_made || is_passed_twice(sight->source, argument)) {
        fault.gap = pairing_gap(&note->pointee, &sight->target->scene->passed[argument].notes->pointee);
        offer(sight, fault);
        return;
    }
    VEC_PUSH(&m->heap, &sight->moved, id);
    if (!access || !afford_bytes(m, note->pointee.size)) return;
    if (!pointer_is_dereferenceable(m, start, note->pointee.size) ||
        is_within_reach(sight, access,
                        (Stretch){start.object, pointer_offset(m, start), note->pointee.size})) {
        if (fault.gap.is_of_pairing) fault.gap = (Gap){.bits = fault.gap.bits};
        offer(sight, fault);
        return;
    }
    const SeenObject *seen = find_seen(sight->source->scene, id);
    for (uint64_t i = 0; seen && i < note->pointee.size; i++)
        compare_byte(sight, seen, i, start.object, pointer_offset(m, start) + i);
}

static void compare_argument(Sight *sight, uint32_t argument) {
    const Passed *source = &sight->source->scene->passed[argument],
                 *target = &sight->target->scene->passed[argument];
    Datum a = sight->source->arguments.items[argument], b = sight->target->arguments.items[argument];
    for (uint32_t i = 0; i < source->copy.count; i++) {
        SeenByte first = source->copy.items[i], second = target->copy.items[i];
        first.offset += source->notes->offset;
        second.offset += target->notes->offset;
        if (!(contract_access(&sight->source->scene->contract, MEMORY_ARGUMENTS) & ACCESS_READ))
            first.note.doubt = "unsupported: a byval copy that the callee may not read";
        offer_bytes(sight, a.lanes[0].object, &first, b.lanes[0].object, &second);
    }
    for (uint32_t lane = 0; !source->is_by_value && lane < a.count; lane++) {
        Fault fault = {.gap =
                           lane_gap(a.lanes[lane], &source->notes[lane], b.lanes[lane], &target->notes[lane]),
                       .kind = CALL_ARGUMENT,
                       .argument = argument,
                       .lane = lane,
                       .poison = is_poison(b.lanes[lane]) ? b.lanes[lane].origin : NULL};
        if (fault.gap.bits && source->is_movable && b.lanes[lane].object)
            compare_moved(sight, argument, fault);
        else
            offer(sight, fault);
    }
}

static void compare_object(Sight *sight, const SeenObject *seen) {
    Machine *m = sight->m;
    ObjectId id = seen->object;
    if (!seen->pointee.is_paired || object_at(m, id)->storage == STORAGE_UNMADE) {
        if (seen->pointee.is_made)
            offer(sight, (Fault){.gap = pairing_gap(&seen->pointee, &(Pointee){0}), .kind = CALL_MEMORY});
        return;
    }
    const Allocation *object = object_at(m, id);
    uint64_t size = object->is_dead ? 0 : object->object.size;
    if (size < seen->pointee.size) {
        Fault fault = {
            .gap.bits = UINT8_MAX, .kind = CALL_MEMORY, .differs_in_freeing = object->object.is_freed};
        fault.source_byte = (PlacedByte){id, size, source_byte(sight, seen, size).byte};
        fault.target_byte = (PlacedByte){id, size, {.poison = UINT8_MAX}};
        offer(sight, fault);
        return;
    }
    PlacedCells written = written_cells(m, id);
    if (!spend(m, written.count + seen->written.count)) return;
    if (object->fill != seen->fill && seen->fill != FILL_UNDEF && afford_bytes(m, seen->pointee.size))
        for (uint64_t i = 0; i < seen->pointee.size; i++) compare_byte(sight, seen, i, id, i);
    FOR_EACH (byte, &seen->written) compare_byte(sight, seen, byte->offset, id, byte->offset);
    FOR_EACH (placed, &written)
        if (placed->offset < seen->pointee.size &&
            !(seen->written.count && bsearch(&placed->offset, seen->written.items, seen->written.count,
                                             sizeof(SeenByte), compare_offsets)))
            compare_byte(sight, seen, placed->offset, id, placed->offset);
}

static bool has_moved(const Sight *sight, ObjectId id) {
    FOR_EACH (moved, &sight->moved)
        if (*moved == id) return true;
    return false;
}

/* The callee may write all of an argument's object, whether or not it may read it. */
static void compare_room(Sight *sight, const Route *route) {
    ObjectId id = route->pointer.object;
    const Pointee *pointee = &sight->source->scene->passed[route->argument].notes[route->lane].pointee;
    if (!pointee->is_paired ||
        sight->target->arguments.items[route->argument].lanes[route->lane].object != id)
        return;
    const Allocation *object = object_at(sight->m, id);
    uint64_t size = object->is_dead ? 0 : object->object.size;
    if (size >= pointee->size) return;
    offer(sight, (Fault){.gap.bits = UINT8_MAX,
                         .kind = CALL_MEMORY,
                         .differs_in_freeing = object->object.is_freed,
                         .source_byte = {.object = id, .offset = size},
                         .target_byte = {id, size, {.poison = UINT8_MAX}}});
}

static bool has_alias_metadata(const Instruction *inst) {
    return attachments_find(&inst->metadata, STR("noalias")) ||
           attachments_find(&inst->metadata, STR("tbaa")) ||
           attachments_find(&inst->metadata, STR("alias.scope"));
}

Fault compare_sights(Machine *m, const Happening *source, const Happening *target) {
    Sight sight = {.m = m, .source = source, .target = target, .use.m = m};
    for (uint32_t i = 0; i < source->arguments.count; i++) compare_argument(&sight, i);
    if (sight.fault.gap.bits) return sight.fault;
    FOR_EACH (seen, &source->scene->view)
        if (!has_moved(&sight, seen->object)) compare_object(&sight, seen);
    FOR_EACH (route, &source->scene->routes)
        if (route->argument != BY_ITSELF && route->access & ACCESS_WRITE) compare_room(&sight, route);
    /* The store that the target moved before the call may be one that the metadata parts from it. */
    if (sight.fault.gap.bits && !sight.fault.gap.doubt && has_alias_metadata(source->inst))
        sight.fault.gap.doubt = "unsupported: alias metadata on a call";
    return sight.fault;
}
