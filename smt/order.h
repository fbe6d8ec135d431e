/* smt/order.h: the order of a goal's bits in its decision diagrams, on which their size turns.
 * Words that meet in arithmetic form a group and are interleaved, most significant bits on top and aligned
 * through shifts, extracts and concats. Groups lie one above another, each under the flags, conditions and
 * shift amounts that steer it. */
#pragma once

#include "smt/term.h"

/* A term of the goal's cone, which names its operands by their places in the cone. */
typedef struct {
    TermNode node;
    uint32_t operands[MAX_OPERANDS];
    uint32_t *levels; /* of each bit, if the term may stand as a free word */
} Gate;

/* Sets the gates' levels, and returns how many there are, or UINT32_MAX if there would be more than `most`.
 * The last gate is the goal. */
uint32_t order_bits(Arena *arena, const Terms *terms, Gate *gates, uint32_t count, uint32_t most);
