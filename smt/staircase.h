/* smt/staircase.h: a term as floor((slope * x + offset) / denominator), in exact integers, for one variable x
 * that lies in a range. */
#pragma once

#include "smt/term.h"

/* The width of the integers here. None that is handed out needs more than half of it. */
enum { EXACT_WIDTH = 384 };

typedef struct {
    Bits slope, offset, denominator; /* the last is positive */
} Staircase;

typedef struct {
    Arena *arena;
    Terms *terms;
    Term variable;  /* any term of at most 64 bits; x is congruent to it */
    Bits low, high; /* of x, both included */
} Stretch;

/* Finds the staircase that equals the low `width` bits of the term, read as a signed or an unsigned number,
 * all along the stretch. False if it finds none. */
bool staircase_of(const Stretch *stretch, Term term, uint32_t width, bool is_signed, Staircase *result);
Bits staircase_at(Arena *arena, Staircase stairs, Bits x);
Staircase staircase_negated(Arena *arena, Staircase stairs);

enum { MOST_ADDENDS = 12 };

/* They add up to the term. In a full list some may be sums. */
typedef struct {
    uint32_t count;
    Term items[MOST_ADDENDS];
} Addends;

Addends addends_of(const Terms *terms, Term term);
