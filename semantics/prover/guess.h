/* semantics/prover/guess.h: terms for the source's choices that may let it do what the target does. Any such
 * terms are sound to try. */
#pragma once

#include "semantics/prover/obligation.h"

/* The source's choices in one obligation, and what they may be given. */
typedef struct {
    World *world;
    const Obligation *obligation;
    TermList variables; /* oldest first */
    TermList targets;   /* the target's choices in it */
} Unknowns;

/* A term, with no choice of the source in it, for each of the variables. */
typedef Term *Instance;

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
/* The target's choices of the variable's family that it may take. */
TermList kin_of(const Unknowns *unknowns, Arena *arena, Term variable);
/* Gives each use of an undef argument one of its kin. */
void pair_uses_by_trial(const Unknowns *unknowns, Arena *arena, Substitution *chosen);
/* Terms worth trying for one variable, the most general first. */
TermList candidates_for(const Unknowns *unknowns, uint32_t index);
/* Replaces the source's choices in `roots`. */
void instantiate(const Unknowns *unknowns, const Term *instance, Term *roots, uint32_t count);
