/* semantics/interpreter/float_step.h: one floating-point operation on one lane: what stands between the bits
 * of its operands, the arithmetic, and the bits of its result. That is flags, denormal modes and choices. */
#pragma once

#include "semantics/interpreter/content.h"
#include "semantics/interpreter/float_number.h"

enum { MAX_FLOAT_OPERANDS = 3 };

/* Each is numbered by its lane, plus FLOAT_CHOICE_STRIDE times its kind. */
typedef enum {
    FLOAT_CHOICE_VALUE,
    FLOAT_CHOICE_RESULT_SIGN,
    FLOAT_CHOICE_OPERAND_SIGN,
    FLOAT_CHOICE_FLUSH,
    FLOAT_CHOICE_VARIANT,
    FLOAT_CHOICE_COUNT
} FloatChoice;
enum { FLOAT_CHOICE_STRIDE = 4096 };

typedef struct {
    Use *use;
    Arena *arena;
    const Instruction *inst;
    uint32_t lane;                /* that its choices go by */
    const FloatFormat *from, *to; /* of its float operands and of its result; NULL for integers */
    uint32_t width;               /* of its result */
    uint32_t float_count;         /* of its operands, which come before any integer */
    Bits in[MAX_FLOAT_OPERANDS];
} FloatStep;

/* The same for all uses. */
Bits step_choose(const FloatStep *step, FloatChoice kind, Bits usual);
bool step_chooses(const FloatStep *step, FloatChoice kind);
/* Stops the machine for a malformed x86_fp80. */
uint32_t step_class(const FloatStep *step, const FloatFormat *format, Bits bits);

/* What a math operation takes these bits for, under the function's input mode. */
Bits step_read(const FloatStep *step, Bits bits);
/* A subnormal result under the function's output mode, which need not flush unless `must_flush`. */
Bits step_flush(const FloatStep *step, Bits bits, bool must_flush);
/* One of the NaNs that the operands allow. */
Bits step_nan(const FloatStep *step, bool must_be_quiet);
/* Under nsz, a zero with the chosen sign. */
Bits step_loosen_sign(const FloatStep *step, FloatChoice kind, Bits bits);
/* The lane, or poison if it breaks nnan or ninf. `subject` is NULL for the result. */
Lane step_check_flags(const FloatStep *step, const FloatFormat *format, Lane lane, const Value *subject);
