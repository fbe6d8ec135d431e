#include "semantics/encoder/world.h"

/* Past this many objects their pairs are left out of the layout, which loses proofs and no soundness. */
enum { MAX_SEPARATED_OBJECTS = 96, MAX_SELECT_DEPTH = 4 };

const SymChoice *world_choice(const World *world, Term variable) {
    uint64_t place = intmap_get(&world->choice_places, variable.id);
    return place ? &world->choices.items[place - 1] : NULL;
}

Term world_add_choice(World *world, uint32_t width, Marks marks, SymChoice choice) {
    const char *name = marks & MARK_SOURCE ? "source.choice" : "target.choice";
    choice.variable = term_variable(world->terms, name, width, marks);
    VEC_PUSH(world->arena, &world->choices, choice);
    intmap_put(world->arena, &world->choice_places, choice.variable.id, world->choices.count);
    return choice.variable;
}

bool world_has_undef_inputs(const World *world) {
    FOR_EACH (input, &world->inputs)
        if (!term_is_false(world->terms, input->is_undef)) return true;
    return false;
}

void world_add_fact(World *world, Term fact) { world->facts = term_and(world->terms, world->facts, fact); }

Term world_input_object(World *world, Term object) {
    return term_extract(world->terms, object, 0, INPUT_OBJECT_WIDTH);
}

Term world_is_on_stack(World *world, Term object) {
    return term_extract(world->terms, object, INPUT_OBJECT_WIDTH, 1);
}

const KnownObject *world_known_object(const World *world, Term object) {
    Bits id;
    if (!term_is_constant(world->terms, object, &id) || !id.word) return NULL;
    if (id.word < FIRST_STACK_OBJECT)
        return id.word <= world->globals.count ? &world->globals.items[id.word - 1] : NULL;
    uint64_t slot = id.word - FIRST_STACK_OBJECT;
    return slot < world->slots.count ? &world->slots.items[slot] : NULL;
}

static bool is_newly_listed(World *world, uint64_t key) {
    if (intmap_get(&world->listed, key)) return false;
    intmap_put(world->arena, &world->listed, key, true);
    return true;
}

static Extent input_extent(World *world, Term object) {
    Terms *t = world->terms;
    Extent extent = {
        term_apply(t, world->object_address, &object, 1),
        term_zext(t, term_apply(t, world->object_size, &object, 1), world->pointer_width),
        term_apply(t, world->object_is_read_only, &object, 1),
        term_apply(t, world->object_is_freed, &object, 1),
    };
    if (is_newly_listed(world, object.id)) {
        Term is_null = term_is_zero(t, extent.address);
        Term is_placed =
            term_not(t, term_or(t, is_null, term_uadd_overflows(t, extent.address, extent.size)));
        world_add_fact(world, term_ite(t, term_is_zero(t, object),
                                       term_and(t, is_null, term_is_zero(t, extent.size)), is_placed));
        VEC_PUSH(world->arena, &world->input_objects, object);
    }
    return extent;
}

static Extent select_extent(Terms *t, Term condition, Extent a, Extent b) {
    return (Extent){term_ite(t, condition, a.address, b.address), term_ite(t, condition, a.size, b.size),
                    term_ite(t, condition, a.is_read_only, b.is_read_only),
                    term_ite(t, condition, a.is_freed, b.is_freed)};
}

static Extent known_extent(Terms *t, const KnownObject *known) {
    return (Extent){known->address, known->size, known->is_read_only, term_bool(t, false)};
}

static Extent extent_within(World *world, Term object, uint32_t depth) {
    Terms *t = world->terms;
    const KnownObject *known = world_known_object(world, object);
    if (known) return known_extent(t, known);
    if (term_is_true(t, term_is_zero(t, object))) {
        Term zero = term_u64(t, world->pointer_width, 0);
        return (Extent){zero, zero, term_bool(t, true), term_bool(t, false)};
    }
    TermNode node = term_node(t, object);
    if (node.kind == TERM_ITE && depth < MAX_SELECT_DEPTH) {
        Extent then = extent_within(world, node.operands[1], depth + 1);
        return select_extent(t, node.operands[0], then, extent_within(world, node.operands[2], depth + 1));
    }
    Extent extent = input_extent(world, world_input_object(world, object));
    if (term_is_false(t, world_is_on_stack(world, object))) return extent;
    FOR_EACH (slot, &world->slots)
        extent = select_extent(t, term_eq(t, object, slot->id), known_extent(t, slot), extent);
    return extent;
}

Extent world_extent(World *world, Term object) { return extent_within(world, object, 0); }

SymLane world_initial_byte(World *world, Place place) {
    Terms *t = world->terms;
    const Term key[] = {world_input_object(world, place.object), place.address};
    if (is_newly_listed(world, pair_key(key[0].id, key[1].id)))
        VEC_PUSH(world->arena, &world->initial_reads, (Place){key[0], key[1]});
    SymLane byte = {term_apply(t, world->byte_data, key, 2), term_apply(t, world->byte_is_poison, key, 2),
                    NO_TERM};
    byte.object = term_zext(t, term_apply(t, world->byte_object, key, 2), OBJECT_WIDTH);
    return byte;
}

Term world_initial_poison_mask(World *world, Place place) {
    Terms *t = world->terms;
    const Term key[] = {world_input_object(world, place.object), place.address};
    Term some = term_not(t, term_apply(t, world->byte_clean_bits, key, 2));
    Term mask = term_ite(t, term_is_zero(t, some), term_i64(t, 8, -1), some);
    world->has_partly_poison_bytes = true;
    return term_and(t, mask, term_sext(t, term_apply(t, world->byte_is_poison, key, 2), 8));
}

static Term are_apart(Terms *t, const KnownObject *a, const KnownObject *b) {
    Term below = term_ule(t, term_add(t, a->address, a->size), b->address);
    Term above = term_ule(t, term_add(t, b->address, b->size), a->address);
    Term one_is_empty = term_or(t, term_is_zero(t, a->size), term_is_zero(t, b->size));
    Term both_exist = term_and(t, term_and(t, a->exists, b->exists), term_ne(t, a->id, b->id));
    return term_implies(t, both_exist, term_or(t, one_is_empty, term_or(t, below, above)));
}

/* An input pointer finds a global's extent through the same functions as any other's. */
static void tie_globals_to_inputs(World *world) {
    Terms *t = world->terms;
    FOR_EACH (global, &world->globals) {
        Term id = world_input_object(world, global->id);
        Term size = term_zext(t, term_apply(t, world->object_size, &id, 1), world->pointer_width);
        world_add_fact(world, term_eq(t, term_apply(t, world->object_address, &id, 1), global->address));
        world_add_fact(world, term_eq(t, size, global->size));
        world_add_fact(world, term_not(t, term_apply(t, world->object_is_freed, &id, 1)));
        world_add_fact(world,
                       term_eq(t, term_apply(t, world->object_is_read_only, &id, 1), global->is_read_only));
    }
}

void world_separate_objects(World *world) {
    Terms *t = world->terms;
    VEC(KnownObject) all = {0};
    FOR_EACH (object, &world->input_objects) {
        Extent extent = input_extent(world, *object);
        KnownObject input = {.id = term_zext(t, *object, OBJECT_WIDTH),
                             .address = extent.address,
                             .size = extent.size,
                             .exists = term_not(t, extent.is_freed)};
        /* Against the others, a global is kept apart under its own name. */
        FOR_EACH (global, &world->globals)
            if (global->may_share_address)
                input.exists = term_and(t, input.exists, term_ne(t, input.id, global->id));
        VEC_PUSH(world->arena, &all, input);
    }
    if (all.count) tie_globals_to_inputs(world);
    FOR_EACH (global, &world->globals) VEC_PUSH(world->arena, &all, *global);
    FOR_EACH (slot, &world->slots) VEC_PUSH(world->arena, &all, *slot);
    uint32_t count = all.count < MAX_SEPARATED_OBJECTS ? all.count : MAX_SEPARATED_OBJECTS;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < i; j++) {
            const KnownObject *a = &all.items[i], *b = &all.items[j];
            bool one_is_on_stack = i >= all.count - world->slots.count;
            Term *into = (a->may_share_address || b->may_share_address) && !one_is_on_stack
                             ? &world->replayable
                             : &world->layout;
            *into = term_and(t, *into, are_apart(t, a, b));
        }
}
