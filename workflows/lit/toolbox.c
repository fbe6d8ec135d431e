#include "workflows/lit/toolbox.h"

#include "workflows/filecheck/scan.h"
#include "workflows/results/paths.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>

/* What stands in for a command. Any other LLVM tool needs --with. */
static const struct {
    const char *name;
    LitToolKind kind;
    bool yields_to_llvm;
} own_tools[] = {
    {"FileCheck", TOOL_FILECHECK, false},
    {"count", TOOL_COUNT, false},
    {"split-file", TOOL_SPLIT_FILE, false},
    {"opt", TOOL_OWN_OPT, true},
    {"llvm-as", TOOL_OWN_PRINTER, true},
    {"llvm-dis", TOOL_OWN_PRINTER, true},
    {"llc", TOOL_OWN_LLC, true},
};

/* How llc's names for its targets start, and what lit calls them where that differs. */
static const struct {
    const char *start, *name;
} targets[] = {{"aarch64", NULL},      {"arm64", "aarch64"}, {"amdgcn", "amdgpu"}, {"r600", "amdgpu"},
               {"arm", NULL},          {"thumb", "arm"},     {"bpf", NULL},        {"dxil", "directx"},
               {"loongarch", NULL},    {"mips", NULL},       {"nvptx", NULL},      {"ppc", "powerpc"},
               {"riscv", NULL},        {"sparc", NULL},      {"spirv", NULL},      {"x86", NULL},
               {"wasm", "webassembly"}};

/* The "-22" of "opt-22", or nothing. */
static const char *release_of(const char *name) {
    const char *dash = strrchr(name, '-');
    return dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")] ? dash : name + strlen(name);
}

static bool is_release_of(const char *path, const char *tool) {
    const char *name = basename(path);
    return str_equal((Str){name, (size_t)(release_of(name) - name)}, str_of(tool));
}

static bool belongs_to_llvm(const char *name) {
    static const char *const others[] = {"llc",      "lli",      "bugpoint", "verify-uselistorder",
                                         "yaml2obj", "obj2yaml", NULL};
    return name_is_among(str_of(name), others) ||
           (str_starts_with(str_of(name), STR("llvm-")) && !release_of(name)[0]);
}

static const char *beside(Arena *arena, const char *opt, const char *name) {
    const char *file = basename(opt);
    return program_find(arena,
                        arena_printf(arena, "%.*s%s%s", (int)(file - opt), opt, name, release_of(file)));
}

/* Links are followed first, since /usr/bin/opt and /usr/bin/llc may belong to different releases. */
static const char *llvm_tool(Arena *arena, const Toolbox *toolbox, const char *name) {
    const char *path = beside(arena, toolbox->real_opt, name);
    return path || !release_of(toolbox->opt)[0] ? path : beside(arena, toolbox->opt, name);
}

bool toolbox_open(Arena *arena, const char *with, const Words *features, Toolbox *toolbox, Diag *diag) {
    *toolbox = (Toolbox){.arena = arena};
    FOR_EACH (feature, features) VEC_PUSH(arena, &toolbox->features, *feature);
    if (!with) return true;
    const char *found = program_find(arena, with);
    toolbox->real_opt = found ? realpath(found, arena_alloc(arena, PATH_MAX, 1)) : NULL;
    if (!toolbox->real_opt) return diag_fail(diag, "cannot find the program '%s'", with);
    toolbox->opt =
        found[0] == '/' ? found : arena_printf(arena, "%s/%s", path_absolute(arena, NULL, "."), found);
    return true;
}

LitTool toolbox_find(Arena *arena, const Toolbox *toolbox, const char *name) {
    for (size_t i = 0; i < COUNT_OF(own_tools); i++)
        if (strcmp(name, own_tools[i].name) == 0 && !(toolbox->opt && own_tools[i].yields_to_llvm))
            return (LitTool){own_tools[i].kind, name};
    if (strcmp(name, "lockstep") == 0) {
        const char *self = realpath("/proc/self/exe", arena_alloc(arena, PATH_MAX, 1));
        return (LitTool){TOOL_PROGRAM, self ? self : name};
    }
    /* Tests expect messages to start with "opt:". A link to a program of another name may choose by its own.
     */
    if (strcmp(name, "opt") == 0)
        return (LitTool){TOOL_STOCK_OPT,
                         is_release_of(toolbox->real_opt, "opt") ? toolbox->real_opt : toolbox->opt};
    if (is_release_of(name, "opt")) return (LitTool){TOOL_STOCK_OPT, name};
    LitToolKind kind = is_release_of(name, "llc") ? TOOL_STOCK_LLC : TOOL_PROGRAM;
    bool is_llvms = belongs_to_llvm(name);
    if (!toolbox->opt) return (LitTool){is_llvms ? TOOL_UNSUPPORTED : kind, name};
    const char *path = strchr(name, '/') ? NULL : llvm_tool(arena, toolbox, name);
    return (LitTool){is_llvms && !path ? TOOL_MISSING : kind, path ? path : name};
}

static void add_feature(Toolbox *toolbox, const char *feature) {
    VEC_PUSH(toolbox->arena, &toolbox->features, feature);
}

/* Empty if the program cannot say. */
static Str version_text(Arena *arena, const char *program) {
    const char *words[] = {program, "--version"};
    Str text = STR("");
    if (program)
        tool_run(arena, &(Words){.items = words, .count = COUNT_OF(words)}, STR(""), &text,
                 &(Diag){.arena = arena});
    return text;
}

static Str after(Str text, const char *heading) {
    scan_cut(&text, scan_find(text, heading));
    scan_take(&text, heading);
    return text;
}

static void add_targets(Toolbox *toolbox, Str list) {
    for (scan_while(&list, " \n"); list.size; scan_until(&list, "\n"), scan_while(&list, " \n")) {
        Str name = scan_until(&list, " \n");
        for (size_t i = 0; i < COUNT_OF(targets); i++) {
            if (!str_starts_with(name, str_of(targets[i].start))) continue;
            name = str_of(targets[i].name ? targets[i].name : targets[i].start);
            break;
        }
        add_feature(toolbox, arena_printf(toolbox->arena, "%.*s-registered-target", STR_ARG(name)));
    }
}

const char *toolbox_triple(Toolbox *toolbox) {
    if (toolbox->triple) return toolbox->triple;
    Arena *arena = toolbox->arena;
    struct utsname host = {0};
    uname(&host);
    Str version = version_text(arena, toolbox->opt), line = after(version, "Default target: ");
    Str triple = scan_until(&line, "\n");
    toolbox->triple = triple.size ? str_copy(arena, triple).data
                                  : arena_printf(arena, "%s-unknown-linux-gnu", host.machine);
    add_feature(toolbox, "system-linux");
    add_feature(toolbox, "default_triple");
    add_feature(toolbox, arena_printf(arena, "target=%s", toolbox->triple));
    if (str_starts_with(str_of(toolbox->triple), str_of(host.machine))) add_feature(toolbox, "native");
    if (str_starts_with(str_of(toolbox->triple), STR("x86_64"))) add_feature(toolbox, "target-x86_64");
    if (scan_find(version, "with assertions") < version.size) add_feature(toolbox, "asserts");
    add_targets(toolbox, toolbox->opt ? after(version_text(arena, llvm_tool(arena, toolbox, "llc")),
                                              "Registered Targets:")
                                      : STR("x86"));
    if (!toolbox->opt) add_feature(toolbox, "lockstep-passes");
    return toolbox->triple;
}

const Words *toolbox_features(Toolbox *toolbox) {
    toolbox_triple(toolbox);
    return &toolbox->features;
}
