/* semantics/encoder/sweep.c: as the target is encoded, gives each new value the terms of a value of the
 * source that it is proved equal to wherever it is computed. What follows a change is then the source's own
 * terms again, so a change costs about what its own lines do. Models of the oracle tell which values are
 * worth a proof. */
#include "semantics/encoder/memory.h"

enum { WINDOW_WORK = 50000, MAX_TRIES = 4 };
enum { MAX_ARMS = 32, MAX_ARM_DEPTH = 8, MAX_TWINS = 2 };

typedef VEC(SymLane) Lanes;

typedef struct Sweep {
    IntMap by_width;  /* the source's lanes */
    IntMap by_making; /* by their bits, and those of loads and choices by what gave them */
    IntMap noted;     /* their bits */
    IntMap taken;     /* the bits that values of the target have had */
    IntMap hopeless;  /* path conditions for which no model was found */
    uint32_t first_new_term;
} Sweep;

static Sweep *sweep_of(Encoder *e) {
    if (!e->shared->sweep) e->shared->sweep = NEW(e->arena, Sweep);
    return e->shared->sweep;
}

void sweep_start(Encoder *e) {
    if (e->options->sweeps) sweep_of(e)->first_new_term = terms_count(e->terms);
}

bool sweep_has_taken(Encoder *e, Term bits) { return intmap_get(&sweep_of(e)->taken, bits.id); }

static uint64_t kind_key(const Encoder *e, SymLane lane) {
    return pair_key(term_width(e->terms, lane.bits), lane.object.id != 0);
}

static bool has_choices(const Encoder *e, SymLane lane) {
    bool are_shared = e->options->plan && e->options->plan->shares_undef;
    return lane_marks(e->terms, lane) & (are_shared ? MARK_SOURCE : MARK_SOURCE | MARK_OPEN);
}

static void list_under(Encoder *e, IntMap *lists, uint64_t key, SymLane lane) {
    Lanes *lanes = intmap_get_pointer(lists, key);
    if (!lanes) intmap_put_pointer(e->arena, lists, key, lanes = NEW(e->arena, Lanes));
    VEC_PUSH(e->arena, lanes, lane);
}

static void add_arms(Encoder *e, Term term, TermList *arms, uint32_t depth) {
    TermNode node = term_node(e->terms, term);
    if (node.kind == TERM_ITE && depth < MAX_ARM_DEPTH && arms->count < MAX_ARMS) {
        add_arms(e, node.operands[1], arms, depth + 1);
        add_arms(e, node.operands[2], arms, depth + 1);
        return;
    }
    FOR_EACH (arm, arms)
        if (term_same(*arm, term)) return;
    VEC_PUSH(e->arena, arms, term);
}

/* Equal for loads from one address, and for choices among the same values. Otherwise 0. */
static uint64_t making_of(Encoder *e, const Instruction *inst, SymLane lane, uint32_t index) {
    uint64_t key = hash_combine(kind_key(e, lane), index);
    if (inst->opcode == OP_LOAD) return hash_combine(key, e->last_uses[0].lanes[0].bits.id);
    if (inst->opcode != OP_PHI && inst->opcode != OP_SELECT) return 0;
    TermList arms = {0};
    add_arms(e, lane.bits, &arms, 0);
    FOR_EACH (arm, &arms) key += scrambled(arm->id);
    return key;
}

static uint64_t bits_key(SymLane lane) { return pair_key(lane.bits.id, lane.object.id); }

static void note(Encoder *e, SymLane lane, uint64_t making) {
    Sweep *sweep = sweep_of(e);
    uint64_t key = hash_combine(pair_key(lane.bits.id, lane.object.id), lane.poison.id);
    if (has_choices(e, lane) || intmap_get(&sweep->noted, key)) return;
    intmap_put(e->arena, &sweep->noted, key, true);
    list_under(e, &sweep->by_width, kind_key(e, lane), lane);
    if (e->options->plan) list_under(e, &sweep->by_making, bits_key(lane), lane);
    if (making) list_under(e, &sweep->by_making, making, lane);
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
    if (e->options->plan && !e->options->plan->weakens) return false;
    if (!sweep_rules_out(e, term_and(t, term_and(t, e->reached, term_not(t, source.poison)),
                                     term_or(t, apart, target->poison))))
        return false;
    *target = source;
    return true;
}

/* These need no model, which is the hardest thing to find deep in a function. */
static bool merge_with_twin(Encoder *e, SymLane *lane, uint64_t making) {
    Terms *t = e->terms;
    Sweep *sweep = sweep_of(e);
    const Lanes *twins = making ? intmap_get_pointer(&sweep->by_making, making) : NULL;
    Term matters = term_and(t, e->reached, term_not(t, lane->poison));
    uint32_t tried = 0;
    for (uint32_t i = 0; twins && i < twins->count && tried < MAX_TWINS; i++) {
        SymLane twin = twins->items[i];
        Term apart = term_and(t, matters, differ(e, twin, *lane));
        if (intmap_get(&sweep->taken, twin.bits.id) || sweep_models(e, apart).count) continue;
        tried++;
        if (sweep_insist(e, apart, QUESTION_WORK).kind != ANSWER_UNSATISFIABLE) continue;
        *lane = (SymLane){twin.bits, lane->poison, twin.object};
        return e->encoding->has_merged = true;
    }
    return false;
}

/* With the source's poison too, all that follows is the source's own terms. */
static void merge_poison(Encoder *e, SymLane *lane) {
    Terms *t = e->terms;
    Sweep *sweep = sweep_of(e);
    const Lanes *twins = intmap_get_pointer(&sweep->by_making, bits_key(*lane));
    if (!twins || term_is_constant(t, lane->bits, NULL) || has_choices(e, *lane)) return;
    FOR_EACH (twin, twins)
        if (term_same(twin->poison, lane->poison)) return;
    Term poison = twins->items[twins->count - 1].poison, differs = term_xor(t, poison, lane->poison);
    if (e->options->plan->weakens) differs = term_and(t, lane->poison, term_not(t, poison));
    if (sweep_settles(e, term_and(t, e->reached, differs), WINDOW_WORK)) lane->poison = poison;
}

static void sweep_lane(Encoder *e, SymLane *lane, uint64_t making) {
    Terms *t = e->terms;
    Sweep *sweep = sweep_of(e);
    const Lanes *candidates = intmap_get_pointer(&sweep->by_width, kind_key(e, *lane));
    if (!candidates || has_choices(e, *lane) || (!is_new(e, lane->bits) && !is_new(e, lane->object))) return;
    Term matters = term_and(t, e->reached, term_not(t, lane->poison));
    if (e->options->plan && merge_with_twin(e, lane, making)) return;
    if (intmap_get(&sweep->hopeless, e->reached.id)) return;
    if (!sweep_ask(e, matters).model) {
        if (!sweep_ask(e, e->reached).model) intmap_put(e->arena, &sweep->hopeless, e->reached.id, true);
        return;
    }
    const SymLane *tried[MAX_TRIES] = {0};
    for (uint32_t attempt = 0; attempt < MAX_TRIES; attempt++) {
        Models models = sweep_models(e, matters);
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
    if (!e->options->sweeps || (e->encoding->lost_patience && !e->options->plan) ||
        term_is_false(e->terms, e->reached))
        return value;
    if (value.count == 1) window_note(e, inst, value.lanes[0]);
    if (e->side == SIDE_TARGET) value = copy_lanes(e, value, 0, value.count);
    if (e->options->plan && e->options->plan->weakens)
        (e->side == SIDE_SOURCE ? note_product : widen_product)(e, inst, value);
    for (uint32_t i = 0; i < value.count; i++) {
        uint64_t making = e->options->plan ? making_of(e, inst, value.lanes[i], i) : 0;
        if (e->side == SIDE_SOURCE) {
            note(e, value.lanes[i], making);
            continue;
        }
        sweep_lane(e, &value.lanes[i], making);
        if (e->options->plan) merge_poison(e, &value.lanes[i]);
        intmap_put(e->arena, &sweep_of(e)->taken, value.lanes[i].bits.id, true);
    }
    return value;
}
