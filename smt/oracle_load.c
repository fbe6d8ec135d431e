/* smt/oracle_load.c: gives terms their bits: free ones, or the outputs of their circuits. */
#include "smt/oracle_state.h"

enum { WHOLE_BYTES_ROUND = 3 };

static bool is_connective(const Oracle *oracle, const TermNode *node) {
    return node->width == 1 && width_of(oracle->terms, node->operands[0]) == 1;
}

Cost cost_of(const Oracle *oracle, Term term) {
    enum { WIDEST_EASY_PRODUCT = 6, MOST_EASY_RUNS = 6 };
    const TermNode *node = node_of(oracle, term);
    switch (node->kind) {
    case TERM_CONSTANT:
    case TERM_NOT:
    case TERM_CONCAT:
    case TERM_SEXT: return COST_NONE;
    case TERM_EXTRACT:
        return node->width > 1 || loaded_slot(oracle, node->operands[0]) ? COST_NONE : COST_LINEAR;
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
    case TERM_ITE:
    case TERM_WITH_NAN:
    case TERM_EQ: return is_connective(oracle, node) ? COST_NONE : COST_LINEAR;
    case TERM_ADD:
    case TERM_SHL:
    case TERM_LSHR:
    case TERM_ASHR:
    case TERM_POPCOUNT:
    case TERM_LEADING_ZEROS:
    case TERM_TRAILING_ZEROS:
    case TERM_ULT:
    case TERM_SLT: return COST_LINEAR;
    case TERM_MUL:
        if (node->width <= 64 && is_constant(oracle->terms, node->operands[1])) {
            uint64_t factor = (uint64_t)bits_to_i64(constant_of(oracle->terms, node->operands[1]));
            if (__builtin_popcountll(factor ^ factor << 1) <= 2 * MOST_EASY_RUNS) return COST_LINEAR;
        }
        return node->width <= WIDEST_EASY_PRODUCT ? COST_LINEAR : COST_HARD;
    case TERM_UDIV:
    case TERM_UREM:
    case TERM_SDIV:
    case TERM_SREM:
    case TERM_UMUL_OVERFLOWS:
    case TERM_SMUL_OVERFLOWS: return COST_HARD;
    default: return COST_OPAQUE;
    }
}

/* The view whose values new bits start from. */
static View present_view(const Oracle *oracle) { return oracle->round ? VIEW_CLAIMED : VIEW_WORLD; }

static Word free_word(Oracle *oracle, Term term) {
    Bits value = view_value(oracle, present_view(oracle), term);
    Word word = word_new(&oracle->gates.circuit, value.width);
    Facts facts = word.width > 1 && word.width <= WIDEST_FACTS ? facts_of(oracle->terms, term) : (Facts){0};
    Wide known = facts.zeros | facts.ones;
    for (uint32_t i = 0; i < word.width; i++)
        word.bits[i] = known && known >> i & 1 ? (Edge)(facts.ones >> i & 1)
                                               : gates_input(&oracle->gates, bits_test(value, i));
    return word;
}

/* Whether a == b + k, from the carries that each bit would need and give. No carry ripples, so the equations
 * of one pair of words, such as those of an access's bytes, share all but their low gates. */
static Word equals_shifted(Circuit *circuit, Word a, Word b, Bits k) {
    Diagrams *diagrams = &circuit->diagrams;
    Word all = word_new(circuit, 1);
    all.bits[0] = EDGE_TRUE;
    for (uint32_t i = a.width; i-- > 0;) {
        Edge needed = edge_xor(diagrams, a.bits[i], b.bits[i]) ^ bits_test(k, i), given = EDGE_FALSE;
        if (i)
            given =
                (bits_test(k, i - 1) ? edge_or : edge_and)(diagrams, b.bits[i - 1], edge_not(a.bits[i - 1]));
        all.bits[0] = edge_and(diagrams, all.bits[0], edge_not(edge_xor(diagrams, needed, given)));
    }
    return all;
}

/* Sets `word` and returns NO_TERM, or returns an operand that must be loaded first. */
static Term build(Oracle *oracle, Term term, Word *word) {
    const TermNode *node = node_of(oracle, term);
    if (node->kind == TERM_CONSTANT) {
        Bits value = constant_of(oracle->terms, term);
        *word = word_new(&oracle->gates.circuit, node->width);
        for (uint32_t i = 0; i < node->width; i++) word->bits[i] = bits_test(value, i);
        return NO_TERM;
    }
    Word operands[MAX_OPERANDS] = {0};
    bool is_shifted = node->kind == TERM_EQ && is_shifted_word(oracle, node->operands[1]);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        Term operand = node->operands[i];
        if (i && is_shifted) operand = node_of(oracle, operand)->operands[0];
        if (i && node->kind == TERM_ITE && edge_is_constant(operands[0].bits[0]))
            operand = node->operands[2 - operands[0].bits[0]];
        operands[i] = (Word){width_of(oracle->terms, operand), slot_of(oracle, operand)->bits};
        if (!operands[i].bits) return operand;
        for (uint32_t j = 0; j < operands[i].width; j++)
            operands[i].bits[j] = sat_simplified(oracle->gates.sat, operands[i].bits[j]);
    }
    Circuit *circuit = &oracle->gates.circuit;
    *word = is_shifted
                ? equals_shifted(circuit, operands[0], operands[1],
                                 constant_of(oracle->terms, node_of(oracle, node->operands[1])->operands[1]))
                : circuit_operation(circuit, node, operands);
    return NO_TERM;
}

Word oracle_load(Oracle *oracle, Term term) {
    TermList *stack = &oracle->load_stack;
    for (;;) {
        Slot *slot = slot_of(oracle, term);
        Word word = {width_of(oracle->terms, term), slot->bits};
        if (!word.bits) {
            bool is_free = !slot->depth && cost_of(oracle, term) != COST_NONE;
            Term needed = is_free ? NO_TERM : build(oracle, term, &word);
            if (needed.id) {
                VEC_PUSH(oracle->arena, stack, term);
                term = needed;
                continue;
            }
            if (is_free) word = free_word(oracle, term);
            if (is_free && kind_of(oracle->terms, term) == TERM_EXTRACT)
                VEC_PUSH(oracle->arena, &oracle->free_bits, term);
            slot->bits = word.bits;
            slot->is_free = is_free;
        }
        if (!stack->count) return word;
        term = stack->items[--stack->count];
    }
}

static void plan_operand(Oracle *oracle, Term term, uint32_t depth) {
    Slot *slot = slot_of(oracle, term);
    if (slot->bits || slot->depth >= depth || cost_of(oracle, term) > COST_LINEAR) return;
    slot->depth = (uint16_t)depth;
    VEC_PUSH(oracle->arena, &oracle->load_stack, term);
}

void oracle_plan(Oracle *oracle, Term term, uint32_t depth) {
    TermList *queue = &oracle->load_stack;
    slot_of(oracle, term)->depth = (uint16_t)depth;
    VEC_PUSH(oracle->arena, queue, term);
    for (uint32_t i = 0; i < queue->count; i++) {
        Term next = queue->items[i];
        const TermNode *node = node_of(oracle, next);
        /* A byte that was looked up through many stores is cheaper whole than over many rounds. */
        bool is_byte_choice = node->kind == TERM_ITE && node->width > 1 && node->width <= 8 &&
                              oracle->round >= WHOLE_BYTES_ROUND;
        bool is_layer = !is_byte_choice && cost_of(oracle, next) != COST_NONE;
        uint32_t below = slot_of(oracle, next)->depth - (is_layer ? 1U : 0U);
        const Valuation *valuation = &oracle->views[present_view(oracle)];
        for (uint32_t j = 0; j < node->operand_count; j++)
            if (is_byte_choice || valuation->cells[node->operands[j].id].stamp == valuation->stamp)
                plan_operand(oracle, node->operands[j], below);
    }
    queue->count = 0;
}

void oracle_tie(Oracle *oracle, Term term) {
    Word word = {0}, unbound = oracle_load(oracle, term);
    for (Term needed; (needed = build(oracle, term, &word)).id;) oracle_load(oracle, needed);
    Slot *slot = slot_of(oracle, term);
    for (uint32_t i = 0; i < word.width; i++) gates_equate(&oracle->gates, unbound.bits[i], word.bits[i]);
    slot->bits = word.bits;
    slot->is_free = false;
}

void oracle_tie_bits(Oracle *oracle) {
    FOR_EACH (bit, &oracle->free_bits)
        if (slot_of(oracle, *bit)->is_free && cost_of(oracle, *bit) == COST_NONE) oracle_tie(oracle, *bit);
}

bool oracle_require(Oracle *oracle, Term condition) {
    oracle_grow(oracle);
    if (slot_of(oracle, condition)->is_root) return false;
    slot_of(oracle, condition)->is_root = true;
    VEC_PUSH(oracle->arena, &oracle->roots, condition);
    Edge holds = oracle_load(oracle, condition).bits[0];
    SAT_ADD(oracle->gates.sat, holds);
    return true;
}
