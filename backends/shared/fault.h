/* backends/shared/fault.h: mistakes of real code generators, which ours repeats on request. */
#pragma once

#include <stdint.h>

/* clang-format off */
#define X86_FAULTS(X) /* name, spelling, what the generator then does */ \
    X(DROP_EXTENSION, "drop-extension", "takes a narrow value to be extended already") \
    X(SIGNED_CONDITION, "signed-condition", "tests a signed condition for an unsigned comparison") \
    X(CLOBBER_CALLEE_SAVED, "clobber-callee-saved", "uses a callee-saved register without saving it") \
    X(SHARE_SPILL_SLOT, "share-spill-slot", "gives two live values one spill slot") \
    X(CLOBBER_FLAGS, "clobber-flags", "zeroes a register with xor between a comparison and its use") \
    X(MISALIGN_STACK, "misalign-stack", "leaves out the padding that aligns the stack at a call") \
    X(SEQUENCE_PHIS, "sequence-phis", "copies phis one after the other, so that one overwrites another's input")

#define AMDGPU_FAULTS(X) \
    X(MISSING_NULL_CHECK, "missing-null-check", "casts a null pointer to another address space like any other") \
    X(WRONG_APERTURE, "wrong-aperture", "takes the private aperture for the group's, and the reverse") \
    X(WRONG_NULL, "wrong-null", "takes null in group and private memory to be 0, not -1") \
    X(MISSING_WAIT, "missing-wait", "does not wait for vector memory") \
    X(EXEC_NOT_RESTORED, "exec-not-restored", "leaves lanes switched off after a divergent branch")

#define BACKEND_FAULTS(X) X86_FAULTS(X) AMDGPU_FAULTS(X)

#define AS_FAULT(name, spelling, effect) BACKEND_FAULT_##name,
typedef enum { BACKEND_FAULTS(AS_FAULT) BACKEND_FAULT_COUNT } BackendFault;
#undef AS_FAULT
/* clang-format on */

/* One bit for each BackendFault. */
typedef uint32_t BackendFaults;

/* Those of x86-64 come first, and the rest are AMDGPU's. */
enum { X86_FAULT_COUNT = BACKEND_FAULT_MISSING_NULL_CHECK };
