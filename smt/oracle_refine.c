/* smt/oracle_refine.c: rules out a solution that is no model, with as few new clauses as it can. */
#include "smt/oracle_state.h"

/* Of one term in one question. */
enum { MOST_STRIKES = 4, MOST_WISHES = 4, MOST_POINTS = 24 };
enum { MOST_PASSES = 6, SPLITTING_ROUNDS = 6, LIFTING_ROUNDS = 40, DEEPEST_PLAN = 1000 };

static bool mend_terms(Oracle *oracle, uint32_t count, bool mends_hard_terms) {
    uint32_t depth = oracle->round < DEEPEST_PLAN ? 1 + oracle->round : DEEPEST_PLAN;
    bool has_mended = false;
    for (uint32_t i = 0; i < count; i++) {
        Term term = oracle->wrong.items[i];
        Cost cost = cost_of(oracle, term);
        Slot *slot = slot_of(oracle, term);
        if (!slot->is_free ||
            ((cost >= COST_HARD || slot->has_lemma) && !mends_hard_terms && ++slot->strikes < MOST_STRIKES))
            continue;
        if (slot->points == MOST_POINTS) continue;
        slot->strikes = 0;
        has_mended = true;
        if (oracle->round < SPLITTING_ROUNDS && require_split(oracle, term)) continue;
        if (oracle->round < LIFTING_ROUNDS && require_lift(oracle, term)) continue;
        if (cost == COST_OPAQUE) {
            require_point(oracle, term);
        } else {
            oracle_plan(oracle, term, depth);
            oracle_tie(oracle, term);
        }
    }
    return has_mended;
}

static void find_faults(Oracle *oracle) {
    view_clear(oracle, VIEW_CLAIMED);
    oracle->wrong.count = oracle->broken.count = oracle->clashes.count = oracle->meetings.count = 0;
    FOR_EACH (root, &oracle->roots) view_value(oracle, VIEW_CLAIMED, *root);
    FOR_EACH (fact, &oracle->facts)
        if (!view_value(oracle, VIEW_CLAIMED, *fact).word) VEC_PUSH(oracle->arena, &oracle->broken, *fact);
}

/* How many of the first `count` it changed the world for. */
static uint32_t wish_away(Oracle *oracle, const TermList *faults, uint32_t count, bool are_facts) {
    uint32_t granted = 0;
    for (uint32_t i = 0; i < count; i++) {
        Slot *slot = slot_of(oracle, faults->items[i]);
        if (slot->wishes == MOST_WISHES) continue;
        slot->wishes++;
        granted += oracle_wish(oracle, faults->items[i], are_facts);
    }
    return granted;
}

/* Evaluating more terms finds more faults, which do not matter yet. */
typedef struct {
    uint32_t wrong, clashes, meetings;
} FaultCounts;

static FaultCounts find_lasting_faults(Oracle *oracle) {
    for (uint32_t pass = 0;; pass++) {
        find_faults(oracle);
        FaultCounts counts = {oracle->wrong.count, oracle->clashes.count, oracle->meetings.count};
        if (pass == MOST_PASSES || budget_of(oracle)->exhausted) return counts;
        uint32_t granted = wish_away(oracle, &oracle->wrong, counts.wrong, false);
        if (!(granted + wish_away(oracle, &oracle->broken, oracle->broken.count, true))) return counts;
    }
}

bool oracle_refine(Oracle *oracle) {
    FaultCounts counts = find_lasting_faults(oracle);
    bool has_changed = mend_terms(oracle, counts.wrong, false);
    FOR_EACH (fact, &oracle->broken) has_changed |= oracle_require(oracle, *fact);
    for (uint32_t i = 0; i < counts.clashes; i++)
        has_changed |= require_congruence(oracle, oracle->clashes.items[i]);
    /* Otherwise the bytes of a word would clash one after another. */
    for (uint32_t i = 0; counts.clashes && i < counts.meetings; i++)
        require_congruence(oracle, oracle->meetings.items[i]);
    has_changed = has_changed || mend_terms(oracle, counts.wrong, true);
    if (has_changed) oracle_tie_bits(oracle);
    return has_changed;
}
