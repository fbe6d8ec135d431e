#include "workflows/dumps.h"

#include "workflows/display.h"

#include <stdlib.h>

#define HEADER_START "*** IR "
#define HEADER_END " ***\n"

void dumps_add_flags(Arena *arena, Invocation *invocation) {
    static const char *const flags[] = {
        "-print-changed",
        "-print-module-scope",
        /* A pass that deletes its loop prints nothing. Its work shows in the dump before the next change. */
        "-print-before-changed",
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) invocation_add_llvm_flag(arena, invocation, flags[i]);
    /* Nothing marks the end of a dump, so these lines part it from the next pass's remarks. */
    if (invocation->host == HOST_OPT) VEC_PUSH(arena, &invocation->words, "-debug-pass-manager=quiet");
}

Str dump_module_name(Str text) {
    Str start = STR("; ModuleID = '");
    if (!str_starts_with(text, start)) return STR("");
    const char *name = text.data + start.size, *end = memmem(name, text.size - start.size, "'\n", 2);
    return (Str){name, end ? (size_t)(end - name) : 0};
}

/* A loop's scope is "loop %header in function f", and a call-graph pass's is "(f, g)". */
bool scope_names(Str scope, Str function) {
    static const char *const surroundings[][2] = {
        {"(", ")"}, {"(", ", "}, {", ", ", "}, {", ", ")"}, {" in function ", ""}};
    if (str_equal(scope, function)) return true;
    const char *end = scope.data + scope.size;
    for (const char *at = scope.data; at && at < end; at++) {
        Str rest = {at, (size_t)(end - at)};
        for (size_t i = 0; i < COUNT_OF(surroundings); i++) {
            Str before = str_of(surroundings[i][0]), after = str_of(surroundings[i][1]);
            if (!str_starts_with(rest, before) || !str_starts_with(str_after(rest, before.size), function))
                continue;
            Str tail = str_after(rest, before.size + function.size);
            if (after.size ? str_starts_with(tail, after) : !tail.size) return true;
        }
    }
    return false;
}

bool scope_is_one_function(Str scope) {
    return scope.size && scope.data[0] != '(' && !str_equal(scope, STR("[module]"));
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
    if (!str_ends_with(*s, suffix)) return false;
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
        if (str_equal(str_of(known->class_name), class_name)) return;
    VEC_PUSH(&reader->arena, &reader->unreported,
             (PassRun){.class_name = str_copy(&reader->arena, class_name).data});
}

/* False if no module follows the header. */
static bool read_dump(DumpReader *reader, Arena *arena, Str header, Dump *dump) {
    if (strip_prefix(&header, STR("Pass "))) {
        if (strip_suffix(&header, STR(" invalidated"))) note_unreported(reader, header);
        return false;
    }
    Str line;
    if (!peek_line(reader, &line) || !str_starts_with(line, STR("; ModuleID"))) return false;
    *dump = (Dump){.text = read_body(reader, arena),
                   .runs = reader->unreported,
                   .is_first = str_starts_with(header, STR("Dump At Start"))};
    reader->unreported = (PassRuns){0};
    const char *on = memmem(header.data, header.size, " on ", 4);
    if (!on || !strip_prefix(&header, STR("Dump After "))) return true;
    size_t class_size = (size_t)(on - header.data);
    VEC_PUSH(arena, &dump->runs,
             (PassRun){str_copy(arena, (Str){header.data, class_size}).data,
                       str_after(header, class_size + strlen(" on "))});
    return true;
}

bool dumps_next(DumpReader *reader, Arena *arena, Dump *dump) {
    for (Str line; peek_line(reader, &line);) {
        if (str_starts_with(line, STR(HEADER_START))) {
            if (read_dump(reader, arena, read_header(reader, arena), dump)) return true;
            continue;
        }
        if (!is_progress(line) && !reader->is_silent) print_message(line.data);
        reader->has_line = false;
    }
    return false;
}

void dumps_close(DumpReader *reader) {
    free(reader->line);
    arena_free(&reader->arena);
}
