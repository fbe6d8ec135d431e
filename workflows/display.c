#include "workflows/display.h"

#include <inttypes.h>

static const char *const escapes[] = {
    [STYLE_PLAIN] = "\x1b[0m",   [STYLE_STRONG] = "\x1b[1m",   [STYLE_FAINT] = "\x1b[2m",
    [STYLE_GOOD] = "\x1b[1;32m", [STYLE_DOUBT] = "\x1b[1;33m", [STYLE_BAD] = "\x1b[1;31m",
};

/* The bytes of the UTF-8 character that starts `s`, or 0 if none does. */
static size_t decode_character(Str s, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = *code = (unsigned char)s.data[0];
    if (lead < 0x80) return 1;
    size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf7 || size > s.size) return 0;
    *code = lead & 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if ((s.data[i] & 0xc0) != 0x80) return 0;
        *code = *code << 6 | (s.data[i] & 0x3f);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= least[size] && *code <= 0x10ffff && !is_surrogate ? size : 0;
}

static size_t count_plain(Str s) {
    size_t count = 0;
    while (count < s.size && s.data[count] >= ' ' && s.data[count] <= '~') count++;
    return count;
}

void add_escaped(Text *out, Str s, const char *allowed_controls) {
    while (s.size) {
        uint32_t code = ' ';
        size_t size = count_plain(s);
        if (!size) size = decode_character(s, &code);
        bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0);
        bool is_allowed = !allowed_controls || (code && code < ' ' && strchr(allowed_controls, (int)code));
        if (is_control && !is_allowed) size = 0;
        if (size)
            text_add(out, (Str){s.data, size});
        else
            text_printf(out, "\\%02X", (unsigned char)s.data[0]);
        s = str_after(s, size ? size : 1);
    }
}

void add_styled(Text *out, const Format *format, Style style, const char *text) {
    bool is_colored = format->has_color && style != STYLE_PLAIN && text[0];
    if (is_colored) text_add(out, str_of(escapes[style]));
    add_escaped(out, str_of(text), "");
    if (is_colored) text_add(out, str_of(escapes[STYLE_PLAIN]));
}

Str take_stretch(Str *colored, Style *style) {
    for (Style next = STYLE_PLAIN; next < COUNT_OF(escapes); next++) {
        if (!str_starts_with(*colored, str_of(escapes[next]))) continue;
        *colored = str_after(*colored, strlen(escapes[next]));
        *style = next;
        return STR("");
    }
    const char *escape = memchr(colored->data + 1, '\x1b', colored->size - 1);
    Str stretch = {colored->data, escape ? (size_t)(escape - colored->data) : colored->size};
    *colored = str_after(*colored, stretch.size);
    return stretch;
}

void add_colored(Text *out, const Format *format, const char *colored) {
    Style style = STYLE_PLAIN;
    for (Str rest = str_of(colored); rest.size;) {
        Str stretch = take_stretch(&rest, &style);
        if (!stretch.size && format->has_color) text_add(out, str_of(escapes[style]));
        add_escaped(out, stretch, "\n");
    }
}

void add_label(Text *out, const Format *format, const char *label) {
    text_add(out, STR("  "));
    add_styled(out, format, STYLE_STRONG, label);
    text_printf(out, "%*s", FIELD_COLUMN - 2 - (int)strlen(label), "");
}

void add_field(Text *out, const Format *format, const char *label, Style style, const char *text) {
    add_label(out, format, label);
    add_styled(out, format, style, text);
    text_add_char(out, '\n');
}

void print_message(const char *message) {
    Arena scratch = {0};
    Text safe = {.arena = &scratch};
    add_escaped(&safe, str_of(message), "\n\t");
    fputs(text_str(&safe).data, stderr);
    arena_free(&scratch);
}

const char *show_instruction(Arena *arena, const Instruction *inst) {
    Text text = {.arena = arena};
    print_instruction(&text, inst);
    return text_str(&text).data;
}

const char *show_count(Arena *arena, uint64_t count, const char *noun) {
    return arena_printf(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *show_subject(Arena *arena, const Value *value) {
    const Instruction *inst = as_instruction(value);
    if (!inst || value->name.size) return value_to_string(arena, value);
    return arena_printf(arena, "'%s'", show_instruction(arena, inst));
}

const char *show_source_line(Arena *arena, const char *file, uint32_t line, uint32_t column) {
    if (!line) return file;
    return column ? arena_printf(arena, "%s:%u:%u", file, line, column)
                  : arena_printf(arena, "%s:%u", file, line);
}

const char *show_place(Arena *arena, const Function *function, const Value *value) {
    const Source *source = function->global.module->source;
    return arena_printf(arena, "%s:%u", source->path, source_position(source, value->where).line);
}
