/* passes/edit/fault.h: mistakes that LLVM has made, which a pass repeats on request. */
#pragma once

#include <stdint.h>

/* clang-format off */
#define PASS_FAULTS(X) /* name, spelling, pass, what it then does */ \
    X(CGP_KEEP_NNEG, "cgp-keep-nneg", "codegenprepare", "keeps nneg on a zext through which other uses now read the value") \
    X(CGP_PROMOTE_NNEG, "cgp-promote-nneg", "codegenprepare", "keeps nneg on a zext that it moves from a result to an operand") \
    X(SCEV_KEEP_FLAGS, "scev-keep-flags", "indvars", "reuses an instruction without dropping its poison flags") \
    X(DSE_IGNORE_UNWIND, "dse-ignore-unwind", "dse", "removes a store that the caller sees if a call unwinds") \
    X(LICM_IGNORE_UNWIND, "licm-ignore-unwind", "licm", "keeps memory in a register across a call that may unwind") \
    X(CALLSLOT_IGNORE_WRITABLE, "callslot-ignore-writable", "memcpyopt", "lets a callee write to memory that may be read-only") \
    X(CALLSLOT_IGNORE_UNWIND, "callslot-ignore-unwind", "memcpyopt", "lets a callee write early to memory that the caller sees if it unwinds") \
    X(GVN_KEEP_FLAGS, "gvn-keep-flags", "gvn", "replaces an instruction by one with more poison flags") \
    X(SELECT_TO_AND, "select-to-and", "instcombine", "turns a select into an and or an or that lets poison through")

#define AS_FAULT(name, spelling, pass, effect) FAULT_##name,
typedef enum { PASS_FAULTS(AS_FAULT) FAULT_COUNT } PassFault;
#undef AS_FAULT
/* clang-format on */

/* One bit for each PassFault. */
typedef uint32_t PassFaults;
