/* semantics/encoder/relation.c: drops guesses until those that are left hold on the way in and come round
 * again, and assumes them at the head. */
#include "semantics/encoder/lap.h"

/* That the fact does not hold at a moment. */
typedef struct {
    Fact *fact;
    Term fails;
} Breach;

typedef VEC(Breach) Breaches;

/* Its model stands for a set of values, which only the prover can compare. */
static bool is_of_sets(const Lap *lap, const Fact *fact) {
    return fact->origin && lane_varies(lap->e, fact->origin->at[AT_HEAD]);
}

static uint64_t hardness_key(const Lap *lap, const Fact *fact, Moment moment) {
    return lesson_key(lap, LESSON_HARD_GUESS, fact->key + moment);
}

static void drop(Lap *lap, Fact *fact, Moment moment) {
    fact->is_dropped = true;
    if (lap->e->side == SIDE_SOURCE)
        remember(lap->e, fact->key);
    else if (moment == AT_BACK)
        learn(lap->e, fact->key);
}

static void leave_to_the_prover(Lap *lap, Breach breach, Moment moment) {
    Requirement requirement = {0};
    require_not(lap->e, &requirement, lap_guard(lap, moment), breach.fails);
    require_later(lap, requirement, breach.fact->key);
    if (moment == AT_ENTRY) breach.fact->proviso = term_not(lap->e->terms, breach.fails);
}

/* The lanes of one value share their choices, so the first fact about it compares them all in one look. */
static void compare_sets(Lap *lap, const Fact *first, Moment moment) {
    Encoder *e = lap->e;
    VEC(SymLane) sources = {0}, targets = {0};
    Substitution lanes = lanes_at(lap, moment);
    Requirement requirement = {0};
    FOR_EACH (fact, &lap->facts) {
        if (!fact->defines || !is_of_sets(lap, fact) || fact->subject->inst != first->subject->inst) continue;
        if (fact < first) return;
        VEC_PUSH(e->arena, &sources, fact->origin->at[moment]);
        VEC_PUSH(e->arena, &targets, fact->subject->at[moment]);
        if (fact->origin->cell)
            require_not(e, &requirement, lap_guard(lap, moment),
                        term_not(e->terms, instance_of(lap, &lanes, fact->origin->cell->is_aligned)));
    }
    SymValue source = looked_at(e->source, (SymValue){sources.items, sources.count});
    SymValue target = looked_at(e, (SymValue){targets.items, targets.count});
    for (uint32_t i = 0; i < source.count; i++)
        require_refinement(e, &requirement, lap_guard(lap, moment), source.lanes[i], target.lanes[i],
                           SAME_TAG);
    require_later(lap, requirement, first->key);
}

/* A quantity that has a model must fit it under each of its choices. */
static Term failure_of(Lap *lap, const Fact *fact, Moment moment, const Substitution *lanes) {
    Encoder *e = lap->e;
    Term claim = fact->claim;
    if (fact->subject && lane_varies(e, fact->subject->at[moment]) && !is_of_sets(lap, fact)) {
        if (fact->is_exact) return term_bool(e->terms, true);
        SymLane formal = fact->subject->formal, lane = fact->subject->at[moment];
        Substitution own = {0};
        intmap_put(e->arena, &own, formal.bits.id, lane.bits.id);
        intmap_put(e->arena, &own, formal.poison.id, lane.poison.id);
        if (lane.object.id) intmap_put(e->arena, &own, formal.object.id, lane.object.id);
        claim = instance_of(lap, &own, claim);
    }
    if (is_of_sets(lap, fact) && (fact->is_exact || fact->is_by_name))
        return term_bool(e->terms, fact->is_exact);
    return term_not(e->terms, instance_of(lap, lanes, claim));
}

static void drop_those_broken(Lap *lap, Breaches *open, Model *model, Moment moment) {
    uint32_t kept = 0;
    FOR_EACH (breach, open) {
        if (model_holds(model, breach->fails))
            drop(lap, breach->fact, moment);
        else
            open->items[kept++] = *breach;
    }
    open->count = kept;
}

/* Asks about all at once, and about each alone if that is too hard. Gives whether it dropped any. */
static bool sift(Lap *lap, Breaches open, Moment moment, Term premise) {
    Terms *t = lap->e->terms;
    Term guard = term_and(t, premise, lap_guard(lap, moment));
    bool has_dropped = false;
    while (open.count > 1) {
        Term any = term_bool(t, false);
        FOR_EACH (breach, &open) any = term_or(t, any, breach->fails);
        Answer answer = lap_ask_briefly(lap, term_and(t, guard, any));
        if (answer.kind == ANSWER_UNSATISFIABLE) return has_dropped;
        if (!answer.model) break;
        drop_those_broken(lap, &open, answer.model, moment);
        has_dropped = true;
    }
    while (open.count) {
        Breach last = open.items[open.count - 1];
        Answer answer = (last.fact->is_firm ? lap_ask : lap_ask_briefly)(lap, term_and(t, guard, last.fails));
        has_dropped |= answer.model || (answer.kind == ANSWER_UNKNOWN && !last.fact->is_firm);
        open.count--;
        if (answer.model) drop_those_broken(lap, &open, answer.model, moment);
        if (answer.kind == ANSWER_UNKNOWN && last.fact->is_firm)
            remember(lap->e, hardness_key(lap, last.fact, moment));
        else if (answer.kind != ANSWER_UNSATISFIABLE)
            drop(lap, last.fact, moment);
    }
    return has_dropped;
}

static bool sift_facts(Lap *lap, Fact *facts, uint32_t count, Moment moment, Term premise) {
    Encoder *e = lap->e;
    Substitution lanes = count ? lanes_at(lap, moment) : (Substitution){0};
    Breaches open = {0};
    for (Fact *fact = facts; facts && fact < facts + count; fact++) {
        if (fact->is_dropped || (moment == AT_ENTRY && fact->is_checked_on_entry) ||
            knows(e, hardness_key(lap, fact, moment)))
            continue;
        Term fails = failure_of(lap, fact, moment, &lanes);
        if (!term_is_false(e->terms, fails)) VEC_PUSH(e->arena, &open, (Breach){fact, fails});
    }
    return sift(lap, open, moment, premise);
}

void sift_on_entry(Lap *lap, uint32_t first) {
    if (first == lap->facts.count) return;
    sift_facts(lap, lap->facts.items + first, lap->facts.count - first, AT_ENTRY,
               term_bool(lap->e->terms, true));
    for (uint32_t i = first; i < lap->facts.count; i++) lap->facts.items[i].is_checked_on_entry = true;
}

static void defer_hard_facts(Lap *lap, Moment moment) {
    Substitution lanes = lanes_at(lap, moment);
    FOR_EACH (fact, &lap->facts) {
        if (fact->is_dropped) continue;
        if (is_of_sets(lap, fact)) {
            if (fact->defines) compare_sets(lap, fact, moment);
        } else if (knows(lap->e, hardness_key(lap, fact, moment))) {
            leave_to_the_prover(lap, (Breach){fact, failure_of(lap, fact, moment, &lanes)}, moment);
        }
    }
}

static bool is_named_by_others(Lap *lap, const Fact *definition) {
    SymLane formal = definition->subject->formal;
    FOR_EACH (fact, &lap->facts)
        if (fact != definition && !fact->is_dropped &&
            (mentions(lap->e, fact->claim, formal.bits) || mentions(lap->e, fact->claim, formal.poison)))
            return true;
    return false;
}

/* A fact that is yet to be shown on the way in is assumed only where it holds there, so that it cannot prove
 * itself. */
static Term assumption_of(Lap *lap) {
    Terms *t = lap->e->terms;
    Substitution lanes = lanes_at(lap, AT_HEAD);
    Term all = term_bool(t, true);
    FOR_EACH (fact, &lap->facts) {
        if (fact->is_dropped || is_of_sets(lap, fact) || (fact->defines && !is_named_by_others(lap, fact)))
            continue;
        Term holds = instance_of(lap, &lanes, fact->claim);
        all = term_and(t, all, fact->proviso.id ? term_implies(t, fact->proviso, holds) : holds);
    }
    return term_implies(t, lap_guard(lap, AT_HEAD), all);
}

static void guess(Lap *lap) {
    if (lap->partner) guess_likenesses(lap);
    guess_unchanged_values(lap);
    if (!lap->is_guessed_at) return;
    uint32_t guesses = lap->stage.is_alone ? GUESS_NUMBERS | GUESS_CELLS : lap->e->options->plan->guesses;
    if (lap->stage.is_summed_up) guesses |= GUESS_NUMBERS;
    if (guesses & GUESS_NUMBERS && lap->partner) guess_reductions(lap);
    if (guesses & GUESS_NUMBERS) guess_recurrences(lap);
    if (guesses & GUESS_NUMBERS) guess_bounds(lap);
    if (guesses & GUESS_CELLS) guess_unchanged_cells(lap);
}

/* What the first laps of the source may assume. */
static Term assumptions_before(Encoder *e, const Term *assumptions, uint32_t count) {
    Term all = term_bool(e->terms, true);
    for (uint32_t i = 0; i < count; i++) all = term_and(e->terms, all, assumptions[i]);
    return all;
}

/* The source's facts are not hard on the way in, so that none needs a proviso. */
static bool sift_source_entry(Lap *lap, Term premise) {
    bool has_dropped = sift_facts(lap, lap->facts.items, lap->facts.count, AT_ENTRY, premise);
    FOR_EACH (fact, &lap->facts) {
        if (fact->is_dropped || !knows(lap->e, hardness_key(lap, fact, AT_ENTRY))) continue;
        drop(lap, fact, AT_ENTRY);
        has_dropped = true;
    }
    return has_dropped;
}

static void sift_source(Encoder *e) {
    Term *assumptions = NEW_ARRAY(e->arena, Term, e->laps.count);
    Term(*premises)[MOMENT_COUNT] = arena_alloc(e->arena, e->laps.count, sizeof *premises);
    for (bool has_dropped = true; has_dropped;) {
        has_dropped = false;
        for (uint32_t i = 0; i < e->laps.count; i++) {
            Lap *lap = e->laps.items[i];
            Term premise = assumptions_before(e, assumptions, i);
            if (!term_same(premise, premises[i][AT_ENTRY])) has_dropped |= sift_source_entry(lap, premise);
            premises[i][AT_ENTRY] = premise;
            assumptions[i] = assumption_of(lap);
        }
        for (uint32_t i = e->laps.count; i-- > 0;) {
            Lap *lap = e->laps.items[i];
            Term premise = assumptions_before(e, assumptions, lap->end.laps);
            for (; !term_same(premise, premises[i][AT_BACK]);
                 premise = assumptions_before(e, assumptions, lap->end.laps)) {
                premises[i][AT_BACK] = premise;
                has_dropped |= sift_facts(lap, lap->facts.items, lap->facts.count, AT_BACK, premise);
                assumptions[i] = assumption_of(lap);
            }
        }
    }
}

void settle_source(Encoder *e) {
    LoopPlan *plan = e->options->plan;
    FOR_EACH (lap, &e->laps) {
        if ((*lap)->stage.is_alone) find_cells(*lap);
        guess(*lap);
        assume_laws(*lap);
    }
    if (!plan->source_is_settled) sift_source(e);
    plan->source_is_settled = true;
    FOR_EACH (lap, &e->laps) {
        defer_hard_facts(*lap, AT_BACK);
        sweep_assume(e, assumption_of(*lap));
    }
}

static bool is_never_poison(const Lap *lap, Term poison) {
    Terms *t = lap->e->terms;
    FOR_EACH (fact, &lap->facts)
        if (!fact->is_dropped && !fact->proviso.id && term_same(fact->claim, term_not(t, poison)))
            return true;
    return term_is_false(t, poison) || (lap->partner && is_never_poison(lap->partner, poison));
}

/* To make a value of the target poison where its model is loses no proof, if the model never is. */
static bool may_define(const Lap *lap, const Fact *fact) {
    if (fact->is_dropped || !fact->subject || fact->subject->is_defined) return false;
    if (fact->is_exact) return !knows(lap->e, hardness_key(lap, fact, AT_ENTRY));
    return !lap->is_guessed_at || lap->e->options->plan->weakens || is_of_sets(lap, fact) ||
           is_never_poison(lap->partner, fact->model.poison);
}

static void apply_definition(Lap *lap, const Fact *fact, const Substitution *lanes) {
    Encoder *e = lap->e;
    Quantity *q = fact->subject;
    SymLane model = fact->model;
    if (fact->is_exact)
        model.poison = is_never_poison(lap, q->formal.poison) ? term_bool(e->terms, false) : q->formal.poison;
    q->used = (SymLane){instance_of(lap, lanes, model.bits), instance_of(lap, lanes, model.poison),
                        instance_of(lap, lanes, model.object)};
    if (is_of_sets(lap, fact)) q->used = fact->origin->at[AT_HEAD];
}

void enter_relation(Lap *lap) {
    guess(lap);
    sift_on_entry(lap, 0);
    for (uint32_t takes_exact = 0; takes_exact < 2; takes_exact++)
        FOR_EACH (fact, &lap->facts)
            if (fact->is_exact == takes_exact && may_define(lap, fact))
                fact->defines = fact->subject->is_defined = true;
    defer_hard_facts(lap, AT_ENTRY);
    FOR_EACH (quantity, &lap->quantities)
        if ((*quantity)->holder != HOLDS_CELL) make_arbitrary(*quantity);
    Substitution lanes = lanes_at(lap, AT_HEAD);
    FOR_EACH (fact, &lap->facts)
        if (fact->defines) apply_definition(lap, fact, &lanes);
    assume_laws(lap);
    sweep_assume(lap->e, assumption_of(lap));
}

void close_relation(Lap *lap) {
    sift_facts(lap, lap->facts.items, lap->facts.count, AT_BACK, term_bool(lap->e->terms, true));
    defer_hard_facts(lap, AT_BACK);
}
