/* semantics/encoder/observe.c: compares the memory of the two sides at one byte that the observer picks. */
#include "semantics/encoder/call.h"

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
    return used_again(e, single_lane(e, byte)).lanes[0];
}

static bool are_the_same_terms(SymLane a, SymLane b) {
    return term_same(a.bits, b.bits) && term_same(a.poison, b.poison) && term_same(a.object, b.object);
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
    require_refinement(e, requirement, term_and(t, guard, term_not(t, was_blank)), source, target,
                       strictness);
}

void require_same_place(Encoder *e, Requirement *requirement, Term guard, Sight source, Sight target) {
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
    require_same_byte(e, requirement, guard, bytes, SAME_IDENTITY);
}
