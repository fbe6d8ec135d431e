/* semantics/encoder/float_notes.h: what the two sides' floating-point operations know of each other. */
#pragma once

#include "semantics/encoder/float_step.h"

typedef struct FloatNotes {
    /* The source's fast-math flags. The map is from a name or a fingerprint. */
    Flags on_all_that_round, on_any;
    IntMap by_likeness;
    bool ignores_signs_of_zeros; /* by an attribute of the source */
    bool selects_without_nans;   /* the source has a `select nnan` */

    IntMap shared_choices; /* float_choice.c */
    struct Kin *last_kin;
    IntMap residues, by_residue; /* float_algebra.c */
} FloatNotes;

FloatNotes *float_notes(Encoder *e);

/* The fast-math flags that an instruction of the target has from the source. */
Flags earned_flags(Encoder *e, const Instruction *inst);

/* An instruction, or an intrinsic under OP_CALL, on the scalars of one lane. */
typedef struct {
    Opcode opcode;
    Intrinsic intrinsic;
    const Type *scalar;
    const SymLane *operands;
    uint32_t count;
} Algebra;

/* The exact result, or where only a proof is sought, any that `reassoc` allows. */
SymLane under_algebra(FloatStep *step, const Algebra *a, SymLane result);
