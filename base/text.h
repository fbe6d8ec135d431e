/* base/text.h: strings that know their length, and text that grows in an arena. */
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Bytes that someone else owns. They may hold NULs, and need not end in one. */
typedef struct {
    const char *data;
    size_t size;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* The arguments of a "%.*s". */
#define STR_ARG(s) (int)(s).size, (s).data ? (s).data : ""

static inline Str str_of(const char *text) { return (Str){text, strlen(text)}; }
static inline bool str_starts_with(Str s, Str prefix) {
    return s.size >= prefix.size && (!prefix.size || memcmp(s.data, prefix.data, prefix.size) == 0);
}
static inline bool str_equal(Str a, Str b) { return a.size == b.size && str_starts_with(a, b); }
static inline Str str_after(Str s, size_t skipped) { return (Str){s.data + skipped, s.size - skipped}; }
static inline bool str_ends_with(Str s, Str suffix) {
    return s.size >= suffix.size &&
           (!suffix.size || memcmp(s.data + s.size - suffix.size, suffix.data, suffix.size) == 0);
}
/* The copy is followed by a NUL. */
Str str_copy(Arena *arena, Str s);

/* `Text text = {.arena = arena}` is empty. */
typedef struct {
    Arena *arena;
    char *data;
    size_t size, capacity;
} Text;

void text_add(Text *text, Str s);
void text_add_char(Text *text, char c);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* What was added so far, followed by a NUL. */
static inline Str text_str(const Text *text) { return (Str){text->data ? text->data : "", text->size}; }

const char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
