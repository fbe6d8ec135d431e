/* passes/analysis/evolution.h: scalar evolution. Describes an integer of up to 64 bits as a sum in which the
 * number of one loop's iteration may stand. Sums wrap, and no poison flag is relied on. */
#pragma once

#include "passes/analysis/loops.h"
#include "passes/analysis/truth.h"

typedef struct Sum Sum;

typedef enum { ATOM_VALUE, ATOM_ITERATION, ATOM_CAST, ATOM_PRODUCT, ATOM_EXTREME } AtomKind;

typedef struct {
    AtomKind kind;
    Value *value;
    Opcode cast;
    Intrinsic extreme;
    const Sum *operands[2];
} Atom;

typedef struct {
    Atom atom;
    int64_t factor;
} Addend;

struct Sum {
    const Type *type;
    int64_t constant;
    VEC(Addend) addends;
};

/* Start with `{.ed = ed, .loop = loop}`. */
typedef struct {
    Editor *ed;
    const Loop *loop;
    IntMap sums;
    uint32_t depth;
} Evolution;

/* A phi of the header to which each iteration adds the same. */
typedef struct {
    Instruction *phi, *next; /* the second is an add or a sub */
    Value *start, *step;
} Counter;

bool is_counter(const Loop *loop, Instruction *phi, Counter *counter);

static inline bool has_evolution(const Value *value) {
    return value->type->kind == TYPE_INTEGER && value->type->width <= 64;
}
const Sum *evolution_of(Evolution *evolution, Value *value);
bool sums_are_equal(const Sum *a, const Sum *b);
/* The values from which it is made. */
void add_leaves(Arena *arena, const Sum *sum, Values *leaves);

/* The iteration, counted from 0, in which the block's branch leaves the loop if nothing else does first; or
 * NULL. */
const Sum *exit_iteration(Evolution *evolution, const Block *exiting);
/* NULL if the sum depends on anything else that changes in the loop. */
const Sum *sum_in_iteration(Evolution *evolution, const Sum *sum, const Sum *iteration);
