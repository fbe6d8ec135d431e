#include "semantics/interpreter/reach.h"

#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/space.h"

bool is_kept_private(const Machine *m, ObjectId id) {
    return object_is_made(object_at(m, id)) && !object_at(m, id)->escaped;
}

void escape_addresses(Machine *m, Datum datum) {
    for (uint32_t i = 0; i < datum.count; i++) {
        Lane lane = datum.lanes[i];
        if (lane.state != LANE_DEFINED || lane.object || lane.bits.width != m->pointer_width) continue;
        ObjectId id = object_holding(m, lane.bits.word);
        if (id && object_is_made(object_at(m, id))) object_at(m, id)->escaped = ACCESS_READ_WRITE;
    }
}

static const Bundle *bundle_of(const Happening *happening, uint32_t argument) {
    if (!happening->inst->call) return NULL;
    uint32_t next = happening->inst->call->argument_count;
    FOR_EACH (bundle, &happening->inst->call->bundles) {
        if (str_equal(bundle->tag, STR("funclet"))) continue;
        if (argument >= next && argument - next < bundle->count) return bundle;
        next += bundle->count;
    }
    return NULL;
}

static bool is_deopt_state(const Happening *happening, uint32_t argument) {
    const Bundle *bundle = bundle_of(happening, argument);
    return bundle && str_equal(bundle->tag, STR("deopt"));
}

Access argument_access(const Happening *happening, uint32_t argument) {
    const Contract *contract = &happening->scene->contract;
    if (happening->scene->passed[argument].is_by_value) return ACCESS_NONE;
    return contract_access(contract, MEMORY_ARGUMENTS) & contract_argument_access(contract, argument) &
           (is_deopt_state(happening, argument) ? ACCESS_READ : ACCESS_READ_WRITE);
}

static bool has_provenance(Captures captures) {
    return (captures & CAPTURES_PROVENANCE) == CAPTURES_PROVENANCE;
}

static void add_route(Machine *m, Happening *happening, Route route) {
    Scene *scene = happening->scene;
    const Allocation *object = object_at(m, route.pointer.object);
    if (object->storage == STORAGE_LABEL || object->storage == STORAGE_UNMADE) return;
    FOR_EACH (old, &scene->routes)
        if (route.argument == BY_ITSELF && old->argument == BY_ITSELF &&
            old->pointer.object == route.pointer.object && old->pointer.basis == route.pointer.basis)
            return;
    route.offset = pointer_offset(m, route.pointer);
    route.pointer.doubt = NULL;
    route.access =
        object->is_dead || !route.access ? ACCESS_NONE : route.access & access_allowed_here(m, route.pointer);
    if (object->object.is_read_only) route.access &= ACCESS_READ;
    route.may_free &= scene_is_of_call(scene) && !happening->is_closed && route.access & ACCESS_WRITE &&
                      object->object.is_on_heap && !object->is_promised &&
                      !contract_has(&scene->contract, AT_FUNCTION, ATTR_NOFREE) &&
                      free_is_allowed(m, route.pointer);
    /* What the callee stores may outlive the running function, and what it returns need not. */
    route.may_store &= has_provenance(captures_allowed(m, route.pointer.basis));
    VEC_PUSH(m->results, &scene->routes, route);
}

static void add_own_route(Machine *m, Happening *happening, ObjectId id, uint32_t basis, Access access) {
    Lane pointer = pointer_to(m, id);
    pointer.basis = basis;
    add_route(m, happening,
              (Route){.pointer = pointer,
                      .argument = BY_ITSELF,
                      .access = access & happening->scene->other,
                      .may_free = true,
                      .may_store = access == ACCESS_READ_WRITE,
                      .may_return = access == ACCESS_READ_WRITE});
}

/* A pointer in an aggregate is no pointer argument, so the callee has it as it has one in memory. */
static bool is_pointer_argument(const Happening *happening, uint32_t argument) {
    const CallSite *site = happening->inst->call;
    return !site || argument >= site->argument_count ||
           !type_is_aggregate(inst_operand(happening->inst, argument)->type);
}

static void add_argument_routes(Machine *m, Happening *happening, uint32_t argument) {
    const Contract *contract = &happening->scene->contract;
    Passed *passed = &happening->scene->passed[argument];
    Datum datum = happening->arguments.items[argument];
    bool may_capture = !passed->is_by_value && !is_deopt_state(happening, argument);
    for (uint32_t lane = 0; lane < datum.count; lane++) {
        Lane pointer = datum.lanes[lane];
        if (pointer.object == NO_OBJECT) continue;
        if (!is_pointer_argument(happening, argument)) {
            add_own_route(m, happening, pointer.object, pointer.basis, ACCESS_READ_WRITE);
            continue;
        }
        add_route(
            m, happening,
            (Route){.pointer = pointer,
                    .argument = argument,
                    .lane = lane,
                    .access = argument_access(happening, argument),
                    .may_free = !contract_has(contract, argument, ATTR_NOFREE),
                    .may_store = may_capture && has_provenance(contract_captures(contract, argument, false)),
                    .may_return =
                        may_capture && has_provenance(contract_captures(contract, argument, true))});
        const Allocation *object = object_at(m, pointer.object);
        passed->is_movable =
            datum.count == 1 && contract_captures(contract, argument, true) == CAPTURES_NONE &&
            !object->escaped && (object_is_made(object) || is_noalias_based(m, pointer.basis));
    }
}

static void add_global_routes(Machine *m, Happening *happening) {
    const Contract *contract = &happening->scene->contract;
    bool may_call_back = !contract_has(contract, AT_FUNCTION, ATTR_NOCALLBACK);
    spend(m, m->objects.all.count);
    for (ObjectId id = 1; id <= m->objects.all.count && !m->has_stopped; id++) {
        const Allocation *object = object_at(m, id);
        const Global *global = object->origin ? as_global(object->origin) : NULL;
        if (object->escaped) add_own_route(m, happening, id, object->escaped_basis, object->escaped);
        if (object->storage == STORAGE_CALLER && (may_call_back || !global || !global_is_local(global)))
            add_own_route(m, happening, id, NO_BASIS, ACCESS_READ_WRITE);
    }
}

static void add_loaded_routes(Machine *m, Happening *happening, Route holder) {
    PlacedCells written = written_cells(m, holder.pointer.object);
    spend(m, written.count / PAGE_CELLS);
    FOR_EACH (placed, &written) {
        const Cell *cell = placed->cell;
        if (cell->byte.object && can_read(m, holder.pointer, placed->offset))
            add_own_route(m, happening, cell->byte.object,
                          is_noalias_based(m, cell->basis) ? cell->basis : NO_BASIS, ACCESS_READ_WRITE);
    }
}

void find_routes(Machine *m, Happening *happening) {
    Scene *scene = happening->scene;
    bool takes_arguments = scene_is_of_call(scene) || happening->inst->opcode == OP_CATCHPAD;
    for (uint32_t i = 0; takes_arguments && i < happening->arguments.count; i++) {
        if (!happening->is_closed && m->run.saw_stack_address)
            escape_addresses(m, happening->arguments.items[i]);
        add_argument_routes(m, happening, i);
        FOR_EACH (seen, &scene->passed[i].copy)
            if (seen->byte.object && object_is_made(object_at(m, seen->byte.object)))
                add_own_route(m, happening, seen->byte.object, NO_BASIS, ACCESS_READ_WRITE);
    }
    add_global_routes(m, happening);
    for (uint32_t i = 0; i < scene->routes.count && !m->has_stopped; i++)
        if (scene->routes.items[i].access & ACCESS_READ)
            add_loaded_routes(m, happening, scene->routes.items[i]);
    FOR_EACH (route, &scene->routes)
        for (uint32_t i = 0; route->argument == BY_ITSELF && i < happening->arguments.count; i++)
            if (scene->passed[i].is_movable && object_is_made(object_at(m, route->pointer.object)) &&
                happening->arguments.items[i].lanes[0].object == route->pointer.object)
                scene->passed[i].is_movable = false;
}

void let_callee_keep(Machine *m, Happening *happening) {
    Scene *scene = happening->scene;
    FOR_EACH (route, &scene->routes) {
        Allocation *object = object_at(m, route->pointer.object);
        bool is_noalias = is_noalias_based(m, route->pointer.basis);
        if (!route->may_store || !(is_noalias || object_is_made(object))) continue;
        object->escaped = ACCESS_READ_WRITE;
        if (is_noalias) object->escaped_basis = route->pointer.basis;
        object_keep(m, route->pointer.object);
        VEC_PUSH(m->results, &scene->escaped, route->pointer.object);
    }
}
