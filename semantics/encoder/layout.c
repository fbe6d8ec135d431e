/* semantics/encoder/layout.c: what holds of all objects together: that they do not overlap, and what a replay
 * needs of them. It is costly and seldom matters, so it is built only when a model is to be judged. */
#include "semantics/encoder/call.h"
#include "semantics/encoder/lap.h"

/* Past this many objects their pairs are left out, which loses proofs and no soundness. */
enum { MAX_SEPARATED_OBJECTS = 64 };
enum { ROOMY_WIDTH = 32 };

static void hold_always(World *world, Term fact) {
    world->layout = term_and(world->terms, world->layout, fact);
}

static void hold_for_replay(World *world, Term fact) {
    world->replayable = term_and(world->terms, world->replayable, fact);
}

static Term lie_apart(Terms *t, const KnownObject *a, const KnownObject *b, Side side) {
    Term below = term_ule(t, term_add(t, a->address, a->size[side]), b->address);
    Term above = term_ule(t, term_add(t, b->address, b->size[side]), a->address);
    Term one_is_empty = term_or(t, term_is_zero(t, a->size[side]), term_is_zero(t, b->size[side]));
    return term_or(t, one_is_empty, term_or(t, below, above));
}

static Term both_exist(Terms *t, const KnownObject *a, const KnownObject *b) {
    return term_and(t, term_and(t, a->exists, b->exists), term_ne(t, a->id, b->id));
}

static Term is_born_during(Encoder *side, const KnownObject *born, const KnownObject *other) {
    Terms *t = side->terms;
    Term meets = term_bool(t, false);
    FOR_EACH (birth, &side->births)
        if (term_same(birth->object, born->id))
            meets = term_or(t, meets, term_and(t, birth->reached, is_live(side, birth->status, other->id)));
    return meets;
}

static Term live_together(Encoder *side, const KnownObject *a, const KnownObject *b) {
    if (!a->has_markers[side->side] || !b->has_markers[side->side]) return term_bool(side->terms, true);
    Term first = is_born_during(side, a, b);
    return term_or(side->terms, first, is_born_during(side, b, a));
}

static bool depends_on(Encoder *e, Term term, Term variable) {
    Arena scratch = {0};
    TermList cone = term_cone(&scratch, e->terms, &term, 1, 0);
    bool depends = cone_find(&cone, variable) != NOT_IN_CONE;
    arena_free(&scratch);
    return depends;
}

/* What a lap takes over may have been computed from any address, which its term does not show. */
static bool may_come_round(const Encoder *e, Term term) {
    return e->laps.count && term.id >= e->laps.items[0]->start.terms;
}

void place_own_locals(Encoder *e) {
    Terms *t = e->terms;
    FOR_EACH (comparison, &e->local_comparisons) {
        SymLane pointer = comparison->pointer, cases[2];
        Term fails;
        /* An allocation is a choice of null and its object. */
        if (pointer_has_cases(e, pointer, &fails, cases))
            pointer = cases[!world_known_object(e->world, cases[0].object)];
        const KnownObject *local = world_known_object(e->world, pointer.object);
        if (!local || !local->makers[SIDE_SOURCE] || local->makers[SIDE_TARGET] || !local->placement.id)
            continue;
        if (term_width(t, pointer.bits) < ROOMY_WIDTH ||
            !term_is_constant(t, term_sub(t, pointer.bits, local->bits), NULL))
            continue;
        if (!term_marks(t, comparison->other) && !may_come_round(e, comparison->other) &&
            !depends_on(e, comparison->other, local->placement))
            world_add_fact(e->world, term_ne(t, pointer.bits, comparison->other));
    }
}

void require_own_addresses(Encoder *e) {
    Terms *t = e->terms;
    const World *world = e->world;
    if (!e->looks_at_locals) return;
    Requirement requirement = {0};
    FOR_EACH (a, &world->locals)
        for (const KnownObject *b = world->locals.items; b < a; b++) {
            if (!a->makers[SIDE_SOURCE] || !b->makers[SIDE_SOURCE]) continue;
            Term may_coincide = term_not(t, live_together(e, a, b));
            if (term_is_false(t, may_coincide)) continue;
            may_coincide = term_and(t, may_coincide, live_together(e->source, a, b));
            require_not(e, &requirement, may_coincide, term_not(t, lie_apart(t, a, b, SIDE_SOURCE)));
        }
    add_requirement(e, requirement);
}

/* An input pointer finds a global's extent through the same functions as any other's. */
void tie_globals_to_inputs(World *world) {
    Terms *t = world->terms;
    uint32_t width = world->pointer_width;
    FOR_EACH (global, &world->globals) {
        Term id = object_number(t, global->id);
        Term size = term_zext(
            t, world_apply(world, GIVES_SIZE, width > 1 ? width - 1 : 1, id, NO_TERM, NO_TERM), width);
        world_add_fact(world, term_eq(t, world_apply(world, GIVES_ADDRESS, width, id, NO_TERM, NO_TERM),
                                      global->address));
        world_add_fact(world, term_eq(t, size, global->size[SIDE_SOURCE]));
        world_add_fact(world, term_not(t, world_ask(world, GIVES_FREED, id)));
        world_add_fact(world, term_not(t, world_ask(world, GIVES_ON_HEAP, id)));
        world_add_fact(world, term_eq(t, world_ask(world, GIVES_READ_ONLY, id), global->is_read_only));
    }
}

static KnownObject as_known(World *world, Term number) {
    Terms *t = world->terms;
    KnownObject input = {.id = term_zext(t, number, OBJECT_WIDTH)};
    Extent extent = world_extent(world, SIDE_SOURCE, input.id);
    input.address = extent.address;
    input.size[SIDE_SOURCE] = input.size[SIDE_TARGET] = extent.size;
    input.exists = term_not(t, world_ask(world, GIVES_FREED, number));
    /* Against the others, a global is kept apart under its own name. */
    FOR_EACH (global, &world->globals)
        if (global->may_share_address)
            input.exists = term_and(t, input.exists, term_ne(t, input.id, global->id));
    return input;
}

typedef VEC(KnownObject) Objects;

static Objects all_objects(World *world) {
    Objects all = {0};
    FOR_EACH (local, &world->locals)
        if (term_is_false(world->terms, object_is_sealed(world->terms, local->id)))
            VEC_PUSH(world->arena, &all, *local);
    for (uint32_t i = 0, count = world->input_objects.count; i < count; i++) {
        KnownObject input = as_known(world, world->input_objects.items[i]);
        VEC_PUSH(world->arena, &all, input);
    }
    FOR_EACH (global, &world->globals) VEC_PUSH(world->arena, &all, *global);
    return all;
}

static void separate(Encoder *target, const KnownObject *a, const KnownObject *b) {
    Terms *t = target->terms;
    Term are_apart = term_implies(t, both_exist(t, a, b), lie_apart(t, a, b, SIDE_TARGET));
    bool one_is_on_stack =
        term_is_true(t, term_or(t, object_is_on_stack(t, a->id), object_is_on_stack(t, b->id)));
    if ((a->may_share_address || b->may_share_address) && !one_is_on_stack) {
        hold_for_replay(target->world, are_apart);
        return;
    }
    Term together = target->looks_at_locals ? live_together(target, a, b) : term_bool(t, true);
    hold_always(target->world, term_implies(t, together, are_apart));
}

static void tie_guesses(Encoder *e, const Objects *all) {
    Terms *t = e->terms;
    FOR_EACH (place, &e->shared->guessed_places) {
        Term is_in_one = term_bool(t, false);
        FOR_EACH (object, all) {
            if (term_same(object_number(t, object->id), object_number(t, place->object))) continue;
            Term holds = term_and(
                t, object->exists,
                term_ult(t, term_sub(t, place->address, object->address), object->size[SIDE_SOURCE]));
            is_in_one = term_or(t, is_in_one, holds);
            bool is_for_good = !object->may_share_address && !object->has_markers[SIDE_SOURCE] &&
                               !object->has_markers[SIDE_TARGET];
            (is_for_good && !e->has_freed ? hold_always : hold_for_replay)(
                e->world, term_implies(t, holds, term_eq(t, place->object, object->id)));
        }
        Term is_real =
            is_in_bounds(e, (SymLane){.bits = place->address, .object = place->object}, flat_number(e, 1));
        is_real = term_and(t, is_real,
                           term_not(t, world_ask(e->world, GIVES_FREED, object_number(t, place->object))));
        is_real = term_and(
            t, is_real,
            term_or(t, is_in_one,
                    term_is_zero(t, term_extract(t, place->object, LOCAL_BIT, OBJECT_WIDTH - LOCAL_BIT))));
        hold_for_replay(e->world, term_or(t, is_real, term_is_zero(t, place->object)));
    }
}

/* The encoding lets a callee write what is read-only, and the caller pass one object under two views. */
static void keep_to_what_can_happen(Encoder *e) {
    Terms *t = e->terms;
    World *world = e->world;
    IntMap seen = {0};
    Term numbers = term_bool(t, true);
    for (uint32_t i = 0, count = world->foreign_bytes.count; i < count; i++) {
        ForeignByte byte = world->foreign_bytes.items[i];
        /* Some take a pointer that is loaded as a number for poison. */
        if (!byte.is_pointer && byte.side == SIDE_SOURCE) {
            Term object = object_base(t, byte.place.object);
            numbers = term_and(t, numbers,
                               term_is_zero(t, world_apply(world, GIVES_BYTE_OBJECT, FOREIGN_WIDTH, byte.key,
                                                           object, byte.place.address)));
        }
        if (!byte.call || intmap_get(&seen, byte.place.object.id) ||
            !term_is_false(t, object_is_local(t, byte.place.object)))
            continue;
        intmap_put(e->arena, &seen, byte.place.object.id, true);
        Term is_read_only = world_ask(world, GIVES_READ_ONLY, object_number(t, byte.place.object));
        bool is_probe = term_marks(t, byte.place.address) & MARK_OPEN;
        if (!is_probe) hold_for_replay(world, term_not(t, is_read_only));
    }
    if (e->encoding->probe.object.id) hold_for_replay(world, numbers);
    FOR_EACH (view, &e->shared->views) {
        Term number = object_number(t, *view), is_alone = term_bool(t, true);
        FOR_EACH (other, &world->input_objects)
            if (!term_same(*other, number)) is_alone = term_and(t, is_alone, term_ne(t, *other, number));
        is_alone =
            term_and(t, is_alone, term_ult(t, term_u64(t, INPUT_OBJECT_WIDTH, world->globals.count), number));
        hold_for_replay(world, term_or(t, is_alone, term_is_zero(t, number)));
    }
}

void lay_out_objects(Encoder *source, Encoder *target) {
    World *world = source->world;
    tie_constants_to_inputs(source);
    Objects all = all_objects(world);
    uint32_t count = all.count < MAX_SEPARATED_OBJECTS ? all.count : MAX_SEPARATED_OBJECTS;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < i; j++) separate(target, &all.items[i], &all.items[j]);
    tie_guesses(source, &all);
    keep_to_what_can_happen(source);
    hold_always(world, footprints_keep_apart(source));
    hold_always(world, world->facts);
}
