/* smt/oracle_refine.c: rules out a solution that is no model, with as few new clauses as it can. */
#include "smt/operation.h"
#include "smt/oracle_state.h"

enum {
    PATIENCE = 4,
    MOST_WISHES = 4,
    MOST_PASSES = 6,
    MOST_POINTS = 24,
    LONGEST_SPLIT = 32,
    NARROWEST_SPLIT = 9,
    SPLITTING_ROUNDS = 6,
    DEEPEST_PLAN = 1000
};

static bool look_equal(Oracle *oracle, Term a, Term b) {
    return bits_equal(view_value(oracle, VIEW_CLAIMED, a), view_value(oracle, VIEW_CLAIMED, b));
}

static void require_reason(Oracle *oracle, Term reason, Term equation) {
    oracle_require(oracle, term_implies(oracle->terms, reason, equation));
}

typedef struct {
    Term condition, value;
} Arm;

/* The arm of a choice that the solution takes, or the other. Any other term is its own only arm. */
static Arm arm_of(Oracle *oracle, Term term, bool is_taken) {
    TermNode node = *node_of(oracle, term);
    if (node.kind != TERM_ITE) return (Arm){term_bool(oracle->terms, true), term};
    if (view_value(oracle, VIEW_CLAIMED, node.operands[0]).word == is_taken)
        return (Arm){node.operands[0], node.operands[1]};
    return (Arm){term_not(oracle->terms, node.operands[0]), node.operands[2]};
}

/* Returns the equation of the arms that the solution takes. */
static Term split_choices(Oracle *oracle, Term equation, Term a, Term b) {
    Terms *terms = oracle->terms;
    Term equal = NO_TERM;
    for (uint32_t is_taken = 0; is_taken < 2; is_taken++) {
        Arm left = arm_of(oracle, a, is_taken), right = arm_of(oracle, b, is_taken);
        equal = term_eq(terms, left.value, right.value);
        require_reason(oracle, term_and(terms, term_and(terms, left.condition, right.condition), equal),
                       equation);
    }
    return equal;
}

/* For one operation on operands that look equal. Returns an equation of those, or NO_TERM. */
static Term split_operation(Oracle *oracle, Term equation, Term a, Term b) {
    Terms *terms = oracle->terms;
    TermNode first = *node_of(oracle, a), second = *node_of(oracle, b);
    if (first.kind != second.kind || first.detail != second.detail || !first.operand_count) return NO_TERM;
    if (operation_commutes(first.kind) && !look_equal(oracle, first.operands[0], second.operands[0])) {
        second.operands[0] = second.operands[1];
        second.operands[1] = node_of(oracle, b)->operands[0];
    }
    for (uint32_t i = 0; i < first.operand_count; i++)
        if (!look_equal(oracle, first.operands[i], second.operands[i])) return NO_TERM;
    Term all = term_bool(terms, true), last = NO_TERM;
    for (uint32_t i = 0; i < first.operand_count; i++) {
        Term equal = term_eq(terms, first.operands[i], second.operands[i]);
        if (!term_is_true(terms, equal)) last = equal;
        all = term_and(terms, all, equal);
    }
    require_reason(oracle, all, equation);
    return last;
}

static bool require_congruence(Oracle *oracle, TermPair pair) {
    uint32_t root_count = oracle->roots.count;
    split_operation(oracle, term_eq(oracle->terms, pair.first, pair.second), pair.first, pair.second);
    return oracle->roots.count > root_count;
}

/* The solution denies an equation whose sides are equal in it. Says why they are, in terms of whole words. */
static bool split_equation(Oracle *oracle, Term equation) {
    Terms *terms = oracle->terms;
    uint32_t root_count = oracle->roots.count;
    for (uint32_t i = 0; i < LONGEST_SPLIT && equation.id && kind_of(terms, equation) == TERM_EQ; i++) {
        Term a = node_of(oracle, equation)->operands[0], b = node_of(oracle, equation)->operands[1];
        if (width_of(terms, a) < NARROWEST_SPLIT || !look_equal(oracle, a, b)) break;
        uint32_t before = oracle->roots.count;
        bool has_choice = kind_of(terms, a) == TERM_ITE || kind_of(terms, b) == TERM_ITE;
        Term next = (has_choice ? split_choices : split_operation)(oracle, equation, a, b);
        if (oracle->roots.count > before) slot_of(oracle, equation)->is_split = true;
        equation = next;
    }
    return oracle->roots.count > root_count;
}

/* For an operation without a circuit: on these operands it has this value. */
static void require_point(Oracle *oracle, Term term) {
    Diagrams *diagrams = budget_of(oracle);
    const TermNode *node = node_of(oracle, term);
    Bits result = view_result(oracle, VIEW_CLAIMED, term);
    Edge is_here = EDGE_TRUE;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        Bits value = view_value(oracle, VIEW_CLAIMED, node->operands[i]);
        Word word = oracle_load(oracle, node->operands[i]);
        for (uint32_t j = 0; j < word.width; j++)
            is_here = edge_and(diagrams, is_here, word.bits[j] ^ !bits_test(value, j));
    }
    Word word = oracle_load(oracle, term);
    for (uint32_t j = 0; j < word.width; j++) {
        Edge is_right = word.bits[j] ^ !bits_test(result, j);
        sat_prefer(oracle->gates.sat, is_right);
        Edge holds = edge_or(diagrams, edge_not(is_here), is_right);
        SAT_ADD(oracle->gates.sat, holds);
    }
    /* If the value will not do, a neighbour of the operands is unlikely to. */
    if (slot_of(oracle, term)->points++ % 2 == 0) return;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        Word operand = oracle_load(oracle, node->operands[i]);
        Bits value = bits_random(&oracle->scratch, operand.width, &oracle->random);
        for (uint32_t j = 0; j < operand.width; j++)
            sat_prefer(oracle->gates.sat, operand.bits[j] ^ !bits_test(value, j));
    }
}

static bool mend_terms(Oracle *oracle, uint32_t count, bool mends_hard_terms) {
    uint32_t depth = oracle->round < DEEPEST_PLAN ? 1 + oracle->round : DEEPEST_PLAN;
    bool has_mended = false;
    for (uint32_t i = 0; i < count; i++) {
        Term term = oracle->wrong.items[i];
        Cost cost = cost_of(oracle, term);
        Slot *slot = slot_of(oracle, term);
        if (!slot->is_free ||
            ((cost >= COST_HARD || slot->is_split) && !mends_hard_terms && ++slot->strikes < PATIENCE))
            continue;
        if (slot->points == MOST_POINTS) continue;
        slot->strikes = 0;
        has_mended = true;
        if (oracle->round < SPLITTING_ROUNDS && split_equation(oracle, term)) continue;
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
