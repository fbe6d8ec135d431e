/* semantics/encoder/encoder.h: what a pair of functions does on every input, as terms. */
#pragma once

#include "semantics/encoder/world.h"

/* A flag, an attribute or a metadata kind that is read as absent from the target. */
typedef struct {
    const Value *value;
    Flag flag;
    const Attr *attr;
    Str metadata;
} Omission;

typedef struct {
    uint32_t unroll[SIDE_COUNT]; /* back edges taken in each loop */
    bool follows_constant_loops; /* past the bound, for as long as their branches are constant */
    bool has_undef_inputs, has_poison_inputs;
    /* Gives the target's values the source's terms where they are proved equal, and the source the target's
     * frozen choices. That is sound for a proof only. */
    bool sweeps;
    Omission omission;
    uint32_t max_terms;
    double deadline;
} EncodeOptions;

enum { TRAP_WIDTH = 10 };

/* All that follows `undefined` means nothing when that holds, and the last three nothing on a cut run. */
typedef struct {
    Term undefined;
    Term is_cut; /* the run takes more back edges than the bound */
    Term trap;   /* zero on a return */
    SymValue result;
    /* The final byte at the probe, if either side writes. Its poison may be a mask of 8 bits. */
    SymLane byte;
    bool looks_at_addresses;
} Behaviour;

typedef struct {
    Place place;
    uint32_t size;
} Write;

typedef struct {
    World world;
    Behaviour sides[SIDE_COUNT];
    Place probe;             /* any one byte of the caller's memory; a choice of the observer */
    VEC(Write) writes;       /* by either side, that may be to the caller's memory */
    const char *unsupported; /* if not NULL, the reason why nothing above may be used */
    bool is_too_large;       /* that reason is a limit, which fewer iterations or no undef may meet */
    /* If not NULL, a promise of the source that was left out. That is sound for a proof only. */
    const char *dropped_promise;
    /* If not NULL, a difference that was left out. That is sound for a counterexample only. */
    const char *dropped_difference;
    const char *dispute; /* if not NULL, why a mismatch that is not replayable is no counterexample */
    struct FloatNotes *float_notes;
} Encoding;

/* Whether it may be poison or undef, with the function's behaviour still defined. */
bool argument_may_be_vague(const Argument *argument);

/* The functions have the same type. The result lives in `arena`, as must `terms`. */
Encoding *encode_pair(Arena *arena, Terms *terms, const Function *source, const Function *target,
                      const EncodeOptions *options);
