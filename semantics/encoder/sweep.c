/* semantics/encoder/sweep.c: as the target is encoded, gives each new value the terms of a value of the
 * source that it is proved equal to wherever it is computed. What follows a change is then the source's own
 * terms again, so a change costs about what its own lines do. Models of the oracle tell which values are
 * worth a proof. */
#include "semantics/encoder/internal.h"

enum { QUESTION_WORK = 150000, WINDOW_WORK = 50000, MAX_MODELS = 96, MAX_TRIES = 4 };

typedef VEC(SymLane) Lanes;

typedef struct Sweep {
    IntMap by_width; /* the source's lanes */
    IntMap noted;    /* their bits */
    IntMap hopeless; /* path conditions for which no model was found */
    uint32_t first_new_term, unanswered;
    Term assumed_facts;
    VEC(Model *) models;
} Sweep;

static Sweep *sweep_of(Encoder *e) {
    if (!e->shared->sweep) e->shared->sweep = NEW(e->arena, Sweep);
    return e->shared->sweep;
}

void sweep_start(Encoder *e) {
    if (e->options->sweeps) sweep_of(e)->first_new_term = terms_count(e->terms);
}

static Oracle *oracle_of(Encoder *e) {
    Encoding *encoding = e->encoding;
    Sweep *sweep = sweep_of(e);
    if (!encoding->oracle) {
        const Behaviour *source = e->source->behaviour;
        encoding->oracle = oracle_new(e->arena, e->terms);
        oracle_assume(encoding->oracle, term_not(e->terms, source->undefined));
        oracle_assume(encoding->oracle, term_not(e->terms, source->is_cut));
    }
    if (!term_same(sweep->assumed_facts, e->world->facts)) oracle_assume(encoding->oracle, e->world->facts);
    sweep->assumed_facts = e->world->facts;
    return encoding->oracle;
}

Answer encoding_ask(Encoding *encoding, Term condition, uint64_t work) {
    Encoder *e = encoding->encoders;
    encoding->oracle_queries++;
    return oracle_solve(oracle_of(e), e->arena, &condition, 1, work, e->options->deadline);
}

Answer sweep_ask(Encoder *e, Term condition) {
    if (term_is_false(e->terms, condition)) return (Answer){.kind = ANSWER_UNSATISFIABLE};
    if (!e->options->sweeps) return answer_unknown(GAVE_UP_WORK, NULL);
    Sweep *sweep = sweep_of(e);
    FOR_EACH (model, &sweep->models)
        if (model_holds(*model, condition)) return (Answer){.kind = ANSWER_SATISFIABLE, .model = *model};
    check_limits(e);
    e->encoding->lost_patience = e->options->patience && sweep->unanswered >= e->options->patience;
    if (e->encoding->lost_patience) return answer_unknown(GAVE_UP_WORK, NULL);
    Answer answer = encoding_ask(e->encoding, condition, QUESTION_WORK);
    sweep->unanswered += answer.kind == ANSWER_UNKNOWN;
    if (answer.model && sweep->models.count < MAX_MODELS) VEC_PUSH(e->arena, &sweep->models, answer.model);
    return answer;
}

static uint64_t kind_key(const Encoder *e, SymLane lane) {
    return pair_key(term_width(e->terms, lane.bits), lane.object.id != 0);
}

static bool has_choices(const Encoder *e, SymLane lane) {
    Marks marks = term_marks(e->terms, lane.bits) | term_marks(e->terms, lane.poison);
    return (lane.object.id ? marks | term_marks(e->terms, lane.object) : marks) & (MARK_SOURCE | MARK_OPEN);
}

static void note(Encoder *e, SymLane lane) {
    Sweep *sweep = sweep_of(e);
    uint64_t key = hash_combine(pair_key(lane.bits.id, lane.object.id), lane.poison.id);
    if (has_choices(e, lane) || intmap_get(&sweep->noted, key)) return;
    intmap_put(e->arena, &sweep->noted, key, true);
    Lanes *lanes = intmap_get_pointer(&sweep->by_width, kind_key(e, lane));
    if (!lanes)
        intmap_put_pointer(e->arena, &sweep->by_width, kind_key(e, lane), lanes = NEW(e->arena, Lanes));
    VEC_PUSH(e->arena, lanes, lane);
}

/* Logic on old conditions is left to the oracle, for which it is easy. */
static bool is_new(Encoder *e, Term term) {
    if (!term.id || term.id < sweep_of(e)->first_new_term) return false;
    TermNode node = term_node(e->terms, term);
    if (node.kind == TERM_NOT) return node.width > 1 || is_new(e, node.operands[0]);
    bool is_logic =
        node.width == 1 && ((node.kind >= TERM_AND && node.kind <= TERM_XOR) || node.kind == TERM_ITE);
    return node.kind != TERM_CONSTANT && !is_logic;
}

static bool agree(Model *model, SymLane a, SymLane b) {
    return bits_equal(model_value(model, a.bits), model_value(model, b.bits)) &&
           (!a.object.id || bits_equal(model_value(model, a.object), model_value(model, b.object)));
}

typedef VEC(Model *) Models;

/* How many models show the two alike, or 0 if one in which the source's is not poison shows them apart. */
static uint32_t likelihood(const Models *models, SymLane source, SymLane target) {
    uint32_t alike = 0;
    FOR_EACH (model, models) {
        if (agree(*model, source, target))
            alike++;
        else if (!model_holds(*model, source.poison))
            return 0;
    }
    return alike;
}

static Term differ(Encoder *e, SymLane a, SymLane b) {
    Term apart = term_ne(e->terms, a.bits, b.bits);
    return a.object.id ? term_or(e->terms, apart, term_ne(e->terms, a.object, b.object)) : apart;
}

static Models models_of(Encoder *e, Term condition) {
    Models models = {0};
    FOR_EACH (model, &sweep_of(e)->models)
        if (model_holds(*model, condition)) VEC_PUSH(e->arena, &models, *model);
    return models;
}

bool sweep_rules_out(Encoder *e, Term condition) {
    return sweep_ask(e, condition).kind == ANSWER_UNSATISFIABLE;
}

static bool merges_in_window(Encoder *e, SymLane source, SymLane *target) {
    Terms *t = e->terms;
    SymLane from = source, to = *target;
    if (to.object.id || !window_open(e, &from, &to)) return false;
    Term apart = term_and(t, term_not(t, to.poison), term_ne(t, from.bits, to.bits));
    if (!term_is_false(t, apart) &&
        encoding_ask(e->encoding, apart, WINDOW_WORK).kind != ANSWER_UNSATISFIABLE)
        return false;
    target->bits = source.bits;
    return true;
}

/* Where the source's is poison, the target's becomes so too, which only makes the target worse. */
static bool merge(Encoder *e, SymLane source, SymLane *target) {
    Terms *t = e->terms;
    if (merges_in_window(e, source, target)) return true;
    Term apart = differ(e, source, *target);
    Answer answer = sweep_ask(e, term_and(t, term_and(t, e->reached, term_not(t, target->poison)), apart));
    if (answer.kind == ANSWER_UNSATISFIABLE) {
        *target = (SymLane){source.bits, target->poison, source.object};
        return true;
    }
    if (!answer.model || !model_holds(answer.model, source.poison)) return false;
    if (!sweep_rules_out(e, term_and(t, term_and(t, e->reached, term_not(t, source.poison)),
                                     term_or(t, apart, target->poison))))
        return false;
    *target = source;
    return true;
}

static void sweep_lane(Encoder *e, SymLane *lane) {
    Terms *t = e->terms;
    Sweep *sweep = sweep_of(e);
    const Lanes *candidates = intmap_get_pointer(&sweep->by_width, kind_key(e, *lane));
    if (!candidates || has_choices(e, *lane) || (!is_new(e, lane->bits) && !is_new(e, lane->object))) return;
    Term matters = term_and(t, e->reached, term_not(t, lane->poison));
    if (intmap_get(&sweep->hopeless, e->reached.id)) return;
    if (!sweep_ask(e, matters).model) {
        if (!sweep_ask(e, e->reached).model) intmap_put(e->arena, &sweep->hopeless, e->reached.id, true);
        return;
    }
    const SymLane *tried[MAX_TRIES] = {0};
    for (uint32_t attempt = 0; attempt < MAX_TRIES; attempt++) {
        Models models = models_of(e, matters);
        uint32_t most = 0;
        FOR_EACH (candidate, candidates) {
            uint32_t alike = likelihood(&models, *candidate, *lane);
            for (uint32_t i = 0; i < attempt; i++) alike *= tried[i] != candidate;
            if (alike <= most) continue;
            most = alike;
            tried[attempt] = candidate;
        }
        if (!most) return;
        if (!merge(e, *tried[attempt], lane)) continue;
        e->encoding->has_merged = true;
        return;
    }
}

SymValue swept(Encoder *e, const Instruction *inst, SymValue value) {
    if (!e->options->sweeps || e->encoding->lost_patience || term_is_false(e->terms, e->reached))
        return value;
    if (value.count == 1) window_note(e, inst, value.lanes[0]);
    if (e->side == SIDE_TARGET) value = copy_lanes(e, value, 0, value.count);
    for (uint32_t i = 0; i < value.count; i++) {
        if (e->side == SIDE_SOURCE)
            note(e, value.lanes[i]);
        else
            sweep_lane(e, &value.lanes[i]);
    }
    return value;
}
