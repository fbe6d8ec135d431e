/* semantics/encoder/exit.c: the function's return and its unwinding, and what the caller then sees. */
#include "semantics/encoder/contract.h"
#include "semantics/encoder/control.h"

/* The stack is gone once the function has left. */
static SymLane without_stack(Encoder *e, SymLane lane) {
    if (!lane.object.id) return lane;
    Terms *t = e->terms;
    Term is_gone = term_and(t, object_is_on_stack(t, lane.object), term_ne(t, lane.object, blank_object(e)));
    lane.object = term_ite(t, is_gone, no_object(e), lane.object);
    return lane;
}

static Term may_not_keep(Encoder *e, SymLane pointer, bool by_return, Captures component) {
    Terms *t = e->terms;
    Term lacks = term_bool(t, false);
    for (uint32_t i = 0; i < e->function->arguments.count; i++) {
        Captures allowed = attr_captures(&(Attr){.number = e->contract.captures[i]}, by_return);
        if (e->shared->argument_marks[i] && !(allowed & component))
            lacks = term_or(t, lacks, is_based_on(e, pointer.object, i));
    }
    return term_and(t, lacks, term_not(t, pointer.poison));
}

static void check_stored_pointers(Encoder *e) {
    Terms *t = e->terms;
    FOR_EACH (store, &e->pointer_stores) {
        Span span = {
            .place = place_of(store->pointer), .size = 1, .align = 1, .wants = WANTS_OBJECT | WANTS_BLANKS};
        Term is_kept =
            may_not_keep(e, usually(e, memory_read(e, e->state.memory, span)), false, CAPTURES_ALL);
        is_kept = term_and(t, is_kept, term_not(t, object_is_local(t, span.place.object)));
        undefined_if(e, term_and(t, store->reached, is_kept));
    }
}

static SymValue as_returned_argument(Encoder *e, const Frame *frame, SymValue result) {
    for (uint32_t i = 0; i < e->function->arguments.count; i++) {
        if (!argument_promise(e, i, ATTR_RETURNED)) continue;
        if (!types_match(e->function->arguments.items[i]->value.type, function_result_type(e->function)))
            refuse(e, "a returned argument of another type");
        for (uint32_t j = 0; j < result.count; j++) {
            SymLane passed = usually(e, frame->arguments[i].value.lanes[j]);
            result.lanes[j] = poisoned_if(e, result.lanes[j],
                                          term_ne(e->terms, usually(e, result.lanes[j]).bits, passed.bits));
            doubt_returned_provenance(e, i, passed, usually(e, result.lanes[j]));
        }
    }
    return result;
}

static void check_new_result(Encoder *e, SymLane result) {
    Terms *t = e->terms;
    if (!find_promise(e, &e->function->result_attrs, ATTR_NOALIAS) ||
        attrs_have(&e->source->function->result_attrs, ATTR_NOALIAS))
        return;
    Term is_new = term_and(t, object_is_local(t, result.object),
                           term_not(t, has_escaped(e, e->state.status, result.object)));
    Term is_nothing = term_or(t, result.poison, term_is_zero(t, result.bits));
    doubt_if(e, term_not(t, term_or(t, is_new, is_nothing)), "a noalias result that may not be new");
}

static void encode_return(Encoder *e, const Frame *frame) {
    Terms *t = e->terms;
    SymValue result = join_returns(e, frame);
    result = as_returned_argument(e, frame, copy_lanes(e, result, 0, result.count));
    for (uint32_t i = 0; i < result.count; i++) {
        SymLane *lane = &result.lanes[i];
        if (!lane->object.id) continue;
        SymLane usual = usually(e, *lane);
        undefined_if(e, may_not_keep(e, usual, true, CAPTURES_ALL));
        check_new_result(e, usual);
        let_escape(e, usual.object, term_bool(t, true));
        lane->object =
            term_ite(t, may_not_keep(e, usual, true, CAPTURES_PROVENANCE), no_object(e), lane->object);
        *lane = without_stack(e, *lane);
    }
    e->behaviour->result = under_promises(e, result, function_result_type(e->function),
                                          promised_by(&e->function->result_attrs), NULL);
    if (find_promise(e, &e->function->global.attrs, ATTR_NORETURN)) undefined_if(e, term_bool(t, true));
    check_stored_pointers(e);
    doubt_freed_arguments(e);
    e->behaviour->returns = e->reached;
    e->after_return = e->state;
}

void encode_exits(Encoder *e, const Frame *frame) {
    start_visit(e, frame->unwinds);
    if (find_promise(e, &e->function->global.attrs, ATTR_NOUNWIND))
        undefined_if(e, term_bool(e->terms, true));
    doubt_freed_arguments(e);
    e->behaviour->unwinds = e->reached;
    e->behaviour->exception = e->state.exception;
    e->after_unwind = e->state;
    encode_return(e, frame);
}

static Term call_writes_through(Encoder *e, const SymCall *call, uint32_t argument, Place place) {
    Terms *t = e->terms;
    Term writes = term_bool(t, false);
    FOR_EACH (match, &call->matches)
        for (uint32_t i = 0; i < call->arguments.count; i++) {
            const CallArgument *passed = &call->arguments.items[i];
            if (!(match->call->arguments.items[i].licences & MAY_WRITE) || !passed->pointers->object.id)
                continue;
            Term object = passed->pointers->object, does = call_surely_writes(e, match->call, place);
            FOR_EACH (move, &match->moves) does = term_or(t, does, move_holds(e, move, place));
            Term is_through =
                term_and(t, is_based_on(e, object, argument), objects_are_same(t, object, place.object));
            writes =
                term_or(t, writes,
                        term_and(t, term_and(t, call->reached, match->guard), term_and(t, is_through, does)));
        }
    return writes;
}

static Term is_written_through(Encoder *e, uint32_t argument, Place place) {
    Terms *t = e->terms;
    Term written = term_bool(t, false);
    FOR_EACH (footprint, &e->footprints) {
        Term is_through = is_based_on(e, footprint->pointer.object, argument);
        if (footprint->writes && !term_is_false(t, is_through))
            written = term_or(t, written, term_and(t, is_through, footprint_holds(e, footprint, place)));
    }
    FOR_EACH (call, &e->behaviour->calls)
        written = term_or(t, written, call_writes_through(e, *call, argument, place));
    return written;
}

static bool is_dead_after(const Encoder *e, uint32_t argument, bool unwinds) {
    return argument_promise(e, argument, ATTR_DEAD_ON_RETURN) ||
           (unwinds && argument_promise(e, argument, ATTR_DEAD_ON_UNWIND));
}

static Sight final_sight(Encoder *e, Place place, bool unwinds) {
    return (Sight){e, unwinds ? e->after_unwind : e->after_return, place};
}

static SymLane final_byte(Encoder *e, Place place, bool unwinds) {
    Terms *t = e->terms;
    uint32_t wants = e->encoding->is_approximate ? WANTS_BLANKS : 0;
    SymLane byte = without_stack(e, byte_in_sight(final_sight(e, place, unwinds), wants));
    for (uint32_t i = 0; i < e->function->arguments.count; i++) {
        if (!is_dead_after(e, i, unwinds)) continue;
        Term is_dead = is_written_through(e, i, place);
        byte.poison = term_or(t, byte.poison, term_sext(t, is_dead, term_width(t, byte.poison)));
        byte.object = term_ite(t, is_dead, no_object(e), byte.object);
    }
    return byte;
}

static void require_same_final_place(Encoder *e, Term guard, Place place, bool unwinds) {
    Terms *t = e->terms;
    Encoder *sides[SIDE_COUNT] = {e->source, e};
    SymLane bytes[SIDE_COUNT];
    Term live[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        bytes[side] = final_byte(sides[side], place, unwinds);
        live[side] =
            is_live(sides[side], final_sight(sides[side], place, unwinds).state.status, place.object);
        if (!unwinds && term_is_false(t, object_is_private(t, place.object)))
            sides[side]->behaviour->byte = bytes[side];
    }
    Requirement requirement = {0};
    const KnownObject *known = world_known_object(e->world, place.object);
    if (known)
        require_not(e, &requirement, guard, term_ne(t, known->size[SIDE_SOURCE], known->size[SIDE_TARGET]));
    if (e->encoding->is_approximate) {
        guard = term_and(t, guard,
                         is_in_bounds(e->source, (SymLane){.bits = place.address, .object = place.object},
                                      flat_number(e, 1)));
        require_not(e, &requirement, guard, term_xor(t, live[SIDE_SOURCE], live[SIDE_TARGET]));
        guard = term_and(t, guard, live[SIDE_SOURCE]);
    }
    bool may_kill = false;
    for (uint32_t i = 0; i < e->function->arguments.count; i++) may_kill |= is_dead_after(e, i, unwinds);
    Requirement general = {0};
    require_same_byte(e, may_kill ? &requirement : &general, guard, bytes, SAME_BASE);
    require_at_each_change(e, &requirement, general, final_sight(e->source, place, unwinds),
                           final_sight(e, place, unwinds));
    add_requirement(e, requirement);
}

static void require_same_memory(Encoder *e, Term guard, bool unwinds) {
    Terms *t = e->terms;
    if (term_is_false(t, guard) || (!e->encoding->writes.count && !e->has_freed && !e->source->has_freed &&
                                    !e->behaviour->calls.count && !e->source->behaviour->calls.count))
        return;
    require_same_final_place(e, guard, probe_in(e, NO_TERM, true), unwinds);
    const Status *status = (unwinds ? e->source->after_unwind : e->source->after_return).status;
    TermList objects = private_objects(e);
    FOR_EACH (object, &objects) {
        if (term_is_true(t, object_is_on_stack(t, *object))) continue;
        Term is_seen = term_is_true(t, object_is_local(t, *object)) ? has_escaped(e->source, status, *object)
                                                                    : term_bool(t, true);
        if (!term_is_false(t, is_seen))
            require_same_final_place(e, term_and(t, guard, is_seen), probe_in(e, *object, true), unwinds);
    }
}

/* The bytes that it writes now are forgotten in the next lap, so the source's must die with them. */
Term kills_more_bytes(Encoder *e) {
    Terms *t = e->terms;
    Term more = term_bool(t, false);
    for (uint32_t i = 0; i < e->function->arguments.count; i++) {
        if (!is_dead_after(e, i, true) || !e->entered[i].lanes->object.id) continue;
        Place place = probe_in(e, usually(e, e->entered[i].lanes[0]).object, true);
        bool dies_alike = is_dead_after(e->source, i, !is_dead_after(e, i, false));
        Term dies_too = dies_alike ? is_written_through(e->source, i, place) : term_bool(t, false);
        more = term_or(t, more, term_and(t, is_written_through(e, i, place), term_not(t, dies_too)));
    }
    return more;
}

void require_same_exits(Encoder *e) {
    Terms *t = e->terms;
    const Behaviour *source = e->source->behaviour, *target = e->behaviour;
    Term ends = term_not(t, target->is_cut), both_unwind = term_and(t, source->unwinds, target->unwinds);
    Term both_return = term_and(t, source->returns, target->returns);
    Requirement ending = {0};
    require_not(e, &ending, ends, term_ne(t, source->trap, target->trap));
    require_not(e, &ending, term_and(t, ends, source->unwinds), term_not(t, target->unwinds));
    require_not(e, &ending, target->unwinds, term_not(t, source->unwinds));
    require_not(e, &ending, both_unwind, term_ne(t, source->exception, target->exception));
    /* With no call to stay in, a run that does none of the above returns. */
    if (source->calls.count || target->calls.count || e->options->plan) {
        require_not(e, &ending, term_and(t, ends, source->returns), term_not(t, target->returns));
        require_not(e, &ending, target->returns, term_not(t, source->returns));
    } else if (term_is_false(t, term_or(t, source->unwinds, target->unwinds))) {
        both_return = term_and(t, ends, term_is_zero(t, source->trap));
    }
    VEC_PUSH(e->arena, &ending.counterparts, (Counterpart){source->trap, target->trap});
    add_requirement(e, ending);
    SymValue results[] = {as_seen(e->source, source->result), as_seen(e, target->result)};
    for (uint32_t i = 0; i < source->result.count; i++) {
        Requirement lane = {0};
        require_refinement(e, &lane, both_return, results[SIDE_SOURCE].lanes[i],
                           results[SIDE_TARGET].lanes[i], SAME_BASE);
        add_requirement(e, lane);
    }
    require_same_memory(e, both_return, false);
    require_same_memory(e, both_unwind, true);
}
