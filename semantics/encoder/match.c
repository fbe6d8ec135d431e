/* semantics/encoder/match.c: finds the calls of the source that one of the target stands for. */
#include "semantics/encoder/call.h"

typedef VEC(Match) Matches;

static uint32_t count_sites_with_memory(const Function *function) {
    uint32_t count = 0;
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            count += inst->call && attrs_have(&inst->call->attrs, ATTR_MEMORY);
    return count;
}

/* A call that gained or lost an attribute is still of the source's kind. */
static void settle_kind(Encoder *e, SymCall *call) {
    bool has_kind[2] = {false, false};
    Term alike;
    FOR_EACH (source, &e->source->behaviour->calls)
        if (calls_may_be_alike(e, *source, call, &alike)) has_kind[(*source)->is_closed] = true;
    if (!has_kind[call->is_closed] && has_kind[!call->is_closed]) call->is_closed = !call->is_closed;
    if (has_kind[0] && has_kind[1] &&
        count_sites_with_memory(e->function) != count_sites_with_memory(e->source->function))
        doubt_if(e, term_bool(e->terms, true),
                 "which of the source's calls one with other attributes stands for");
}

static Matches candidates_for(Encoder *e, const SymCall *call) {
    Terms *t = e->terms;
    Matches candidates = {0};
    FOR_EACH (source, &e->source->behaviour->calls) {
        Term guard;
        if ((*source)->is_closed != call->is_closed || !calls_may_be_alike(e, *source, call, &guard))
            continue;
        if (!call->is_closed)
            guard = term_and(t, guard, term_eq(t, (*source)->before.events, call->before.events));
        guard = term_and(t, guard, (*source)->reached);
        if (!term_is_false(t, term_and(t, guard, call->reached)))
            VEC_PUSH(e->arena, &candidates, (Match){.call = *source, .guard = guard});
    }
    return candidates;
}

/* Whether the guard holds whenever the call is made, as far as the rewriter shows. */
static bool is_certain(Encoder *e, const SymCall *call, Term guard) {
    return term_is_false(e->terms, term_and(e->terms, call->reached, term_not(e->terms, guard)));
}

static Matches only(Encoder *e, Match match) {
    return (Matches){arena_copy(e->arena, &match, 1, sizeof match), 1, 1};
}

/* Takes those that some run needs, until none is without one. */
static Matches needed_among(Encoder *e, const SymCall *call, Matches candidates) {
    FOR_EACH (candidate, &candidates)
        if (is_certain(e, call, candidate->guard)) return only(e, *candidate);
    Matches needed = {0};
    Term is_left = call->reached;
    while (candidates.count > 1 && needed.count < candidates.count) {
        Answer answer = sweep_ask(e, is_left);
        if (answer.kind == ANSWER_UNSATISFIABLE) return needed.count ? needed : only(e, candidates.items[0]);
        const Match *next = NULL;
        FOR_EACH (candidate, &candidates)
            if (!next && answer.model && model_holds(answer.model, candidate->guard)) next = candidate;
        if (!next) break;
        VEC_PUSH(e->arena, &needed, *next);
        is_left = term_and(e->terms, is_left, term_not(e->terms, next->guard));
    }
    return candidates;
}

static void keep_matches(Encoder *e, SymCall *call, Matches matches) {
    FOR_EACH (match, &matches) VEC_PUSH(e->arena, &call->matches, *match);
}

static void match_event(Encoder *e, SymCall *call) {
    Terms *t = e->terms;
    Matches matches = needed_among(e, call, candidates_for(e, call));
    Term is_matched = term_bool(t, false);
    FOR_EACH (match, &matches) {
        Requirement same_view = {0};
        Term meet =
            is_certain(e, call, match->guard) ? call->reached : term_and(t, call->reached, match->guard);
        require_same_view(e, &same_view, meet, match, call);
        add_requirement(e, same_view);
        match->call->is_matched = term_or(t, match->call->is_matched, meet);
        is_matched = term_or(t, is_matched, match->guard);
    }
    Requirement is_in_source = {0};
    require_not(e, &is_in_source, call->reached, term_not(t, is_matched));
    add_requirement(e, is_in_source);
    keep_matches(e, call, matches);
}

static bool has_the_same_terms(Encoder *e, const SymCall *a, const SymCall *b) {
    for (uint32_t i = 0; i < a->arguments.count; i++)
        for (uint32_t j = 0; j < a->arguments.items[i].value.count; j++) {
            Term first = usually(e, a->arguments.items[i].value.lanes[j]).bits;
            if (!term_same(first, usually(e, b->arguments.items[i].value.lanes[j]).bits)) return false;
        }
    return true;
}

static void match_closed_call(Encoder *e, SymCall *call) {
    Terms *t = e->terms;
    Matches matches = candidates_for(e, call);
    Requirement whole = {0};
    Term all_fail = term_bool(t, true);
    FOR_EACH (match, &matches) {
        Requirement same_view = {0};
        require_same_view(e, &same_view, term_bool(t, true), match, call);
        Term fails = term_or(t, term_not(t, match->guard), requirement_fails(e, &same_view));
        FOR_EACH (pair, &same_view.counterparts) VEC_PUSH(e->arena, &whole.counterparts, *pair);
        bool is_plain = has_the_same_terms(e, match->call, call) && is_certain(e, call, match->guard) &&
                        term_is_false(t, requirement_fails(e, &same_view));
        all_fail = term_and(t, all_fail, fails);
        bool is_favourite =
            has_the_same_terms(e, match->call, call) && term_same(match->call->reached, call->reached) &&
            match->call->before.events.id == call->before.events.id && term_marks(t, fails) & MARK_OPEN;
        match->guard = term_not(t, at_worst(e, fails));
        if (!is_plain && !is_favourite) continue;
        all_fail = fails;
        matches = only(e, *match);
        break;
    }
    require_not(e, &whole, call->reached, all_fail);
    add_requirement(e, whole);
    keep_matches(e, call, needed_among(e, call, matches));
}

/* A target may not make up for itself that a call can be made anywhere. */
static bool may_be_made_anywhere(Encoder *e, const SymCall *call) {
    if (!call->is_speculatable || !call->function || !call->is_closed || call->function == e->function)
        return false;
    const Global *before = module_find(e->source->function->global.module, call->function->global.value.name);
    return before ? attrs_have(&before->attrs, ATTR_SPECULATABLE)
                  : call->function->intrinsic != INTRINSIC_NONE;
}

void match_call(Encoder *e, SymCall *call) {
    settle_kind(e, call);
    if (!call->is_closed)
        match_event(e, call);
    else if (!may_be_made_anywhere(e, call))
        match_closed_call(e, call);
}

void require_all_events(Encoder *e) {
    Terms *t = e->terms;
    FOR_EACH (call, &e->source->behaviour->calls) {
        Requirement is_in_target = {0};
        if ((*call)->is_closed) continue;
        Term is_due = term_and(t, (*call)->reached, term_not(t, e->behaviour->is_cut));
        require_not(e, &is_in_target, is_due, term_not(t, (*call)->is_matched));
        add_requirement(e, is_in_target);
    }
}
