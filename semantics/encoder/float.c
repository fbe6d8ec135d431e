/* semantics/encoder/float.c: the floating-point instructions. */
#include "semantics/encoder/float_notes.h"

enum { HOLDS_IF_EQUAL = 1, HOLDS_IF_GREATER = 2, HOLDS_IF_LESS = 4, HOLDS_IF_UNORDERED = 8 };

SymLane float_binary(FloatStep *step, Opcode opcode, const Type *scalar, SymLane a, SymLane b) {
    static Float (*const operations[OP_COUNT])(Terms *, Float, Float) = {
        [OP_FADD] = fp_add, [OP_FSUB] = fp_add, [OP_FMUL] = fp_mul, [OP_FDIV] = fp_div, [OP_FREM] = fp_rem};
    Terms *t = step->e->terms;
    Float x = take_float(step, scalar, a), y = take_float(step, scalar, b);
    if (opcode == OP_FSUB) y = fp_negated(t, y);
    if (opcode == OP_FDIV) y = with_either_zero(step, y, CHOICE_OF_OPERAND_SIGN);
    Float result = operations[opcode](t, x, y);
    if (opcode == OP_FDIV && step->e->side == SIDE_SOURCE &&
        (step->inst->flags & (FLAG_ARCP | FLAG_REASSOC)) == FLAG_ARCP)
        result = fp_select(t, step_choice(step, CHOICE_OF_VARIANT, result.bits),
                           fp_mul(t, x, fp_div(t, fp_power_of_two(t, x.format, 0), y)), result);
    Algebra algebra = {.opcode = opcode, .scalar = scalar, .operands = (SymLane[]){a, b}, .count = 2};
    return under_algebra(step, &algebra, give_float(step, scalar, result));
}

/* The LangRef both orders the zeros of minnum and says that it may return either. It also makes a NaN that a
 * `select nnan` does not choose poison, as LLVM assumes only where it turns that select into minnum. */
static Term is_nan_by_signalling(FloatStep *step, Float x, Float y) {
    Encoder *e = step->e;
    Terms *t = e->terms;
    Term signals = has_flag(e, step->inst, FLAG_NNAN) ? term_bool(t, false) : step_takes_signalling_nan(step);
    if (!term_is_false(t, signals))
        signals = term_and(t, signals, step_choice(step, CHOICE_OF_VARIANT, signals));
    if (e->side == SIDE_TARGET && float_notes(e)->selects_without_nans)
        disputed_if(e, signals, "a signalling NaN that `select nnan` does not choose");
    if (e->side == SIDE_SOURCE && !has_flag(e, step->inst, FLAG_NSZ))
        disputed_if(e,
                    term_and(t, term_and(t, fp_is_zero(t, x), fp_is_zero(t, y)),
                             term_xor(t, fp_sign(t, x), fp_sign(t, y))),
                    "the order of two zeros in minnum or maxnum");
    return signals;
}

Term float_is_below(Terms *t, Float x, Float y) {
    return term_or(t, fp_less(t, x, y), term_and(t, fp_sign(t, x), term_not(t, fp_sign(t, y))));
}

SymLane float_extremum(FloatStep *step, Intrinsic which, const Type *scalar, SymLane a, SymLane b) {
    Terms *t = step->e->terms;
    Float x = take_float(step, scalar, a), y = take_float(step, scalar, b);
    if (y.bits.id < x.bits.id) {
        Float first = y;
        y = x;
        x = first;
    }
    bool is_minimum =
        which == INTRINSIC_MINNUM || which == INTRINSIC_MINIMUM || which == INTRINSIC_MINIMUMNUM;
    Term is_below = float_is_below(t, x, y);
    Float result = is_minimum ? fp_select(t, is_below, x, y) : fp_select(t, is_below, y, x);
    Term is_x_nan = fp_is_nan(t, x), is_y_nan = fp_is_nan(t, y), is_nan = term_bool(t, false);
    if (which == INTRINSIC_MINIMUM || which == INTRINSIC_MAXIMUM)
        is_nan = term_or(t, is_x_nan, is_y_nan);
    else if (!has_flag(step->e, step->inst, FLAG_NNAN))
        result = fp_select(t, is_x_nan, y, fp_select(t, is_y_nan, x, result));
    if (which == INTRINSIC_MINNUM || which == INTRINSIC_MAXNUM) is_nan = is_nan_by_signalling(step, x, y);
    step->may_absorb_nans = which != INTRINSIC_MINIMUM && which != INTRINSIC_MAXIMUM;
    return give_float(step, scalar, fp_select(t, is_nan, fp_nan(t, x.format), result));
}

static SymLane negate(FloatStep *step, const Type *scalar, SymLane a) {
    Algebra algebra = {.opcode = OP_FNEG, .scalar = scalar, .operands = &a, .count = 1};
    return under_algebra(step, &algebra, with_sign_changed(step, scalar, a, SIGN_FLIPPED, NO_TERM));
}

Term floats_compared(Terms *t, Predicate predicate, Float x, Float y) {
    uint32_t relations = predicate & ~(uint32_t)HOLDS_IF_UNORDERED;
    /* Of the three relations, two are the opposite of the third. */
    bool is_opposite = relations & (relations - 1);
    if (is_opposite) relations ^= HOLDS_IF_EQUAL | HOLDS_IF_GREATER | HOLDS_IF_LESS;
    Term holds = relations == HOLDS_IF_EQUAL     ? fp_equal(t, x, y)
                 : relations == HOLDS_IF_GREATER ? fp_less(t, y, x)
                 : relations == HOLDS_IF_LESS    ? fp_less(t, x, y)
                                                 : term_bool(t, false);
    return term_ite(t, term_or(t, fp_is_nan(t, x), fp_is_nan(t, y)),
                    term_bool(t, predicate & HOLDS_IF_UNORDERED), is_opposite ? term_not(t, holds) : holds);
}

static SymLane compare(FloatStep *step, const Type *scalar, SymLane a, SymLane b) {
    Float x = take_float(step, scalar, a), y = take_float(step, scalar, b);
    return give_bits(step, floats_compared(step->e->terms, step->inst->predicate, x, y));
}

static SymLane cast(FloatStep *step, const Type *from, const Type *to, SymLane a) {
    Encoder *e = step->e;
    Terms *t = e->terms;
    Opcode opcode = step->inst->opcode;
    if (!type_is_float(from)) {
        bool is_nonnegative = has_flag(e, step->inst, FLAG_NNEG);
        Term integer = take_bits(step, is_nonnegative ? poisoned_if(e, a, term_is_negative(t, a.bits)) : a);
        return give_float(step, to,
                          fp_of_integer(t, integer, opcode == OP_SITOFP || is_nonnegative, format_of(to)));
    }
    Float x = take_float(step, from, a);
    if (type_is_float(to)) return give_float(step, to, fp_convert(t, x, format_of(to)));
    bool is_signed = opcode == OP_FPTOSI;
    return poisoned_if(e, give_bits(step, fp_to_integer(t, x, to->width, is_signed)),
                       term_not(t, fp_fits_integer(t, x, to->width, is_signed)));
}

SymValue encode_float_instruction(Encoder *e, const Instruction *inst) {
    SymValue first = use_operand(e, inst, 0);
    return encode_float_operation(
        e, inst, (SymValue[]){first, inst->operands.count > 1 ? use_operand(e, inst, 1) : first});
}

SymValue encode_float_operation(Encoder *e, const Instruction *inst, const SymValue *operands) {
    SymValue result;
    if (encode_double_double(e, &(IntrinsicCall){.inst = inst, .arguments = operands}, inst->operands.count,
                             &result))
        return result;
    screen_rewriting_flags(e, inst);
    const Type *from = type_scalar(inst_operand(inst, 0)->type), *to = type_scalar(inst->value.type);
    result = new_value(e, scalars_of(e, inst->value.type).count);
    for (uint32_t i = 0; i < result.count; i++) {
        FloatStep step = step_new(e, inst, i);
        SymLane a = operands[0].lanes[i], b = operands[1].lanes[i];
        switch (op_info[inst->opcode].form) {
        case FORM_UNARY: result.lanes[i] = negate(&step, to, a); break;
        case FORM_COMPARE: result.lanes[i] = compare(&step, from, a, b); break;
        case FORM_CAST: result.lanes[i] = cast(&step, from, to, a); break;
        default: result.lanes[i] = float_binary(&step, inst->opcode, to, a, b);
        }
    }
    return result;
}

SymValue under_fast_math(Encoder *e, const Instruction *inst, SymValue value) {
    Flags flags = inst->flags & FLAGS_FAST_MATH;
    /* The attribute lets the source flip these zeros too, so for a proof neither side need do so. */
    if (!flags || (flags == FLAG_NSZ && inst->opcode == OP_PHI && float_notes(e)->ignores_signs_of_zeros))
        return value;
    screen_rewriting_flags(e, inst);
    Shape shape = scalars_of(e, inst->value.type);
    SymValue result = new_value(e, value.count);
    for (uint32_t i = 0; i < value.count; i++) {
        FloatStep step = step_new(e, inst, i);
        result.lanes[i] = with_sign_changed(&step, shape.scalars[i], value.lanes[i], SIGN_KEPT, NO_TERM);
    }
    return result;
}

SymLane float_rmw(Encoder *e, const Instruction *inst, const Type *scalar, SymLane old, SymLane operand) {
    static const Intrinsic extrema[RMW_COUNT] = {[RMW_FMAX] = INTRINSIC_MAXNUM,
                                                 [RMW_FMIN] = INTRINSIC_MINNUM,
                                                 [RMW_FMAXIMUM] = INTRINSIC_MAXIMUM,
                                                 [RMW_FMINIMUM] = INTRINSIC_MINIMUM};
    if (scalar->kind == TYPE_PPC_FP128) refuse(e, "this operation on ppc_fp128");
    FloatStep step = step_new(e, inst, 0);
    if (extrema[inst->rmw_operation])
        return float_extremum(&step, extrema[inst->rmw_operation], scalar, old, operand);
    return float_binary(&step, inst->rmw_operation == RMW_FADD ? OP_FADD : OP_FSUB, scalar, old, operand);
}
