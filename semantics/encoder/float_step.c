#include "semantics/encoder/float_step.h"

#include <assert.h>

typedef enum { FOR_OUTPUT, FOR_INPUT } Direction;

typedef struct {
    Term flushes, keeps_sign;
} DenormalMode;

FloatStep step_new(Encoder *e, const Instruction *inst, uint32_t lane) {
    return (FloatStep){.e = e,
                       .inst = inst,
                       .lane = lane,
                       .poison = term_bool(e->terms, false),
                       .poison_of_operands = term_bool(e->terms, false)};
}

static DenormalMode denormal_mode(const FloatStep *step, const Type *scalar, Direction direction) {
    Terms *t = step->e->terms;
    const AttrSet *attrs = &step->inst->block->function->global.attrs;
    const Attr *own =
        scalar->kind == TYPE_FLOAT ? attrs_find_string(attrs, STR("denormal-fp-math-f32")) : NULL;
    const Attr *attr = own ? own : attrs_find_string(attrs, STR("denormal-fp-math"));
    Str mode = attr ? attr->value : STR("");
    const char *comma = mode.size ? memchr(mode.data, ',', mode.size) : NULL;
    if (comma) {
        size_t first = (size_t)(comma - mode.data);
        mode = direction == FOR_INPUT && first + 1 < mode.size ? str_after(mode, first + 1)
                                                               : (Str){mode.data, first};
    }
    bool keeps_sign = str_equal(mode, STR("preserve-sign"));
    bool flushes = keeps_sign || str_equal(mode, STR("positive-zero"));
    if (flushes || !mode.size || str_equal(mode, STR("ieee")))
        return (DenormalMode){term_bool(t, flushes), term_bool(t, keeps_sign)};
    if (!str_equal(mode, STR("dynamic"))) refuse(step->e, "the denormal mode \"%.*s\"", STR_ARG(mode));
    drop_promise(step->e, "the dynamic denormal mode");
    Term which = term_u64(t, 2, 2 * direction + (own != NULL));
    Term state = term_apply(t, term_shared_symbol(t, "denormal.mode", 0, 2), &which, 1);
    return (DenormalMode){term_extract(t, state, 0, 1), term_extract(t, state, 1, 1)};
}

static Float flushed(Terms *t, Float number, DenormalMode mode) {
    if (term_is_false(t, mode.flushes)) return number;
    Float zero = fp_with_sign(t, fp_zero(t, number.format), term_and(t, mode.keeps_sign, fp_sign(t, number)));
    return fp_select(t, term_and(t, mode.flushes, fp_is_subnormal(t, number)), zero, number);
}

static void heed_flags(FloatStep *step, Float number) {
    Terms *t = step->e->terms;
    Term breaks = has_flag(step->e, step->inst, FLAG_NNAN) ? fp_is_nan(t, number) : term_bool(t, false);
    if (has_flag(step->e, step->inst, FLAG_NINF)) breaks = term_or(t, breaks, fp_is_infinite(t, number));
    step->poison = term_or(t, step->poison, breaks);
}

Term take_bits(FloatStep *step, SymLane lane) {
    step->poison = term_or(step->e->terms, step->poison, lane.poison);
    step->poison_of_operands = term_or(step->e->terms, step->poison_of_operands, lane.poison);
    step->is_open |= term_marks(step->e->terms, lane.bits) & MARK_OPEN;
    return lane.bits;
}

Float take_float(FloatStep *step, const Type *scalar, SymLane lane) {
    Terms *t = step->e->terms;
    Float taken = float_of_bits(step->e, scalar, take_bits(step, lane)), number = fp_without_nan(t, taken);
    assert(step->taken_count < MAX_OPERANDS);
    step->taken[step->taken_count++] = taken;
    heed_flags(step, number);
    return flushed(t, number, denormal_mode(step, scalar, FOR_INPUT));
}

/* The sign that `nsz` may give a zero in place of `sign`. A shared choice sets the sign, so that it does
 * not matter how often it is made. */
static Term either_sign(FloatStep *step, Float number, Term sign, FloatChoice choice) {
    Terms *t = step->e->terms;
    Term is_zero = has_flag(step->e, step->inst, FLAG_NSZ) ? fp_is_zero(t, number) : term_bool(t, false);
    if (term_is_false(t, is_zero)) return sign;
    Term chosen = step_choice(step, choice, fp_magnitude(t, number));
    Term applies = term_and(t, is_zero, chosen);
    if (!step->e->options->sweeps) return term_xor(t, sign, applies);
    return term_ite(t, applies, step_choice(step, CHOICE_OF_SHARED_SIGN + choice, fp_magnitude(t, number)),
                    sign);
}

Float with_either_zero(FloatStep *step, Float number, FloatChoice choice) {
    Terms *t = step->e->terms;
    Term own = fp_sign(t, number), sign = either_sign(step, number, own, choice);
    return term_same(sign, own) ? number : fp_with_sign(t, number, sign);
}

static Float maybe_flushed(FloatStep *step, const Type *scalar, Float number) {
    Terms *t = step->e->terms;
    DenormalMode mode = denormal_mode(step, scalar, FOR_OUTPUT);
    if (!term_is_false(t, mode.flushes) && !step->is_canonical) {
        if (!step->flush.id) step->flush = step_choice(step, CHOICE_OF_FLUSH, number.bits);
        mode.flushes = term_and(t, mode.flushes, step->flush);
    }
    return flushed(t, number, mode);
}

Float passed_on(FloatStep *step, const Type *scalar, Float number) {
    return flushed(step->e->terms, maybe_flushed(step, scalar, number),
                   denormal_mode(step, scalar, FOR_INPUT));
}

SymLane give_bits(const FloatStep *step, Term bits) {
    return (SymLane){.bits = bits, .poison = step->poison};
}

/* A shared NaN is one choice for all that it reaches, so in a sweep it counts if it could have signalled. */
static Term may_signal(const FloatStep *step, Float operand) {
    Terms *t = step->e->terms;
    if (!step->e->options->sweeps) return is_signalling(t, operand);
    Payloads payloads = {.format = operand.format};
    fp_add_payloads(t, &payloads, term_bool(t, true), operand);
    Term any = term_bool(t, false);
    for (uint32_t i = 0; i < payloads.count; i++) any = term_or(t, any, payloads.items[i].may_signal);
    return term_and(t, any, fp_is_nan(t, fp_without_nan(t, operand)));
}

Term step_takes_signalling_nan(const FloatStep *step) {
    Terms *t = step->e->terms;
    Term any = term_bool(t, false);
    for (uint32_t i = 0; i < step->taken_count; i++) any = term_or(t, any, may_signal(step, step->taken[i]));
    return any;
}

/* One fixed NaN cannot follow an operand that is undef, as `x * 1` must to be refined by `x`. So the source
 * may also choose to pass such an operand on as it is. */
static Float or_open_operand(FloatStep *step, Float nan) {
    Terms *t = step->e->terms;
    if (step->e->side != SIDE_SOURCE || step->is_canonical || chooses_on_each_use(step)) return nan;
    for (uint32_t i = 0; i < step->taken_count; i++) {
        Float operand = step->taken[i];
        if (!(term_marks(t, operand.bits) & MARK_OPEN) || operand.format.precision != nan.format.precision)
            continue;
        Term is_nan = fp_is_nan(t, fp_without_nan(t, operand));
        nan = fp_select(t, term_and(t, is_nan, step_choice(step, CHOICE_OF_VARIANT, operand.bits)), operand,
                        nan);
    }
    return nan;
}

/* A NaN is picked from all the payloads that reach it through math operations, so that no choice on the way
 * matters. A run of the interpreter makes those choices too, and there they must carry the payload along. */
static Float chosen_nan(FloatStep *step, const Type *scalar, Float number, Term is_nan) {
    Encoder *e = step->e;
    Terms *t = e->terms;
    Payloads far = {.format = format_of(scalar)}, near = far;
    bool is_replayed = e->side == SIDE_TARGET && !e->options->sweeps;
    Term condition = step->may_absorb_nans ? is_nan : term_bool(t, true);
    for (uint32_t i = 0; i < step->taken_count; i++) {
        fp_add_payloads(t, &far, condition, step->taken[i]);
        if (is_replayed) fp_add_own_payload(t, &near, condition, step->taken[i]);
    }
    for (uint32_t i = 0; step->is_canonical && i < MOST_PAYLOADS; i++)
        far.items[i].may_signal = near.items[i].may_signal = term_bool(t, false);
    Float preferred = fp_nan(t, far.format);
    Term choice =
        step_choice_of(step, CHOICE_OF_NAN, bits_of_float(e, scalar, preferred), fp_magnitude(t, number));
    Float wanted = float_ignoring_integer_bit(t, scalar, choice), nan = fp_picked_nan(t, &far, wanted);
    /* A shared NaN follows the number's sign, so that it does not matter where a negation stands. */
    if (e->options->sweeps) return fp_with_sign(t, nan, term_xor(t, fp_sign(t, nan), fp_sign(t, number)));
    if (e->side == SIDE_SOURCE) return or_open_operand(step, nan);
    Term is_as_run = term_and(t, term_eq(t, bits_of_float(e, scalar, nan), choice),
                              term_eq(t, nan.bits, fp_picked_nan(t, &near, wanted).bits));
    is_as_run = term_or(t, is_as_run, term_eq(t, nan.bits, preferred.bits));
    e->world->replayable = term_and(t, e->world->replayable, term_implies(t, is_nan, is_as_run));
    return nan;
}

SymLane give_float(FloatStep *step, const Type *scalar, Float number) {
    Terms *t = step->e->terms;
    heed_flags(step, number);
    number = with_either_zero(step, maybe_flushed(step, scalar, number), CHOICE_OF_RESULT_SIGN);
    Term is_nan = has_flag(step->e, step->inst, FLAG_NNAN) ? term_bool(t, false) : fp_is_nan(t, number);
    if (!term_is_false(t, is_nan))
        number = fp_with_nan(t, number, chosen_nan(step, scalar, number, is_nan).bits);
    return give_bits(step, bits_of_float(step->e, scalar, number));
}

static Term changed(Terms *t, Term bits, SignChange change, Term sign) {
    return change == SIGN_GIVEN
               ? sign
               : term_xor(t, term_is_negative(t, bits), term_bool(t, change == SIGN_FLIPPED));
}

/* The number whose bits an operation takes, under its flags. It has no bits if there are no flags. */
static Float take_flagged(FloatStep *step, const Type *scalar, SymLane lane) {
    take_bits(step, lane);
    if (!(step->inst->flags & FLAGS_FAST_MATH)) return (Float){0};
    if (scalar->kind == TYPE_PPC_FP128) refuse(step->e, "this operation on ppc_fp128");
    Float number = fp_without_nan(step->e->terms, float_of_bits(step->e, scalar, lane.bits));
    heed_flags(step, number);
    return number;
}

Term take_sign(FloatStep *step, const Type *scalar, SymLane lane) {
    Float number = take_flagged(step, scalar, lane);
    return either_sign(step, number, term_is_negative(step->e->terms, lane.bits), CHOICE_OF_OPERAND_SIGN);
}

/* The number and its NaN change alike, and stay apart. */
static Float resigned(Terms *t, Float a, SignChange change, Term sign, uint32_t depth) {
    Float number = fp_without_nan(t, a), nan = fp_if_nan(t, a);
    TermNode node = term_node(t, a.bits);
    if (term_same(number.bits, a.bits)) return fp_with_sign(t, a, changed(t, a.bits, change, sign));
    if (node.kind == TERM_ITE && depth)
        return fp_select(t, node.operands[0],
                         resigned(t, (Float){a.format, node.operands[1]}, change, sign, depth - 1),
                         resigned(t, (Float){a.format, node.operands[2]}, change, sign, depth - 1));
    return fp_with_nan(t, fp_with_sign(t, number, changed(t, number.bits, change, sign)),
                       fp_with_sign(t, nan, changed(t, nan.bits, change, sign)).bits);
}

SymLane with_sign_changed(FloatStep *step, const Type *scalar, SymLane lane, SignChange change, Term sign) {
    enum { DEEPEST_CHOICE = 3 };
    Terms *t = step->e->terms;
    Float taken = take_flagged(step, scalar, lane);
    if (scalar->kind == TYPE_X86_FP80) {
        sign = either_sign(step, taken, changed(t, lane.bits, change, sign), CHOICE_OF_RESULT_SIGN);
        return give_bits(step, term_concat(t, sign, term_extract(t, lane.bits, 0, scalar->width - 1)));
    }
    Float a = has_flag(step->e, step->inst, FLAG_NNAN) ? taken : (Float){format_of(scalar), lane.bits};
    if (change != SIGN_KEPT) a = resigned(t, a, change, sign, DEEPEST_CHOICE);
    if (!has_flag(step->e, step->inst, FLAG_NSZ)) return give_bits(step, a.bits);
    Float number = fp_without_nan(t, a), result = with_either_zero(step, number, CHOICE_OF_RESULT_SIGN);
    return give_bits(
        step, (term_same(number.bits, a.bits) ? result : fp_with_nan(t, result, fp_if_nan(t, a).bits)).bits);
}
