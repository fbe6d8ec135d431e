/* smt/sat.c: variables, clauses and unit propagation. */
#include "smt/sat_state.h"

#include <assert.h>
#include <string.h>

enum { FIRST_CAPACITY = 256, FIRST_LEARNT_LIMIT = 2000 };

static void *grown(Sat *sat, const void *items, uint32_t capacity, size_t size) {
    void *larger = arena_alloc(sat->arena, capacity, size);
    return sat->capacity ? memcpy(larger, items, sat->capacity * size) : larger;
}

static void grow(Sat *sat) {
    uint32_t capacity = sat->capacity ? 2 * sat->capacity : FIRST_CAPACITY;
    sat->variables = grown(sat, sat->variables, capacity, sizeof(SatVariable));
    sat->phases = grown(sat, sat->phases, capacity, sizeof(bool));
    sat->seen = grown(sat, sat->seen, capacity, sizeof(bool));
    sat->truths = grown(sat, sat->truths, capacity, 2 * sizeof(uint8_t));
    sat->watches = grown(sat, sat->watches, capacity, 2 * sizeof(Watches));
    sat->trail = grown(sat, sat->trail, capacity, sizeof(Edge));
    sat->heap = grown(sat, sat->heap, capacity, sizeof(uint32_t));
    sat->capacity = capacity;
}

Edge sat_variable(Sat *sat, bool phase) {
    if (sat->count == sat->capacity) grow(sat);
    Edge literal = 2 * sat->count++;
    sat->variables[literal / 2] = (SatVariable){0};
    sat->phases[literal / 2] = phase;
    sat->truths[literal] = sat->truths[literal + 1] = TRUTH_OPEN;
    sat->watches[literal].count = sat->watches[literal + 1].count = 0;
    return literal;
}

void sat_clear(Sat *sat) {
    sat->count = sat->trail_count = sat->propagated = sat->heap_count = sat->cursor = 0;
    sat->levels.count = sat->store.count = sat->learnt.count = 0;
    sat->is_refuted = false;
    sat->bump = 1;
    sat->ticks = 0;
    sat->learnt_limit = FIRST_LEARNT_LIMIT;
    sat->recent_glue = sat->usual_glue = 0;
    VEC_PUSH(sat->arena, &sat->store, NO_CLAUSE);
    sat_assign(sat, edge_not(sat_variable(sat, false)), NO_CLAUSE);
}

Sat *sat_new(Arena *arena) {
    Sat *sat = NEW(arena, Sat);
    sat->arena = arena;
    sat_clear(sat);
    return sat;
}

void sat_watch(Sat *sat, ClauseId id) {
    const Edge *literals = clause_at(sat, id)->literals;
    VEC_PUSH(sat->arena, &sat->watches[literals[0]], (Watch){literals[1], id});
    VEC_PUSH(sat->arena, &sat->watches[literals[1]], (Watch){literals[0], id});
}

ClauseId sat_attach(Sat *sat, const Edge *literals, uint32_t count) {
    ClauseId id = sat->store.count;
    while (id + CLAUSE_HEADER + count > sat->store.capacity)
        sat->store.items = vec_grown(sat->arena, sat->store.items, &sat->store.capacity, sizeof(uint32_t));
    sat->store.count += CLAUSE_HEADER + count;
    Clause *clause = clause_at(sat, id);
    *clause = (Clause){.size = count};
    for (uint32_t i = 0; i < count; i++) clause->literals[i] = literals[i];
    sat_watch(sat, id);
    return id;
}

void sat_add(Sat *sat, Edge *literals, uint32_t count) {
    assert(!sat->levels.count);
    uint32_t open = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (sat->truths[literals[i]] == TRUTH_TRUE) return;
        if (sat->truths[literals[i]] == TRUTH_OPEN) literals[open++] = literals[i];
    }
    if (open > 1) {
        sat_attach(sat, literals, open);
        return;
    }
    if (open) sat_assign(sat, literals[0], NO_CLAUSE);
    if (!open || sat_propagate(sat)) sat->is_refuted = true;
}

Edge sat_simplified(const Sat *sat, Edge literal) {
    return sat->truths[literal] == TRUTH_OPEN ? literal : sat->truths[literal] == TRUTH_TRUE;
}

bool sat_phase(const Sat *sat, Edge literal) { return sat->phases[literal / 2] ^ (literal & 1); }

void sat_prefer(Sat *sat, Edge literal) {
    if (sat->truths[literal] == TRUTH_OPEN) sat->phases[literal / 2] = !(literal & 1);
}

static ClauseId visit_watches(Sat *sat, Edge falsified) {
    const uint8_t *truths = sat->truths;
    Watches *watches = &sat->watches[falsified];
    Watch *kept = watches->items, *next = kept;
    ClauseId conflict = NO_CLAUSE;
    sat->ticks += 2 + watches->count;
    for (uint32_t left = watches->count; left; left--) {
        Watch watch = *kept++ = *next++;
        if (truths[watch.blocker] == TRUTH_TRUE || conflict) continue;
        Clause *clause = clause_at(sat, watch.clause);
        Edge *literals = clause->literals, other = literals[0] ^ literals[1] ^ falsified;
        kept[-1].blocker = other;
        if (truths[other] == TRUTH_TRUE) continue;
        uint32_t place = 2;
        while (place < clause->size && truths[literals[place]] == TRUTH_FALSE) place++;
        sat->ticks += place / 4;
        if (place < clause->size) {
            literals[0] = other;
            literals[1] = literals[place];
            literals[place] = falsified;
            VEC_PUSH(sat->arena, &sat->watches[literals[1]], (Watch){other, watch.clause});
            kept--;
            watches->count--;
        } else if (truths[other] == TRUTH_FALSE) {
            conflict = watch.clause;
        } else {
            sat_assign(sat, other, watch.clause);
        }
    }
    return conflict;
}

ClauseId sat_propagate(Sat *sat) {
    ClauseId conflict = NO_CLAUSE;
    while (!conflict && sat->propagated < sat->trail_count)
        conflict = visit_watches(sat, edge_not(sat->trail[sat->propagated++]));
    return conflict;
}
