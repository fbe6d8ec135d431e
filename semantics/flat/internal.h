/* semantics/flat/internal.h: what the files of this folder share. */
#pragma once

#include "semantics/encoder/operation.h"
#include "semantics/flat/flat.h"

enum { FLAT_POINTER_WIDTH = 64 };

/* An instruction, with those of its operands that are values. */
typedef struct {
    Flat *flat;
    Terms *t;
    const Instruction *inst;
    Intrinsic intrinsic;
    const FlatValue *operands;
    uint32_t operand_count;
    FlatLane *result;
    uint32_t count; /* of the result's lanes */
} Computation;

/* A scalar operand stands for each lane. */
static inline FlatLane operand_lane(const Computation *c, uint32_t operand, uint32_t lane) {
    FlatValue value = c->operands[operand];
    return value.lanes[value.count == 1 ? 0 : lane];
}
static inline const Type *operand_scalar(const Computation *c, uint32_t operand) {
    return type_scalar(inst_operand(c->inst, operand)->type);
}
static inline FlatLane lane_poisoned_if(Terms *t, FlatLane lane, Term condition) {
    lane.poison = term_or(t, lane.poison, condition);
    return lane;
}

/* value.c */
void flat_refuse(Flat *flat, const char *format, ...) PRINTF_LIKE(2, 3);
/* 0 for a type that flat_shapes refuses. */
uint32_t flat_lane_count(Flat *flat, const Type *type);
uint32_t flat_width(const Type *scalar);
/* `kind` is VALUE_ZERO, VALUE_UNDEF or VALUE_POISON. */
FlatLane flat_uniform_lane(Terms *t, ValueKind kind, uint32_t width);
FlatValue flat_uniform(Flat *flat, ValueKind kind, const Type *type);

/* compute.c: the bits, poison where that lane of any operand is. */
FlatLane computed_lane(const Computation *c, uint32_t lane, Term bits);

/* integer.c: one lane of the result. */
FlatLane flat_binary(const Computation *c, uint32_t lane);
FlatLane flat_icmp(const Computation *c, uint32_t lane);
FlatLane flat_integer_cast(const Computation *c, uint32_t lane);
FlatLane flat_offset(const Computation *c, uint32_t lane);
/* When a division or a remainder is defined, on operands that are not poison. */
Term division_is_defined(Terms *t, Opcode opcode, Term a, Term b);
Term divided(Terms *t, Opcode opcode, Term a, Term b);

/* lanes.c: select, and the instructions that move lanes. */
void flat_move_lanes(const Computation *c);

/* intrinsic.c */
bool intrinsic_only_hints(Intrinsic intrinsic);
bool intrinsic_only_computes(Intrinsic intrinsic);
void flat_intrinsic(const Computation *c);

/* number.c: an operation on floats, or between them and integers, apart from flags and poison. */
typedef struct {
    Opcode opcode;
    Intrinsic intrinsic;  /* with OP_CALL */
    FloatFormat from, to; /* of the first operand and of the result, where they are floats */
    uint32_t width;       /* of the result */
} NumberOperation;

/* Takes fadd to frem, the casts, and the intrinsics from fabs to log10 that need no immediate, but frexp. */
Term number_computed(Terms *t, NumberOperation operation, const Term *operands);
/* The same number, but a half as a float, since that is how the processor works on it. */
Float number_promoted(Terms *t, Float a);

/* spelling.c: each may require that two terms are equal, which they always are. */
Term spelled_product(const Computation *c, Term a, Term b);
/* Of add and sub. */
Term spelled_sum(Terms *t, Opcode opcode, Term a, Term b);
/* Changes the fields of one lane's result. */
void spell_integer_intrinsic(const Computation *c, const Term *operands, Term *fields);
void spell_signed_quotient(const Computation *c, Term a, Term b, Term plain);
/* Folds the vector in half again and again. */
Term spelled_reduction(const Computation *c, Term plain);
void spell_left_shift(const Computation *c, uint32_t lane, Term plain);
/* `plain` unless the operation converts to or from an unsigned integer. */
Term spelled_conversion(const Computation *c, NumberOperation operation, Term operand, Term plain);

/* float.c */
FlatLane flat_float_lane(const Computation *c, uint32_t lane);
FlatLane flat_float_reduction(const Computation *c);
/* Under the instruction's nnan and ninf. */
FlatLane under_float_flags(const Computation *c, const Type *scalar, FlatLane lane);

/* compute.c: what flat_obstacle asks. `mode` may be NULL. */
bool keeps_denormals(const Attr *mode);
const char *flat_setting_obstacle(Arena *arena, const Function *function);

/* gpu.c */
FlatLane flat_space_cast(const Computation *c, uint32_t lane);
/* An operand or a result of the computation, as its denormal mode leaves it. */
Term flat_flushed(const Computation *c, const Type *scalar, Term bits);
