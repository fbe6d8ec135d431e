/* semantics/encoder/fault.c: what a callee may do in the source, and the target's attributes forbid. */
#include "semantics/encoder/contract.h"

bool ranges_are_within(const Attr *inner, const Attr *outer) {
    FOR_EACH (range, &inner->ranges) {
        bool is_within = false;
        for (uint32_t i = 0; outer && i < outer->ranges.count; i++)
            is_within |= bits_to_i64(outer->ranges.items[i].low) <= bits_to_i64(range->low) &&
                         bits_to_i64(range->high) <= bits_to_i64(outer->ranges.items[i].high);
        if (!is_within) return false;
    }
    return true;
}

/* Those that licences do not show. */
static bool adds_finer_promises(const CallArgument *source, const CallArgument *target) {
    bool narrows_captures = source->captures & ~target->captures &&
                            (source->licences & MAY_KEEP) == (target->licences & MAY_KEEP) &&
                            target->licences & MAY_KEEP;
    return narrows_captures || target->other_promises & ~source->other_promises ||
           (target->initializes && !ranges_are_within(target->initializes, source->initializes));
}

bool promises_no_more(const SymCall *source, const SymCall *target) {
    for (uint32_t i = 0; i < source->arguments.count; i++) {
        const CallArgument *before = &source->arguments.items[i], *after = &target->arguments.items[i];
        if (before->licences & ~after->licences || adds_finer_promises(before, after)) return false;
    }
    return !(source->licences & ~target->licences) && !(source->memory & ~target->memory) &&
           source->may_stay <= target->may_stay && source->returns_new_object >= target->returns_new_object &&
           source->returned >= target->returned;
}

static Term mask_of(Encoder *e, Licences licences) { return term_u64(e->terms, LICENCE_WIDTH, licences); }

static Term mask_if(Encoder *e, Term condition, Licences licences) {
    return term_and(e->terms, term_sext(e->terms, condition, LICENCE_WIDTH), mask_of(e, licences));
}

/* What can be done at all through the source's pointer. */
static Term possible_through(Encoder *e, const SymCall *call, SymLane pointer) {
    Terms *t = e->terms;
    Encoder *source = e->source;
    Term has_room = is_in_bounds(source, pointer, flat_number(e, 0));
    e->world->replayable = term_and(t, e->world->replayable,
                                    term_implies(t, term_and(t, call->reached, has_room),
                                                 term_or(t, term_is_zero(t, pointer.bits),
                                                         is_in_bounds(source, pointer, flat_number(e, 1)))));
    has_room = term_and(t, has_room, term_not(t, term_is_zero(t, object_base(t, pointer.object))));
    has_room = term_and(t, has_room, is_live(source, call->before.status, pointer.object));
    Term may_write =
        term_and(t, has_room, term_not(t, world_extent(e->world, SIDE_SOURCE, pointer.object).is_read_only));
    Term possible = term_or(t, mask_of(e, MAY_KEEP), mask_if(e, has_room, MAY_READ));
    possible = term_or(t, possible, mask_if(e, may_write, MAY_WRITE));
    possible = term_or(t, possible,
                       mask_if(e, term_and(t, may_write, is_on_heap(source, pointer.object)), MAY_FREE));
    return term_and(t, possible, term_not(t, forbidden_through(source, pointer.object)));
}

static Term commit(Encoder *e, const Match *match, uint32_t number, Term forbidden) {
    Terms *t = e->terms;
    Term acts = world_apply(e->world, GIVES_ACTS, LICENCE_WIDTH, match->call->key,
                            term_u64(t, BASE_WIDTH, number), NO_TERM);
    Term faults = term_and(t, term_and(t, acts, forbidden), term_sext(t, match->guard, LICENCE_WIDTH));
    undefined_if(e, term_not(t, term_is_zero(t, faults)));
    return faults;
}

/* `known` is what the source's callee keeps to, whatever its call says. */
static void check_argument(Encoder *e, SymCall *call, const Match *match, uint32_t index, Licences known) {
    Terms *t = e->terms;
    const CallArgument *before = &match->call->arguments.items[index];
    CallArgument *after = &call->arguments.items[index];
    if (!before->pointers || before->is_copied) return;

    for (uint32_t i = 0; i < before->value.count; i++) {
        SymLane from = before->pointers[i], to = after->pointers[i];
        if (!from.object.id) continue;
        Term forbidden = term_or(t, mask_of(e, ~after->licences), forbidden_through(e, to.object));
        FOR_EACH (move, &match->moves)
            if (term_same(move->source_object, from.object))
                forbidden = term_or(
                    t, forbidden,
                    mask_if(e, world_extent(e->world, SIDE_TARGET, to.object).is_read_only, MAY_WRITE));
        if (call->is_tail && !match->call->is_tail) {
            Term is_alloca = term_and(t, match->guard, object_is_on_stack(t, to.object));
            forbidden = term_or(t, forbidden, mask_if(e, object_is_on_stack(t, to.object), MAY_ACCESS));
            /* Outside its lifetime it can still be loaded. */
            if (before->licences & known & MAY_READ)
                doubt_if(e, term_and(t, is_alloca, term_not(t, is_live(e, call->before.status, to.object))),
                         "a tail call that is given a dead alloca");
        }
        forbidden = term_and(t, forbidden, mask_of(e, before->licences & known));
        if (before->licences & MAY_KEEP_PROVENANCE)
            doubt_giving_away(e, to.object, match->guard, MAY_ACCESS | MAY_FREE);
        if (term_is_true(t,
                         term_is_zero(t, term_and(t, forbidden,
                                                  term_not(t, forbidden_through(e->source, from.object))))))
            continue;
        forbidden = term_and(t, forbidden, possible_through(e, match->call, from));
        after->faults = term_or(t, after->faults, commit(e, match, index + 1, forbidden));
    }
}

static void check_returned(Encoder *e, const SymCall *call, const Match *match, bool is_known) {
    Terms *t = e->terms;
    SymValue passed = call->arguments.items[call->returned - 1].value;
    Requirement is_returned = {0};
    for (uint32_t i = 0; i < passed.count; i++) {
        SymLane lane = usually(e, passed.lanes[i]), result = match->call->result.lanes[i];
        require_refinement(e, &is_returned, match->guard, result, lane, SAME_IDENTITY);
        require_refinement(e, &is_returned, match->guard, lane, result, SAME_IDENTITY);
    }
    Term differs = requirement_fails(e, &is_returned), *excuse = &e->source->behaviour->undefined;
    if (is_known)
        *excuse = term_or(t, *excuse, term_and(t, e->reached, differs));
    else
        doubt_if(e, differs, "the attribute returned, which the target adds");
}

/* A call through a pointer that turns out to reach a declared function had that function's attributes. */
static const Function *revealed_callee(Encoder *e, const SymCall *call, const SymCall *source) {
    if (source->function || !call->function) return NULL;
    const Global *declared =
        module_find(e->source->function->global.module, call->function->global.value.name);
    const Function *function = declared ? as_function(&declared->value) : NULL;
    return function && types_match(function->global.value_type, call->inst->call->function_type) ? function
                                                                                                 : NULL;
}

static void excuse_fates(Encoder *e, const Match *match, const Promised *whole) {
    Terms *t = e->terms;
    const SymCall *source = match->call;
    Term breaks = term_bool(t, false), *excuse = &e->source->behaviour->undefined;
    if (promised(e, whole, ATTR_NOUNWIND)) breaks = source->unwinds;
    if (promised(e, whole, ATTR_WILLRETURN)) breaks = term_or(t, breaks, source->stays);
    if (promised(e, whole, ATTR_NORETURN))
        breaks = term_or(t, breaks, term_not(t, term_or(t, source->unwinds, source->stays)));
    *excuse = term_or(t, *excuse, term_and(t, term_and(t, e->reached, match->guard), breaks));
}

static void check_tail(Encoder *e, const Match *match) {
    Terms *t = e->terms;
    if (!(match->call->licences & MAY_ACCESS)) return;
    FOR_EACH (escapee, &match->call->escapees) {
        Term is_exposed = term_and(t, object_is_on_stack(t, escapee->object), escapee->before);
        is_exposed = term_and(t, is_exposed, is_live(e->source, match->call->before.status, escapee->object));
        doubt_if(e, term_and(t, match->guard, is_exposed), "a tail call that may reach an alloca");
    }
}

void check_call_promises(Encoder *e, SymCall *call, const Match *match) {
    const SymCall *source = match->call;
    const Function *revealed = revealed_callee(e, call, source);
    Promised whole = promised_by(revealed ? &revealed->global.attrs : NULL);
    Licences allowed = source->licences & e->source->contract.by_itself;
    if (revealed) {
        allowed &= licences_by_itself(e, &whole);
        excuse_fates(e, match, &whole);
    }
    Licences forbidden = allowed & ~(call->licences & e->contract.by_itself);
    if (forbidden) call->faults = term_or(e->terms, call->faults, commit(e, match, 0, mask_of(e, forbidden)));
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        bool is_declared = revealed && i < revealed->arguments.count;
        Promised argument = promised_by(is_declared ? &revealed->arguments.items[i]->attrs : NULL);
        if (adds_finer_promises(&source->arguments.items[i], &call->arguments.items[i]))
            doubt_if(e, match->guard, "an attribute that the target adds to an argument");
        check_argument(e, call, match, i, licences_through(e, &whole, &argument));
        if (call->returned == i + 1 && source->returned != call->returned)
            check_returned(e, call, match, promised(e, &argument, ATTR_RETURNED));
    }
    uint64_t memory = source->memory & e->source->contract.memory & promised_memory(e, &whole);
    if (narrows_memory_finely(memory, call->memory & e->contract.memory) ||
        call->returns_new_object > source->returns_new_object ||
        (call->must_progress > source->must_progress && source->may_stay && !revealed) ||
        ((call->makes_no_poison > source->makes_no_poison ||
          call->says_speculatable > source->says_speculatable) &&
         !revealed))
        doubt_if(e, match->guard, "an attribute that the target adds to a call");
    if (!alias_class_implies(e, source->alias, call->alias))
        doubt_if(e, match->guard, "alias metadata that the target adds to a call");
    if (call->is_tail && !source->is_tail) check_tail(e, match);
    doubt_tail_markers(e, source->inst, call->inst, match->guard);
}
