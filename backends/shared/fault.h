/* backends/shared/fault.h: mistakes of real code generators, which ours repeats on request. */
#pragma once

#include <stdint.h>

/* clang-format off */
#define BACKEND_FAULTS(X) /* name, spelling, what the generator then does */ \
    X(DROP_EXTENSION, "drop-extension", "takes a narrow value to be extended already") \
    X(SIGNED_CONDITION, "signed-condition", "tests a signed condition for an unsigned comparison") \
    X(CLOBBER_CALLEE_SAVED, "clobber-callee-saved", "uses a callee-saved register without saving it") \
    X(SHARE_SPILL_SLOT, "share-spill-slot", "gives two live values one spill slot") \
    X(CLOBBER_FLAGS, "clobber-flags", "zeroes a register with xor between a comparison and its use") \
    X(MISALIGN_STACK, "misalign-stack", "leaves out the padding that aligns the stack at a call") \
    X(SEQUENCE_PHIS, "sequence-phis", "copies phis one after the other, so that one overwrites another's input")

#define AS_FAULT(name, spelling, effect) BACKEND_FAULT_##name,
typedef enum { BACKEND_FAULTS(AS_FAULT) BACKEND_FAULT_COUNT } BackendFault;
#undef AS_FAULT
/* clang-format on */

/* One bit for each BackendFault. */
typedef uint32_t BackendFaults;
