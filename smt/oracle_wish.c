/* smt/oracle_wish.c: gives a term a wanted value by changing the world, one operand at a time. Most faults of
 * a solution have nothing to do with the question, and this mends them without a clause. It is only a guess:
 * the next evaluation says whether it worked. */
#include "smt/oracle_state.h"

enum { WISH_FUEL = 120, WIDEST_WISH = 64, STEPS_PER_WISH = 4 };

typedef struct {
    Oracle *oracle;
    uint32_t fuel; /* it bounds the depth too */
} Wish;

static bool wish_for(Wish *wish, Term term, uint64_t wanted);

static uint64_t mask_of(uint32_t width) { return (uint64_t)wide_mask(width); }
static uint64_t value_of(Wish *wish, Term term) {
    return bits_word(view_value(wish->oracle, VIEW_CLAIMED, term), 0);
}
static uint32_t coin(Wish *wish) { return random_below(&wish->oracle->random, 2); }

/* Nearer the chosen end than the other, to leave room for like comparisons. The low bits of `old` stay if
 * they can, since they may hold an alignment. */
static uint64_t value_between(Wish *wish, uint64_t low, uint64_t high, bool is_near_low, uint64_t old) {
    enum { ALIGNMENT_MASK = 63, MARGIN_BITS = 4 };
    uint64_t span = high - low > UINT16_MAX ? (high - low) >> MARGIN_BITS : high - low;
    uint64_t step = random_next(&wish->oracle->random) % (span + 1),
             value = is_near_low ? low + step : high - step;
    uint64_t aligned = (value & ~(uint64_t)ALIGNMENT_MASK) | (old & ALIGNMENT_MASK);
    return aligned >= low && aligned <= high ? aligned : value;
}

static bool wish_order(Wish *wish, const TermNode *node, uint32_t side, bool is_less) {
    Term term = node->operands[side];
    uint32_t width = width_of(wish->oracle->terms, term);
    uint64_t flip = node->kind == TERM_SLT ? (uint64_t)wide_sign(width) : 0;
    Facts facts = facts_of(wish->oracle->terms, term);
    Interval range = flip ? facts.as_signed : facts.as_unsigned;
    Wide other = value_of(wish, node->operands[!side]) ^ flip;
    bool goes_down = is_less == !side;
    if (goes_down && other < range.low + is_less) return false;
    if (goes_down)
        range.high = smaller(range.high, other - is_less);
    else
        range.low = larger(range.low, other + is_less);
    if (range.low > range.high) return false;
    uint64_t value =
        value_between(wish, (uint64_t)range.low, (uint64_t)range.high, goes_down, value_of(wish, term));
    return wish_for(wish, term, value ^ flip);
}

static uint64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    for (uint32_t right = 3; right < 64; right *= 2) inverse *= 2 - odd * inverse;
    return inverse;
}

/* Changes one of two operands. */
static bool wish_side(Wish *wish, const TermNode *node, uint32_t side, uint64_t wanted) {
    Term term = node->operands[side];
    if (is_constant(wish->oracle->terms, term)) return false;
    if (node->kind == TERM_ULT || node->kind == TERM_SLT) return wish_order(wish, node, side, wanted);
    uint64_t other = value_of(wish, node->operands[!side]), old = value_of(wish, term);
    switch (node->kind) {
    case TERM_AND: return !(wanted & ~other) && wish_for(wish, term, wanted | (old & ~other));
    case TERM_OR: return !(other & ~wanted) && wish_for(wish, term, (wanted & ~other) | (old & other));
    case TERM_XOR: return wish_for(wish, term, wanted ^ other);
    case TERM_ADD: return wish_for(wish, term, wanted - other);
    case TERM_MUL: return other & 1 && wish_for(wish, term, wanted * inverse_of(other));
    case TERM_EQ:
        if (wanted) return wish_for(wish, term, other);
        old = random_next(&wish->oracle->random) & mask_of(width_of(wish->oracle->terms, term));
        return wish_for(wish, term, old == other ? ~old : old);
    default: return false;
    }
}

/* The newer operand is the likelier to be what a path promises, and not the path. */
static bool wish_connective(Wish *wish, const TermNode *node, bool wanted) {
    bool is_second_newer = node->operands[1].id > node->operands[0].id;
    Term newer = node->operands[is_second_newer], older = node->operands[!is_second_newer];
    if (wanted == (node->kind == TERM_OR))
        return wish_for(wish, newer, wanted) || wish_for(wish, older, wanted);
    return wish_for(wish, older, wanted) && wish_for(wish, newer, wanted);
}

static bool wish_operands(Wish *wish, Term term, uint64_t wanted) {
    const TermNode *node = node_of(wish->oracle, term);
    if (is_leaf(node) || !node->operand_count || node->width > WIDEST_WISH) return false;
    Term first = node->operands[0], last = node->operands[node->operand_count - 1];
    uint32_t last_width = width_of(wish->oracle->terms, last);
    if (last_width > WIDEST_WISH) return false;
    if (node->width == 1 && (node->kind == TERM_AND || node->kind == TERM_OR))
        return wish_connective(wish, node, wanted);
    switch (node->kind) {
    case TERM_NOT: return wish_for(wish, first, ~wanted);
    case TERM_ITE: return wish_for(wish, node->operands[2 - value_of(wish, first)], wanted);
    case TERM_CONCAT: return wish_for(wish, first, wanted >> last_width) && wish_for(wish, last, wanted);
    case TERM_EXTRACT:
        return wish_for(wish, first,
                        (value_of(wish, first) & ~(mask_of(node->width) << node->detail)) |
                            wanted << node->detail);
    case TERM_SEXT: {
        uint64_t high = wanted >> (last_width - 1);
        return (!high || high == mask_of(node->width - last_width + 1)) && wish_for(wish, first, wanted);
    }
    default: {
        uint32_t side = coin(wish);
        return node->operand_count == 2 &&
               (wish_side(wish, node, side, wanted) || wish_side(wish, node, !side, wanted));
    }
    }
}

/* The first wish for a leaf stands until the next evaluation. */
static bool wish_leaf(Oracle *oracle, Term leaf, uint64_t wanted) {
    leaf = view_owner(oracle, VIEW_CLAIMED, leaf);
    Slot *slot = slot_of(oracle, leaf);
    if (slot->bits) return false;
    if (slot->wished != oracle->views[VIEW_CLAIMED].stamp) oracle->world[leaf.id].word = wanted;
    slot->wished = oracle->views[VIEW_CLAIMED].stamp;
    oracle->world_has_changed = true;
    return true;
}

static bool wish_for(Wish *wish, Term term, uint64_t wanted) {
    const TermNode *node = node_of(wish->oracle, term);
    if (!wish->fuel || node->width > WIDEST_WISH) return false;
    wish->fuel--;
    wanted &= mask_of(node->width);
    if (value_of(wish, term) == wanted) return true;
    if (loaded_slot(wish->oracle, term)) return false;
    return is_leaf(node) ? wish_leaf(wish->oracle, term, wanted) : wish_operands(wish, term, wanted);
}

bool oracle_wish(Oracle *oracle, Term term, bool is_fact) {
    Wish wish = {oracle, WISH_FUEL};
    bool is_granted =
        is_fact ? wish_for(&wish, term, true) : wish_operands(&wish, term, value_of(&wish, term));
    diagrams_spend(budget_of(oracle), 1 + (WISH_FUEL - wish.fuel) / STEPS_PER_WISH);
    return is_granted;
}
