/* semantics/pace/walk.h: the state of the walk, which its files share.
 *
 * Between two effects each side runs on by itself. The source leads: where it branches, the path forks and
 * learns the condition, and the target may branch only on what has been learnt. What can trap or choose, such
 * as a load, a division or a freeze, the target may do only once the source has done it since the last
 * effect. Where paths meet, and both sides have moved, they are joined; so an endless run of one side is an
 * endless run of the other. */
#pragma once

#include "semantics/pace/body.h"
#include "semantics/pace/join.h"

/* The algebra has its own budget, in steps of a Meter. */
enum { LEAST_ALGEBRA = 100000, ALGEBRA_PER_SLOT = 1500 };
/* In steps, comparisons and joined symbols. */
enum { LEAST_WORK = 20000, WORK_PER_SLOT = 4000, MAX_WORK = 30000000 };

/* One place in the source's tree of calls; the target has only one. */
typedef struct Frame {
    struct Frame *caller;
    const Instruction *call;
    const struct Frame *catcher; /* the nearest from here out that an invoke has entered; or NULL */
    const Body *body;
    const Symbol **values; /* by slot */
    IntMap callees;
    uint32_t depth, first_loop; /* the second is the bit of its first promised loop */
    uint64_t outer_loops;
} Frame;

typedef struct Decision {
    const Frame *frame;
    const Instruction *branch;
    const struct Decision *older;
} Decision;

typedef struct {
    Frame *frame;
    const Instruction *at;
    /* Since the last fork or effect. It stops at one of these again, or it would run all of a loop with a
     * constant count. */
    const Decision *decisions;
    const Decision *forks_sat_out; /* of the target: the source's since it last moved */
    /* Since the last junction: */
    bool has_moved;
    uint64_t loops; /* the promised loops that it has stayed in */
} Cursor;

/* Something that the source has done since the last effect, and that the target may do once. */
typedef struct Offer {
    const Instruction *inst;
    const Frame *frame;
    const Symbol **operands, *result;
    const struct Offer *older;
} Offer;

typedef struct {
    Cursor cursors[SIDE_COUNT];
    const Fact *facts;
    const Content *contents;
    const Offer *offers;
    /* The target's loads that the source has yet to do, with no branch and only plain stores between. */
    const Offer *debts;
    bool may_meet_others;
} Path;

typedef struct {
    const Symbol **slot, *value;
} Overwrite;

typedef struct {
    const Symbol *symbol;
    const Local *local;
    const Frame *frame;
    bool is_paired;
} StackObject;

typedef struct {
    Arena *arena;
    const Layout *layout;
    SymbolTable table;
    TagTable tags;
    uint64_t work, work_limit;
    VEC(Overwrite) trail;       /* by which a fork is undone */
    VEC(StackObject *) objects; /* of the source, in the order in which it has come to use them */
    Frame *tops[SIDE_COUNT];
    StrMap inlined, junctions; /* the names of the callees that may be looked into */
    IntMap bodies;
    VEC(struct Junction *) pending;
    uint32_t *positions; /* of the source's blocks, in reverse postorder */
    uint32_t loop_count, fork_depth;
    uint64_t promises[64]; /* for each promised loop of the target, those of the source that it stays in */
    bool has_failed, has_ended;
    bool target_adds_nonnull;
    const bool *target_shows_stack; /* by instruction, once it is needed */
} Walk;

static inline Reasoner reasoner_for(Walk *walk, const Path *path) {
    return (Reasoner){&walk->table, path->facts, &walk->work};
}

/* step.c */
void assign(Walk *walk, const Symbol **slot, const Symbol *value);
/* The result may be NULL. */
void move_past(Walk *walk, Cursor *cursor, const Symbol *result);
void enter_block(Walk *walk, Path *path, Side side, const Block *block);
/* Runs the side until it needs the other, or the path has to fork. */
void run_alone(Walk *walk, Path *path, Side side);
bool waits_for_offer(const Instruction *inst);
/* With no attribute, bundle, flag or metadata that means anything, but for `tail`. */
bool is_bare_call(const Instruction *call);
const Symbol *computed_result(Walk *walk, const Instruction *inst, const Symbol **operands);

/* offer.c */
/* What a side's cursor is at, with its operands. */
Offer deed_at(Walk *walk, const Path *path, Side side);
typedef bool (*Refines)(const Reasoner *reasoner, const Symbol *source, const Symbol *target);
bool does_the_same(Walk *walk, const Path *path, const Offer *source, const Offer *target, Refines refines);
Spot spot_of(Walk *walk, Side side, Frame *frame, const Instruction *access);
/* Each gives the result of the instruction at its side's cursor. */
const Symbol *make_offer(Walk *walk, Path *path);
const Symbol *take_offer(Walk *walk, Path *path);
/* Lets the target do what the source has not offered: a load as a debt, or anything that cannot be undefined.
 */
bool speculate_offer(Walk *walk, Path *path);

/* earned.c */
/* Learns that the source has accessed memory there. */
void note_access(Walk *walk, Path *path, const Instruction *access, const Symbol *address);
/* The target's instruction, without the promises that need no like in the source's. */
const Instruction *without_earned_promises(Walk *walk, const Path *path, const Offer *source,
                                           const Offer *target);

/* object.c */
const Symbol *symbol_of(Walk *walk, Side side, Frame *frame, const Value *value);
/* A callee's allocas that have no markers live as long as the call. The target must start each where the call
 * is entered, and may end it at any time after. */
void start_unmarked_locals(Walk *walk, Path *path);
bool end_local_of_callee(Walk *walk, Path *path);

/* frame.c */
Frame *frame_new(Walk *walk, const Body *body, Frame *caller, const Instruction *call);
uint64_t loops_around(const Cursor *cursor);
/* Enters the source's call if the target has it inlined. */
bool open_call(Walk *walk, Path *path);
void return_to_caller(Walk *walk, Path *path);

/* effect.c */
/* Whether anything but the instructions bears on what the function does. */
bool is_out_of_scope(const Function *function, Side side);
/* Gives both results one variable, and leaves the cursors where they are. The target may have an invoke for a
 * call that unwinds to an invoke of the source. */
bool effects_match(Walk *walk, Path *path);
bool never_returns(const Instruction *inst);
