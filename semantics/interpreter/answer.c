#include "semantics/interpreter/answer.h"

#include "semantics/interpreter/heap.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/space.h"

const Route *route_to_keep(const Machine *m, const Happening *happening, ObjectId id, bool by_return) {
    if (id > m->scenario->objects.count) return NULL;
    if (object_at(m, id)->object.address != m->scenario->objects.items[id - 1].address) return NULL;
    const Route *best = NULL;
    FOR_EACH (route, &happening->scene->routes)
        if (route->pointer.object == id && (by_return ? route->may_return : route->may_store) &&
            (!best || is_noalias_based(m, route->pointer.basis)))
            best = route;
    return best;
}

bool translate_route(Machine *m, const Happening *happening, const Route *route, uint64_t offset,
                     Lane *pointer) {
    if (route->argument != BY_ITSELF) {
        Lane given = happening->arguments.items[route->argument].lanes[route->lane];
        *pointer = moved_by(given, offset - route->offset);
        return true;
    }
    ObjectId id = route->pointer.object;
    if (id > m->scenario->objects.count || object_at(m, id)->storage == STORAGE_UNMADE) {
        doubt_rest(m, "a callee's use of an object that the target lacks");
        return false;
    }
    *pointer = moved_by(pointer_to(m, id), offset);
    /* Only the first function's arguments have the same bases on both sides. */
    if (route->pointer.basis <= m->run.function->arguments.count) pointer->basis = route->pointer.basis;
    if (route->pointer.basis && !pointer->basis && object_at(m, id)->is_watched)
        doubt_rest(m, "a callee's use of a noalias argument that it kept");
    return true;
}

static bool make_gift(Machine *m, const Happening *happening, ObjectId wanted, uint64_t size, Lane *pointer) {
    bool has_place =
        wanted && wanted <= m->scenario->objects.count && object_at(m, wanted)->storage == STORAGE_UNMADE;
    uint64_t address = has_place ? object_at(m, wanted)->object.address : 0;
    const Attr *align = contract_find(&happening->scene->contract, AT_RESULT, ATTR_ALIGN);
    Allocation gift = {.object.size = size,
                       .origin = &happening->inst->value,
                       .storage = STORAGE_HEAP,
                       .fill = has_place ? FILL_SCENARIO : FILL_ZERO,
                       .align = align && align->number > HEAP_ALIGN ? align->number : HEAP_ALIGN};
    if (address) gift.align = address & -address;
    return object_make(m, gift, wanted, pointer);
}

/* What allocsize says of the result, or 0. */
static uint64_t promised_size(const Happening *happening) {
    const Attr *attr = contract_find(&happening->scene->contract, AT_FUNCTION, ATTR_ALLOCSIZE);
    if (!attr) return 0;
    uint64_t size = bits_clamped(happening->arguments.items[attr->number].lanes[0].bits);
    uint64_t count =
        attr->second == UINT64_MAX ? 1 : bits_clamped(happening->arguments.items[attr->second].lanes[0].bits);
    return __builtin_mul_overflow(size, count, &size) ? UINT64_MAX : size;
}

static bool answer_with_gift(Machine *m, Happening *happening, Lane *lane) {
    const Object *named = lane->object ? &m->scenario->objects.items[lane->object - 1] : NULL;
    uint64_t size = named ? named->size : 0, offset = named ? lane->bits.word - named->address : 0;
    if (contract_has(&happening->scene->contract, AT_FUNCTION, ATTR_ALLOCSIZE)) {
        size = promised_size(happening);
        offset = 0;
    }
    if (happening->is_closed) doubt_rest(m, "a closed call with a noalias result");
    if (!make_gift(m, happening, lane->object, size, lane)) return false;
    happening->scene->gift = lane->object;
    *lane = moved_by(*lane, offset);
    return true;
}

static Lane legal_lane(Machine *m, const LaneShape *shape, const Lane *wish) {
    Lane lane = {.bits = bits_from_u64(m->results, shape->width, 0), .space = shape->space};
    if (wish && is_poison(*wish)) lane.state = LANE_POISON;
    if (!wish || wish->state != LANE_DEFINED) return lane;
    lane.bits = bits_copy(m->results, bits_zext(m->results, wish->bits, shape->width));
    if (shape->is_pointer && wish->object <= m->scenario->objects.count) lane.object = wish->object;
    return lane;
}

/* A callee knows the address of an object that the run made only through a pointer to it. */
static ObjectId made_object_at(const Machine *m, Lane pointer) {
    for (pointer.object = 1; pointer.object <= m->scenario->objects.count; pointer.object++)
        if (pointer_is_placed_by_run(m, pointer) && pointer_is_dereferenceable(m, pointer, 1))
            return pointer.object;
    return NO_OBJECT;
}

static bool answer_with_pointer(Machine *m, Happening *happening, Lane *lane) {
    Scene *scene = happening->scene;
    Route route = {0};
    bool is_null = is_poison(*lane) || bits_is_zero(lane->bits);
    if (!is_null && contract_has(&scene->contract, AT_RESULT, ATTR_NOALIAS)) {
        if (!answer_with_gift(m, happening, lane)) return false;
    } else if (!is_null) {
        ObjectId made = pointer_is_within(m, *lane, 1) ? NO_OBJECT : made_object_at(m, *lane);
        if (made && route_to_keep(m, happening, made, true)) lane->object = made;
        const Route *held = lane->object ? route_to_keep(m, happening, lane->object, true) : NULL;
        if (held) route = *held;
        lane->object = route.pointer.object;
        lane->basis = route.pointer.basis;
    }
    if ((!is_null || is_poison(*lane)) && !pointer_is_dereferenceable(m, *lane, promised_size(happening)))
        doubt_source(m, "a result that is smaller than its allocsize");
    if (lane->object && !scene->gift && promised_size(happening))
        object_at(m, lane->object)->is_promised = true;
    VEC_PUSH(m->results, &scene->result_routes, route);
    return true;
}

bool make_answer(Machine *m, Happening *happening, Datum wish) {
    const Type *type = happening->inst->value.type;
    if (type->kind == TYPE_TOKEN || (!happening->inst->call && !wish.count)) return true;
    const Shape *shape = shape_of(m, type);
    if (!shape) return false;
    Datum *result = &happening->deed.result;
    *result = (Datum){NEW_ARRAY(m->results, Lane, shape->count), shape->count};
    for (uint32_t i = 0; i < shape->count; i++) {
        result->lanes[i] = legal_lane(m, &shape->lanes[i], i < wish.count ? &wish.lanes[i] : NULL);
        if (shape->lanes[i].is_pointer && !answer_with_pointer(m, happening, &result->lanes[i])) return false;
        if (!shape->lanes[i].is_pointer) VEC_PUSH(m->results, &happening->scene->result_routes, (Route){0});
    }
    return true;
}

bool follow_answer(Machine *m, Happening *happening) {
    const Scene *source = happening->partner->scene;
    Datum *result = &happening->deed.result;
    result->lanes = arena_copy(m->results, result->lanes, result->count, sizeof(Lane));
    for (uint32_t i = 0; i < result->count; i++) {
        Lane *lane = &result->lanes[i];
        if (!lane->object) continue;
        const Object *object = &m->options->leader->objects.items[lane->object - 1];
        uint64_t offset = flat_address(m, *lane) - object->address;
        if (lane->object == source->gift) {
            if (!make_gift(m, happening, source->gift, object->size, lane)) return false;
            *lane = moved_by(*lane, offset);
        } else {
            Lane pointer = {0};
            translate_route(m, happening, &source->result_routes.items[i], offset, &pointer);
            if (pointer.object && pointer.space == lane->space) lane->bits = pointer.bits;
            lane->object = pointer.object;
            lane->basis = pointer.basis;
        }
    }
    return true;
}
