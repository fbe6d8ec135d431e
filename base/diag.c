#include "base/diag.h"

/* How many bytes of a long line are shown on each side of the caret. */
enum { EXCERPT_REACH = 100 };

static bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

Position source_position(const Source *source, Location where) {
    if (!source || !where.after_offset) return (Position){0};
    const char *text = source->text.data, *end = text + source->text.size;
    const char *at = where.after_offset - 1 < source->text.size ? text + where.after_offset - 1 : end;
    Position position = {.line = 1, .column = 1};
    for (const char *newline; (newline = memchr(text, '\n', (size_t)(at - text))); text = newline + 1)
        position.line++;
    for (const char *c = text; c < at; c++) position.column += starts_character(*c);
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    position.line_text = (Str){text, (size_t)((line_end ? line_end : end) - text)};
    return position;
}

/* Control characters would reach the terminal as commands. */
static void add_printable(Text *out, Str s) {
    for (size_t i = 0; i < s.size; i++) {
        bool is_control = ((unsigned char)s.data[i] < ' ' && s.data[i] != '\t') || s.data[i] == '\x7f';
        text_add(out, is_control ? STR("?") : (Str){s.data + i, 1});
    }
}

static void add_excerpt(Text *out, Str line, size_t caret) {
    size_t from = caret > EXCERPT_REACH ? caret - EXCERPT_REACH : 0;
    size_t to = caret + EXCERPT_REACH < line.size ? caret + EXCERPT_REACH : line.size;
    while (from < caret && !starts_character(line.data[from])) from++;
    while (to > caret && to < line.size && !starts_character(line.data[to])) to--;
    if (from) text_add(out, STR("..."));
    add_printable(out, (Str){line.data + from, to - from});
    text_printf(out, "%s\n%s", to < line.size ? "..." : "", from ? "   " : "");
    for (size_t i = from; i < caret; i++)
        if (starts_character(line.data[i])) text_add_char(out, line.data[i] == '\t' ? '\t' : ' ');
    text_add(out, STR("^\n"));
}

bool diag_verror(Diag *diag, const Source *source, Location where, const char *format, va_list arguments) {
    if (diag->message) return false;
    Text out = {.arena = diag->arena}, what = {.arena = diag->arena};
    text_vprintf(&what, format, arguments);
    Position position = source_position(source, where.after_offset ? where : location_at(0));
    text_printf(&out, "%s:%u:%u: error: ", source->path, position.line, position.column);
    add_printable(&out, text_str(&what));
    text_add_char(&out, '\n');
    if (where.after_offset) {
        size_t caret = where.after_offset - 1 - (size_t)(position.line_text.data - source->text.data);
        add_excerpt(&out, position.line_text,
                    caret < position.line_text.size ? caret : position.line_text.size);
    }
    diag->message = text_str(&out).data;
    return false;
}

bool diag_error(Diag *diag, const Source *source, Location where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_verror(diag, source, where, format, arguments);
    va_end(arguments);
    return false;
}

bool diag_fail(Diag *diag, const char *format, ...) {
    if (diag->message) return false;
    Text out = {.arena = diag->arena};
    text_add(&out, STR("lockstep: error: "));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&out, format, arguments);
    va_end(arguments);
    text_add_char(&out, '\n');
    diag->message = text_str(&out).data;
    return false;
}

const char *diag_reason(const Diag *diag) {
    Str message = str_of(diag->message), start = STR("lockstep: error: ");
    if (str_starts_with(message, start)) message = str_after(message, start.size);
    return str_copy(diag->arena, (Str){message.data, strcspn(message.data, "\n")}).data;
}
