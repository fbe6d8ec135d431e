/* semantics/lowering/trial_machine.h: the machine's run in a trial, against the source's record. It stops at
 * the first difference, and at whatever leaves the trial without a conclusion. */
#pragma once

#include "semantics/lowering/trial_record.h"

enum { TRACED_STEPS = 40, TRACED_REGISTERS = 2 };

typedef struct {
    uint32_t statement;
    uint32_t register_count;
    X86Register registers[TRACED_REGISTERS];
    uint64_t values[TRACED_REGISTERS][2];
    uint32_t stored_size;
    uint64_t stored_at, stored[2];
} TracedStep;

/* Bytes of the stack that a callee overwrote. */
typedef struct {
    uint64_t start, end;
    uint32_t epoch; /* 0 for a callee that is executed */
    uint32_t local; /* the root that lies there, or 0 */
    uint32_t statement;
} StackClobber;

/* A statement as a writer is one more than its number, so that 0 is none. */
typedef struct {
    Trial *trial;
    Subject *subject;
    Arena scratch; /* the terms, which move to a new one from time to time */
    X86World world;
    uint32_t written; /* the registers, by the last step */
    X86State state;
    uint32_t statement, next;
    uint64_t red_zone;
    uint64_t rsp;          /* before the current instruction */
    uint32_t mark, access; /* the next that the record expects */
    bool trusts_mark;      /* the current call is surely the mark's, although that is loose */
    uint32_t changed_at;
    TrialCells cells;
    VEC(uint64_t) dirty;
    VEC(StackClobber) clobbers;
    IntMap places; /* by local: where the machine has shown it to lie */
    VEC(const AsmSection *) sections;
    IntMap addresses; /* by symbol */
    uint32_t writers[X86_REGISTER_COUNT];
    TracedStep trace[TRACED_STEPS];
    uint64_t steps;
    uint64_t changes; /* beside those to the registers */
    bool has_stopped;
    /* The difference, if `headline` is set. */
    const char *headline;
    MismatchKind kind;
    Ground ground;
    uint32_t culprit;
    uint32_t shown_registers; /* a bit for each that has a part in it */
} MachineRun;

static inline const TrialMark *machine_mark(const MachineRun *m) { return &m->trial->marks.items[m->mark]; }
static inline TracedStep *machine_traced(MachineRun *m) { return &m->trace[(m->steps - 1) % TRACED_STEPS]; }
static inline void machine_stop(MachineRun *m) { m->has_stopped = true; }

/* trial_machine.c */
void machine_differs(MachineRun *m, MismatchKind kind, Ground ground, uint32_t culprit, const char *format,
                     ...) PRINTF_LIKE(5, 6);
/* Stops the run unless the term is a constant. */
Bits machine_bits(MachineRun *m, Term term);
uint64_t machine_word(MachineRun *m, X86Register reg);
void machine_set(MachineRun *m, X86Register reg, Bits bits);
/* What the input does not settle. */
Bits machine_garbage(MachineRun *m, uint32_t width);

/* trial_machine_memory.c */
bool machine_is_stack(uint64_t address);
/* Whether any object or constant lies in the page of the address. */
bool machine_is_mapped(MachineRun *m, uint64_t address);
uint64_t machine_address(MachineRun *m, const AsmSymbol *symbol);
/* The same as a value. That of a foreign symbol may equal any other, so the run then stops. */
uint64_t machine_named_address(MachineRun *m, const AsmSymbol *symbol);
/* Without the checks on an instruction's access. `writer` may be NULL. */
Bits machine_peek(MachineRun *m, uint64_t address, uint32_t size, uint32_t *writer);
/* Both are false if the run stops. */
bool machine_may_read(MachineRun *m, uint64_t address, uint64_t size);
bool machine_write(MachineRun *m, uint64_t address, uint8_t value);
Term machine_load(void *context, X86Access access);
void machine_store(void *context, X86Access access, Term value);
void machine_clobber(MachineRun *m, uint64_t start, uint64_t end, uint32_t epoch, uint32_t local);
/* All that lies below the address. */
void machine_clobber_below(MachineRun *m, uint64_t end, uint32_t epoch);
/* What the byte held when memory was last shown. */
uint8_t machine_byte_before(MachineRun *m, uint64_t address, const TrialCell *cell);

/* trial_compare.c: each holds the machine against the next mark. */
void machine_compare_accesses(MachineRun *m);
/* `base` is rsp as a call instruction would find it. */
void machine_compare_arguments(MachineRun *m, uint64_t base);
void machine_compare_result(MachineRun *m);
void machine_compare_memory(MachineRun *m);
void machine_compare_locals(MachineRun *m);
Bits machine_piece(MachineRun *m, const AbiPiece *piece, uint32_t width, uint64_t base, uint32_t *writer);
/* "@g", or "the function at 0x1000". */
const char *machine_callee_name(MachineRun *m, uint64_t address);
/* "calls @g", "returns". */
const char *machine_mark_text(MachineRun *m);

/* trial_event.c. `symbol` is NULL for an indirect one. */
void machine_call(MachineRun *m, uint64_t callee, const AsmSymbol *symbol, bool is_tail);
void machine_return(MachineRun *m);
void machine_trap(MachineRun *m);
/* Goes on to the next mark, or stops if the record has no more. */
void machine_pass_mark(MachineRun *m);

/* trial_unwind.c: an exception comes out of the current call. */
void machine_unwind(MachineRun *m, uint64_t exception, const Value *thrown, bool is_tail);
/* The current call is of _Unwind_Resume. */
void machine_resume(MachineRun *m, bool is_tail);

/* trial_example.c */
const char *trial_hex(Arena *arena, Bits bits);
const MachineExample *machine_example(Arena *results, MachineRun *m);
