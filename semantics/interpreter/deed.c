#include "semantics/interpreter/deed.h"

#include "semantics/interpreter/act.h"
#include "semantics/interpreter/answer.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/reach.h"

enum { ACCESS_ACTS = ACT_READS | ACT_WRITES };

uint32_t acts_through(const Deed *deed, uint32_t argument) {
    return argument < deed->argument_acts.count ? deed->argument_acts.items[argument] : 0;
}

/* The route that a callee takes, of those that it has to one object. */
static uint32_t rank_of(const Machine *m, const Happening *happening, const Route *route, Act act) {
    if (route->argument != BY_ITSELF &&
        (acts_through(&happening->deed, route->argument) & act ||
         contract_has(&happening->scene->contract, route->argument, ATTR_NOALIAS)))
        return 4;
    if (is_noalias_based(m, route->pointer.basis)) return 3;
    return route->argument == BY_ITSELF ? 2 : 1;
}

static Lane pointer_at(const Route *route, uint64_t offset) {
    return moved_by(route->pointer, offset - route->offset);
}

static bool may_change(Machine *m, const Route *route, Act act, uint64_t offset) {
    const Allocation *object = object_at(m, route->pointer.object);
    if (object->is_dead || stretches_hold(&m->consensus->shielded, route->pointer.object, offset))
        return false;
    if (act == ACT_WRITES
            ? offset >= object->object.size || !(route->access & ACCESS_WRITE)
            : !route->may_free || (object->is_watched && !is_noalias_based(m, route->pointer.basis)))
        return false;
    Touch touch = act == ACT_WRITES ? touch_of(m, pointer_at(route, offset), 1, TOUCH_WRITE)
                                    : touch_of(m, pointer_at(route, 0), object->object.size, TOUCH_FREE);
    touch.is_stray = true;
    return !touch_conflicts(m, &touch);
}

/* NULL if the callee cannot write that byte, or free the object. */
static const Route *route_to(Machine *m, const Happening *happening, Act act, ObjectId id, uint64_t offset) {
    const Route *best = NULL;
    FOR_EACH (route, &happening->scene->routes)
        if (route->pointer.object == id && may_change(m, route, act, offset) &&
            (!best || rank_of(m, happening, route, act) > rank_of(m, happening, best, act)))
            best = route;
    return best;
}

static bool write_and_keep(Machine *m, Happening *happening, const Route *route, uint64_t offset, Cell cell) {
    VEC_PUSH(m->results, &happening->deed.writes, (PlacedByte){route->pointer.object, offset, cell.byte});
    VEC_PUSH(m->results, &happening->scene->write_routes, *route);
    return callee_writes(m, happening, route->argument, pointer_at(route, offset), cell);
}

static bool is_dead_after(const Happening *happening, const Route *route) {
    const Contract *contract = &happening->scene->contract;
    if (route->argument == BY_ITSELF) return false;
    return contract_has(contract, route->argument, ATTR_DEAD_ON_RETURN) ||
           (happening->deed.fate == FATE_UNWINDS &&
            contract_has(contract, route->argument, ATTR_DEAD_ON_UNWIND));
}

static bool do_write(Machine *m, Happening *happening, PlacedByte wish) {
    const Route *route = route_to(m, happening, ACT_WRITES, wish.object, wish.offset);
    if (!route) return !m->has_stopped;
    const Route *held = wish.byte.object ? route_to_keep(m, happening, wish.byte.object, false) : NULL;
    if (!held) wish.byte.object = NO_OBJECT;
    if (is_dead_after(happening, route)) wish.byte = (Byte){.poison = UINT8_MAX};
    Cell cell = cell_of_byte(m, wish.byte, wish.offset);
    if (held && is_noalias_based(m, held->pointer.basis)) cell.basis = held->pointer.basis;
    return write_and_keep(m, happening, route, wish.offset, cell);
}

/* A callee that returns has written what it `initializes`, even where the deed has no more to say. */
static bool do_promised_writes(Machine *m, Happening *happening, const Route *route) {
    const Attr *initializes = contract_find(&happening->scene->contract, route->argument, ATTR_INITIALIZES);
    for (uint32_t i = 0; initializes && i < initializes->ranges.count; i++) {
        uint64_t low = (uint64_t)bits_to_i64(initializes->ranges.items[i].low);
        uint64_t size = (uint64_t)bits_to_i64(initializes->ranges.items[i].high) - low;
        for (uint64_t at = 0; at < size && afford_bytes(m, at ? 0 : size); at++)
            if (!write_and_keep(m, happening, route, route->offset + low + at, (Cell){0})) return false;
    }
    return !m->has_stopped;
}

static bool do_free(Machine *m, Happening *happening, ObjectId id) {
    const Route *route = route_to(m, happening, ACT_FREES, id, 0);
    if (!route) return !m->has_stopped;
    VEC_PUSH(m->results, &happening->deed.frees, id);
    VEC_PUSH(m->results, &happening->scene->free_routes, *route);
    return callee_frees(m, happening, route->argument, pointer_at(route, 0));
}

static bool may_access_shared_memory(Machine *m, const Scene *scene) {
    for (MemoryKind kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        if (kind != MEMORY_ARGUMENTS && contract_access(&scene->contract, kind) & memory_allowed(m, kind))
            return true;
    FOR_EACH (route, &scene->routes)
        if (route->access && !is_kept_private(m, route->pointer.object)) return true;
    return false;
}

/* A callee that shares no memory cannot synchronize, nor can one that writes none free or keep anything. */
static uint32_t impossible_acts(Machine *m, const Happening *happening) {
    Access access = ACCESS_NONE;
    for (MemoryKind kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        access |= contract_access(&happening->scene->contract, kind);
    return (may_access_shared_memory(m, happening->scene) ? 0U : ACT_SYNCHRONIZES) |
           (access & ACCESS_WRITE ? 0U : ACT_FREES | ACT_KEEPS_ADDRESS | ACT_KEEPS_PROVENANCE);
}

/* The acts that the argument's object lets be done at all. Its attributes have their say later. */
static uint32_t possible_acts(Machine *m, const Happening *happening, uint32_t argument, uint32_t acts) {
    Datum datum = happening->arguments.items[argument];
    if (!datum.count || !datum.lanes[0].object || happening->scene->passed[argument].is_by_value) return 0;
    const Allocation *object = object_at(m, datum.lanes[0].object);
    if (!pointer_is_dereferenceable(m, datum.lanes[0], 1)) acts &= ~(uint32_t)ACCESS_ACTS;
    if (object->object.is_read_only ||
        stretches_hold(&m->consensus->shielded, datum.lanes[0].object, pointer_offset(m, datum.lanes[0])))
        acts &= ~(uint32_t)ACT_WRITES;
    acts &= ~impossible_acts(m, happening);
    if (object->is_dead || !object->object.is_on_heap || object->is_promised) acts &= ~(uint32_t)ACT_FREES;
    return acts;
}

static bool reads_unasked(const Machine *m, const Happening *happening, uint32_t argument) {
    FOR_EACH (route, &happening->scene->routes)
        if (route->argument == argument && route->access & ACCESS_READ) return m->scenario->callees_read;
    return false;
}

bool carry_out(Machine *m, Happening *happening, const Deed *wish) {
    Deed *deed = &happening->deed;
    const Deed nothing = {.fate = contract_has(&happening->scene->contract, AT_FUNCTION, ATTR_NORETURN)
                                      ? FATE_NEVER_RETURNS
                                      : FATE_RETURNS};
    if (!wish) wish = &nothing;
    deed->fate = wish->fate;
    deed->exception = wish->exception;
    deed->catchers = wish->catchers;
    if (scene_is_of_call(happening->scene)) deed->acts = wish->acts & ~impossible_acts(m, happening);
    uint32_t acting = m->scenario->callees_read ? happening->arguments.count : wish->argument_acts.count;
    for (uint32_t i = 0; scene_is_of_call(happening->scene) && i < acting && i < happening->arguments.count;
         i++) {
        uint32_t acts = acts_through(wish, i) | (reads_unasked(m, happening, i) ? ACT_READS : 0U);
        VEC_PUSH(m->results, &deed->argument_acts, possible_acts(m, happening, i, acts));
    }
    if (!do_acts(m, happening)) return false;
    FOR_EACH (route, &happening->scene->routes)
        if (route->argument != BY_ITSELF && deed->fate == FATE_RETURNS &&
            !do_promised_writes(m, happening, route))
            return false;
    if (deed->fate == FATE_RETURNS && !make_answer(m, happening, wish->result)) return false;
    FOR_EACH (write, &wish->writes)
        if (!do_write(m, happening, *write)) return false;
    for (uint32_t i = 0; i < deed->argument_acts.count; i++)
        if (deed->argument_acts.items[i] & ACT_FREES &&
            !do_free(m, happening, happening->arguments.items[i].lanes[0].object))
            return false;
    FOR_EACH (id, &wish->frees)
        if (!do_free(m, happening, *id)) return false;
    return true;
}

static bool follow_write(Machine *m, const Happening *happening, const Route *route, PlacedByte write) {
    Lane pointer;
    if (!translate_route(m, happening, route, write.offset, &pointer)) return true;
    Cell cell = cell_of_byte(m, write.byte, write.offset);
    FOR_EACH (held, &happening->partner->scene->routes) {
        Lane pointee;
        if (held->pointer.object != write.byte.object || !held->may_store) continue;
        bool is_known = translate_route(m, happening, held, 0, &pointee);
        if (is_known && pointee.bits.word != held->pointer.bits.word - held->offset)
            doubt_rest(m, "a callee's pointer to an object that lies elsewhere in the target");
        cell.byte.object = is_known ? pointee.object : NO_OBJECT;
        if (is_known && is_noalias_based(m, pointee.basis)) cell.basis = pointee.basis;
    }
    return callee_writes(m, happening, route->argument, pointer, cell);
}

bool follow_partner(Machine *m, Happening *happening) {
    const Scene *source = happening->partner->scene;
    Deed *deed = &happening->deed;
    *deed = happening->partner->deed;
    if (deed->site) deed->site = happening->inst;
    if (!do_acts(m, happening) || (deed->fate == FATE_RETURNS && !follow_answer(m, happening))) return false;
    for (uint32_t i = 0; i < deed->writes.count; i++)
        if (!follow_write(m, happening, &source->write_routes.items[i], deed->writes.items[i])) return false;
    FOR_EACH (route, &source->free_routes) {
        Lane pointer;
        if (translate_route(m, happening, route, 0, &pointer) &&
            !callee_frees(m, happening, route->argument, pointer))
            return false;
    }
    FOR_EACH (id, &source->escaped)
        if (*id <= m->scenario->objects.count) object_at(m, *id)->escaped = ACCESS_READ_WRITE;
    return true;
}
