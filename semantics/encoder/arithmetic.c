/* semantics/encoder/arithmetic.c: integer operations, comparisons and casts on one lane, with their flags. */
#include "semantics/encoder/contract.h"

static Term shl_drops_ones(Terms *t, Term a, Term b) {
    return term_ne(t, term_lshr(t, term_shl(t, a, b), b), a);
}
static Term shl_changes_sign(Terms *t, Term a, Term b) {
    return term_ne(t, term_ashr(t, term_shl(t, a, b), b), a);
}
static Term shr_drops_ones(Terms *t, Term a, Term b) {
    return term_ne(t, term_shl(t, term_lshr(t, a, b), b), a);
}
static Term udiv_rounds(Terms *t, Term a, Term b) { return term_not(t, term_is_zero(t, term_urem(t, a, b))); }
static Term sdiv_rounds(Terms *t, Term a, Term b) { return term_not(t, term_is_zero(t, term_srem(t, a, b))); }
static Term share_a_bit(Terms *t, Term a, Term b) { return term_not(t, term_is_zero(t, term_and(t, a, b))); }

typedef enum { HAZARD_NONE, HAZARD_LONG_SHIFT, HAZARD_DIVISION, HAZARD_SIGNED_DIVISION } Hazard;

typedef struct {
    Binary result;
    Hazard hazard;
    struct {
        Flag flag;
        Binary is_broken;
    } flags[2];
} BinaryRow;

static const BinaryRow binary_rows[OP_COUNT] = {
    [OP_ADD] = {term_add, HAZARD_NONE, {{FLAG_NUW, term_uadd_overflows}, {FLAG_NSW, term_sadd_overflows}}},
    [OP_SUB] = {term_sub, HAZARD_NONE, {{FLAG_NUW, term_usub_overflows}, {FLAG_NSW, term_ssub_overflows}}},
    [OP_MUL] = {term_mul, HAZARD_NONE, {{FLAG_NUW, term_umul_overflows}, {FLAG_NSW, term_smul_overflows}}},
    [OP_UDIV] = {term_udiv, HAZARD_DIVISION, {{FLAG_EXACT, udiv_rounds}}},
    [OP_SDIV] = {term_sdiv, HAZARD_SIGNED_DIVISION, {{FLAG_EXACT, sdiv_rounds}}},
    [OP_UREM] = {term_urem, HAZARD_DIVISION, {{NO_FLAG, NULL}}},
    [OP_SREM] = {term_srem, HAZARD_SIGNED_DIVISION, {{NO_FLAG, NULL}}},
    [OP_SHL] = {term_shl, HAZARD_LONG_SHIFT, {{FLAG_NUW, shl_drops_ones}, {FLAG_NSW, shl_changes_sign}}},
    [OP_LSHR] = {term_lshr, HAZARD_LONG_SHIFT, {{FLAG_EXACT, shr_drops_ones}}},
    [OP_ASHR] = {term_ashr, HAZARD_LONG_SHIFT, {{FLAG_EXACT, shr_drops_ones}}},
    [OP_AND] = {term_and, HAZARD_NONE, {{NO_FLAG, NULL}}},
    [OP_OR] = {term_or, HAZARD_NONE, {{FLAG_DISJOINT, share_a_bit}}},
    [OP_XOR] = {term_xor, HAZARD_NONE, {{NO_FLAG, NULL}}},
};

Term binary_result(Terms *t, Opcode opcode, Term a, Term b) { return binary_rows[opcode].result(t, a, b); }

Term binary_breaks(Terms *t, Opcode opcode, Flags flags, Term a, Term b) {
    const BinaryRow *row = &binary_rows[opcode];
    Term breaks = term_bool(t, false);
    for (size_t i = 0; i < COUNT_OF(row->flags); i++)
        if (flags & row->flags[i].flag) breaks = term_or(t, breaks, row->flags[i].is_broken(t, a, b));
    return breaks;
}

static void check_division(Encoder *e, Hazard hazard, SymLane a, SymLane b) {
    Terms *t = e->terms;
    undefined_if(e, term_or(t, b.poison, term_is_zero(t, b.bits)));
    if (hazard != HAZARD_SIGNED_DIVISION) return;
    uint32_t width = term_width(t, a.bits);
    Term is_least = term_eq(t, a.bits, term_constant(t, bits_signed_min(e->arena, width)));
    undefined_if(e, term_and(t, term_eq(t, b.bits, term_i64(t, width, -1)), term_or(t, a.poison, is_least)));
}

SymLane encode_binary(Encoder *e, const Instruction *inst, SymLane a, SymLane b) {
    Terms *t = e->terms;
    const BinaryRow *row = &binary_rows[inst->opcode];
    uint32_t width = term_width(t, a.bits);
    if (row->hazard >= HAZARD_DIVISION) b = without_bare_undef(e, b);
    SymLane result = {row->result(t, a.bits, b.bits), a.poison, NO_TERM};
    if (row->hazard >= HAZARD_DIVISION)
        check_division(e, row->hazard, a, b);
    else
        result = poisoned_if(e, result, b.poison);
    if (row->hazard == HAZARD_LONG_SHIFT)
        result = poisoned_if(e, result, term_ult(t, term_u64(t, width, width - 1), b.bits));
    for (size_t i = 0; i < COUNT_OF(row->flags); i++)
        if (row->flags[i].is_broken && has_flag(e, inst, row->flags[i].flag))
            result = poisoned_if(e, result, row->flags[i].is_broken(t, a.bits, b.bits));
    return result;
}

static const struct {
    Binary holds;
    bool swaps;
} compare_rows[PREDICATE_COUNT] = {
    [PREDICATE_EQ] = {term_eq, false},   [PREDICATE_NE] = {term_ne, false},
    [PREDICATE_ULT] = {term_ult, false}, [PREDICATE_ULE] = {term_ule, false},
    [PREDICATE_UGT] = {term_ult, true},  [PREDICATE_UGE] = {term_ule, true},
    [PREDICATE_SLT] = {term_slt, false}, [PREDICATE_SLE] = {term_sle, false},
    [PREDICATE_SGT] = {term_slt, true},  [PREDICATE_SGE] = {term_sle, true},
};

Term integers_compared(Terms *t, Predicate predicate, Term a, Term b) {
    bool swaps = compare_rows[predicate].swaps;
    return compare_rows[predicate].holds(t, swaps ? b : a, swaps ? a : b);
}

SymLane encode_compare(Encoder *e, const Instruction *inst, SymLane a, SymLane b) {
    Terms *t = e->terms;
    Term holds = integers_compared(t, inst->predicate, a.bits, b.bits);
    SymLane result = {holds, term_or(t, a.poison, b.poison), NO_TERM};
    if (a.object.id && !term_same(a.object, b.object)) {
        look_at_address(e, a, term_is_true(t, term_is_zero(t, b.bits)));
        look_at_address(e, b, term_is_true(t, term_is_zero(t, a.bits)));
        VEC_PUSH(e->arena, &e->local_comparisons, (LocalComparison){a, b.bits});
        VEC_PUSH(e->arena, &e->local_comparisons, (LocalComparison){b, a.bits});
    }

    if (!has_flag(e, inst, FLAG_SAMESIGN)) return result;
    Term is_negative = term_is_negative(t, a.bits);
    return poisoned_if(e, result, term_xor(t, is_negative, term_is_negative(t, b.bits)));
}

SymLane encode_cast(Encoder *e, const Instruction *inst, SymLane a) {
    Terms *t = e->terms;
    const Type *type = type_scalar(inst->value.type);
    if (inst->opcode == OP_ADDRSPACECAST)
        return cast_address_space(e, a, type_scalar(inst_operand(inst, 0)->type), type);
    uint32_t from = term_width(t, a.bits), to = scalar_width(e, type);
    SymLane result = {(inst->opcode == OP_SEXT ? term_sext : term_zext)(t, a.bits, to), a.poison, NO_TERM};
    if (inst->opcode == OP_INTTOPTR) return pointer_at(e, result, type);
    if (a.object.id) look_at_address(e, a, false);
    if (inst->opcode == OP_PTRTOINT) give_away(e, usually(e, a).object, term_bool(t, true));
    if (has_flag(e, inst, FLAG_NNEG)) result = poisoned_if(e, result, term_is_negative(t, a.bits));
    if (has_flag(e, inst, FLAG_NUW))
        result = poisoned_if(e, result, term_ne(t, term_zext(t, result.bits, from), a.bits));
    if (has_flag(e, inst, FLAG_NSW))
        result = poisoned_if(e, result, term_ne(t, term_sext(t, result.bits, from), a.bits));
    return result;
}
