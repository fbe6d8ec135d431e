#include "workflows/filecheck/number.h"

#include "workflows/filecheck/scan.h"

static bool is_hexadecimal(NumberFormat format) { return scan_is_one_of(format.conversion, "xX"); }

bool number_formats_equal(NumberFormat a, NumberFormat b) {
    return a.conversion == b.conversion && a.precision == b.precision && a.has_prefix == b.has_prefix;
}

const char *number_format_name(Arena *arena, NumberFormat format) {
    return arena_printf(arena, "%%%s%s%c", format.has_prefix ? "#" : "",
                        format.precision ? arena_printf(arena, ".%u", format.precision) : "",
                        format.conversion);
}

Str number_wildcard(Arena *arena, NumberFormat format) {
    const char *letters = format.conversion == 'x' ? "a-f" : format.conversion == 'X' ? "A-F" : "";
    const char *start = format.has_prefix ? "0x" : format.conversion == 'd' ? "-?" : "";
    if (!format.precision) return str_of(arena_printf(arena, "%s[0-9%s]+", start, letters));
    return str_of(arena_printf(arena, "%s([1-9%s][0-9%s]*)?[0-9%s]{%u}", start, letters, letters, letters,
                               format.precision));
}

static bool narrow(Arena *arena, Bits wide, Bits *number) {
    uint32_t spare = bits_leading_zeros(bits_is_negative(wide) ? bits_not(arena, wide) : wide);
    *number = bits_sext(arena, wide, wide.width - spare + 1);
    return number->width <= MAX_NUMBER_BITS;
}

bool number_from_digits(Arena *arena, Str digits, uint32_t base, bool is_negative, Bits *number) {
    scan_while(&digits, "0");
    if (digits.size > MAX_NUMBER_BITS) return false;
    uint32_t width = 4 * (uint32_t)digits.size + 8;
    Bits value = bits_from_u64(arena, width, 0), radix = bits_from_u64(arena, width, base);
    if (base >= 10 && digits.size && !bits_parse(arena, width, digits, base, &value)) return false;
    for (size_t i = 0; base < 10 && i < digits.size; i++)
        value = bits_add(arena, bits_mul(arena, value, radix),
                         bits_from_u64(arena, width, (uint64_t)(digits.data[i] - '0')));
    return narrow(arena, is_negative ? bits_neg(arena, value) : value, number);
}

bool number_read(Arena *arena, NumberFormat format, Str text, Bits *number) {
    bool is_negative = scan_take(&text, "-");
    if (format.has_prefix) scan_cut(&text, strlen("0x"));
    return number_from_digits(arena, text, is_hexadecimal(format) ? 16 : 10, is_negative, number);
}

bool number_apply(Arena *arena, NumberOperation operation, Bits a, Bits b, Bits *result) {
    uint32_t width = a.width + b.width + 1;
    a = bits_sext(arena, a, width);
    b = bits_sext(arena, b, width);
    switch (operation) {
    case NUMBER_ADD: return narrow(arena, bits_add(arena, a, b), result);
    case NUMBER_SUB: return narrow(arena, bits_sub(arena, a, b), result);
    case NUMBER_MUL: return narrow(arena, bits_mul(arena, a, b), result);
    case NUMBER_DIV: return !bits_is_zero(b) && narrow(arena, bits_sdiv(arena, a, b), result);
    case NUMBER_MIN: return narrow(arena, bits_slt(a, b) ? a : b, result);
    case NUMBER_MAX: return narrow(arena, bits_slt(a, b) ? b : a, result);
    }
    return false;
}

static const char *in_hexadecimal(Arena *arena, Bits magnitude, const char *alphabet) {
    uint32_t used = magnitude.width - bits_leading_zeros(magnitude), count = used ? (used + 3) / 4 : 1;
    char *digits = arena_alloc(arena, count + 1, 1);
    for (uint32_t i = 0; i < count; i++)
        digits[count - 1 - i] = alphabet[bits_word(magnitude, i / 16) >> i % 16 * 4 & 15];
    return digits;
}

bool number_write(Text *out, NumberFormat format, Bits number) {
    bool is_negative = bits_is_negative(number);
    if (is_negative && format.conversion != 'd') return false;
    Bits magnitude = is_negative ? bits_neg(out->arena, number) : number;
    const char *alphabet = format.conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    const char *digits = is_hexadecimal(format) ? in_hexadecimal(out->arena, magnitude, alphabet)
                                                : bits_to_string(out->arena, magnitude, false);
    text_add(out, str_of(is_negative ? "-" : format.has_prefix ? "0x" : ""));
    for (size_t size = strlen(digits); size < format.precision; size++) text_add_char(out, '0');
    text_add(out, str_of(digits));
    return true;
}
