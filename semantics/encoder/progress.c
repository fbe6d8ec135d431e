/* semantics/encoder/progress.c: that a loop ends, where the other function has none or promises less. */
#include "semantics/encoder/lap.h"

enum { MAX_RANKS = 400 };

typedef struct {
    Term rank; /* in formals; an unsigned number that each lap makes smaller */
    const char *text;
} Ranking;

typedef VEC(Ranking) Rankings;

static EndPromise stronger(EndPromise a, EndPromise b) { return a > b ? a : b; }

/* A function's promise covers the loops of the bodies that it calls. */
Progress progress_within(Encoder *e, const Region *region) {
    EndPromise of_function = PROMISES_NOTHING;
    for (const Frame *frame = e->frame; frame; frame = frame->caller) {
        const AttrSet *attrs = &frame->function->global.attrs;
        if (find_promise(e, attrs, ATTR_MUSTPROGRESS)) of_function = stronger(of_function, PROMISES_PROGRESS);
        if (find_promise(e, attrs, ATTR_WILLRETURN)) of_function = PROMISES_RETURN;
    }
    Marking marking = region_progress_marking(&e->frame->cfg, region);
    Progress progress = {stronger(e->progress.sure, of_function), stronger(e->progress.likely, of_function)};
    if (marking == MARKED_EVERYWHERE) progress.sure = stronger(progress.sure, PROMISES_PROGRESS);
    if (marking != MARKED_NOWHERE) progress.likely = stronger(progress.likely, PROMISES_PROGRESS);
    return progress;
}

static void add_rankings(Lap *lap, Rankings *rankings) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    FOR_EACH (quantity, &lap->quantities) {
        const Quantity *q = *quantity;
        if (!is_number(q) || q->is_defined) continue;
        Term sign = term_constant(t, bits_signed_min(e->arena, term_width(t, q->formal.bits)));
        const Term falling[] = {q->formal.bits, term_xor(t, q->formal.bits, sign)};
        for (size_t i = 0; i < COUNT_OF(falling); i++) {
            VEC_PUSH(e->arena, rankings,
                     (Ranking){term_not(t, falling[i]), arena_printf(e->arena, "%s rises", q->name)});
            VEC_PUSH(e->arena, rankings, (Ranking){falling[i], arena_printf(e->arena, "%s falls", q->name)});
        }
    }
    Tests tests = tests_of(lap);
    FOR_EACH (test, &tests) {
        const char *text = arena_printf(e->arena, "%s nears %s", test->names[0], test->names[1]);
        TermList movers = {0};
        VEC_PUSH(e->arena, &movers, test->lanes[0].bits);
        FOR_EACH (q, &lap->quantities)
            if (is_number(*q) && mentions(e, test->lanes[0].bits, (*q)->formal.bits))
                VEC_PUSH(e->arena, &movers, (*q)->formal.bits);
        FOR_EACH (mover, &movers)
            for (int64_t slack = -1; slack <= 1; slack++) {
                uint32_t width = term_width(t, *mover);
                Term gap = term_add(t, term_sub(t, term_zext(t, test->lanes[1].bits, width), *mover),
                                    term_i64(t, width, slack));
                VEC_PUSH(e->arena, rankings, (Ranking){gap, text});
                VEC_PUSH(e->arena, rankings, (Ranking){term_neg(t, gap), text});
            }
    }
}

static const char *find_ranking(Lap *lap, Answer *last) {
    Terms *t = lap->e->terms;
    Term repeats = lap_guard(lap, AT_BACK);
    *last = lap_ask(lap, repeats);
    if (last->kind == ANSWER_UNSATISFIABLE) return "it never repeats";
    Rankings rankings = {0};
    add_rankings(lap->partner ? lap->partner : lap, &rankings);
    Substitution now = lanes_at(lap, AT_HEAD), next = lanes_at(lap, AT_BACK);
    Models models = {0};
    if (last->model) VEC_PUSH(lap->e->arena, &models, last->model);
    for (uint32_t i = 0; i < rankings.count && i < MAX_RANKS; i++) {
        Term rank = rankings.items[i].rank,
             stays = term_ule(t, instance_of(lap, &now, rank), instance_of(lap, &next, rank));
        bool is_refuted = false;
        FOR_EACH (model, &models) is_refuted = is_refuted || model_holds(*model, stays);
        if (is_refuted) continue;
        Answer answer = lap_ask(lap, term_and(t, repeats, stays));
        if (answer.kind == ANSWER_UNSATISFIABLE) return rankings.items[i].text;
        if (!answer.model) continue;
        VEC_PUSH(lap->e->arena, &models, answer.model);
        *last = answer;
    }
    return NULL;
}

void check_progress(Lap *lap) {
    static const char *const promises[] = {
        [PROMISES_PROGRESS] = "mustprogress", [PROMISES_RETURN] = "willreturn"};
    Arena *arena = lap->e->arena;
    if (lap->partner && lap->progress.likely <= lap->partner->progress.likely) return;
    if (lap->e->side == SIDE_SOURCE && lap->progress.sure) {
        lap->ending = arena_printf(arena, "it has no effects, and is %s", promises[lap->progress.sure]);
        return;
    }
    Answer last;
    lap->ending = find_ranking(lap, &last);
    if (lap->ending) return;
    give_up(lap, last, !lap->partner,
            lap->partner ? arena_printf(arena, "nothing shows that it ends, which the target's %s promises",
                                        promises[lap->progress.likely])
                         : "nothing shows that it ends, and the other function has no loop beside it");
}
