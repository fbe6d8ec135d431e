/* semantics/interpreter/float_kernel.h: what each floating-point instruction and intrinsic computes. */
#pragma once

#include "semantics/interpreter/float_step.h"

typedef struct FloatRow FloatRow;
struct FloatRow {
    Lane (*kernel)(const FloatStep *step, const FloatRow *row);
    Real (*binary)(Arena *arena, Real x, Real y);
    const char *host_name;
    Rounding rounding;
    bool keeps_bits; /* it is no math operation */
    bool reduces;    /* it folds the kernel over a vector */
    bool is_signed, is_maximum;
    uint32_t ignored_nans, nans_maybe_ignored; /* the classes that give way to a number */
};

/* Both give NULL for what is not of floats. */
const FloatRow *float_row_of_instruction(const Instruction *inst);
const FloatRow *float_row_of_intrinsic(Intrinsic intrinsic);
