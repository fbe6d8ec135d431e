#include "workflows/lowering/tools.h"

#include "workflows/files.h"
#include "workflows/load.h"
#include "workflows/temporary.h"

#include <errno.h>

bool names_c_source(const char *path) {
    static const char *const endings[] = {".c",   ".i", ".cc",  ".cp", ".cpp", ".cxx",
                                          ".c++", ".C", ".CPP", ".ii", ".cl",  NULL};
    const char *dot = strrchr(path, '.');
    return dot && name_is_among(str_of(dot), endings);
}

static void add_words(Arena *arena, Words *command, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) VEC_PUSH(arena, command, words[i]);
}

const Module *clang_read(Arena *arena, const Clang *clang, const Target *target, const char *path,
                         bool shows_warnings, Diag *diag) {
    const char *program = clang->program ? clang->program : llvm_program_newest(arena, "clang");
    if (!program) {
        diag_fail(diag, "there is no clang on PATH to read '%s'; name one with --clang", file_label(path));
        return NULL;
    }
    Str input = STR("");
    if (strcmp(path, "-") == 0 && !file_read(arena, path, &input, diag)) return NULL;
    /* Without the quiet flag, each that is meant for the linker or the assembler would draw a warning. */
    const char *first[] = {program, arena_printf(arena, "--target=%s", target->triple), "-Qunused-arguments"};
    const char *last[] = {"-S",
                          "-emit-llvm",
                          "-Xclang",
                          "-disable-llvm-passes",
                          "-o",
                          "-",
                          path[0] == '-' && path[1] ? arena_printf(arena, "./%s", path) : path};
    Words command = {0};
    add_words(arena, &command, first, COUNT_OF(first));
    /* A GPU's callees must be inlined at any level, and there is no library to link them with. */
    const char *for_gpu[] = {arena_printf(arena, "-mcpu=%s", target->name), "-nogpulib", "-Xclang",
                             "-disable-O0-optnone"};
    if (target->processor) add_words(arena, &command, for_gpu, COUNT_OF(for_gpu));
    add_words(arena, &command, clang->flags.items, clang->flags.count);
    add_words(arena, &command, last, COUNT_OF(last));
    Said said;
    if (!tool_hear(arena, &command, input, &said, diag)) return NULL;
    if (shows_warnings) fwrite(said.messages.data, 1, said.messages.size, stderr);
    if (said.failure) {
        diag_fail(diag, "%s failed (%s)", program, said.failure);
        return NULL;
    }
    const Source *source =
        source_from_bytes(arena, arena_printf(arena, "<IR of %s>", file_label(path)), said.output, diag);
    return source ? module_read(arena, source, diag) : NULL;
}

/* The assembler removes what its output names, and seeks in it, so it gets a file of its own. */
bool assemble(Arena *arena, const Target *target, Str assembly, Str *object, Diag *diag) {
    TemporaryFolder folder = temporary_folder_make(arena);
    if (!folder.path)
        return diag_fail(diag, "cannot make a temporary folder: %s; set TMPDIR", strerror(errno));
    const char *path = arena_printf(arena, "%s/output.o", folder.path);
    const char *newest = target->processor ? llvm_program_newest(arena, target->assembler[0]) : NULL;
    Words words = {0};
    VEC_PUSH(arena, &words, newest ? newest : target->assembler[0]);
    for (size_t i = 1; i < COUNT_OF(target->assembler) && target->assembler[i]; i++)
        VEC_PUSH(arena, &words, target->assembler[i]);
    add_words(arena, &words, (const char *[]){"-o", path}, 2);
    Str ignored;
    bool ok = tool_run(arena, &words, assembly, &ignored, diag) && file_read(arena, path, object, diag);
    temporary_folder_remove(arena, &folder);
    return ok;
}
