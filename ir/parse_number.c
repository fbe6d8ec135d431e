/* The bits that integer and float literals stand for. */
#include "ir/float_format.h"
#include "ir/parser.h"
#include "ir/print.h"

#include <stdlib.h>

enum { WORD_DIGITS = 16 };

static Bits parse_digits(Parser *p, Str digits, uint32_t base) {
    if (digits.size > MAX_LITERAL_DIGITS)
        parse_error(p, here(p), "this number is past the limit of %d digits", MAX_LITERAL_DIGITS);
    Bits bits = {.width = 64};
    if (digits.size && !bits_parse(p->arena, digits.size <= WORD_DIGITS ? 64 : 4 * (uint32_t)digits.size,
                                   digits, base, &bits))
        expected(p, "a number");
    return bits;
}

/* integer = ["-"] digits | ("s" | "u") "0x" hex digits. As in LLVM, what does not fit is cut off, and the
 * highest set bit of an "s0x" is its sign. */
Bits parse_integer(Parser *p, uint32_t width) {
    if (!at(p, TOKEN_INTEGER)) expected(p, "an integer");
    Str text = p->token.name.text;
    char first = text.data[0];
    bool is_hex = first == 's' || first == 'u';
    Bits bits = parse_digits(p, str_after(text, is_hex ? strlen("s0x") : first == '-'), is_hex ? 16 : 10);
    if (first == 's' && !bits_is_zero(bits))
        bits = bits_sext(p->arena, bits_zext(p->arena, bits, bits.width - bits_leading_zeros(bits)), width);
    else
        bits = bits_zext(p->arena, bits, width);
    if (first == '-') bits = bits_neg(p->arena, bits);
    check_memory(p, here(p));
    advance(p);
    return bits;
}

/* offsets = "(" integer "," integer ")" */
Range parse_offsets(Parser *p) {
    expect(p, '(');
    Range range = {.low = parse_integer(p, 64)};
    expect(p, ',');
    range.high = parse_integer(p, 64);
    expect(p, ')');
    return range;
}

/* Takes up to `count` hex digits off the front. */
static uint64_t take_hex(Parser *p, Str *digits, size_t count) {
    Str taken = {digits->data, count < digits->size ? count : digits->size};
    *digits = str_after(*digits, taken.size);
    return parse_digits(p, taken, 16).word;
}

/* Gives the format that the literal is written in. */
static TypeKind read_hex_float(Parser *p, Str digits, uint64_t words[2]) {
    TypeKind kind = TYPE_DOUBLE;
    const Spelling *letter = spelling_find(float_letter_spellings, (Str){digits.data, 1});
    if (letter) {
        kind = (TypeKind)letter->number;
        digits = str_after(digits, 1);
    }
    if (kind == TYPE_X86_FP80) {
        words[1] = take_hex(p, &digits, 4);
        words[0] = take_hex(p, &digits, WORD_DIGITS);
    } else if (kind == TYPE_FP128 || kind == TYPE_PPC_FP128) {
        if (digits.size >= WORD_DIGITS) words[0] = take_hex(p, &digits, WORD_DIGITS);
        words[1] = take_hex(p, &digits, WORD_DIGITS);
    } else {
        while (digits.size > WORD_DIGITS && digits.data[0] == '0') digits = str_after(digits, 1);
        words[0] = take_hex(p, &digits, WORD_DIGITS);
    }
    if (digits.size) parse_error(p, here(p), "this float has too many digits");
    return kind;
}

Bits parse_float(Parser *p, const Type *type) {
    Str text = p->token.name.text;
    uint64_t words[2] = {0};
    TypeKind written = TYPE_DOUBLE;
    if (str_starts_with(text, STR("0x"))) {
        written = read_hex_float(p, str_after(text, 2), words);
    } else {
        double value = strtod(str_copy(&p->scratch, text).data, NULL);
        memcpy(words, &value, sizeof value);
    }
    if (written != type->kind &&
        !(written == TYPE_DOUBLE && type->width < 64 && float_from_double(type->kind, words[0], words)))
        parse_error(p, here(p), "this is not exactly a value of type %s", type_to_string(&p->scratch, type));
    advance(p);
    return bits_from_words(p->arena, type->width, words, COUNT_OF(words));
}
