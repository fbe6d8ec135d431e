#include "smt/blast.h"

#include "smt/circuit.h"
#include "smt/facts.h"
#include "smt/float_op.h"
#include "smt/operation.h"
#include "smt/order.h"
#include "smt/walk.h"

/* The hardness up to which an operation is built before a fresh word has been tried. */
enum { EASY = 6 };

typedef struct {
    Terms *terms;
    Circuit circuit;
    TermList cone;
    Gate *gates;
    uint32_t level_count;
    bool *is_bound; /* by gate: whether a quantified variable is under it */
    const Quantifier *quantifiers;
    uint32_t quantifier_count;

    bool builds_hard_terms, skipped_some;
    Word *words;             /* by gate; of width 0 until built */
    VEC(uint32_t) stand_ins; /* the gates whose words are fresh */
    VEC(uint32_t) pending;
} Problem;

static Word constant_word(Problem *problem, Bits value) {
    Word word = word_new(&problem->circuit, value.width);
    for (uint32_t i = 0; i < word.width; i++) word.bits[i] = bits_test(value, i);
    return word;
}

static Word fresh_word(Problem *problem, uint32_t index) {
    const Gate *gate = &problem->gates[index];
    Word word = word_new(&problem->circuit, gate->node.width);
    for (uint32_t i = 0; i < word.width; i++)
        word.bits[i] = edge_variable(&problem->circuit.diagrams, gate->levels[i]);
    if (word.width > WIDEST_FACTS) return word;
    Facts facts = facts_of(problem->terms, problem->cone.items[index]);
    for (uint32_t i = 0; i < word.width; i++)
        if ((facts.zeros | facts.ones) >> i & 1) word.bits[i] = facts.ones >> i & 1;
    return word;
}

static bool same_word(Word a, Word b) {
    return a.width == b.width && (!a.width || memcmp(a.bits, b.bits, a.width * sizeof(Edge)) == 0);
}

static bool computes_the_same(const Problem *problem, const Gate *gate, const Gate *other) {
    if (gate->node.kind != other->node.kind || gate->node.detail != other->node.detail) return false;
    const Word *words = problem->words;
    if (operation_commutes(gate->node.kind) && same_word(words[gate->operands[0]], words[other->operands[1]]))
        return same_word(words[gate->operands[1]], words[other->operands[0]]);
    for (uint32_t i = 0; i < gate->node.operand_count; i++)
        if (!same_word(words[gate->operands[i]], words[other->operands[i]])) return false;
    return true;
}

/* An operation on operands that have turned out equal to another's shares its word. */
static Word stand_in(Problem *problem, uint32_t index) {
    diagrams_spend(&problem->circuit.diagrams, problem->stand_ins.count / 8);
    Word word = {0};
    FOR_EACH (other, &problem->stand_ins) {
        if (computes_the_same(problem, &problem->gates[index], &problem->gates[*other]))
            word = problem->words[*other];
    }
    VEC_PUSH(problem->circuit.arena, &problem->stand_ins, index);
    return word.width ? word : fresh_word(problem, index);
}

static Word build_gate(Problem *problem, uint32_t index, const Word *operands) {
    const Gate *gate = &problem->gates[index];
    Bits value;
    if (term_is_constant(problem->terms, problem->cone.items[index], &value))
        return constant_word(problem, value);
    if (gate->node.kind == TERM_VARIABLE) return fresh_word(problem, index);
    if (!gate->levels) return circuit_operation(&problem->circuit, &gate->node, operands);
    bool is_opaque = gate->node.kind == TERM_APPLY || is_float_kind(gate->node.kind);
    uint32_t hardness = is_opaque ? UINT32_MAX : circuit_hardness(&gate->node, operands);
    bool is_hopeless = hardness >= 64 || (uint64_t)1 << hardness > problem->circuit.diagrams.work;
    if (problem->is_bound[index] && is_hopeless) problem->circuit.diagrams.exhausted = true;
    if (!is_hopeless && (hardness <= EASY || problem->builds_hard_terms || problem->is_bound[index]))
        return circuit_operation(&problem->circuit, &gate->node, operands);
    problem->skipped_some |= !is_hopeless;
    return stand_in(problem, index);
}

/* Of width 0 if it is not built yet, and then it is made pending. */
static Word demand(Problem *problem, uint32_t index) {
    if (!problem->words[index].width) VEC_PUSH(problem->circuit.arena, &problem->pending, index);
    return problem->words[index];
}

/* Of width 0 if an operand must be built first. What a constant condition makes irrelevant is never built. */
static Word try_gate(Problem *problem, uint32_t index) {
    const Gate *gate = &problem->gates[index];
    TermKind kind = gate->node.kind;
    Word operands[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < gate->node.operand_count; i++) {
        Word word = operands[i] = demand(problem, gate->operands[i]);
        if (!word.width) return word;
        if (i || word.width > 1 || !edge_is_constant(word.bits[0])) continue;
        if (kind == TERM_ITE) return demand(problem, gate->operands[word.bits[0] == EDGE_TRUE ? 1 : 2]);
        if (kind == (word.bits[0] == EDGE_TRUE ? TERM_OR : TERM_AND)) return word;
    }
    return build_gate(problem, index, operands);
}

static Edge build_goal(Problem *problem) {
    uint32_t goal = problem->cone.count - 1;
    problem->words = NEW_ARRAY(problem->circuit.arena, Word, problem->cone.count);
    demand(problem, goal);
    while (problem->pending.count) {
        uint32_t index = problem->pending.items[problem->pending.count - 1];
        problem->words[index] = try_gate(problem, index);
        if (problem->circuit.diagrams.exhausted) return EDGE_FALSE;
        if (problem->words[index].width) problem->pending.count--;
    }
    return problem->words[goal].bits[0];
}

static Edge quantify(Problem *problem, Quantifier quantifier, Edge edge) {
    Diagrams *diagrams = &problem->circuit.diagrams;
    bool *is_listed = NEW_ARRAY(problem->circuit.arena, bool, problem->level_count + 1);
    FOR_EACH (variable, &quantifier.variables) {
        uint32_t index = cone_find(&problem->cone, *variable);
        for (uint32_t bit = 0; index != NOT_IN_CONE && bit < problem->gates[index].node.width; bit++)
            is_listed[problem->gates[index].levels[bit]] = true;
    }
    Edge levels = EDGE_TRUE;
    for (uint32_t level = 1; level <= problem->level_count; level++)
        if (is_listed[level]) levels = edge_and(diagrams, edge_variable(diagrams, level), levels);
    return edge_exists(diagrams, levels, edge ^ quantifier.is_universal) ^ quantifier.is_universal;
}

static Bits value_of(const Problem *problem, Word word, const bool *assignment) {
    uint64_t *words = NEW_ARRAY(problem->circuit.arena, uint64_t, bits_word_count(word.width));
    for (uint32_t i = 0; i < word.width; i++)
        words[i / 64] |= (uint64_t)edge_value(&problem->circuit.diagrams, word.bits[i], assignment) << i % 64;
    return bits_from_words(problem->circuit.arena, word.width, words, bits_word_count(word.width));
}

/* NULL if the solution is spurious. */
static Model *find_model(Problem *problem, const bool *assignment) {
    Model *model = model_new(problem->circuit.arena, problem->terms, (Completion){0});
    for (uint32_t i = 0; i < problem->cone.count; i++) {
        TermKind kind = problem->gates[i].node.kind;
        if ((kind == TERM_VARIABLE || kind == TERM_APPLY) && problem->words[i].width && !problem->is_bound[i])
            model_suggest(model, problem->cone.items[i], value_of(problem, problem->words[i], assignment));
    }
    uint32_t goal = problem->cone.count - 1;
    if (!problem->is_bound[goal]) return model_holds(model, problem->cone.items[goal]) ? model : NULL;
    FOR_EACH (index, &problem->stand_ins) {
        Bits assumed = value_of(problem, problem->words[*index], assignment);
        if (!bits_equal(assumed, model_value(model, problem->cone.items[*index]))) return NULL;
    }
    return model;
}

static void make_gates(Problem *problem) {
    Arena *arena = problem->circuit.arena;
    problem->gates = NEW_ARRAY(arena, Gate, problem->cone.count);
    problem->is_bound = NEW_ARRAY(arena, bool, problem->cone.count);
    for (uint32_t i = 0; i < problem->quantifier_count; i++) {
        TermList variables = problem->quantifiers[i].variables;
        FOR_EACH (variable, &variables) {
            uint32_t index = cone_find(&problem->cone, *variable);
            if (index != NOT_IN_CONE) problem->is_bound[index] = true;
        }
    }
    for (uint32_t i = 0; i < problem->cone.count; i++) {
        Gate *gate = &problem->gates[i];
        gate->node = term_node(problem->terms, problem->cone.items[i]);
        for (uint32_t j = 0; j < gate->node.operand_count; j++) {
            gate->operands[j] = cone_find(&problem->cone, gate->node.operands[j]);
            problem->is_bound[i] |= problem->is_bound[gate->operands[j]];
        }
    }
}

static StandIns read_stand_ins(Arena *arena, const Problem *problem, const bool *assignment) {
    StandIns all = {0};
    FOR_EACH (index, &problem->stand_ins) {
        const Gate *gate = &problem->gates[*index];
        StandIn read = {.term = problem->cone.items[*index]};
        read.value = bits_copy(arena, value_of(problem, problem->words[*index], assignment));
        for (uint32_t i = 0; i < gate->node.operand_count; i++)
            read.operands[i] =
                bits_copy(arena, value_of(problem, problem->words[gate->operands[i]], assignment));
        VEC_PUSH(arena, &all, read);
    }
    return all;
}

static Blast decide(Arena *arena, Problem *problem) {
    Diagrams *diagrams = &problem->circuit.diagrams;
    if (!diagrams_spend(diagrams, problem->cone.count)) return (Blast){0};
    make_gates(problem);
    problem->level_count =
        order_bits(problem->circuit.arena, problem->terms, problem->gates, problem->cone.count, MOST_LEVELS);
    if (problem->level_count > MOST_LEVELS || !diagrams_spend(diagrams, problem->level_count))
        return (Blast){0};
    Edge solutions = build_goal(problem);
    for (uint32_t i = 0; i < problem->quantifier_count; i++)
        solutions = quantify(problem, problem->quantifiers[i], solutions);
    if (diagrams->exhausted) return (Blast){0};
    if (solutions == EDGE_FALSE) return (Blast){.kind = ANSWER_UNSATISFIABLE};
    bool *assignment = NEW_ARRAY(problem->circuit.arena, bool, problem->level_count + 1);
    edge_satisfy(diagrams, solutions, assignment);
    Model *model = find_model(problem, assignment);
    if (model) return (Blast){.kind = ANSWER_SATISFIABLE, .model = model_copy(arena, model)};
    return (Blast){.spurious = read_stand_ins(arena, problem, assignment),
                   .skipped_some = problem->skipped_some};
}

Blast blast(Arena *arena, Terms *terms, BlastGoal goal, uint64_t *work, double deadline) {
    Arena scratch = {0};
    Problem problem = {
        .terms = terms,
        .circuit = {&scratch, {.work = *work, .deadline = deadline, .meter = terms_meter(terms)}},
        .cone = term_cone(&scratch, terms, &goal.goal, 1, 0),
        .quantifiers = goal.quantifiers,
        .quantifier_count = goal.quantifier_count,
        .builds_hard_terms = goal.builds_hard_terms};
    Blast result = decide(arena, &problem);
    *work = problem.circuit.diagrams.work;
    diagrams_free(&problem.circuit.diagrams);
    arena_free(&scratch);
    return result;
}
