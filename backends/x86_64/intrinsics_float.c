/* Intrinsics on one float lane. */
#include "backends/x86_64/selector.h"

/* clang-format off */
static const struct {
    const char *name;
    uint32_t count;
} library[INTRINSIC_COUNT] = {
    [INTRINSIC_SQRT] = {"sqrt", 1}, [INTRINSIC_FMA] = {"fma", 3}, [INTRINSIC_FLOOR] = {"floor", 1},
    [INTRINSIC_CEIL] = {"ceil", 1}, [INTRINSIC_FTRUNC] = {"trunc", 1}, [INTRINSIC_RINT] = {"rint", 1},
    [INTRINSIC_NEARBYINT] = {"nearbyint", 1}, [INTRINSIC_ROUND] = {"round", 1},
    [INTRINSIC_ROUNDEVEN] = {"roundeven", 1}, [INTRINSIC_LROUND] = {"lround", 1},
    [INTRINSIC_LLROUND] = {"llround", 1}, [INTRINSIC_LRINT] = {"lrint", 1}, [INTRINSIC_LLRINT] = {"llrint", 1},
    [INTRINSIC_LDEXP] = {"ldexp", 2}, [INTRINSIC_POWI] = {"__powi", 2}, [INTRINSIC_POW] = {"pow", 2},
    [INTRINSIC_SIN] = {"sin", 1}, [INTRINSIC_COS] = {"cos", 1}, [INTRINSIC_TAN] = {"tan", 1},
    [INTRINSIC_ASIN] = {"asin", 1}, [INTRINSIC_ACOS] = {"acos", 1}, [INTRINSIC_ATAN] = {"atan", 1},
    [INTRINSIC_ATAN2] = {"atan2", 2}, [INTRINSIC_SINH] = {"sinh", 1}, [INTRINSIC_COSH] = {"cosh", 1},
    [INTRINSIC_TANH] = {"tanh", 1}, [INTRINSIC_EXP] = {"exp", 1}, [INTRINSIC_EXP2] = {"exp2", 1},
    [INTRINSIC_EXP10] = {"exp10", 1}, [INTRINSIC_LOG] = {"log", 1}, [INTRINSIC_LOG2] = {"log2", 1},
    [INTRINSIC_LOG10] = {"log10", 1},
};
/* clang-format on */

static Scalar magnitude_bits(Selector *s, Scalar a) {
    return int_binary(s, OP_AND, reinterpret(s, a, TYPE_INTEGER),
                      int_of_bits(s, bits_signed_max(s->arena, a.width)));
}

static Scalar copy_sign(Selector *s, Scalar a, Scalar b) {
    Scalar sign = int_binary(s, OP_AND, reinterpret(s, b, TYPE_INTEGER),
                             int_of_bits(s, bits_signed_min(s->arena, b.width)));
    return reinterpret(s, int_binary(s, OP_OR, magnitude_bits(s, a), sign), a.kind);
}

static Scalar pick(Selector *s, Predicate predicate, Scalar a, Scalar b, Scalar then, Scalar otherwise) {
    return choose_if(s, float_compare(s, predicate, a, b), then, otherwise);
}

static Scalar extremum(Selector *s, Intrinsic intrinsic, Scalar a, Scalar b) {
    bool is_least = (intrinsic - INTRINSIC_MINNUM) % 2 == 0;
    Predicate is_better = is_least ? PREDICATE_OLT : PREDICATE_OGT;
    if (intrinsic < INTRINSIC_MINIMUM) return pick(s, PREDICATE_UNO, a, a, b, pick(s, is_better, b, a, b, a));
    /* The second of two zeros is taken, so the sign of one operand settles their order. */
    Scalar bits = reinterpret(s, a, TYPE_INTEGER), zero = int_number(s, a.width, 0);
    Predicate swaps = is_least ? PREDICATE_SLT : PREDICATE_SGE;
    Scalar first = choose_if(s, int_compare(s, swaps, bits, zero), b, a);
    Scalar second = choose_if(s, int_compare(s, swaps, bits, zero), a, b);
    Scalar tested = intrinsic == INTRINSIC_MINIMUM || intrinsic == INTRINSIC_MAXIMUM ? first : second;
    return pick(s, PREDICATE_UNO, tested, tested, first, pick(s, is_better, first, second, first, second));
}

static Scalar classify(Selector *s, Scalar a, int64_t mask) {
    static const uint32_t fraction_bits[] = {
        [TYPE_HALF] = 10, [TYPE_BFLOAT] = 7, [TYPE_FLOAT] = 23, [TYPE_DOUBLE] = 52, [TYPE_FP128] = 112};
    Arena *arena = s->arena;
    uint32_t fraction = fraction_bits[a.kind];
    Bits one = bits_from_u64(arena, a.width, 1), normal = bits_shl(arena, one, fraction);
    Bits infinity = bits_sub(arena, bits_signed_min(arena, a.width), normal);
    /* In order of magnitude: where each class starts, and its bits in the mask when positive and when
     * negative. */
    const struct {
        Bits start;
        uint32_t positive, negative;
    } classes[] = {{one, 7, 4},
                   {normal, 8, 3},
                   {infinity, 9, 2},
                   {bits_add(arena, infinity, one), 0, 0},
                   {bits_add(arena, infinity, bits_lshr(arena, normal, 1)), 1, 1}};
    /* Bit 0 answers for a positive number, and bit 1 for a negative one. */
    int64_t previous = (mask >> 6 & 1) | (mask >> 5 & 1) << 1;
    Scalar magnitude = magnitude_bits(s, a), answers = int_number(s, 32, previous);
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        int64_t next = (mask >> classes[i].positive & 1) | (mask >> classes[i].negative & 1) << 1;
        if (next == previous) continue;
        FlagTest reaches = int_compare(s, PREDICATE_UGE, magnitude, int_of_bits(s, classes[i].start));
        answers = choose_if(s, reaches, int_number(s, 32, next), answers);
        previous = next;
    }
    Scalar sign = int_resize(s, int_extract(s, reinterpret(s, a, TYPE_INTEGER), a.width - 1, 1), 32, false);
    return int_resize(s, int_binary(s, OP_LSHR, answers, sign), 1, false);
}

static Scalar convert_saturating(Selector *s, bool is_signed, Scalar a, Scalar shape) {
    uint32_t width = shape.width;
    Bits most = is_signed ? bits_signed_max(s->arena, width) : bits_from_i64(s->arena, width, -1);
    double bound = 1;
    for (uint32_t i = is_signed; i < width && i <= 2 * WORD_BITS; i++) bound *= 2;
    if (a.width < WORD_BITS) a = float_convert(s, OP_FPEXT, a, scalar_zero(s, TYPE_DOUBLE, WORD_BITS));
    Scalar upper = float_convert(s, OP_FPEXT, float_number(s, TYPE_DOUBLE, bound), a);
    Scalar lower = float_convert(s, OP_FPEXT, float_number(s, TYPE_DOUBLE, is_signed ? -bound : 0), a);
    Scalar result = float_convert(s, is_signed ? OP_FPTOSI : OP_FPTOUI, a, shape);
    result = pick(s, PREDICATE_OGE, a, upper, int_of_bits(s, most), result);
    result = pick(s, PREDICATE_OLE, a, lower, int_of_bits(s, bits_not(s->arena, most)), result);
    return pick(s, PREDICATE_UNO, a, a, int_number(s, width, 0), result);
}

bool float_intrinsic(Selector *s, Intrinsic intrinsic, const Scalar *arguments, Scalar *result) {
    Scalar a = arguments[0];
    if (intrinsic == INTRINSIC_SQRT && is_in_vector_bank(a)) {
        *result = float_instruction(s, I_SQRTS, a, a);
    } else if (library[intrinsic].name) {
        bool has_exponent = intrinsic == INTRINSIC_LDEXP || intrinsic == INTRINSIC_POWI;
        if ((has_exponent && arguments[1].width != 32) ||
            (result->kind == TYPE_INTEGER && result->width > WORD_BITS))
            return false;
        *result = float_library(s, library[intrinsic].name, *result, arguments, library[intrinsic].count);
    } else if (intrinsic >= INTRINSIC_MINNUM && intrinsic <= INTRINSIC_MAXIMUMNUM) {
        *result = extremum(s, intrinsic, a, arguments[1]);
    } else if (intrinsic == INTRINSIC_FABS) {
        *result = reinterpret(s, magnitude_bits(s, a), a.kind);
    } else if (intrinsic == INTRINSIC_COPYSIGN) {
        *result = copy_sign(s, a, arguments[1]);
    } else if (intrinsic == INTRINSIC_FMULADD) {
        *result = float_arithmetic(s, OP_FADD, float_arithmetic(s, OP_FMUL, a, arguments[1]), arguments[2]);
    } else if (intrinsic == INTRINSIC_CANONICALIZE && is_in_vector_bank(a)) {
        *result = float_arithmetic(s, OP_FMUL, a, float_number(s, a.kind, 1));
    } else if (intrinsic == INTRINSIC_IS_FPCLASS) {
        *result = classify(s, a, arguments[1].words[0].number);
    } else if (intrinsic == INTRINSIC_FPTOSI_SAT || intrinsic == INTRINSIC_FPTOUI_SAT) {
        *result = convert_saturating(s, intrinsic == INTRINSIC_FPTOSI_SAT, a, *result);
    } else {
        return false;
    }
    return true;
}
