/* semantics/encoder/float_notes.h: what the two sides' floating-point operations know of each other. The
 * target is encoded first. */
#pragma once

#include "semantics/encoder/float_step.h"

typedef struct FloatNotes {
    /* The source's flags that allow rewriting. The map is from a name or a fingerprint. */
    Flags on_all_that_round, on_any;
    IntMap by_likeness;
    bool selects_without_nans; /* the source has a `select nnan` */

    /* float_algebra.c */
    IntMap keys, formulas[SIDE_COUNT], offers, variables;
} FloatNotes;

FloatNotes *float_notes(Encoder *e);

/* An instruction, or an intrinsic under OP_CALL, on the scalars of one lane. */
typedef struct {
    Opcode opcode;
    Intrinsic intrinsic;
    const Type *scalar;
    const SymLane *operands;
    uint32_t count;
} Algebra;

/* The exact result, or in the source another that `reassoc` allows. */
SymLane under_algebra(FloatStep *step, const Algebra *algebra, SymLane exact);
