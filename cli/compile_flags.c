#include "cli/compile_flags.h"

#include "cli/own_passes.h"
#include "workflows/scan.h"

enum { NO_LEVEL = HIGHEST_LEVEL + 1 };

/* clang-format off */
static const char *const with_next_word[] = {
    "-I", "-D", "-U", "-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot", "-x", "-MF",
    "-MT", "-MQ", "-MJ", "-Xclang", "-Xpreprocessor", "-Xassembler", "-Xlinker", "-mllvm", "-L", "-l", "--param", NULL};
/* One rule's flags may serve C and IR alike, and these mean nothing for the latter. */
static const char *const idle_for_ir[] = {
    "-I*", "-D*", "-U*", "-i*", "--sysroot*", "-std=*", "--std=*", "-W*", "-w", "-f*", "-g*", "-m*", "-x*", "-pedantic*",
    "-pipe", "-pthread", "-ansi", NULL};
static const char *const other_jobs[] = {
    "-E", "-M", "-MM", "-emit-llvm", "-fsyntax-only", "-###", "-shared", "-flto", "-flto=*", NULL};
static const char *const linked_endings[] = {".o", ".a", ".so", ".s", ".S", NULL};

static const struct { const char *flag; uint32_t level; } levels[] = {
    {"-O0", 0}, {"-O", 1}, {"-O1", 1}, {"-Og", 1}, {"-O2", 2}, {"-O3", 2}, {"-Os", 2}, {"-Oz", 2}, {"-Ofast", 2}};

static const struct { const char *flag; RelocationModel model; } relocations[] = {
    {"-fPIC", RELOCATION_PIC}, {"-fpic", RELOCATION_PIC}, {"-fPIE", RELOCATION_PIE}, {"-fpie", RELOCATION_PIE},
    {"-fno-PIC", RELOCATION_STATIC}, {"-fno-pic", RELOCATION_STATIC},
    {"-fno-PIE", RELOCATION_STATIC}, {"-fno-pie", RELOCATION_STATIC}};
/* clang-format on */

bool compiler_flag_takes_next_word(const char *flag) { return name_is_among(str_of(flag), with_next_word); }

typedef struct {
    Arena *arena;
    CompileRequest *request;
    Clang *clang;
    uint32_t level;
    const char *language, *foreign_flag; /* or NULL; the second is one that only clang could take */
    bool lists_dependencies, names_dependency_file, names_dependent;
} Reading;

static bool starts_with(const char *flag, const char *start) {
    return str_starts_with(str_of(flag), str_of(start));
}

/* As in cc, the last of a kind counts. `value` is the next word if the flag takes that, and otherwise NULL.
 */
static bool take_flag(Reading *r, const char *flag, const char *value, Diag *diag) {
    if (name_is_among(str_of(flag), other_jobs))
        return diag_fail(diag, "compile writes assembly or an object file; for %s, run clang itself", flag);
    if (flag[1] == 'O') {
        for (size_t i = 0; i < COUNT_OF(levels); i++) {
            if (strcmp(flag, levels[i].flag) != 0) continue;
            r->level = levels[i].level;
            return true;
        }
        return diag_fail(diag, "unknown level '%s'; there are -O0, -O1 and -O2", flag);
    }
    for (size_t i = 0; i < COUNT_OF(relocations); i++)
        if (strcmp(flag, relocations[i].flag) == 0)
            r->request->compile.generate.relocation = relocations[i].model;
    if (flag[1] == 'x') r->language = value ? value : flag + 2;
    r->lists_dependencies |= strcmp(flag, "-MD") == 0 || strcmp(flag, "-MMD") == 0;
    r->names_dependency_file |= starts_with(flag, "-MF");
    r->names_dependent |= starts_with(flag, "-MT") || starts_with(flag, "-MQ");
    if (!r->foreign_flag && !name_is_among(str_of(flag), idle_for_ir)) r->foreign_flag = flag;
    VEC_PUSH(r->arena, &r->clang->flags, flag);
    if (value) VEC_PUSH(r->arena, &r->clang->flags, value);
    return true;
}

static const char *ending_of(const char *path) {
    const char *dot = strrchr(basename(path), '.');
    return dot ? dot : path + strlen(path);
}

static const char *with_ending(Arena *arena, const char *path, const char *ending) {
    return arena_printf(arena, "%.*s%s", (int)(ending_of(path) - path), path, ending);
}

static bool choose_files(Reading *r, const Options *options, Diag *diag) {
    CompileRequest *request = r->request;
    FOR_EACH (path, &options->operands)
        if (name_is_among(str_of(ending_of(*path)), linked_endings))
            return diag_fail(diag, "compile takes IR, C or C++, and does not link; give '%s' to cc", *path);
    if (options->operands.count != 1)
        return diag_fail(diag, "compile takes one file; see lockstep compile --help");
    const char *input = request->compile.input = options->operands.items[0], *output = options->output;
    bool is_named_ir = r->language && strcmp(r->language, "ir") == 0;
    bool is_named_c = r->language && !is_named_ir && strcmp(r->language, "none") != 0;
    if (is_named_c || (!is_named_ir && names_c_source(input))) request->compile.clang = r->clang;
    request->wants_object =
        !options->wants_assembly && (options->wants_object || (output && scan_ends(str_of(output), ".o")));
    if (!output)
        output = strcmp(input, "-") == 0 && !request->wants_object
                     ? "-"
                     : with_ending(r->arena, basename(input), request->wants_object ? ".o" : ".s");
    request->output = output;
    if (!request->compile.clang)
        return !r->foreign_flag ||
               diag_fail(diag, "compile has no flag '%s' for IR; see --help", r->foreign_flag);
    return request->wants_object || options->wants_assembly || ending_of(output)[0] ||
           strcmp(output, "-") == 0 || starts_with(output, "/dev/") ||
           diag_fail(diag, "compile does not link '%s'; make an object with -c, and give that to cc", output);
}

/* clang writes to a pipe, from which it would make up the wrong names. */
static void name_dependencies(Reading *r) {
    Words *flags = &r->clang->flags;
    if (!r->names_dependency_file) {
        VEC_PUSH(r->arena, flags, "-MF");
        VEC_PUSH(r->arena, flags, with_ending(r->arena, r->request->output, ".d"));
    }
    if (!r->names_dependent) {
        VEC_PUSH(r->arena, flags, "-MQ");
        VEC_PUSH(r->arena, flags, r->request->output);
    }
}

bool compile_request_read(Arena *arena, Options *options, CompileRequest *request, Diag *diag) {
    *request = (CompileRequest){0};
    Compile *compile = &request->compile;
    compile->target = options->target ? target_named(options->target, diag) : target_default();
    if (!compile->target) return false;
    Reading r = {arena, request, NEW(arena, Clang), NO_LEVEL, .language = NULL};
    r.clang->program = options->clang;
    VEC_PUSH(arena, &r.clang->flags, "-fPIE");
    const Words *flags = &options->compiler_flags;
    for (uint32_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (!take_flag(&r, flag, compiler_flag_takes_next_word(flag) ? flags->items[++i] : NULL, diag))
            return false;
    }
    if (!choose_files(&r, options, diag)) return false;
    if (r.lists_dependencies) name_dependencies(&r);
    /* At -O0, clang would tell the passes that are named to leave every function alone. */
    if (r.level == NO_LEVEL) r.level = own_passes_are_named(options) ? HIGHEST_LEVEL : 0;
    VEC_PUSH(arena, &r.clang->flags, arena_printf(arena, "-O%u", r.level));
    compile->pass_work = options->pass_work;
    return own_passes_before_lowering(arena, options, r.level, compile, diag);
}
