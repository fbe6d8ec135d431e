#include "smt/diagram.h"

#include <stdlib.h>
#include <string.h>

typedef struct DiagramMemo {
    Edge first, second, third, result;
} Memo;

enum { FIRST_CAPACITY = 512, LARGEST_CAPACITY = 1 << 24 };
/* Stands in a memo of a quantification, where no edge can. */
enum { EXISTS = 2 * LARGEST_CAPACITY };

void diagrams_free(Diagrams *diagrams) {
    free(diagrams->nodes);
    free(diagrams->buckets);
    free(diagrams->memos);
}

bool diagrams_spend(Diagrams *diagrams, uint64_t steps) {
    enum { STEPS_PER_LOOK_AT_CLOCK = 1 << 14 };
    if (diagrams->work < steps) diagrams->exhausted = true;
    if (diagrams->work % STEPS_PER_LOOK_AT_CLOCK < steps &&
        meter_has_passed(diagrams->meter, diagrams->deadline))
        diagrams->exhausted = true;
    if (diagrams->meter && !diagrams->exhausted) diagrams->meter->steps += steps;
    diagrams->work -= diagrams->exhausted ? 0 : steps;
    return !diagrams->exhausted;
}

static uint32_t place_of(const Diagrams *diagrams, uint32_t a, uint32_t b, uint32_t c) {
    uint64_t mixed = a * 0x9e3779b97f4a7c15U + b * 0xbf58476d1ce4e5b9U + c * 0x94d049bb133111ebU;
    return (uint32_t)(mixed >> 37) & (diagrams->capacity - 1);
}

static void link_node(Diagrams *diagrams, uint32_t index) {
    DiagramNode *node = &diagrams->nodes[index];
    uint32_t *bucket = &diagrams->buckets[place_of(diagrams, node->level, node->low, node->high)];
    node->next = *bucket;
    *bucket = index;
}

static bool grow(Diagrams *diagrams) {
    size_t old = diagrams->capacity, capacity = old ? 2 * old : FIRST_CAPACITY;
    if (capacity > LARGEST_CAPACITY) return false;
    DiagramNode *nodes = realloc(diagrams->nodes, capacity * sizeof *nodes);
    if (nodes) diagrams->nodes = nodes;
    uint32_t *buckets = realloc(diagrams->buckets, capacity * sizeof *buckets);
    if (buckets) diagrams->buckets = buckets;
    Memo *memos = realloc(diagrams->memos, capacity * sizeof *memos);
    if (memos) diagrams->memos = memos;
    if (!nodes || !buckets || !memos) return false;
    diagrams->capacity = (uint32_t)capacity;
    memset(buckets, 0, capacity * sizeof *buckets);
    if (old) {
        memcpy(memos + old, memos, old * sizeof *memos); /* each is then in both places where it may belong */
    } else {
        memset(memos, 0, capacity * sizeof *memos);
        nodes[diagrams->count++] = (DiagramNode){0};
    }
    for (uint32_t index = 1; index < diagrams->count; index++) link_node(diagrams, index);
    return true;
}

static Edge branch(Diagrams *diagrams, uint32_t level, Edge low, Edge high) {
    if (low == high) return low;
    if (diagrams->count == diagrams->capacity && !grow(diagrams)) {
        diagrams->exhausted = true;
        return EDGE_FALSE;
    }
    Edge complement = low & 1;
    low ^= complement;
    high ^= complement;
    uint32_t index = diagrams->buckets[place_of(diagrams, level, low, high)];
    for (; index; index = diagrams->nodes[index].next) {
        const DiagramNode *node = &diagrams->nodes[index];
        if (node->low == low && node->high == high && node->level == level) return 2 * index + complement;
    }
    index = diagrams->count++;
    diagrams->nodes[index] = (DiagramNode){level, low, high, 0};
    link_node(diagrams, index);
    return 2 * index + complement;
}

Edge edge_variable(Diagrams *diagrams, uint32_t level) {
    return branch(diagrams, level, EDGE_FALSE, EDGE_TRUE);
}

static uint32_t level_of(const Diagrams *diagrams, Edge edge) { return diagrams->nodes[edge / 2].level; }

/* The function with the variable at `level`, which is not below its own, set to `value`. */
static Edge cofactor(const Diagrams *diagrams, Edge edge, uint32_t level, bool value) {
    const DiagramNode *node = &diagrams->nodes[edge / 2];
    return node->level == level ? (value ? node->high : node->low) ^ (edge & 1) : edge;
}

static const Memo *recall(const Diagrams *diagrams, Edge first, Edge second, Edge third) {
    const Memo *memo = &diagrams->memos[place_of(diagrams, first, second, third)];
    return memo->first == first && memo->second == second && memo->third == third ? memo : NULL;
}

static Edge remember(Diagrams *diagrams, Edge first, Edge second, Edge third, Edge result) {
    diagrams->memos[place_of(diagrams, first, second, third)] = (Memo){first, second, third, result};
    return result;
}

/* For operands in their standard form. */
static Edge expand(Diagrams *diagrams, Edge f, Edge g, Edge h) {
    if (diagrams->gate) return diagrams->gate(diagrams->gates, f, g, h);
    const Memo *memo = recall(diagrams, f, g, h);
    if (memo) return memo->result;
    if (!diagrams_spend(diagrams, 1)) return EDGE_FALSE;
    uint32_t top = level_of(diagrams, f);
    if (level_of(diagrams, g) > top) top = level_of(diagrams, g);
    if (level_of(diagrams, h) > top) top = level_of(diagrams, h);
    Edge low = edge_ite(diagrams, cofactor(diagrams, f, top, false), cofactor(diagrams, g, top, false),
                        cofactor(diagrams, h, top, false));
    Edge high = edge_ite(diagrams, cofactor(diagrams, f, top, true), cofactor(diagrams, g, top, true),
                         cofactor(diagrams, h, top, true));
    return remember(diagrams, f, g, h, branch(diagrams, top, low, high));
}

static Edge conjoin(Diagrams *diagrams, Edge a, Edge b) {
    if (edge_is_constant(b)) return b == EDGE_TRUE ? a : EDGE_FALSE;
    return expand(diagrams, a < b ? a : b, a < b ? b : a, EDGE_FALSE);
}

/* Brings the many ways to write one operation to a single one, so that they share a memo. */
Edge edge_ite(Diagrams *diagrams, Edge condition, Edge then, Edge otherwise) {
    if (edge_is_constant(condition)) return condition == EDGE_TRUE ? then : otherwise;
    if (then / 2 == condition / 2) then = then == condition;
    if (otherwise / 2 == condition / 2) otherwise = otherwise != condition;
    if (then == otherwise) return then;
    if (edge_is_constant(otherwise)) return conjoin(diagrams, condition, then ^ otherwise) ^ otherwise;
    if (edge_is_constant(then)) return conjoin(diagrams, edge_not(condition), otherwise ^ then) ^ then;
    if (then == edge_not(otherwise) && otherwise < condition) {
        Edge older = otherwise;
        otherwise = condition;
        then = edge_not(condition);
        condition = older;
    }
    Edge flips = condition & 1, first = flips ? otherwise : then, second = flips ? then : otherwise;
    Edge complement = second & 1;
    return expand(diagrams, condition ^ flips, first ^ complement, second ^ complement) ^ complement;
}

Edge edge_exists(Diagrams *diagrams, Edge levels, Edge edge) {
    if (edge_is_constant(edge) || diagrams->exhausted) return edge;
    uint32_t top = level_of(diagrams, edge);
    while (level_of(diagrams, levels) > top)
        levels = cofactor(diagrams, levels, level_of(diagrams, levels), true);
    if (edge_is_constant(levels)) return edge;
    const Memo *memo = recall(diagrams, edge, levels, EXISTS);
    if (memo) return memo->result;
    diagrams_spend(diagrams, 1);
    bool is_bound = level_of(diagrams, levels) == top;
    Edge below = cofactor(diagrams, levels, top, true);
    Edge low = edge_exists(diagrams, below, cofactor(diagrams, edge, top, false));
    Edge high = is_bound && low == EDGE_TRUE
                    ? low
                    : edge_exists(diagrams, below, cofactor(diagrams, edge, top, true));
    return remember(diagrams, edge, levels, EXISTS,
                    is_bound ? edge_or(diagrams, low, high) : branch(diagrams, top, low, high));
}

void edge_satisfy(const Diagrams *diagrams, Edge edge, bool *values) {
    while (!edge_is_constant(edge)) {
        uint32_t level = level_of(diagrams, edge);
        values[level] = cofactor(diagrams, edge, level, false) == EDGE_FALSE;
        edge = cofactor(diagrams, edge, level, values[level]);
    }
}

bool edge_value(const Diagrams *diagrams, Edge edge, const bool *values) {
    while (!edge_is_constant(edge))
        edge = cofactor(diagrams, edge, level_of(diagrams, edge), values[level_of(diagrams, edge)]);
    return edge == EDGE_TRUE;
}
