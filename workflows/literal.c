#include "workflows/literal.h"

#include <stdlib.h>

enum { BITS_PER_DIGIT = 4 };

static bool parse_integer(Arena *arena, uint32_t width, Str word, Bits *bits) {
    if (width == 1 && (str_equal(word, STR("true")) || str_equal(word, STR("false")))) {
        *bits = bits_from_u64(arena, 1, word.data[0] == 't');
        return true;
    }
    bool is_negative = str_starts_with(word, STR("-"));
    word = str_after(word, is_negative);
    bool is_hex = str_starts_with(word, STR("0x"));
    /* Wide enough for any digits, so that a number which is too large shows as such. */
    uint32_t room = width + BITS_PER_DIGIT * (uint32_t)word.size + 1;
    Bits wide;
    if (!bits_parse(arena, room, str_after(word, is_hex ? 2 : 0), is_hex ? 16 : 10, &wide)) return false;
    if (is_negative) wide = bits_neg(arena, wide);
    *bits = bits_zext(arena, wide, width);
    return bits_equal(wide, (is_negative ? bits_sext : bits_zext)(arena, *bits, room));
}

static bool parse_decimal_float(Arena *arena, const Type *type, Str word, Bits *bits) {
    const char *text = str_copy(arena, word).data;
    char *end = NULL;
    uint64_t pattern = 0;
    if (type->kind == TYPE_FLOAT) {
        float value = strtof(text, &end);
        uint32_t narrow;
        memcpy(&narrow, &value, sizeof narrow);
        pattern = narrow;
    } else if (type->kind == TYPE_DOUBLE) {
        double value = strtod(text, &end);
        memcpy(&pattern, &value, sizeof pattern);
    }
    *bits = bits_from_u64(arena, type->width, pattern);
    return word.size && end && !*end;
}

bool literal_parse(Arena *arena, const Type *scalar, Str word, Bits *bits) {
    if (scalar->kind == TYPE_INTEGER || (type_is_float(scalar) && str_starts_with(word, STR("0x"))))
        return parse_integer(arena, scalar->width, word, bits);
    return type_is_float(scalar) && parse_decimal_float(arena, scalar, word, bits);
}
