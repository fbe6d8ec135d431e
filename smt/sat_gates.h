/* smt/sat_gates.h: a circuit whose bits are a solver's literals. Equal gates are one variable, and a new
 * gate's phase is what its inputs' phases give. */
#pragma once

#include "smt/circuit.h"
#include "smt/sat.h"

typedef struct {
    Edge condition, then, otherwise;
} GateInputs;

typedef struct {
    Arena *arena;
    Sat *sat;
    Circuit circuit;        /* its diagrams hold the budget, and make gates in place of nodes */
    bool is_full;           /* the budget ended for want of memory */
    VEC(GateInputs) inputs; /* by variable; zeroed if it is no gate */
    VEC(uint32_t) table;    /* variables, hashed by their inputs */
    uint32_t gate_count;
} Gates;

/* Forgets all gates and clauses. `gates` starts zeroed but for its arena, and must not move. */
void gates_start(Gates *gates, Arena *words, uint64_t work, double deadline);
Edge gates_input(Gates *gates, bool phase);
void gates_equate(Gates *gates, Edge a, Edge b);
