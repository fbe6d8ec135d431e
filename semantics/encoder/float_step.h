/* semantics/encoder/float_step.h: one floating-point operation on one lane. It takes its operands, computes
 * on plain numbers, and gives a result; flags, denormal modes and NaNs are seen to on the way in and out. */
#pragma once

#include "semantics/encoder/float.h"
#include "smt/float.h"

typedef struct {
    Encoder *e;
    const Instruction *inst;
    uint32_t lane;
    Term poison, poison_of_operands;
    Float taken[MAX_OPERANDS]; /* with their payloads */
    uint32_t taken_count;
    bool is_open;         /* an operand may depend on undef */
    bool may_absorb_nans; /* it may give a number for a NaN operand */
    bool is_canonical;    /* its NaN is quiet, and its result always flushed */
    Term flush;           /* the choice, once it is made */
} FloatStep;

/* What is added to the lane in a choice's number. */
typedef enum {
    CHOICE_OF_NAN = 0,
    CHOICE_OF_RESULT_SIGN = 4096,
    CHOICE_OF_OPERAND_SIGN = 8192,
    CHOICE_OF_FLUSH = 12288,
    CHOICE_OF_VARIANT = 16384,
    CHOICE_OF_SHARED_SIGN = 32768 /* with one of the signs; never replayed */
} FloatChoice;

enum { FLAGS_REWRITING = FLAG_REASSOC | FLAG_CONTRACT | FLAG_ARCP | FLAG_AFN };

/* float_choice.c. `about` is the value that the choice matters to. */
Term step_choice_of(FloatStep *step, FloatChoice what, Term usual, Term about);
Term step_choice(FloatStep *step, FloatChoice what, Term about);
/* What depends on an undef argument is computed anew on each use, and so the source may choose anew. */
bool chooses_on_each_use(const FloatStep *step);

/* float_step.c */
FloatStep step_new(Encoder *e, const Instruction *inst, uint32_t lane);
/* An operand's bits, whatever its type. */
Term take_bits(FloatStep *step, SymLane lane);
/* An operand of a math operation. Its NaN has lost its payload. */
Float take_float(FloatStep *step, const Type *scalar, SymLane lane);
/* Under `nsz`, the number with a choice of its sign if it is zero. */
Float with_either_zero(FloatStep *step, Float number, FloatChoice choice);
/* What the next operation would take of a result that is not given. */
Float passed_on(FloatStep *step, const Type *scalar, Float number);
SymLane give_bits(const FloatStep *step, Term bits);
SymLane give_float(FloatStep *step, const Type *scalar, Float number);
Term step_takes_signalling_nan(const FloatStep *step);

typedef enum { SIGN_KEPT, SIGN_FLIPPED, SIGN_GIVEN } SignChange;
/* An operation that changes no other bit than the sign. */
SymLane with_sign_changed(FloatStep *step, const Type *scalar, SymLane lane, SignChange change, Term sign);
/* The sign of the second operand of copysign. */
Term take_sign(FloatStep *step, const Type *scalar, SymLane lane);

/* float_format.c. The first takes no ppc_fp128. */
Float float_of_bits(Encoder *e, const Type *scalar, Term bits);
/* Whether the bits are a valid encoding or not. */
Float float_ignoring_integer_bit(Terms *t, const Type *scalar, Term bits);
Term bits_of_float(Encoder *e, const Type *scalar, Float a);
Term is_signalling(Terms *t, Float a);
/* False unless the instruction takes or gives a ppc_fp128. */
bool encode_double_double(Encoder *e, const IntrinsicCall *call, uint32_t count, SymValue *result);

/* float.c: fadd to frem, and the minima and maxima. */
SymLane float_binary(FloatStep *step, Opcode opcode, const Type *scalar, SymLane a, SymLane b);
SymLane float_extremum(FloatStep *step, Intrinsic which, const Type *scalar, SymLane a, SymLane b);

/* float_function.c: pow, sin and their kin. */
bool is_transcendental(Intrinsic intrinsic);
/* Whether it is odd or even. */
bool is_symmetric(Intrinsic intrinsic);
SymLane float_function(FloatStep *step, Intrinsic which, const Type *scalar, const SymLane *operands);
Float integer_power(FloatStep *step, Float x, Term exponent);
/* exp2 or exp10 of `x`, which is this operand of the step, or NOT_AN_OPERAND. */
enum { NOT_AN_OPERAND = MAX_OPERANDS };
Float exponential_of(FloatStep *step, Intrinsic which, Float x, uint32_t operand);

/* float_folding.c. Each gives false if it knows no result. The name is that for doubles, or NULL. */
bool fold_on_host(Encoder *e, const char *name, const Float *in, uint32_t count, Float *result);
bool fold_power(FloatStep *step, const Float *in, Float *result);
bool fold_power_of_two(FloatStep *step, Float exponent, uint32_t operand, Float *result);

/* float_licence.c: makes sure that flags which allow other results decide no verdict that they should not. */
void screen_rewriting_flags(Encoder *e, const Instruction *inst);
