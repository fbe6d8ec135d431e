/* Arithmetic on integers of any width, word by word. */
#include "backends/x86_64/selector.h"

static bool is_zero_word(Word word) { return word.kind == WORD_NUMBER && !word.number; }

static Word sign_of(Selector *s, Word word) {
    return word_binary(s, OP_ASHR, 8, word, number_word(WORD_BITS - 1));
}

Scalar int_resize(Selector *s, Scalar a, uint32_t width, bool is_signed) {
    if (width <= a.width) return (Scalar){TYPE_INTEGER, width, a.words};
    Scalar result = scalar_zero(s, TYPE_INTEGER, width);
    uint32_t top = word_count(a) - 1;
    memcpy(result.words, a.words, top * sizeof(Word));
    result.words[top] =
        word_extend(s, a.words[top], a.width - top * WORD_BITS, is_signed, operation_size(width));
    Word filler = is_signed && word_count(result) > top + 1 ? sign_of(s, result.words[top]) : number_word(0);
    for (uint32_t i = top + 1; i < word_count(result); i++) result.words[i] = filler;
    return result;
}

Scalar int_extract(Selector *s, Scalar a, uint32_t low, uint32_t width) {
    uint32_t skipped = low / WORD_BITS, shift = low % WORD_BITS;
    Scalar covering = {TYPE_INTEGER, shift + width, a.words + skipped};
    if (covering.width <= WORD_BITS) covering.width = operation_size(covering.width) * 8u;
    return int_resize(s, int_with(s, OP_LSHR, covering, shift), width, false);
}

/* The words from `first` on take part. */
static void add_words(Selector *s, bool subtracts, Word *sum, const Word *other, uint32_t first,
                      uint32_t count) {
    while (first < count && is_zero_word(other[first])) first++;
    for (uint32_t i = first; i < count; i++) {
        Mnemonic mnemonic = i == first ? (subtracts ? I_SUB : I_ADD) : (subtracts ? I_SBB : I_ADC);
        sum[i] = word_instruction(s, mnemonic, 8, sum[i], other[i]);
    }
}

static void multiply_words(Selector *s, Word *product, const Word *a, const Word *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; i + j < count; j++) {
            if (is_zero_word(a[i]) || is_zero_word(b[j])) continue;
            Word *term = i + j ? NEW_ARRAY(s->arena, Word, count) : product;
            if (i + j + 1 < count)
                term[i + j + 1] = word_multiply_wide(s, false, a[i], b[j], &term[i + j]);
            else
                term[i + j] = word_binary(s, OP_MUL, 8, a[i], b[j]);
            if (i + j) add_words(s, false, product, term, i + j, count);
        }
}

/* One word of a wide shift by less than a word. `neighbour` is the word whose bits come in. */
static Word shift_with(Selector *s, bool is_left, Word word, Word neighbour, Word amount) {
    if (is_zero_word(neighbour)) return word_binary(s, is_left ? OP_SHL : OP_LSHR, 8, word, amount);
    if (amount.kind == WORD_NUMBER && amount.number && is_zero_word(word))
        return word_binary(s, is_left ? OP_LSHR : OP_SHL, 8, neighbour,
                           number_word(WORD_BITS - amount.number));
    return word_shift(s, is_left ? I_SHLD : I_SHRD, 8, word, amount, &neighbour);
}

static Scalar moved_by_words(Selector *s, Scalar a, bool is_left, uint64_t distance, Word filler) {
    Scalar moved = scalar_zero(s, TYPE_INTEGER, a.width);
    for (uint32_t i = 0; i < word_count(a); i++) {
        uint64_t from = is_left ? i - distance : i + distance;
        moved.words[i] = from < word_count(a) ? a.words[from] : filler;
    }
    return moved;
}

static Scalar shift_wide(Selector *s, Opcode opcode, Scalar a, Word amount) {
    bool is_left = opcode == OP_SHL;
    uint32_t count = word_count(a);
    if (!is_left) a = int_resize(s, a, count * WORD_BITS, opcode == OP_ASHR);
    Word filler = opcode == OP_ASHR ? sign_of(s, a.words[count - 1]) : number_word(0);
    if (amount.kind == WORD_NUMBER) {
        a = moved_by_words(s, a, is_left, (uint64_t)amount.number / WORD_BITS, filler);
        amount.number &= WORD_BITS - 1;
    }
    for (uint32_t distance = 1; amount.kind != WORD_NUMBER && distance < count; distance *= 2) {
        put2(s, I_TEST, immediate(distance * WORD_BITS), word_in_register(s, amount, 4));
        a = choose_if(s, IF_NE, moved_by_words(s, a, is_left, distance, filler), a);
    }
    Scalar neighbours = moved_by_words(s, a, is_left, 1, filler),
           result = scalar_zero(s, TYPE_INTEGER, a.width);
    for (uint32_t i = 0; i < count; i++)
        result.words[i] = opcode == OP_ASHR && i + 1 == count
                              ? word_binary(s, OP_ASHR, 8, a.words[i], amount)
                              : shift_with(s, is_left, a.words[i], neighbours.words[i], amount);
    return result;
}

static Scalar shift(Selector *s, Opcode opcode, Scalar a, Scalar b) {
    /* The machine reads six bits of the amount at most. */
    Word amount = b.width < 6 ? int_resize(s, b, 32, false).words[0] : b.words[0];
    if (a.width > WORD_BITS) return int_resize(s, shift_wide(s, opcode, a, amount), a.width, false);
    uint8_t size = operation_size(a.width);
    Word word = opcode == OP_SHL ? a.words[0] : word_extend(s, a.words[0], a.width, opcode == OP_ASHR, size);
    return int_of_word(s, a.width, word_binary(s, opcode, size, word, amount));
}

Scalar int_binary(Selector *s, Opcode opcode, Scalar a, Scalar b) {
    if (opcode >= OP_UDIV && opcode <= OP_SREM) return int_divide(s, opcode, a, b);
    if (opcode >= OP_SHL && opcode <= OP_ASHR) return shift(s, opcode, a, b);
    Scalar result = scalar_zero(s, TYPE_INTEGER, a.width);
    uint32_t count = word_count(a);
    if (count > 1 && opcode == OP_MUL) {
        multiply_words(s, result.words, a.words, b.words, count);
    } else if (count > 1 && (opcode == OP_ADD || opcode == OP_SUB)) {
        memcpy(result.words, a.words, count * sizeof(Word));
        add_words(s, opcode == OP_SUB, result.words, b.words, 0, count);
    } else {
        for (uint32_t i = 0; i < count; i++)
            result.words[i] = word_binary(s, opcode, operation_size(a.width), a.words[i], b.words[i]);
    }
    return result;
}
