/* smt/oracle_lemma.c: lemmas on whole words, which spare the search their bits. Each is true of all values.
 */
#include "smt/operation.h"
#include "smt/oracle_state.h"

enum { LONGEST_SPLIT = 32, NARROWEST_SPLIT = 9 };
enum { LIFTING_FUEL = 24, MOST_LIFTED = 2, MOST_LIFTS = 4, MOST_CASES = 1 };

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

bool require_congruence(Oracle *oracle, TermPair pair) {
    uint32_t root_count = oracle->roots.count;
    split_operation(oracle, term_eq(oracle->terms, pair.first, pair.second), pair.first, pair.second);
    return oracle->roots.count > root_count;
}

bool require_split(Oracle *oracle, Term equation) {
    Terms *terms = oracle->terms;
    uint32_t root_count = oracle->roots.count;
    for (uint32_t i = 0; i < LONGEST_SPLIT && equation.id && kind_of(terms, equation) == TERM_EQ; i++) {
        Term a = node_of(oracle, equation)->operands[0], b = node_of(oracle, equation)->operands[1];
        if (width_of(terms, a) < NARROWEST_SPLIT || !look_equal(oracle, a, b)) break;
        uint32_t before = oracle->roots.count;
        bool has_choice = kind_of(terms, a) == TERM_ITE || kind_of(terms, b) == TERM_ITE;
        Term next = (has_choice ? split_choices : split_operation)(oracle, equation, a, b);
        if (oracle->roots.count > before) slot_of(oracle, equation)->has_lemma = true;
        equation = next;
    }
    return oracle->roots.count > root_count;
}

typedef struct {
    Term premise;
    uint32_t fuel, choices;
} Lifting;

/* Each condition may double the tests, so a question has few. */
static bool admit_case(Oracle *oracle, Term condition) {
    Slot *slot = slot_of(oracle, condition);
    if (slot->is_case || oracle->case_count == MOST_CASES) return slot->is_case;
    oracle->case_count++;
    return slot->is_case = true;
}

/* The term with the arms that the solution takes in place of the choices at the top of its sums. */
static Term without_choices(Oracle *oracle, Lifting *lifting, Term term) {
    TermNode node = *node_of(oracle, term);
    if (!lifting->fuel || node.width < NARROWEST_SPLIT || !node.operand_count) return term;
    lifting->fuel--;
    if (node.kind == TERM_ITE && lifting->choices < MOST_LIFTED && admit_case(oracle, node.operands[0])) {
        Arm arm = arm_of(oracle, term, true);
        lifting->choices++;
        lifting->premise = term_and(oracle->terms, lifting->premise, arm.condition);
        return without_choices(oracle, lifting, arm.value);
    }
    if (node.kind != TERM_ADD && node.kind != TERM_MUL && cost_of(oracle, term) != COST_NONE) return term;
    uint32_t before = lifting->choices;
    for (uint32_t i = 0; i < node.operand_count; i++)
        node.operands[i] = without_choices(oracle, lifting, node.operands[i]);
    return lifting->choices > before ? term_rebuild(oracle->terms, term, node.operands) : term;
}

bool require_lift(Oracle *oracle, Term test) {
    Terms *terms = oracle->terms;
    TermNode node = *node_of(oracle, test);
    if (node.width > 1 || slot_of(oracle, test)->lifts == MOST_LIFTS) return false;
    Lifting lifting = {term_bool(terms, true), LIFTING_FUEL, 0};
    for (uint32_t i = 0; i < node.operand_count; i++)
        node.operands[i] = without_choices(oracle, &lifting, node.operands[i]);
    if (!lifting.choices) return false;
    Term plain = term_rebuild(terms, test, node.operands);
    if (!oracle_require(oracle, term_implies(terms, lifting.premise, term_eq(terms, test, plain))))
        return false;
    slot_of(oracle, test)->lifts++;
    slot_of(oracle, test)->has_lemma = true;
    return true;
}

void require_point(Oracle *oracle, Term term) {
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
