/* Intrinsics on one integer lane, of any width. */
#include "backends/x86_64/selector.h"

static Scalar pick(Selector *s, Predicate predicate, Scalar a, Scalar b, Scalar then, Scalar otherwise) {
    return choose_if(s, int_compare(s, predicate, a, b), then, otherwise);
}

static Scalar bit_if(Selector *s, Predicate predicate, Scalar a, Scalar b) {
    return bit_of_test(s, int_compare(s, predicate, a, b));
}

/* Runs of `run` ones and zeros in turn, from the lowest bit. */
static int64_t stripes(uint32_t run) { return (int64_t)(UINT64_MAX / (((uint64_t)1 << run) + 1)); }

static Scalar in_whole_words(Selector *s, Scalar a) {
    return int_resize(s, a, word_count(a) * operation_size(a.width) * 8, false);
}

static Scalar word_at(Scalar whole, uint32_t index) {
    return (Scalar){TYPE_INTEGER, operation_size(whole.width) * 8u, whole.words + index};
}

static Scalar count_ones(Selector *s, Scalar a) {
    Scalar whole = in_whole_words(s, a), total = int_number(s, word_at(whole, 0).width, 0);
    for (uint32_t i = 0; i < word_count(whole); i++) {
        Scalar x = word_at(whole, i);
        x = int_binary(s, OP_SUB, x, int_with(s, OP_AND, int_with(s, OP_LSHR, x, 1), stripes(1)));
        Scalar pairs = int_with(s, OP_AND, x, stripes(2));
        x = int_binary(s, OP_ADD, pairs, int_with(s, OP_AND, int_with(s, OP_LSHR, x, 2), stripes(2)));
        x = int_with(s, OP_AND, int_binary(s, OP_ADD, x, int_with(s, OP_LSHR, x, 4)), stripes(4));
        total = int_binary(s, OP_ADD, total,
                           int_with(s, OP_LSHR, int_with(s, OP_MUL, x, 0x0101010101010101), x.width - 8));
    }
    return int_resize(s, total, a.width, false);
}

/* The word nearest to the end that is counted from has the last say. */
static Scalar count_zeros(Selector *s, Scalar a, bool is_leading, bool may_be_zero) {
    Scalar whole = in_whole_words(s, a);
    uint32_t count = word_count(whole), width = word_at(whole, 0).width;
    Scalar position = int_number(s, width, is_leading ? -1 : (int64_t)a.width);
    for (uint32_t step = 0; step < count; step++) {
        uint32_t i = is_leading ? step : count - 1 - step;
        MirOperand found = in_register(new_general(s), (uint8_t)(width / 8));
        put2(s, is_leading ? I_BSR : I_BSF, word_in_register(s, whole.words[i], found.size), found);
        Scalar here = int_with(s, OP_ADD, int_of_word(s, width, register_word(found.reg, 0)), i * WORD_BITS);
        position = step || may_be_zero
                       ? pick(s, PREDICATE_NE, word_at(whole, i), int_number(s, width, 0), here, position)
                       : here;
    }
    if (is_leading) position = int_binary(s, OP_SUB, int_number(s, width, a.width - 1), position);
    return int_resize(s, position, a.width, false);
}

static Scalar reverse(Selector *s, Scalar a, bool down_to_bits) {
    uint32_t count = word_count(a);
    Scalar result = scalar_zero(s, TYPE_INTEGER, count * operation_size(a.width) * 8);
    for (uint32_t i = 0; i < count; i++) {
        MirOperand swapped = word_copy(s, a.words[i], operation_size(a.width));
        put1(s, I_BSWAP, swapped);
        Scalar x = int_of_word(s, swapped.size * 8u, word_written(swapped));
        for (uint32_t run = 4; down_to_bits && run; run /= 2) {
            Scalar raised = int_with(s, OP_SHL, int_with(s, OP_AND, x, stripes(run)), run);
            x = int_binary(s, OP_OR, raised, int_with(s, OP_AND, int_with(s, OP_LSHR, x, run), stripes(run)));
        }
        result.words[count - 1 - i] = x.words[0];
    }
    return int_extract(s, result, result.width - a.width, a.width);
}

static Scalar funnel_shift(Selector *s, bool is_left, Scalar high, Scalar low, Scalar amount) {
    uint32_t width = high.width;
    Word a = high.words[0], b = low.words[0];
    if (is_access_width(width) && a.reg && a.reg == b.reg)
        return int_of_word(
            s, width, word_shift(s, is_left ? I_ROL : I_ROR, (uint8_t)(width / 8), a, amount.words[0], NULL));
    if (width == 32 || width == WORD_BITS)
        return int_of_word(s, width,
                           word_shift(s, is_left ? I_SHLD : I_SHRD, (uint8_t)(width / 8), is_left ? a : b,
                                      amount.words[0], is_left ? &b : &a));
    if (width == 1) return is_left ? high : low;
    amount = __builtin_popcount(width) == 1 ? int_with(s, OP_AND, amount, width - 1)
                                            : int_with(s, OP_UREM, amount, width);
    /* The other side moves in two steps, as it may have to move by the whole width. */
    Scalar rest = int_binary(s, OP_SUB, int_number(s, width, width - 1), amount);
    Scalar upper = is_left ? int_binary(s, OP_SHL, high, amount)
                           : int_binary(s, OP_SHL, int_with(s, OP_SHL, high, 1), rest);
    Scalar lower = is_left ? int_binary(s, OP_LSHR, int_with(s, OP_LSHR, low, 1), rest)
                           : int_binary(s, OP_LSHR, low, amount);
    return int_binary(s, OP_OR, upper, lower);
}

Scalar int_with_overflow(Selector *s, Intrinsic intrinsic, Scalar a, Scalar b, Scalar *overflow) {
    static const struct {
        Opcode opcode;
        Mnemonic mnemonic;
    } rows[] = {{OP_ADD, I_ADD}, {OP_SUB, I_SUB}, {OP_MUL, I_IMUL}};
    uint32_t order = intrinsic - INTRINSIC_SADD_OVERFLOW, width = a.width;
    Opcode opcode = rows[order / 2].opcode;
    bool is_signed = order % 2 == 0;
    if (is_access_width(width) && (opcode != OP_MUL || (is_signed && width >= 32))) {
        uint8_t size = (uint8_t)(width / 8);
        Word other =
            opcode == OP_MUL ? register_word(word_in_register(s, b.words[0], size).reg, 0) : b.words[0];
        Word result = word_instruction(s, rows[order / 2].mnemonic, size, a.words[0], other);
        *overflow = bit_of_test(s, is_signed ? IF_O : IF_B);
        return int_of_word(s, width, result);
    }
    uint32_t wide = opcode == OP_MUL ? 2 * width : width + 1;
    Scalar left = int_resize(s, a, wide, is_signed),
           exact = int_binary(s, opcode, left, int_resize(s, b, wide, is_signed));
    Scalar result = int_resize(s, exact, width, false);
    *overflow = is_signed ? bit_if(s, PREDICATE_NE, exact, int_resize(s, result, wide, true))
                          : bit_if(s, PREDICATE_NE, int_extract(s, exact, width, wide - width),
                                   int_number(s, wide - width, 0));
    return result;
}

/* The extreme number that has this one's sign. */
static Scalar limit_towards(Selector *s, bool is_signed, Scalar a) {
    if (!is_signed) return int_number(s, a.width, -1);
    return int_binary(s, OP_XOR, int_with(s, OP_ASHR, a, a.width - 1),
                      int_of_bits(s, bits_signed_max(s->arena, a.width)));
}

static Scalar saturate(Selector *s, Intrinsic intrinsic, Scalar a, Scalar b) {
    uint32_t order = intrinsic - INTRINSIC_SADD_SAT;
    bool is_signed = order % 2 == 0;
    Scalar result, overflow;
    if (intrinsic >= INTRINSIC_SSHL_SAT) {
        result = int_binary(s, OP_SHL, a, b);
        overflow = bit_if(s, PREDICATE_NE, int_binary(s, is_signed ? OP_ASHR : OP_LSHR, result, b), a);
    } else {
        result = int_with_overflow(s, (Intrinsic)(INTRINSIC_SADD_OVERFLOW + order), a, b, &overflow);
    }
    /* Whatever overflows does so on the side of the first operand's sign. */
    Scalar limit =
        intrinsic == INTRINSIC_USUB_SAT ? int_number(s, a.width, 0) : limit_towards(s, is_signed, a);
    return choose_if(s, test_bit(s, overflow), limit, result);
}

static Scalar three_way(Selector *s, bool is_signed, Scalar a, Scalar b, uint32_t width) {
    Scalar above = int_resize(s, bit_if(s, is_signed ? PREDICATE_SGT : PREDICATE_UGT, a, b), width, false);
    Scalar below = int_resize(s, bit_if(s, is_signed ? PREDICATE_SLT : PREDICATE_ULT, a, b), width, false);
    return int_binary(s, OP_SUB, above, below);
}

static Scalar multiply_without_carries(Selector *s, Scalar a, Scalar b) {
    Scalar product = int_number(s, a.width, 0);
    for (uint32_t bit = 0; bit < a.width; bit++) {
        Scalar mask = int_resize(s, int_extract(s, b, bit, 1), a.width, true);
        product = int_binary(s, OP_XOR, product, int_binary(s, OP_AND, int_with(s, OP_SHL, a, bit), mask));
    }
    return product;
}

static Scalar multiply_fixed(Selector *s, Intrinsic intrinsic, Scalar a, Scalar b, int64_t scale) {
    bool is_signed = intrinsic == INTRINSIC_SMUL_FIX || intrinsic == INTRINSIC_SMUL_FIX_SAT;
    uint32_t wide = 2 * a.width;
    Scalar left = int_resize(s, a, wide, is_signed), right = int_resize(s, b, wide, is_signed);
    Scalar exact = int_with(s, is_signed ? OP_ASHR : OP_LSHR, int_binary(s, OP_MUL, left, right), scale);
    Scalar result = int_resize(s, exact, a.width, false);
    if (intrinsic < INTRINSIC_SMUL_FIX_SAT) return result;
    Scalar limit = limit_towards(s, is_signed, int_extract(s, exact, a.width, a.width));
    return pick(s, PREDICATE_EQ, exact, int_resize(s, result, wide, is_signed), result, limit);
}

bool integer_intrinsic(Selector *s, Intrinsic intrinsic, const Scalar *arguments, Scalar *result) {
    static const Predicate extrema[] = {PREDICATE_SGT, PREDICATE_SLT, PREDICATE_UGT, PREDICATE_ULT};
    Scalar a = arguments[0], b = arguments[1];
    if (intrinsic >= INTRINSIC_SMAX && intrinsic <= INTRINSIC_UMIN) {
        *result = pick(s, extrema[intrinsic - INTRINSIC_SMAX], a, b, a, b);
    } else if (intrinsic >= INTRINSIC_SADD_SAT && intrinsic <= INTRINSIC_USHL_SAT) {
        *result = saturate(s, intrinsic, a, b);
    } else if (intrinsic == INTRINSIC_ABS) {
        Scalar zero = int_number(s, a.width, 0);
        *result = pick(s, PREDICATE_SLT, a, zero, int_binary(s, OP_SUB, zero, a), a);
    } else if (intrinsic == INTRINSIC_SCMP || intrinsic == INTRINSIC_UCMP) {
        *result = three_way(s, intrinsic == INTRINSIC_SCMP, a, b, result->width);
    } else if (intrinsic == INTRINSIC_BSWAP || intrinsic == INTRINSIC_BITREVERSE) {
        *result = reverse(s, a, intrinsic == INTRINSIC_BITREVERSE);
    } else if (intrinsic == INTRINSIC_CTPOP) {
        *result = count_ones(s, a);
    } else if (intrinsic == INTRINSIC_CTLZ || intrinsic == INTRINSIC_CTTZ) {
        *result = count_zeros(s, a, intrinsic == INTRINSIC_CTLZ, !b.words[0].number);
    } else if (intrinsic == INTRINSIC_FSHL || intrinsic == INTRINSIC_FSHR) {
        *result = funnel_shift(s, intrinsic == INTRINSIC_FSHL, a, b, arguments[2]);
    } else if (intrinsic == INTRINSIC_CLMUL) {
        *result = multiply_without_carries(s, a, b);
    } else if (intrinsic >= INTRINSIC_SMUL_FIX && intrinsic <= INTRINSIC_UMUL_FIX_SAT) {
        *result = multiply_fixed(s, intrinsic, a, b, arguments[2].words[0].number);
    } else if (intrinsic == INTRINSIC_PTRMASK) {
        *result = int_binary(s, OP_AND, a, int_resize(s, b, a.width, false));
    } else {
        return false;
    }
    return true;
}
