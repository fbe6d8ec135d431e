/* smt/oracle_refine.c: rules out a solution that is no model, with as few new clauses as it can. */
#include "smt/oracle_state.h"

enum { PATIENCE = 4, DEEPEST_PLAN = 1000 };

static Term operands_equal(Terms *terms, Term a, Term b) {
    TermNode first = term_node(terms, a), second = term_node(terms, b);
    Term all = term_bool(terms, true);
    for (uint32_t i = 0; i < first.operand_count; i++)
        all = term_and(terms, all, term_eq(terms, first.operands[i], second.operands[i]));
    return all;
}

static bool require_congruence(Oracle *oracle, TermPair pair) {
    Terms *terms = oracle->terms;
    Term premise = operands_equal(terms, pair.first, pair.second);
    return oracle_require(oracle, term_implies(terms, premise, term_eq(terms, pair.first, pair.second)));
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
}

static bool mend_terms(Oracle *oracle, uint32_t count, bool mends_hard_terms) {
    uint32_t depth = oracle->round < DEEPEST_PLAN ? 1 + oracle->round : DEEPEST_PLAN;
    bool has_mended = false;
    for (uint32_t i = 0; i < count; i++) {
        Term term = oracle->wrong.items[i];
        Cost cost = cost_of(oracle, term);
        Slot *slot = slot_of(oracle, term);
        if (!slot->is_free || (cost >= COST_HARD && !mends_hard_terms && ++slot->strikes < PATIENCE))
            continue;
        slot->strikes = 0;
        has_mended = true;
        if (cost == COST_OPAQUE) {
            require_point(oracle, term);
        } else {
            oracle_plan(oracle, term, depth);
            oracle_tie(oracle, term);
        }
    }
    return has_mended;
}

bool oracle_refine(Oracle *oracle) {
    view_clear(oracle, VIEW_CLAIMED);
    oracle->wrong.count = oracle->clashes.count = 0;
    FOR_EACH (root, &oracle->roots) view_value(oracle, VIEW_CLAIMED, *root);
    TermList broken = {0};
    FOR_EACH (fact, &oracle->facts)
        if (!view_value(oracle, VIEW_CLAIMED, *fact).word) VEC_PUSH(&oracle->scratch, &broken, *fact);
    /* Loading evaluates more terms, whose faults do not matter yet. */
    uint32_t wrong_count = oracle->wrong.count, clash_count = oracle->clashes.count;
    bool has_changed = mend_terms(oracle, wrong_count, false);
    FOR_EACH (fact, &broken) has_changed |= oracle_require(oracle, *fact);
    for (uint32_t i = 0; i < clash_count; i++)
        has_changed |= require_congruence(oracle, oracle->clashes.items[i]);
    return has_changed || mend_terms(oracle, wrong_count, true);
}
