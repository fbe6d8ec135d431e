/* smt/sat.h: a clause-learning solver for propositional formulas. Clauses may be added between searches. It
 * keeps an assignment, the phases, and a search changes as little of it as it can. */
#pragma once

#include "base/arena.h"
#include "smt/diagram.h"

/* A literal is an Edge: twice its variable, plus one for the negation. Variable 0 is false. */
typedef struct Sat Sat;

typedef enum { SAT_UNKNOWN, SAT_REFUTED, SAT_SATISFIED } SatResult;

Sat *sat_new(Arena *arena);
/* Forgets all variables and clauses, and keeps their memory. */
void sat_clear(Sat *sat);
/* A new variable's positive literal. */
Edge sat_variable(Sat *sat, bool phase);
/* Reorders `literals`. No variable but 0 may occur twice. */
void sat_add(Sat *sat, Edge *literals, uint32_t count);
#define SAT_ADD(sat, ...) sat_add(sat, (Edge[]){__VA_ARGS__}, COUNT_OF(((Edge[]){__VA_ARGS__})))

/* The constant that the literal is known to be, or else the literal. */
Edge sat_simplified(const Sat *sat, Edge literal);
/* After SAT_SATISFIED the phases satisfy every clause. */
bool sat_phase(const Sat *sat, Edge literal);
/* Makes the literal's phase true, unless it is known to be false. */
void sat_prefer(Sat *sat, Edge literal);
/* Whether its variable took part in a conflict, and not only in ones that are long past. */
bool sat_is_busy(const Sat *sat, Edge literal);
/* Takes its steps from `budget`, and stops when that is exhausted or after so many conflicts. */
SatResult sat_solve(Sat *sat, Diagrams *budget, uint64_t conflicts);
