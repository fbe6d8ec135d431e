#include "workflows/dumps.h"

#include "workflows/display.h"

#include <stdlib.h>

#define HEADER_START "*** IR "
#define HEADER_END " ***\n"

void dumps_add_flags(Arena *arena, Words *command) {
    static const char *const flags[] = {
        "-print-changed",
        "-print-module-scope",
        /* A pass that deletes its loop prints nothing. Its work shows in the dump before the next change. */
        "-print-before-changed",
        /* Nothing marks the end of a dump, so these lines part it from the next pass's remarks. */
        "-debug-pass-manager=quiet",
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) VEC_PUSH(arena, command, flags[i]);
}

static bool peek_line(DumpReader *reader, Str *line) {
    if (!reader->has_line) {
        ssize_t size = getline(&reader->line, &reader->line_capacity, reader->stream);
        reader->has_line = size > 0;
        reader->line_size = size > 0 ? (size_t)size : 0;
    }
    *line = (Str){reader->line, reader->line_size};
    return reader->has_line;
}

static bool strip_prefix(Str *s, Str prefix) {
    if (!str_starts_with(*s, prefix)) return false;
    *s = str_after(*s, prefix.size);
    return true;
}

static bool strip_suffix(Str *s, Str suffix) {
    if (s->size < suffix.size || !str_equal(str_after(*s, s->size - suffix.size), suffix)) return false;
    s->size -= suffix.size;
    return true;
}

static bool is_progress(Str line) {
    return str_starts_with(line, STR("Running pass: ")) || str_starts_with(line, STR("Skipping pass"));
}

/* What stands between the stars. A function's name may spread it over several lines. */
static Str read_header(DumpReader *reader, Arena *arena) {
    Text text = {.arena = arena};
    for (Str line; peek_line(reader, &line);) {
        reader->has_line = false;
        text_add(&text, line);
        Str header = str_after(text_str(&text), strlen(HEADER_START));
        if (strip_suffix(&header, STR(HEADER_END))) return header;
    }
    return STR("");
}

static Str read_body(DumpReader *reader, Arena *arena) {
    Text body = {.arena = arena};
    for (Str line;
         peek_line(reader, &line) && !str_starts_with(line, STR(HEADER_START)) && !is_progress(line);) {
        text_add(&body, line);
        reader->has_line = false;
    }
    return text_str(&body);
}

static void note_unreported(DumpReader *reader, Str class_name) {
    if (str_starts_with(class_name, STR("PassManager<")) ||
        memmem(class_name.data, class_name.size, "Adaptor", 7))
        return;
    FOR_EACH (known, &reader->unreported)
        if (str_equal(str_of(*known), class_name)) return;
    VEC_PUSH(&reader->arena, &reader->unreported, str_copy(&reader->arena, class_name).data);
}

/* False if no module follows the header. */
static bool read_dump(DumpReader *reader, Arena *arena, Str header, Dump *dump) {
    if (strip_prefix(&header, STR("Pass "))) {
        if (strip_suffix(&header, STR(" invalidated"))) note_unreported(reader, header);
        return false;
    }
    Str line;
    if (!peek_line(reader, &line) || !str_starts_with(line, STR("; ModuleID"))) return false;
    *dump = (Dump){.text = read_body(reader, arena), .classes = reader->unreported};
    reader->unreported = (Words){0};
    const char *on = memmem(header.data, header.size, " on ", 4);
    if (!on || !strip_prefix(&header, STR("Dump After "))) return true;
    size_t class_size = (size_t)(on - header.data);
    VEC_PUSH(arena, &dump->classes, str_copy(arena, (Str){header.data, class_size}).data);
    dump->scope = str_after(header, class_size + strlen(" on "));
    return true;
}

bool dumps_next(DumpReader *reader, Arena *arena, Dump *dump) {
    for (Str line; peek_line(reader, &line);) {
        if (str_starts_with(line, STR(HEADER_START))) {
            if (read_dump(reader, arena, read_header(reader, arena), dump)) return true;
            continue;
        }
        if (!is_progress(line)) print_message(line.data);
        reader->has_line = false;
    }
    return false;
}

void dumps_close(DumpReader *reader) {
    free(reader->line);
    arena_free(&reader->arena);
}
