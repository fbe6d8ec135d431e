/* One command of rustc is one compilation, whose units are optimized one after the other. */
#include "workflows/compiler/compilation.h"

#include "workflows/files.h"

#include <stdlib.h>
#include <unistd.h>

static const char *const questions[] = {"-V*",    "-vV",        "--version", "-h",
                                        "--help", "--explain*", "--print*",  NULL};
/* They end rustc at once, but for these. */
static const char *const questions_after_compiling[] = {"native-static-libs*", "link-args*", NULL};
static const DroppedFlag side_outputs[] = {
    {"-o", true},      {"-o*", false},       {"--out-dir", true},          {"--out-dir=*", false},
    {"--json", true},  {"--json=*", false},  {"--error-format", true},     {"--error-format=*", false},
    {"--color", true}, {"--color=*", false}, {"--diagnostic-width", true}, {"--diagnostic-width=*", false}};
static const char *const code_kinds[] = {"link", "obj", "asm", "llvm-ir", "llvm-bc", NULL};

typedef struct {
    Arena *arena;
    Compilation compilation;
    bool only_answers, names_outputs, makes_code;
} Reading;

static void keep(Reading *r, const char *word) { VEC_PUSH(r->arena, &r->compilation.invocation.words, word); }

/* @FILE stands for the lines of FILE. */
static Words with_files_expanded(Arena *arena, const Words *command) {
    Words words = {0};
    FOR_EACH (word, command) {
        Diag ignored = {.arena = arena};
        Str lines;
        if (word == command->items || (*word)[0] != '@' || !file_read(arena, *word + 1, &lines, &ignored)) {
            VEC_PUSH(arena, &words, *word);
            continue;
        }
        Words parts = words_split(arena, lines.data, "\r\n");
        FOR_EACH (part, &parts) VEC_PUSH(arena, &words, *part);
    }
    return words;
}

/* Of "FLAG VALUE", "FLAG=VALUE" or, for a letter, "-CVALUE". NULL for another flag. `at` moves to its last
 * word. */
static const char *value_of(const Words *words, uint32_t *at, const char *flag) {
    const char *word = words->items[*at];
    size_t size = strlen(flag);
    if (strncmp(word, flag, size) != 0) return NULL;
    if (!word[size]) return *at + 1 < words->count ? words->items[++*at] : "";
    return flag[1] != '-' ? word + size : word[size] == '=' ? word + size + 1 : NULL;
}

/* The kinds bear on how many units there are, so they stay, without their paths. */
static void take_outputs(Reading *r, const char *value) {
    Words kinds = words_split(r->arena, value, ",");
    r->names_outputs = true;
    FOR_EACH (kind, &kinds) {
        const char *name = arena_printf(r->arena, "%.*s", (int)strcspn(*kind, "="), *kind);
        if (!name_is_among(str_of(name), code_kinds)) continue;
        r->makes_code = true;
        keep(r, arena_printf(r->arena, "--emit=%s", name));
    }
}

static void take_setting(Reading *r, const char *setting) {
    Str name = {setting, strcspn(setting, "=")};
    const char *value = setting + name.size + (setting[name.size] == '=');
    if (str_equal(name, STR("extra-filename"))) r->compilation.output = value;
    if (str_equal(name, STR("linker-plugin-lto"))) r->compilation.optimizes_at_link_time = true;
    if (str_equal(name, STR("llvm-args"))) {
        Words flags = words_split(r->arena, value, " \t");
        FOR_EACH (flag, &flags)
            if (!llvm_flag_clashes(*flag))
                invocation_add_llvm_flag(r->arena, &r->compilation.invocation, *flag);
    } else if (!str_equal(name, STR("remark"))) {
        keep(r, arena_printf(r->arena, "-C%s", setting));
    }
}

/* Takes the flag at `at`, which moves to its last word. */
static void take_flag(Reading *r, const Words *words, uint32_t *at) {
    const char *word = words->items[*at], *value;
    uint32_t dropped = dropped_words(side_outputs, COUNT_OF(side_outputs), word);
    if (dropped) {
        *at += dropped - 1;
    } else if ((value = value_of(words, at, "--emit"))) {
        take_outputs(r, value);
    } else if ((value = value_of(words, at, "-C")) || (value = value_of(words, at, "--codegen"))) {
        take_setting(r, value);
    } else if ((value = value_of(words, at, "--print"))) {
        r->only_answers |= !name_is_among(str_of(value), questions_after_compiling);
    } else {
        size_t size = strlen(word);
        r->only_answers |= name_is_among(str_of(word), questions);
        if (strcmp(word, "-") == 0 || (word[0] != '-' && size > 3 && strcmp(word + size - 3, ".rs") == 0))
            r->compilation.source = word;
        keep(r, word);
    }
}

/* With a job server that has no tokens, rustc works on one unit at a time, and their messages stay apart. */
static void withhold_threads(Arena *arena) {
    int ends[2];
    if (pipe(ends) == 0)
        setenv("CARGO_MAKEFLAGS", arena_printf(arena, "-j --jobserver-auth=%d,%d", ends[0], ends[1]), true);
}

static bool find_compilations(Arena *arena, const Words *command, Str input, Compilations *found,
                              Diag *diag) {
    (void)diag;
    Words words = with_files_expanded(arena, command);
    Reading r = {
        .arena = arena,
        .compilation = {.source = "<crate>", .output = "", .invocation = {HOST_RUSTC, .input = input}}};
    keep(&r, command->items[0]);
    for (uint32_t at = 1; at < words.count; at++) take_flag(&r, &words, &at);
    if (words.count == 1 || r.only_answers || (r.names_outputs && !r.makes_code)) return true;
    withhold_threads(arena);
    VEC_PUSH(arena, found, r.compilation);
    return true;
}

static void redirect(Arena *arena, Invocation *invocation, const char *folder) {
    FOR_EACH (word, &invocation->words)
        if (str_starts_with(str_of(*word), STR("-Cincremental=")))
            *word = arena_printf(arena, "-Cincremental=%s/incremental", folder);
    const char *const flags[] = {"--out-dir", folder, "--cap-lints=allow", "-Csave-temps", "-Clinker=true"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) VEC_PUSH(arena, &invocation->words, flags[i]);
}

const Driver rustc_driver = {
    find_compilations, redirect, {"-Cno-prepopulate-passes", "-Cpasses=name-anon-globals"}, "-vV"};
