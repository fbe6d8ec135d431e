#include "base/text.h"

#include <stdio.h>

Str str_copy(Arena *arena, Str s) {
    char *copy = arena_alloc(arena, s.size + 1, 1);
    if (s.size) memcpy(copy, s.data, s.size);
    return (Str){copy, s.size};
}

static void reserve(Text *text, size_t more) {
    if (text->size + more < text->capacity) return;
    text->capacity = text->capacity + text->size + more + 64;
    char *grown = arena_alloc(text->arena, text->capacity, 1);
    if (text->size) memcpy(grown, text->data, text->size);
    text->data = grown;
}

void text_add(Text *text, Str s) {
    reserve(text, s.size);
    if (s.size) memcpy(text->data + text->size, s.data, s.size);
    text->size += s.size;
    text->data[text->size] = '\0';
}

void text_add_char(Text *text, char c) { text_add(text, (Str){&c, 1}); }

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    reserve(text, 0);
    size_t room = text->capacity - text->size;
    int length = vsnprintf(text->data + text->size, room, format, arguments);
    if (length > 0 && (size_t)length >= room) {
        reserve(text, (size_t)length);
        vsnprintf(text->data + text->size, (size_t)length + 1, format, again);
    }
    va_end(again);
    if (length > 0) text->size += (size_t)length;
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *arena_printf(Arena *arena, const char *format, ...) {
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_str(&text).data;
}
