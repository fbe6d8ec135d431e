/* semantics/encoder/library.c: when the library is modelled, and its functions of numbers alone. */
#include "semantics/encoder/library.h"

#include "semantics/encoder/float_step.h"

#define ERRORS_ARE_ALIKE "math functions that give the same result set errno alike"
#define POWERS_SET_NO_ERRNO "errno is not read after pow(x, 2), pow(x, -1), or a constant power with afn"

/* It does not depend on their order. */
static uint64_t hash_of_library_calls(const Function *function) {
    uint64_t sum = 0;
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            const Function *callee = inst->call ? as_function(call_callee(inst)) : NULL;
            if (callee && (is_transcendental(callee->intrinsic) || is_constrained_operation(callee) ||
                           library_call(function, inst, callee).function))
                sum += hash_bytes(callee->global.value.name.data, callee->global.value.name.size);
        }
    return sum;
}

bool library_calls_differ(Encoder *e) {
    Shared *shared = e->shared;
    const Function *const *pair = e->world->functions;
    if (!shared->has_compared_library_calls)
        shared->library_calls_differ =
            hash_of_library_calls(pair[SIDE_SOURCE]) != hash_of_library_calls(pair[SIDE_TARGET]);
    shared->has_compared_library_calls = true;
    return shared->library_calls_differ;
}

bool models_whole_library(Encoder *e) { return e->options->sweeps && library_calls_differ(e); }

void rest_on(Encoder *e, const char *assumption) {
    FOR_EACH (known, &e->encoding->assumptions)
        if (strcmp(*known, assumption) == 0) return;
    VEC_PUSH(e->arena, &e->encoding->assumptions, assumption);
}

/* The classes of llvm.is.fpclass. */
enum { CLASS_NAN = 0x3, CLASS_INFINITE = 0x204, CLASS_ZERO = 0x60, CLASS_SUBNORMAL = 0x90 };

static Term is_of_class(Encoder *e, const Type *type, SymLane lane, uint64_t mask) {
    return type_is_float(type) ? is_of_float_class(e, type, usually(e, lane).bits, mask)
                               : term_bool(e->terms, false);
}

/* C reports an error only with a result that is a new NaN or infinity, or has lost its magnitude. */
static Term may_be_an_error(Encoder *e, const Call *call, SymLane result, bool may_underflow) {
    Terms *t = e->terms;
    const Instruction *inst = call->inst;
    if (!type_is_float(inst->value.type)) return term_bool(t, true);
    Term had_nan = term_bool(t, false), had_infinity = had_nan, was_small = had_nan;
    for (uint32_t i = 0; i < inst->call->argument_count; i++) {
        const Type *type = inst_operand(inst, i)->type;
        had_nan = term_or(t, had_nan, is_of_class(e, type, call->values[i].lanes[0], CLASS_NAN));
        had_infinity =
            term_or(t, had_infinity, is_of_class(e, type, call->values[i].lanes[0], CLASS_INFINITE));
    }
    /* What an infinity or a first operand of zero makes small is exact. */
    Term had_zero = is_of_class(e, inst_operand(inst, 0)->type, call->values[0].lanes[0], CLASS_ZERO);
    if (may_underflow)
        was_small = term_and(t, is_of_class(e, inst->value.type, result, CLASS_ZERO | CLASS_SUBNORMAL),
                             term_not(t, term_or(t, had_infinity, had_zero)));
    Term is_exact = term_eq(t, usually(e, result).bits, usually(e, call->values[0].lanes[0]).bits);
    if (call->library.intrinsic >= INTRINSIC_EXP && call->library.intrinsic <= INTRINSIC_EXP10)
        is_exact = term_bool(t, false);
    /* What the flags make poison is no error. The result's own poison may differ under `reassoc`. */
    Term errs = term_and(t, was_small, term_not(t, is_exact));
    if (!has_flag(e, inst, FLAG_NNAN))
        errs = term_or(
            t, errs, term_and(t, is_of_class(e, inst->value.type, result, CLASS_NAN), term_not(t, had_nan)));
    if (!has_flag(e, inst, FLAG_NINF))
        errs = term_or(
            t, errs,
            term_and(t, is_of_class(e, inst->value.type, result, CLASS_INFINITE), term_not(t, had_infinity)));
    for (uint32_t i = 0; i < inst->call->argument_count; i++)
        errs = term_and(t, errs, term_not(t, usually(e, call->values[i].lanes[0]).poison));
    return errs;
}

/* LLVM turns these into arithmetic, though they can overflow. */
static bool is_plain_power(Encoder *e, const Call *call) {
    Terms *t = e->terms;
    if (call->library.intrinsic != INTRINSIC_POW || call->inst->value.type->kind == TYPE_PPC_FP128)
        return false;
    if (call->inst->flags & FLAG_AFN && e->side == SIDE_SOURCE &&
        term_is_constant(t, call->values[1].lanes[0].bits, NULL))
        return true;
    Float y = float_of_bits(e, call->inst->value.type, call->values[1].lanes[0].bits);
    return term_same(y.bits, fp_power_of_two(t, y.format, 1).bits) ||
           term_same(y.bits, fp_negated(t, fp_power_of_two(t, y.format, 0)).bits);
}

static bool is_exponential(Intrinsic intrinsic) {
    return intrinsic == INTRINSIC_POW || intrinsic == INTRINSIC_EXP2 || intrinsic == INTRINSIC_EXP10 ||
           intrinsic == INTRINSIC_LDEXP || intrinsic == INTRINSIC_SQRT;
}

/* The event shows only the class of the result, so that one function can stand for another. */
static void make_anonymous(Encoder *e, const Call *call, SymCall *report, SymLane result) {
    report->signature = STR("a math error");
    report->callee = (SymLane){0};
    report->arguments.count = report->returned = 0;
    report->result_type = NULL;
    Term is_nan = is_of_class(e, call->inst->value.type, result, CLASS_NAN);
    add_argument(e, report, &call->inst->value,
                 single_lane(e, (SymLane){is_nan, term_bool(e->terms, false), NO_TERM}), 0);
    rest_on(e, ERRORS_ARE_ALIKE);
}

void report_math_error(Encoder *e, const Call *call, SymLane result, bool may_underflow) {
    if (!(promised_memory(e, &call->whole) & memory_everywhere(ACCESS_WRITE))) return;
    Term errs = may_be_an_error(e, call, result, may_underflow);
    if (term_is_false(e->terms, errs)) return;
    if (library_calls_differ(e) && is_plain_power(e, call)) {
        rest_on(e, POWERS_SET_NO_ERRNO);
        return;
    }
    SymCall *report = describe_call(e, call);
    report->is_made_by_the_model = true;
    if (is_exponential(call->library.intrinsic) && library_calls_differ(e))
        make_anonymous(e, call, report, result);
    if (is_symmetric(call->library.intrinsic) && call->inst->value.type->kind != TYPE_PPC_FP128) {
        SymLane lane = call->values[0].lanes[0];
        lane.bits = term_extract(e->terms, lane.bits, 0, term_width(e->terms, lane.bits) - 1);
        report->arguments.items[0].value = single_lane(e, lane);
    }
    make_call_if(e, report, errs);
}

static bool can_underflow(Intrinsic intrinsic) {
    return intrinsic != INTRINSIC_SQRT && intrinsic != INTRINSIC_ACOS && intrinsic != INTRINSIC_COS &&
           intrinsic != INTRINSIC_COSH && (intrinsic < INTRINSIC_LOG || intrinsic > INTRINSIC_LOG10);
}

static bool encode_math(Encoder *e, const Call *call, SymValue *result) {
    const Instruction *inst = call->inst;
    if (call->library.has_nsz) {
        Instruction *flagged = arena_copy(e->arena, inst, 1, sizeof *inst);
        flagged->flags |= FLAG_NSZ;
        inst = flagged;
    }
    if (!encode_float_intrinsic(e, &(IntrinsicCall){inst, call->library.intrinsic, call->values}, result))
        return false;
    if (call->library.has_nsz && inst->value.type->kind != TYPE_PPC_FP128)
        disputed_if(e, is_of_class(e, inst->value.type, result->lanes[0], CLASS_ZERO),
                    "the sign of the zero that fmin or fmax gives");
    if (call->library.may_set_errno)
        report_math_error(e, call, result->lanes[0], can_underflow(call->library.intrinsic));
    return true;
}

bool encode_arithmetic_call(Encoder *e, const Call *call, SymValue *result) {
    Terms *t = e->terms;
    LibraryFunction function = call->library.function;
    if (function == LIBRARY_MATH) return encode_math(e, call, result);
    if (function < LIBRARY_ABS)
        return encode_other_math(e, call, result) || encode_constrained_call(e, call, result);
    SymLane lane = call->values[0].lanes[0];
    Term x = lane.bits;
    uint32_t width = term_width(t, x);
    switch (function) {
    case LIBRARY_ABS:
        lane = poisoned_if(e, lane, term_eq(t, x, term_constant(t, bits_signed_min(e->arena, width))));
        x = term_ite(t, term_is_negative(t, x), term_neg(t, x), x);
        break;
    case LIBRARY_FFS:
        x = term_ite(t, term_is_zero(t, x), x, term_add(t, term_trailing_zeros(t, x), term_u64(t, width, 1)));
        break;
    case LIBRARY_ISDIGIT:
        x = term_ult(t, term_sub(t, x, term_u64(t, width, '0')), term_u64(t, width, 10));
        break;
    case LIBRARY_ISASCII: x = term_ult(t, x, term_u64(t, width, 128)); break;
    default: x = term_and(t, x, term_u64(t, width, 127)); break;
    }
    lane.bits = term_zext(t, x, call->inst->value.type->width);
    *result = single_lane(e, lane);
    return true;
}
