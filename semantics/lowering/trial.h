/* semantics/lowering/trial.h: runs a function and its assembly on concrete inputs. A difference counts only
 * once the interpreter has run the source on the same input, and has found it defined and without a choice
 * that matters. */
#pragma once

#include "semantics/lowering/subject.h"

/* Where the stack and the thread's storage lie in a trial, and the range that is left for all else. */
#define TRIAL_RSP UINT64_C(0x7ffe00001008)
#define TRIAL_THREAD_POINTER UINT64_C(0x7ffd00000000)
#define TRIAL_LOWEST_ADDRESS UINT64_C(0x80000000)
#define TRIAL_HIGHEST_ADDRESS UINT64_C(0x700000000000)

/* All that a run is given. An event is a call, or a volatile or atomic access, and an epoch is the number of
 * events that went before. Neither function need answer alike twice, as each question is asked once. */
typedef struct {
    void *context;
    /* On entry, or as a callee leaves it. The trial sets rsp, and extends what the ABI says is extended. */
    Bits (*reg)(void *context, Arena *arena, uint32_t epoch, X86Register reg);
    /* Of memory that the run has not written in this epoch, the stack included. */
    uint8_t (*byte)(void *context, uint32_t epoch, uint64_t address);
    /* Or NULL for never: whether the event that starts the epoch unwinds. */
    bool (*unwinds)(void *context, uint32_t epoch);
} TrialInput;

/* Where a global of the module lies in every trial: below TRIAL_LOWEST_ADDRESS, unless it is thread-local. */
uint64_t trial_address(const Subject *subject, const Global *global);
/* Both give NULL if no difference was confirmed. The example lives in `results`. */
const MachineExample *trial_run(Arena *results, Subject *subject, const TrialInput *input);
/* On seeded inputs, `count` of them from number `first` on, with longer runs among the later ones. Stops at
 * the subject's deadline. */
const MachineExample *trial_search(Arena *results, Subject *subject, uint32_t first, uint32_t count);
