/* semantics/encoder/float_format.c: LLVM's float types as IEEE formats, their classes, and the two that are
 * not quite such formats. */
#include "semantics/encoder/float_step.h"

enum { X87_INTEGER_BIT = 63, X87_EXPONENT_WIDTH = 15 };
enum { CLASS_SIGNALLING = 1, CLASS_QUIET = 2, FIRST_POSITIVE_CLASS = 6 };

FloatFormat format_of(const Type *scalar) {
    static const FloatFormat formats[] = {
        [TYPE_HALF] = {5, 11},    [TYPE_BFLOAT] = {8, 8},     [TYPE_FLOAT] = {8, 24},
        [TYPE_DOUBLE] = {11, 53}, [TYPE_X86_FP80] = {15, 64}, [TYPE_FP128] = {15, 113}};
    return formats[scalar->kind];
}

static Term integer_bit_for(Terms *t, Term head) {
    return term_not(t, term_is_zero(t, term_extract(t, head, 0, X87_EXPONENT_WIDTH)));
}

Float float_ignoring_integer_bit(Terms *t, const Type *scalar, Term bits) {
    if (scalar->kind != TYPE_X86_FP80) return (Float){format_of(scalar), bits};
    Term head = term_extract(t, bits, X87_INTEGER_BIT + 1, X87_EXPONENT_WIDTH + 1);
    return (Float){format_of(scalar), term_concat(t, head, term_extract(t, bits, 0, X87_INTEGER_BIT))};
}

Float float_of_bits(Encoder *e, const Type *scalar, Term bits) {
    Terms *t = e->terms;
    if (scalar->kind != TYPE_X86_FP80) return (Float){format_of(scalar), bits};
    Term head = term_extract(t, bits, X87_INTEGER_BIT + 1, X87_EXPONENT_WIDTH + 1);
    Term is_valid = term_eq(t, term_extract(t, bits, X87_INTEGER_BIT, 1), integer_bit_for(t, head));
    Term packed = float_ignoring_integer_bit(t, scalar, bits).bits;
    if (term_is_true(t, is_valid)) return (Float){format_of(scalar), packed};
    disputed_if(e, term_not(t, is_valid), "an invalid encoding of x86_fp80");
    uint32_t width = term_width(t, packed) - 1;
    Term size = term_extract(t, bits, 0, width + 1);
    Term reading = term_apply(t, term_shared_symbol(t, "x87.invalid", 0, width), &size, 1);
    size = term_ite(t, is_valid, term_extract(t, packed, 0, width), reading);
    return (Float){format_of(scalar), term_concat(t, term_is_negative(t, bits), size)};
}

Term bits_of_float(Encoder *e, const Type *scalar, Float a) {
    Terms *t = e->terms;
    if (scalar->kind != TYPE_X86_FP80) return a.bits;
    Term head = term_extract(t, a.bits, X87_INTEGER_BIT, X87_EXPONENT_WIDTH + 1);
    return term_concat(t, head, term_concat(t, integer_bit_for(t, head), fp_fraction(t, a)));
}

Term is_signalling(Terms *t, Float a) {
    Term is_quiet = term_extract(t, a.bits, a.format.precision - 2, 1);
    return term_and(t, fp_is_nan(t, fp_without_nan(t, a)), term_not(t, is_quiet));
}

/* The low four bits stand for zeros, subnormal and normal numbers, and infinities. */
static Term has_size_in(Terms *t, Float a, uint64_t sizes) {
    Term is_zero = fp_is_zero(t, a), is_subnormal = fp_is_subnormal(t, a);
    Term is_infinite = fp_is_infinite(t, a), is_number = term_not(t, fp_is_nan(t, a));
    Term is_special = term_or(t, is_infinite, term_or(t, is_zero, is_subnormal));
    const Term tests[] = {is_zero, is_subnormal, term_and(t, is_number, term_not(t, is_special)),
                          is_infinite};
    if (sizes == 15) return is_number;
    Term result = term_bool(t, false);
    for (uint32_t i = 0; i < COUNT_OF(tests); i++)
        if (sizes >> i & 1) result = term_or(t, result, tests[i]);
    return result;
}

Term is_of_float_class(Encoder *e, const Type *scalar, Term bits, uint64_t mask) {
    Terms *t = e->terms;
    if (scalar->kind == TYPE_PPC_FP128) {
        drop_promise(e, "the meaning of ppc_fp128");
        return term_apply(t, term_shared_symbol(t, "ppc.class", mask, 1), &bits, 1);
    }
    return float_has_class(t, float_of_bits(e, scalar, bits), mask);
}

Term float_has_class(Terms *t, Float a, uint64_t mask) {
    Float number = fp_without_nan(t, a);
    uint64_t negative = 0, nans = mask & (CLASS_SIGNALLING | CLASS_QUIET);
    for (uint32_t i = 0; i < 4; i++) negative |= (mask >> (FIRST_POSITIVE_CLASS - 1 - i) & 1) << i;
    Term result = term_ite(t, fp_sign(t, number), has_size_in(t, number, negative),
                           has_size_in(t, number, mask >> FIRST_POSITIVE_CLASS & 15));
    if (!nans) return result;
    Term is_nan = nans == CLASS_SIGNALLING ? is_signalling(t, a) : fp_is_nan(t, number);
    return term_or(t, result,
                   nans == CLASS_QUIET ? term_and(t, is_nan, term_not(t, is_signalling(t, a))) : is_nan);
}

static bool has_double_doubles(const Instruction *inst, uint32_t count) {
    bool has = type_scalar(inst->value.type)->kind == TYPE_PPC_FP128;
    for (uint32_t i = 0; i < count; i++)
        has |= type_scalar(inst_operand(inst, i)->type)->kind == TYPE_PPC_FP128;
    return has;
}

static Term unknown_of(Encoder *e, const IntrinsicCall *call, uint32_t width, const Term *operands,
                       uint32_t count) {
    const Instruction *inst = call->inst;
    const char *name =
        arena_printf(e->arena, "ppc.%d.%d.%d.%d.%d", inst->opcode, inst->predicate, call->intrinsic,
                     type_scalar(inst->value.type)->kind, type_scalar(inst_operand(inst, 0)->type)->kind);
    TermSymbol symbol = term_shared_symbol(e->terms, name, term_width(e->terms, operands[count - 1]), width);
    return term_apply(e->terms, symbol, operands, count);
}

bool encode_double_double(Encoder *e, const IntrinsicCall *call, uint32_t count, SymValue *result) {
    const Instruction *inst = call->inst;
    if (!has_double_doubles(inst, count)) return false;
    if (inst->flags & (FLAGS_FAST_MATH | FLAG_NNEG) || call->intrinsic == INTRINSIC_FREXP ||
        call->intrinsic >= INTRINSIC_REDUCE_FADD)
        refuse(e, "this operation on ppc_fp128");
    drop_promise(e, "the meaning of ppc_fp128");
    Shape shape = scalars_of(e, inst->value.type);
    *result = new_value(e, shape.count);
    for (uint32_t lane = 0; lane < shape.count; lane++) {
        FloatStep step = step_new(e, inst, lane);
        Term operands[MAX_OPERANDS] = {0};
        for (uint32_t i = 0; i < count; i++)
            operands[i] = take_bits(&step, lane_or_scalar(call->arguments[i], lane));
        uint32_t width = shape.scalars[lane]->width;
        /* The bit above the result says whether a conversion is out of range. */
        Term answer = unknown_of(e, call, width + 1, operands, count);
        if (inst->opcode == OP_FPTOSI || inst->opcode == OP_FPTOUI)
            step.poison = term_or(e->terms, step.poison, term_is_negative(e->terms, answer));
        result->lanes[lane] = give_bits(&step, term_extract(e->terms, answer, 0, width));
    }
    return true;
}
