#include "smt/rewrite.h"

#include <assert.h>

/* Frees `arena`, in which the value was made. */
static Term take_constant(Terms *terms, Arena *arena, Bits value) {
    Term term = term_constant(terms, value);
    if (arena->chunks) arena_free(arena);
    return term;
}

Term term_u64(Terms *terms, uint32_t width, uint64_t value) {
    Arena arena = {0};
    return take_constant(terms, &arena, bits_from_u64(&arena, width, value));
}

Term term_i64(Terms *terms, uint32_t width, int64_t value) {
    Arena arena = {0};
    return take_constant(terms, &arena, bits_from_i64(&arena, width, value));
}

Term term_bool(Terms *terms, bool value) { return term_constant(terms, (Bits){1, {value}}); }

static Term with_operands(Terms *terms, Op op, const Term *operands, uint32_t count) {
    op.a = operands[0];
    op.b = count > 1 ? operands[1] : NO_TERM;
    op.c = count > 2 ? operands[2] : NO_TERM;
    return rewrite(terms, op);
}

Term term_apply(Terms *terms, TermSymbol symbol, const Term *arguments, uint32_t count) {
    assert(symbol.id && symbol.id < terms->symbols.count && count >= 1 && count <= MAX_OPERANDS);
    Op op = {.kind = TERM_APPLY, .width = terms->symbols.items[symbol.id].result_width, .detail = symbol.id};
    return with_operands(terms, op, arguments, count);
}

Term term_rebuild(Terms *terms, Term term, const Term *operands) {
    uint32_t count = term_node(terms, term).operand_count;
    return count ? with_operands(terms, op_of(terms, term), operands, count) : term;
}

#define DEFINE_UNARY(name, KIND)                                                            \
    Term name(Terms *terms, Term a) {                                                       \
        return rewrite(terms, (Op){.kind = (KIND), .width = term_width(terms, a), .a = a}); \
    }
DEFINE_UNARY(term_not, TERM_NOT)
DEFINE_UNARY(term_popcount, TERM_POPCOUNT)
DEFINE_UNARY(term_leading_zeros, TERM_LEADING_ZEROS)
DEFINE_UNARY(term_trailing_zeros, TERM_TRAILING_ZEROS)

#define DEFINE_BINARY(name, KIND) \
    Term name(Terms *terms, Term a, Term b) { return rewrite(terms, binary_op(terms, KIND, a, b)); }
DEFINE_BINARY(term_and, TERM_AND)
DEFINE_BINARY(term_or, TERM_OR)
DEFINE_BINARY(term_xor, TERM_XOR)
DEFINE_BINARY(term_add, TERM_ADD)
DEFINE_BINARY(term_mul, TERM_MUL)
DEFINE_BINARY(term_udiv, TERM_UDIV)
DEFINE_BINARY(term_urem, TERM_UREM)
DEFINE_BINARY(term_sdiv, TERM_SDIV)
DEFINE_BINARY(term_srem, TERM_SREM)
DEFINE_BINARY(term_shl, TERM_SHL)
DEFINE_BINARY(term_lshr, TERM_LSHR)
DEFINE_BINARY(term_ashr, TERM_ASHR)
DEFINE_BINARY(term_eq, TERM_EQ)
DEFINE_BINARY(term_ult, TERM_ULT)
DEFINE_BINARY(term_slt, TERM_SLT)
DEFINE_BINARY(term_umul_overflows, TERM_UMUL_OVERFLOWS)
DEFINE_BINARY(term_smul_overflows, TERM_SMUL_OVERFLOWS)

Term term_neg(Terms *terms, Term a) { return term_mul(terms, a, term_i64(terms, term_width(terms, a), -1)); }
Term term_sub(Terms *terms, Term a, Term b) { return term_add(terms, a, term_neg(terms, b)); }
Term term_implies(Terms *terms, Term a, Term b) { return term_or(terms, term_not(terms, a), b); }
Term term_ne(Terms *terms, Term a, Term b) { return term_not(terms, term_eq(terms, a, b)); }
Term term_ule(Terms *terms, Term a, Term b) { return term_not(terms, term_ult(terms, b, a)); }
Term term_sle(Terms *terms, Term a, Term b) { return term_not(terms, term_slt(terms, b, a)); }
Term term_is_zero(Terms *terms, Term a) {
    return term_eq(terms, a, term_u64(terms, term_width(terms, a), 0));
}
Term term_is_negative(Terms *terms, Term a) { return term_extract(terms, a, term_width(terms, a) - 1, 1); }

Term term_concat(Terms *terms, Term high, Term low) {
    uint32_t width = term_width(terms, high) + term_width(terms, low);
    return rewrite(terms, (Op){.kind = TERM_CONCAT, .width = width, .a = high, .b = low});
}

Term term_extract(Terms *terms, Term a, uint32_t low, uint32_t width) {
    assert(width > 0 && (uint64_t)low + width <= term_width(terms, a));
    if (width == width_of(terms, a)) return a;
    return rewrite(terms, (Op){.kind = TERM_EXTRACT, .width = width, .detail = low, .a = a});
}

Term term_zext(Terms *terms, Term a, uint32_t width) {
    uint32_t own = term_width(terms, a);
    return width <= own ? term_extract(terms, a, 0, width)
                        : term_concat(terms, term_u64(terms, width - own, 0), a);
}

Term term_sext(Terms *terms, Term a, uint32_t width) {
    if (width <= term_width(terms, a)) return term_extract(terms, a, 0, width);
    return rewrite(terms, (Op){.kind = TERM_SEXT, .width = width, .a = a});
}

Term term_ite(Terms *terms, Term condition, Term then, Term otherwise) {
    assert(term_width(terms, condition) == 1 && term_width(terms, then) == term_width(terms, otherwise));
    return rewrite(terms, (Op){TERM_ITE, width_of(terms, then), 0, condition, then, otherwise});
}

Term term_uadd_overflows(Terms *terms, Term a, Term b) {
    bool in_order = comes_before(terms, a, b);
    return term_ult(terms, term_not(terms, in_order ? b : a), in_order ? a : b);
}

Term term_usub_overflows(Terms *terms, Term a, Term b) { return term_ult(terms, a, b); }

/* Moving by a constant overflows only from one end of the range. */
static Term constant_step_overflows(Terms *terms, Term a, Term step, bool subtracts) {
    Arena arena = {0};
    Term least = take_constant(terms, &arena, bits_signed_min(&arena, width_of(terms, a)));
    Term (*undo)(Terms *, Term, Term) = subtracts ? term_add : term_sub;
    if (bits_is_negative(constant_of(terms, step)) != subtracts)
        return term_slt(terms, a, undo(terms, least, step));
    return term_slt(terms, undo(terms, term_not(terms, least), step), a);
}

static Term signed_sum_overflows(Terms *terms, Term a, Term b, bool subtracts) {
    if (terms->rewrites && known_signed_fit(terms, a, b, subtracts)) return term_bool(terms, false);
    if (terms->rewrites && is_constant(terms, b)) return constant_step_overflows(terms, a, b, subtracts);
    Term result = subtracts ? term_sub(terms, a, b) : term_add(terms, a, b),
         sign = term_is_negative(terms, a);
    Term signs_differ = term_xor(terms, sign, term_is_negative(terms, b));
    Term moves_outward = subtracts ? signs_differ : term_not(terms, signs_differ);
    return term_and(terms, moves_outward, term_xor(terms, sign, term_is_negative(terms, result)));
}

Term term_sadd_overflows(Terms *terms, Term a, Term b) {
    bool in_order = comes_before(terms, a, b);
    return signed_sum_overflows(terms, in_order ? a : b, in_order ? b : a, false);
}

Term term_ssub_overflows(Terms *terms, Term a, Term b) { return signed_sum_overflows(terms, a, b, true); }
