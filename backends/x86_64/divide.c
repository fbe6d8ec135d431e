/* Quotients and remainders: by the instruction, by a reciprocal, or by the compiler's runtime. */
#include "backends/shared/divisor.h"
#include "backends/x86_64/selector.h"

enum { WIDEST_DIVISION = 256 };

static Scalar divide_by_instruction(Selector *s, bool is_signed, bool wants_remainder, Scalar a, Scalar b) {
    uint8_t size = operation_size(a.width);
    MirOperand divisor = word_in_register(s, b.words[0], size);
    word_move(s, a.words[0], RAX, size);
    if (is_signed) {
        MirInst *widen = put0(s, size == 8 ? I_CQTO : I_CLTD);
        widen->reads = REG_BIT(RAX);
        widen->writes = REG_BIT(RDX);
    } else {
        word_move(s, number_word(0), RDX, 4);
    }
    MirInst *divide = put1(s, is_signed ? I_IDIV : I_DIV, divisor);
    divide->reads = divide->writes = REG_BIT(RAX) | REG_BIT(RDX);
    return int_of_word(s, a.width, word_of_physical(s, wants_remainder ? RDX : RAX, size));
}

/* The high half of the product, shifted right. */
static Scalar high_product(Selector *s, bool is_signed, Scalar a, uint64_t factor, uint32_t shift) {
    Opcode right = is_signed ? OP_ASHR : OP_LSHR;
    Scalar other = int_number(s, a.width, (int64_t)factor);
    if (a.width == WORD_BITS) {
        Word high = word_multiply_wide(s, is_signed, a.words[0], other.words[0], NULL);
        return int_with(s, right, int_of_word(s, WORD_BITS, high), shift);
    }
    Scalar product = int_binary(s, OP_MUL, int_resize(s, a, WORD_BITS, is_signed),
                                int_resize(s, other, WORD_BITS, is_signed));
    return int_resize(s, int_with(s, right, product, a.width + shift), a.width, false);
}

static Scalar unsigned_quotient(Selector *s, Scalar a, uint64_t divisor) {
    if (__builtin_popcountll(divisor) == 1) return int_with(s, OP_LSHR, a, __builtin_ctzll(divisor));
    if (divisor >> (a.width - 1)) {
        FlagTest reaches = int_compare(s, PREDICATE_UGE, a, int_number(s, a.width, (int64_t)divisor));
        return int_resize(s, bit_of_test(s, reaches), a.width, false);
    }
    Reciprocal r = unsigned_reciprocal(divisor, a.width);
    if (!r.has_lost_top_bit)
        return high_product(s, false, int_with(s, OP_LSHR, a, r.pre_shift), r.factor, r.shift);
    Scalar high = high_product(s, false, a, r.factor, 0);
    Scalar half = int_with(s, OP_LSHR, int_binary(s, OP_SUB, a, high), 1);
    return int_with(s, OP_LSHR, int_binary(s, OP_ADD, half, high), r.shift - 1);
}

static Scalar signed_quotient(Selector *s, Scalar a, int64_t divisor, bool is_exact) {
    uint64_t magnitude = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    if (__builtin_popcountll(magnitude) == 1) {
        uint32_t shift = (uint32_t)__builtin_ctzll(magnitude);
        if (shift && !is_exact)
            a = int_binary(s, OP_ADD, a,
                           int_with(s, OP_LSHR, int_with(s, OP_ASHR, a, a.width - 1), a.width - shift));
        a = int_with(s, OP_ASHR, a, shift);
        return divisor < 0 ? int_binary(s, OP_SUB, int_number(s, a.width, 0), a) : a;
    }
    Reciprocal r = signed_reciprocal(divisor, a.width);
    bool has_wrapped = (r.factor >> (a.width - 1) != 0) != (divisor < 0);
    Scalar quotient = high_product(s, true, a, r.factor, has_wrapped ? 0 : r.shift);
    if (has_wrapped)
        quotient = int_with(s, OP_ASHR, int_binary(s, divisor < 0 ? OP_SUB : OP_ADD, quotient, a), r.shift);
    return int_binary(s, OP_ADD, quotient, int_with(s, OP_LSHR, quotient, a.width - 1));
}

static Scalar divide_by_constant(Selector *s, Opcode opcode, Scalar a, Scalar b) {
    uint64_t divisor = (uint64_t)b.words[0].number & low_mask(a.width);
    if (opcode == OP_UREM && __builtin_popcountll(divisor) == 1)
        return int_with(s, OP_AND, a, (int64_t)(divisor - 1));
    bool is_exact = s->current->opcode == OP_SDIV && s->current->flags & FLAG_EXACT;
    Scalar quotient = opcode == OP_UDIV || opcode == OP_UREM
                          ? unsigned_quotient(s, a, divisor)
                          : signed_quotient(s, a, sign_extended((int64_t)divisor, a.width), is_exact);
    return opcode == OP_UDIV || opcode == OP_SDIV
               ? quotient
               : int_binary(s, OP_SUB, a, int_binary(s, OP_MUL, quotient, b));
}

/* Negates it if the mask is all ones. */
static Scalar with_sign(Selector *s, Scalar a, Scalar mask) {
    return int_binary(s, OP_SUB, int_binary(s, OP_XOR, a, mask), mask);
}

/* The runtime has nothing past 128 bits. This takes a step for each bit, and no loop. */
static Scalar divide_bit_by_bit(Selector *s, bool is_signed, bool wants_remainder, Scalar a, Scalar b) {
    uint32_t width = a.width;
    Scalar zero = int_number(s, width, 0);
    Scalar a_sign = is_signed ? int_with(s, OP_ASHR, a, width - 1) : zero;
    Scalar b_sign = is_signed ? int_with(s, OP_ASHR, b, width - 1) : zero;
    Scalar quotient = zero, rest = zero, dividend = with_sign(s, a, a_sign),
           divisor = with_sign(s, b, b_sign);
    for (uint32_t bit = width; bit--;) {
        Scalar next = int_resize(s, int_extract(s, dividend, bit, 1), width, false);
        rest = int_binary(s, OP_OR, int_with(s, OP_SHL, rest, 1), next);
        Scalar less = int_binary(s, OP_SUB, rest, divisor);
        FlagTest fits = int_compare(s, PREDICATE_UGE, rest, divisor);
        rest = choose_if(s, fits, less, rest);
        Scalar digit = int_resize(s, bit_of_test(s, fits), width, false);
        quotient = int_binary(s, OP_OR, quotient, int_with(s, OP_SHL, digit, bit));
    }
    return wants_remainder ? with_sign(s, rest, a_sign)
                           : with_sign(s, quotient, int_binary(s, OP_XOR, a_sign, b_sign));
}

Scalar int_divide(Selector *s, Opcode opcode, Scalar a, Scalar b) {
    static const char *const helpers[OP_COUNT] = {
        [OP_UDIV] = "__udivti3", [OP_SDIV] = "__divti3", [OP_UREM] = "__umodti3", [OP_SREM] = "__modti3"};
    if (a.width > WIDEST_DIVISION) {
        cannot_lower(s, "a division of more than %d bits", WIDEST_DIVISION);
        return a;
    }
    bool is_signed = opcode == OP_SDIV || opcode == OP_SREM;
    bool wants_remainder = opcode == OP_UREM || opcode == OP_SREM;
    uint32_t width = word_count(a) * operation_size(a.width) * 8;
    Scalar both[] = {int_resize(s, a, width, is_signed), int_resize(s, b, width, is_signed)}, result;
    if (width > 2 * WORD_BITS)
        result = divide_bit_by_bit(s, is_signed, wants_remainder, both[0], both[1]);
    else if (width > WORD_BITS)
        result = call_library(s, helpers[opcode], both[0], both, 2);
    else if (!s->is_plain && is_number(b) && (uint64_t)b.words[0].number & low_mask(b.width))
        result = divide_by_constant(s, opcode, both[0], both[1]);
    else
        result = divide_by_instruction(s, is_signed, wants_remainder, both[0], both[1]);
    return int_resize(s, result, a.width, false);
}
