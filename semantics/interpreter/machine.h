/* semantics/interpreter/machine.h: the state of a run, and the ways in which one ends. Like every header here
 * but interpreter.h, company.h and scenario.h, it is for this folder alone.
 * A function that returns false or NULL has stopped the machine. Only the first stop counts, so work that is
 * under way may finish with meaningless values. */
#pragma once

#include "semantics/interpreter/basis.h"
#include "semantics/interpreter/contract.h"
#include "semantics/interpreter/interpreter.h"
#include "semantics/interpreter/objects.h"

/* In bytes that are still in use. */
enum { MEMORY_LIMIT = 128 << 20 };
/* The heap grows by at least this much between two collections. */
enum { FIRST_COLLECTION = 64 << 10 };

typedef struct {
    Contract contract; /* the function, and the call that made the frame, which the first one lacks */
    const Instruction *next;
    const Instruction *pad; /* the funclet that is running, or NULL */
    Content *registers;     /* by the values' indices; then a variadic function's further arguments */
    uint32_t register_count;
    uint32_t objects_before, bases_before;
    uint32_t restricting; /* the innermost frame so far, from 1, whose call may forbid an access; or 0 */
    uint64_t stack_before;
    uint64_t entered_at; /* in steps */
    uint64_t laps;       /* jumps to a block that stands no later than their own */
    struct Watch *watch; /* for a state that repeats, or NULL */
} Frame;

/* How many events so far may have changed what a closed call reads, beyond the run's own objects. They
 * count from 1, and 0 stands for any. */
typedef struct {
    uint32_t other, inaccessible;
} Epochs;

struct Machine {
    Arena *results;
    Arena fixed; /* lasts as long as the run */
    Arena heap;  /* values and memory, which the collector moves between two instructions */
    size_t collect_at;
    const Module *module;
    const Layout *layout;
    uint32_t pointer_width;
    const Scenario *scenario;
    const RunOptions *options;
    Run run;
    bool has_stopped;
    const Instruction *waits_at; /* of a thread, or NULL */
    uint64_t max_steps;
    uint64_t weighed_at;  /* the steps that the run's toil accounts for */
    const Value *current; /* the instruction that is running, or the argument that is being passed */
    Step step;            /* what the trace is to show of it */
    VEC(Frame) frames;
    Objects objects;
    IntMap shapes;       /* by type */
    IntMap used_values;  /* by function: whether each of its values is an operand */
    IntMap marked;       /* a set of the allocas that llvm.lifetime.start names, and the functions searched */
    IntMap scope_starts; /* by alias scope: the step at which it was last declared */
    IntMap site_runs;    /* by closed call: its executions so far */
    IntMap libraries;    /* by callee: its LibraryPromises */
    IntMap deeds;        /* by event, or by a hash of a site and a turn */
    IntMap watches;      /* by depth and function */
    VEC(Basis) bases;    /* basis N is at index N - 1 */
    Consensus *consensus, own_consensus;
    uint32_t event_count;
    uint32_t leader_position; /* of the target: no earlier happening of the leader is its next event */
    uint64_t interactions;    /* events so far, with those that a program's run does not record */
    uint64_t choice_count;    /* so far, but for addresses */
    uint64_t digested_pages;  /* in the search for a state that repeats */
    size_t results_before;    /* the bytes that `results` had at the start */
    Epochs epochs;
    uint64_t exception;  /* the latest */
    bool heeds_promises; /* beyond those on values; a program's run does not */
    bool has_doubtful_lanes;
    const char **lane_doubt; /* while lanes are computed, where their doubt goes */
    VEC(Step) trace;         /* a ring */
    uint64_t traced;         /* instructions so far, kept or not */
    bool is_second_use;      /* undef then defaults to all ones, so that a value that can vary usually does */
};

static inline Frame *top_frame(const Machine *m) { return &m->frames.items[m->frames.count - 1]; }

static inline const Function *running_function(const Machine *m) { return top_frame(m)->contract.callee; }
static inline bool is_source(const Machine *m) { return m->options->consensus != NULL; }
static inline bool is_target(const Machine *m) { return m->options->leader != NULL; }

static inline bool is_taken_as_unknown(const Machine *m, const Instruction *inst) {
    return m->options->is_unknown && inst->call && !inst_intrinsic(inst) && m->options->is_unknown(inst);
}

/* Says that the rest of the run may not be what really happens. `what` is not modelled. */
void doubt_rest(Machine *m, const char *what);
/* The same for all of a run of the source, which may really be undefined. */
void doubt_source(Machine *m, const char *what);
/* "unsupported: WHAT", which lives with the results. */
const char *doubt_of(Machine *m, const char *format, ...) PRINTF_LIKE(2, 3);
/* Gives the doubt to the lanes that are being computed, or else relies on it. It may be NULL. */
void doubt_value(Machine *m, const char *doubt);
/* Gives the doubt to lanes that nothing else shares yet. */
void doubt_content(Machine *m, Content content, const char *doubt);
/* Says that the course of the run depends on a value with this doubt, which may be NULL. */
void rely_on(Machine *m, const char *doubt);
void rely_on_content(Machine *m, Content content);
extern const char placement_doubt[];

/* All return false. */
bool stop(Machine *m, Ending ending, const char *why);
bool undefined(Machine *m, const PoisonOrigin *poison, const char *format, ...) PRINTF_LIKE(3, 4);
bool unsupported(Machine *m, const char *format, ...) PRINTF_LIKE(2, 3);
bool out_of_memory(Machine *m);

/* False once the machine has stopped, for want of steps or otherwise. */
bool spend(Machine *m, uint64_t steps);
/* For work that grows with the square of a width. */
bool spend_on_product(Machine *m, uint32_t width);

/* What the chooser says, at the width of `choice.value`. It is not yet recorded. */
Bits ask_chooser(Machine *m, Choice choice);
void record_choice(Machine *m, Choice choice);
/* Asks and records. */
Bits choose(Machine *m, ChoiceKind kind, const Value *origin, uint32_t lane, uint32_t width);

/* A value as the text names it, cut short if it is a long constant. It lives in the heap. */
const char *name_of(Machine *m, const Value *value);
const char *number_of(Machine *m, Bits bits, bool is_signed);
