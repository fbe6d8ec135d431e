#include "workflows/float_text.h"

#include "semantics/interpreter/float_number.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

static const char *show_hex(Arena *arena, Bits bits) {
    Text text = {.arena = arena};
    text_add(&text, STR("0x"));
    for (uint32_t digit = (bits.width + 3) / 4; digit--;)
        text_add_char(&text, "0123456789abcdef"[bits_word(bits, digit / 16) >> digit % 16 * 4 & 15]);
    return text.data;
}

static const char *show_digits(Arena *arena, const FloatFormat *format, Bits bits, Real real) {
    long double value = strtold(arena_printf(arena, "%s%sp%" PRId64, real.is_negative ? "-" : "",
                                             show_hex(arena, real.significand), real.exponent),
                                NULL);
    const char *text = "";
    for (int digits = 1; digits <= LDBL_DECIMAL_DIG; digits++) {
        text = arena_printf(arena, "%.*Lg", digits, value);
        if (format->width > 64) {
            if (strtold(text, NULL) == value) break;
            continue;
        }
        union {
            double value;
            uint64_t bits;
        } read = {strtod(text, NULL)};
        Real reread = real_of_float(arena, float_format(TYPE_DOUBLE), bits_from_u64(arena, 64, read.bits));
        if (bits_equal(real_round(arena, format, reread), bits)) break;
    }
    /* %g takes an exponent as soon as the digits end before the point. */
    if (strstr(text, "e+") && __builtin_fabsl(value) < 1e15L)
        text = arena_printf(arena, "%.0Lf", strtold(text, NULL));
    return strpbrk(text, ".e") ? text : arena_printf(arena, "%s.0", text);
}

const char *show_float(Arena *arena, const Type *type, Bits bits) {
    const FloatFormat *format = float_format(type->kind);
    uint32_t class = format ? float_class(format, bits) : 0;
    if (!class) return show_hex(arena, bits);
    if (class & CLASS_NAN)
        return arena_printf(arena, "%s (%s)", class == CLASS_SIGNALLING ? "snan" : "nan",
                            show_hex(arena, bits));
    if (class & (CLASS_INFINITE | CLASS_ZERO))
        return arena_printf(arena, "%s%s", class & CLASS_NEGATIVE ? "-" : "",
                            class & CLASS_ZERO ? "0.0" : "inf");
    const char *digits = show_digits(arena, format, bits, real_of_float(arena, format, bits));
    return format->width > 64 ? arena_printf(arena, "%s (%s)", digits, show_hex(arena, bits)) : digits;
}
