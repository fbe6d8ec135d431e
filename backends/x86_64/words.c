#include "backends/x86_64/selector.h"

MirInst *put3(Selector *s, Mnemonic mnemonic, MirOperand a, MirOperand b, MirOperand c) {
    MirInst *inst = NEW(s->arena, MirInst);
    *inst = (MirInst){.opcode = &generated_opcodes[mnemonic], .operands = {a, b, c}};
    VEC_PUSH(s->arena, &s->block->code, inst);
    return inst;
}

void put_copy(Selector *s, Reg from, Reg to, uint8_t size) {
    VEC_PUSH(s->arena, &s->block->code, mir_new_copy(s->mir, from, to, size < 4 ? 4 : size));
}

void cannot_lower(Selector *s, const char *format, ...) {
    Text what = {.arena = s->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&what, format, arguments);
    va_end(arguments);
    const Generation *generation = s->routine->generation;
    Location where = s->current ? s->current->value.where : s->routine->source->global.value.where;
    s->has_failed = true;
    diag_error(generation->diag, generation->module->source, where, "cannot lower %s for x86-64",
               text_str(&what).data);
}

void word_move(Selector *s, Word word, Reg to, uint8_t size) {
    int64_t number = size == 8 ? word.number : (int64_t)(uint32_t)word.number;
    if (word.kind == WORD_REGISTER)
        put_copy(s, word.reg, to, size);
    else if (word.kind == WORD_ADDRESS)
        put2(s, I_LEA, word_as_address(s, word), in_register(to, 8));
    else if (size < 8 || (number > INT32_MAX && number <= UINT32_MAX))
        put2(s, I_MOV, immediate(sign_extended(number, 32)), in_register(to, 4));
    else
        put2(s, fits_immediate(number) ? I_MOV : I_MOVABS, immediate(number), in_register(to, 8));
}

MirOperand word_copy(Selector *s, Word word, uint8_t size) {
    Reg copy = new_general(s);
    word_move(s, word, copy, size);
    return in_register(copy, size);
}

MirOperand word_in_register(Selector *s, Word word, uint8_t size) {
    return word.kind == WORD_REGISTER ? in_register(word.reg, size) : word_copy(s, word, size);
}

MirOperand word_as_source(Selector *s, Word word, uint8_t size) {
    int64_t number = sign_extended(word.number, size * 8u);
    return word.kind == WORD_NUMBER && fits_immediate(number) ? immediate(number)
                                                              : word_in_register(s, word, size);
}

MirOperand word_as_address(Selector *s, Word word) {
    if (word.kind != WORD_ADDRESS) return at_register(word_in_register(s, word, 8).reg, 0);
    return (MirOperand){.kind = MIR_MEMORY, .slot = word.slot, .symbol = word.symbol, .number = word.number};
}

Word word_of_address(Selector *s, MirOperand address) {
    if (!address.reg && !address.index)
        return (Word){
            .kind = WORD_ADDRESS, .slot = address.slot, .symbol = address.symbol, .number = address.number};
    if (!address.index && !address.number && !address.slot && !address.symbol)
        return register_word(address.reg, 0);
    MirOperand result = in_register(new_general(s), 8);
    put2(s, I_LEA, address, result);
    return word_written(result);
}

Word word_of_physical(Selector *s, Reg reg, uint8_t size) {
    Reg copy = reg >= XMM0 ? new_vector(s) : new_general(s);
    put_copy(s, reg, copy, size);
    return register_word(copy, 0);
}

Word word_instruction(Selector *s, Mnemonic mnemonic, uint8_t size, Word a, Word b) {
    MirOperand source = word_as_source(s, b, size), result = word_copy(s, a, size);
    put2(s, mnemonic, source, result);
    return word_written(result);
}

Word word_shift(Selector *s, Mnemonic mnemonic, uint8_t size, Word a, Word amount, const Word *filler) {
    MirOperand count = immediate(amount.number & (size * 8 - 1));
    if (amount.kind == WORD_NUMBER && !count.number) return a;
    MirOperand fill = filler ? word_in_register(s, *filler, size) : (MirOperand){0};
    MirOperand result = word_copy(s, a, size);
    if (amount.kind != WORD_NUMBER) {
        word_move(s, amount, RCX, 4);
        count = in_register(RCX, 1);
    }
    if (filler)
        put3(s, mnemonic, count, fill, result);
    else
        put2(s, mnemonic, count, result);
    return word_written(result);
}

/* How many of the low bits that an instruction of this size sees may be set. */
static uint32_t significant_bits(Word word, uint8_t size) {
    uint64_t number = (uint64_t)word.number & low_mask(size * 8u);
    if (word.kind == WORD_NUMBER) return number ? WORD_BITS - (uint32_t)__builtin_clzll(number) : 0;
    uint32_t bits = WORD_BITS - word.clear_bits;
    return bits < size * 8u ? bits : size * 8u;
}

static int64_t fold_numbers(Opcode opcode, uint32_t width, uint64_t a, uint64_t b) {
    uint32_t amount = (uint32_t)b & (width - 1);
    switch (opcode) {
    case OP_ADD: return (int64_t)(a + b);
    case OP_SUB: return (int64_t)(a - b);
    case OP_MUL: return (int64_t)(a * b);
    case OP_AND: return (int64_t)(a & b);
    case OP_OR: return (int64_t)(a | b);
    case OP_XOR: return (int64_t)(a ^ b);
    case OP_SHL: return (int64_t)(a << amount);
    case OP_LSHR: return (int64_t)((a & low_mask(width)) >> amount);
    default: return sign_extended((int64_t)((a & low_mask(width)) >> amount), width - amount);
    }
}

static Word word_unary(Selector *s, Mnemonic mnemonic, uint8_t size, Word a) {
    MirOperand result = word_copy(s, a, size);
    put1(s, mnemonic, result);
    return word_written(result);
}

static Word multiply(Selector *s, uint8_t size, Word a, Word b) {
    uint64_t factor = (uint64_t)b.number & low_mask(size * 8u);
    if (b.kind == WORD_NUMBER && __builtin_popcountll(factor) == 1)
        return word_binary(s, OP_SHL, size, a, number_word(__builtin_ctzll(factor)));
    MirOperand source = word_as_source(s, b, size);
    if (source.kind != MIR_IMMEDIATE)
        return word_instruction(s, I_IMUL, size, a, register_word(source.reg, 0));
    MirOperand from = word_in_register(s, a, size), result = in_register(new_general(s), size);
    if (!s->is_plain && (factor == 3 || factor == 5 || factor == 9))
        put2(s, I_LEA,
             (MirOperand){MIR_MEMORY, .reg = from.reg, .index = from.reg, .scale = (uint8_t)(factor - 1)},
             result);
    else
        put3(s, I_IMUL_BY, source, from, result);
    return word_written(result);
}

static Word mask_with(Selector *s, uint8_t size, Word a, Word b) {
    uint64_t mask = (uint64_t)b.number & low_mask(size * 8u);
    uint32_t width = significant_bits(b, size);
    if (b.kind != WORD_NUMBER || s->is_plain) return word_instruction(s, I_AND, size, a, b);
    if (mask == low_mask(width) && is_access_width(width)) return word_extend(s, a, width, false, size);
    return word_instruction(s, I_AND, width <= 32 ? 4 : size, a, b);
}

static uint32_t bits_of_result(Opcode opcode, uint8_t size, Word a, Word b) {
    uint32_t left = significant_bits(a, size), right = significant_bits(b, size);
    uint32_t amount = (uint32_t)b.number & (size * 8u - 1);
    if (opcode == OP_AND) return left < right ? left : right;
    if (opcode == OP_OR || opcode == OP_XOR) return left > right ? left : right;
    if (opcode == OP_LSHR && b.kind == WORD_NUMBER) return left > amount ? left - amount : 0;
    return opcode == OP_LSHR ? left : size * 8u;
}

Word word_binary(Selector *s, Opcode opcode, uint8_t size, Word a, Word b) {
    static const Mnemonic mnemonics[OP_COUNT] = {
        [OP_ADD] = I_ADD, [OP_SUB] = I_SUB,  [OP_OR] = I_OR,   [OP_XOR] = I_XOR,
        [OP_SHL] = I_SHL, [OP_LSHR] = I_SHR, [OP_ASHR] = I_SAR};
    bool is_shift = opcode == OP_SHL || opcode == OP_LSHR || opcode == OP_ASHR;
    if (a.kind == WORD_NUMBER && b.kind == WORD_NUMBER)
        return number_word(fold_numbers(opcode, size * 8u, (uint64_t)a.number, (uint64_t)b.number));
    if (a.kind == WORD_NUMBER && !is_shift && opcode != OP_SUB) return word_binary(s, opcode, size, b, a);
    if (b.kind == WORD_NUMBER) {
        b.number = sign_extended(b.number, size * 8u);
        if (is_shift) b.number &= size * 8 - 1;
        if (!b.number) return opcode == OP_AND || opcode == OP_MUL ? b : a;
        if (b.number == -1 && opcode == OP_AND) return a;
        if (b.number == -1 && opcode == OP_XOR) return word_unary(s, I_NOT, size, a);
        if (b.number == 1 && opcode == OP_MUL) return a;
    }
    if (opcode == OP_SUB && a.kind == WORD_NUMBER && !a.number) return word_unary(s, I_NEG, size, b);
    if (opcode == OP_MUL) return multiply(s, size, a, b);
    Word result = opcode == OP_AND ? mask_with(s, size, a, b)
                  : is_shift       ? word_shift(s, mnemonics[opcode], size, a, b, NULL)
                                   : word_instruction(s, mnemonics[opcode], size, a, b);
    if (result.reg != a.reg) result.clear_bits = (uint8_t)(WORD_BITS - bits_of_result(opcode, size, a, b));
    return result;
}

Word word_multiply_wide(Selector *s, bool is_signed, Word a, Word b, Word *low) {
    MirOperand factor = word_in_register(s, a, 8);
    word_move(s, b, RAX, 8);
    MirInst *product = put1(s, is_signed ? I_IMUL_WIDE : I_MUL_WIDE, factor);
    product->reads = REG_BIT(RAX);
    product->writes = REG_BIT(RAX) | REG_BIT(RDX);
    if (low) *low = word_of_physical(s, RAX, 8);
    return word_of_physical(s, RDX, 8);
}

Word word_extend(Selector *s, Word word, uint32_t width, bool is_signed, uint8_t size) {
    static const Mnemonic moves[][2] = {
        [1] = {I_MOVZB, I_MOVSB}, [2] = {I_MOVZW, I_MOVSW}, [4] = {I_MOV, I_MOVSL}};
    if (width >= size * 8u) return word;
    if (word.kind == WORD_NUMBER)
        return number_word(is_signed ? sign_extended(word.number, width)
                                     : (int64_t)((uint64_t)word.number & low_mask(width)));
    if (significant_bits(word, 8) + is_signed <= width || mir_repeats(s->mir, BACKEND_FAULT_DROP_EXTENSION))
        return word;
    Word result;
    if (width <= 32 && is_access_width(width)) {
        MirOperand to = in_register(new_general(s), is_signed ? size : 4);
        put2(s, moves[width / 8][is_signed], word_in_register(s, word, (uint8_t)(width / 8)), to);
        result = word_written(to);
    } else if (is_signed) {
        Word spare = number_word(size * 8 - (int64_t)width);
        result = word_shift(s, I_SAR, size, word_shift(s, I_SHL, size, word, spare, NULL), spare, NULL);
    } else {
        result =
            word_instruction(s, I_AND, operation_size(width), word, number_word((int64_t)low_mask(width)));
    }
    if (!is_signed) result.clear_bits = (uint8_t)(WORD_BITS - width);
    return result;
}
