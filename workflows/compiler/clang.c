/* clang's driver says with -### which jobs it runs. Each -cc1 job that generates code is a compilation. */
#include "workflows/compiler/compilation.h"

/* They write files or messages, and change no code. */
static const DroppedFlag side_outputs[] = {
    {"-o", true},
    {"-dependency-file", true},
    {"-dependency-dot", true},
    {"-module-dependency-dir", true},
    {"-header-include-file", true},
    {"-diagnostic-log-file", true},
    {"-serialize-diagnostic-file", true},
    {"-split-dwarf-output", true},
    {"-stack-usage-file", true},
    {"-opt-record-*", true},
    {"-coverage-notes-file", true},
    {"-coverage-notes-file=*", false},
    {"-ftest-coverage", false},
    {"-fthin-link-bitcode=*", false},
    {"-fmodule-output=*", false},
    {"-ftime-*", false},
    {"-stats-file*", false},
    {"-fdebug-pass-manager", false},
    {"-R*", false},
    {"-fcolor-diagnostics", false},
    {"-fmessage-length=*", false},
};

static const char *const code_actions[] = {"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc", NULL};

/* job = {" " '"' {["\"] byte} '"'}. The text is left after it. */
static Words parse_job(Arena *arena, const char **text) {
    Words words = {0};
    const char *at = *text;
    while (at[0] == ' ' && at[1] == '"') {
        Text word = {.arena = arena};
        for (at += 2; *at && *at != '"'; at++) {
            at += at[0] == '\\' && at[1];
            text_add_char(&word, *at);
        }
        at += *at == '"';
        VEC_PUSH(arena, &words, text_str(&word).data);
    }
    *text = at;
    return words;
}

static void add_job(Arena *arena, const Words *job, Str input, bool is_first, Compilations *found) {
    if (job->count < 2 || strcmp(job->items[1], "-cc1") != 0) return;
    Compilation compilation = {.source = job->items[job->count - 1],
                               .output = "",
                               .follows_other_jobs = !is_first,
                               .invocation = {HOST_CLANG, .input = input}};
    bool makes_code = false;
    for (uint32_t i = 0; i < job->count;) {
        const char *word = job->items[i], *next = i + 1 < job->count ? job->items[i + 1] : "";
        makes_code |= name_is_among(str_of(word), code_actions);
        compilation.optimizes_at_link_time |= str_starts_with(str_of(word), STR("-flto="));
        if (strcmp(word, "-o") == 0) compilation.output = next;
        uint32_t dropped = strcmp(word, "-mllvm") == 0 && llvm_flag_clashes(next)
                               ? 2
                               : dropped_words(side_outputs, COUNT_OF(side_outputs), word);
        if (!dropped) VEC_PUSH(arena, &compilation.invocation.words, word);
        i += dropped ? dropped : 1;
    }
    VEC_PUSH(arena, &compilation.invocation.words, "-w");
    if (makes_code) VEC_PUSH(arena, found, compilation);
}

static bool find_compilations(Arena *arena, const Words *command, Str input, Compilations *found,
                              Diag *diag) {
    Words words = {0};
    bool has_asked = false;
    FOR_EACH (word, command) {
        if (!has_asked && strcmp(*word, "--") == 0) {
            VEC_PUSH(arena, &words, "-###");
            has_asked = true;
        }
        VEC_PUSH(arena, &words, *word);
    }
    if (!has_asked) VEC_PUSH(arena, &words, "-###");
    Said said;
    if (!tool_hear(arena, &words, STR(""), &said, diag)) return false;
    /* An answer to --version or -print-search-dirs comes at once, without clang's banner. */
    if (!said.failure && said.output.size) return true;
    if (!strstr(said.messages.data, "\nInstalledDir: ") && !strstr(said.messages.data, "clang version"))
        return diag_fail(diag, "'%s' is neither clang nor rustc, so nothing was checked", command->items[0]);
    if (said.failure)
        return diag_fail(diag, "'%s -###' failed (%s), so nothing was checked", command->items[0],
                         said.failure);
    bool is_first = true;
    for (const char *at = said.messages.data; (at = strchr(at, '\n'));) {
        at++;
        Words job = parse_job(arena, &at);
        add_job(arena, &job, input, is_first, found);
        is_first &= !job.count;
    }
    return true;
}

static void redirect(Arena *arena, Invocation *invocation, const char *folder) {
    VEC_PUSH(arena, &invocation->words, "-o");
    VEC_PUSH(arena, &invocation->words, arena_printf(arena, "%s/output", folder));
}

const Driver clang_driver = {
    find_compilations, redirect, {"-emit-llvm-bc", "-disable-llvm-passes"}, "--version"};
