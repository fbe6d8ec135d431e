#include "smt/operation.h"

#include "smt/float_op.h"

#include <stdlib.h>

static Bits truth(bool value) { return (Bits){1, {value}}; }

static bool product_overflows(Arena *arena, Bits a, Bits b, Bits (*extend)(Arena *, Bits, uint32_t)) {
    uint32_t doubled = 2 * a.width;
    Bits exact = bits_mul(arena, extend(arena, a, doubled), extend(arena, b, doubled));
    return !bits_equal(exact, extend(arena, bits_mul(arena, a, b), doubled));
}

Bits operation_value(Arena *arena, const TermNode *node, const Bits *operands) {
    Bits a = operands[0], b = operands[node->operand_count > 1];
    switch (node->kind) {
    case TERM_NOT: return a.width == 1 ? truth(!a.word) : bits_not(arena, a);
    case TERM_AND: return bits_and(arena, a, b);
    case TERM_OR: return bits_or(arena, a, b);
    case TERM_XOR: return bits_xor(arena, a, b);
    case TERM_ADD: return bits_add(arena, a, b);
    case TERM_MUL: return bits_mul(arena, a, b);
    case TERM_UDIV: return bits_udiv(arena, a, b);
    case TERM_UREM: return bits_urem(arena, a, b);
    case TERM_SDIV: return bits_sdiv(arena, a, b);
    case TERM_SREM: return bits_srem(arena, a, b);
    case TERM_SHL: return bits_shl(arena, a, bits_clamped(b));
    case TERM_LSHR: return bits_lshr(arena, a, bits_clamped(b));
    case TERM_ASHR: return bits_ashr(arena, a, bits_clamped(b));
    case TERM_POPCOUNT: return bits_from_u64(arena, a.width, bits_popcount(a));
    case TERM_LEADING_ZEROS: return bits_from_u64(arena, a.width, bits_leading_zeros(a));
    case TERM_TRAILING_ZEROS: return bits_from_u64(arena, a.width, bits_trailing_zeros(a));
    case TERM_CONCAT: return bits_concat(arena, a, b);
    case TERM_EXTRACT: return bits_extract(arena, a, node->detail, node->width);
    case TERM_SEXT: return bits_sext(arena, a, node->width);
    case TERM_FLOAT:
    case TERM_FLOAT_SYMMETRIC: return soft_float_value(arena, node, operands);
    case TERM_WITH_NAN:
    case TERM_ITE: return a.word ? b : operands[2];
    case TERM_EQ: return truth(bits_equal(a, b));
    case TERM_ULT: return truth(bits_ult(a, b));
    case TERM_SLT: return truth(bits_slt(a, b));
    case TERM_UMUL_OVERFLOWS: return truth(product_overflows(arena, a, b, bits_zext));
    case TERM_SMUL_OVERFLOWS: return truth(product_overflows(arena, a, b, bits_sext));
    default: abort();
    }
}

bool operation_commutes(TermKind kind) {
    static const bool commutes[TERM_KIND_COUNT] = {
        [TERM_AND] = true,
        [TERM_OR] = true,
        [TERM_XOR] = true,
        [TERM_ADD] = true,
        [TERM_MUL] = true,
        [TERM_EQ] = true,
        [TERM_FLOAT_SYMMETRIC] = true,
        [TERM_UMUL_OVERFLOWS] = true,
        [TERM_SMUL_OVERFLOWS] = true,
    };
    return commutes[kind];
}
