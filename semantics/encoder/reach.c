/* semantics/encoder/reach.c: which memory a call may read, write and free, and what it leaves there. */
#include "semantics/encoder/contract.h"

TermList private_objects(Encoder *e) {
    TermList objects = {0};
    FOR_EACH (view, &e->shared->views) VEC_PUSH(e->arena, &objects, *view);
    FOR_EACH (local, &e->world->locals)
        if (local->makers[SIDE_SOURCE] && term_is_false(e->terms, object_is_sealed(e->terms, local->id)))
            VEC_PUSH(e->arena, &objects, local->id);
    return objects;
}

static Term finds_by_itself(Encoder *e, const SymCall *call, Term object) {
    Terms *t = e->terms;
    Term finds = term_not(t, object_is_private(t, object));
    FOR_EACH (escapee, &call->escapees) {
        if (term_is_true(t, finds)) break;
        finds = term_or(t, finds, term_and(t, objects_are_same(t, object, escapee->object), escapee->before));
    }
    return finds;
}

static Term points_into(Encoder *e, const SymCall *call, const CallArgument *argument, Term object) {
    Terms *t = e->terms;
    Term points = term_bool(t, false);
    for (uint32_t i = 0; i < argument->value.count; i++)
        if (argument->pointers[i].object.id)
            points = term_or(t, points, objects_are_same(t, object, argument->pointers[i].object));
    return call->is_tail ? term_and(t, points, term_not(t, object_is_on_stack(t, object))) : points;
}

Term call_reaches(Encoder *e, const SymCall *call, Term object, Licences any) {
    Term reaches = call->licences & any ? finds_by_itself(e, call, object) : term_bool(e->terms, false);
    FOR_EACH (argument, &call->arguments)
        if (argument->licences & any && !term_is_true(e->terms, reaches))
            reaches = term_or(e->terms, reaches, points_into(e, call, argument, object));
    return reaches;
}

Term is_initialized_by(Encoder *e, const CallArgument *argument, Place place) {
    Terms *t = e->terms;
    Term is_within = term_bool(t, false);
    if (!argument->initializes || !(argument->licences & MAY_WRITE)) return is_within;
    Term offset = term_sub(t, place.address, argument->pointers->bits);
    FOR_EACH (range, &argument->initializes->ranges) {
        Term past_start = term_sub(t, offset, flat_number(e, range->low.word));
        is_within = term_or(t, is_within,
                            term_ult(t, past_start, flat_number(e, range->high.word - range->low.word)));
    }
    return term_and(t, is_within, objects_are_same(t, place.object, argument->pointers->object));
}

Term call_reads(Encoder *e, const SymCall *call, Place place) {
    Terms *t = e->terms;
    Term reads = call->licences & MAY_READ ? finds_by_itself(e, call, place.object) : term_bool(t, false);
    FOR_EACH (argument, &call->arguments) {
        if (!(argument->licences & MAY_READ) || term_is_true(t, reads)) continue;
        Term points = points_into(e, call, argument, place.object);
        reads = term_or(t, reads, term_and(t, points, term_not(t, is_initialized_by(e, argument, place))));
    }
    return reads;
}

static Term chooses_to_write(Encoder *e, const SymCall *call, Place place) {
    Terms *t = e->terms;
    Term writes =
        world_apply(e->world, GIVES_BYTE_WRITTEN, 1, call->key, object_base(t, place.object), place.address);
    FOR_EACH (argument, &call->arguments)
        writes = term_or(t, writes,
                         term_and(t, is_initialized_by(e, argument, place), term_not(t, call->unwinds)));
    return writes;
}

Term call_surely_writes(Encoder *e, const SymCall *call, Place place) {
    return term_and(e->terms, call_reaches(e, call, place.object, MAY_WRITE),
                    chooses_to_write(e, call, place));
}

/* Where it can see a byte, writing it back as it was is one of the things that it may do. */
static bool writes_all_it_may(Encoder *e, const SymCall *call, Place place, Term reaches) {
    Term reads = call_reads(e, call, place);
    return term_same(reads, reaches) || term_is_true(e->terms, reads);
}

Term call_writes(Encoder *e, const SymCall *call, Place place) {
    Terms *t = e->terms;
    Term reaches = call_reaches(e, call, place.object, MAY_WRITE);
    if (term_is_false(t, reaches) || writes_all_it_may(e, call, place, reaches)) return reaches;
    Term reads = call_reads(e, call, place);
    return term_and(t, reaches, term_or(t, reads, chooses_to_write(e, call, place)));
}

Term move_holds(Encoder *e, const Move *move, Place place) {
    Terms *t = e->terms;
    Term is_same = objects_are_same(t, place.object, move->target_object);
    return term_and(t, is_same, term_ult(t, term_sub(t, place.address, move->target_start), move->size));
}

static bool goes_by_bytes(Encoder *e, const Match *match, Span span) {
    FOR_EACH (move, &match->moves)
        if (!term_is_false(e->terms, objects_are_same(e->terms, span.place.object, move->target_object)))
            return true;
    Term reaches = call_reaches(e, match->call, span.place.object, MAY_WRITE);
    if (term_is_false(e->terms, reaches)) return false;
    FOR_EACH (argument, &match->call->arguments)
        if (argument->initializes && !term_is_true(e->terms, call_reads(e, match->call, span.place)))
            return true;
    return !writes_all_it_may(e, match->call, span.place, reaches);
}

static SymLane left_by(Encoder *e, const Match *match, const Memory *before, Span span) {
    Terms *t = e->terms;
    const SymCall *call = match->call;
    Term writes = call_writes(e, call, span.place);
    FOR_EACH (move, &match->moves)
        writes =
            term_and(t, writes, term_not(t, objects_are_same(t, span.place.object, move->source_object)));
    SymLane bytes = term_is_true(t, writes) ? foreign_read(e, call, span) : memory_read(e, before, span);
    if (!term_is_constant(t, writes, NULL))
        bytes = select_lane(e, writes, foreign_read(e, call, span), bytes);
    FOR_EACH (move, &match->moves) {
        Term is_moved = move_holds(e, move, span.place);
        if (term_is_false(t, is_moved)) continue;
        Span there = span;
        there.place.object = move->source_object;
        there.place.address =
            term_add(t, term_sub(t, span.place.address, move->target_start), move->source_start);
        is_moved = term_and(t, is_moved, call_writes(e, call, there.place));
        bytes = select_lane(e, is_moved, foreign_read(e, call, there), bytes);
    }
    return bytes;
}

SymLane read_after_call(Encoder *e, const SymCall *call, const Memory *before, const Memory *after,
                        Span span) {
    FOR_EACH (match, &call->matches)
        if (span.size > 1 && goes_by_bytes(e, match, span)) return read_in_two(e, after, span, span.size / 2);
    SymLane bytes = {0};
    for (uint32_t i = call->matches.count; i-- > 0;) {
        const Match *match = &call->matches.items[i];
        SymLane left = left_by(e, match, before, span);
        bytes = i + 1 < call->matches.count ? select_lane(e, match->guard, left, bytes) : left;
    }
    return bytes;
}

/* LLVM takes such an argument to stay dereferenceable for the whole function. */
static Term is_held_by_the_caller(Encoder *e, Term object) {
    static const AttrKind kinds[] = {ATTR_DEREFERENCEABLE, ATTR_DEREFERENCEABLE_OR_NULL, ATTR_SRET,
                                     ATTR_BYREF};
    Terms *t = e->terms;
    Term is_held = term_bool(t, false);
    for (uint32_t i = 0; i < e->function->arguments.count; i++)
        for (size_t j = 0; j < COUNT_OF(kinds); j++) {
            const InputLane *input = &e->world->inputs.items[e->world->first_inputs.items[i]];
            if (argument_promise(e->source, i, kinds[j]) && input->object.id)
                is_held = term_or(t, is_held,
                                  term_eq(t, object_base(t, object), object_base(t, input->plain.object)));
        }
    return is_held;
}

static Term frees(Encoder *e, const SymCall *call, Term object) {
    Terms *t = e->terms;
    Term reaches = call_reaches(e, call, object, MAY_FREE);
    if (term_is_false(t, reaches)) return reaches;
    Term does = world_apply(e->world, GIVES_FREEING, 1, call->key, object_base(t, object), NO_TERM);
    Term may = is_on_heap(e, object);
    if (!call->may_free_held_objects) may = term_and(t, may, term_not(t, is_held_by_the_caller(e, object)));
    Term result = term_and(t, term_and(t, reaches, may), does);
    VEC_PUSH(e->arena, &e->encoding->freeings, (Freeing){call, object, result});
    return result;
}

Term call_frees(Encoder *e, const SymCall *call, Term object) {
    Term result = NO_TERM;
    for (uint32_t i = call->matches.count; i-- > 0;) {
        const Match *match = &call->matches.items[i];
        Term does = frees(e, match->call, object);
        result = result.id ? term_ite(e->terms, match->guard, does, result) : does;
    }
    return result;
}
