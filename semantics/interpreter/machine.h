/* semantics/interpreter/machine.h: the state of a run, and the ways in which one ends. Like every header here
 * but interpreter.h and scenario.h, it is for this folder alone.
 * A function that returns false or NULL has stopped the machine. Only the first stop counts, so work that is
 * under way may finish with meaningless values. */
#pragma once

#include "semantics/interpreter/content.h"
#include "semantics/interpreter/interpreter.h"
#include "semantics/interpreter/objects.h"

/* In bytes that are still in use. */
enum { MEMORY_LIMIT = 128 << 20 };
/* The heap grows by at least this much between two collections. */
enum { FIRST_COLLECTION = 64 << 10 };

typedef struct {
    const Function *function;
    const Instruction *next;
    const Instruction *call; /* that made the frame; NULL for the first */
    Content *registers;      /* by the values' indices */
    uint32_t objects_before;
    uint64_t stack_before;
} Frame;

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
    uint64_t max_steps;
    const Value *current; /* the instruction that is running, or the argument that is being passed */
    Step step;            /* what the trace is to show of it */
    VEC(Frame) frames;
    Objects objects;
    IntMap shapes;      /* by type */
    IntMap used_values; /* by function: whether each of its values is an operand */
    VEC(Step) trace;    /* a ring */
    uint64_t traced;    /* instructions so far, kept or not */
    bool is_second_use; /* undef then defaults to all ones, so that a value that can vary usually does */
};

static inline Frame *top_frame(const Machine *m) { return &m->frames.items[m->frames.count - 1]; }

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
