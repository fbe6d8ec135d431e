/* semantics/amdgpu/alu.h: the table of what instructions compute. The lane model runs it on unknowns, and the
 * grid on constants. For this folder only. */
#pragma once

#include "semantics/amdgpu/code.h"
#include "smt/float.h"

/* One computation: of a wave for a scalar instruction, and else of a lane. */
typedef struct {
    Terms *t;
    const GpuKernel *kernel;
    const GpuDecoded *d;
    Term a, b, c;
    Term flag;     /* scc, or the lane's bit of a mask */
    Term old;      /* the result's register, if part of it is kept */
    Term lane;     /* its number, of 32 bits */
    Term flag_out; /* is set */
    bool is_concrete;
    bool is_approximate; /* is set, and never cleared */
} GpuAlu;

typedef enum {
    SOP,
    VOP1,
    VOP2,
    VOP2_ON_KAVERI, /* and VOP3 on gfx900 */
    VOP2_WITH_LITERAL,
    VOPC,
    VOP3,
    VOP3P,
} GpuEncoding;

typedef enum {
    ONLY_KAVERI = 1 << 0,
    ONLY_GFX900 = 1 << 1,
    SETS_SCC = 1 << 2,
    TESTS_RESULT = 1 << 3, /* scc tells whether the result is other than zero */
    READS_SCC = 1 << 4,
    READS_VCC = 1 << 5,
    SAVES_EXEC = 1 << 6,
    REVERSED = 1 << 7,    /* the first two sources change places */
    ACCUMULATES = 1 << 8, /* the result's register is the last source */
    BITWISE = 1 << 9,     /* each bit of the result depends on the same bit of the sources */
    ADDS = 1 << 10,
    SUBTRACTS = 1 << 11,
    SIGNED = 1 << 12,
    MAY_DIVIDE = 1 << 13, /* it may be the last step of a division by a constant */
    KEEPS_HIGH = 1 << 14, /* a result of 16 bits leaves the rest of its register */
    FLUSHES = 1 << 15,    /* denormals, in any mode */
    NEVER_FLUSHES = 1 << 16,
    KNOWS_LANE = 1 << 17,
    INDEXES_SOURCE = 1 << 18,
    INDEXES_RESULT = 1 << 19,
} GpuTrait;

/* A signature has a letter for each operand as it is written, with a colon after the results:
 *   h i l L  integers of 16, 32 and 64 bits; the last takes a literal as signed
 *   e f d    floats of 16, 32 and 64 bits      p q  two integers or floats of 16 bits
 *   c        32 bits that take a float's neg and abs
 *   m        a mask                            k u  a signed or unsigned field of 16 bits
 *   K        a literal float
 * A `?` in a name stands for a predicate. */
typedef struct GpuRow {
    const char *name, *signature;
    GpuEncoding encoding;
    uint32_t traits;
    Term (*binary)(Terms *, Term, Term);
    Term (*compute)(GpuAlu *); /* where there is no `binary` */
    uint32_t variant;
} GpuRow;

/* Each ends with a zeroed row. */
extern const GpuRow gpu_integer_rows[], gpu_float_rows[];

static inline bool type_is_among(char type, const char *types) { return type && strchr(types, type); }
static inline uint32_t operand_width(char type) {
    return type_is_among(type, "he") ? 16 : type_is_among(type, "lLdm") ? 64 : 32;
}

/* From the sources as whole registers to the result as whole registers, or NO_TERM if there is none. */
Term gpu_compute(GpuAlu *alu);
/* The row alone, on sources of its own widths. */
Term gpu_row_result(GpuAlu *alu);
/* The register after `value` is written to the operand's field. */
Term gpu_placed(Terms *t, const GpuOperand *result, Term value, Term old);

Float gpu_float(const Terms *t, Term bits);
/* The float, or a zero if it is denormal and the instruction flushes it. `side` is a bit of a mode. */
Term gpu_flushed(const GpuAlu *alu, Term bits, uint32_t side);

Term gpu_signed_min(Terms *t, Term a, Term b);
Term gpu_signed_max(Terms *t, Term a, Term b);
Term gpu_unsigned_min(Terms *t, Term a, Term b);
Term gpu_unsigned_max(Terms *t, Term a, Term b);
