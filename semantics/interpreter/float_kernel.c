#include "semantics/interpreter/float_kernel.h"

#include "semantics/interpreter/float_host.h"
#include "semantics/interpreter/machine.h"

/* Scaling by more gives zero or infinity in every format. */
enum { LARGEST_SCALE = 1 << 20 };

static Real operand(const FloatStep *step, uint32_t index) {
    return real_of_float(step->arena, step->from, step->in[index]);
}

static Lane rounded(const FloatStep *step, Real x) {
    /* Under nnan it is poison whichever NaN it is. */
    if (x.kind == REAL_NAN && !(step->inst->flags & FLAG_NNAN)) return lane_of(step_nan(step, false));
    return lane_of(step_flush(step, real_round(step->arena, step->to, x), false));
}

static Real real_subtract(Arena *arena, Real x, Real y) {
    y.is_negative = !y.is_negative;
    return real_add(arena, x, y);
}

static Lane kernel_binary(const FloatStep *step, const FloatRow *row) {
    Bits second = step->in[1];
    if (row->binary == real_divide) second = step_loosen_sign(step, FLOAT_CHOICE_OPERAND_SIGN, second);
    return rounded(
        step, row->binary(step->arena, operand(step, 0), real_of_float(step->arena, step->from, second)));
}

static Lane kernel_square_root(const FloatStep *step, const FloatRow *row) {
    (void)row;
    return rounded(step, real_square_root(step->arena, operand(step, 0)));
}

static Lane kernel_fused(const FloatStep *step, const FloatRow *row) {
    (void)row;
    Real product = real_multiply(step->arena, operand(step, 0), operand(step, 1));
    return rounded(step, real_add(step->arena, product, operand(step, 2)));
}

static Lane kernel_maybe_fused(const FloatStep *step, const FloatRow *row) {
    if (step_chooses(step, FLOAT_CHOICE_VARIANT)) return kernel_fused(step, row);
    Arena *arena = step->arena;
    Bits product = real_round(arena, step->to, real_multiply(arena, operand(step, 0), operand(step, 1)));
    product = step_read(step, step_flush(step, product, false));
    return rounded(step, real_add(arena, real_of_float(arena, step->to, product), operand(step, 2)));
}

static Lane kernel_extreme(const FloatStep *step, const FloatRow *row) {
    Real x[] = {operand(step, 0), operand(step, 1)};
    Order order = real_compare(step->arena, x[0], x[1]);
    if (order == ORDER_EQUAL) order = x[0].is_negative ? ORDER_LESS : ORDER_GREATER;
    if (order != ORDER_NONE) return rounded(step, x[(order == ORDER_LESS) == row->is_maximum]);
    uint32_t nan = x[0].kind == REAL_NAN ? 0 : 1, class = float_class(step->from, step->in[nan]);
    bool gives_way = class & row->ignored_nans;
    if (class & row->nans_maybe_ignored && x[1 - nan].kind != REAL_NAN)
        gives_way = !step_chooses(step, FLOAT_CHOICE_VARIANT);
    return rounded(step, x[gives_way ? 1 - nan : nan]);
}

static Lane kernel_integral(const FloatStep *step, const FloatRow *row) {
    return rounded(step, real_integral(step->arena, operand(step, 0), row->rounding));
}

static Lane kernel_convert(const FloatStep *step, const FloatRow *row) {
    (void)row;
    return rounded(step, operand(step, 0));
}

static Lane kernel_canonicalize(const FloatStep *step, const FloatRow *row) {
    (void)row;
    if (operand(step, 0).kind == REAL_NAN) return lane_of(step_nan(step, true));
    return lane_of(step_flush(step, step->in[0], true));
}

static Lane kernel_from_integer(const FloatStep *step, const FloatRow *row) {
    if (step->inst->flags & FLAG_NNEG && bits_is_negative(step->in[0]))
        return use_poison(step->use, FLAG_NNEG, "%s is negative", use_operand_name(step->use, 0));
    return rounded(step, real_of_integer(step->arena, step->in[0], row->is_signed));
}

static bool to_integer(const FloatStep *step, const FloatRow *row, Bits *result) {
    Real x = real_integral(step->arena, operand(step, 0), row->rounding);
    return real_to_integer(step->arena, x, step->width, row->is_signed, result);
}

static Lane unspecified_integer(const FloatStep *step) {
    return lane_of(step_choose(step, FLOAT_CHOICE_VALUE, bits_from_u64(step->arena, step->width, 0)));
}

static Lane kernel_to_integer(const FloatStep *step, const FloatRow *row) {
    Bits result;
    if (to_integer(step, row, &result)) return lane_of(result);
    return use_poison(step->use, NO_FLAG, "%s does not fit %s i%u", use_operand_name(step->use, 0),
                      row->is_signed ? "a signed" : "an unsigned", step->width);
}

static Lane kernel_to_any_integer(const FloatStep *step, const FloatRow *row) {
    Bits result;
    return to_integer(step, row, &result) ? lane_of(result) : unspecified_integer(step);
}

static Lane kernel_to_clamped_integer(const FloatStep *step, const FloatRow *row) {
    Bits result;
    Real x = operand(step, 0);
    if (to_integer(step, row, &result) || x.kind == REAL_NAN) return lane_of(result);
    if (!row->is_signed) return lane_of(bits_from_i64(step->arena, step->width, x.is_negative ? 0 : -1));
    return lane_of((x.is_negative ? bits_signed_min : bits_signed_max)(step->arena, step->width));
}

static Lane kernel_scale(const FloatStep *step, const FloatRow *row) {
    (void)row;
    Real x = operand(step, 0), scale = real_of_integer(step->arena, step->in[1], true);
    uint64_t amount = bits_clamped(scale.significand);
    x.exponent += (scale.is_negative ? -1 : 1) * (int64_t)(amount < LARGEST_SCALE ? amount : LARGEST_SCALE);
    return rounded(step, x);
}

/* The fraction or the exponent, by the type of the lane. */
static Lane kernel_split(const FloatStep *step, const FloatRow *row) {
    (void)row;
    Real x = operand(step, 0);
    int64_t exponent = x.kind == REAL_FINITE ? real_magnitude(x) : 0;
    x.exponent -= exponent;
    if (step->to) return rounded(step, x);
    return x.kind >= REAL_INFINITE ? unspecified_integer(step)
                                   : lane_of(bits_from_i64(step->arena, step->width, exponent));
}

static Lane kernel_transcendental(const FloatStep *step, const FloatRow *row) {
    Machine *m = step->use->m;
    Real in[2] = {operand(step, 0)}, result = {0};
    uint32_t count = step->use->recipe->operand_count;
    if (count == 2)
        in[1] = step->float_count == 2 ? operand(step, 1) : real_of_integer(step->arena, step->in[1], true);
    m->run.estimate = "the value of a transcendental function";
    if (!host_function(step->arena, row->host_name, step->to, in, count, &result))
        unsupported(m, "%s without the host's math library", row->host_name);
    return rounded(step, result);
}

static Lane kernel_compare(const FloatStep *step, const FloatRow *row) {
    (void)row;
    return lane_of_bool((uint32_t)step->inst->predicate &
                        real_compare(step->arena, operand(step, 0), operand(step, 1)));
}

static Lane kernel_is_of_class(const FloatStep *step, const FloatRow *row) {
    (void)row;
    return lane_of_bool(step_class(step, step->from, step->in[0]) & step->in[1].word);
}

static Lane kernel_keep(const FloatStep *step, const FloatRow *row) {
    (void)row;
    return lane_of(step->in[0]);
}

static Lane kernel_negate(const FloatStep *step, const FloatRow *row) {
    (void)row;
    return lane_of(float_with_sign(step->arena, step->in[0], !bits_is_negative(step->in[0])));
}

/* Without a second operand, the sign is positive. */
static Lane kernel_copy_sign(const FloatStep *step, const FloatRow *row) {
    (void)row;
    bool is_negative = step->float_count == 2 &&
                       bits_is_negative(step_loosen_sign(step, FLOAT_CHOICE_OPERAND_SIGN, step->in[1]));
    return lane_of(float_with_sign(step->arena, step->in[0], is_negative));
}

static const FloatRow instruction_rows[OP_COUNT] = {
    [OP_FNEG] = {kernel_negate, .keeps_bits = true},
    [OP_FADD] = {kernel_binary, .binary = real_add},
    [OP_FSUB] = {kernel_binary, .binary = real_subtract},
    [OP_FMUL] = {kernel_binary, .binary = real_multiply},
    [OP_FDIV] = {kernel_binary, .binary = real_divide},
    [OP_FREM] = {kernel_binary, .binary = real_remainder},
    [OP_FPTRUNC] = {.kernel = kernel_convert},
    [OP_FPEXT] = {.kernel = kernel_convert},
    [OP_FPTOUI] = {kernel_to_integer, .rounding = ROUND_TO_ZERO},
    [OP_FPTOSI] = {kernel_to_integer, .rounding = ROUND_TO_ZERO, .is_signed = true},
    [OP_UITOFP] = {.kernel = kernel_from_integer},
    [OP_SITOFP] = {kernel_from_integer, .is_signed = true},
    [OP_FCMP] = {.kernel = kernel_compare},
};

#define LIKE_MINNUM kernel_extreme, .ignored_nans = CLASS_QUIET, .nans_maybe_ignored = CLASS_SIGNALLING
#define HOST(name) \
    { kernel_transcendental, .host_name = (name) }
static const FloatRow intrinsic_rows[INTRINSIC_COUNT] = {
    [INTRINSIC_FABS] = {kernel_copy_sign, .keeps_bits = true},
    [INTRINSIC_COPYSIGN] = {kernel_copy_sign, .keeps_bits = true},
    [INTRINSIC_IS_FPCLASS] = {kernel_is_of_class, .keeps_bits = true},
    [INTRINSIC_ARITHMETIC_FENCE] = {kernel_keep, .keeps_bits = true},
    [INTRINSIC_CANONICALIZE] = {.kernel = kernel_canonicalize},
    [INTRINSIC_SQRT] = {.kernel = kernel_square_root},
    [INTRINSIC_FMA] = {.kernel = kernel_fused},
    [INTRINSIC_FMULADD] = {.kernel = kernel_maybe_fused},
    [INTRINSIC_MINNUM] = {LIKE_MINNUM},
    [INTRINSIC_MAXNUM] = {LIKE_MINNUM, .is_maximum = true},
    [INTRINSIC_MINIMUM] = {.kernel = kernel_extreme},
    [INTRINSIC_MAXIMUM] = {kernel_extreme, .is_maximum = true},
    [INTRINSIC_MINIMUMNUM] = {kernel_extreme, .ignored_nans = CLASS_NAN},
    [INTRINSIC_MAXIMUMNUM] = {kernel_extreme, .ignored_nans = CLASS_NAN, .is_maximum = true},
    [INTRINSIC_FLOOR] = {kernel_integral, .rounding = ROUND_DOWN},
    [INTRINSIC_CEIL] = {kernel_integral, .rounding = ROUND_UP},
    [INTRINSIC_FTRUNC] = {kernel_integral, .rounding = ROUND_TO_ZERO},
    [INTRINSIC_RINT] = {kernel_integral, .rounding = ROUND_TIES_EVEN},
    [INTRINSIC_NEARBYINT] = {kernel_integral, .rounding = ROUND_TIES_EVEN},
    [INTRINSIC_ROUND] = {kernel_integral, .rounding = ROUND_TIES_AWAY},
    [INTRINSIC_ROUNDEVEN] = {kernel_integral, .rounding = ROUND_TIES_EVEN},
    [INTRINSIC_LROUND] = {kernel_to_any_integer, .rounding = ROUND_TIES_AWAY, .is_signed = true},
    [INTRINSIC_LLROUND] = {kernel_to_any_integer, .rounding = ROUND_TIES_AWAY, .is_signed = true},
    [INTRINSIC_LRINT] = {kernel_to_any_integer, .rounding = ROUND_TIES_EVEN, .is_signed = true},
    [INTRINSIC_LLRINT] = {kernel_to_any_integer, .rounding = ROUND_TIES_EVEN, .is_signed = true},
    [INTRINSIC_FPTOSI_SAT] = {kernel_to_clamped_integer, .rounding = ROUND_TO_ZERO, .is_signed = true},
    [INTRINSIC_FPTOUI_SAT] = {kernel_to_clamped_integer, .rounding = ROUND_TO_ZERO},
    [INTRINSIC_LDEXP] = {.kernel = kernel_scale},
    [INTRINSIC_FREXP] = {.kernel = kernel_split},
    [INTRINSIC_POWI] = HOST("pow"),
    [INTRINSIC_POW] = HOST("pow"),
    [INTRINSIC_SIN] = HOST("sin"),
    [INTRINSIC_COS] = HOST("cos"),
    [INTRINSIC_TAN] = HOST("tan"),
    [INTRINSIC_ASIN] = HOST("asin"),
    [INTRINSIC_ACOS] = HOST("acos"),
    [INTRINSIC_ATAN] = HOST("atan"),
    [INTRINSIC_ATAN2] = HOST("atan2"),
    [INTRINSIC_SINH] = HOST("sinh"),
    [INTRINSIC_COSH] = HOST("cosh"),
    [INTRINSIC_TANH] = HOST("tanh"),
    [INTRINSIC_EXP] = HOST("exp"),
    [INTRINSIC_EXP2] = HOST("exp2"),
    [INTRINSIC_EXP10] = HOST("exp10"),
    [INTRINSIC_LOG] = HOST("log"),
    [INTRINSIC_LOG2] = HOST("log2"),
    [INTRINSIC_LOG10] = HOST("log10"),
    [INTRINSIC_REDUCE_FADD] = {kernel_binary, .binary = real_add, .reduces = true},
    [INTRINSIC_REDUCE_FMUL] = {kernel_binary, .binary = real_multiply, .reduces = true},
    [INTRINSIC_REDUCE_FMAX] = {LIKE_MINNUM, .is_maximum = true, .reduces = true},
    [INTRINSIC_REDUCE_FMIN] = {LIKE_MINNUM, .reduces = true},
    [INTRINSIC_REDUCE_FMAXIMUM] = {kernel_extreme, .is_maximum = true, .reduces = true},
    [INTRINSIC_REDUCE_FMINIMUM] = {kernel_extreme, .reduces = true},
};
#undef LIKE_MINNUM
#undef HOST

const FloatRow *float_row_of_intrinsic(Intrinsic intrinsic) {
    return intrinsic_rows[intrinsic].kernel ? &intrinsic_rows[intrinsic] : NULL;
}

const FloatRow *float_row_of_instruction(const Instruction *inst) {
    static const FloatRow *const update_rows[RMW_COUNT] = {
        [RMW_FADD] = &instruction_rows[OP_FADD],
        [RMW_FSUB] = &instruction_rows[OP_FSUB],
        [RMW_FMAX] = &intrinsic_rows[INTRINSIC_MAXNUM],
        [RMW_FMIN] = &intrinsic_rows[INTRINSIC_MINNUM],
        [RMW_FMAXIMUM] = &intrinsic_rows[INTRINSIC_MAXIMUM],
        [RMW_FMINIMUM] = &intrinsic_rows[INTRINSIC_MINIMUM]};
    if (inst->opcode == OP_ATOMICRMW) return update_rows[inst->rmw_operation];
    return instruction_rows[inst->opcode].kernel ? &instruction_rows[inst->opcode] : NULL;
}
