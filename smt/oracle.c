#include "smt/oracle_state.h"

enum { FIRST_PATIENCE = 60, DIAGRAM_STEPS_PER_CONFLICT = 150 };

Oracle *oracle_new(Arena *arena, Terms *terms) {
    Oracle *oracle = NEW(arena, Oracle);
    oracle->arena = oracle->gates.arena = arena;
    oracle->terms = terms;
    view_clear(oracle, VIEW_WORLD);
    return oracle;
}

/* Of a conjunction, or of a disjunction's negation. False if the fact is neither. */
static bool find_conjuncts(Terms *terms, Term fact, Term *conjuncts) {
    TermNode node = term_node(terms, fact);
    bool negates = node.kind == TERM_NOT;
    if (negates) node = term_node(terms, node.operands[0]);
    if (node.kind != (negates ? TERM_OR : TERM_AND)) return false;
    for (uint32_t i = 0; i < 2; i++)
        conjuncts[i] = negates ? term_not(terms, node.operands[i]) : node.operands[i];
    return true;
}

/* Each conjunct is a fact of its own, so that it joins a question alone. */
void oracle_assume(Oracle *oracle, Term fact) {
    TermList *stack = &oracle->load_stack;
    VEC_PUSH(oracle->arena, stack, fact);
    while (stack->count) {
        Term next = stack->items[--stack->count], conjuncts[2];
        if (intmap_get(&oracle->assumed, next.id)) continue;
        intmap_put(oracle->arena, &oracle->assumed, next.id, true);
        if (find_conjuncts(oracle->terms, next, conjuncts)) {
            VEC_PUSH(oracle->arena, stack, conjuncts[1]);
            VEC_PUSH(oracle->arena, stack, conjuncts[0]);
        } else {
            VEC_PUSH(oracle->arena, &oracle->facts, next);
        }
    }
}

static bool all_hold(Oracle *oracle, View view, const Term *conditions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!view_value(oracle, view, conditions[i]).word) return false;
    return true;
}

static bool is_model(Oracle *oracle, View view, const Term *conditions, uint32_t count) {
    return all_hold(oracle, view, conditions, count) &&
           all_hold(oracle, view, oracle->facts.items, oracle->facts.count);
}

typedef struct {
    Terms *terms;
    Random random;
} Inventor;

static Bits invent(void *context, Arena *arena, Term term, const Bits *arguments) {
    (void)arguments;
    Inventor *inventor = context;
    return bits_random(arena, width_of(inventor->terms, term), &inventor->random);
}

static Answer answer_with(Oracle *oracle, View view, Arena *models) {
    Inventor *inventor = NEW(models, Inventor);
    *inventor = (Inventor){oracle->terms, {random_next(&oracle->random)}};
    Model *model = model_new(models, oracle->terms, (Completion){invent, inventor});
    const Valuation *valuation = &oracle->views[view];
    FOR_EACH (leaf, &valuation->leaves) {
        const TermNode *node = node_of(oracle, *leaf);
        Bits value = valuation->cells[leaf->id].value, arguments[MAX_OPERANDS];
        for (uint32_t i = 0; i < node->operand_count; i++)
            arguments[i] = valuation->cells[node->operands[i].id].value;
        if (node->kind == TERM_VARIABLE)
            model_set(model, *leaf, value);
        else
            model_set_point(model, (TermSymbol){node->detail}, arguments, node->operand_count, value);
        if (!bits_equal(oracle->world[leaf->id], value))
            oracle->world[leaf->id] = bits_copy(oracle->arena, value);
    }
    oracle->world_has_changed |= view != VIEW_WORLD;
    return (Answer){.kind = ANSWER_SATISFIABLE, .model = model};
}

static Answer give_up(Oracle *oracle) {
    if (oracle->gates.is_full) return answer_unknown(GAVE_UP_MEMORY, "the memory limit");
    if (meter_has_passed(terms_meter(oracle->terms), budget_of(oracle)->deadline))
        return answer_unknown(GAVE_UP_TIME, "time limit");
    return answer_unknown(GAVE_UP_WORK, "the work limit");
}

/* Search and diagrams take turns, with ever larger shares. */
static SatResult solve_clauses(Oracle *oracle) {
    for (uint64_t patience = oracle->patience;; patience *= 3) {
        SatResult result = sat_solve(oracle->gates.sat, budget_of(oracle), patience);
        if (result != SAT_UNKNOWN || budget_of(oracle)->exhausted) return result;
        AnswerKind kind = oracle_solve_core(oracle, patience * DIAGRAM_STEPS_PER_CONFLICT);
        if (kind == ANSWER_UNSATISFIABLE) return SAT_REFUTED;
        if (kind == ANSWER_UNKNOWN) oracle->patience = 3 * patience;
    }
}

static Answer search(Oracle *oracle, Arena *models, const Term *conditions, uint32_t count) {
    if (is_model(oracle, VIEW_WORLD, conditions, count)) return answer_with(oracle, VIEW_WORLD, models);
    for (uint32_t i = 0; i < count; i++) oracle_require(oracle, conditions[i]);
    /* Clauses that were made after the budget ended mean nothing. */
    while (!budget_of(oracle)->exhausted) {
        SatResult result = solve_clauses(oracle);
        if (result == SAT_REFUTED) return (Answer){.kind = ANSWER_UNSATISFIABLE};
        if (result == SAT_UNKNOWN) break;
        oracle->round++;
        view_clear(oracle, VIEW_CHANGED);
        if (is_model(oracle, VIEW_CHANGED, conditions, count))
            return answer_with(oracle, VIEW_CHANGED, models);
        if (oracle_refine(oracle)) continue;
        /* Wishes may have mended everything. */
        if (is_model(oracle, VIEW_CLAIMED, conditions, count) && !oracle->wrong.count &&
            !oracle->clashes.count)
            return answer_with(oracle, VIEW_CLAIMED, models);
        return answer_unknown(GAVE_UP_WORK, "an operation without a circuit");
    }
    return give_up(oracle);
}

Answer oracle_solve(Oracle *oracle, Arena *models, const Term *conditions, uint32_t count, uint64_t work,
                    double deadline) {
    oracle_grow(oracle);
    if (oracle->world_has_changed) view_clear(oracle, VIEW_WORLD);
    oracle->world_has_changed = false;
    oracle->question++;
    oracle->patience = FIRST_PATIENCE;

    oracle->round = oracle->case_count = oracle->roots.count = oracle->free_bits.count = 0;
    gates_start(&oracle->gates, &oracle->scratch, work, deadline);
    budget_of(oracle)->meter = terms_meter(oracle->terms);
    Answer answer = search(oracle, models, conditions, count);
    arena_free(&oracle->scratch);
    return answer;
}
