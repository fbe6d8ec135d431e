/* Integer arithmetic, on words and on pairs of them. */
#include "backends/amdgpu/numbers.h"

static const struct {
    const char *scalar, *vector;
    bool is_shift; /* whose vector form takes the amount first */
} word_operations[OP_COUNT] = {
    [OP_ADD] = {"s_add_i32", "v_add_u32", false},      [OP_SUB] = {"s_sub_i32", "v_sub_u32", false},
    [OP_MUL] = {"s_mul_i32", "v_mul_lo_u32", false},   [OP_AND] = {"s_and_b32", "v_and_b32", false},
    [OP_OR] = {"s_or_b32", "v_or_b32", false},         [OP_XOR] = {"s_xor_b32", "v_xor_b32", false},
    [OP_SHL] = {"s_lshl_b32", "v_lshlrev_b32", true},  [OP_LSHR] = {"s_lshr_b32", "v_lshrrev_b32", true},
    [OP_ASHR] = {"s_ashr_i32", "v_ashrrev_i32", true},
};

/* By whether it subtracts: the instruction that sets the carry, and the one that takes it. */
static const char *const scalar_carries[2][2] = {{"s_add_u32", "s_addc_u32"}, {"s_sub_u32", "s_subb_u32"}};
static const char *const vector_carries[][2][2] = {
    [CHIP_KAVERI] = {{"v_add_i32", "v_addc_u32"}, {"v_sub_i32", "v_subb_u32"}},
    [CHIP_GFX900] = {{"v_add_co_u32", "v_addc_co_u32"}, {"v_sub_co_u32", "v_subb_co_u32"}}};

static uint64_t folded(Opcode opcode, uint32_t width, uint64_t a, uint64_t b) {
    uint32_t amount = (uint32_t)(b % width);
    switch (opcode) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SHL: return a << amount;
    case OP_LSHR: return a >> amount;
    default: return a >> amount | (a >> (width - 1) ? ~low_ones(width - amount) : 0);
    }
}

Word gcn_whole(GcnCode *code, Number a) {
    if (a.width <= 32) return a.low;
    if (number_is_constant(a) && number_bits(a) + 16 <= 80)
        return (Word){WORD_CONSTANT, 2, .number = a.low.number};
    return gcn_gather(code, number_is_scalar(a) ? WORD_SCALAR : WORD_VECTOR, (Word[]){a.low, a.high}, 2);
}

Word gcn_in_scalar(GcnCode *code, Word word) {
    if (word.kind != WORD_VECTOR) return word;
    return gcn_compute(code, UNIT_VECTOR, "v_readfirstlane_b32", WORD_SCALAR, 1, (Words){{word}});
}

void gcn_copy_number(GcnCode *code, Number to, Number from) {
    from = gcn_unmasked(code, from);
    gcn_copy(code, to.low, from.low);
    if (to.width > 32) gcn_copy(code, to.high, from.high);
}

/* WORD_ABSENT if it takes an instruction. */
static Word simplified(GcnCode *code, Opcode opcode, Word a, Word b) {
    if (word_is(a, 0) && word_operations[opcode].is_shift) return a;
    if (b.kind != WORD_CONSTANT) return (Word){0};
    if (a.kind == WORD_CONSTANT) return word_constant((uint32_t)folded(opcode, 32, a.number, b.number));
    if (!b.number) return opcode == OP_MUL || opcode == OP_AND ? b : a;
    if (opcode == OP_AND && !(low_ones(code->words.items[a.number].bits) & ~(uint64_t)b.number)) return a;
    if (opcode == OP_MUL && !(b.number & (b.number - 1)))
        return gcn_word_operation(code, OP_SHL, a, word_constant((uint32_t)__builtin_ctz(b.number)));
    return (Word){0};
}

Word gcn_word_operation(GcnCode *code, Opcode opcode, Word a, Word b) {
    bool is_shift = word_operations[opcode].is_shift, commutes = !is_shift && opcode != OP_SUB;
    if (commutes && a.kind == WORD_CONSTANT && b.kind != WORD_CONSTANT)
        return gcn_word_operation(code, opcode, b, a);
    Word result = simplified(code, opcode, a, b);
    if (result.kind) return result;
    if (a.kind != WORD_VECTOR && b.kind != WORD_VECTOR)
        return GCN_SCALAR(code, word_operations[opcode].scalar, 1, a, b);
    /* The short encoding wants a vector register last. */
    Words sources = is_shift || (commutes && b.kind != WORD_VECTOR) ? (Words){{b, a}} : (Words){{a, b}};
    if (code->chip != CHIP_KAVERI || (opcode != OP_ADD && opcode != OP_SUB))
        return gcn_compute(code, UNIT_VECTOR, word_operations[opcode].vector, WORD_VECTOR, 1, sources);
    sources = gcn_vector_sources(code, sources);
    result = gcn_register(code, WORD_VECTOR, 1);
    GCN_EMIT(code, UNIT_VECTOR, vector_carries[CHIP_KAVERI][opcode == OP_SUB][0], 2, result,
             word_named("vcc"), sources.items[0], sources.items[1]);
    return result;
}

static Number add_pairs(GcnCode *code, Opcode opcode, Number a, Number b) {
    bool subtracts = opcode == OP_SUB, is_scalar = number_is_scalar(a) && number_is_scalar(b);
    if (word_is(b.low, 0)) return (Number){64, a.low, gcn_word_operation(code, opcode, a.high, b.high)};
    if (word_is(a.low, 0) && !subtracts) return add_pairs(code, opcode, b, a);
    Word sum = gcn_register(code, is_scalar ? WORD_SCALAR : WORD_VECTOR, 2), vcc = word_named("vcc");
    Words (*legal)(GcnCode *, Words) = is_scalar ? gcn_scalar_sources : gcn_vector_sources;
    Words low = legal(code, (Words){{a.low, b.low}}), high = legal(code, (Words){{a.high, b.high, vcc}});
    uint32_t start = code->list.count;
    if (is_scalar) {
        const char *const *names = scalar_carries[subtracts];
        GCN_EMIT(code, UNIT_SCALAR, names[0], 1, word_part(sum, 0), low.items[0], low.items[1]);
        GCN_EMIT(code, UNIT_SCALAR, names[1], 1, word_part(sum, 1), high.items[0], high.items[1]);
    } else {
        const char *const *names = vector_carries[code->chip][subtracts];
        GCN_EMIT(code, UNIT_VECTOR, names[0], 2, word_part(sum, 0), vcc, low.items[0], low.items[1]);
        GCN_EMIT(code, UNIT_VECTOR, names[1], 2, word_part(sum, 1), vcc, high.items[0], high.items[1], vcc);
    }
    gcn_bind(code, start);
    return number_in(sum);
}

static Word high_word(GcnCode *code, Word a, Word b) {
    if (word_is(a, 0) || word_is(b, 0)) return word_constant(0);
    if (a.kind == WORD_VECTOR || b.kind == WORD_VECTOR) return GCN_VECTOR(code, "v_mul_hi_u32", 1, a, b);
    if (code->chip == CHIP_GFX900) return GCN_SCALAR(code, "s_mul_hi_u32", 1, a, b);
    return gcn_in_scalar(code, GCN_VECTOR(code, "v_mul_hi_u32", 1, a, b));
}

static Number full_product(GcnCode *code, Word a, Word b) {
    Word low = gcn_word_operation(code, OP_MUL, a, b);
    return (Number){64, low, high_word(code, a, b)};
}

static Number widened(Word word) { return (Number){64, word, word_constant(0)}; }

Number gcn_high_half(GcnCode *code, Number a, Number b) {
    if (a.width == 32) return number_in(high_word(code, a.low, b.low));
    Number middle = widened(high_word(code, a.low, b.low));
    middle = gcn_binary(code, OP_ADD, full_product(code, a.high, b.low), middle);
    Number other = gcn_binary(code, OP_ADD, full_product(code, a.low, b.high), widened(middle.low));
    Number top = gcn_binary(code, OP_ADD, full_product(code, a.high, b.high), widened(middle.high));
    return gcn_binary(code, OP_ADD, top, widened(other.high));
}

static Number shift_pair(GcnCode *code, Opcode opcode, Number a, Word amount) {
    if (word_is(amount, 0)) return a;
    if (amount.kind == WORD_CONSTANT && amount.number >= 32) {
        Word moved = gcn_word_operation(code, opcode, opcode == OP_SHL ? a.low : a.high,
                                        word_constant(amount.number % 32));
        if (opcode == OP_SHL) return (Number){64, word_constant(0), moved};
        if (opcode == OP_LSHR) return widened(moved);
        return (Number){64, moved, gcn_word_operation(code, OP_ASHR, a.high, word_constant(31))};
    }
    static const char *const names[OP_COUNT][3] = {[OP_SHL] = {"s_lshl_b64", "v_lshl_b64", "v_lshlrev_b64"},
                                                   [OP_LSHR] = {"s_lshr_b64", "v_lshr_b64", "v_lshrrev_b64"},
                                                   [OP_ASHR] = {"s_ashr_i64", "v_ashr_i64", "v_ashrrev_i64"}};
    Word whole = gcn_whole(code, a);
    if (whole.kind != WORD_VECTOR && amount.kind != WORD_VECTOR)
        return number_in(GCN_SCALAR(code, names[opcode][0], 2, whole, amount));
    return number_in(code->chip == CHIP_KAVERI ? GCN_VECTOR(code, names[opcode][1], 2, whole, amount)
                                               : GCN_VECTOR(code, names[opcode][2], 2, amount, whole));
}

static Number multiply_pairs(GcnCode *code, Number a, Number b) {
    if (number_is_constant(a)) return multiply_pairs(code, b, a);
    if (number_is_constant(b) && __builtin_popcountll(number_bits(b)) == 1)
        return shift_pair(code, OP_SHL, a, word_constant((uint32_t)__builtin_ctzll(number_bits(b))));
    Number product = full_product(code, a.low, b.low);
    product.high =
        gcn_word_operation(code, OP_ADD, product.high, gcn_word_operation(code, OP_MUL, a.low, b.high));
    product.high =
        gcn_word_operation(code, OP_ADD, product.high, gcn_word_operation(code, OP_MUL, a.high, b.low));
    return product;
}

static Number pair_operation(GcnCode *code, Opcode opcode, Number a, Number b) {
    if (number_is_constant(a) && number_is_constant(b))
        return number_constant(64, folded(opcode, 64, number_bits(a), number_bits(b)));
    if (opcode == OP_ADD || opcode == OP_SUB) return add_pairs(code, opcode, a, b);
    if (opcode == OP_MUL) return multiply_pairs(code, a, b);
    if (word_operations[opcode].is_shift) return shift_pair(code, opcode, a, b.low);
    Word low = gcn_word_operation(code, opcode, a.low, b.low);
    return (Number){64, low, gcn_word_operation(code, opcode, a.high, b.high)};
}

Number gcn_resize(GcnCode *code, Number a, uint32_t width, bool is_signed) {
    if (width == a.width) return a;
    a = gcn_unmasked(code, a);
    if (width > a.width && !is_signed) return (Number){width, a.low, a.high};
    if (width > a.width) {
        Word *top = a.width > 32 ? &a.high : &a.low, spare = word_constant((64 - a.width) % 32);
        *top = gcn_word_operation(code, OP_ASHR, gcn_word_operation(code, OP_SHL, *top, spare), spare);
        if (a.width <= 32 && width > 32) a.high = gcn_word_operation(code, OP_ASHR, a.low, word_constant(31));
    }
    Number kept = number_constant(width, UINT64_MAX);
    Word low = gcn_word_operation(code, OP_AND, a.low, kept.low);
    return (Number){width, low, gcn_word_operation(code, OP_AND, a.high, kept.high)};
}

Number gcn_binary(GcnCode *code, Opcode opcode, Number a, Number b) {
    bool is_bitwise = opcode == OP_AND || opcode == OP_OR || opcode == OP_XOR;
    if (is_bitwise && (number_is_mask(a) || number_is_mask(b))) {
        Word first = gcn_as_mask(code, a), second = gcn_as_mask(code, b);
        const char *name = opcode == OP_AND ? "s_and_b64" : opcode == OP_OR ? "s_or_b64" : "s_xor_b64";
        return number_of_mask(GCN_SCALAR(code, name, 2, first, second));
    }
    bool divides = !word_operations[opcode].scalar, is_signed = opcode == OP_SDIV || opcode == OP_SREM;
    uint32_t width = a.width, full = width > 32 ? 64 : 32;
    a = gcn_resize(code, a, full, is_signed || opcode == OP_ASHR);
    b = gcn_resize(code, b, full, is_signed);
    Number result = divides      ? gcn_divide(code, opcode, a, b)
                    : full == 64 ? pair_operation(code, opcode, a, b)
                                 : number_in(gcn_word_operation(code, opcode, a.low, b.low));
    return is_bitwise ? (Number){width, result.low, result.high} : gcn_resize(code, result, width, false);
}

Number gcn_with_constant(GcnCode *code, Opcode opcode, Number a, uint64_t b) {
    return gcn_binary(code, opcode, a, number_constant(a.width, b));
}
