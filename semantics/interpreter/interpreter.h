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

typedef struct {
    Chooser chooser;
    uint64_t max_steps; /* 0 for DEFAULT_MAX_STEPS; large values and uses of undef take more than one */
    bool traces;        /* keep the last MAX_TRACED_STEPS instructions */
    bool looks_twice;   /* observe the result and the final memory a second time, to show whether they vary */
} RunOptions;

typedef enum {
    END_RETURN,
    END_TRAP,
    END_UNDEFINED,
    END_OUT_OF_STEPS,
    END_UNSUPPORTED,
    END_UNWIND,
    END_NEVER /* a callee never returns */
} Ending;

/* One event or closed call of a run. */
typedef struct {
    const Instruction *inst;
    Str callee; /* the name of the function that it reached, or empty */
    bool is_closed;
    VEC(Datum) arguments; /* of a volatile or atomic access, its operands */
    Deed deed;            /* as it was carried out */
} Happening;

typedef struct {
    const Instruction *inst;
    Datum result; /* for a store, the value; for a branch, the condition; for a return, what it returns */
    Lane address; /* of a load or a store */
} Step;

/* What the caller sees after a return or an unwind. */
typedef struct {
    Datum result;
    VEC(PlacedByte) written;           /* in the scenario's objects and in globals, by object and offset */
    const bool *lane_varies;           /* for each lane of the result, whether it depends on undef */
    const PoisonOrigin **byte_origins; /* for each written byte, where its poison was made, or NULL */
} Observation;

typedef struct {
    const Function *function;
    Ending ending;
    const Value *last;          /* the instruction that ended it, or the argument whose attribute did */
    const char *why;            /* unless it returned or trapped: "branch on poison" */
    const PoisonOrigin *poison; /* if poison made it undefined */
    Observation seen, seen_again;
    VEC(Step) trace;
    VEC(Happening) happenings;
    uint64_t exception;                /* with END_UNWIND */
    VEC(Object) objects;               /* the scenario's, then the globals that it lacked, and the allocas */
    VEC(const Value *) object_origins; /* for each object, its alloca or global, or NULL */
    VEC(PlacedByte) read;              /* the initial bytes that it read, once each */
    Choices choices;        /* in the order in which they were made; stack addresses only if it saw one */
    bool punned;            /* it loaded a stored pointer as a number, or the reverse */
    bool saw_stack_address; /* the outcome may depend on where an alloca lies */
    uint32_t trap;          /* with END_TRAP: 0 for llvm.trap, or one more than llvm.ubsantrap's code */
    const char *estimate;   /* what it rests on and can only estimate, such as a sine; or NULL */
    const char *licence;    /* what allows other runs than those of its choices, such as reassoc; or NULL */
    uint64_t steps;
    uint64_t untraced; /* instructions that ran before the trace's first */
} Run;

/* The run lives in `arena`. One that needs too much memory, or nests too many calls, is out of steps. */
Run interpret(Arena *arena, const Function *function, const Scenario *scenario, const RunOptions *options);
