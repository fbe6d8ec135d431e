#include "workflows/load.h"

#include "workflows/files.h"
#include "workflows/process.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#define DISASSEMBLER "llvm-dis"

static bool is_bitcode(Str bytes) {
    return str_starts_with(bytes, STR("BC\xc0\xde")) || str_starts_with(bytes, STR("\xde\xc0\x17\x0b"));
}

/* The N of a name that ends in "-N", or 0. */
static unsigned long version_suffix(const char *name) {
    const char *dash = strrchr(name, '-');
    return dash && !dash[1 + strspn(dash + 1, "0123456789")] ? strtoul(dash + 1, NULL, 10) : 0;
}

static const char *program_in(Arena *arena, Str folder, const char *name, unsigned long version) {
    const char *plain = arena_printf(arena, "%.*s/%s", STR_ARG(folder), name);
    return program_find(arena, version ? arena_printf(arena, "%s-%lu", plain, version) : plain);
}

/* Links are followed first, since /usr/bin/opt and /usr/bin/llvm-dis may belong to different releases. */
static const char *disassembler_beside(Arena *arena, const char *tool) {
    char real[PATH_MAX];
    const char *found = program_find(arena, tool);
    if (!found || !realpath(found, real)) return NULL;
    return program_in(arena, (Str){real, (size_t)(strrchr(real, '/') - real)}, DISASSEMBLER,
                      version_suffix(real));
}

/* Only the program can tell which release one with a plain name is. */
static unsigned long version_of(Arena *arena, const char *program) {
    const char *words[] = {program, "--version"};
    Diag ignored = {.arena = arena};
    Str answer;
    if (!tool_run(arena, &(Words){.items = words, .count = COUNT_OF(words)}, STR(""), &answer, &ignored))
        return 0;
    const char *version = strstr(answer.data, " version ");
    return version ? strtoul(version + strlen(" version "), NULL, 10) : 0;
}

const char *llvm_program_newest(Arena *arena, const char *name) {
    const char *newest = NULL, *plain = program_find(arena, name);
    Str start = str_of(arena_printf(arena, "%s-", name));
    unsigned long newest_version = 0;
    Words folders = path_folders(arena);
    FOR_EACH (folder, &folders) {
        DIR *listing = opendir(*folder);
        if (!listing) continue;
        for (const struct dirent *entry; (entry = readdir(listing));) {
            if (!str_starts_with(str_of(entry->d_name), start)) continue;
            unsigned long version = version_suffix(entry->d_name);
            const char *path =
                version > newest_version ? program_in(arena, str_of(*folder), name, version) : NULL;
            if (!path) continue;
            newest = path;
            newest_version = version;
        }
        closedir(listing);
    }
    return !newest || (plain && version_of(arena, plain) > newest_version) ? plain : newest;
}

static bool disassemble(Arena *arena, const char *label, const char *llvm_tool, Str *bytes, Diag *diag) {
    const char *program = llvm_tool ? disassembler_beside(arena, llvm_tool) : NULL;
    if (!program) program = llvm_program_newest(arena, DISASSEMBLER);
    if (!program)
        return diag_fail(diag, "'%s' is bitcode, and there is no " DISASSEMBLER " on PATH to read it", label);
    const char *words[] = {program, "-o", "-", "-"};
    Diag failure = {.arena = arena};
    if (tool_run(arena, &(Words){.items = words, .count = COUNT_OF(words)}, *bytes, bytes, &failure))
        return true;
    diag_fail(diag, "cannot read the bitcode in '%s'", label);
    diag->message = arena_printf(diag->arena, "%s%s", failure.message, diag->message);
    return false;
}

/* Names such as /dev/stdin mean another file to another process. */
static bool can_be_reopened(const char *path) {
    struct stat info;
    return strcmp(path, "-") != 0 && !str_starts_with(str_of(path), STR("/dev/")) && stat(path, &info) == 0 &&
           S_ISREG(info.st_mode);
}

bool input_load(Arena *arena, const char *path, const char *llvm_tool, Input *input, Diag *diag) {
    const char *label = file_label(path);
    Str bytes;
    if (!file_read(arena, path, &bytes, diag)) return false;
    Str text = bytes;
    if (is_bitcode(bytes) && !disassemble(arena, label, llvm_tool, &text, diag)) return false;
    const Source *source = source_from_bytes(arena, label, text, diag);
    if (!source) return false;
    input->module = module_read(arena, source, diag);
    input->for_tools = is_bitcode(bytes) ? bytes : source->text;
    input->is_as_on_disk = llvm_tool && str_equal(input->for_tools, bytes) && can_be_reopened(path);
    return input->module != NULL;
}

const Module *module_load(Arena *arena, const char *path, Diag *diag) {
    Input input = {0};
    return input_load(arena, path, NULL, &input, diag) ? input.module : NULL;
}

const Module *module_retargeted(Arena *arena, const Module *input, const Module *model) {
    if (str_equal(input->triple, model->triple) && layouts_match(&input->layout, &model->layout))
        return input;
    /* On the first line, so that the others keep their numbers. */
    Text text = {.arena = arena};
    text_printf(&text, "target datalayout = \"%.*s\" ", STR_ARG(model->layout.text));
    text_add(&text, input->source->text);
    Source *source = NEW(arena, Source);
    *source = (Source){input->source->path, text_str(&text)};
    Diag ignored = {.arena = arena};
    const Module *module = module_read_for_triple(arena, source, model->triple, &ignored);
    return module ? module : input;
}
