/* tests/smt/generator.h: seeded random terms, with the repeats and near repeats that rules look for. */
#pragma once

#include "smt/term.h"

typedef struct {
    Arena *arena;
    Terms *terms;
    Random random;
    uint32_t width; /* of the words; other widths come from slices and extensions */
    TermList variables, recent;
    TermSymbol function; /* from a word to a word; none is applied if it is zeroed */
} Generator;

Generator generator_new(Arena *arena, bool rewrites, uint64_t seed, uint32_t width, uint32_t words,
                        uint32_t flags);
Term generate(Generator *generator, uint32_t width, uint32_t depth);
/* Sets `values`, one for each variable, to consecutive bits of `number`. */
void spread_number(const Generator *generator, uint64_t number, Bits *values);
/* The value of LOCKSTEP_TEST_ROUNDS, or 1. It multiplies the trials, for a longer search after a change. */
uint64_t test_rounds(void);
