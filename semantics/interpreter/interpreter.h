/* semantics/interpreter/interpreter.h: runs a function on concrete values. It is written apart from the
 * encoder, and shares no reasoning with it, so that each can check the other. */
#pragma once

#include "semantics/interpreter/scenario.h"

/* Padding that is left in the caller's memory is a CHOICE_UNDEF of 8 bits, whose origin is the function. */
typedef enum {
    CHOICE_UNDEF, /* at one use; `origin` is the argument, or the instruction that names or loads undef */
    CHOICE_FIXED, /* once for all uses: a freeze of poison, or an intrinsic that may answer either way */
    CHOICE_STACK_ADDRESS, /* of an alloca; one that is misaligned or taken gives way to the default */
} ChoiceKind;

typedef struct {
    ChoiceKind kind;
    const Value *origin;
    uint32_t lane;
    Bits value;
} Choice;

typedef VEC(Choice) Choices;

/* Settles what the semantics leave open. `choice` holds the default value, which a zeroed Chooser takes. */
typedef struct {
    Bits (*choose)(void *context, Arena *arena, const Choice *choice);
    void *context;
} Chooser;

enum { DEFAULT_MAX_STEPS = 10000000, MAX_TRACED_STEPS = 10000, MAX_RECORDED_CHOICES = 1 << 16 };

typedef struct Company Company;
typedef struct Run Run;
typedef struct Happening Happening;

typedef struct {
    ObjectId object;
    uint64_t start, size;
} Stretch;

typedef VEC(Stretch) Stretches;

/* What keeps the outside world legal, and the same, over the runs of one replay. The runs add to it. */
typedef struct {
    Arena *arena;
    IntMap answers;     /* by a hash of all that a closed call is given: its deed */
    Stretches shielded; /* what callees must leave alone, as a promise that the source made later showed */
} Consensus;

typedef struct {
    Chooser chooser;
    uint64_t max_steps; /* 0 for DEFAULT_MAX_STEPS; large values and uses of undef take more than one */
    double deadline; /* unless 0, it is out of steps after this time, or once its toil passes `max_steps` */
    bool traces;     /* keep the last instructions */
    uint32_t trace_length; /* how many; 0 for MAX_TRACED_STEPS */
    bool looks_twice; /* observe the result and the final memory a second time, to show whether they vary */
    Consensus *consensus; /* makes it a replay's run of the source */
    const Run *leader;    /* makes it the target's run against that one */
    /* Or NULL. The calls, of no intrinsic, that the outside world answers whatever is known of the callee.
     * They take their deeds by site, as closed calls do. */
    bool (*is_unknown)(const Instruction *call);
    const Company *company; /* of a thread; see company.h */
} RunOptions;

typedef enum {
    END_RETURN,
    END_TRAP,
    END_UNDEFINED,
    END_OUT_OF_STEPS,
    END_UNSUPPORTED,
    END_UNWIND,
    END_NEVER /* a callee never returns, or a loop never ends */
} Ending;

/* What a pointer points to, in terms that hold outside its run. */
typedef struct {
    const Value *origin; /* its global or its maker, or NULL */
    uint64_t address, size;
    bool is_made;     /* by the run: an alloca, an allocation or a byval copy */
    bool is_paired;   /* its id means the same on the other side */
    bool had_escaped; /* before this was seen */
    bool is_guessed;  /* by inttoptr */
} Pointee;

/* What it takes, beside its value, to compare a lane or a byte with the other side's. */
typedef struct {
    Pointee pointee;
    uint64_t offset;  /* of a lane in its pointee */
    uint8_t undef;    /* the bits of a byte that may be anything; for a lane, whether it may */
    bool is_dangling; /* a pointer to an object that is gone, whose address alone is in doubt */
    bool is_initial;  /* a byte that the run has not written */
    bool varies;      /* it was computed from undef */
    const char *doubt;
} Note;

/* How a value of the target fails to refine the source's. */
typedef struct {
    uint64_t bits;     /* that differ, folded into a word; 0 if it does refine */
    const char *doubt; /* why the difference may not be real, or NULL */
    bool is_of_pairing;
    bool may_be_of_nans;      /* both values may be NaNs, or pieces of them */
    const Value *unpaired[2]; /* the makers of two objects that the scenario could pair, to close the gap */
} Gap;

typedef enum {
    CALL_MISSING, /* the target leaves it out */
    CALL_ADDED,
    CALL_OTHER, /* another callee, type, ordering or bundle */
    CALL_ARGUMENT,
    CALL_MEMORY, /* the callee can read the bytes that differ */
} CallFault;

typedef struct {
    Gap gap; /* the rest counts only if it has bits */
    CallFault kind;
    uint32_t argument, lane;
    PlacedByte source_byte, target_byte;
    bool differs_in_freeing;
    const PoisonOrigin *poison;
    uint64_t rivals; /* with CALL_ADDED: a hash of how it differs from the source's calls of that callee */
} Fault;

/* One event or closed call of a run. */
struct Happening {
    const Instruction *inst;
    Str callee; /* the name of the function that it reached, or empty */
    bool is_closed;
    VEC(Datum) arguments; /* of a volatile or atomic access, its operands */
    Deed deed;            /* as it was carried out */
    const char *doubt;    /* why an optimizer may be free to change it, or NULL */
    bool is_quiet;        /* an atomic event in which no other thread had a part */
    /* In the target: the source's happening that it was compared with, or NULL, and how it differs. */
    const Happening *partner;
    Fault fault;
    struct Scene *scene;
};

/* An allocation that the run made and did not free. */
typedef struct {
    ObjectId object;
    uint64_t size;
    bool is_undef, is_zeroed; /* where it was not written; otherwise it holds the scenario's bytes */
    bool is_reachable;        /* by the caller */
} Bequest;

typedef struct {
    const Instruction *inst;
    Datum result; /* for a store, the value; for a branch, the condition; for a return, what it returns */
    Lane address; /* of a load or a store */
} Step;

/* What the caller sees after a return or an unwind. */
typedef struct {
    Datum result;
    VEC(PlacedByte) written;           /* in the objects that outlive the run, by object and offset */
    const bool *lane_varies;           /* for each lane of the result, whether it depends on undef */
    const PoisonOrigin **byte_origins; /* for each written byte, where its poison was made, or NULL */
    const Note *lane_notes, *byte_notes;
    VEC(ObjectId) freed; /* of the caller's objects */
    VEC(Bequest) allocations;
} Observation;

struct Run {
    const Function *function;
    Ending ending;
    const Value *last;          /* the instruction that ended it, or the argument whose attribute did */
    const char *why;            /* unless it returned or trapped: "branch on poison" */
    const PoisonOrigin *poison; /* if poison made it undefined */
    Observation seen, seen_again;
    VEC(Step) trace;
    VEC(Happening) happenings;
    uint32_t event_count;              /* of those */
    const Block *cycle;                /* one to which it would come back for ever, or NULL */
    bool cycle_has_events;             /* so that `happenings` holds only the first of them */
    uint64_t *block_entries;           /* if it is traced: the jumps to each block in the first frame */
    uint64_t exception;                /* with END_UNWIND */
    VEC(Object) objects;               /* the scenario's, then the globals that it lacked, and the allocas */
    VEC(const Value *) object_origins; /* for each object, its alloca or global, or NULL */
    VEC(PlacedByte) read;              /* the initial bytes that it read, once each */
    Choices choices;        /* in the order in which they were made; stack addresses only if it saw one */
    bool punned;            /* it loaded a stored pointer as a number, or the reverse */
    bool followed_a_guess;  /* it accessed memory through a pointer that inttoptr made */
    bool saw_stack_address; /* the outcome may depend on where an alloca lies */
    uint32_t trap;          /* with END_TRAP: 0 for llvm.trap, or one more than llvm.ubsantrap's code */
    const char *estimate;   /* what it rests on and can only estimate, such as a sine; or NULL */
    const char *licence;    /* what allows other runs than those of its choices, such as reassoc; or NULL */
    uint32_t allocations, failures; /* that could have gone either way, and those of them that failed */
    uint64_t steps;
    uint64_t toil; /* the memory that it churned and the frames that it walked, in steps that take as long */
    uint64_t untraced; /* instructions that ran before the trace's first */
    /* Why what follows its first `sure_happenings` may not be what really happens, or NULL. */
    const char *doubt;
    uint32_t sure_happenings;
    Stretches noalias_stretches; /* of the source: the bytes that it accessed through noalias arguments */
    IntMap loads;                /* of the source: a set of hashes of a load's name and place */
};

/* The run lives in `arena`. One that needs too much memory, or nests too many calls, is out of steps. So is a
 * target that catches up with a leader whose events never end. */
Run interpret(Arena *arena, const Function *function, const Scenario *scenario, const RunOptions *options);

/* These are for a happening of a run of the source. */
bool callee_may_read(const Happening *happening, ObjectId object);

typedef enum {
    SHOWN_NOTHING, /* the byte is hidden, or it is poison or undef in part, or it is in doubt */
    SHOWN_INITIAL, /* the run has not written it */
    SHOWN_WRITTEN,
} Shown;

/* What the callee is sure to find in a byte. With SHOWN_WRITTEN, `*data` has the bits of `mask`. */
Shown shown_to_callee(const Run *run, const Happening *happening, ObjectId object, uint64_t offset,
                      uint8_t mask, uint8_t *data);
/* The same for the copy that a byval argument passes, all of which counts as written. */
Shown shown_by_value(const Happening *happening, uint32_t argument, uint64_t offset, uint8_t mask,
                     uint8_t *data);
/* The same for the caller, after a return or an unwind. */
Shown shown_to_caller(const Run *run, ObjectId object, uint64_t offset, uint8_t mask, uint8_t *data);
/* Whether a lane of an argument is defined, and rests on no undef and no doubt. */
bool argument_is_sure(const Happening *happening, uint32_t argument, uint32_t lane);
