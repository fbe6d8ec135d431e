#include "tests/ir/reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { COMMAND_NOT_FOUND = 127 };

int arena_setup(void **state) {
    *state = calloc(1, sizeof(Arena));
    return *state == NULL;
}

int arena_teardown(void **state) {
    arena_free(*state);
    free(*state);
    return 0;
}

static Module *read_as(Arena *arena, const char *path, Str bytes, Diag *diag) {
    *diag = (Diag){.arena = arena};
    const Source *source = source_from_bytes(arena, path, str_copy(arena, bytes), diag);
    return source ? module_read(arena, source, diag) : NULL;
}

Module *try_to_read(Arena *arena, Str bytes, Diag *diag) { return read_as(arena, "t.ll", bytes, diag); }

Module *must_read_as(Arena *arena, const char *path, const char *text) {
    Diag diag;
    Module *module = read_as(arena, path, str_of(text), &diag);
    if (!module) fail_msg("%s", diag.message);
    return module;
}

Module *must_read(Arena *arena, const char *text) { return must_read_as(arena, "t.ll", text); }

const char *must_fail(Arena *arena, Str bytes) {
    Diag diag;
    if (try_to_read(arena, bytes, &diag)) fail_msg("accepted: %.300s", str_copy(arena, bytes).data);
    return diag.message;
}

const char *printed(Arena *arena, const Module *module) {
    Text text = {.arena = arena};
    print_module(&text, module);
    return text_str(&text).data;
}

static const char *read_stream(Arena *arena, FILE *stream) {
    assert_non_null(stream);
    Text text = {.arena = arena};
    char chunk[BUFSIZ];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, stream));) text_add(&text, (Str){chunk, size});
    return text_str(&text).data;
}

const char *file_text(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    const char *text = read_stream(arena, file);
    fclose(file);
    return text;
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("no \"%s\" in:\n%.2000s", part, text);
}

static const char *pipe_through(Arena *arena, const char *command, const char *input, int *status) {
    FILE *file = tmpfile();
    assert_non_null(file);
    fputs(input, file);
    rewind(file);
    FILE *pipe = popen(arena_printf(arena, "(%s) 2>&1 </dev/fd/%d", command, fileno(file)), "r");
    const char *output = read_stream(arena, pipe);
    *status = pclose(pipe);
    fclose(file);
    if (WEXITSTATUS(*status) == COMMAND_NOT_FOUND) fail_msg("%s", output);
    return output;
}

const char *try_tool(Arena *arena, const char *command, const char *input) {
    int status;
    const char *output = pipe_through(arena, command, input, &status);
    return status ? NULL : output;
}

const char *run_tool(Arena *arena, const char *command, const char *input) {
    int status;
    const char *output = pipe_through(arena, command, input, &status);
    if (status) fail_msg("%s: %s", command, output);
    return output;
}
