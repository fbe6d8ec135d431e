/* semantics/encoder/lap.c: walks a loop by its schedule, and puts each lap of the target beside one of the
 * source. */
#include "semantics/encoder/lap.h"

enum { MAX_LAPS = 2000 };

bool is_beside(const Lap *target_lap, const Lap *source_lap) {
    return target_lap ? source_lap && target_lap->partner == source_lap : !source_lap;
}

bool chooses_as_often(const Encoder *e, const Lap *source_lap) {
    if (e->side == SIDE_SOURCE || !e->lap) return true;
    for (; source_lap; source_lap = source_lap->outer)
        if (is_beside(e->lap, source_lap)) return true;
    return false;
}

Term lap_guard(const Lap *lap, Moment moment) {
    Term reached = lap->reached[moment];
    return lap->partner ? term_and(lap->e->terms, reached, lap->partner->reached[moment]) : reached;
}

static Tally tally(const Encoder *e) {
    return (Tally){terms_count(e->terms),    e->world->locals.count, e->footprints.count,
                   e->results.count,         e->laps.count,          e->shared->closed_calls,
                   e->stored_pointers.count, e->kept_pointers.count, e->releases};
}

static void mark_moment(Lap *lap, Moment moment) {
    lap->reached[moment] = lap->e->reached;
    lap->stalls[moment] = lap->e->stalls;
    lap->states[moment] = lap->e->state;
}

/* That the target is at this moment of its lap, and the source not of that one, or after other events. */
static Term is_out_of_step(const Lap *lap, const Lap *source, Moment moment) {
    Terms *t = lap->e->terms;
    Term is_there =
        moment == AT_ENTRY && source->gates[AT_ENTRY].id ? source->offered : source->reached[moment];
    is_there = term_and(t, is_there, term_eq(t, lap->states[moment].events, source->states[moment].events));
    return term_and(t, lap->reached[moment], term_not(t, term_or(t, is_there, source->stalls[moment])));
}

/* The source may move on from a stage when it likes, as long as that does not decide what the target does. */
static void tie_gate(Lap *lap, Moment moment) {
    Encoder *e = lap->e;
    Term *gate = &lap->partner->gates[moment];
    if (!gate->id) return;
    TermList cone = term_cone(e->arena, e->terms, &lap->reached[moment], 1, 0);
    if (cone_find(&cone, *gate) != NOT_IN_CONE) give_up(lap, (Answer){0}, true, "its stage rests on itself");
    sweep_assume(e, term_eq(e->terms, *gate, lap->reached[moment]));
    *gate = NO_TERM;
}

/* To enter a lap counts as an event, so the count of events picks the partner and keeps laps in order. False
 * if no run gets here. */
static bool find_partner(Lap *lap) {
    Encoder *e = lap->e;
    Answer last = {0};
    Lap *likeliest = NULL;
    /* Those that are taken come last, as only copies of one loop share a partner. */
    for (uint32_t i = 0, count = e->source->laps.count; i < 2 * count; i++) {
        Lap **source = &e->source->laps.items[i < count ? i : i - count];
        if ((*source)->stage.is_alone || (*source)->is_taken != (i >= count) ||
            term_is_false(e->terms, term_eq(e->terms, e->state.events, (*source)->states[AT_ENTRY].events)))
            continue;
        Term failure = is_out_of_step(lap, *source, AT_ENTRY);
        if (last.model && model_holds(last.model, failure)) continue;
        Answer answer = lap_ask(lap, failure);
        if (answer.model) last = answer;
        if (answer.kind == ANSWER_UNKNOWN && !likeliest) likeliest = *source;
        if (answer.kind != ANSWER_UNSATISFIABLE) continue;
        lap->partner = *source;
        break;
    }
    const char *lack = "the source may not be at a loop of its own, after the same calls";
    if (!lap->partner && !likeliest) {
        if (last.model || lap_ask(lap, e->reached).kind != ANSWER_UNSATISFIABLE)
            give_up(lap, last, true, lack);
        return false;
    }
    if (!lap->partner) insist(lap, is_out_of_step(lap, lap->partner = likeliest, AT_ENTRY), lack);
    lap->partner->is_taken = true;
    tie_gate(lap, AT_ENTRY);
    for (const Lap *outer = lap->outer; outer; outer = outer->outer)
        if (outer->partner == lap->partner) give_up(lap, last, true, lack);
    return true;
}

/* What the target has done so far may be excused by the source's last iteration, since that loop ends. */
static void look_to_the_last_lap(Lap *lap) {
    Encoder *e = lap->e;
    Term is_last = term_not(e->terms, lap->partner->reached[AT_BACK]);
    FOR_EACH (hazard, &e->hazards)
        if (!intmap_get(&e->source->known_hazards, hazard->id))
            *hazard = term_and(e->terms, *hazard, is_last);
    e->known_hazards = (IntMap){0};
    FOR_EACH (footprint, &e->footprints) footprint->reached = term_and(e->terms, footprint->reached, is_last);
}

static void open_lap(Lap *lap) {
    Encoder *e = lap->e;
    /* What is computed on the way in is no part of the lap. */
    lap->start = tally(e);
    carry_into(lap);
    lap->start = tally(e);
    lap->first_event =
        lap->partner ? lap->partner->first_event : e->behaviour->calls.count + e->laps.count + 1;
    VEC_PUSH(e->arena, &e->laps, lap);
    if (e->laps.count > MAX_LAPS) too_large(e, "too many loops");
    if (!lap->stage.is_alone) e->state.events = term_u64(e->terms, KEY_WIDTH, lap->first_event);
    if (e->side == SIDE_TARGET) find_cells(lap);
    if (lap->partner && lap->partner->stage.is_summed_up) look_to_the_last_lap(lap);
    if (lap->partner) adopt_memory(lap);
    forget_memory(lap);
    mark_moment(lap, AT_HEAD);
    if (e->side == SIDE_TARGET)
        enter_relation(lap);
    else
        FOR_EACH (quantity, &lap->quantities) make_arbitrary(*quantity);
    define_carried(lap);
    mark_moment(lap, AT_HEAD);
    e->lap = lap;
    e->options->plan->progress += e->side == SIDE_TARGET;
}

static void insist_on_silence(Lap *lap) {
    Terms *t = lap->e->terms;
    Term has_event = term_ne(t, lap->states[AT_BACK].events, lap->states[AT_HEAD].events);
    insist(lap, term_and(t, lap->reached[AT_BACK], has_event),
           "it calls, and no loop of the other function does");
}

static void keep_step(Lap *lap) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    const Lap *source = lap->partner;
    insist(lap, is_out_of_step(lap, source, AT_BACK),
           "it may repeat where the source's does not, or after other calls");
    Term falls_behind = term_and(t, lap->reached[AT_ENTRY], source->reached[AT_BACK]);
    insist(lap, term_and(t, falls_behind, term_not(t, term_or(t, lap->reached[AT_BACK], e->stalls))),
           "it may end where the source's repeats");
}

static void close_target_lap(Lap *lap) {
    Encoder *e = lap->e;
    LoopPlan *plan = e->options->plan;
    if (lap->partner) tie_gate(lap, AT_BACK);
    read_cells_at_back(lap);
    close_relation(lap);
    if (lap->partner) compare_memory(lap);
    check_summaries(lap);
    plan->progress++;
    if (plan->is_outdated) return;
    if (lap->partner)
        keep_step(lap);
    else
        insist_on_silence(lap);
    insist(lap, term_and(e->terms, lap->reached[AT_BACK], kills_more_bytes(e)),
           "it may write bytes that are dead once the function has left");
    check_progress(lap);
}

static void close_lap(Lap *lap, Edges back) {
    Encoder *e = lap->e;
    bool repeats = back.count;
    if (repeats) {
        start_visit(e, back);
    } else {
        e->state = lap->states[AT_HEAD];
        e->reached = term_bool(e->terms, false);
    }
    mark_moment(lap, AT_BACK);
    if (repeats) carry_back(lap);
    FOR_EACH (quantity, &lap->quantities)
        if (!repeats && (*quantity)->holder != HOLDS_CELL)
            (*quantity)->at[AT_BACK] = (*quantity)->at[AT_HEAD];
    e->lap = lap->outer;
    lap->end = tally(e);
    if (repeats) learn_effects(lap);
    if (repeats && may_be_summarized(lap)) summarize_stores(lap);
    if (e->side == SIDE_TARGET) close_target_lap(lap);
    if (!lap->stage.is_alone) return;
    e->stalls = term_or(e->terms, e->stalls, lap->reached[AT_BACK]);
    if (e->side == SIDE_TARGET) e->behaviour->is_cut = e->stalls;
}

static void encode_parts(Encoder *e, const Region *region, uint32_t first) {
    for (uint32_t i = first; i < region->parts.count; i++) encode_region(e, &region->parts.items[i]);
}

static void spell_out(Encoder *e, const Region *region, uint32_t iterations) {
    for (uint32_t i = 0; i < iterations && e->frame->pending[region->block->value.index].count; i++)
        encode_parts(e, region, 0);
}

/* The edges into the head. With a gate, only where that holds, and the rest are added to `passed`. */
static Edges through_gate(Encoder *e, const Region *region, Term gate, Edges *passed) {
    Edges edges = take_pending(e, region->block);
    FOR_EACH (edge, &edges) {
        if (!gate.id) break;
        Edge other = *edge;
        Term is_shut = term_not(e->terms, gate);
        other.guard = (Guard){term_and(e->terms, edge->guard.strict, is_shut),
                              term_and(e->terms, edge->guard.lax, is_shut)};
        edge->guard =
            (Guard){term_and(e->terms, edge->guard.strict, gate), term_and(e->terms, edge->guard.lax, gate)};
        VEC_PUSH(e->arena, passed, other);
    }
    return edges;
}

static Lap *new_lap(Encoder *e, const Region *region, LoopStage stage) {
    uint64_t place = hash_combine(e->frame->path, (uintptr_t)region->block),
             count = intmap_get(&e->lap_counts, place);
    intmap_put(e->arena, &e->lap_counts, place, count + 1);
    Lap *lap = NEW(e->arena, Lap);
    *lap = (Lap){.e = e,
                 .key = hash_combine(place, pair_key(e->side, (uint32_t)count)),
                 .region = *region,
                 .stage = stage,
                 .outer = e->lap,
                 .frame = e->frame,
                 .progress = e->progress};
    lap->offered = any_edge_taken(e, &e->frame->pending[region->block->value.index]);
    return lap;
}

static void run_laps(Lap *lap, bool has_gates) {
    Encoder *e = lap->e;
    const Region *region = &lap->region;
    Edges passed = {0};
    if (has_gates) lap->gates[AT_ENTRY] = term_variable(e->terms, "lap.gate", 1, 0);
    start_visit(e, through_gate(e, region, lap->gates[AT_ENTRY], &passed));
    e->frame->block = region->block;
    mark_moment(lap, AT_ENTRY);
    if (e->side == SIDE_TARGET && !lap->stage.is_alone && !find_partner(lap)) return;
    open_lap(lap);
    encode_steps(e, first_past_phis(region->block));
    encode_parts(e, region, 1);
    spell_out(e, region, lap->stage.extra);
    /* It is made within the lap, so that no fact takes it for a constant. */
    if (has_gates) lap->gates[AT_BACK] = term_variable(e->terms, "lap.gate", 1, 0);
    close_lap(lap, through_gate(e, region, lap->gates[AT_BACK], &passed));
    e->frame->pending[region->block->value.index] = passed;
}

void encode_loop(Encoder *e, const Region *region) {
    static const LoopSchedule plain = {0};
    const LoopPlan *plan = e->options->plan;
    const LoopSchedule *schedule =
        intmap_get_pointer(&plan->schedule.loops[e->side], (uintptr_t)region->members.items[0]);
    if (!schedule) schedule = &plain;
    Progress outer = e->progress;
    e->progress = progress_within(e, region);
    /* Runs that enter at other blocks go on until they get to the head. */
    Edges *into_head = &e->frame->pending[region->block->value.index],
          direct = take_pending(e, region->block);
    encode_parts(e, region, 1);
    FOR_EACH (edge, &direct) VEC_PUSH(e->arena, into_head, *edge);
    for (uint32_t i = 0; i <= schedule->last_stage; i++) {
        LoopStage stage = schedule->stages[i];
        bool is_guessed_at = stage.is_alone || stage.is_summed_up || plan->guesses & GUESS_EVERYWHERE ||
                             (plan->guesses && schedule->has_changed);
        if (plan->looks_ahead && is_guessed_at) stage.peeled += 1 + stage.extra;
        spell_out(e, region, stage.peeled);
        if (!into_head->count) break;
        Lap *lap = new_lap(e, region, stage);
        lap->is_guessed_at = is_guessed_at;
        run_laps(lap, i < schedule->last_stage);
    }
    e->progress = outer;
}

static void check_laps(Encoder *e) {
    /* A check may read through the havoc of an earlier lap. */
    for (uint32_t i = e->laps.count; i-- > 0;) check_steady_bytes(e->laps.items[i]);
}

static void stop_if_outdated(Encoder *e) {
    if (!e->options->plan->is_outdated) return;
    e->encoding->unsupported = "an outdated encoding";
    longjmp(*e->escape, 1);
}

void finish_source_laps(Encoder *e) {
    e->shared->source_terms = terms_count(e->terms);
    e->shared->source_closed_calls = e->shared->closed_calls;
    check_laps(e);
    stop_if_outdated(e);
    screen_kept_pointers(e);
    settle_source(e);
    FOR_EACH (lap, &e->laps) {
        if (!may_be_summarized(*lap)) continue;
        insist_on_silence(*lap);
        check_summaries(*lap);
        check_progress(*lap);
    }
    stop_if_outdated(e);
}

/* Each lap that is alone ends, so it is enough to look at its last. */
static void excuse_stalls(Encoder *e) {
    Term goes_on = term_not(e->terms, e->source->stalls);
    FOR_EACH (requirement, &e->encoding->requirements)
        FOR_EACH (failure, &requirement->failures)
            if (!requirement->guess) *failure = term_and(e->terms, *failure, goes_on);
}

/* The prover would find the same, but could not say where. */
static void insist_on_partners(Encoder *e) {
    FOR_EACH (lap, &e->source->laps) {
        Term is_entered = (*lap)->reached[AT_ENTRY];
        if ((*lap)->stage.is_alone || (*lap)->is_taken || (*lap)->gates[AT_ENTRY].id ||
            term_marks(e->terms, is_entered) & (MARK_SOURCE | MARK_OPEN))
            continue;
        Answer answer = lap_ask_briefly(*lap, term_and(e->terms, is_entered, term_not(e->terms, e->stalls)));
        if (answer.model) give_up(*lap, answer, true, "no loop of the target runs beside it");
    }
}

void finish_target_laps(Encoder *e) {
    for (uint32_t reads = UINT32_MAX; reads != e->reads.count + e->source->reads.count;) {
        reads = e->reads.count + e->source->reads.count;
        check_laps(e);
        check_laps(e->source);
    }
    stop_if_outdated(e);
    insist_on_partners(e);
    screen_kept_pointers(e);
    excuse_stalls(e);
    if (e->options->plan->explains) report_relations(e);
}
