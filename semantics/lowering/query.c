#include "semantics/lowering/query.h"

#include "semantics/prover/decide.h"
#include "semantics/prover/goal.h"
#include "smt/float.h"

#define WHOLE UINT32_MAX

typedef struct {
    Strength strength;
    Rung rung;
    uint32_t depth; /* as in Abstraction */
    FloatLowering floats;
    uint64_t work;
} Attempt;

static const Attempt ladder[] = {
    {STRENGTH_SLIGHT, RUNG_BDD, WHOLE, FLOATS_KEPT, 6000},
    {STRENGTH_SLIGHT, RUNG_BDD, 0, FLOATS_KEPT, 6000},
    {STRENGTH_SLIGHT, RUNG_SAT, WHOLE, FLOATS_KEPT, 10000},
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
    Term focused;
    uint32_t next_attempt;
} Record;

struct Queries {
    Decider decider;
    IntMap records;
};

Queries *queries_new(Arena *arena, Terms *terms, Subject *subject) {
    Queries *queries = NEW(arena, Queries);
    queries->decider = (Decider){.arena = arena,
                                 .terms = terms,
                                 .options = subject->options,
                                 .stats = subject->stats,
                                 .deadline = subject->deadline};
    return queries;
}

static Answer try_attempt(Decider *d, const Attempt *attempt, Term goal) {
    Term asked = goal;
    if (attempt->depth != WHOLE)
        asked = abstracted(d->terms, term_bool(d->terms, true), goal, (Abstraction){attempt->depth, true});
    if (attempt->floats != FLOATS_KEPT) asked = floats_lowered(d->terms, goal, attempt->floats);
    Answer answer = {0};
    if (attempt->depth == WHOLE || !term_same(asked, goal))
        answer = decide_on_rung(d, attempt->rung, asked, attempt->work);
    if (answer.kind == ANSWER_SATISFIABLE && !model_holds(answer.model, goal)) return (Answer){0};
    if (answer.kind != ANSWER_UNKNOWN && attempt->rung > d->stats->decided_by)
        d->stats->decided_by = attempt->rung;
    return answer;
}

Answer query_answer(Queries *queries, Term goal, Strength strength) {
    Decider *d = &queries->decider;
    Record *record = intmap_get_pointer(&queries->records, goal.id);
    if (!record) {
        intmap_put_pointer(d->arena, &queries->records, goal.id, record = NEW(d->arena, Record));
        record->focused = d->options->rung_is_off[RUNG_REWRITER] ? goal : goal_focused(d->terms, goal);
        if (term_is_false(d->terms, record->focused)) record->answer.kind = ANSWER_UNSATISFIABLE;
    }
    while (record->answer.kind == ANSWER_UNKNOWN && record->next_attempt < COUNT_OF(ladder) &&
           ladder[record->next_attempt].strength <= strength && !is_out_of_time(d)) {
        const Attempt *attempt = &ladder[record->next_attempt++];
        if (!d->options->rung_is_off[attempt->rung])
            record->answer = try_attempt(d, attempt, record->focused);
    }
    return record->answer;
}
