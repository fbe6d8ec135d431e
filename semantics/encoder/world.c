#include "semantics/encoder/world.h"

enum { MAX_SELECT_DEPTH = 256 };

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

void world_rename_choice(World *world, Term variable, const Value *origin) {
    world->choices.items[intmap_get(&world->choice_places, variable.id) - 1].origin = origin;
}

bool world_has_undef_inputs(const World *world) {
    FOR_EACH (input, &world->inputs)
        if (!term_is_false(world->terms, input->is_undef)) return true;
    return false;
}

void world_add_fact(World *world, Term fact) { world->facts = term_and(world->terms, world->facts, fact); }

/* clang-format off */
static const char *const symbol_names[GIVES_COUNT] = {
    [GIVES_ADDRESS] = "object.address", [GIVES_SIZE] = "object.size", [GIVES_READ_ONLY] = "object.is_read_only",
    [GIVES_FREED] = "object.is_freed", [GIVES_ON_HEAP] = "object.is_on_heap",
    [GIVES_BYTE] = "byte.data", [GIVES_BYTE_POISON] = "byte.is_poison", [GIVES_BYTE_CLEAN_BITS] = "byte.clean_bits",
    [GIVES_BYTE_OBJECT] = "byte.object", [GIVES_BYTE_WRITTEN] = "byte.is_written",
    [GIVES_LANE] = "result", [GIVES_LANE_ADDRESS] = "result.address", [GIVES_LANE_OBJECT] = "result.object",
    [GIVES_LANE_POISON] = "result.is_poison", [GIVES_ACTS] = "call.acts", [GIVES_FREEING] = "call.frees",
    [GIVES_UNWINDING] = "call.unwinds", [GIVES_STAYING] = "call.stays", [GIVES_EXCEPTION] = "call.exception",
    [GIVES_NEW_SIZE] = "call.new_size", [GIVES_CATCHING] = "catches", [GIVES_OBJECT_AT] = "object.at",
    [GIVES_INVARIANT] = "invariant", [GIVES_KEY] = "call.key", [GIVES_CAST_NULL] = "cast.null",
    [GIVES_VARIANT] = "variant",
};
/* clang-format on */

Term world_apply(World *world, Gives gives, uint32_t width, Term a, Term b, Term c) {
    Terms *t = world->terms;
    uint64_t key = pair_key(width, (b.id ? term_width(t, b) : 0) * GIVES_COUNT + gives);
    uint64_t known = intmap_get(&world->symbols, key);
    TermSymbol symbol =
        known ? (TermSymbol){(uint32_t)known - 1} : term_symbol(t, symbol_names[gives], width);
    if (!known) {
        intmap_put(world->arena, &world->symbols, key, symbol.id + 1);
        intmap_put(world->arena, &world->symbol_meanings, symbol.id, gives);
    }
    return term_apply(t, symbol, (Term[]){a, b, c}, c.id ? 3 : b.id ? 2 : 1);
}

Gives world_meaning(const World *world, TermNode node) {
    return node.kind == TERM_APPLY ? (Gives)intmap_get(&world->symbol_meanings, node.detail) : GIVES_NOTHING;
}

Term object_is_on_stack(Terms *t, Term object) {
    return term_and(t, object_is_local(t, object), term_not(t, term_extract(t, object, HEAP_BIT, 1)));
}

Term object_is_private(Terms *t, Term object) {
    return term_or(t, object_is_local(t, object),
                   term_not(t, term_is_zero(t, term_extract(t, object, BASE_WIDTH, VIEW_WIDTH))));
}

Term objects_are_same(Terms *t, Term a, Term b) {
    return term_same(a, b) ? term_bool(t, true) : term_eq(t, object_identity(t, a), object_identity(t, b));
}

KnownObject *world_known_object(const World *world, Term object) {
    Bits id;
    if (!term_is_constant(world->terms, object, &id) || !id.word) return NULL;
    uint64_t number = id.word % FIRST_LOCAL_OBJECT;
    if (id.word & FIRST_LOCAL_OBJECT)
        return number < world->locals.count ? &world->locals.items[number] : NULL;
    return number && number <= world->globals.count ? &world->globals.items[number - 1] : NULL;
}

static Extent input_extent(World *world, Term object) {
    Terms *t = world->terms;
    uint32_t width = world->pointer_width;
    Extent extent = {
        world_apply(world, GIVES_ADDRESS, width, object, NO_TERM, NO_TERM),
        term_zext(t, world_apply(world, GIVES_SIZE, width > 1 ? width - 1 : 1, object, NO_TERM, NO_TERM),
                  width),
        world_ask(world, GIVES_READ_ONLY, object),
    };
    if (intmap_get(&world->listed_objects, object.id)) return extent;
    intmap_put(world->arena, &world->listed_objects, object.id, true);
    Term is_null = term_is_zero(t, extent.address),
         is_misplaced = term_uadd_overflows(t, extent.address, extent.size);
    if (!world->null_is_valid) is_misplaced = term_or(t, is_null, is_misplaced);
    world_add_fact(world,
                   term_ite(t, term_is_zero(t, object), term_and(t, is_null, term_is_zero(t, extent.size)),
                            term_not(t, is_misplaced)));
    VEC_PUSH(world->arena, &world->input_objects, object);
    return extent;
}

static Extent select_extent(Terms *t, Term condition, Extent a, Extent b) {
    return (Extent){term_ite(t, condition, a.address, b.address), term_ite(t, condition, a.size, b.size),
                    term_ite(t, condition, a.is_read_only, b.is_read_only)};
}

static Extent known_extent(const KnownObject *known, Side side) {
    return (Extent){known->address, known->size[side], known->is_read_only};
}

static Extent extent_within(World *world, Side side, Term object, uint32_t depth);

static Extent extent_afresh(World *world, Side side, Term object, uint32_t depth) {
    Terms *t = world->terms;
    TermNode node = term_node(t, object);
    if (node.kind == TERM_ITE && depth < MAX_SELECT_DEPTH) {
        Extent then = extent_within(world, side, node.operands[1], depth + 1);
        return select_extent(t, node.operands[0], then,
                             extent_within(world, side, node.operands[2], depth + 1));
    }
    Extent extent = input_extent(world, object_number(t, object));
    if (term_is_false(t, object_is_local(t, object))) return extent;
    FOR_EACH (local, &world->locals)
        extent = select_extent(t, objects_are_same(t, object, local->id), known_extent(local, side), extent);
    return extent;
}

static Extent extent_within(World *world, Side side, Term object, uint32_t depth) {
    Terms *t = world->terms;
    const KnownObject *known = world_known_object(world, object);
    if (known) return known_extent(known, side);
    if (term_is_true(t, term_is_zero(t, object))) {
        Term zero = term_u64(t, world->pointer_width, 0);
        return (Extent){zero, zero, term_bool(t, true)};
    }
    uint64_t key = pair_key(world->changes_to_locals * SIDE_COUNT + side, object.id);
    const Extent *cached = intmap_get_pointer(&world->extents, key);
    if (cached) return *cached;
    Extent extent = extent_afresh(world, side, object, depth);
    intmap_put_pointer(world->arena, &world->extents, key,
                       arena_copy(world->arena, &extent, 1, sizeof extent));
    return extent;
}

Extent world_extent(World *world, Side side, Term object) { return extent_within(world, side, object, 0); }

static void list_byte(World *world, ForeignByte byte) {
    const uint64_t key[] = {(uintptr_t)byte.call, pair_key(byte.place.object.id, byte.place.address.id),
                            byte.is_pointer};
    if (strmap_get(&world->listed_bytes, (Str){(const char *)key, sizeof key})) return;
    strmap_put(world->arena, &world->listed_bytes,
               (Str){arena_copy(world->arena, key, 1, sizeof key), sizeof key}, world);
    VEC_PUSH(world->arena, &world->foreign_bytes, byte);
}

SymLane world_foreign_byte(World *world, ForeignByte byte, bool as_mask) {
    Terms *t = world->terms;
    Term object = object_base(t, byte.place.object), address = byte.place.address;
    list_byte(world, byte);
    SymLane lane = {world_apply(world, GIVES_BYTE, 8, byte.key, object, address),
                    world_apply(world, GIVES_BYTE_POISON, 1, byte.key, object, address), NO_TERM};
    if (byte.is_pointer)
        lane.object = world_apply(world, GIVES_BYTE_OBJECT, FOREIGN_WIDTH, byte.key, object, address);
    if (!as_mask) return lane;
    Term some = term_not(t, world_apply(world, GIVES_BYTE_CLEAN_BITS, 8, byte.key, object, address));
    world->has_partly_poison_bytes = true;
    lane.poison = term_and(t, term_ite(t, term_is_zero(t, some), term_i64(t, 8, -1), some),
                           term_sext(t, lane.poison, 8));
    return lane;
}
