/* smt/diagram.h: reduced, ordered binary decision diagrams with complement edges. Equal functions are equal
 * edges. Nothing is collected: the budget of work bounds the memory too. */
#pragma once

#include "base/meter.h"

#include <stdbool.h>
#include <stdint.h>

/* Twice a node's index, plus one for its complement. */
typedef uint32_t Edge;
enum { EDGE_FALSE, EDGE_TRUE };

/* Levels count from 1 at the bottom. Operations recurse once for each. */
enum { MOST_LEVELS = 1 << 14 };

typedef struct {
    uint32_t level;
    Edge low, high; /* `low` is never complemented */
    uint32_t next;  /* in its bucket */
} DiagramNode;

/* `Diagrams diagrams = {.work = work}` is ready to use. */
typedef struct {
    uint64_t work;   /* steps left */
    double deadline; /* by the meter; 0 for none */
    Meter *meter;    /* is charged for the work; may be NULL if there is no deadline */
    bool exhausted;  /* once work, time or memory has run out, results mean nothing */
    DiagramNode *nodes;
    uint32_t *buckets;
    struct DiagramMemo *memos;
    uint32_t count, capacity;
    /* If not NULL, edges are another's gates, and this makes each that edge_ite does not simplify away. */
    Edge (*gate)(void *gates, Edge condition, Edge then, Edge otherwise);
    void *gates;
} Diagrams;

void diagrams_free(Diagrams *diagrams);
/* False if there is not that much work left. */
bool diagrams_spend(Diagrams *diagrams, uint64_t steps);

Edge edge_variable(Diagrams *diagrams, uint32_t level);
Edge edge_ite(Diagrams *diagrams, Edge condition, Edge then, Edge otherwise);
/* `levels` is the conjunction of the variables to quantify. */
Edge edge_exists(Diagrams *diagrams, Edge levels, Edge edge);
/* Sets `values`, by level, to the least assignment that makes `edge` true; it must start all false. */
void edge_satisfy(const Diagrams *diagrams, Edge edge, bool *values);
bool edge_value(const Diagrams *diagrams, Edge edge, const bool *values);

static inline Edge edge_not(Edge edge) { return edge ^ 1; }
static inline bool edge_is_constant(Edge edge) { return edge <= EDGE_TRUE; }
static inline Edge edge_and(Diagrams *diagrams, Edge a, Edge b) {
    return edge_ite(diagrams, a, b, EDGE_FALSE);
}
static inline Edge edge_or(Diagrams *diagrams, Edge a, Edge b) { return edge_ite(diagrams, a, EDGE_TRUE, b); }
static inline Edge edge_xor(Diagrams *diagrams, Edge a, Edge b) {
    return edge_ite(diagrams, a, edge_not(b), b);
}
