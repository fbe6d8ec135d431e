#include "semantics/lowering/query.h"

#include "semantics/lowering/climb.h"
#include "semantics/prover/decide.h"
#include "semantics/prover/goal.h"
#include "smt/float.h"
#include "smt/transplant.h"

#define WHOLE UINT32_MAX

typedef struct {
    Strength strength;
    Rung rung;
    uint32_t depth; /* as in Abstraction */
    FloatLowering floats;
    uint64_t work;
} Attempt;

static const Attempt ladder[] = {
    {STRENGTH_SLIGHT, RUNG_SAMPLES, WHOLE, FLOATS_KEPT, 12},
    {STRENGTH_SLIGHT, RUNG_REWRITER, WHOLE, FLOATS_KEPT, 0},
    {STRENGTH_SLIGHT, RUNG_BDD, WHOLE, FLOATS_KEPT, 2000},
    {STRENGTH_SLIGHT, RUNG_SAMPLES, WHOLE, FLOATS_KEPT, 80},
    {STRENGTH_SLIGHT, RUNG_BDD, 0, FLOATS_KEPT, 4000},
    {STRENGTH_SLIGHT, RUNG_SAT, WHOLE, FLOATS_KEPT, 5000},
    {STRENGTH_MEDIUM, RUNG_SAMPLES, WHOLE, FLOATS_KEPT, 300},
    {STRENGTH_MEDIUM, RUNG_BDD, WHOLE, FLOATS_KEPT, 20000},
    {STRENGTH_MEDIUM, RUNG_BDD, 1, FLOATS_KEPT, 20000},
    {STRENGTH_MEDIUM, RUNG_SAT, WHOLE, FLOATS_KEPT, 100000},
    {STRENGTH_MEDIUM, RUNG_BDD, WHOLE, FLOATS_KEPT, 100000},
    {STRENGTH_GREAT, RUNG_BDD, 2, FLOATS_KEPT, 300000},
    {STRENGTH_GREAT, RUNG_SAT, WHOLE, FLOATS_AS_FUNCTIONS, 400000},
    {STRENGTH_GREAT, RUNG_BDD, WHOLE, FLOATS_EASY_AS_CIRCUITS, 1000000},
    {STRENGTH_GREAT, RUNG_SAT, WHOLE, FLOATS_KEPT, 1000000},
    {STRENGTH_GREAT, RUNG_Z3, WHOLE, FLOATS_KEPT, 3000000},
    {STRENGTH_ALL, RUNG_BDD, WHOLE, FLOATS_KEPT, 6000000},
    {STRENGTH_ALL, RUNG_Z3, WHOLE, FLOATS_KEPT, 0},
};

typedef struct {
    Answer answer;
    Term goal;
    uint32_t next_attempt;
} Record;

struct Queries {
    const Subject *subject;
    Decider decider;
    IntMap records;
};

Queries *queries_new(Arena *arena, Terms *terms, Subject *subject) {
    Queries *queries = NEW(arena, Queries);
    queries->subject = subject;
    queries->decider =
        (Decider){.arena = arena, .terms = terms, .options = subject->options, .stats = subject->stats};
    return queries;
}

static Answer ask(Decider *d, const Attempt *attempt, Term goal) {
    if (attempt->rung != RUNG_SAT) return decide_on_rung(d, attempt->rung, goal, attempt->work);
    Arena scratch = {0};
    Transplant transplant = transplant_goal(&scratch, d->terms, goal);
    Decider small = *d;
    small.arena = &scratch;
    small.terms = transplant.terms;
    Answer answer = decide_on_rung(&small, attempt->rung, transplant.goal, attempt->work);
    if (answer.model) answer.model = transplant_model_back(d->arena, &transplant, answer.model);
    arena_free(&scratch);
    return answer;
}

static Answer try_attempt(Decider *d, const Attempt *attempt, Term goal) {
    Term asked = goal;
    if (attempt->depth != WHOLE)
        asked = abstracted(d->terms, term_bool(d->terms, true), goal, (Abstraction){attempt->depth, true});
    if (attempt->floats != FLOATS_KEPT) asked = floats_lowered(d->terms, goal, attempt->floats);
    Answer answer = {0};
    if (attempt->rung == RUNG_SAMPLES) {
        answer.model = climb_to_model(d->arena, d->terms, goal, (uint32_t)attempt->work);
        answer.kind = answer.model ? ANSWER_SATISFIABLE : ANSWER_UNKNOWN;
        return answer;
    }
    if (attempt->depth == WHOLE || !term_same(asked, goal)) answer = ask(d, attempt, asked);
    if (answer.kind == ANSWER_UNSATISFIABLE && d->options->is_paranoid && attempt->rung != RUNG_Z3) {
        d->stats->z3_queries++;
        answer = solver_audit(d->options->solver, d->arena, d->terms, asked, d->deadline);
    }
    if (answer.kind == ANSWER_SATISFIABLE && !model_holds(answer.model, goal)) return (Answer){0};
    if (answer.kind != ANSWER_UNKNOWN && attempt->rung > d->stats->decided_by)
        d->stats->decided_by = attempt->rung;
    return answer;
}

/* A loop is walked several times, with new variables, and asks much the same each time. */
static Record *record_of(Queries *queries, Term goal) {
    Decider *d = &queries->decider;
    Record *record = intmap_get_pointer(&queries->records, goal.id);
    if (record) return record;
    Arena scratch = {0};
    Str signature = goal_signature(&scratch, d->terms, goal);
    record = strmap_get(&d->attempts, signature);
    if (!record) {
        strmap_put(d->arena, &d->attempts, str_copy(d->arena, signature), record = NEW(d->arena, Record));
        record->goal = goal;
    }
    arena_free(&scratch);
    intmap_put_pointer(d->arena, &queries->records, goal.id, record);
    return record;
}

static void climb_ladder(Queries *queries, Record *record, Strength strength) {
    Decider *d = &queries->decider;
    d->deadline = queries->subject->deadline;
    while (record->answer.kind == ANSWER_UNKNOWN && record->next_attempt < COUNT_OF(ladder) &&
           ladder[record->next_attempt].strength <= strength && !is_out_of_time(d)) {
        const Attempt *attempt = &ladder[record->next_attempt++];
        if (d->options->rung_is_off[attempt->rung]) continue;
        if (attempt->rung == RUNG_REWRITER && !d->options->is_paranoid)
            record->goal = goal_focused(d->terms, record->goal);
        if (term_is_false(d->terms, record->goal))
            record->answer.kind = ANSWER_UNSATISFIABLE;
        else if (attempt->rung != RUNG_REWRITER)
            record->answer = try_attempt(d, attempt, record->goal);
    }
}

bool query_is_unsatisfiable(Queries *queries, Term goal, Strength strength) {
    if (term_is_false(queries->decider.terms, goal)) return true;
    Record *record = record_of(queries, goal);
    climb_ladder(queries, record, strength);
    return record->answer.kind == ANSWER_UNSATISFIABLE;
}

Model *query_model(Queries *queries, Term goal, Strength strength) {
    Record record = {.goal = goal};
    climb_ladder(queries, &record, strength);
    return record.answer.model;
}
