/* semantics/encoder/float_intrinsic.c: the floating-point intrinsics whose results are specified. */
#include "semantics/encoder/float_notes.h"

/* One lane of a call. */
typedef struct {
    FloatStep step;
    Intrinsic intrinsic;
    const Type *from, *to;
    SymLane operands[MAX_OPERANDS];
} LaneCall;

static Float operand(LaneCall *c, uint32_t index) {
    return take_float(&c->step, c->from, c->operands[index]);
}

Float float_rounded(Terms *t, Intrinsic which, Float x) {
    if (which == INTRINSIC_FLOOR || which == INTRINSIC_CEIL) {
        Term grows = which == INTRINSIC_FLOOR ? fp_sign(t, x) : term_not(t, fp_sign(t, x));
        return fp_toward(t, x, grows);
    }
    bool ties_away = which == INTRINSIC_ROUND || which == INTRINSIC_LROUND || which == INTRINSIC_LLROUND;
    return fp_integral(t, x,
                       which == INTRINSIC_FTRUNC ? ROUND_TO_ZERO
                       : ties_away               ? ROUND_HALF_AWAY
                                                 : ROUND_TO_EVEN);
}

static Term unspecified_unless(Encoder *e, Term is_specified, Term value, uint32_t lane) {
    Terms *t = e->terms;
    if (term_is_true(t, is_specified)) return value;
    return term_ite(t, is_specified, value, new_fixed_choice(e, term_u64(t, term_width(t, value), 0), lane));
}

static SymLane rounded_to_integer(LaneCall *c) {
    Terms *t = c->step.e->terms;
    Float x = float_rounded(t, c->intrinsic, operand(c, 0));
    return give_bits(&c->step, unspecified_unless(c->step.e, fp_fits_integer(t, x, c->to->width, true),
                                                  fp_to_integer(t, x, c->to->width, true), c->step.lane));
}

Term float_saturated(Arena *arena, Terms *t, Float x, uint32_t width, bool is_signed) {
    Term zero = term_u64(t, width, 0),
         least = is_signed ? term_constant(t, bits_signed_min(arena, width)) : zero;
    Term limit = term_ite(t, fp_is_nan(t, x), zero, term_ite(t, fp_sign(t, x), least, term_not(t, least)));
    return term_ite(t, fp_fits_integer(t, x, width, is_signed), fp_to_integer(t, x, width, is_signed), limit);
}

static SymLane saturated(LaneCall *c) {
    Encoder *e = c->step.e;
    bool is_signed = c->intrinsic == INTRINSIC_FPTOSI_SAT;
    return give_bits(&c->step, float_saturated(e->arena, e->terms, operand(c, 0), c->to->width, is_signed));
}

static SymLane multiply_add(LaneCall *c) {
    Terms *t = c->step.e->terms;
    Float x = operand(c, 0), y = operand(c, 1), z = operand(c, 2), result = fp_fma(t, x, y, z);
    if (c->intrinsic == INTRINSIC_FMULADD) {
        Float apart = fp_add(t, passed_on(&c->step, c->from, fp_mul(t, x, y)), z);
        result = fp_select(t, step_choice(&c->step, CHOICE_OF_VARIANT, result.bits), result, apart);
    }
    return give_float(&c->step, c->to, result);
}

static SymLane encode_lane(LaneCall *c) {
    FloatStep *step = &c->step;
    Terms *t = step->e->terms;
    SymLane first = c->operands[0];
    switch (c->intrinsic) {
    case INTRINSIC_FABS: return with_sign_changed(step, c->to, first, SIGN_GIVEN, term_bool(t, false));
    case INTRINSIC_COPYSIGN:
        return with_sign_changed(step, c->to, first, SIGN_GIVEN, take_sign(step, c->to, c->operands[1]));
    case INTRINSIC_ARITHMETIC_FENCE: return with_sign_changed(step, c->to, first, SIGN_KEPT, NO_TERM);
    case INTRINSIC_IS_FPCLASS:
        return give_bits(
            step, is_of_float_class(step->e, c->from, take_bits(step, first), immediate(step->inst, 1).word));
    case INTRINSIC_CANONICALIZE: step->is_canonical = true; return give_float(step, c->to, operand(c, 0));
    case INTRINSIC_SQRT: return give_float(step, c->to, fp_sqrt(t, operand(c, 0)));
    case INTRINSIC_FMA:
    case INTRINSIC_FMULADD: return multiply_add(c);
    case INTRINSIC_FPTOSI_SAT:
    case INTRINSIC_FPTOUI_SAT: return saturated(c);
    case INTRINSIC_LDEXP: {
        Float x = operand(c, 0);
        return give_float(step, c->to, fp_scale(t, x, take_bits(step, c->operands[1])));
    }
    default: break;
    }
    if (is_transcendental(c->intrinsic)) return float_function(step, c->intrinsic, c->to, c->operands);
    if (c->intrinsic <= INTRINSIC_MAXIMUMNUM)
        return float_extremum(step, c->intrinsic, c->to, first, c->operands[1]);
    if (c->intrinsic >= INTRINSIC_LROUND) return rounded_to_integer(c);
    return give_float(step, c->to, float_rounded(t, c->intrinsic, operand(c, 0)));
}

static SymValue encode_frexp(Encoder *e, const IntrinsicCall *call) {
    Terms *t = e->terms;
    Shape shape = scalars_of(e, call->inst->value.type);
    SymValue result = new_value(e, shape.count);
    for (uint32_t i = 0, count = call->arguments[0].count; i < count; i++) {
        FloatStep step = step_new(e, call->inst, i);
        Term exponent;
        Float x = take_float(&step, shape.scalars[i], call->arguments[0].lanes[i]),
              rest = fp_split(t, x, &exponent);
        Term is_finite = term_not(t, term_or(t, fp_is_nan(t, x), fp_is_infinite(t, x)));
        Term is_zero = fp_is_zero(t, x);
        result.lanes[i] = give_float(&step, shape.scalars[i],
                                     fp_select(t, term_and(t, is_finite, term_not(t, is_zero)), rest, x));
        uint32_t width = shape.scalars[count + i]->width;
        exponent = term_ite(t, is_zero, term_u64(t, width, 0), term_sext(t, exponent, width));
        result.lanes[count + i] = give_bits(&step, unspecified_unless(e, is_finite, exponent, count + i));
    }
    return result;
}

static SymValue encode_reduction(Encoder *e, const IntrinsicCall *call) {
    static const Intrinsic extrema[INTRINSIC_COUNT] = {[INTRINSIC_REDUCE_FMAX] = INTRINSIC_MAXNUM,
                                                       [INTRINSIC_REDUCE_FMIN] = INTRINSIC_MINNUM,
                                                       [INTRINSIC_REDUCE_FMAXIMUM] = INTRINSIC_MAXIMUM,
                                                       [INTRINSIC_REDUCE_FMINIMUM] = INTRINSIC_MINIMUM};
    const Type *scalar = call->inst->value.type;
    Intrinsic extremum = extrema[call->intrinsic];
    Opcode opcode = call->intrinsic == INTRINSIC_REDUCE_FADD ? OP_FADD : OP_FMUL;
    SymValue vector = call->arguments[!extremum];
    SymLane result = call->arguments[0].lanes[0];
    if (extremum && vector.count == 1) return under_fast_math(e, call->inst, vector);
    for (uint32_t i = extremum ? 1 : 0; i < vector.count; i++) {
        FloatStep step = step_new(e, call->inst, i);
        result = extremum ? float_extremum(&step, extremum, scalar, result, vector.lanes[i])
                          : float_binary(&step, opcode, scalar, result, vector.lanes[i]);
    }
    return single_lane(e, result);
}

static SymValue encode_lanes(Encoder *e, const IntrinsicCall *call) {
    const Instruction *inst = call->inst;
    SymValue result = new_value(e, scalars_of(e, inst->value.type).count);
    for (uint32_t lane = 0; lane < result.count; lane++) {
        LaneCall c = {.step = step_new(e, inst, lane),
                      .intrinsic = call->intrinsic,
                      .from = type_scalar(inst_operand(inst, 0)->type),
                      .to = type_scalar(inst->value.type)};
        for (uint32_t i = 0; i < inst->call->argument_count; i++)
            c.operands[i] = lane_or_scalar(call->arguments[i], lane);
        result.lanes[lane] = encode_lane(&c);
        if (c.intrinsic != INTRINSIC_FMA && c.intrinsic != INTRINSIC_FMULADD &&
            !is_transcendental(c.intrinsic))
            continue;
        Algebra algebra = {OP_CALL, c.intrinsic, c.to, c.operands, inst->call->argument_count};
        result.lanes[lane] = under_algebra(&c.step, &algebra, result.lanes[lane]);
    }
    return result;
}

bool encode_float_intrinsic(Encoder *e, const IntrinsicCall *call, SymValue *result) {
    if (!intrinsic_is_of_floats(call->intrinsic)) return false;
    if (encode_double_double(e, call, call->inst->call->argument_count, result)) return true;
    screen_rewriting_flags(e, call->inst);
    *result = call->intrinsic == INTRINSIC_FREXP         ? encode_frexp(e, call)
              : call->intrinsic >= INTRINSIC_REDUCE_FADD ? encode_reduction(e, call)
                                                         : encode_lanes(e, call);
    return true;
}
