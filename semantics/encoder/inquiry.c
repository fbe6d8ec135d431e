/* semantics/encoder/inquiry.c: asks the oracle what can hold with the source defined, as the target is
 * encoded. The models of earlier questions answer most later ones. */
#include "semantics/encoder/memory.h"
#include "smt/cases.h"

enum { MAX_MODELS = 96, MAX_MENDINGS = 24, SMALL_FACTOR_WIDTH = 5 };

typedef struct Inquiry {
    uint32_t unanswered;
    Term assumed_facts, keeps_apart, has_small_factors;
    TermList premises; /* of the oracle */
    Models models;
} Inquiry;

static Inquiry *inquiry_of(Encoder *e) {
    if (!e->shared->inquiry) e->shared->inquiry = NEW(e->arena, Inquiry);
    return e->shared->inquiry;
}

void sweep_assume(Encoder *e, Term fact) {
    Inquiry *inquiry = inquiry_of(e);
    world_add_fact(e->world, fact);
    uint32_t kept = 0;
    FOR_EACH (model, &inquiry->models)
        if (model_holds(*model, fact)) inquiry->models.items[kept++] = *model;
    inquiry->models.count = kept;
}

static void assume(Encoder *e, Term fact) {
    oracle_assume(e->encoding->oracle, fact);
    VEC_PUSH(e->arena, &inquiry_of(e)->premises, fact);
}

static Oracle *oracle_of(Encoder *e) {
    Encoding *encoding = e->encoding;
    Inquiry *inquiry = inquiry_of(e);
    if (!encoding->oracle) {
        const Behaviour *source = e->source->behaviour;
        encoding->oracle = oracle_new(e->arena, e->terms);
        assume(e, term_not(e->terms, source->undefined));
        assume(e, term_not(e->terms, source->is_cut));
    }
    if (!term_same(inquiry->assumed_facts, e->world->facts)) assume(e, e->world->facts);
    inquiry->assumed_facts = e->world->facts;
    return encoding->oracle;
}

static Answer audit(Encoder *e, Term condition) {
    FOR_EACH (premise, &inquiry_of(e)->premises) condition = term_and(e->terms, condition, *premise);
    e->encoding->audits++;
    return solver_audit(e->options->auditor, e->arena, e->terms, condition, e->options->deadline);
}

Answer encoding_ask(Encoding *encoding, Term condition, uint64_t work) {
    Encoder *e = encoding->encoders;
    encoding->oracle_queries++;
    Answer answer = oracle_solve(oracle_of(e), e->arena, &condition, 1, work, e->options->deadline);
    return answer.kind == ANSWER_UNSATISFIABLE && e->options->auditor ? audit(e, condition) : answer;
}

/* The source's alias metadata speaks of all pairs of accesses, so only the pairs that a model breaks are
 * added. */
static bool mend(Encoder *e, Model *model) {
    Inquiry *inquiry = inquiry_of(e);
    if (!inquiry->keeps_apart.id) inquiry->keeps_apart = footprints_keep_apart(e->source);
    if (model_holds(model, inquiry->keeps_apart)) return false;
    TermList rules = goal_conjuncts(e->arena, e->terms, inquiry->keeps_apart);
    FOR_EACH (rule, &rules)
        if (!model_holds(model, *rule)) sweep_assume(e, *rule);
    return true;
}

/* That the source multiplies and divides only small numbers. */
static Term has_small_factors(Encoder *e) {
    Terms *t = e->terms;
    Inquiry *inquiry = inquiry_of(e);
    if (inquiry->has_small_factors.id) return inquiry->has_small_factors;
    TermList cone = term_cone(e->arena, t, &e->source->behaviour->undefined, 1, 0);
    Term all = term_bool(t, true);
    FOR_EACH (term, &cone) {
        TermNode node = term_node(t, *term);
        bool is_hard = (node.kind >= TERM_MUL && node.kind <= TERM_SREM) ||
                       node.kind == TERM_UMUL_OVERFLOWS || node.kind == TERM_SMUL_OVERFLOWS;
        if (!is_hard || term_is_constant(t, node.operands[1], NULL)) continue;
        for (uint32_t i = 0; i < 2; i++) {
            uint32_t width = term_width(t, node.operands[i]);
            if (width > SMALL_FACTOR_WIDTH && !term_is_constant(t, node.operands[i], NULL))
                all = term_and(t, all,
                               term_is_zero(t, term_extract(t, node.operands[i], SMALL_FACTOR_WIDTH,
                                                            width - SMALL_FACTOR_WIDTH)));
        }
    }
    return inquiry->has_small_factors = all;
}

/* The oracle's world starts with large numbers, whose products wrap, and keeps what a model has put there. */
static Answer ask_for_a_model(Encoder *e, Term condition, uint64_t work) {
    Answer answer = encoding_ask(e->encoding, condition, work);
    if (answer.kind != ANSWER_UNKNOWN || !e->options->plan || term_is_true(e->terms, has_small_factors(e)))
        return answer;
    Answer tame = encoding_ask(e->encoding, term_and(e->terms, condition, has_small_factors(e)), work);
    return tame.model ? tame : answer;
}

Answer sweep_insist(Encoder *e, Term condition, uint64_t work) {
    if (term_is_false(e->terms, condition)) return (Answer){.kind = ANSWER_UNSATISFIABLE};
    for (uint32_t round = 0; round < MAX_MENDINGS; round++) {
        check_limits(e);
        Answer answer = ask_for_a_model(e, condition, work);
        if (!answer.model || !mend(e, answer.model)) return answer;
    }
    return answer_unknown(GAVE_UP_WORK, NULL);
}

Answer sweep_ask(Encoder *e, Term condition) {
    if (term_is_false(e->terms, condition)) return (Answer){.kind = ANSWER_UNSATISFIABLE};
    if (!e->options->sweeps) return answer_unknown(GAVE_UP_WORK, NULL);
    Inquiry *inquiry = inquiry_of(e);
    FOR_EACH (model, &inquiry->models)
        if (model_holds(*model, condition)) return (Answer){.kind = ANSWER_SATISFIABLE, .model = *model};
    check_limits(e);
    e->encoding->lost_patience = e->options->patience && inquiry->unanswered >= e->options->patience;
    if (e->encoding->lost_patience) return answer_unknown(GAVE_UP_WORK, NULL);
    Answer answer = ask_for_a_model(e, condition, QUESTION_WORK);
    inquiry->unanswered += answer.kind == ANSWER_UNKNOWN;
    if (answer.model && inquiry->models.count < MAX_MODELS)
        VEC_PUSH(e->arena, &inquiry->models, answer.model);
    return answer;
}

bool sweep_settles(Encoder *e, Term condition, uint64_t work) {
    FOR_EACH (model, &inquiry_of(e)->models)
        if (model_holds(*model, condition)) return false;
    return sweep_insist(e, condition, work).kind == ANSWER_UNSATISFIABLE;
}

Models sweep_models(Encoder *e, Term condition) {
    Models models = {0};
    FOR_EACH (model, &inquiry_of(e)->models)
        if (model_holds(*model, condition)) VEC_PUSH(e->arena, &models, *model);
    return models;
}

bool sweep_rules_out(Encoder *e, Term condition) {
    return sweep_ask(e, condition).kind == ANSWER_UNSATISFIABLE;
}
