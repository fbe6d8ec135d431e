/* semantics/encoder/encoder.h: what a pair of functions does on every input, as terms. */
#pragma once

#include "semantics/encoder/plan.h"
#include "semantics/encoder/sym_call.h"
#include "smt/oracle.h"
#include "smt/solver.h"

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
    /* If not NULL, loops are not unrolled but proved by induction. That takes a sweep. */
    LoopPlan *plan;
    bool has_undef_inputs, has_poison_inputs;
    uint64_t never_undef; /* a bit for each of the first arguments that is exempt from the former */
    /* Gives the target's values the source's terms where they are proved equal, and the source the target's
     * frozen choices. That is sound for a proof only. */
    bool sweeps;
    uint32_t patience; /* a sweep stops asking after so many questions without an answer; 0 for never */
    Solver *auditor;   /* or NULL; what the oracle rules out counts only if this does too */
    const StrMap *opened_callees; /* by name, those whose bodies are looked into; may be NULL */
    uint32_t vscale;
    Omission omission;
    uint32_t max_terms;
    double deadline;
} EncodeOptions;

enum { TRAP_WIDTH = 10 };

/* All that follows `undefined` means nothing when that holds. A run that is not cut, and does not trap,
 * return or unwind, is in a call that never returns. */
typedef struct {
    Term undefined;
    Term is_cut; /* the run takes more back edges than the bound, or that of a lap which is alone */
    Term trap;   /* zero if there is none */
    Term returns, unwinds;
    SymValue result;
    Term exception;
    /* The byte at the probe after a return, if either side writes. Its poison may be a mask of 8 bits. */
    SymLane byte;
    SymCalls calls;
    bool looks_at_addresses;
} Behaviour;

typedef struct {
    Place place;
    uint32_t size;
} Write;

/* A term of the source, and the term of the target that it should equal. */
typedef struct {
    Term source, target;
} Counterpart;

typedef VEC(Counterpart) Counterparts;

/* One part of refinement. It is broken if one of `failures` holds and the source is defined. */
typedef struct {
    TermList failures;
    Counterparts counterparts;
    uint64_t guess; /* not 0 if it is needed only for that guess of an induction */
} Requirement;

/* That a clause or a catchpad takes an exception. */
typedef struct {
    const Value *catcher;
    Term exception, takes;
} Catching;

/* That a call frees an object. */
typedef struct {
    const SymCall *call;
    Term object, frees;
} Freeing;

/* The target may break a promise in a way that no replay can show. */
typedef struct {
    Term arises;
    const char *reason;
} Doubt;

/* What a va_arg reads. */
typedef struct {
    Term reached, position;
    SymValue value;
} VariadicRead;

typedef struct {
    World world;
    Behaviour sides[SIDE_COUNT];
    VEC(Requirement) requirements;
    Place probe;       /* any one byte of the caller's memory; a choice of the observer */
    Places probes;     /* that one, and those of closed calls */
    VEC(Write) writes; /* by either side, that may be to memory that others see */
    VEC(Doubt) doubts;
    VEC(Catching) catchings;
    VEC(Freeing) freeings;
    VEC(VariadicRead) variadic_reads;
    Oracle *oracle; /* when sweeping; it holds that the source is defined */
    uint32_t oracle_queries, audits;
    bool has_merged, lost_patience; /* of a sweep */

    const char *unsupported; /* if not NULL, the reason why nothing above may be used */
    bool is_too_large;       /* that reason is a limit, which fewer iterations or no undef may meet */
    /* If not NULL, a promise of the source that was left out. That is sound for a proof only. */
    const char *dropped_promise;
    /* If not NULL, a difference that was left out. That is sound for a counterexample only. */
    const char *dropped_difference;
    const char *dispute; /* if not NULL, why a mismatch that is not replayable is no counterexample */
    struct FloatNotes *float_notes;
    bool is_approximate;  /* it allows more than can happen, so a model is only a hint to the replay */
    bool assumes_callees; /* that the functions which both modules define are refined */
    VEC(const char *) assumptions; /* all else that a proof rests on */
    bool is_swept, is_inductive, uses_vscale;
    uint32_t vscale;
    struct Encoder *encoders;
    bool is_laid_out;
} Encoding;

/* Whether it may be poison or undef, with the function's behaviour still defined. */
bool argument_may_be_vague(const Argument *argument);

/* The functions have the same type. The result lives in `arena`, as must `terms`. */
Encoding *encode_pair(Arena *arena, Terms *terms, const Function *source, const Function *target,
                      const EncodeOptions *options);
/* Whether the condition can hold with the source defined, for some choices of the source's. For a sweep only.
 */
Answer encoding_ask(Encoding *encoding, Term condition, uint64_t work);
/* Completes the world's `layout` and `replayable`, which most proofs never need. */
void encoding_lay_out(Encoding *encoding);
/* The byte that the outside world put in place, with its provenance among the objects of the encoding. */
SymLane encoding_foreign_byte(Encoding *encoding, ForeignByte byte);
/* Whether the call of a foreign byte writes it. */
Term encoding_is_written(Encoding *encoding, ForeignByte byte);
