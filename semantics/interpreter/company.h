/* semantics/interpreter/company.h: runs a function as one thread among others. The caller keeps the memory
 * that they share, and says when each goes on. What the semantics leave open about a float, and all that
 * rests on where a movable object lies, is in doubt, and reaches shared memory as bits that are not sure. */
#pragma once

#include "semantics/interpreter/interpreter.h"

typedef struct {
    Byte byte;    /* as a thread reads it. What it could not rely on is poison. */
    uint8_t sure; /* the bits of the data that any right lowering has too */
} SharedByte;

/* An access to a shared object, or one to any that is volatile or has metadata. An atomic update is a load
 * and then a store. */
typedef struct {
    const Instruction *inst;
    ObjectId object;  /* past the scenario's if it is the thread's own */
    uint64_t address; /* flat */
    uint32_t size, space;
    bool is_store;
    SharedByte *bytes; /* what is stored, or else to be filled in if the object is shared */
} SharedAccess;

typedef enum { REPLY_REFUSES, REPLY_GOES_ON, REPLY_WAITS } CompanyReply;

struct Company {
    void *context;
    uint32_t constant_high_half; /* of the addresses in AMDGPU's 32-bit constant space */
    /* False ends the run as unsupported. It must check !amdgpu.noclobber and !noalias.addrspace. */
    bool (*access)(void *context, const SharedAccess *access);
    void (*fence)(void *context, const Instruction *fence);
    /* For each callee but a body or a known intrinsic. `argument` is the first, if that is one defined
     * scalar, and otherwise NULL. `*result` has its width, and is zero. */
    CompanyReply (*call)(void *context, const Instruction *call, const Lane *argument, Lane *result);
};

typedef struct Machine Thread;

/* The options name a company, and must last as long as the thread, which lives in `arena`. */
Thread *thread_start(Arena *arena, const Function *function, const Scenario *scenario,
                     const RunOptions *options);
/* Gives the call at which it waits, or NULL once it has ended. It takes its steps from `*steps`. */
const Instruction *thread_advance(Thread *thread, uint64_t *steps);
/* Must be called once, also for a thread that still waits. */
Run thread_finish(Thread *thread);
