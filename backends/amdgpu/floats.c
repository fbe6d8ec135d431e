/* Arithmetic, comparisons and conversions on one lane of float or double. */
#include "backends/amdgpu/numbers.h"

Number gcn_float_constant(uint32_t width, double value) {
    float narrow = (float)value;
    uint32_t word;
    uint64_t pair;
    memcpy(&word, &narrow, sizeof word);
    memcpy(&pair, &value, sizeof pair);
    return number_constant(width, width == 32 ? word : pair);
}

static uint64_t sign_bit(Number a) { return low_ones(a.width) ^ low_ones(a.width - 1); }

Number gcn_negated(GcnCode *code, Number a) {
    if (number_is_constant(a)) return gcn_with_constant(code, OP_XOR, a, sign_bit(a));
    a.low.is_negated = true;
    return a;
}

Number gcn_float(GcnCode *code, const char *stem, uint32_t count, const Number *operands) {
    Words sources = {0};
    for (uint32_t i = 0; i < count; i++) {
        Number operand = operands[i];
        operand.low.is_negated = false;
        sources.items[i] = gcn_whole(code, operand);
        sources.items[i].is_negated = operands[i].low.is_negated;
    }
    const char *name = arena_printf(code->arena, "v_%s_f%u", stem, operands->width);
    if (str_starts_with(str_of(stem), STR("cmp")))
        return number_of_mask(gcn_compute(code, UNIT_VECTOR, name, WORD_SCALAR, 2, sources));
    return number_in(gcn_compute(code, UNIT_VECTOR, name, WORD_VECTOR, operands->width / 32, sources));
}

static Number compare(GcnCode *code, Predicate predicate, Number a, Number b) {
    static const char *const stems[] = {NULL,      "cmp_eq",  "cmp_gt",  "cmp_ge",  "cmp_lt",  "cmp_le",
                                        "cmp_lg",  "cmp_o",   "cmp_u",   "cmp_nlg", "cmp_nle", "cmp_nlt",
                                        "cmp_nge", "cmp_ngt", "cmp_neq", NULL};
    return stems[predicate] ? GCN_FLOAT(code, stems[predicate], a, b)
                            : number_constant(1, predicate == PREDICATE_TRUE);
}

static Number convert(GcnCode *code, char to, uint32_t width, char from, Number a) {
    const char *name = arena_printf(code->arena, "v_cvt_%c%u_%c%u", to, width, from, a.width);
    return number_in(GCN_VECTOR(code, name, width / 32, gcn_whole(code, a)));
}

static Number magnitude(GcnCode *code, Number a) { return gcn_with_constant(code, OP_AND, a, ~sign_bit(a)); }

static Number with_sign_of(GcnCode *code, Number positive, Number model) {
    return gcn_binary(code, OP_OR, positive, gcn_with_constant(code, OP_AND, model, sign_bit(model)));
}

static Number from_integer(GcnCode *code, Number a, uint32_t width, bool is_signed) {
    char kind = is_signed ? 'i' : 'u';
    if (a.width <= 32) return convert(code, 'f', width, kind, gcn_resize(code, a, 32, is_signed));
    a = gcn_resize(code, a, 64, is_signed);
    if (width == 64) {
        Number high = GCN_FLOAT(code, "ldexp", convert(code, 'f', 64, kind, number_in(a.high)),
                                number_constant(32, 32));
        return GCN_FLOAT(code, "add", high, convert(code, 'f', 64, 'u', number_in(a.low)));
    }
    if (is_signed)
        return with_sign_of(code,
                            from_integer(code, gcn_integer_intrinsic(code, INTRINSIC_ABS, &a, 64), 32, false),
                            number_in(a.high));
    /* The top 32 bits round as the whole does, if the last of them is set by any below. */
    Number zeros = gcn_integer_intrinsic(code, INTRINSIC_CTLZ, (Number[]){number_in(a.high)}, 32);
    a = gcn_binary(code, OP_SHL, a, gcn_resize(code, zeros, 64, false));
    Number sticky =
        gcn_integer_intrinsic(code, INTRINSIC_UMIN, (Number[]){number_in(a.low), number_constant(32, 1)}, 32);
    Number top = convert(code, 'f', 32, 'u', gcn_binary(code, OP_OR, number_in(a.high), sticky));
    return GCN_FLOAT(code, "ldexp", top, gcn_binary(code, OP_SUB, number_constant(32, 32), zeros));
}

static Number to_integer(GcnCode *code, Number a, uint32_t width, bool is_signed) {
    char kind = is_signed ? 'i' : 'u';
    if (width <= 32) return gcn_resize(code, convert(code, kind, 32, 'f', a), width, false);
    a = GCN_FLOAT(code, "trunc", a.width == 64 ? a : convert(code, 'f', 64, 'f', a));
    Number high = GCN_FLOAT(code, "floor", GCN_FLOAT(code, "ldexp", a, number_constant(32, (uint64_t)-32)));
    Word low =
        convert(code, 'u', 32, 'f', GCN_FLOAT(code, "fma", high, gcn_float_constant(64, -0x1p32), a)).low;
    return gcn_resize(code, (Number){64, low, convert(code, kind, 32, 'f', high).low}, width, false);
}

/* It also makes a signalling NaN quiet, which v_min and v_max would pass on. */
static Number canonical(GcnCode *code, Number a) {
    return GCN_FLOAT(code, "mul", gcn_float_constant(a.width, 1), a);
}

static Number extreme(GcnCode *code, const char *stem, Number a, Number b, bool spreads_nan) {
    Number first = canonical(code, a), result = GCN_FLOAT(code, stem, first, canonical(code, b));
    if (!spreads_nan) return result;
    Number nan = number_constant(a.width, a.width == 32 ? 0x7fc00000 : 0x7ff8000000000000);
    return gcn_select(code, compare(code, PREDICATE_ORD, a, b), result, nan);
}

static Number round_away(GcnCode *code, Number a) {
    Number whole = GCN_FLOAT(code, "trunc", a);
    Number fraction = magnitude(code, GCN_FLOAT(code, "add", a, gcn_negated(code, whole)));
    Number step = gcn_select(code, compare(code, PREDICATE_OGE, fraction, gcn_float_constant(a.width, 0.5)),
                             gcn_float_constant(a.width, 1), number_constant(a.width, 0));
    return GCN_FLOAT(code, "add", whole, with_sign_of(code, step, a));
}

Number gcn_float_intrinsic(GcnCode *code, Intrinsic intrinsic, const Number *x, uint32_t width,
                           bool flushes) {
    switch (intrinsic) {
    case INTRINSIC_FABS: return magnitude(code, x[0]);
    case INTRINSIC_COPYSIGN: return with_sign_of(code, magnitude(code, x[0]), x[1]);
    case INTRINSIC_IS_FPCLASS: return gcn_float(code, "cmp_class", 2, x);
    case INTRINSIC_CANONICALIZE: return canonical(code, x[0]);
    case INTRINSIC_ARITHMETIC_FENCE: return x[0];
    case INTRINSIC_SQRT: return gcn_square_root(code, x[0], flushes);
    case INTRINSIC_FMA: return gcn_float(code, "fma", 3, x);
    case INTRINSIC_FMULADD: return GCN_FLOAT(code, "add", gcn_float(code, "mul", 2, x), x[2]);
    case INTRINSIC_MINNUM:
    case INTRINSIC_MINIMUMNUM:
    case INTRINSIC_MINIMUM: return extreme(code, "min", x[0], x[1], intrinsic == INTRINSIC_MINIMUM);
    case INTRINSIC_MAXNUM:
    case INTRINSIC_MAXIMUMNUM:
    case INTRINSIC_MAXIMUM: return extreme(code, "max", x[0], x[1], intrinsic == INTRINSIC_MAXIMUM);
    case INTRINSIC_FLOOR: return gcn_float(code, "floor", 1, x);
    case INTRINSIC_CEIL: return gcn_float(code, "ceil", 1, x);
    case INTRINSIC_FTRUNC: return gcn_float(code, "trunc", 1, x);
    case INTRINSIC_RINT:
    case INTRINSIC_NEARBYINT:
    case INTRINSIC_ROUNDEVEN: return gcn_float(code, "rndne", 1, x);
    case INTRINSIC_ROUND: return round_away(code, x[0]);
    case INTRINSIC_LDEXP:
        return x[1].width <= 32 ? GCN_FLOAT(code, "ldexp", x[0], gcn_resize(code, x[1], 32, true))
                                : (Number){0};
    case INTRINSIC_FPTOSI_SAT:
    case INTRINSIC_FPTOUI_SAT:
        return width == 32 ? to_integer(code, x[0], 32, intrinsic == INTRINSIC_FPTOSI_SAT) : (Number){0};
    default: return (Number){0};
    }
}

static bool is_computable(const Type *type) {
    type = type_scalar(type);
    return !type_is_float(type) || type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE;
}

Number gcn_float_operation(GcnCode *code, const Instruction *inst, const Number *operands, bool flushes) {
    Number a = operands[0];
    uint32_t width = type_scalar(inst->value.type)->width;
    if (!is_computable(inst->value.type) || !is_computable(inst_operand(inst, 0)->type)) return (Number){0};
    switch (inst->opcode) {
    case OP_FNEG: return gcn_with_constant(code, OP_XOR, a, sign_bit(a));
    case OP_FADD: return gcn_float(code, "add", 2, operands);
    case OP_FSUB:
        return width == 32 ? gcn_float(code, "sub", 2, operands)
                           : GCN_FLOAT(code, "add", a, gcn_negated(code, operands[1]));
    case OP_FMUL: return gcn_float(code, "mul", 2, operands);
    case OP_FDIV: return gcn_float_divide(code, a, operands[1], flushes);
    case OP_FCMP: return compare(code, inst->predicate, a, operands[1]);
    case OP_FPTRUNC:
    case OP_FPEXT: return convert(code, 'f', width, 'f', a);
    case OP_FPTOUI:
    case OP_FPTOSI: return to_integer(code, a, width, inst->opcode == OP_FPTOSI);
    case OP_UITOFP:
    case OP_SITOFP: return from_integer(code, a, width, inst->opcode == OP_SITOFP);
    default: return gcn_float_intrinsic(code, inst_intrinsic(inst), operands, width, flushes);
    }
}
