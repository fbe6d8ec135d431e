/* semantics/replay/replay.h: confirms the prover's claim of a miscompile by running both functions. */
#pragma once

#include "semantics/interpreter/interpreter.h"

typedef enum {
    KIND_UB,
    KIND_POISON,
    KIND_UNDEF,
    KIND_VALUE,
    KIND_MEMORY,
    KIND_CALL,
    KIND_UNWIND,
    KIND_TERMINATION,
    KIND_ABI
} MismatchKind;

/* The prover has shown that no run of the source on `scenario` allows this behaviour of the target. */
typedef struct {
    Scenario scenario;
    Choices hints; /* values that the target's choices took, in no promised order, and perhaps not all */
    Ending ending;
    uint32_t looks; /* 1, or 2 when it takes two observations of one run to tell it from the source */
    Observation
        seen[2]; /* `written` holds only the byte that was compared, if any, and it may be unchanged */
    /* For each event of the target in turn, the lanes of all its arguments, as one look at them gave. */
    VEC(Datum) event_arguments;
    /* The encoding allowed more than can happen, so the rest is only a hint: runs that differ in any way
     * confirm a miscompile, and runs that agree contradict nothing. */
    bool is_approximate;
    /* The encoding fails on this scenario by a mere doubt, so the solver has refuted nothing. */
    bool rests_on_doubt;
    /* If not 0, nothing is claimed and no solver vouches for anything: the scenario is merely to be tried,
     * for so many steps of each run. */
    uint64_t trial_steps;
} Claim;

/* How it is known that no other choice in the source would allow the target's run. */
typedef enum {
    SOURCE_HAS_NO_CHOICE,
    SOURCE_CHOICES_ENUMERATED,
    SOURCE_CHOICES_REFUTED_BY_SOLVER
} SourceChoices;

typedef struct {
    MismatchKind kind;
    Scenario scenario;
    Run source, target; /* with their traces */
    SourceChoices source_choices;
    uint32_t lane;                       /* the result's first lane that differs */
    PlacedByte source_byte, target_byte; /* the first that differs, with KIND_MEMORY or CALL_MEMORY */
    bool differs_in_freeing;             /* with KIND_MEMORY: only one side frees the object of those bytes */
    /* With KIND_CALL: the happenings that differ, either of which may be NULL, and how they do. */
    const Happening *source_happening, *target_happening;
    CallFault call_fault;
    uint32_t argument;          /* with CALL_ARGUMENT, whose `lane` differs */
    const PoisonOrigin *poison; /* of the target's poison that is at fault, or NULL */
} Counterexample;

typedef enum {
    REPLAY_CONFIRMED,
    REPLAY_INCONCLUSIVE, /* out of steps, a stack address that the source saw, target choices not found */
    REPLAY_CONTRADICTED, /* the encoder and the interpreter disagree: a fault in lockstep */
} ReplayStatus;

typedef struct {
    ReplayStatus status;
    const char *reason;            /* unless confirmed */
    Counterexample counterexample; /* if confirmed */
    bool found_no_difference;      /* nor any doubt that would explain it */
} Replay;

/* The result lives in `arena`, and shares the claim's scenario. */
Replay replay_claim(Arena *arena, const Function *source, const Function *target, const Claim *claim);
/* The same for a scenario of which nothing is known, with no patterns. It is confirmed only if each run of
 * the source was made. */
Replay replay_scenario(Arena *arena, const Function *source, const Function *target, const Scenario *scenario,
                       uint64_t max_steps);
