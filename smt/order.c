#include "smt/order.h"

#include "smt/float_op.h"

#include <stdlib.h>

/* Groups by rank, the least on top. A zeroed span is empty. */
typedef struct {
    uint32_t first, last;
} Span;

typedef struct {
    /* The groups are a union-find forest: bit i of the gate lines up with bit i + offset of its parent. */
    uint32_t parent;
    int64_t offset;
    uint32_t rank;    /* of a group, at its root */
    uint32_t visited; /* operands, in the ranking walk */
    Span under;       /* the groups of the words under a condition */
    Span home;        /* the narrowest such span among a condition's users */
    uint32_t steers;  /* the rank of the topmost group that it steers; 0 for none */
    uint32_t shift;   /* the gate that it helps to shift; 0 for none */
} Placing;

typedef struct {
    const Terms *terms;
    Gate *gates;
    Placing *placings;
    uint32_t count;
} Order;

static bool may_be_hard(TermKind kind) {
    return (kind >= TERM_MUL && kind <= TERM_SREM) || kind == TERM_UMUL_OVERFLOWS ||
           kind == TERM_SMUL_OVERFLOWS || is_float_kind(kind);
}

static bool is_shift(TermKind kind) { return kind >= TERM_SHL && kind <= TERM_ASHR; }
static bool is_count(TermKind kind) { return kind >= TERM_POPCOUNT && kind <= TERM_TRAILING_ZEROS; }

static bool is_word(const Order *order, uint32_t gate) {
    return order->gates[gate].node.width > 1 && order->gates[gate].node.kind != TERM_CONSTANT;
}

/* Afterwards the gate's parent is the root. */
static uint32_t root_of(Order *order, uint32_t gate) {
    Placing *placings = order->placings;
    uint32_t root = gate;
    int64_t offset = 0;
    for (; placings[root].parent != root; root = placings[root].parent) offset += placings[root].offset;
    while (gate != root) {
        Placing old = placings[gate];
        placings[gate].parent = root;
        placings[gate].offset = offset;
        offset -= old.offset;
        gate = old.parent;
    }
    return root;
}

/* Bit i of `part` is to lie beside bit i + `offset` of `whole`, unless they are aligned already. */
static void align(Order *order, uint32_t part, uint32_t whole, int64_t offset) {
    if (!is_word(order, part) || !is_word(order, whole)) return;
    uint32_t from = root_of(order, part), to = root_of(order, whole);
    if (from == to) return;
    order->placings[from].offset = order->placings[whole].offset + offset - order->placings[part].offset;
    order->placings[from].parent = to;
}

/* How far the gate moves its first operand up, if it is a shift or a product by a constant. */
static int64_t displacement(const Order *order, const Gate *gate) {
    Bits value;
    TermKind kind = gate->node.kind;
    if (gate->node.operand_count != 2 || !term_is_constant(order->terms, gate->node.operands[1], &value))
        return 0;
    if (kind == TERM_MUL) return bits_trailing_zeros(value);
    if (!is_shift(kind) || bits_clamped(value) >= value.width) return 0;
    return kind == TERM_SHL ? bits_to_i64(value) : -bits_to_i64(value);
}

static void align_arithmetic(Order *order, uint32_t index) {
    const Gate *gate = &order->gates[index];
    TermKind kind = gate->node.kind;
    if (is_float_kind(kind)) return;
    if (kind == TERM_APPLY || kind == TERM_CONCAT || kind == TERM_EXTRACT || is_count(kind)) return;
    if (kind >= TERM_EQ) align(order, gate->operands[0], gate->operands[1], 0);
    for (uint32_t i = 0; i < (is_shift(kind) ? 1 : gate->node.operand_count); i++)
        align(order, gate->operands[i], index, displacement(order, gate));
}

static void align_slices(Order *order, uint32_t index) {
    const Gate *gate = &order->gates[index];
    if (gate->node.kind == TERM_EXTRACT) align(order, index, gate->operands[0], gate->node.detail);
    if (gate->node.kind != TERM_CONCAT) return;
    align(order, gate->operands[1], index, 0);
    align(order, gate->operands[0], index, order->gates[gate->operands[1]].node.width);
}

/* A group ranks by when a walk from the goal is done with its last word. So it comes after what it depends
 * on, and next to the groups that it is used with. */
static void rank_groups(Arena *arena, Order *order) {
    uint32_t *stack = NEW_ARRAY(arena, uint32_t, order->count), depth = 0, time = 0;
    stack[depth++] = order->count - 1;
    while (depth) {
        uint32_t index = stack[depth - 1];
        Placing *placing = &order->placings[index];
        if (placing->visited++ < order->gates[index].node.operand_count) {
            uint32_t operand = order->gates[index].operands[placing->visited - 1];
            if (!order->placings[operand].visited) stack[depth++] = operand;
        } else {
            order->placings[root_of(order, index)].rank = ++time;
            depth--;
        }
    }
    for (uint32_t i = 0; i < order->count; i++)
        order->placings[i].rank = order->placings[root_of(order, i)].rank;
}

static uint32_t topmost(uint32_t a, uint32_t b) { return !a || (b && b < a) ? b : a; }

static void find_spans(Order *order) {
    for (uint32_t i = 0; i < order->count; i++) {
        Span *span = &order->placings[i].under;
        if (is_word(order, i)) {
            *span = (Span){order->placings[i].rank, order->placings[i].rank};
            continue;
        }
        for (uint32_t j = 0; j < order->gates[i].node.operand_count; j++) {
            Span part = order->placings[order->gates[i].operands[j]].under;
            *span = (Span){topmost(span->first, part.first), span->last > part.last ? span->last : part.last};
        }
    }
}

static Span narrower(Span a, Span b) {
    return !a.first || (b.first && b.last - b.first < a.last - a.first) ? b : a;
}

/* Tells each operand what its user knows of where it belongs. */
static void pass_down(Order *order, uint32_t index) {
    const Gate *gate = &order->gates[index];
    Placing user = order->placings[index];
    for (uint32_t i = 0; i < gate->node.operand_count; i++) {
        Placing *operand = &order->placings[gate->operands[i]];
        if (!is_word(order, gate->operands[i])) {
            operand->home = narrower(operand->home, user.under.first ? user.under : user.home);
            operand->steers = topmost(operand->steers, user.steers);
            if (is_word(order, index)) operand->steers = topmost(operand->steers, user.rank);
        } else if (is_shift(gate->node.kind) && i == 1) {
            operand->shift = index;
            operand->steers = topmost(operand->steers, user.rank);
        } else if (user.shift && operand->parent == user.parent) {
            operand->shift = user.shift;
            operand->steers = topmost(operand->steers, user.steers);
        }
    }
}

typedef enum { TIER_FLAG, TIER_AMOUNT, TIER_DATA } Tier;

typedef struct {
    uint32_t rank;
    Tier tier;
    int64_t position;
    uint32_t gate, bit;
} Slot;

static Slot slot_of(const Order *order, uint32_t gate, uint32_t bit) {
    const Placing *placing = &order->placings[gate];
    if (!is_word(order, gate)) {
        uint32_t rank = topmost(placing->steers, placing->home.first);
        return (Slot){rank ? rank : placing->rank, TIER_FLAG, -(int64_t)placing->rank, gate, bit};
    }
    int64_t position = placing->offset + bit;
    if (placing->shift) {
        const Gate *shift = &order->gates[placing->shift];
        int64_t digit = position - order->placings[shift->operands[1]].offset;
        if (digit >= 0 && digit < 32 && (int64_t)1 << digit < shift->node.width)
            return (Slot){topmost(placing->steers, placing->rank), TIER_AMOUNT, digit, gate, bit};
    }
    return (Slot){placing->rank, TIER_DATA, position, gate, bit};
}

static int compare_slots(const void *first, const void *second) {
    const Slot *a = first, *b = second;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->tier != b->tier) return a->tier < b->tier ? -1 : 1;
    if (a->position != b->position) return a->position > b->position ? -1 : 1;
    return (a->gate > b->gate) - (a->gate < b->gate);
}

static bool needs_levels(const Order *order, const Gate *gate) {
    Bits factor;
    if (gate->node.kind == TERM_MUL && term_is_constant(order->terms, gate->node.operands[1], &factor))
        return bits_popcount(factor) > 1 && !bits_is_all_ones(factor);
    return gate->node.kind == TERM_VARIABLE || gate->node.kind == TERM_APPLY || may_be_hard(gate->node.kind);
}

uint32_t order_bits(Arena *arena, const Terms *terms, Gate *gates, uint32_t count, uint32_t most) {
    Order order = {terms, gates, NEW_ARRAY(arena, Placing, count), count};
    uint64_t level_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        order.placings[i].parent = i;
        if (needs_levels(&order, &gates[i])) level_count += gates[i].node.width;
    }
    if (level_count > most) return UINT32_MAX;

    /* Where the two disagree arithmetic wins: a misaligned sum is exponential, a misaligned concat need not
     * be. */
    for (uint32_t i = 0; i < count; i++) align_arithmetic(&order, i);
    for (uint32_t i = 0; i < count; i++) align_slices(&order, i);
    rank_groups(arena, &order);
    find_spans(&order);
    for (uint32_t i = count; i-- > 0;) pass_down(&order, i);

    Slot *slots = NEW_ARRAY(arena, Slot, level_count), *next = slots;
    for (uint32_t i = 0; i < count; i++) {
        if (!needs_levels(&order, &gates[i])) continue;
        gates[i].levels = NEW_ARRAY(arena, uint32_t, gates[i].node.width);
        for (uint32_t bit = 0; bit < gates[i].node.width; bit++) *next++ = slot_of(&order, i, bit);
    }
    qsort(slots, level_count, sizeof *slots, compare_slots);
    for (uint32_t i = 0; i < level_count; i++)
        gates[slots[i].gate].levels[slots[i].bit] = (uint32_t)level_count - i;
    return (uint32_t)level_count;
}
