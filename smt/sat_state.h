/* smt/sat_state.h: the inside of the clause-learning solver, for its own files. */
#pragma once

#include "base/vec.h"
#include "smt/sat.h"

/* A place in `store`. */
typedef uint32_t ClauseId;
enum { NO_CLAUSE };

typedef struct {
    uint32_t size;
    uint16_t glue; /* how many levels it spanned when it was learnt; 0 if it was given */
    uint16_t is_used;
    Edge literals[]; /* the first two are watched */
} Clause;
enum { CLAUSE_HEADER = sizeof(Clause) / sizeof(uint32_t) };

typedef struct {
    Edge blocker; /* another literal of the clause */
    ClauseId clause;
} Watch;
typedef VEC(Watch) Watches;

typedef struct {
    uint32_t level;
    ClauseId reason;
    float activity;
    uint32_t heap_place; /* from 1; 0 if it is not in the heap */
} SatVariable;

typedef enum { TRUTH_OPEN, TRUTH_TRUE, TRUTH_FALSE } Truth;

typedef struct {
    uint32_t trail_count, cursor; /* as they were before the level's decision */
    uint64_t mark;
} Level;

struct Sat {
    Arena *arena;
    uint32_t count, capacity; /* of variables */
    SatVariable *variables;
    bool *phases, *seen;
    uint8_t *truths;  /* by literal */
    Watches *watches; /* by literal: the clauses to visit when it becomes false */
    Edge *trail;
    uint32_t trail_count, propagated;
    VEC(Level) levels;
    VEC(uint32_t) store;
    VEC(ClauseId) learnt;
    bool is_refuted;

    /* Variables that took part in a conflict are decided by activity, and then the rest in order. */
    uint32_t *heap, heap_count, cursor;
    float bump;

    VEC(Edge) lesson, visited;
    uint64_t ticks, conflicts;
    uint32_t learnt_limit;
    double recent_glue, usual_glue;
};

static inline Clause *clause_at(const Sat *sat, ClauseId id) { return (Clause *)&sat->store.items[id]; }

static inline void sat_assign(Sat *sat, Edge literal, ClauseId reason) {
    sat->truths[literal] = TRUTH_TRUE;
    sat->truths[edge_not(literal)] = TRUTH_FALSE;
    sat->phases[literal / 2] = !(literal & 1);
    sat->variables[literal / 2].level = sat->levels.count;
    sat->variables[literal / 2].reason = reason;
    sat->trail[sat->trail_count++] = literal;
}

/* Of at least two literals. */
ClauseId sat_attach(Sat *sat, const Edge *literals, uint32_t count);
void sat_watch(Sat *sat, ClauseId id);
/* The clause that became false, if any. */
ClauseId sat_propagate(Sat *sat);
