/* semantics/lowering/graph.h: the control flow of a function's assembly, in the order in which it is walked.
 * The text does not show every edge, so the walk adds those that it finds. */
#pragma once

#include "semantics/lowering/subject.h"

enum { NO_BLOCK = INT32_MAX };

typedef struct {
    uint32_t statement;
    bool is_join;
    uint32_t loop_end; /* if it heads a loop, the first block after that; otherwise 0 */
} GraphBlock;

typedef struct {
    Subject *subject;
    /* A statement that is not in the text. All computed gotos go through it, or each would head a loop. */
    uint32_t dispatch;
    /* Only an edge to the head of a loop around it leads back, and each loop is in one piece. */
    VEC(GraphBlock) blocks;
    IntMap block_numbers; /* by first statement, one more than the index */
    IntMap edges;         /* those that the text does not plainly show */
    IntMap found_targets; /* by statement, a VEC of those that the walk added */
} Graph;

/* False if the function is too large. */
bool graph_order(Graph *graph);
/* NO_BLOCK unless one starts there. */
uint32_t graph_block_at(const Graph *graph, uint32_t statement);
/* For an edge from a call or an indirect jump. If it is new, graph_order must run again. */
bool graph_had_edge(Graph *graph, uint32_t from, uint32_t to);
/* Adds an edge to each label of a jump table. */
void graph_add_table(Graph *graph, uint32_t from, const AsmSymbol *table);
/* Whether a direct jump there leaves the function. */
bool graph_is_outside(const Graph *graph, const AsmSymbol *target);
