#include "workflows/results/code.h"

#include "ir/print.h"
#include "ir/spelling.h"
#include "workflows/scan.h"

Str code_take_token(Str *text) {
    const char *at = text->data, *end = at + text->size;
    at += *at == '%' || *at == '@' || *at == '!';
    if (at < end && *at == '"') {
        const char *closing = memchr(at + 1, '"', (size_t)(end - at - 1));
        at = closing ? closing + 1 : end;
    } else {
        while (at < end && char_is(*at, CHAR_NAME)) at++;
    }
    Str token = {text->data, at > text->data ? (size_t)(at - text->data) : 1};
    *text = str_after(*text, token.size);
    return token;
}

Str code_label_as_name(Arena *arena, Str line) {
    if (line.data[0] == ' ' || line.data[line.size - 1] != ':') return line;
    return str_of(arena_printf(arena, "%%%.*s", (int)line.size - 1, line.data));
}

static Str without_debug_attachments(Arena *arena, Str line) {
    if (!scan_has(line, " !")) return line;
    Text kept = {.arena = arena};
    while (line.size) {
        Str token = code_take_token(&line);
        bool is_debug = str_equal(token, STR("!dbg")) || str_equal(token, STR("!DIAssignID"));
        if (!is_debug || line.size < 2 || kept.size < 2) {
            text_add(&kept, token);
            continue;
        }
        kept.size -= kept.data[kept.size - 2] == ',' ? 2 : 1;
        line = str_after(line, 1);
        code_take_token(&line);
    }
    return text_str(&kept);
}

CodeLines code_lines(Arena *arena, const Function *function) {
    Text text = {.arena = arena};
    print_function(&text, function);
    CodeLines lines = {0};
    for (const char *start = text.data, *end; (end = strchr(start, '\n')); start = end + 1) {
        Str line = {start, (size_t)(end - start)};
        if (line.size && !str_starts_with(line, STR("    #")) && !scan_has(line, "call void @llvm.dbg."))
            VEC_PUSH(arena, &lines, without_debug_attachments(arena, line));
    }
    return lines;
}
