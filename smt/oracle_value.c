/* smt/oracle_value.c: the values of terms in the oracle's world and in a solution. */
#include "smt/operation.h"
#include "smt/oracle_state.h"

enum { VALUES_PER_STEP = 4 };

static void *grown(Oracle *oracle, const void *items, uint32_t capacity, size_t size) {
    void *larger = arena_alloc(oracle->arena, capacity, size);
    return oracle->capacity ? memcpy(larger, items, oracle->capacity * size) : larger;
}

void oracle_grow(Oracle *oracle) {
    uint32_t count = terms_count(oracle->terms);
    if (count <= oracle->capacity) return;
    uint32_t capacity = count + count / 2;
    oracle->world = grown(oracle, oracle->world, capacity, sizeof(Bits));
    oracle->slots = grown(oracle, oracle->slots, capacity, sizeof(Slot));
    for (View view = 0; view < VIEW_COUNT; view++)
        oracle->views[view].cells = grown(oracle, oracle->views[view].cells, capacity, sizeof(Cell));
    oracle->capacity = capacity;
}

void view_clear(Oracle *oracle, View view) {
    Valuation *valuation = &oracle->views[view];
    *valuation = (Valuation){.arena = view == VIEW_WORLD ? oracle->arena : &oracle->scratch,
                             .cells = valuation->cells,
                             .stamp = ++oracle->stamp};
}

static const Bits *known_value(const Valuation *valuation, Term term) {
    const Cell *cell = &valuation->cells[term.id];
    return cell->stamp == valuation->stamp ? &cell->value : NULL;
}

static Bits solution_value(Oracle *oracle, const Edge *bits, uint32_t width) {
    uint64_t narrow = 0;
    uint64_t *words = width <= 64 ? &narrow : NEW_ARRAY(&oracle->scratch, uint64_t, bits_word_count(width));
    for (uint32_t i = 0; i < width; i++)
        words[i / 64] |= (uint64_t)sat_phase(oracle->gates.sat, bits[i]) << i % 64;
    return bits_from_words(&oracle->scratch, width, words, bits_word_count(width));
}

static Bits world_value(Oracle *oracle, Term leaf) {
    Bits *value = &oracle->world[leaf.id];
    if (!value->width) *value = bits_random(oracle->arena, width_of(oracle->terms, leaf), &oracle->random);
    return *value;
}

/* Sets `arguments` to the operands' values, in an order of their own if the operation commutes. */
static void read_point(const Valuation *valuation, const TermNode *node, Bits *arguments) {
    for (uint32_t i = 0; i < node->operand_count; i++)
        arguments[i] = valuation->cells[node->operands[i].id].value;
    if (!operation_commutes(node->kind) || !bits_ult(arguments[1], arguments[0])) return;
    arguments[1] = arguments[0];
    arguments[0] = valuation->cells[node->operands[1].id].value;
}

static bool is_at_point(const Valuation *valuation, const TermNode *node, const TermNode *other,
                        const Bits *arguments) {
    if (node->kind != other->kind || node->detail != other->detail || node->width != other->width)
        return false;
    Bits own[MAX_OPERANDS] = {0};
    read_point(valuation, node, own);
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (!bits_equal(own[i], arguments[i])) return false;
    return true;
}

/* The first term that applied the same function to the same values. */
static Term first_at_point(Oracle *oracle, Valuation *valuation, Term term) {
    const TermNode *node = node_of(oracle, term);
    Bits arguments[MAX_OPERANDS] = {0};
    read_point(valuation, node, arguments);
    uint64_t hash = pair_key(node->kind, node->detail);
    for (uint32_t i = 0; i < node->operand_count; i++) hash = hash_combine(hash, bits_hash(arguments[i]));
    for (Term first; (first.id = (uint32_t)intmap_get(&valuation->points, hash)); hash++)
        if (is_at_point(valuation, node_of(oracle, first), node, arguments)) return first;
    intmap_put(valuation->arena, &valuation->points, hash, term.id);
    return term;
}

Term view_owner(Oracle *oracle, View view, Term leaf) {
    return kind_of(oracle->terms, leaf) == TERM_APPLY ? first_at_point(oracle, &oracle->views[view], leaf)
                                                      : leaf;
}

/* Of two terms at one point, the second of which is loaded and has `value`. */
static void compare_claims(Oracle *oracle, TermPair pair, Bits value) {
    if (!bits_equal(value, oracle->views[VIEW_CLAIMED].cells[pair.first.id].value))
        VEC_PUSH(oracle->arena, &oracle->clashes, pair);
    else if (loaded_slot(oracle, pair.first))
        VEC_PUSH(oracle->arena, &oracle->meetings, pair);
}

static Bits leaf_value(Oracle *oracle, View view, Term term) {
    Valuation *valuation = &oracle->views[view];
    const TermNode *node = node_of(oracle, term);
    const Slot *slot = view == VIEW_WORLD ? NULL : loaded_slot(oracle, term);
    Term first = view_owner(oracle, view, term);
    VEC_PUSH(valuation->arena, &valuation->leaves, term);
    bool is_first = term_same(first, term);
    if (!is_first && (!slot || view != VIEW_CLAIMED)) return valuation->cells[first.id].value;
    Bits value = slot ? solution_value(oracle, slot->bits, node->width) : world_value(oracle, term);
    if (!is_first) compare_claims(oracle, (TermPair){first, term}, value);
    return value;
}

static Bits claimed_value(Oracle *oracle, Term term, Bits result) {
    const Slot *slot = loaded_slot(oracle, term);
    if (!slot || !slot->is_free) return result;
    Valuation *valuation = &oracle->views[VIEW_CLAIMED];
    Bits claimed = solution_value(oracle, slot->bits, result.width);
    if (!bits_equal(claimed, result)) VEC_PUSH(oracle->arena, &oracle->wrong, term);
    if (cost_of(oracle, term) < COST_HARD) return claimed;
    Term first = first_at_point(oracle, valuation, term);
    if (!term_same(first, term)) compare_claims(oracle, (TermPair){first, term}, claimed);
    return claimed;
}

/* How likely the operand of a connective is to have the value that decides it, at no more cost. */
static uint32_t promise_of(const Oracle *oracle, View view, Term operand, bool deciding) {
    const Bits *known = known_value(&oracle->views[view], operand);
    if (known) return known->word == deciding ? 4 : 0;
    const Slot *slot = view == VIEW_WORLD ? NULL : loaded_slot(oracle, operand);
    if (slot && sat_phase(oracle->gates.sat, slot->bits[0]) != deciding) return 0;
    const Bits *before = known_value(&oracle->views[VIEW_WORLD], operand);
    return 1U + (slot != NULL) + (before && before->word == deciding);
}

/* Sets `result` and returns NO_TERM, or returns an operand whose value is needed first. */
static Term compute(Oracle *oracle, View view, Term term, Bits *result) {
    const Valuation *valuation = &oracle->views[view];
    const TermNode *node = node_of(oracle, term);
    Term first = node->operands[0], second = node->operands[1];
    if (node->kind == TERM_ITE || (node->width == 1 && (node->kind == TERM_AND || node->kind == TERM_OR))) {
        bool deciding = node->kind == TERM_OR;
        if (node->kind != TERM_ITE &&
            promise_of(oracle, view, second, deciding) > promise_of(oracle, view, first, deciding)) {
            first = second;
            second = node->operands[0];
        }
        const Bits *value = known_value(valuation, first);
        if (!value) return first;
        Term chosen = node->kind == TERM_ITE    ? node->operands[2 - value->word]
                      : value->word == deciding ? first
                                                : second;
        if (!(value = known_value(valuation, chosen))) return chosen;
        *result = *value;
        return NO_TERM;
    }
    Bits operands[MAX_OPERANDS];
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const Bits *value = known_value(valuation, node->operands[i]);
        if (!value) return node->operands[i];
        operands[i] = *value;
    }
    *result = node->kind == TERM_CONSTANT ? constant_of(oracle->terms, term)
              : is_leaf(node)             ? leaf_value(oracle, view, term)
                                          : operation_value(valuation->arena, node, operands);
    return NO_TERM;
}

Bits view_value(Oracle *oracle, View view, Term term) {
    Valuation *valuation = &oracle->views[view];
    if (known_value(valuation, term)) return valuation->cells[term.id].value;
    TermList *stack = &oracle->value_stack;
    for (uint32_t count = 0;;) {
        Bits value = {0};
        Term needed = compute(oracle, view, term, &value);
        if (needed.id) {
            VEC_PUSH(oracle->arena, stack, term);
            term = needed;
            continue;
        }
        if (view == VIEW_CLAIMED && !is_leaf(node_of(oracle, term)))
            value = claimed_value(oracle, term, value);
        valuation->cells[term.id] = (Cell){value, valuation->stamp};
        count += bits_word_count(value.width);
        if (!stack->count) {
            diagrams_spend(budget_of(oracle), 1 + count / VALUES_PER_STEP);
            return value;
        }
        term = stack->items[--stack->count];
    }
}

Bits view_result(Oracle *oracle, View view, Term term) {
    const TermNode *node = node_of(oracle, term);
    Bits operands[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = view_value(oracle, view, node->operands[i]);
    return operation_value(&oracle->scratch, node, operands);
}
