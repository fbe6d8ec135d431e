/* smt/oracle_refine.c: rules out a solution that is no model, with as few new clauses as it can. */
#include "smt/oracle_state.h"

/* Of one term in one question. */
enum { MOST_STRIKES = 4, MOST_WISHES = 4, MOST_POINTS = 24 };
enum { SPLITTING_ROUNDS = 6, LIFTING_ROUNDS = 40, DEEPEST_PLAN = 1000 };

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

/* Moves those of the first `count` that no wish is granted for to the front, and says how many they are. */
static uint32_t wish_away(Oracle *oracle, TermList *faults, uint32_t count, bool are_facts) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Term term = faults->items[i];
        Slot *slot = slot_of(oracle, term);
        if (slot->wishes < MOST_WISHES && oracle_wish(oracle, term, are_facts))
            slot->wishes++;
        else
            faults->items[kept++] = term;
    }
    return kept;
}

/* Evaluating more terms finds more faults, which do not matter yet. */
typedef struct {
    uint32_t wrong, clashes, meetings;
    bool has_wished;
} Faults;

/* Wishes until a fault needs clauses, or none is left. */
static Faults find_lasting_faults(Oracle *oracle) {
    for (;;) {
        find_faults(oracle);
        Faults faults = {oracle->wrong.count, oracle->clashes.count, oracle->meetings.count, false};
        uint32_t before = faults.wrong + oracle->broken.count;
        faults.wrong = wish_away(oracle, &oracle->wrong, faults.wrong, false);
        oracle->broken.count = wish_away(oracle, &oracle->broken, oracle->broken.count, true);
        uint32_t left = faults.wrong + oracle->broken.count;
        faults.has_wished = left < before;
        if (left || !faults.has_wished || budget_of(oracle)->exhausted) return faults;
    }
}

bool oracle_refine(Oracle *oracle) {
    Faults faults = find_lasting_faults(oracle);
    bool has_changed = mend_terms(oracle, faults.wrong, false);
    FOR_EACH (fact, &oracle->broken) has_changed |= oracle_require(oracle, *fact);
    for (uint32_t i = 0; i < faults.clashes; i++)
        has_changed |= require_congruence(oracle, oracle->clashes.items[i]);
    /* Otherwise the bytes of a word would clash one after another. */
    for (uint32_t i = 0; faults.clashes && i < faults.meetings; i++)
        require_congruence(oracle, oracle->meetings.items[i]);
    has_changed = has_changed || faults.has_wished || mend_terms(oracle, faults.wrong, true);
    if (has_changed) oracle_tie_bits(oracle);
    return has_changed;
}
