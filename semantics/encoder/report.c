/* semantics/encoder/report.c: the relations of a proof, in words. */
#include "semantics/encoder/lap.h"

enum { IMPLICATION_WORK = 20000 };

static void say(LoopPlan *plan, LoopRelation *relation, const char *fact) {
    VEC_PUSH(plan->arena, &relation->facts, arena_printf(plan->arena, "%s", fact));
}

static bool follows(Lap *lap, Term given, Term claim) {
    Encoder *e = lap->e;
    Arena scratch = {0};
    Term goal = term_and(e->terms, given, term_not(e->terms, claim));
    AnswerKind kind = oracle_solve(oracle_new(&scratch, e->terms), &scratch, &goal, 1, IMPLICATION_WORK,
                                   e->options->deadline)
                          .kind;
    arena_free(&scratch);
    return kind == ANSWER_UNSATISFIABLE;
}

/* Leaves out those that follow from the rest. */
static void say_facts(LoopPlan *plan, LoopRelation *relation, Lap *lap) {
    Encoder *e = lap->e;
    VEC(const Fact *) facts = {0};
    for (const Lap *side = lap; side; side = side->partner)
        FOR_EACH (fact, &side->facts)
            if (!fact->is_dropped) VEC_PUSH(e->arena, &facts, fact);
    for (uint32_t i = facts.count; lap->is_guessed_at && i-- > 0;) {
        Term rest = term_bool(e->terms, true);
        for (uint32_t j = 0; j < facts.count; j++)
            if (j != i && facts.items[j]) rest = term_and(e->terms, rest, facts.items[j]->claim);
        if (!facts.items[i]->defines && follows(lap, rest, facts.items[i]->claim)) facts.items[i] = NULL;
    }
    FOR_EACH (fact, &facts)
        if (*fact) say(plan, relation, (*fact)->text);
}

static void say_memory(LoopPlan *plan, LoopRelation *relation, Lap *lap) {
    Encoder *e = lap->e;
    FOR_EACH (havoc, &lap->adopted) {
        Text text = {.arena = e->arena};
        text_printf(&text, "%s is the same on both sides", special_object_name(e, (*havoc)->number));
        const char *joint = ", but for";
        FOR_EACH (exception, &lap->exceptions) {
            if (!term_is_true(e->terms, havoc_covers(e, *havoc, exception->cell->span.place.object)))
                continue;
            text_printf(&text, "%s the %s", joint, exception->cell->name);
            joint = " and";
        }
        say(plan, relation, text_str(&text).data);
    }
    FOR_EACH (havoc, &lap->havocs)
        if ((*havoc)->summary) say(plan, relation, summary_in_words(*havoc));
}

static void report(Lap *lap) {
    LoopPlan *plan = lap->e->options->plan;
    LoopRelation relation = {.ending = lap->ending ? arena_printf(plan->arena, "%s", lap->ending) : NULL};
    for (const Lap *side = lap; side; side = side->partner) {
        relation.heads[side->e->side] = side->region.block;
        relation.peeled[side->e->side] = side->stage.peeled;
        relation.iterations[side->e->side] = 1 + side->stage.extra;
    }
    say_facts(plan, &relation, lap);
    say_memory(plan, &relation, lap);
    VEC_PUSH(plan->arena, &plan->relations, relation);
}

void report_relations(Encoder *e) {
    FOR_EACH (lap, &e->source->laps)
        if ((*lap)->stage.is_alone) report(*lap);
    FOR_EACH (lap, &e->laps) report(*lap);
}
