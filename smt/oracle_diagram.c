/* smt/oracle_diagram.c: hands the terms on which a search is stuck to decision diagrams. Chains of sums and
 * comparisons take thousands of conflicts, and have small diagrams. */
#include "smt/bdd.h"
#include "smt/oracle_state.h"
#include "smt/walk.h"

enum { STEPS_PER_TERM = 4, NODES_PER_STEP = 2 };

/* How far under the busy conditions a goal looks. */
typedef enum {
    DETAIL_OFFSETS, /* a sum of unknowns is one unknown */
    DETAIL_SUMS,
    DETAIL_CHOICES,
    DETAIL_COUNT
} Detail;

static bool phase_of(Oracle *oracle, Term condition) {
    return sat_phase(oracle->gates.sat, oracle_load(oracle, condition).bits[0]);
}

static bool is_busy(Oracle *oracle, Term term) {
    if (is_shifted_word(oracle, term) && !loaded_slot(oracle, term))
        term = node_of(oracle, term)->operands[0];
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

/* Whether the diagrams are to know how the term follows from its operands. */
static bool matters(Oracle *oracle, Term term, Detail detail) {
    const TermNode *node = node_of(oracle, term);
    Cost cost = cost_of(oracle, term);
    if (cost == COST_NONE || node->kind == TERM_ADD || (node->kind == TERM_MUL && cost == COST_LINEAR))
        return true;
    if (cost == COST_OPAQUE) return false;
    if (node->kind != TERM_ITE) return has_busy_operands(oracle, node);
    return detail == DETAIL_CHOICES &&
           (is_busy(oracle, node->operands[1]) || is_busy(oracle, node->operands[2]) ||
            is_settled(oracle, node->operands[0]));
}

static Term stand_in(Oracle *oracle, Term term) {
    if (kind_of(oracle->terms, term) == TERM_VARIABLE) return term;
    Term variable = {(uint32_t)intmap_get(&oracle->stand_ins, term.id)};
    if (!variable.id) variable = term_variable(oracle->terms, "stand_in", width_of(oracle->terms, term), 0);
    intmap_put(oracle->arena, &oracle->stand_ins, term.id, variable.id);
    return variable;
}

typedef struct {
    Substitution cuts;

    TermList settled; /* conditions that matter, and that the clauses allow one value */
} Core;

static Core find_core(Oracle *oracle, Detail detail) {
    Arena *arena = &oracle->scratch;
    Core core = {0};
    IntMap visited = {0};
    TermList stack = {0};
    FOR_EACH (root, &oracle->roots) VEC_PUSH(arena, &stack, *root);
    while (stack.count) {
        Term term = stack.items[--stack.count];
        if (intmap_get(&visited, term.id) || is_constant(oracle->terms, term)) continue;
        intmap_put(arena, &visited, term.id, true);
        TermNode node = *node_of(oracle, term);
        bool is_known = node.width == 1 && is_settled(oracle, term),
             holds = is_known && phase_of(oracle, term);
        /* An equation costs nothing, and lets the rewriter make one word of two. */
        bool is_kept = (holds && node.kind == TERM_EQ) || matters(oracle, term, detail);
        if (detail == DETAIL_OFFSETS && node.kind == TERM_ADD && !is_shifted_word(oracle, term))
            is_kept = false;
        if (is_known || !is_kept)
            intmap_put(arena, &core.cuts, term.id,
                       (is_known ? term_bool(oracle->terms, holds) : stand_in(oracle, term)).id);

        if (is_known && is_kept) VEC_PUSH(arena, &core.settled, term);
        for (uint32_t i = 0; is_kept && i < node.operand_count; i++)
            VEC_PUSH(arena, &stack, node.operands[i]);
    }
    diagrams_spend(budget_of(oracle), STEPS_PER_TERM * (uint64_t)visited.count);
    return core;
}

/* A goal that each model of the roots satisfies, once the stand-ins have their terms' values. */
static Term core_goal(Oracle *oracle, const Core *core) {
    Terms *terms = oracle->terms;
    Term *operands = NEW_ARRAY(&oracle->scratch, Term, MAX_OPERANDS * core->settled.count);
    for (uint32_t i = 0; i < core->settled.count; i++) {
        const TermNode *node = node_of(oracle, core->settled.items[i]);
        memcpy(&operands[MAX_OPERANDS * i], node->operands, node->operand_count * sizeof(Term));
    }
    term_substitute(terms, &core->cuts, 0, operands, MAX_OPERANDS * core->settled.count);
    Term goal = term_bool(terms, true);
    for (uint32_t i = 0; i < core->settled.count; i++) {
        Term condition = core->settled.items[i],
             simpler = term_rebuild(terms, condition, &operands[MAX_OPERANDS * i]);
        goal = term_and(terms, goal, phase_of(oracle, condition) ? simpler : term_not(terms, simpler));
    }
    return goal;
}

/* What an earlier attempt made of a goal. The stand-ins last, so goals recur. */
typedef struct {
    AnswerKind kind;
    uint64_t work;
} Attempt;

static AnswerKind solve_goal(Oracle *oracle, Term goal, uint64_t work) {
    Diagrams *budget = budget_of(oracle);
    Attempt *attempt = intmap_get_pointer(&oracle->attempts, goal.id);
    if (!attempt)
        intmap_put_pointer(oracle->arena, &oracle->attempts, goal.id, attempt = NEW(oracle->arena, Attempt));
    if (attempt->kind != ANSWER_UNKNOWN || attempt->work >= work || work > budget->work) return attempt->kind;
    Answer answer = bdd_solve_until(&oracle->scratch, oracle->terms, goal, NULL, 0, work * NODES_PER_STEP,
                                    budget->deadline);
    diagrams_spend(budget, answer.kind == ANSWER_UNKNOWN ? work : work / 4);
    *attempt = (Attempt){answer.kind, work};
    return answer.kind;
}

AnswerKind oracle_solve_core(Oracle *oracle, uint64_t work) {
    AnswerKind kind = ANSWER_SATISFIABLE;
    for (Detail detail = 0; detail < DETAIL_COUNT && kind == ANSWER_SATISFIABLE; detail++) {
        Core core = find_core(oracle, detail);
        kind = solve_goal(oracle, core_goal(oracle, &core), work);
    }
    oracle_grow(oracle);
    return kind;
}
