/* semantics/encoder/library.c: the library functions that compute on their arguments alone. */
#include "semantics/encoder/call.h"
#include "semantics/encoder/float.h"

/* The classes of llvm.is.fpclass. */
enum { CLASS_NAN = 0x3, CLASS_INFINITE = 0x204, CLASS_ZERO = 0x60, CLASS_SUBNORMAL = 0x90 };

static Term is_of_class(Encoder *e, const Type *type, SymLane lane, uint64_t mask) {
    return type_is_float(type) ? is_of_float_class(e, type, usually(e, lane).bits, mask)
                               : term_bool(e->terms, false);
}

/* C reports an error only with a result that is a new NaN or infinity, or has lost its magnitude. */
static Term may_be_an_error(Encoder *e, const Call *call, SymLane result) {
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
    Intrinsic intrinsic = call->library.intrinsic;
    if (intrinsic != INTRINSIC_SQRT)
        was_small = is_of_class(e, inst->value.type, result, CLASS_ZERO | CLASS_SUBNORMAL);
    Term is_exact = term_eq(t, usually(e, result).bits, usually(e, call->values[0].lanes[0]).bits);
    Term errs = term_and(t, is_of_class(e, inst->value.type, result, CLASS_NAN), term_not(t, had_nan));
    errs = term_or(
        t, errs,
        term_and(t, is_of_class(e, inst->value.type, result, CLASS_INFINITE), term_not(t, had_infinity)));
    errs = term_or(t, errs, term_and(t, was_small, term_not(t, is_exact)));
    return term_and(t, errs, term_not(t, usually(e, result).poison));
}

static bool encode_math(Encoder *e, const Call *call, SymValue *result) {
    if (!encode_float_intrinsic(e, &(IntrinsicCall){call->inst, call->library.intrinsic, call->values},
                                result))
        return false;
    bool may_write = promised_memory(e, &call->whole) & memory_everywhere(ACCESS_WRITE);
    if (!call->library.may_set_errno || !may_write) return true;
    SymCall *report = describe_call(e, call);
    report->is_made_by_the_model = true;
    make_call_if(e, report, may_be_an_error(e, call, result->lanes[0]));
    return true;
}

bool encode_arithmetic_call(Encoder *e, const Call *call, SymValue *result) {
    Terms *t = e->terms;
    LibraryFunction function = call->library.function;
    if (function == LIBRARY_MATH) return encode_math(e, call, result);
    if (function < LIBRARY_ABS) return false;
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
