/* semantics/encoder/observe.c: compares the memory of the two sides at one byte that the observer picks. */
#include "semantics/encoder/call.h"

enum { MAX_CASES = 200, MAX_BYTES_OF_A_RANGE = 64 };

Place probe_in(Encoder *e, Term object, bool is_shared) {
    Terms *t = e->terms;
    Place fresh = {0}, *probe = is_shared ? &e->encoding->probe : &fresh;
    if (!probe->object.id) {
        Marks marks = is_shared ? MARK_TARGET | MARK_OPEN : 0;
        probe->object = term_variable(t, "probe.object", INPUT_OBJECT_WIDTH, marks);
        probe->address = term_variable(t, "probe.address", e->world->pointer_width, marks);
        VEC_PUSH(e->arena, &e->encoding->probes, *probe);
    }
    return (Place){object.id ? object : term_zext(t, probe->object, OBJECT_WIDTH), probe->address};
}

SymLane byte_in_sight(Sight sight, uint32_t wants) {
    Encoder *e = sight.side;
    /* A symbolic probe never finds a constant changed, so only a copy of one needs its contents. */
    const KnownObject *known = world_known_object(e->world, sight.place.object);
    wants |= WANTS_OBJECT | (known ? 0 : WANTS_NO_CONSTANTS) |
             (e->world->has_partly_poison_bytes ? WANTS_POISON_MASK : 0);
    SymLane byte = memory_read(e, sight.state.memory,
                               (Span){.place = sight.place, .size = 1, .align = 1, .wants = wants});
    return looked_at(e, single_lane(e, byte)).lanes[0];
}

static bool are_the_same_terms(SymLane a, SymLane b) {
    return term_same(a.bits, b.bits) && term_same(a.poison, b.poison) && term_same(a.object, b.object);
}

static bool may_store_a_pointer(const Encoder *side) {
    FOR_EACH (footprint, &side->footprints) {
        const Instruction *inst = footprint->inst;
        if (!inst || !footprint->writes) continue;
        Intrinsic intrinsic = inst_intrinsic(inst);
        bool copies =
            inst->call && (!intrinsic || (intrinsic >= INTRINSIC_MEMCPY && intrinsic < INTRINSIC_MEMSET));
        if (copies ||
            (inst->opcode == OP_STORE && type_scalar(inst_operand(inst, 0)->type)->kind == TYPE_POINTER))
            return true;
    }
    return false;
}

/* So that a counterexample shows some other difference, if there is one. */
static void dispute_lost_provenance(Encoder *e, Term guard, SymLane source, SymLane target) {
    Terms *t = e->terms;
    Term is_lost = term_and(t, term_is_zero(t, target.object), term_not(t, term_is_zero(t, source.object)));
    if (term_is_false(t, is_lost) || may_store_a_pointer(e->source)) return;
    is_lost = term_and(t, is_lost,
                       term_and(t, term_eq(t, source.bits, target.bits), term_is_zero(t, target.poison)));
    is_lost = term_and(t, guard, is_lost);
    if (!(term_marks(t, is_lost) & MARK_SOURCE))
        dispute(e, is_lost, "pieces of pointers that are written back as numbers");
}

/* A blank of the source allows all but poison, and one of the target shows whatever the observer likes. */
void require_same_byte(Encoder *e, Requirement *requirement, Term guard, const SymLane *bytes,
                       Strictness strictness) {
    Terms *t = e->terms;
    SymLane source = bytes[SIDE_SOURCE], target = bytes[SIDE_TARGET];
    if (are_the_same_terms(source, target)) return;
    uint32_t width = term_width(t, source.poison) > 1 || term_width(t, target.poison) > 1 ? 8 : 1;
    source.poison = term_sext(t, source.poison, width);
    target.poison = term_sext(t, target.poison, width);
    Term was_blank = term_eq(t, source.object, blank_object(e)),
         is_blank = term_eq(t, target.object, blank_object(e));
    if (!term_is_false(t, is_blank)) target.bits = term_ite(t, is_blank, new_undef(e, 8, 0), target.bits);
    require_not(e, requirement, term_and(t, guard, was_blank), term_not(t, term_is_zero(t, target.poison)));
    Term was_padding = term_and(t, term_and(t, guard, was_blank), term_extract(t, source.bits, 0, 1));
    dispute(e, term_and(t, was_padding, term_not(t, term_is_zero(t, target.poison))),
            "padding that is copied with its poison");
    dispute_lost_provenance(e, term_and(t, guard, term_not(t, was_blank)), source, target);
    require_refinement(e, requirement, term_and(t, guard, term_not(t, was_blank)), source, target,
                       strictness);
}

static void add_case(Encoder *e, Requirement *into, const Requirement *general, Place probe, Place place) {
    Terms *t = e->terms;
    Arena scratch = {0};
    Substitution there = {0};
    const Place *variables = &e->encoding->probe;
    Term is_there = term_eq(t, variables->address, place.address);
    intmap_put(&scratch, &there, variables->address.id, place.address.id);
    if (term_marks(t, probe.object) & MARK_OPEN) {
        is_there = term_and(t, is_there, term_eq(t, variables->object, object_number(t, place.object)));
        intmap_put(&scratch, &there, variables->object.id, object_number(t, place.object).id);
    }
    Term *failures = arena_copy(&scratch, general->failures.items, general->failures.count, sizeof(Term));
    term_substitute(t, &there, MARK_OPEN, failures, general->failures.count);
    for (uint32_t i = 0; i < general->failures.count; i++) require_not(e, into, is_there, failures[i]);
    arena_free(&scratch);
}

/* The addresses that a probe may have within the ranges; none if they are too many. */
static Places places_within(Encoder *e, const ChangedRanges *ranges) {
    Terms *t = e->terms;
    Places places = {0};
    IntMap seen = {0};
    FOR_EACH (range, ranges) {
        Bits length;
        if (!term_is_constant(t, range->length, &length) || length.word > MAX_BYTES_OF_A_RANGE)
            return (Places){0};
        for (uint64_t i = 0; i < length.word; i++) {
            Place place = {range->start.object, term_add(t, range->start.address, flat_number(e, i))};
            if (intmap_get(&seen, pair_key(place.object.id, place.address.id))) continue;
            if (places.count == MAX_CASES || term_marks(t, place.address) & (MARK_OPEN | MARK_SOURCE))
                return (Places){0};
            intmap_put(e->arena, &seen, pair_key(place.object.id, place.address.id), true);
            VEC_PUSH(e->arena, &places, place);
        }
    }
    return places;
}

void require_at_each_change(Encoder *e, Requirement *into, Requirement general, Sight source, Sight target) {
    FOR_EACH (pair, &general.counterparts) VEC_PUSH(e->arena, &into->counterparts, *pair);
    ChangedRanges ranges = {0};
    bool has_choices = false;
    FOR_EACH (failure, &general.failures) has_choices |= term_marks(e->terms, *failure) & MARK_SOURCE;
    if (general.failures.count && !has_choices &&
        term_same(source.place.address, e->encoding->probe.address) &&
        term_same(source.place.address, target.place.address) &&
        term_same(source.place.object, target.place.object)) {
        SymLane before = byte_in_sight(source, WANTS_BLANKS | WANTS_NO_RANGES);
        if (are_the_same_terms(before, byte_in_sight(target, WANTS_BLANKS | WANTS_NO_RANGES))) {
            gather_ranges(source.side, source.state.memory, source.place, &ranges);
            gather_ranges(target.side, target.state.memory, target.place, &ranges);
        }
    }
    Places places = places_within(e, &ranges);
    FOR_EACH (place, &places) add_case(e, into, &general, source.place, *place);
    FOR_EACH (failure, &general.failures)
        if (!places.count) VEC_PUSH(e->arena, &into->failures, *failure);
}

void require_same_extent(Encoder *e, Requirement *requirement, Term guard, Sight source, Sight target) {
    Terms *t = e->terms;
    Term was_live = is_live(source.side, source.state.status, source.place.object);
    Term is_still_live = is_live(target.side, target.state.status, target.place.object);
    guard = term_and(t, guard, was_live);
    if (!term_same(was_live, is_still_live)) require_not(e, requirement, guard, term_not(t, is_still_live));
    const KnownObject *known = world_known_object(e->world, source.place.object);
    if (known)
        require_not(e, requirement, guard, term_ult(t, known->size[SIDE_TARGET], known->size[SIDE_SOURCE]));
}

void require_same_place(Encoder *e, Requirement *requirement, Term guard, Sight source, Sight target,
                        Strictness strictness) {
    Terms *t = e->terms;
    if (term_is_false(t, guard)) return;
    Term was_live = is_live(source.side, source.state.status, source.place.object);
    guard = term_and(t, guard, was_live);
    if (term_is_false(t, guard)) return;
    Term is_still_live = is_live(target.side, target.state.status, target.place.object);
    SymLane bytes[SIDE_COUNT] = {byte_in_sight(source, WANTS_BLANKS)};
    bytes[SIDE_TARGET] = byte_in_sight(target, WANTS_BLANKS);
    const KnownObject *known = world_known_object(e->world, source.place.object);
    if (known)
        require_not(e, requirement, guard, term_ne(t, known->size[SIDE_SOURCE], known->size[SIDE_TARGET]));
    if (term_same(was_live, is_still_live) && are_the_same_terms(bytes[SIDE_SOURCE], bytes[SIDE_TARGET]))
        return;
    SymLane pointer = {.bits = source.place.address, .object = source.place.object};
    guard = term_and(t, guard, is_in_bounds(source.side, pointer, flat_number(e, 1)));
    if (!term_same(was_live, is_still_live)) require_not(e, requirement, guard, term_not(t, is_still_live));
    Requirement general = {0};
    require_same_byte(e, &general, guard, bytes, strictness);
    require_at_each_change(e, requirement, general, source, target);
}
