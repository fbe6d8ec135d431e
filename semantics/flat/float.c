/* semantics/flat/float.c: the instructions and intrinsics on floats, with their flags and their poison. */
#include "semantics/flat/internal.h"

static bool is_ieee(const Type *scalar) {
    return type_is_float(scalar) && scalar->kind != TYPE_X86_FP80 && scalar->kind != TYPE_PPC_FP128;
}

static bool is_modelled(const Computation *c, const Type *scalar) {
    if (is_ieee(scalar) || !type_is_float(scalar)) return true;
    flat_refuse(c->flat, "arithmetic on %s", scalar->kind == TYPE_X86_FP80 ? "x86_fp80" : "ppc_fp128");
    return false;
}

static FloatFormat format_if_float(const Type *scalar) {
    return is_ieee(scalar) ? format_of(scalar) : (FloatFormat){0};
}

FlatLane under_float_flags(const Computation *c, const Type *scalar, FlatLane lane) {
    if (!(c->inst->flags & (FLAG_NNAN | FLAG_NINF)) || !is_ieee(scalar)) return lane;
    Float number = {format_of(scalar), lane.bits};
    if (c->inst->flags & FLAG_NNAN) lane = lane_poisoned_if(c->t, lane, fp_is_nan(c->t, number));
    if (c->inst->flags & FLAG_NINF) lane = lane_poisoned_if(c->t, lane, fp_is_infinite(c->t, number));
    return lane;
}

bool flat_picks_either_zero(const Instruction *inst) {
    Intrinsic which = inst_intrinsic(inst);
    return which == INTRINSIC_MINNUM || which == INTRINSIC_MAXNUM || which == INTRINSIC_REDUCE_FMIN ||
           which == INTRINSIC_REDUCE_FMAX;
}

static Term bits_of_lane(const Computation *c, NumberOperation operation, const Term *operands) {
    Terms *t = c->t;
    Float a = {operation.from, operands[0]};
    Bits mask;
    if (operation.opcode == OP_FCMP) {
        Float x = number_promoted(t, a), y = number_promoted(t, (Float){a.format, operands[1]});
        return floats_compared(t, c->inst->predicate, x, y);
    }
    if (c->intrinsic == INTRINSIC_IS_FPCLASS && term_is_constant(t, operands[1], &mask))
        return float_has_class(t, a, mask.word);
    if (c->intrinsic == INTRINSIC_FPTOSI_SAT || c->intrinsic == INTRINSIC_FPTOUI_SAT)
        return float_saturated(c->flat->arena, t, number_promoted(t, a), operation.width,
                               c->intrinsic == INTRINSIC_FPTOSI_SAT);
    if (c->intrinsic == INTRINSIC_FMULADD && c->flat->fuses) operation.intrinsic = INTRINSIC_FMA;
    if (operation.intrinsic == INTRINSIC_FMULADD && c->flat->gpu) {
        NumberOperation step = {OP_FMUL, INTRINSIC_NONE, operation.from, operation.to, operation.width};
        Term product = flat_flushed(c, operand_scalar(c, 0), number_computed(t, step, operands));
        step.opcode = OP_FADD;
        return number_computed(t, step, (Term[]){product, operands[2]});
    }
    return number_computed(t, operation, operands);
}

FlatLane flat_float_lane(const Computation *c, uint32_t lane) {
    Terms *t = c->t;
    const Type *from = operand_scalar(c, 0), *to = type_scalar(c->inst->value.type);
    if (!is_modelled(c, from) || !is_modelled(c, to)) return (FlatLane){0};
    Opcode opcode = c->inst->opcode;
    bool is_nonnegative = c->inst->flags & FLAG_NNEG;
    NumberOperation operation = {is_nonnegative ? OP_SITOFP : opcode, c->intrinsic, format_if_float(from),
                                 format_if_float(to), to->width};
    Term operands[MAX_OPERANDS] = {0}, poison = term_bool(t, false);
    for (uint32_t i = 0; i < c->operand_count; i++) {
        FlatLane operand = under_float_flags(c, operand_scalar(c, i), operand_lane(c, i, lane));
        operands[i] = flat_flushed(c, operand_scalar(c, i), operand.bits);
        poison = term_or(t, poison, operand.poison);
    }
    if (is_nonnegative) poison = term_or(t, poison, term_is_negative(t, operands[0]));
    if (opcode == OP_FPTOSI || opcode == OP_FPTOUI) {
        Float a = number_promoted(t, (Float){operation.from, operands[0]});
        poison = term_or(t, poison, term_not(t, fp_fits_integer(t, a, to->width, opcode == OP_FPTOSI)));
    }
    Term bits = bits_of_lane(c, operation, operands);
    bits = c->flat->gpu ? flat_flushed(c, to, bits) : spelled_conversion(c, operation, operands[0], bits);
    return under_float_flags(c, to, (FlatLane){.bits = bits, .poison = poison});
}

FlatLane flat_float_reduction(const Computation *c) {
    static const struct {
        Opcode opcode;
        Intrinsic intrinsic;
    } steps[INTRINSIC_COUNT] = {
        [INTRINSIC_REDUCE_FADD] = {OP_FADD, INTRINSIC_NONE},
        [INTRINSIC_REDUCE_FMUL] = {OP_FMUL, INTRINSIC_NONE},
        [INTRINSIC_REDUCE_FMAX] = {OP_CALL, INTRINSIC_MAXNUM},
        [INTRINSIC_REDUCE_FMIN] = {OP_CALL, INTRINSIC_MINNUM},
        [INTRINSIC_REDUCE_FMAXIMUM] = {OP_CALL, INTRINSIC_MAXIMUM},
        [INTRINSIC_REDUCE_FMINIMUM] = {OP_CALL, INTRINSIC_MINIMUM},
    };
    const Type *scalar = c->inst->value.type;
    if (c->flat->gpu && (c->flat->gpu->flushes_floats || c->flat->gpu->flushes_others))
        flat_refuse(c->flat, "a reduction that flushes denormals");
    if (!is_modelled(c, scalar)) return (FlatLane){0};
    NumberOperation step = {steps[c->intrinsic].opcode, steps[c->intrinsic].intrinsic, format_of(scalar),
                            format_of(scalar), scalar->width};
    FlatValue vector = c->operands[c->operand_count - 1];
    FlatLane total = under_float_flags(c, scalar, c->operands[0].lanes[0]);
    for (uint32_t i = c->operand_count == 1; i < vector.count; i++) {
        FlatLane next = under_float_flags(c, scalar, vector.lanes[i]);
        total.bits = number_computed(c->t, step, (Term[MAX_OPERANDS]){total.bits, next.bits});
        total = lane_poisoned_if(c->t, total, next.poison);
    }
    total.is_undef = false;
    return under_float_flags(c, scalar, total);
}
