/* smt/oracle_diagram.c: hands the terms on which a search is stuck to decision diagrams. Chains of sums and
 * comparisons take thousands of conflicts, and have small diagrams. */
#include "smt/bdd.h"
#include "smt/oracle_state.h"
#include "smt/walk.h"

static bool is_busy(Oracle *oracle, Term term) {
    const Edge *bits = slot_of(oracle, term)->bits;
    for (uint32_t i = 0; bits && i < width_of(oracle->terms, term); i++)
        if (sat_is_busy(oracle->gates.sat, bits[i])) return true;
    return false;
}

static bool is_settled(Oracle *oracle, Term term) {
    const Edge *bits = slot_of(oracle, term)->bits;
    for (uint32_t i = 0; bits && i < width_of(oracle->terms, term); i++)
        if (!edge_is_constant(sat_simplified(oracle->gates.sat, bits[i]))) return false;
    return bits;
}

static bool has_busy_operands(Oracle *oracle, const TermNode *node) {
    bool has_one = false;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        if (is_busy(oracle, node->operands[i]))
            has_one = true;
        else if (!is_settled(oracle, node->operands[i]))
            return false;
    }
    return has_one;
}

/* Whether the diagrams are to know how the term follows from its operands. Sums are never cut, since their
 * normal forms share atoms and not inner sums. */
static bool matters(Oracle *oracle, Term term, bool keeps_choices) {
    const TermNode *node = node_of(oracle, term);
    Cost cost = cost_of(oracle, term);
    if (cost == COST_NONE || node->kind == TERM_ADD || (node->kind == TERM_MUL && cost == COST_LINEAR))
        return true;
    if (cost == COST_OPAQUE) return false;
    if (node->kind != TERM_ITE) return has_busy_operands(oracle, node);
    return keeps_choices && (is_busy(oracle, node->operands[1]) || is_busy(oracle, node->operands[2]) ||
                             is_settled(oracle, node->operands[0]));
}

/* A variable, or a constant where the clauses allow the condition no other value. */
static Term stand_in(Oracle *oracle, Term term) {
    Terms *terms = oracle->terms;
    if (width_of(terms, term) == 1 && is_settled(oracle, term))
        return term_bool(terms, sat_phase(oracle->gates.sat, oracle_load(oracle, term).bits[0]));
    if (kind_of(terms, term) == TERM_VARIABLE) return term;
    Term variable = {(uint32_t)intmap_get(&oracle->stand_ins, term.id)};
    if (!variable.id) variable = term_variable(terms, "stand_in", width_of(terms, term), 0);
    intmap_put(oracle->arena, &oracle->stand_ins, term.id, variable.id);
    return variable;
}

/* A goal that each model of the roots satisfies, once the new variables have their terms' values. */
static Term core_goal(Oracle *oracle, bool keeps_choices) {
    Arena *arena = &oracle->scratch;
    Substitution cuts = {0};
    IntMap visited = {0};
    uint32_t count = oracle->roots.count;
    TermList found = {arena_copy(arena, oracle->roots.items, count, sizeof(Term)), count, count};
    for (uint32_t i = 0; i < found.count; i++) {
        Term term = found.items[i];
        if (intmap_get(&visited, term.id) || is_constant(oracle->terms, term)) continue;
        intmap_put(arena, &visited, term.id, true);
        TermNode node = *node_of(oracle, term);
        if (!matters(oracle, term, keeps_choices))
            intmap_put(arena, &cuts, term.id, stand_in(oracle, term).id);
        else
            for (uint32_t j = 0; j < node.operand_count; j++) VEC_PUSH(arena, &found, node.operands[j]);
    }
    diagrams_spend(budget_of(oracle), 4 * (uint64_t)found.count);
    term_substitute(oracle->terms, &cuts, 0, found.items, count);
    Term goal = term_bool(oracle->terms, true);
    for (uint32_t i = 0; i < count; i++) goal = term_and(oracle->terms, goal, found.items[i]);
    return goal;
}

static AnswerKind solve_core(Oracle *oracle, Term goal, uint64_t work) {
    Diagrams *budget = budget_of(oracle);
    if (work > budget->work / 2) return ANSWER_UNKNOWN;
    Answer answer = bdd_solve_until(&oracle->scratch, oracle->terms, goal, NULL, 0, work, budget->deadline);
    diagrams_spend(budget, answer.kind == ANSWER_UNKNOWN ? work : work / 4);
    return answer.kind;
}

bool oracle_refute_core(Oracle *oracle, uint64_t work) {
    Term coarse = core_goal(oracle, false);
    AnswerKind kind = solve_core(oracle, coarse, work);
    if (kind == ANSWER_SATISFIABLE) {
        Term finer = core_goal(oracle, true);
        if (!term_same(finer, coarse)) kind = solve_core(oracle, finer, work);
    }
    oracle_grow(oracle);
    return kind == ANSWER_UNSATISFIABLE;
}
