#include "semantics/pace/formula.h"

enum { MAX_WIDTH = 64 };

typedef Term (*Binary)(Terms *t, Term a, Term b);

static const struct {
    Binary result, wraps_unsigned, wraps_signed;
    Binary rest; /* of a division */
} binaries[OP_COUNT] = {
    [OP_ADD] = {term_add, term_uadd_overflows, term_sadd_overflows, NULL},
    [OP_SUB] = {term_sub, term_usub_overflows, term_ssub_overflows, NULL},
    [OP_MUL] = {term_mul, term_umul_overflows, term_smul_overflows, NULL},
    [OP_UDIV] = {term_udiv, .rest = term_urem},
    [OP_SDIV] = {term_sdiv, .rest = term_srem},
    [OP_UREM] = {term_urem, .rest = term_urem},
    [OP_SREM] = {term_srem, .rest = term_srem},
    [OP_SHL] = {.result = term_shl},
    [OP_LSHR] = {.result = term_lshr},
    [OP_ASHR] = {.result = term_ashr},
    [OP_AND] = {.result = term_and},
    [OP_OR] = {.result = term_or},
    [OP_XOR] = {.result = term_xor},
};

static bool is_modelled_intrinsic(Intrinsic intrinsic) {
    return (intrinsic >= INTRINSIC_SMAX && intrinsic <= INTRINSIC_UMIN) || intrinsic == INTRINSIC_UADD_SAT ||
           intrinsic == INTRINSIC_USUB_SAT;
}

bool has_formula(const Symbol *symbol) {
    const Operation *operation = symbol->operation;
    if (!operation || !operation->width || operation->width > MAX_WIDTH) return false;
    if (operation->compares_addresses) return true;
    if (!operation->operand_width || operation->operand_width > MAX_WIDTH) return false;
    Opcode opcode = operation->opcode;
    if (binaries[opcode].rest) {
        const Symbol *divisor = symbol->operands[1];
        return divisor->kind == SYMBOL_INTEGER && !bits_is_zero(divisor->bits) &&
               !bits_is_all_ones(divisor->bits);
    }
    return binaries[opcode].result || (opcode >= OP_TRUNC && opcode <= OP_SEXT) || opcode == OP_ICMP ||
           opcode == OP_SELECT || is_modelled_intrinsic(operation->intrinsic);
}

uint32_t formula_operand_width(const Symbol *symbol, uint32_t operand) {
    const Operation *operation = symbol->operation;
    if (operation->compares_addresses) return ADDRESS_WIDTH;
    return operation->opcode == OP_SELECT && operand ? operation->width : operation->operand_width;
}

static Term compared(Terms *t, Predicate predicate, Term a, Term b) {
    switch (predicate) {
    case PREDICATE_EQ: return term_eq(t, a, b);
    case PREDICATE_NE: return term_ne(t, a, b);
    case PREDICATE_ULT: return term_ult(t, a, b);
    case PREDICATE_ULE: return term_ule(t, a, b);
    case PREDICATE_UGT: return term_ult(t, b, a);
    case PREDICATE_UGE: return term_ule(t, b, a);
    case PREDICATE_SLT: return term_slt(t, a, b);
    case PREDICATE_SLE: return term_sle(t, a, b);
    case PREDICATE_SGT: return term_slt(t, b, a);
    default: return term_sle(t, b, a);
    }
}

static Term intrinsic_result(Terms *t, Intrinsic intrinsic, Term a, Term b) {
    uint32_t width = term_width(t, a);
    switch (intrinsic) {
    case INTRINSIC_SMAX: return term_ite(t, term_slt(t, a, b), b, a);
    case INTRINSIC_SMIN: return term_ite(t, term_slt(t, a, b), a, b);
    case INTRINSIC_UMAX: return term_ite(t, term_ult(t, a, b), b, a);
    case INTRINSIC_UMIN: return term_ite(t, term_ult(t, a, b), a, b);
    case INTRINSIC_UADD_SAT:
        return term_ite(t, term_uadd_overflows(t, a, b), term_i64(t, width, -1), term_add(t, a, b));
    default: return term_ite(t, term_ult(t, a, b), term_u64(t, width, 0), term_sub(t, a, b));
    }
}

static Term result_of(Terms *t, const Operation *operation, Term a, Term b) {
    if (binaries[operation->opcode].result) return binaries[operation->opcode].result(t, a, b);
    if (operation->intrinsic) return intrinsic_result(t, operation->intrinsic, a, b);
    if (operation->opcode == OP_ICMP) return compared(t, operation->predicate, a, b);
    return (operation->opcode == OP_SEXT ? term_sext : term_zext)(t, a, operation->width);
}

static Term wraps(Terms *t, Opcode opcode, bool is_signed, Term a, Term b, Term result) {
    if (opcode == OP_TRUNC)
        return term_ne(t, (is_signed ? term_sext : term_zext)(t, result, term_width(t, a)), a);
    if (opcode == OP_SHL) return term_ne(t, (is_signed ? term_ashr : term_lshr)(t, result, b), a);
    return (is_signed ? binaries[opcode].wraps_signed : binaries[opcode].wraps_unsigned)(t, a, b);
}

static Term breaks_flag(Terms *t, Opcode opcode, Flags flag, Term a, Term b, Term result) {
    switch (flag) {
    case FLAG_NUW:
    case FLAG_NSW: return wraps(t, opcode, flag == FLAG_NSW, a, b, result);
    case FLAG_EXACT:
        return binaries[opcode].rest ? term_not(t, term_is_zero(t, binaries[opcode].rest(t, a, b)))
                                     : term_ne(t, term_shl(t, result, b), a);
    case FLAG_DISJOINT: return term_not(t, term_is_zero(t, term_and(t, a, b)));
    case FLAG_NNEG: return term_is_negative(t, a);
    case FLAG_SAMESIGN: return term_ne(t, term_is_negative(t, a), term_is_negative(t, b));
    default: return term_variable(t, "flag", 1, 0);
    }
}

Formula formula_of(Terms *t, const Symbol *symbol, const Formula *operands) {
    const Operation *operation = symbol->operation;
    Opcode opcode = operation->opcode;
    Formula a = operands[0], b = operands[symbol->count > 1];
    if (opcode == OP_SELECT)
        return (Formula){term_ite(t, a.value, b.value, operands[2].value),
                         term_or(t, a.is_poison, term_ite(t, a.value, b.is_poison, operands[2].is_poison))};
    Formula result = {result_of(t, operation, a.value, b.value), term_or(t, a.is_poison, b.is_poison)};
    if (opcode >= OP_SHL && opcode <= OP_ASHR)
        result.is_poison = term_or(t, result.is_poison,
                                   term_ule(t, term_u64(t, operation->width, operation->width), b.value));
    for (Flags rest = symbol->flags; rest; rest &= rest - 1)
        result.is_poison = term_or(t, result.is_poison,
                                   breaks_flag(t, opcode, rest & -rest, a.value, b.value, result.value));
    return result;
}
