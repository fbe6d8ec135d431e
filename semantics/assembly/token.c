/* The dialects, and the tokens that all share. */
#include "semantics/assembly/syntax.h"

#include <ctype.h>

static const Dialect dialects[] = {
    [DIALECT_ATT] =
        {
            .line_comment = '#',
            .separator = ';',
            .register_sigil = '%',
            .padding_byte = 0x90,
            .prefixes = " lock rep repe repz repne repnz data16 data32 addr32 rex rex64 notrack bnd xacquire"
                        " xrelease cs ds es fs gs ss ",
            .unwind_registers = {"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp", "r8", "r9", "r10",
                                 "r11", "r12", "r13", "r14", "r15", "rip"},
            .stack_register = 7,
            .return_register = 16,
            .return_address_bytes = 8,
        },
    [DIALECT_AMDGPU] = {.line_comment = ';', .prefixes = " "},
};

const Dialect *dialect_of(AsmDialect dialect) { return &dialects[dialect]; }

static Str take_bytes(Str *text, size_t size) {
    Str taken = {text->data, size};
    *text = str_after(*text, size);
    return taken;
}

Str asm_take_word(Str *text) {
    peek(text);
    size_t size = 0;
    while (size < text->size && is_name_part(text->data[size])) size++;
    return take_bytes(text, size);
}

bool word_is_among(Str word, const char *list) {
    if (!word.size) return false;
    for (const char *at = strchr(list, word.data[0]); at; at = strchr(at + 1, word.data[0]))
        if (at > list && at[-1] == ' ' && strncmp(at, word.data, word.size) == 0 && at[word.size] == ' ')
            return true;
    return false;
}

bool asm_take_quoted(Str *text, Str *spelling) {
    if (peek(text) != '"') return false;
    size_t end = 1;
    while (end < text->size && text->data[end] != '"') end += text->data[end] == '\\' ? 2 : 1;
    if (end >= text->size) return false;
    *spelling = (Str){take_bytes(text, end + 1).data + 1, end - 1};
    return true;
}

/* Any other word after an @ is part of the name, as in COFF's __real@3ff00000. */
static bool starts_with_modifier(Str text) {
    char lower[sizeof "gotpcrel_norelax"];
    Str word = asm_take_word(&text);
    if (word.size > sizeof lower) return false;
    for (size_t i = 0; i < word.size; i++) lower[i] = (char)tolower((uint8_t)word.data[i]);
    return word_is_among((Str){lower, word.size},
                         " plt gotpcrel gottpoff tpoff tlsgd tlsld dtpoff got gotoff gotplt gotntpoff"
                         " gotpcrel_norelax pltoff ntpoff indntpoff tlsldm tlsdesc tlscall tlvp size abs8"
                         " pcrel imgrel secrel32 rel32 rel64 gotpcrel32 abs32 abs64 ");
}

bool asm_take_name(Str *text, Str *spelling) {
    char first = peek(text);
    if (first == '"') return asm_take_quoted(text, spelling) && spelling->size;
    if (is_decimal(first)) return false;
    size_t size = 0;
    while (size < text->size &&
           (is_name_part(text->data[size]) ||
            (text->data[size] == '@' && !starts_with_modifier(str_after(*text, size + 1)))))
        size++;
    *spelling = take_bytes(text, size);
    return size > 0;
}

enum { NO_DIGIT = 16 };

static uint32_t digit_value(char c) {
    if (is_decimal(c)) return (uint32_t)(c - '0');
    return isxdigit((uint8_t)c) ? (uint32_t)((c | ' ') - 'a' + 10) : NO_DIGIT;
}

bool asm_take_character(Str *text, char *character) {
    static const char letters[] = "bfnrt\\\"'", meanings[] = "\b\f\n\r\t\\\"'";
    if (!text->size) return false;
    if (text->data[0] != '\\') {
        *character = take_bytes(text, 1).data[0];
        return true;
    }
    if (text->size < 2) return false;
    const char *letter = memchr(letters, text->data[1], sizeof letters - 1);
    if (letter) {
        *character = meanings[letter - letters];
        take_bytes(text, 2);
        return true;
    }
    bool is_hex = (text->data[1] | ' ') == 'x';
    size_t first = is_hex ? 2 : 1, end = first;
    uint32_t base = is_hex ? 16 : 8, code = 0;
    for (; end < text->size && (is_hex || end < 4) && digit_value(text->data[end]) < base; end++)
        code = code * base + digit_value(text->data[end]);
    if (end == first || (!is_hex && code > UINT8_MAX)) return false;
    *character = (char)code;
    take_bytes(text, end);
    return true;
}

static bool take_character_literal(Str *text, uint64_t *number) {
    Str rest = str_after(*text, 1);
    char character;
    if (!asm_take_character(&rest, &character) || (character & 0x80)) return false;
    *number = (uint8_t)character;
    *text = str_after(rest, str_starts_with(rest, STR("'")));
    return true;
}

bool asm_take_number(Str *text, uint64_t *number) {
    if (peek(text) == '\'') return take_character_literal(text, number);
    Str rest = *text, word = asm_take_word(&rest);
    if (!word.size || !is_decimal(word.data[0])) return false;
    while (strchr("uUlL", word.data[word.size - 1])) word.size--;
    uint32_t base = word.data[0] == '0' ? 8 : 10;
    if (base == 8 && word.size > 2 && strchr("xXbB", word.data[1])) {
        base = (word.data[1] | ' ') == 'x' ? 16 : 2;
        word = str_after(word, 2);
    }
    *number = 0;
    for (size_t i = 0; i < word.size; i++) {
        uint32_t digit = digit_value(word.data[i]);
        if (digit >= base || __builtin_mul_overflow(*number, base, number) ||
            __builtin_add_overflow(*number, digit, number))
            return false;
    }
    *text = rest;
    return true;
}

bool is_numeric_reference(Str word) {
    size_t digits = 0;
    while (digits < word.size && is_decimal(word.data[digits])) digits++;
    return digits && digits + 1 == word.size && (word.data[digits] == 'f' || word.data[digits] == 'b');
}
