/* semantics/prover/guess.h: terms for the source's choices that may let it do what the target does. Any such
 * terms are sound to try. */
#pragma once

#include "semantics/prover/unknowns.h"

typedef enum {
    GUESS_BY_SHAPE,     /* what stands in the same place in the target */
    GUESS_BY_TRIAL,     /* with floats, which rewriting leaves in more shapes: what works on some values */
    GUESS_BY_SOLVING,   /* what makes the source's value the target's */
    GUESS_FIRST_OF_KIN, /* the same choice of the target for every use of one undef */
    GUESS_LAST_OF_KIN,
    GUESS_USUAL,
    GUESS_COUNT
} Guess;

Instance guess_instance(const Unknowns *unknowns, Guess guess);
/* Gives each use of an undef argument one of its kin. */
void pair_uses_by_trial(const Unknowns *unknowns, Arena *arena, Substitution *chosen);
