/* semantics/encoder/likeness.c: compares what two calls show their callee. */
#include "semantics/encoder/call.h"

bool calls_may_be_alike(Encoder *e, const SymCall *a, const SymCall *b, Term *alike) {
    Terms *t = e->terms;
    if (!str_equal(a->signature, b->signature) || a->arguments.count != b->arguments.count) return false;
    *alike = term_bool(t, true);
    if (!a->callee.bits.id || !b->callee.bits.id) return a->callee.bits.id == b->callee.bits.id;
    if (term_width(t, a->callee.bits) != term_width(t, b->callee.bits)) return false;
    *alike = term_eq(t, a->callee.bits, b->callee.bits);
    if (a->function && b->function && !term_same(a->callee.object, b->callee.object)) return false;
    return !term_is_false(t, *alike);
}

static Move *move_of(const Match *match, Term source_object) {
    FOR_EACH (move, &match->moves)
        if (term_same(move->source_object, source_object)) return move;
    return NULL;
}

static bool is_seen_only_through_arguments(Encoder *e, const SymCall *call, Term object) {
    FOR_EACH (escapee, &call->escapees)
        if (term_same(escapee->object, object)) return false;
    FOR_EACH (argument, &call->arguments)
        for (uint32_t i = 0; argument->pointers && !argument->is_copied && i < argument->value.count; i++) {
            Term other = argument->pointers[i].object;
            if (!other.id || term_is_false(e->terms, objects_are_same(e->terms, other, object))) continue;
            if (!term_same(other, object) || argument->value.count > 1 || argument->licences & (MAY_KEEP))
                return false;
        }
    return true;
}

static void find_move(Encoder *e, Match *match, const CallArgument *before, const CallArgument *after) {
    Terms *t = e->terms;
    if (!before->pointers || before->is_copied || before->value.count > 1) return;
    SymLane from = before->pointers[0], to = after->pointers[0];
    const KnownObject *local = world_known_object(e->world, from.object);
    wish_to_pair(e, from.object, to.object);
    Move *known = move_of(match, from.object);
    if (known) known->licences |= before->licences;
    if (known || !local || !term_is_true(t, object_is_on_stack(t, from.object)) ||
        term_same(from.object, to.object))
        return;
    if (!is_seen_only_through_arguments(e, match->call, from.object)) return;
    Term start = term_sub(t, to.bits, term_sub(t, from.bits, local->address));
    VEC_PUSH(e->arena, &match->moves,
             (Move){from.object, to.object, local->address, start, local->size[SIDE_SOURCE], 0});
    FOR_EACH (argument, &match->call->arguments)
        if (argument->pointers && term_same(argument->pointers->object, from.object))
            match->moves.items[match->moves.count - 1].licences |= argument->licences;
}

/* Reads of one object through two ways cannot be told apart, but anything else can. */
static Licences conflicting_with(Licences licences) {
    return licences & MAY_WRITE ? MAY_ACCESS | MAY_FREE : licences & MAY_READ ? MAY_WRITE | MAY_FREE : 0;
}

static void require_room(Encoder *e, Requirement *requirement, Term guard, const Match *match,
                         const Move *move) {
    Terms *t = e->terms;
    SymLane start = {.bits = move->target_start, .object = move->target_object};
    uint64_t align = world_known_object(e->world, move->source_object)->align[SIDE_SOURCE];
    require_not(e, requirement, guard, term_not(t, is_aligned(e, start.bits, align)));
    require_not(e, requirement, guard, term_not(t, is_dereferenceable(e, start, move->size)));
    if (move->licences & MAY_WRITE) {
        Term was_live = is_live(e->source, match->call->before.status, move->source_object);
        require_not(e, requirement, term_and(t, guard, was_live),
                    term_not(t, is_live(e, e->state.status, move->target_object)));
    }
    Term is_shared = call_reaches(e, match->call, move->target_object, conflicting_with(move->licences));
    FOR_EACH (other, &match->moves)
        is_shared = term_and(t, is_shared,
                             term_not(t, objects_are_same(t, other->source_object, move->target_object)));
    FOR_EACH (other, &match->moves)
        if (other != move && other->licences & conflicting_with(move->licences))
            is_shared = term_or(t, is_shared, objects_are_same(t, other->target_object, move->target_object));
    require_not(e, requirement, guard, is_shared);
}

static void require_same_copy(Encoder *e, Requirement *requirement, Term guard, const SymCall *const *calls,
                              uint32_t index) {
    Terms *t = e->terms;
    Term offset = probe_in(e, NO_TERM, !calls[SIDE_SOURCE]->is_closed).address;
    SymLane bytes[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Place place = place_of(pointer_plus(e, calls[side]->arguments.items[index].pointers[0], offset));
        bytes[side] = byte_in_sight((Sight){side ? e : e->source, calls[side]->before, place}, WANTS_BLANKS);
    }
    Term is_copied =
        term_ult(t, offset, flat_number(e, calls[SIDE_SOURCE]->arguments.items[index].copied_size));
    require_same_byte(e, requirement, term_and(t, guard, is_copied), bytes, SAME_IDENTITY);
}

static void require_same_argument(Encoder *e, Requirement *requirement, Term guard, const Match *match,
                                  const SymCall *call, uint32_t index) {
    Terms *t = e->terms;
    const CallArgument *before = &match->call->arguments.items[index], *after = &call->arguments.items[index];
    if (before->is_copied) {
        require_same_copy(e, requirement, guard, (const SymCall *[]){match->call, call}, index);
        return;
    }
    SymValue source = looked_at(e->source, before->value);
    SymValue target = as_seen(e, after->value);
    const Move *move = before->pointers ? move_of(match, before->pointers->object) : NULL;
    for (uint32_t i = 0; i < source.count; i++) {
        SymLane lane = source.lanes[i];
        if (move) {
            lane = pointer_plus(e, lane, term_sub(t, move->target_start, move->source_start));
            lane.object = move->target_object;
        }
        require_refinement(e, requirement, guard, lane, target.lanes[i], SAME_IDENTITY);
    }
}

/* The objects that a callee may read: NO_TERM for all that are not private, and then each private one. */
static TermList objects_in_view(Encoder *e, const SymCall *call) {
    TermList objects = {0}, private = private_objects(e);
    VEC_PUSH(e->arena, &objects, NO_TERM);
    FOR_EACH (object, &private)
        if (!term_is_false(e->terms, call_reaches(e, call, *object, MAY_READ)))
            VEC_PUSH(e->arena, &objects, *object);
    return objects;
}

static bool reads_memory(const SymCall *call) {
    FOR_EACH (argument, &call->arguments)
        if (argument->licences & MAY_READ) return true;
    return call->licences & MAY_READ;
}

static bool may_write_unseen(const SymCall *call) {
    FOR_EACH (argument, &call->arguments)
        if (argument->licences & MAY_WRITE && (!(argument->licences & MAY_READ) || argument->initializes))
            return true;
    return (call->licences & MAY_ACCESS) == MAY_WRITE;
}

/* What the callee writes without reading it must still be there. */
static void require_room_to_write(Encoder *e, Requirement *requirement, Term guard, const Match *match,
                                  const SymCall *call) {
    TermList objects = private_objects(e);
    VEC_PUSH(e->arena, &objects, NO_TERM);
    FOR_EACH (object, &objects) {
        if (object->id && move_of(match, *object)) continue;
        Place place = object->id ? (Place){.object = *object} : probe_in(e, NO_TERM, !match->call->is_closed);
        Term writes = call_reaches(e, match->call, place.object, MAY_WRITE);
        if (!term_is_false(e->terms, writes))
            require_same_extent(e, requirement, term_and(e->terms, guard, writes),
                                (Sight){e->source, match->call->before, place},
                                (Sight){e, call->before, place});
    }
}

void require_same_view(Encoder *e, Requirement *requirement, Term guard, Match *match, const SymCall *call) {
    Terms *t = e->terms;
    const SymCall *source = match->call;
    for (uint32_t i = 0; i < call->arguments.count; i++)
        find_move(e, match, &source->arguments.items[i], &call->arguments.items[i]);
    for (uint32_t i = 0; i < call->arguments.count; i++)
        require_same_argument(e, requirement, guard, match, call, i);
    FOR_EACH (move, &match->moves) require_room(e, requirement, guard, match, move);
    if (may_write_unseen(source)) require_room_to_write(e, requirement, guard, match, call);
    if (source->is_closed && source->licences & MAY_READ_INACCESSIBLE)
        require_not(e, requirement, guard, term_ne(t, source->before.epoch, call->before.epoch));
    TermList objects = reads_memory(source) ? objects_in_view(e, source) : (TermList){0};
    FOR_EACH (object, &objects) {
        Place place = probe_in(e, *object, !source->is_closed), there = place;
        const Move *move = object->id ? move_of(match, *object) : NULL;
        if (move)
            there = (Place){move->target_object,
                            term_add(t, term_sub(t, place.address, move->source_start), move->target_start)};
        require_same_place(e, requirement, term_and(t, guard, call_reads(e, source, place)),
                           (Sight){e->source, source->before, place}, (Sight){e, call->before, there},
                           SAME_IDENTITY);
    }
}

static Term lanes_are_equal(Encoder *e, SymLane a, SymLane b) {
    Terms *t = e->terms;
    uint32_t width = term_width(t, a.poison) > 1 || term_width(t, b.poison) > 1 ? 8 : 1;
    Term poison = term_sext(t, a.poison, width), equal = term_eq(t, a.bits, b.bits);
    if (a.object.id) equal = term_and(t, equal, objects_are_same(t, a.object, b.object));
    equal = term_or(t, equal, term_is_zero(t, term_not(t, poison)));
    return term_and(t, equal, term_eq(t, poison, term_sext(t, b.poison, width)));
}

static Term arguments_are_equal(Encoder *e, const CallArgument *a, const CallArgument *b) {
    Terms *t = e->terms;
    Term equal = term_bool(t, !a->is_copied);
    for (uint32_t i = 0; i < a->value.count; i++) {
        SymLane first = a->value.lanes[i], second = b->value.lanes[i];
        /* Two uses of one value pass the same undef. */
        if (a->operand == b->operand ||
            (a->operand->kind == VALUE_UNDEF && b->operand->kind == VALUE_UNDEF)) {
            first = usually(e, first);
            second = usually(e, second);
        }
        equal = term_and(t, equal, lanes_are_equal(e, first, second));
    }
    return equal;
}

static Encoder *maker_of(Encoder *e, const SymCall *call) {
    return call->side == SIDE_SOURCE ? e->source : e;
}

/* The adversary picks the byte, so this fails wherever the memories differ at all. */
static Term memory_is_equal(Encoder *e, const SymCall *a, const SymCall *b) {
    Terms *t = e->terms;
    Term equal = term_bool(t, true);
    if ((a->licences | b->licences) & MAY_READ_INACCESSIBLE)
        equal = term_eq(t, a->before.epoch, b->before.epoch);
    if (term_is_false(t, equal) || (!reads_memory(a) && !reads_memory(b))) return equal;
    if (a->before.memory == b->before.memory && a->before.status == b->before.status) return equal;
    TermList objects = private_objects(e);
    VEC_PUSH(e->arena, &objects, NO_TERM);
    FOR_EACH (object, &objects) {
        if (object->id && term_is_false(t, term_or(t, call_reaches(e, a, *object, MAY_READ),
                                                   call_reaches(e, b, *object, MAY_READ))))
            continue;
        Place place = probe_in(e, *object, false);
        Term is_read = call_reads(e, a, place);
        is_read = term_or(t, is_read, call_reads(e, b, place));
        Term is_inside =
            is_in_bounds(e, (SymLane){.bits = place.address, .object = place.object}, flat_number(e, 1));
        SymLane first = byte_in_sight((Sight){maker_of(e, a), a->before, place}, WANTS_BLANKS);
        SymLane second = byte_in_sight((Sight){maker_of(e, b), b->before, place}, WANTS_BLANKS);
        Term agree = lanes_are_equal(e, first, second);
        equal = term_and(t, equal, term_implies(t, term_and(t, is_read, is_inside), agree));
    }
    return equal;
}

Term repeats_call(Encoder *e, const SymCall *earlier, const SymCall *call) {
    Terms *t = e->terms;
    Term repeats;
    if (!calls_may_be_alike(e, earlier, call, &repeats)) return term_bool(t, false);
    for (uint32_t i = 0; i < call->arguments.count; i++)
        repeats = term_and(t, repeats,
                           arguments_are_equal(e, &earlier->arguments.items[i], &call->arguments.items[i]));
    if (!term_is_false(t, repeats)) repeats = term_and(t, repeats, memory_is_equal(e, earlier, call));
    return at_worst(e, repeats);
}

bool shows_a_frozen_value(Encoder *e, const SymCall *call) {
    TermList objects = reads_memory(call) ? objects_in_view(e, call) : (TermList){0};
    FOR_EACH (object, &objects) {
        SymLane byte = byte_in_sight((Sight){e, call->before, probe_in(e, *object, false)}, WANTS_BLANKS);
        if (term_marks(e->terms, at_worst(e, byte.bits)) & MARK_SOURCE) return true;
    }
    return false;
}
