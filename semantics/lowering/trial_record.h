/* semantics/lowering/trial_record.h: what the parts of a trial share. The source runs first and leaves a
 * record of its calls and its end. The machine then runs against that record, and the interpreter has the
 * last word on a difference. */
#pragma once

#include "semantics/flat/flat.h"
#include "semantics/lowering/trial.h"

/* Where things lie. The first six are below 2^31, as code that is not position-independent needs. */
enum {
    TRIAL_GLOBALS = 0x10000000,
    TRIAL_SECTIONS = 0x50000000, /* the assembly's own data */
    TRIAL_FOREIGN = 0x6e000000,  /* symbols that neither side defines */
    TRIAL_LABELS = 0x6f000000,   /* the source's blocks */
    TRIAL_CODE = 0x70000000,
    TRIAL_RETURN_ADDRESS = 0x7f000000,
    TRIAL_PAGE = 4096,
    TRIAL_LONGEST_TRANSFER = 1 << 16,
    TRIAL_MOST_EPOCHS = 1 << 12,
    TRIAL_STEP_COST = 4, /* on the meter */
};
/* The source's allocas never lie in the machine's frame, so that nothing can rest on a placement. */
#define TRIAL_LOCALS UINT64_C(0x7ffb00000000)

typedef struct Drawer Drawer;
typedef struct TrialConstants TrialConstants;

/* What the outside world has answered so far. It lasts over the attempts on one input. */
typedef struct {
    Arena *arena;
    const TrialInput *input;
    Drawer *drawer; /* or NULL. It answers first where the type is known. */
    IntMap bytes, registers, fates;
} TrialAnswers;

typedef enum {
    ORIGIN_CALLER, /* it is as large as the run needs it to be */
    ORIGIN_GIFT,   /* the same, but a noalias result */
    ORIGIN_GLOBAL,
    ORIGIN_LOCAL, /* an alloca, or the copy that a byval argument is */
    ORIGIN_LABEL,
} OriginKind;

/* What a pointer's `root` names. Roots count from 1. */
typedef struct {
    OriginKind kind;
    const Value *value;  /* its global or its maker */
    uint64_t start, end; /* equal while nothing was reached */
    uint32_t epoch;      /* of a gift, its first; of a local, that in which it was last given bytes */
    /* Of a local. */
    uint64_t question; /* the address by which the input is asked for its bytes */
    bool is_filled, is_dead, is_captured;
} TrialRoot;

/* A byte that the outside world put in the source's memory, and that one side or the other read. */
typedef struct {
    uint64_t address;
    uint32_t epoch;
    uint32_t root; /* if the source read it as a piece of a pointer */
    uint8_t value;
} GivenByte;

typedef struct {
    Bits bits;
    bool is_known; /* it is not poison, and rests on no choice */
    uint32_t root;
} ExpectedLane;

/* One byte, or a whole pointer to a local. */
typedef struct {
    uint64_t address, value;
    uint8_t mask;   /* the bits that are known */
    uint32_t local; /* the root of such a pointer, or 0 */
} ExpectedByte;

typedef VEC(ExpectedByte) ExpectedBytes;

typedef struct {
    const ExpectedLane *lanes;
    uint32_t count;
    ExpectedBytes copy; /* of a byval argument */
} ExpectedValue;

/* A local that a callee can reach. */
typedef struct {
    uint32_t root;
    bool is_written, was_captured;
    ExpectedBytes bytes;
} ExposedLocal;

/* A volatile access, or an atomic one that reads and writes. */
typedef struct {
    const Instruction *inst;
    uint64_t address;
    uint32_t size;
    bool is_store, is_locked;
} OrderedAccess;

typedef VEC(OrderedAccess) OrderedAccesses;

typedef enum { MARK_CALL, MARK_RETURN, MARK_TRAP, MARK_UNWIND } MarkKind;

/* A call of the source, or its end. */
typedef struct {
    MarkKind kind;
    const Instruction *inst;
    OrderedAccesses accesses; /* since the mark before */
    ExpectedValue *values;    /* the arguments; or the result, or the exception */
    bool shows_memory;
    ExpectedBytes memory; /* outside the locals, what was written since memory was last shown */
    /* Of a call. */
    uint32_t epoch; /* that it starts */
    uint64_t callee;
    const AbiSignature *signature;
    bool is_loose; /* a code generator may drop it, move it, or do its work in place */
    bool changes_memory;
    VEC(ExposedLocal) locals; /* each after one that points to it, if that is how it is reached */
    Fate fate;
    ExpectedValue result;
    uint64_t exception;
    const Value *thrown; /* the clause that names its type, or NULL */
} TrialMark;

/* An object of the caller: the roots that overlap. */
typedef struct {
    uint64_t start, end;
    uint32_t root, root_count; /* one of them, which is a gift if any is */
} TrialExtent;

/* One attempt. */
typedef struct {
    Arena *arena;
    Subject *subject;
    TrialAnswers *answers;
    IntMap *signatures; /* by call; in the subject's arena */
    bool is_quiet;      /* callees write nothing but locals */
    uint64_t seed;      /* of what the input does not settle */
    uint64_t most_steps;
    /* The record */
    VEC(TrialRoot) roots;
    IntMap global_roots;
    VEC(GivenByte *) given;
    IntMap given_at;
    ExpectedValue *arguments;
    VEC(TrialMark) marks;
    bool is_complete; /* the last mark ends the run */
    uint64_t steps;
    VEC(TrialExtent) extents; /* in order of address */
} Trial;

static inline TrialRoot *trial_root(const Trial *trial, uint32_t root) {
    return &trial->roots.items[root - 1];
}
static inline bool trial_is_local(const Trial *trial, uint32_t root) {
    return root && trial_root(trial, root)->kind == ORIGIN_LOCAL;
}

/* What the interpreter must find in the source, beside a defined run. */
typedef enum {
    RESTS_ON_NOTHING,
    RESTS_ON_LANE,  /* `lane` of the mark's value `argument` */
    RESTS_ON_BYTE,  /* `byte`, in memory that the mark shows */
    RESTS_ON_COPY,  /* `byte`, in the byval copy that is `argument` */
    RESTS_ON_LOCAL, /* the callee's reading `byte.local` */
} GroundKind;

typedef struct {
    GroundKind kind;
    uint32_t argument, lane;
    ExpectedByte byte;
} Ground;

/* trial_world.c */
uint8_t trial_byte(TrialAnswers *answers, uint32_t epoch, uint64_t address);
bool trial_has_byte(const TrialAnswers *answers, uint32_t epoch, uint64_t address);
/* The bits are a whole number of bytes. */
void trial_put_bytes(TrialAnswers *answers, uint32_t epoch, uint64_t address, Bits bits);
Bits trial_register(TrialAnswers *answers, uint32_t epoch, X86Register reg);
bool trial_unwinds(TrialAnswers *answers, uint32_t epoch);
/* Of an argument on entry, or of a result. Putting one also extends it as the ABI says. */
Bits trial_piece(TrialAnswers *answers, uint32_t epoch, const AbiPiece *piece);
void trial_put_piece(TrialAnswers *answers, uint32_t epoch, const AbiPiece *piece, Bits bits);
Bits trial_extended(Arena *arena, const AbiPiece *piece, Bits bits);
GivenByte *trial_given(Trial *trial, uint32_t epoch, uint64_t address, uint64_t question);
/* The global whose room holds the address, or NULL. */
const Global *trial_global_at(const Subject *subject, uint64_t address);
/* 0 if it does not fit in its room, or cannot be put there. */
uint64_t trial_global_size(const Subject *subject, const Global *global);
uint32_t trial_new_root(Trial *trial, TrialRoot root);
uint32_t trial_root_of_global(Trial *trial, const Global *global);
void trial_merge_extents(Trial *trial);
/* The first extent that ends after the address, or NULL. */
const TrialExtent *trial_extent_after(const Trial *trial, uint64_t address);

/* A byte of either side's memory. A zeroed one was never looked at. */
typedef struct {
    uint8_t value;
    uint8_t mask, piece; /* in the source: the bits that are known, and which byte of a pointer it is */
    uint8_t before;      /* in the machine: what it held when memory was last shown */
    bool is_dirty, knows_before;
    uint32_t era; /* one more than the epoch in which it was set; in the machine's stack, than the clobbers */
    uint32_t root;
    uint32_t writer;  /* in the machine: one more than the statement */
    GivenByte *given; /* in the source: what it is a copy of */
} TrialCell;

enum { CELLS_IN_A_BLOCK = 32 };

typedef struct {
    IntMap blocks;
    uint64_t last_number;
    TrialCell *last;
} TrialCells;

TrialCell *trial_cell(Arena *arena, TrialCells *cells, uint64_t address);
/* The same, but NULL in place of making one. */
TrialCell *trial_find_cell(const TrialCells *cells, uint64_t address);

/* trial_source.c: fills in the record, as far as the run is defined, modelled, and short enough. */
void trial_run_source(Trial *trial);

/* trial_call.c. Whether it is left to the outside world, and not executed. */
bool trial_call_is_unknown(const Instruction *call);
/* Of the call, or else of the function that it names. The place is an argument, or one of these. */
enum { OF_CALLEE = INT32_MAX, OF_RESULT = INT32_MAX - 1 };
const Attr *trial_call_attr(const Instruction *call, uint32_t place, AttrKind kind);
bool trial_is_transfer_name(Str name);

/* trial_machine.c: NULL unless a difference is confirmed. */
const MachineExample *trial_run_machine(Arena *results, Trial *trial);

/* trial_confirm.c: whether the interpreter upholds a difference that shows at the mark or on the way to it.
 */
bool trial_confirms(Trial *trial, uint32_t mark, Ground ground);

/* trial_draw.c */
const TrialConstants *trial_constants(Arena *arena, const Function *function);
Drawer *trial_drawer(Arena *arena, const TrialConstants *constants, uint32_t number);
TrialInput trial_drawn_input(Drawer *drawer);
uint64_t trial_drawn_steps(const Drawer *drawer);
Bits trial_draw(Drawer *drawer, const LaneShape *shape, bool is_argument);
