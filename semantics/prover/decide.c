#include "semantics/prover/decide.h"

#include "base/clock.h"
#include "semantics/prover/goal.h"
#include "semantics/prover/sample.h"
#include "smt/float.h"
#include "smt/oracle.h"

/* Samples are budgeted in terms evaluated, diagrams and searches in steps, and Z3 in its resource units. */
enum { FIRST_SAMPLES = 16, MORE_SAMPLES = 256, LAST_SAMPLES = 16384, REPAIR_SAMPLES = 4 };
enum { FIRST_SAMPLE_WORK = 20000, MORE_SAMPLE_WORK = 60000, LAST_SAMPLE_WORK = 4000000 };
enum { SMALL_DIAGRAM = 20000, MEDIUM_DIAGRAM = 300000, LARGE_DIAGRAM = 6000000 };
enum { SHORT_SEARCH = 20000, MEDIUM_SEARCH = 100000, LONG_SEARCH = 400000, LONGEST_SEARCH = 2000000 };
enum { SHORT_QUERY = 300000, LONG_QUERY = 3000000, STEPS_PER_Z3_UNIT = 8, MAX_PARTS = 48 };

#define WHOLE \
    { UINT32_MAX, false }

typedef struct {
    Effort effort;
    Rung rung;
    Abstraction abstraction;
    uint64_t work;
    uint32_t samples;
    FloatLowering floats; /* a row that does not keep them is only for goals that round */
} Attempt;

/* The ladder above the rewriter. Each row is tried on every part that is still open. */
static const Attempt ladder[] = {
    {EFFORT_QUICK, RUNG_SAMPLES, WHOLE, FIRST_SAMPLE_WORK, FIRST_SAMPLES, FLOATS_KEPT},
    {EFFORT_QUICK, RUNG_BDD, WHOLE, SMALL_DIAGRAM, 0, FLOATS_KEPT},
    {EFFORT_QUICK, RUNG_BDD, {0, true}, SMALL_DIAGRAM, 0, FLOATS_KEPT},
    {EFFORT_QUICK, RUNG_BDD, {UINT32_MAX, true}, SMALL_DIAGRAM, 0, FLOATS_KEPT},
    {EFFORT_QUICK, RUNG_BDD, {1, true}, SMALL_DIAGRAM, 0, FLOATS_KEPT},
    {EFFORT_QUICK, RUNG_SAMPLES, WHOLE, MORE_SAMPLE_WORK, MORE_SAMPLES, FLOATS_KEPT},
    {EFFORT_QUICK, RUNG_BDD, WHOLE, SMALL_DIAGRAM, 0, FLOATS_EASY_AS_CIRCUITS},
    {EFFORT_QUICK, RUNG_SAT, WHOLE, LONG_SEARCH, 0, FLOATS_AS_FUNCTIONS},
    {EFFORT_QUICK, RUNG_BDD, WHOLE, MEDIUM_DIAGRAM, 0, FLOATS_KEPT},
    {EFFORT_QUICK, RUNG_SAT, WHOLE, SHORT_SEARCH, 0, FLOATS_KEPT},
    {EFFORT_BRIEF, RUNG_BDD, WHOLE, MEDIUM_DIAGRAM, 0, FLOATS_EASY_AS_CIRCUITS},
    {EFFORT_BRIEF, RUNG_SAT, WHOLE, LONG_SEARCH, 0, FLOATS_AS_CIRCUITS},
    {EFFORT_BRIEF, RUNG_SAT, WHOLE, LONG_SEARCH, 0, FLOATS_KEPT},
    {EFFORT_BRIEF, RUNG_Z3, WHOLE, SHORT_QUERY, 0, FLOATS_AS_FUNCTIONS},
    {EFFORT_BRIEF, RUNG_Z3, WHOLE, SHORT_QUERY, 0, FLOATS_KEPT},
    {EFFORT_BRIEF, RUNG_Z3, {UINT32_MAX, true}, SHORT_QUERY, 0, FLOATS_KEPT},
    {EFFORT_BRIEF, RUNG_Z3, {1, false}, SHORT_QUERY, 0, FLOATS_KEPT},
    {EFFORT_BRIEF, RUNG_SAMPLES, WHOLE, LAST_SAMPLE_WORK, LAST_SAMPLES, FLOATS_KEPT},
    {EFFORT_FULL, RUNG_Z3, WHOLE, LONG_QUERY, 0, FLOATS_AS_FUNCTIONS},
    {EFFORT_FULL, RUNG_BDD, WHOLE, LARGE_DIAGRAM, 0, FLOATS_KEPT},
    {EFFORT_FULL, RUNG_Z3, {3, false}, LONG_QUERY, 0, FLOATS_KEPT},
    {EFFORT_FULL, RUNG_Z3, WHOLE, 0, 0, FLOATS_KEPT},
};

/* Diagrams are poor at addresses, so where there are pointers from outside the search goes first. */
static const Attempt ladder_for_memory[] = {
    {EFFORT_QUICK, RUNG_SAMPLES, WHOLE, FIRST_SAMPLE_WORK, FIRST_SAMPLES, FLOATS_KEPT},
    {EFFORT_QUICK, RUNG_SAT, WHOLE, MEDIUM_SEARCH, 0, FLOATS_KEPT},
    {EFFORT_QUICK, RUNG_BDD, WHOLE, SMALL_DIAGRAM, 0, FLOATS_KEPT},
    {EFFORT_QUICK, RUNG_SAMPLES, WHOLE, MORE_SAMPLE_WORK, MORE_SAMPLES, FLOATS_KEPT},
    {EFFORT_BRIEF, RUNG_BDD, {0, true}, SMALL_DIAGRAM, 0, FLOATS_KEPT},
    {EFFORT_BRIEF, RUNG_BDD, {1, true}, SMALL_DIAGRAM, 0, FLOATS_KEPT},
    {EFFORT_BRIEF, RUNG_SAT, WHOLE, LONG_SEARCH, 0, FLOATS_AS_FUNCTIONS},
    {EFFORT_BRIEF, RUNG_SAT, WHOLE, LONGEST_SEARCH, 0, FLOATS_KEPT},
    {EFFORT_BRIEF, RUNG_Z3, WHOLE, SHORT_QUERY, 0, FLOATS_KEPT},
    {EFFORT_FULL, RUNG_BDD, WHOLE, MEDIUM_DIAGRAM, 0, FLOATS_KEPT},
    {EFFORT_FULL, RUNG_Z3, WHOLE, LONG_QUERY, 0, FLOATS_AS_FUNCTIONS},
    {EFFORT_FULL, RUNG_Z3, {3, false}, LONG_QUERY, 0, FLOATS_KEPT},
    {EFFORT_FULL, RUNG_Z3, WHOLE, 0, 0, FLOATS_KEPT},
};

/* What is known of a goal, and of all that are the same but for their variables' names. */
typedef struct {
    bool is_unsatisfiable, is_satisfiable;
    uint64_t spent[RUNG_COUNT];
} Record;

typedef struct {
    Decider *decider;
    Term premise, goal;
    TermList open;
    Sampler *sampler;
    Answer answer;
} Climb;

bool is_out_of_time(const Decider *decider) {
    return meter_now(terms_meter(decider->terms)) > decider->deadline;
}

Answer answer_out_of_time(void) { return answer_unknown(GAVE_UP_TIME, "time limit"); }

static void credit(Decider *d, Rung rung) {
    if (rung > d->stats->decided_by) d->stats->decided_by = rung;
}

/* Z3 does not say what it has used, so a query that it answers is charged as the least that it is given. */
static Answer ask_z3(Decider *d, Term goal, uint64_t work) {
    Meter *meter = terms_meter(d->terms);
    if (meter->counts_work) {
        double left = (d->deadline - meter_now(meter)) * STEPS_PER_SECOND / STEPS_PER_Z3_UNIT;
        if (left < SHORT_QUERY) return answer_unknown(GAVE_UP_WORK, "the work limit");
        if (!work || (double)work > left) work = (uint64_t)left;
    }
    double start = clock_seconds();
    Answer answer = solver_solve(d->options->solver, d->arena, d->terms, goal,
                                 (Budget){work, meter_clock_deadline(meter, d->deadline)});
    meter->steps += STEPS_PER_Z3_UNIT * (answer.kind == ANSWER_UNKNOWN ? work : SHORT_QUERY);
    d->stats->z3_queries++;
    d->stats->z3_seconds += clock_seconds() - start;
    return answer;
}

Answer decide_on_rung(Decider *d, Rung rung, Term goal, uint64_t work) {
    if (rung == RUNG_BDD) {
        d->stats->bdd_queries++;
        return bdd_solve_until(d->arena, d->terms, goal, NULL, 0, work, d->deadline);
    }
    if (rung == RUNG_SAT) {
        d->stats->sat_queries++;
        goal = floats_lowered(d->terms, goal, FLOATS_KEPT);
        Arena scratch = {0};
        Answer answer = oracle_solve(oracle_new(&scratch, d->terms), d->arena, &goal, 1, work, d->deadline);
        arena_free(&scratch);
        return answer;
    }
    return ask_z3(d, goal, work);
}

static Record *record_of(Decider *d, Term goal) {
    Str signature = goal_signature(d->arena, d->terms, goal);
    Record *record = strmap_get(&d->attempts, signature);
    if (!record) strmap_put(d->arena, &d->attempts, signature, record = NEW(d->arena, Record));
    return record;
}

static bool try_samples(Climb *c, const Model *start, uint32_t count, uint64_t work) {
    Decider *d = c->decider;
    if (!c->sampler) c->sampler = sampler_new(d->arena, d->encoding, c->goal);
    for (uint64_t i = 0; i < count && (i < REPAIR_SAMPLES || i * sampler_cost(c->sampler) < work); i++) {
        d->stats->samples++;
        Model *model = sampler_try(c->sampler, start, d->next_sample++);
        if (!model) continue;
        c->answer = (Answer){.kind = ANSWER_SATISFIABLE, .model = model};
        return true;
    }
    return false;
}

static bool is_whole(const Attempt *attempt) {
    return attempt->abstraction.depth == UINT32_MAX && !attempt->abstraction.hides_hard_terms &&
           attempt->floats != FLOATS_AS_FUNCTIONS;
}

static AnswerKind keep(Climb *c, Answer answer) {
    if (answer.kind == ANSWER_SATISFIABLE && !model_holds(answer.model, c->goal)) return ANSWER_UNKNOWN;
    if (answer.kind != ANSWER_UNSATISFIABLE) c->answer = answer;
    return answer.kind;
}

/* A model of the smaller goal counts once samples have completed it to one of the whole. */
static AnswerKind try_part(Climb *c, const Attempt *attempt, Term part) {
    Decider *d = c->decider;
    Term smaller = is_whole(attempt) || attempt->floats != FLOATS_KEPT
                       ? sliced(d->terms, c->premise, part)
                       : abstracted(d->terms, c->premise, part, attempt->abstraction);
    if (attempt->floats != FLOATS_KEPT) {
        if (!goal_rounds_floats(d->terms, smaller)) return ANSWER_UNKNOWN;
        smaller = floats_lowered(d->terms, smaller, attempt->floats);
    }
    if (term_is_false(d->terms, smaller)) return ANSWER_UNSATISFIABLE;
    Record *record = record_of(d, smaller);
    if (record->is_unsatisfiable) return ANSWER_UNSATISFIABLE;
    uint64_t work = attempt->work ? attempt->work : UINT64_MAX;
    if (record->is_satisfiable ? !is_whole(attempt) : record->spent[attempt->rung] >= work)
        return ANSWER_UNKNOWN;
    Answer answer = decide_on_rung(d, attempt->rung, smaller, attempt->work);
    record->is_unsatisfiable = answer.kind == ANSWER_UNSATISFIABLE;
    record->is_satisfiable |= answer.kind == ANSWER_SATISFIABLE;
    if (answer.kind == ANSWER_UNKNOWN) record->spent[attempt->rung] = work;
    if (answer.kind != ANSWER_SATISFIABLE) return keep(c, answer);
    if (try_samples(c, answer.model, REPAIR_SAMPLES, 0)) return ANSWER_SATISFIABLE;
    if (!is_whole(attempt)) return ANSWER_UNKNOWN;
    return keep(c, decide_on_rung(d, attempt->rung, term_and(d->terms, c->premise, part), attempt->work));
}

static bool try_parts(Climb *c, const Attempt *attempt) {
    Decider *d = c->decider;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < c->open.count; i++) {
        AnswerKind kind = is_out_of_time(d) ? ANSWER_UNKNOWN : try_part(c, attempt, c->open.items[i]);
        if (kind != ANSWER_UNKNOWN) credit(d, attempt->rung);
        if (kind == ANSWER_SATISFIABLE) return true;
        if (kind == ANSWER_UNKNOWN) c->open.items[kept++] = c->open.items[i];
    }
    c->open.count = kept;
    return false;
}

static TermList split_further(Decider *d, const TermList *parts) {
    TermList all = {0};
    FOR_EACH (part, parts) {
        TermList disjuncts = goal_disjuncts(d->arena, d->terms, *part);
        FOR_EACH (disjunct, &disjuncts) VEC_PUSH(d->arena, &all, *disjunct);
    }
    return all;
}

static TermList at_most_so_many(Decider *d, TermList all) {
    for (; all.count > MAX_PARTS; all.count = (all.count + 1) / 2)
        for (uint32_t i = 0; i < all.count; i += 2)
            all.items[i / 2] =
                i + 1 < all.count ? term_or(d->terms, all.items[i], all.items[i + 1]) : all.items[i];
    return all;
}

static void rewrite_parts(Climb *c) {
    Decider *d = c->decider;
    Terms *t = d->terms;
    goal_rewrite_under(t, c->premise, c->open.items, c->open.count);
    TermList parts = at_most_so_many(d, split_further(d, &c->open));
    c->open.count = 0;
    if (parts.count) c->premise = goal_focused(t, c->premise);
    FOR_EACH (part, &parts) {
        Term simpler = goal_focused(t, *part);
        if (!term_is_false(t, goal_focused(t, term_and(t, c->premise, simpler))))
            VEC_PUSH(d->arena, &c->open, simpler);
    }
}

Answer decide_any(Decider *d, Term premise, const TermList *parts) {
    Climb c = {.decider = d,
               .premise = premise,
               .open = split_further(d, parts),
               .answer = answer_unknown(GAVE_UP_WORK, "the work limit")};
    if (d->options->rung_is_off[RUNG_REWRITER]) {
        c.open = at_most_so_many(d, c.open);
    } else {
        credit(d, RUNG_REWRITER);
        rewrite_parts(&c);
    }
    c.goal = term_and(d->terms, c.premise, any_of(d->terms, &c.open));
    if (term_is_false(d->terms, c.goal)) c.open.count = 0;
    bool has_memory = d->encoding->world.input_objects.count;
    const Attempt *rows = has_memory ? ladder_for_memory : ladder;
    size_t count = has_memory ? COUNT_OF(ladder_for_memory) : COUNT_OF(ladder);
    for (size_t i = 0; c.open.count && i < count && rows[i].effort <= d->effort; i++) {
        const Attempt *attempt = &rows[i];
        if (is_out_of_time(d)) break;
        if (d->options->rung_is_off[attempt->rung]) continue;
        if (attempt->rung == RUNG_SAMPLES ? try_samples(&c, NULL, attempt->samples, attempt->work)
                                          : try_parts(&c, attempt)) {
            credit(d, attempt->rung);
            return c.answer;
        }
    }
    if (!c.open.count) return (Answer){.kind = ANSWER_UNSATISFIABLE};
    return is_out_of_time(d) ? answer_out_of_time() : c.answer;
}

Answer decide(Decider *decider, Term premise, Term goal) {
    return decide_any(decider, premise, &(TermList){&goal, 1, 1});
}

Answer decide_quantified(Decider *d, Term goal, const Quantifier *quantifiers, uint32_t count) {
    static const uint64_t work[] = {[EFFORT_QUICK] = MEDIUM_DIAGRAM / 3,
                                    [EFFORT_BRIEF] = 3 * MEDIUM_DIAGRAM,
                                    [EFFORT_FULL] = LARGE_DIAGRAM};
    if (d->options->rung_is_off[RUNG_BDD]) return answer_unknown(GAVE_UP_WORK, "the work limit");
    d->stats->bdd_queries++;
    Answer answer =
        bdd_solve_until(d->arena, d->terms, goal, quantifiers, count, work[d->effort], d->deadline);
    if (answer.kind != ANSWER_UNKNOWN) credit(d, RUNG_BDD);
    return answer;
}
