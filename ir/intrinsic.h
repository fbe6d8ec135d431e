/* ir/intrinsic.h: the intrinsics that lockstep knows by name. The verifier holds each to its signature, so
 * a reader may rely on the operands' number and types, and on immediate operands being integer constants. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* clang-format off */
#define IR_INTRINSICS(X) /* name, spelling between "llvm." and the type suffixes */ \
    X(ABS, "abs") X(SMAX, "smax") X(SMIN, "smin") X(UMAX, "umax") X(UMIN, "umin") \
    X(SCMP, "scmp") X(UCMP, "ucmp") X(BSWAP, "bswap") X(BITREVERSE, "bitreverse") X(CTPOP, "ctpop") \
    X(CTLZ, "ctlz") X(CTTZ, "cttz") X(FSHL, "fshl") X(FSHR, "fshr") X(CLMUL, "clmul") \
    X(SADD_OVERFLOW, "sadd.with.overflow") X(UADD_OVERFLOW, "uadd.with.overflow") \
    X(SSUB_OVERFLOW, "ssub.with.overflow") X(USUB_OVERFLOW, "usub.with.overflow") \
    X(SMUL_OVERFLOW, "smul.with.overflow") X(UMUL_OVERFLOW, "umul.with.overflow") \
    X(SADD_SAT, "sadd.sat") X(UADD_SAT, "uadd.sat") X(SSUB_SAT, "ssub.sat") X(USUB_SAT, "usub.sat") \
    X(SSHL_SAT, "sshl.sat") X(USHL_SAT, "ushl.sat") \
    X(SMUL_FIX, "smul.fix") X(UMUL_FIX, "umul.fix") X(SMUL_FIX_SAT, "smul.fix.sat") X(UMUL_FIX_SAT, "umul.fix.sat") \
    X(REDUCE_ADD, "vector.reduce.add") X(REDUCE_MUL, "vector.reduce.mul") X(REDUCE_AND, "vector.reduce.and") \
    X(REDUCE_OR, "vector.reduce.or") X(REDUCE_XOR, "vector.reduce.xor") \
    X(REDUCE_SMAX, "vector.reduce.smax") X(REDUCE_SMIN, "vector.reduce.smin") \
    X(REDUCE_UMAX, "vector.reduce.umax") X(REDUCE_UMIN, "vector.reduce.umin") \
    X(VECTOR_INSERT, "vector.insert") X(VECTOR_EXTRACT, "vector.extract") X(VECTOR_REVERSE, "vector.reverse") \
    X(VECTOR_SPLICE, "vector.splice") X(VECTOR_SPLICE_LEFT, "vector.splice.left") \
    X(VECTOR_SPLICE_RIGHT, "vector.splice.right") X(VECTOR_INTERLEAVE2, "vector.interleave2") \
    X(VECTOR_DEINTERLEAVE2, "vector.deinterleave2") X(STEPVECTOR, "stepvector") \
    X(ACTIVE_LANE_MASK, "get.active.lane.mask") X(CTTZ_ELTS, "experimental.cttz.elts") \
    X(ASSUME, "assume") X(EXPECT, "expect") X(EXPECT_WITH_PROBABILITY, "expect.with.probability") \
    X(SSA_COPY, "ssa.copy") X(IS_CONSTANT, "is.constant") X(DONOTHING, "donothing") X(SIDEEFFECT, "sideeffect") \
    X(ALLOW_UBSAN_CHECK, "allow.ubsan.check") X(ALLOW_RUNTIME_CHECK, "allow.runtime.check") \
    X(TRAP, "trap") X(UBSANTRAP, "ubsantrap") X(PTRMASK, "ptrmask") \
    X(LIFETIME_START, "lifetime.start") X(LIFETIME_END, "lifetime.end") /* the pointer is the last argument */ \
    X(MEMCPY, "memcpy") X(MEMCPY_INLINE, "memcpy.inline") X(MEMMOVE, "memmove") \
    X(MEMSET, "memset") X(MEMSET_INLINE, "memset.inline") \
    X(MASKED_LOAD, "masked.load") X(MASKED_STORE, "masked.store") /* before LLVM 22, with an alignment operand */ \
    X(MASKED_GATHER, "masked.gather") X(MASKED_SCATTER, "masked.scatter") /* these too */ \
    X(MASKED_EXPANDLOAD, "masked.expandload") X(MASKED_COMPRESSSTORE, "masked.compressstore") \
    X(INVARIANT_START, "invariant.start") X(INVARIANT_END, "invariant.end") \
    X(LAUNDER_INVARIANT_GROUP, "launder.invariant.group") X(STRIP_INVARIANT_GROUP, "strip.invariant.group") \
    X(THREADLOCAL_ADDRESS, "threadlocal.address") X(NOALIAS_SCOPE_DECL, "experimental.noalias.scope.decl") \
    X(VA_START, "va_start") X(VA_END, "va_end") X(VA_COPY, "va_copy") X(PREFETCH, "prefetch") \
    X(OBJECTSIZE, "objectsize") X(VSCALE, "vscale") X(EH_TYPEID_FOR, "eh.typeid.for") \
    X(GUARD, "experimental.guard") X(WIDENABLE_CONDITION, "experimental.widenable.condition") \
    X(FABS, "fabs") X(COPYSIGN, "copysign") X(IS_FPCLASS, "is.fpclass") X(CANONICALIZE, "canonicalize") \
    X(SQRT, "sqrt") X(FMA, "fma") X(FMULADD, "fmuladd") X(ARITHMETIC_FENCE, "arithmetic.fence") \
    X(MINNUM, "minnum") X(MAXNUM, "maxnum") X(MINIMUM, "minimum") X(MAXIMUM, "maximum") \
    X(MINIMUMNUM, "minimumnum") X(MAXIMUMNUM, "maximumnum") \
    X(FLOOR, "floor") X(CEIL, "ceil") X(FTRUNC, "trunc") X(RINT, "rint") X(NEARBYINT, "nearbyint") \
    X(ROUND, "round") X(ROUNDEVEN, "roundeven") X(LROUND, "lround") X(LLROUND, "llround") X(LRINT, "lrint") \
    X(LLRINT, "llrint") X(FPTOSI_SAT, "fptosi.sat") X(FPTOUI_SAT, "fptoui.sat") X(LDEXP, "ldexp") X(FREXP, "frexp") \
    X(POWI, "powi") X(POW, "pow") X(SIN, "sin") X(COS, "cos") X(TAN, "tan") X(ASIN, "asin") X(ACOS, "acos") \
    X(ATAN, "atan") X(ATAN2, "atan2") X(SINH, "sinh") X(COSH, "cosh") X(TANH, "tanh") X(EXP, "exp") X(EXP2, "exp2") \
    X(EXP10, "exp10") X(LOG, "log") X(LOG2, "log2") X(LOG10, "log10") \
    X(REDUCE_FADD, "vector.reduce.fadd") X(REDUCE_FMUL, "vector.reduce.fmul") X(REDUCE_FMAX, "vector.reduce.fmax") \
    X(REDUCE_FMIN, "vector.reduce.fmin") X(REDUCE_FMAXIMUM, "vector.reduce.fmaximum") \
    X(REDUCE_FMINIMUM, "vector.reduce.fminimum") \
    X(DBG_DECLARE, "dbg.declare") X(DBG_VALUE, "dbg.value") X(DBG_ASSIGN, "dbg.assign") \
    X(DBG_LABEL, "dbg.label") X(DBG_ADDR, "dbg.addr")

#define AS_INTRINSIC(name, spelling) INTRINSIC_##name,
typedef enum {
    INTRINSIC_NONE,  /* the name does not start with "llvm." */
    INTRINSIC_OTHER, /* it does, and is not in the table */
    IR_INTRINSICS(AS_INTRINSIC)
    INTRINSIC_COUNT
} Intrinsic;
#undef AS_INTRINSIC
/* clang-format on */

static inline bool is_intrinsic_name(Str name) { return str_starts_with(name, STR("llvm.")); }
static inline bool intrinsic_is_of_floats(Intrinsic intrinsic) {
    return intrinsic >= INTRINSIC_FABS && intrinsic <= INTRINSIC_REDUCE_FMINIMUM;
}
/* Also knows the older names, such as llvm.experimental.vector.reduce.add. */
Intrinsic intrinsic_named(Str function_name);

/* The result, a colon, and the parameters, one letter for each type. A "!" marks the next as an immediate.
 *   fixed:    v void, b i1, c i8, w i32, l i64, d double, m metadata
 *   free:     A anything, I integers or a vector of them, N an integer, P a pointer, V a vector,
 *             W a vector of integers, F floats or a vector of them, G a vector of floats
 *   derived:  = the first parameter's type, e its element, o it and an overflow bit
 * A final "." lets more arguments follow. An intrinsic with a free type is overloaded, and its name takes
 * suffixes. Where an older release gave it another number of parameters, `argument_count` tells the two
 * apart. */
const char *intrinsic_signature(Intrinsic intrinsic, uint32_t argument_count);
