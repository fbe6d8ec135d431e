#include "workflows/lit/builtins.h"

#include "workflows/filecheck/filecheck.h"
#include "workflows/filecheck/scan.h"
#include "workflows/files.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Str name, body;
    uint32_t line; /* that of its heading */
} FilePart;

typedef VEC(FilePart) FileParts;

int builtin_filecheck(Arena *arena, const Words *words, Diag *diag) {
    FileCheckFlags flags;
    if (!filecheck_read_flags(arena, &(Words){.items = words->items + 1, .count = words->count - 1}, &flags,
                              diag))
        return EXIT_FAILURE;
    return (int)filecheck_run(arena, &flags, diag);
}

int builtin_count(Arena *arena, const Words *words, Diag *diag) {
    Str number = str_of(words->count == 2 ? words->items[1] : ""), input;
    unsigned long wanted, found = 0;
    if (!scan_count(&number, ULONG_MAX, &wanted) || number.size)
        diag_fail(diag, "count takes a number of lines");
    if (diag->message || !file_read(arena, "-", &input, diag)) return STATUS_BAD_INPUT;
    for (size_t i = 0; i < input.size; i++) found += input.data[i] == '\n';
    if (found != wanted) fprintf(stderr, "Expected %lu lines, got %lu.\n", wanted, found);
    return found != wanted;
}

/* NULL, or what is wrong with it. */
static const char *name_fault(const FileParts *parts, Str name) {
    if (!name.size || scan_trim(name).size != name.size)
        return "a part needs a name, with no space around it";
    for (Str rest = name; rest.size; scan_take(&rest, "/"))
        if (str_equal(scan_until(&rest, "/"), STR(".."))) return "a part must lie in the folder";
    FOR_EACH (part, parts)
        if (str_equal(part->name, name)) return "two parts have this name";
    return NULL;
}

/* heading = (character | "//") "--- " name */
static bool find_parts(Arena *arena, const Source *source, FileParts *parts, Diag *diag) {
    Str rest = source->text;
    for (uint32_t number = 1; rest.size; number++) {
        Str name = scan_until(&rest, "\n");
        scan_take(&rest, "\n");
        if (!scan_take(&name, "//") && name.size) scan_cut(&name, 1);
        if (scan_take(&name, "--- ")) {
            name.size -= scan_ends(name, "\r");
            const char *fault = name_fault(parts, name);
            if (fault)
                return diag_error(diag, source, location_at((size_t)(name.data - source->text.data)), "%s",
                                  fault);
            VEC_PUSH(arena, parts, (FilePart){name, {rest.data, 0}, number});
        } else if (parts->count) {
            Str *body = &parts->items[parts->count - 1].body;
            body->size = (size_t)(rest.data - body->data);
        }
    }
    return parts->count || diag_fail(diag, "'%s' has no line such as ';--- NAME'", source->path);
}

static bool write_part(Arena *arena, const char *folder, const FilePart *part, bool keeps_lines, Diag *diag) {
    const char *path = arena_printf(arena, "%s/%.*s", folder, STR_ARG(part->name));
    Text text = {.arena = arena};
    for (uint32_t i = 0; keeps_lines && i < part->line; i++) text_add_char(&text, '\n');
    text_add(&text, part->body);
    if (part->body.size && !scan_ends(part->body, "\n")) text_add_char(&text, '\n');
    return folder_make(arena, str_copy(arena, (Str){path, (size_t)(strrchr(path, '/') - path)}).data, diag) &&
           file_write(arena, path, text_str(&text), diag);
}

int builtin_split_file(Arena *arena, const Words *words, Diag *diag) {
    Words paths = {0};
    bool keeps_lines = false, has_other_flag = false;
    for (uint32_t i = 1; i < words->count; i++) {
        Str word = str_of(words->items[i]);
        if (word.size < 2 || !scan_while(&word, "-").size) {
            VEC_PUSH(arena, &paths, words->items[i]);
            continue;
        }
        keeps_lines = !scan_take(&word, "no-");
        has_other_flag |= !str_equal(word, STR("leading-lines"));
    }
    if (paths.count != 2 || has_other_flag) {
        diag_fail(diag, "split-file takes [--leading-lines] FILE FOLDER");
        return EXIT_FAILURE;
    }
    Source source = {.path = file_label(paths.items[0])};
    FileParts parts = {0};
    if (!file_read(arena, paths.items[0], &source.text, diag) || !find_parts(arena, &source, &parts, diag))
        return EXIT_FAILURE;
    FOR_EACH (part, &parts)
        if (!write_part(arena, paths.items[1], part, keeps_lines, diag)) return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
