/* semantics/encoder/provenance.c: the objects that a pointer which comes round a loop may have. */
#include "ir/print.h"
#include "semantics/encoder/lap.h"

enum { MAX_STORED_OBJECTS = (1 << SELECTOR_WIDTH) - 1 };

static uint32_t first_local_number(const Encoder *e) { return FIRST_SPECIAL_OBJECT + e->world->inputs.count; }

uint32_t special_object_count(const Encoder *e) { return first_local_number(e) + e->world->locals.count; }

static uint32_t argument_with(const Encoder *e, uint32_t input) {
    uint32_t argument = 0;
    while (e->world->first_inputs.items[argument + 1] <= input) argument++;
    return argument;
}

Term special_object(Encoder *e, uint32_t number) {
    if (number < FIRST_SPECIAL_OBJECT) return number == NO_PROVENANCE ? no_object(e) : NO_TERM;
    if (number >= first_local_number(e)) {
        const KnownObject *local = &e->world->locals.items[number - first_local_number(e)];
        return local->makers[e->side] ? local->id : NO_TERM;
    }
    uint32_t input = number - FIRST_SPECIAL_OBJECT, argument = argument_with(e, input);
    if (!e->shared->argument_marks[argument]) return NO_TERM;
    return usually(e, e->entered[argument].lanes[input - e->world->first_inputs.items[argument]]).object;
}

Term private_object(Encoder *e, uint32_t number) {
    Term object = number < FIRST_SPECIAL_OBJECT ? NO_TERM : special_object(e, number);
    if (!object.id || number >= first_local_number(e)) return object;
    return argument_has_view(e, argument_with(e, number - FIRST_SPECIAL_OBJECT)) ? object : NO_TERM;
}

static void add_number(Encoder *e, ObjectNumbers *numbers, uint32_t number) {
    FOR_EACH (known, numbers)
        if (*known == number) return;
    VEC_PUSH(e->arena, numbers, number);
}

/* Each object is foreign or special, so whichever of those it cannot be are left out. */
static void add_objects_of_leaf(Encoder *e, ObjectNumbers *numbers, Term leaf) {
    Terms *t = e->terms;
    Term is_foreign = term_is_zero(t, term_extract(t, leaf, LOCAL_BIT, OBJECT_WIDTH - LOCAL_BIT));
    if (!term_is_false(t, is_foreign))
        add_number(e, numbers, term_same(leaf, no_object(e)) ? NO_PROVENANCE : ANY_FOREIGN_OBJECT);
    for (uint32_t i = FIRST_SPECIAL_OBJECT; !term_is_true(t, is_foreign) && i < special_object_count(e);
         i++) {
        /* A call of the target may be given a local of the source's as its result. */
        Term object = special_object(i < first_local_number(e) || special_object(e, i).id ? e : e->source, i);
        if (object.id && !term_is_false(t, term_eq(t, leaf, object))) add_number(e, numbers, i);
    }
}

ObjectNumbers objects_under(Encoder *e, Term object, Term known) {
    ObjectNumbers numbers = {0};
    Arena scratch = {0};
    TermList pending = {0};
    IntMap seen = {0};
    VEC_PUSH(&scratch, &pending, object);
    while (pending.count) {
        Term term = pending.items[--pending.count];
        if (term_same(term, known) || intmap_get(&seen, term.id)) continue;
        intmap_put(&scratch, &seen, term.id, true);
        TermNode node = term_node(e->terms, term);
        if (node.kind != TERM_ITE) add_objects_of_leaf(e, &numbers, term);
        for (uint32_t arm = 1; node.kind == TERM_ITE && arm <= 2; arm++)
            VEC_PUSH(&scratch, &pending, node.operands[arm]);
    }
    arena_free(&scratch);
    return numbers;
}

bool is_made_in(const Lap *lap, uint32_t number) {
    uint32_t first = first_local_number(lap->e);
    if (number < first) return false;
    const KnownObject *local = &lap->e->world->locals.items[number - first];
    if (number - first >= lap->start.locals) return true;
    /* The target may make once, before its loop, what the source makes in each lap. */
    Side side = local->makers[lap->e->side] ? lap->e->side : SIDE_SOURCE;
    for (const Lap *maker = local->laps[side]; maker; maker = maker->outer)
        if (maker == lap || maker == lap->partner) return true;
    return false;
}

uint32_t number_in_next_lap(Lap *lap, uint32_t number) {
    Encoder *e = lap->e;
    if (!is_made_in(lap, number)) return number;
    Term object = e->world->locals.items[number - first_local_number(e)].id;
    Term is_forbidden = forbidden_through(e, no_object(e));
    if (term_is_true(e->terms, object_is_on_stack(e->terms, object)) || lap->stage.is_alone ||
        !term_is_true(e->terms, term_is_zero(e->terms, is_forbidden)))
        give_up(lap, (Answer){0}, false, "an object that one iteration makes may outlive it");
    add_number(e, &lap->survivors, number);
    return ANY_FOREIGN_OBJECT;
}

/* What a local keeps to itself is told apart from all else. */
static uint32_t container_number(Encoder *e, Term container) {
    const KnownObject *known = container.id ? world_known_object(e->world, container) : NULL;
    if (!known || !known->keeps_its_contents) return ANY_FOREIGN_OBJECT;
    return first_local_number(e) + (uint32_t)(known - e->world->locals.items);
}

void note_stored_pointer(Encoder *e, Term container, SymLane pointer) {
    check_stored_null(e, pointer);
    ObjectNumbers numbers = objects_under(e, pointer.object, NO_TERM);
    FOR_EACH (number, &numbers)
        if (*number >= FIRST_SPECIAL_OBJECT)
            VEC_PUSH(e->arena, &e->stored_pointers, (StoredPointer){container_number(e, container), *number});
}

static bool is_stored_before(const Lap *lap, StoredPointer stored) {
    for (uint32_t i = 0; i < lap->start.stored_pointers; i++) {
        StoredPointer earlier = lap->e->stored_pointers.items[i];
        if (earlier.container == stored.container && earlier.object == stored.object) return true;
    }
    for (; lap; lap = lap->outer)
        if (lap_knows(lap, LESSON_STORED, pair_key(stored.container, stored.object))) return true;
    return false;
}

void list_stored_objects(Havoc *havoc) {
    Lap *lap = havoc->lap;
    Encoder *e = lap->e;
    Terms *t = e->terms;
    uint32_t container = container_number(e, havoc->object);
    for (uint32_t i = FIRST_SPECIAL_OBJECT; i < special_object_count(e); i++) {
        Term object = special_object(e, i);
        if (!object.id || term_is_true(t, object_is_sealed(t, object))) continue;
        bool is_stored = is_stored_before(lap, (StoredPointer){container, i}) ||
                         is_stored_before(lap, (StoredPointer){ANY_FOREIGN_OBJECT, i});
        /* Or else a callee may have stored it. */
        Term may_be = is_stored ? term_bool(t, true) : has_escaped(e, e->state.status, object);
        if (!term_is_false(t, may_be))
            VEC_PUSH(e->arena, &havoc->answer.escapees, (Escapee){object, may_be, may_be});
    }
    if (havoc->answer.escapees.count > MAX_STORED_OBJECTS) too_large(e, "too many objects escape");
}

/* A later lap would not know that its callees can reach the alloca. */
static void require_out_of_reach(Lap *lap, Term object) {
    Encoder *e = lap->e;
    const Status *status = lap->states[AT_BACK].status;
    Requirement requirement = {0};
    require_not(e, &requirement, lap->reached[AT_BACK],
                term_and(e->terms, has_escaped(e, status, object), is_live(e, status, object)));
    require_later(lap, requirement, INDISPENSABLE_GUESS);
}

void learn_stored_objects(Lap *lap) {
    Encoder *e = lap->e;
    for (uint32_t i = lap->start.stored_pointers; i < e->stored_pointers.count; i++) {
        StoredPointer stored = e->stored_pointers.items[i];
        /* Nothing reads a local of this lap again. */
        if (is_made_in(lap, stored.container) || number_in_next_lap(lap, stored.object) != stored.object ||
            is_stored_before(lap, stored))
            continue;
        uint64_t subject = pair_key(stored.container, stored.object);
        bool has_inner_laps = lap->end.laps > lap->start.laps + 1;
        if (lap->havocs.count || has_inner_laps || e->side == SIDE_SOURCE)
            lap_learn(lap, LESSON_STORED, subject);
        else
            remember(e, lesson_key(lap, LESSON_STORED, subject));
    }
    for (uint32_t i = first_local_number(e); i < special_object_count(e); i++) {
        Term object = special_object(e, i);
        if (!object.id || !is_made_in(lap, i)) continue;
        if (term_is_true(e->terms, object_is_on_stack(e->terms, object)))
            require_out_of_reach(lap, object);
        else if (!term_is_false(e->terms, has_escaped(e, lap->states[AT_BACK].status, object)))
            number_in_next_lap(lap, i);
    }
}

static bool loads_a_number(const Footprint *footprint) {
    return footprint->inst && footprint->inst->opcode == OP_LOAD &&
           footprint->inst->value.type->kind != TYPE_POINTER;
}

void screen_kept_pointers(Encoder *e) {
    Terms *t = e->terms;
    FOR_EACH (lap, &e->laps)
        for (uint32_t i = (*lap)->start.kept_pointers; i < (*lap)->end.kept_pointers; i++) {
            const KeptPointer *kept = &e->kept_pointers.items[i];
            if (term_is_true(
                    t, term_is_zero(t, term_extract(t, kept->object, LOCAL_BIT, OBJECT_WIDTH - LOCAL_BIT))))
                continue;
            bool is_fixed = term_same(expressed(*lap, kept->store.pointer.bits), kept->store.pointer.bits);
            FOR_EACH (load, &e->footprints) {
                Footprint any_time = *load, store = kept->store;
                any_time.reached = store.reached = term_bool(t, true);
                Term meet = is_fixed ? footprints_overlap(e, &store, &any_time)
                                     : objects_are_same(t, store.pointer.object, load->pointer.object);
                if (loads_a_number(load) && !term_is_false(t, meet))
                    give_up(*lap, (Answer){0}, false, "a stored pointer may be loaded as a number");
            }
        }
}

const char *special_object_name(Encoder *e, uint32_t number) {
    if (number < FIRST_SPECIAL_OBJECT) return "the caller's memory";
    if (number >= first_local_number(e)) {
        const Value *maker = e->world->locals.items[number - first_local_number(e)].origin;
        return arena_printf(e->arena, "local %u (%s)", number - first_local_number(e) + 1,
                            value_to_string(e->arena, maker));
    }
    uint32_t argument = argument_with(e, number - FIRST_SPECIAL_OBJECT);
    return arena_printf(e->arena, "the memory of %s",
                        value_to_string(e->arena, &e->function->arguments.items[argument]->value));
}
