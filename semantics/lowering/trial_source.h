/* semantics/lowering/trial_source.h: the source's run in a trial, which is the rehearsal for the machine's.
 * Values are constant terms. What rests on a choice, such as undef or a NaN's payload, is a term that is not
 * constant, and the run stops before it would depend on one. After a stop, results mean nothing but have the
 * right shape. */
#pragma once

#include "semantics/lowering/trial_record.h"

typedef struct {
    Trial *trial;
    Arena scratch; /* the terms and the values, which move to a new one from time to time */
    Flat flat;
    FlatValue *values;
    const Instruction *next;
    bool has_stopped, is_probing;
    bool rounds_freely; /* an attribute of the function allows other results on floats */
    uint32_t epoch;
    uint32_t changed_at; /* the last epoch that began with a change to the caller's memory */
    TrialCells cells;
    VEC(uint64_t) dirty;
    uint64_t next_local;
    VEC(uint32_t) captured;
    uint32_t label_root;
    OrderedAccesses accesses;
    uint64_t exception;
    const Value *thrown;
} Rehearsal;

/* trial_source.c */
static inline void rehearsal_stop(Rehearsal *run) { run->has_stopped = true; }
FlatLane rehearsal_lane(Rehearsal *run, Bits bits, uint32_t root);
FlatValue rehearsal_single(Rehearsal *run, FlatLane lane);
bool rehearsal_knows(const Rehearsal *run, FlatLane lane, Bits *bits);
/* Of a scalar operand. Stops the run unless it is known. */
FlatLane rehearsal_scalar(Rehearsal *run, const Value *operand, uint64_t *number);
ExpectedValue rehearsal_expected(Rehearsal *run, FlatValue value);
/* With the accesses that went before. It lasts until the next. */
TrialMark *rehearsal_mark(Rehearsal *run, MarkKind kind, const Instruction *inst);
void rehearsal_jump(Rehearsal *run, const Instruction *from, const Value *block);
/* Goes to the invoke's landing pad, or leaves the function. */
void rehearsal_throw(Rehearsal *run, const Instruction *from);
int64_t rehearsal_selector(Rehearsal *run, const Value *type);

/* trial_value.c: values that the outside world gives, and what is promised of them. */
typedef struct {
    const AttrSet *attrs[2]; /* either may be NULL */
    const Instruction *load; /* or NULL */
} Pledges;

FlatValue rehearsal_pledged(Rehearsal *run, FlatValue value, const Pledges *pledges);
/* For a trial with a drawer: one that most likely keeps the pledges. */
Bits rehearsal_drawn(Rehearsal *run, const LaneShape *shape, const Pledges *pledges, bool is_argument);
/* The argument of that number on entry, or the result that starts the current epoch. */
FlatValue rehearsal_taken(Rehearsal *run, const Type *type, const AbiSignature *signature, uint32_t argument,
                          const Pledges *pledges);

/* trial_memory.c */
uint32_t rehearsal_root_at(Rehearsal *run, uint64_t address);
/* Lets the root's object hold the bytes, or with size 0, end no sooner than there. False if it cannot. */
bool rehearsal_extend(Rehearsal *run, uint32_t root, uint64_t address, uint64_t size);
FlatLane rehearsal_new_local(Rehearsal *run, const Value *maker, uint64_t size, uint64_t align);
/* It is then undef, or holds what the outside world gives in the current epoch. */
void rehearsal_refill(Rehearsal *run, uint32_t local, bool is_filled);
FlatValue rehearsal_load(Rehearsal *run, const Instruction *inst, const Value *pointer, const Type *type);
void rehearsal_store(Rehearsal *run, const Instruction *inst, const Value *pointer, const Type *type,
                     FlatValue value);
/* The operands are those of memcpy or of memset. */
void rehearsal_transfer(Rehearsal *run, const Instruction *call, bool is_fill);
/* Each adds to the mark the locals that the bytes point to. */
void rehearsal_show_memory(Rehearsal *run, TrialMark *mark);
ExpectedBytes rehearsal_show_copy(Rehearsal *run, TrialMark *mark, const Value *pointer, uint64_t size);
void rehearsal_show_locals(Rehearsal *run, TrialMark *mark);
ExposedLocal *rehearsal_expose(Rehearsal *run, TrialMark *mark, uint32_t local);

/* trial_access.c: allocas, and accesses of every kind. */
FlatValue rehearsal_access(Rehearsal *run, const Instruction *inst);

/* trial_call.c: also goes to an invoke's next block. */
void rehearsal_call(Rehearsal *run, const Instruction *call);
