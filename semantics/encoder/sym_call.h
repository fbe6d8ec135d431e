/* semantics/encoder/sym_call.h: one event or closed call of a run, as terms. docs/calls.md gives their
 * meaning. */
#pragma once

#include "semantics/encoder/world.h"

/* What a callee may do, through an argument or by itself. */
typedef enum {
    MAY_READ = 1,
    MAY_WRITE = 2,
    MAY_FREE = 4,
    MAY_KEEP_ADDRESS = 8,
    MAY_KEEP_PROVENANCE = 16,
    MAY_READ_INACCESSIBLE = 32,
    MAY_WRITE_INACCESSIBLE = 64,
    MAY_SYNCHRONIZE = 128,
    MAY_CALL_BACK = 256,
    MAY_ACCESS = MAY_READ | MAY_WRITE,
    MAY_KEEP = MAY_KEEP_ADDRESS | MAY_KEEP_PROVENANCE,
    MAY_ALL_THROUGH_ARGUMENT = MAY_ACCESS | MAY_FREE | MAY_KEEP,
    MAY_ALL_BY_ITSELF = MAY_ACCESS | MAY_FREE | MAY_READ_INACCESSIBLE | MAY_WRITE_INACCESSIBLE |
                        MAY_SYNCHRONIZE | MAY_CALL_BACK,
} Licence;

/* A set of Licence. */
typedef uint32_t Licences;
enum { LICENCE_WIDTH = 9 };

/* What changes as a run goes on. */
typedef struct {
    const struct Memory *memory; /* NULL at the start */
    const struct Status *status; /* which objects are live and which have escaped; NULL at the start */
    Term events;                 /* how many there have been */
    Term epoch;                  /* the key of the last that may have written inaccessible memory */
    Term exception;              /* the one in flight */
    Term is_in_funclet;
} State;

typedef struct {
    const Type *type;
    SymValue value;
    SymLane *pointers; /* its lanes with flat addresses; NULL if none is a pointer */
    const Value *operand;
    Licences licences;
    uint64_t captures;       /* as the attribute has them */
    const Attr *initializes; /* or NULL */
    uint32_t other_promises; /* a set of those that need no model, as long as the target adds none */
    bool is_copied;          /* byval */
    uint64_t copied_size;
    Term faults; /* of the target's: what the callee does through it that only the target forbids */
} CallArgument;

/* A private object, and whether it has escaped before a call and after it. */
typedef struct {
    Term object, before, after;
} Escapee;

/* The target passes other memory in place of a local of the source. */
typedef struct {
    Term source_object, target_object;
    Term source_start, target_start, size;
    Licences licences;
} Move;

typedef struct SymCall SymCall;

/* If `guard` holds, a call is answered as the source's `call` is. */
typedef struct {
    SymCall *call;
    Term guard;
    VEC(Move) moves;
} Match;

struct SymCall {
    const Instruction *inst;
    Str signature;  /* all that must be alike in two calls but for the callee and the arguments */
    SymLane callee; /* zeroed if the signature says all */
    VEC(CallArgument) arguments;
    const Function *function; /* the callee, if it is known */
    const Type *result_type;
    Licences licences;
    uint64_t memory; /* as the attribute has it */
    const struct AliasClass *alias;
    bool is_closed, is_speculatable, is_tail;
    bool may_return, may_unwind, may_stay;
    bool returns_new_object;
    /* These need no model, as long as the target adds none. */
    bool must_progress, makes_no_poison, says_speculatable;
    uint32_t returned; /* one more than the index of the argument that it returns, or 0 */

    Side side;
    Term reached, key;
    bool keeps_objects_at_null; /* a pointer that it leaves in memory may have address 0 and an object */
    bool may_free_held_objects; /* those of dereferenceable arguments */
    bool is_made_by_the_model;  /* the interpreter knows no such call */
    State before;
    VEC(Escapee) escapees;
    SymValue result; /* before its attributes are applied */
    Term unwinds, stays;
    VEC(Match) matches; /* a call of the source matches itself */
    Term is_matched;    /* of the source's event: that the target makes it too */
    Term faults;        /* of the target's: what the callee does by itself that only the target forbids */
};

typedef VEC(SymCall *) SymCalls;
