/* semantics/encoder/contact.c: makes an event or a closed call, and takes the outside world's answer. */
#include "semantics/encoder/contract.h"
#include "semantics/encoder/control.h"

enum { MAX_CALLS = 1 << (KEY_WIDTH - 3), MAX_ESCAPEES = (1 << SELECTOR_WIDTH) - 1 };

SymValue foreign_value(Encoder *e, const SymCall *call, Term key, const Type *type) {
    Terms *t = e->terms;
    World *world = e->world;
    Shape shape = scalars_of(e, type);
    SymValue value = new_value(e, shape.count);
    for (uint32_t i = 0; i < shape.count; i++) {
        const Type *scalar = shape.scalars[i];
        Term number = term_u64(t, BASE_WIDTH, i);
        Gives gives = scalar->kind == TYPE_POINTER ? GIVES_LANE_ADDRESS : GIVES_LANE;
        SymLane *lane = &value.lanes[i];
        lane->bits = world_apply(world, gives, scalar_width(e, scalar), key, number, NO_TERM);
        lane->poison = world_apply(world, GIVES_LANE_POISON, 1, key, number, NO_TERM);
        if (scalar->kind != TYPE_POINTER) continue;
        Term foreign = world_apply(world, GIVES_LANE_OBJECT, FOREIGN_WIDTH, key, number, NO_TERM);
        lane->object = term_ite(t, term_is_zero(t, lane->bits), null_pointer(e, scalar).object,
                                foreign_object(e, call, foreign));
    }
    return value;
}

/* The callee chooses its address, its size and its contents. */
static void make_new_object(Encoder *e, SymCall *call) {
    Terms *t = e->terms;
    World *world = e->world;
    SymLane *pointer = call->result.lanes;
    Term size = world_apply(world, GIVES_NEW_SIZE, world->pointer_width - 1, call->key, NO_TERM, NO_TERM);
    size = term_zext(t, size, world->pointer_width);
    KnownObject local = {.bits = pointer->bits,
                         .size = {size, size},
                         .align = {1, 1},
                         .origin = &call->inst->value,
                         .filler = call};
    local.id = term_u64(t, OBJECT_WIDTH, (FIRST_LOCAL_OBJECT + world->locals.count) | 1U << HEAP_BIT);
    local.address = flat_pointer(e, *pointer, call->result_type).bits;
    local.is_absent = term_is_zero(t, pointer->bits);
    local.exists = term_marks(t, e->reached) & MARK_SOURCE
                       ? term_bool(t, false)
                       : term_and(t, e->reached, term_not(t, local.is_absent));
    local.is_read_only = term_bool(t, false);
    local.makers[e->side] = local.origin;
    local.laps[e->side] = e->lap;
    Term no_size = flat_number(e, 0), wraps = term_uadd_overflows(t, local.address, size);
    local.size[SIDE_SOURCE] = local.size[SIDE_TARGET] = term_ite(t, wraps, no_size, size);
    VEC_PUSH(e->arena, &world->locals, local);
    world->changes_to_locals++;
    pointer->object = term_ite(t, local.is_absent, no_object(e), local.id);
}

static void let_arguments_escape(Encoder *e, const SymCall *call) {
    FOR_EACH (argument, &call->arguments)
        for (uint32_t i = 0; argument->licences & MAY_KEEP_PROVENANCE && i < argument->value.count; i++)
            if (argument->pointers[i].object.id)
                let_escape(e, argument->pointers[i].object, term_bool(e->terms, true));
}

static void find_escapees(Encoder *e, SymCall *call) {
    TermList objects = private_objects(e);
    FOR_EACH (object, &objects) {
        if (call->is_tail && term_is_true(e->terms, object_is_on_stack(e->terms, *object))) continue;
        Escapee escapee = {*object, has_escaped(e, call->before.status, *object),
                           has_escaped(e, e->state.status, *object)};
        if (!term_is_false(e->terms, escapee.after)) VEC_PUSH(e->arena, &call->escapees, escapee);
    }
    if (call->escapees.count > MAX_ESCAPEES) too_large(e, "too many objects escape");
}

/* The source chooses before it learns the answer, so an argument that it chooses must go into the key. */
static Term fresh_closed_key(Encoder *e, const SymCall *call) {
    Terms *t = e->terms;
    Term key = term_u64(t, KEY_WIDTH - 1, ++e->shared->closed_calls);
    FOR_EACH (argument, &call->arguments)
        for (uint32_t i = 0; i < argument->value.count; i++) {
            Term bits = at_worst(e, argument->value.lanes[i].bits);
            if (term_marks(t, bits) & MARK_SOURCE)
                key = world_apply(e->world, GIVES_KEY, KEY_WIDTH - 1, key, bits, NO_TERM);
        }
    return term_concat(t, term_bool(t, true), key);
}

static Term closed_key(Encoder *e, const SymCall *call) {
    if (!e->options->sweeps && e->side == SIDE_SOURCE && shows_a_frozen_value(e, call))
        e->encoding->dropped_difference =
            located(e, "unsupported: a frozen value in memory that a closed call reads", e->at->where);
    Term key = fresh_closed_key(e, call);
    for (Side side = e->side + 1; side-- > 0;) {
        const SymCalls *calls = &e->encoding->sides[side].calls;
        for (uint32_t i = calls->count; i-- > 0;)
            if (calls->items[i]->is_closed)
                key = term_ite(e->terms, repeats_call(e, calls->items[i], call), calls->items[i]->key, key);
    }
    return key;
}

static void answer_afresh(Encoder *e, SymCall *call) {
    Terms *t = e->terms;
    find_escapees(e, call);
    call->key =
        call->is_closed ? closed_key(e, call) : term_add(t, call->before.events, term_u64(t, KEY_WIDTH, 1));
    call->unwinds = call->may_unwind ? world_ask(e->world, GIVES_UNWINDING, call->key) : term_bool(t, false);
    Term stays = call->may_return ? world_ask(e->world, GIVES_STAYING, call->key) : term_bool(t, true);
    call->stays = call->may_stay ? term_and(t, stays, term_not(t, call->unwinds)) : term_bool(t, false);
    call->result = call->result_type ? foreign_value(e, call, call->key, call->result_type) : new_value(e, 0);
    if (call->returns_new_object) make_new_object(e, call);
    VEC_PUSH(e->arena, &call->matches, (Match){.call = call, .guard = term_bool(t, true)});
}

static SymValue result_under(Encoder *e, const SymCall *call, const SymCall *answering) {
    if (answering->returned) return used_again(e, call->arguments.items[answering->returned - 1].value);
    return answering->result;
}

static void note_new_object(Encoder *e, const SymCall *call, const SymCall *answering) {
    FOR_EACH (local, &e->world->locals) {
        if (local->filler != answering || local->makers[SIDE_TARGET]) continue;
        local->makers[SIDE_TARGET] = &call->inst->value;
        local->laps[SIDE_TARGET] = e->lap;
    }
}

/* The last match serves when none holds, which the requirements rule out. */
static SymValue take_answer(Encoder *e, SymCall *call) {
    Terms *t = e->terms;
    SymValue result = {0};
    State *state = &e->state;
    for (uint32_t i = call->matches.count; i-- > 0;) {
        const SymCall *answering = call->matches.items[i].call;
        Term epoch = answering->licences & MAY_WRITE_INACCESSIBLE ? answering->key : call->before.epoch;
        SymValue value = result_under(e, call, answering);
        if (answering != call && answering->returns_new_object) note_new_object(e, call, answering);
        Term guard = i + 1 < call->matches.count ? call->matches.items[i].guard : NO_TERM;
        result = guard.id ? select_value(e, guard, value, result) : value;
        call->key = guard.id ? term_ite(t, guard, answering->key, call->key) : answering->key;
        call->unwinds = guard.id ? term_ite(t, guard, answering->unwinds, call->unwinds) : answering->unwinds;
        call->stays = guard.id ? term_ite(t, guard, answering->stays, call->stays) : answering->stays;
        state->epoch = guard.id ? term_ite(t, guard, epoch, state->epoch) : epoch;
    }
    if (!call->is_closed) state->events = call->key;
    return result;
}

static Licences all_licences(const SymCall *call) {
    Licences all = 0;
    FOR_EACH (match, &call->matches) {
        all |= match->call->licences;
        FOR_EACH (argument, &match->call->arguments) all |= argument->licences;
    }
    return all;
}

static void meet_fate(Encoder *e, const SymCall *call) {
    Terms *t = e->terms;
    if (!call->may_stay || find_promise(e, &e->function->global.attrs, ATTR_WILLRETURN))
        undefined_if(e, call->stays);
    survive_if(e, term_not(t, call->stays));
    if (!call->may_unwind) {
        undefined_if(e, call->unwinds);
    } else if (!term_is_false(t, call->unwinds)) {
        Term exception =
            world_apply(e->world, GIVES_EXCEPTION, e->world->pointer_width, call->key, NO_TERM, NO_TERM);
        world_add_fact(e->world, term_not(t, term_is_zero(t, exception)));
        Term earlier = e->state.exception;
        e->state.exception = exception;
        unwind_if(e, call->inst, call->unwinds);
        e->state.exception = earlier;
        go_on_if(e, term_not(t, call->unwinds));
    }
    if (!call->may_return) undefined_if(e, term_bool(t, true));
}

SymValue make_call(Encoder *e, SymCall *call) {
    if (e->behaviour->calls.count >= MAX_CALLS) too_large(e, "too many calls");
    e->encoding->is_approximate = true;
    call->side = e->side;
    call->reached = e->reached;
    call->before = e->state;
    call->is_matched = term_bool(e->terms, false);
    call->faults = term_u64(e->terms, LICENCE_WIDTH, 0);
    FOR_EACH (argument, &call->arguments) argument->faults = call->faults;
    let_arguments_escape(e, call);
    if (e->side == SIDE_TARGET) match_call(e, call);
    if (!call->matches.count) answer_afresh(e, call);
    SymValue result = take_answer(e, call);
    FOR_EACH (match, &call->matches)
        if (match->call != call) check_call_promises(e, call, match);
    VEC_PUSH(e->arena, &e->behaviour->calls, call);
    if (all_licences(call) & MAY_WRITE) let_call_write(e, call);
    if (all_licences(call) & MAY_FREE) let_call_free(e, call);
    e->has_freed |= all_licences(call) & MAY_FREE;
    meet_fate(e, call);
    return result;
}

void make_call_if(Encoder *e, SymCall *call, Term condition) {
    if (term_is_false(e->terms, term_and(e->terms, e->reached, condition))) return;
    Edges into = {0}, past = {0};
    push_edge(e, &into, condition);
    push_edge(e, &past, term_not(e->terms, condition));
    start_visit(e, into);
    make_call(e, call);
    if (call->may_return) push_edge(e, &past, term_bool(e->terms, true));
    start_visit(e, past);
}
