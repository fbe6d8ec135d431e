/* semantics/lowering/walk.h: a function and its assembly, run side by side on symbolic inputs. The machine
 * leads: a path forks where it branches, and the source follows as far as the path's facts decide. */
#pragma once

#include "semantics/amdgpu/lane.h"
#include "semantics/flat/flat.h"
#include "semantics/lowering/frame.h"
#include "semantics/lowering/graph.h"
#include "semantics/lowering/liveness.h"
#include "semantics/lowering/logic.h"
#include "semantics/structure/type_tag.h"

enum {
    MARK_FRAME = 1,    /* rsp on entry */
    MARK_LATER = 2,    /* what was not there on entry */
    MARK_LAPS = 4,     /* how often a loop has gone round */
    MARK_UNPLACED = 8, /* the address of an object whose place in the frame is not known yet */
};

enum { ADDRESS_WIDTH = 64, OFFSET_WIDTH = 32 /* in an aperture */, MOST_SPAN_BYTES = 64 };

/* Bytes at a constant distance from a term. */
typedef struct {
    Term base;
    int64_t offset;
    uint32_t size;
} Span;

typedef struct {
    Span from, to;
} Copy;

/* A load or a store of the memory that both sides have, with those before it in the epoch. */
typedef struct Touch {
    Span span;
    Term value, poison;
    Term excuse; /* of the source's store: where it holds, any bytes will do */
    bool is_store, is_volatile;
    bool is_scalar; /* the machine's goes through the scalar cache, or the source's may */
    GpuReach reach;
    uint32_t depth;      /* the length of the list */
    uint64_t idle_bytes; /* of a store, a bit for each that it leaves as it was */
    uint64_t align;      /* what the source promises, or the machine needs */
    const Copy *copy;    /* of the stores of a memcpy */
    TypeTag tag;
    uint32_t root;           /* see Root */
    uint32_t statement;      /* of the machine */
    const Instruction *inst; /* of the source */
    const struct Touch *older;
} Touch;

/* A FlatLane's root: the kind in the low bits, and above them an index. */
typedef enum { ROOT_NONE, ROOT_ARGUMENT, ROOT_GLOBAL, ROOT_FRAME, ROOT_KIND_COUNT } Root;

typedef struct Binding {
    uint32_t index;
    FlatValue value;
    const struct Binding *older;
} Binding;

typedef struct {
    const Instruction *next;
    const Binding *bindings; /* the newer values */
    const LiveValues *live;  /* the older ones, which `values` holds in order */
    const FlatValue *values;
    const Touch *touches;
} SourceState;

/* The source as it entered a block that the machine may not have reached yet. */
typedef struct Stop {
    SourceState source;
    const struct Stop *older;
} Stop;

/* A select of the source's present block, which the machine may yet decide by a branch. */
typedef struct OpenSelect {
    Term condition;
    SourceState before;
    const Stop *stops;
    const struct OpenSelect *older;
} OpenSelect;

/* What a trial needs of the function's entry, or of one event. */
typedef struct Epoch {
    Term registers[X86_REGISTER_COUNT];
    Slots slots;
    Span read; /* by a volatile or atomic access, with its value */
    Term value;
    bool unwinds;
    const Touch *touches; /* the source's, in the epoch before */
    uint32_t number, memory;
    const struct Epoch *older;
} Epoch;

typedef struct Division {
    Term dividend, divisor;
    bool is_signed;
    const struct Division *older;
} Division;

typedef struct Lap {
    uint32_t block;
    const struct Lap *older;
} Lap;

/* Nothing that it points to ever changes, so a copy is a fork. */
typedef struct {
    uint32_t statement;
    X86State cpu;
    const Term *lane; /* in its place, on AMDGPU */
    Slots slots;
    const Touch *touches;
    const Touch *slot_stores; /* in this epoch, while objects wait to be placed */
    SourceState source;
    const Division *divisions; /* the source's of 64 bits, in this epoch */
    const Stop *stops;
    const OpenSelect *selects;
    const Fact *facts;
    uint32_t memory;                        /* names what memory held at the epoch's start */
    uint32_t source_forks, missed_meetings; /* in this epoch */
    bool uses_frame;                        /* the machine has taken an address in its frame */
    bool has_left_frame;                    /* rsp has since risen past one of the objects */

    bool has_arrived; /* it is past the meeting at the start of its statement */
    bool is_over;
    const void *seeks;    /* the loop whose head it passed without meeting the source, or NULL */
    const Epoch *epochs;  /* in an exact walk */
    uint32_t source_laps; /* how often the source has entered the head of a loop */
    const Lap *laps;      /* likewise */
} Path;

typedef VEC(Path *) Paths;

/* What was taken on credit. */
typedef struct {
    const Path *path;
    Term goal;
    const char *what; /* "that the result is the same" */
} Debt;

typedef struct Walk Walk;

/* What differs between the machines. */
typedef struct {
    void (*connect)(Walk *w);
    void (*start)(Walk *w); /* sets the running path's registers, and binds the source's arguments */
    void (*step)(Walk *w);  /* one instruction of the running path */
    uint32_t word_width;    /* of a register */
} Processor;

extern const Processor x86_processor, gpu_processor;

struct Walk {
    Arena *arena;
    const Processor *processor;
    Subject *subject;
    Terms *terms;
    Logic *logic;
    Flat flat;
    X86World world;
    Graph *graph;
    Frame *frame;
    Liveness *liveness;
    TagTable tags;
    /* An exact walk loses nothing about memory, so that a model of its facts is an input. */
    bool is_exact;
    Path *path;  /* the one that is running */
    Paths forks; /* that wait to run */
    VEC(Debt) debts;
    X86State entry;
    Term frame_base; /* the address from which offsets in the frame count */
    GpuWorld gpu_world;
    FlatGpu gpu;
    const GpuAccess *gpu_access; /* that is being matched, or NULL */

    Term return_address, result_address;
    Term last_condition; /* of a branch of the machine */
    IntMap addresses, address_owners, spans, jump_targets, called_copies, block_labels;
    struct TableRead *table_read; /* of the instruction that is running */
    int64_t lowest_store;         /* likewise */
    Term locked_value;            /* likewise */
    const Touch *argument_stores; /* as if the machine had made them */
    TermList frame_addresses;     /* that registers have held, while objects wait to be placed */
    VEC(const Global *) globals;  /* those whose addresses were taken */
    FrameObject *first_guess;     /* the first object that was placed by a guess */
    const AsmSymbol *last_table;  /* that was read */
    uint32_t memory_count, moves;
    uint32_t lap_doubts; /* tests of a count of laps in the source that the machine's did not decide */
    uint64_t steps;
    const char *obstacle; /* what is not modelled; it ends the walk */
    bool revisits_selects;
    bool starts_over; /* it has learned where something is */
    bool has_ended_a_run, has_called;
    VEC(const char *) assumptions;
};

/* walk.c */
Walk *walk_new(Arena *arena, Subject *subject, Frame *frame);
/* At the function's entry. */
Path *walk_start(Walk *w);
/* Runs a path and its forks until each is over, or comes to a block at which `parks` keeps it. */
void walk_run(Walk *w, Path *path, bool (*parks)(void *context, Path *path, uint32_t block), void *context);
bool walk_is_stopped(Walk *w);
void walk_assume(Walk *w, const char *assumption);
/* The machine's registers, or the cells of a lane. */
const Term *path_cells(const Walk *w, const Path *path, uint32_t *count);
/* Whether the machine runs the source's instructions for this path, as it always does on x86-64. */
bool path_is_active(const Walk *w, const Path *path);
/* Forks on the condition. `then` runs on each way that it may go, once the source has followed. */
void path_split(Walk *w, Term condition, void (*then)(Walk *w, bool holds));
void source_bind_argument(Walk *w, uint32_t index, FlatValue value);
Term fresh(Walk *w, uint32_t width);
Term number(Walk *w, int64_t value);
/* A copy of the running path, which will run later. */
Path *path_fork(Walk *w);
void path_learn(Walk *w, Path *path, Term fact);
/* The running path goes on as if the goal were proved, and must pay for it later. */
void demand(Walk *w, Term goal, const char *what);
/* It ends, and must be shown to be impossible. */
void mismatch(Walk *w, const char *what);
void not_modelled(Walk *w, const char *what);
bool debt_is_paid(Walk *w, const Debt *debt, Insistence insistence);
/* "no proof that the result is the same (f.s:12, beside f.ll:3)". */
const char *debt_reason(Arena *arena, const Walk *w, const Debt *debt);

/* address.c */
Term address_of_global(Walk *w, const Global *global);
Term address_of_symbol(Walk *w, const AsmSymbol *symbol);
FlatLane address_of_value(Walk *w, const Value *value);
Term address_of_object(Walk *w, const FrameObject *object);
/* NULL unless the term is a symbol's address, or a global's. */
const AsmSymbol *symbol_at(Walk *w, Term address);
const Global *global_at(Walk *w, Term address);
/* The label that stands for a block whose address is taken, or NULL. */
const AsmSymbol *label_for(Walk *w, const Block *block);
Span span_at(Walk *w, Term address, uint32_t size);
Term span_start(Walk *w, Span span);
/* So far past a pointer of the space, as a flat address. */
Term address_past(Walk *w, Term pointer, uint32_t space, uint64_t offset);
/* False unless the term is at a constant distance from rsp on entry. */
bool frame_offset(Walk *w, Term address, int64_t *offset);

/* source.c */
typedef enum {
    ADVANCE_TO_BRANCH,   /* as far as the next conditional branch */
    ADVANCE_PAST_BRANCH, /* past that one, if the facts decide it */
    ADVANCE_PAST_FORK,   /* likewise; the machine has just forked, so it is past the earlier stops too */
    ADVANCE_FURTHER,  /* like ADVANCE_PAST_BRANCH, even if it has entered a loop that the machine has not */
    ADVANCE_TO_EVENT, /* forks where the facts do not decide */
} Advance;

/* False if it did not move. */
bool source_advance(Walk *w, Advance how);
void source_enter(Walk *w, const Block *block);
FlatValue source_value(const SourceState *source, const Value *value);
void source_bind(Walk *w, const Value *value, FlatValue bound);
/* The one lane of an operand. Where it is poison, so is the source's behaviour undefined. */
FlatLane source_defined(Walk *w, const Value *operand);
void source_connect(Walk *w);

/* source_access.c: false if the instruction is an event. */
bool source_access(Walk *w, const Instruction *inst);
bool source_intrinsic(Walk *w, const Instruction *call);
void source_save_variadics(Walk *w);
/* The bytes at a pointer, as one number. At most MOST_SPAN_BYTES. */
Term source_bytes(Walk *w, const Instruction *inst, const Value *pointer, uint32_t size);
void source_bind_bits(Walk *w, const Instruction *inst, Term bits);
/* source_library.c: likewise, for a function of the C library that a code generator may spell out. */
bool source_library_call(Walk *w, const Instruction *call);

/* code.c */
/* An access that is not of a table or an event. The touch has all but its span. */
Term code_load(Walk *w, X86Access access, Touch touch);
void code_store(Walk *w, X86Access access, Touch touch);
void code_start(Walk *w);
/* rsp, as an offset in the frame. */
int64_t code_stack(Walk *w);
/* The lowest byte that no signal handler changes. */
int64_t code_floor(Walk *w);
Term code_frame_bytes(Walk *w, int64_t offset, uint32_t size);
void code_jump(Walk *w, uint32_t statement);
/* Along an edge that the graph may lack. */
void code_jump_unseen(Walk *w, uint32_t statement);

/* bypass.c: llc divides in 32 bits where the operands turn out to fit, which no solver sees through. */
void bypass_note(Walk *w, const Instruction *inst);
void bypass_undo(Walk *w);

/* lane_pick.c: each gives false for any other access. */
bool lane_pick_load(Walk *w, X86Access access, Term *value);
bool lane_pick_store(Walk *w, X86Access access, Term value);

/* gpu_source.c */
/* False if the call is a barrier. */
bool gpu_source_call(Walk *w, const Instruction *call);
bool is_barrier(const Instruction *inst);
/* The lanes of one wave need no instruction to meet, but see what the others wrote all the same. */
bool is_unseen_barrier(const Walk *w, const Instruction *inst);
bool fits_one_wave(const Walk *w);
/* Whether its scope of synchronization is at most a work-group. */
bool is_within_a_group(const Instruction *inst);
/* Sets the reach of the source's touch through `pointer`, and whether a scalar load may stand for it. */
void gpu_describe_touch(Walk *w, const Value *pointer, Touch *touch);
/* Whether the machine's kind of instruction does for each access of the source that it meets. */
bool gpu_touch_fits(Walk *w, const Touch *touch);
/* gpu_code.c: a lane that is not active may go round a loop only while another one is. */
void gpu_demand_company(Walk *w);
/* Makes a constant of each bit of a mask that the facts decide, so that paths which agree on it show that. */
void gpu_settle_bits(Walk *w);
/* For the source's event that the running instruction stands for. */
void gpu_check_event(Walk *w, const Instruction *inst);

/* table.c: the assembly's own constants. */
Term table_load(Walk *w, const AsmSymbol *table, X86Access access);
/* The read-only symbol of the assembly alone that the address lies in, or NULL. */
const AsmSymbol *table_at(Walk *w, Term address);
/* Runs an instruction, once for each entry if it reads a jump table. `then` gets rsp as it was before, and
 * what x86_step gave. */
void table_step(Walk *w, const X86Instruction *instruction,
                void (*then)(Walk *, const X86Instruction *, Term, Term));

/* ordered.c: volatile and atomic accesses, and fences. Each gives false for a plain access. */
bool ordered_load(Walk *w, X86Access access, Term *value);
bool ordered_store(Walk *w, X86Access access, Term value);
/* The machine has run a fence, or else has moved on from the accesses before the source's. */
void ordered_fence(Walk *w, bool is_full);
/* At a branch, which may come before the accesses that the source has made so far, or after its fence. */
void ordered_fence_if_reached(Walk *w);

/* passing.c: values in the ABI's places. `stack` is rsp as it was before the call. */
/* Makes up what the other party gives, and gives one value for each type. */
FlatValue *passing_receive(Walk *w, const AbiPiece *pieces, uint32_t count, const Type *const *types,
                           uint32_t type_count, int64_t stack);
void passing_demand(Walk *w, const AbiPiece *piece, FlatValue value, int64_t stack, const char *what);

/* call.c */
void call_step(Walk *w, const X86Instruction *instruction, Term target, bool is_tail);
void return_step(Walk *w);
/* Whether the call or its callee has the attribute. */
bool call_has(const Instruction *call, AttrKind kind);
/* Starts the epoch after an event. */
void epoch_start(Walk *w, Span read, Term value, bool unwinds);

/* unwind.c: for a call that the source makes at `call`, which may be a resume. Forks the way to a landing
 * pad. */
void unwind_step(Walk *w, const Instruction *call);
Term unwind_selector(Walk *w, const Value *type);

/* placing.c: each may have the walk start over. */
void placing_compare(Walk *w, FlatLane source, Term machine);
/* For a value that some register should hold. */
void placing_guess(Walk *w, const Path *path, Term source);
void placing_watch(Walk *w);
/* For a goal that names an object with no place. */
void placing_guess_any(Walk *w, Term goal);
/* After a proof has failed: takes all guesses back, and the first for good. False if there is none. */
bool placing_retry(Walk *w);
void placing_survey(Walk *w, const Path *path);
void placing_doubt(Walk *w, Span unmatched);
