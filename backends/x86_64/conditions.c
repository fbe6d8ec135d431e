/* Comparisons of integers, and what reads the flags: bits and choices. */
#include "backends/x86_64/selector.h"

/* clang-format off */
static const struct {
    FlagTest test;
    Predicate swapped;
} integer_rows[PREDICATE_COUNT] = {
    [PREDICATE_EQ] = {IF_E, PREDICATE_EQ},   [PREDICATE_NE] = {IF_NE, PREDICATE_NE},
    [PREDICATE_UGT] = {IF_A, PREDICATE_ULT}, [PREDICATE_UGE] = {IF_AE, PREDICATE_ULE},
    [PREDICATE_ULT] = {IF_B, PREDICATE_UGT}, [PREDICATE_ULE] = {IF_BE, PREDICATE_UGE},
    [PREDICATE_SGT] = {IF_G, PREDICATE_SLT}, [PREDICATE_SGE] = {IF_GE, PREDICATE_SLE},
    [PREDICATE_SLT] = {IF_L, PREDICATE_SGT}, [PREDICATE_SLE] = {IF_LE, PREDICATE_SGE},
};
/* clang-format on */

static bool is_equality(Predicate predicate) {
    return predicate == PREDICATE_EQ || predicate == PREDICATE_NE;
}

static void compare_wide(Selector *s, bool for_equality, Scalar a, Scalar b) {
    if (for_equality) {
        Word differences = number_word(0);
        for (uint32_t i = 0; i < word_count(a); i++)
            differences =
                word_binary(s, OP_OR, 8, differences, word_binary(s, OP_XOR, 8, a.words[i], b.words[i]));
        put2(s, I_CMP, immediate(0), word_in_register(s, differences, 8));
        return;
    }
    put2(s, I_CMP, word_as_source(s, b.words[0], 8), word_in_register(s, a.words[0], 8));
    for (uint32_t i = 1; i < word_count(a); i++) word_instruction(s, I_SBB, 8, a.words[i], b.words[i]);
}

FlagTest int_compare(Selector *s, Predicate predicate, Scalar a, Scalar b) {
    FlagTest test = integer_rows[predicate].test;
    bool needs_zero_flag = test == IF_A || test == IF_BE || test == IF_G || test == IF_LE;
    if (a.width > WORD_BITS ? needs_zero_flag : is_number(a) && !is_number(b))
        return int_compare(s, integer_rows[predicate].swapped, b, a);
    bool is_signed = predicate >= PREDICATE_SGT;
    uint32_t width = is_access_width(a.width) ? a.width : word_count(a) * operation_size(a.width) * 8;
    a = int_resize(s, a, width, is_signed);
    b = int_resize(s, b, width, is_signed);
    if (width > WORD_BITS) {
        compare_wide(s, is_equality(predicate), a, b);
    } else {
        MirOperand source = word_as_source(s, b.words[0], (uint8_t)(width / 8));
        put2(s, I_CMP, source, word_in_register(s, a.words[0], (uint8_t)(width / 8)));
    }
    if (!is_signed && !is_equality(predicate) && mir_repeats(s->mir, BACKEND_FAULT_SIGNED_CONDITION))
        return integer_rows[predicate + (PREDICATE_SGT - PREDICATE_UGT)].test;
    return test;
}

FlagTest test_bit(Selector *s, Scalar bit) {
    put2(s, I_TEST, immediate(1), word_in_register(s, bit.words[0], 1));
    return IF_NE;
}

static bool is_integer(const Value *value, int64_t number) {
    return value->kind == VALUE_INTEGER && as_constant(value)->bits.width <= WORD_BITS &&
           as_constant(value)->bits.word == (uint64_t)number;
}

/* The operation, if it is in this block and has no other user. */
static const Instruction *absorbable(const Selector *s, const Value *value, Opcode opcode) {
    const Instruction *inst = as_operation(value, opcode);
    return inst && inst->block == s->current->block && selected(s, value)->use_count == 1 ? inst : NULL;
}

/* Tests that x & y is not zero. */
static FlagTest test_common_bits(Selector *s, const Value *x, const Value *y) {
    uint8_t size = (uint8_t)(x->type->width / 8);
    const Instruction *left = absorbable(s, y, OP_SHL), *right = absorbable(s, x, OP_LSHR);
    const Instruction *shift = left && is_integer(inst_operand(left, 0), 1) ? left
                               : is_integer(y, 1)                           ? right
                                                                            : NULL;
    if (shift && size >= 4 && !as_constant(inst_operand(shift, 1))) {
        Word word = word_of(s, shift == left ? x : inst_operand(shift, 0)),
             bit = word_of(s, inst_operand(shift, 1));
        MirOperand position = word_in_register(s, bit, size);
        put2(s, I_BT, position, word_in_register(s, word, size));
        return IF_B;
    }
    Word word = word_of(s, x), mask = word_of(s, y);
    MirOperand source = word_as_source(s, mask, size);
    put2(s, I_TEST, source, word_in_register(s, word, size));
    return IF_NE;
}

static FlagTest test_comparison(Selector *s, const Instruction *compare, Scalar a, Scalar b) {
    if (compare->opcode == OP_FCMP) return float_compare(s, compare->predicate, a, b);
    const Instruction *masked = s->is_plain ? NULL : absorbable(s, inst_operand(compare, 0), OP_AND);
    if (!masked || !is_equality(compare->predicate) || !is_integer(inst_operand(compare, 1), 0) ||
        masked->value.type->kind != TYPE_INTEGER || !is_access_width(a.width))
        return int_compare(s, compare->predicate, a, b);
    bool is_mask_first = absorbable(s, inst_operand(masked, 0), OP_SHL);
    FlagTest test =
        test_common_bits(s, inst_operand(masked, is_mask_first), inst_operand(masked, !is_mask_first));
    return compare->predicate == PREDICATE_NE ? test : opposite_test(test);
}

Scalar select_comparison(Selector *s, const Instruction *compare, Scalar a, Scalar b) {
    return bit_of_test(s, test_comparison(s, compare, a, b));
}

FlagTest test_value(Selector *s, const Value *condition) {
    const Instruction *inst = s->is_plain ? NULL : as_instruction(condition);
    if (inst && inst->opcode == OP_XOR && is_integer(inst_operand(inst, 1), 1) &&
        !as_operation(inst_operand(inst, 0), OP_XOR))
        return opposite_test(test_value(s, inst_operand(inst, 0)));
    if (!inst || op_info[inst->opcode].form != FORM_COMPARE ||
        inst_operand(inst, 0)->type->width > WORD_BITS ||
        (inst->block != s->current->block && !as_constant(inst_operand(inst, 1))))
        return test_bit(s, scalar_of(s, condition));
    Scalar a = operand_scalar(s, inst, 0), b = operand_scalar(s, inst, 1);
    return test_comparison(s, inst, a, b);
}

Scalar bit_of_test(Selector *s, FlagTest test) {
    if (test >= IF_E_AND_NP) {
        Scalar equal = bit_of_test(s, test == IF_E_AND_NP ? IF_E : IF_NE);
        Scalar ordered = bit_of_test(s, test == IF_E_AND_NP ? IF_NP : IF_P);
        return int_binary(s, test == IF_E_AND_NP ? OP_AND : OP_OR, equal, ordered);
    }
    MirOperand byte = in_register(new_general(s), 1), whole = in_register(new_general(s), 4);
    put1(s, I_SET, byte)->condition = (uint8_t)test;
    put2(s, I_MOVZB, byte, whole);
    return int_of_word(s, 1, register_word(whole.reg, WORD_BITS - 1));
}

static Word choose_word(Selector *s, FlagTest test, uint8_t size, Word then, Word otherwise) {
    bool prefers_other_way =
        test < IF_E_AND_NP && then.kind != WORD_REGISTER && otherwise.kind == WORD_REGISTER;
    if (test == IF_E_AND_NP || prefers_other_way)
        return choose_word(s, opposite_test(test), size, otherwise, then);
    MirOperand source = word_in_register(s, then, size), result = word_copy(s, otherwise, size);
    put2(s, I_CMOV, source, result)->condition = (uint8_t)(test == IF_NE_OR_P ? IF_NE : test);
    if (test == IF_NE_OR_P) put2(s, I_CMOV, source, result)->condition = IF_P;
    return word_written(result);
}

Scalar choose_if(Selector *s, FlagTest test, Scalar then, Scalar otherwise) {
    Scalar a = reinterpret(s, then, TYPE_INTEGER), b = reinterpret(s, otherwise, TYPE_INTEGER);
    Scalar result = scalar_zero(s, TYPE_INTEGER, a.width);
    for (uint32_t i = 0; i < word_count(a); i++)
        result.words[i] = choose_word(s, test, operation_size(a.width), a.words[i], b.words[i]);
    return reinterpret(s, result, then.kind);
}

/* minsd and maxsd are a < b ? a : b and a > b ? a : b to the letter. I_NONE for any other choice. */
static Mnemonic as_extremum(const Instruction *select) {
    const Instruction *compare = as_operation(inst_operand(select, 0), OP_FCMP);
    if (!compare || (compare->predicate != PREDICATE_OLT && compare->predicate != PREDICATE_OGT))
        return I_NONE;
    for (uint32_t first = 0; first < 2; first++)
        if (inst_operand(compare, first) == inst_operand(select, 1) &&
            inst_operand(compare, 1 - first) == inst_operand(select, 2))
            return (compare->predicate == PREDICATE_OLT) == !first ? I_MINS : I_MAXS;
    return I_NONE;
}

Lanes select_choice(Selector *s, const Instruction *select) {
    const Value *condition = inst_operand(select, 0);
    Lanes then = lanes_of(s, inst_operand(select, 1)), otherwise = lanes_of(s, inst_operand(select, 2));
    Lanes result = lanes_of_type(s, select->value.type);
    Mnemonic extremum = s->is_plain ? I_NONE : as_extremum(select);
    bool is_by_lane = condition->type->kind == TYPE_VECTOR;
    Lanes bits = lanes_of(s, condition);
    FlagTest test = is_by_lane ? IF_NE : test_value(s, condition);
    for (uint32_t i = 0; i < result.count; i++) {
        Scalar a = then.items[i], b = otherwise.items[i];
        if (extremum && is_in_vector_bank(a))
            result.items[i] = float_instruction(s, extremum, a, b);
        else
            result.items[i] = choose_if(s, is_by_lane ? test_bit(s, bits.items[i]) : test, a, b);
    }
    return result;
}
