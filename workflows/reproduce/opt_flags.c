#include "workflows/reproduce/opt_flags.h"

#include "ir/printer.h"

#include <ctype.h>

static const char passes_flag[] = "-passes=";

const char *shell_word(Arena *arena, const char *word) {
    bool is_plain = word[0];
    for (const char *at = word; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("-_=+,./:@", *at);
    if (is_plain) return word;
    Text text = {.arena = arena};
    put(&text, "'");
    for (const char *at = word; *at; at++)
        if (*at == '\'')
            put(&text, "'\\''");
        else
            text_printf(&text, "%c", (unsigned char)*at < ' ' ? ' ' : *at);
    put(&text, "'");
    return text.data;
}

const char *shell_line(Arena *arena, const Words *words) {
    Text line = {.arena = arena};
    FOR_EACH (word, words) text_printf(&line, "%s%s", line.size ? " " : "", shell_word(arena, *word));
    return text_str(&line).data;
}

static const char *one_dash(const char *flag) { return flag + (flag[0] == '-' && flag[1] == '-'); }
static bool flag_starts_with(const char *flag, const char *prefix) {
    return str_starts_with(str_of(one_dash(flag)), str_of(prefix));
}

static bool chooses_passes(const char *flag) {
    return flag_starts_with(flag, passes_flag) || flag_starts_with(flag, "-p=") ||
           (flag_starts_with(flag, "-O") && strlen(one_dash(flag)) == strlen("-O2"));
}

static bool is_about_output(const char *flag) {
    static const char *const names[] = {"-S",
                                        "-o",
                                        "-o=*",
                                        "-print*",
                                        "-filter-*",
                                        "-debug*",
                                        "-stats*",
                                        "-time-passes*",
                                        "-disable-output*",
                                        "-ir-dump-dir*",
                                        "-pass-remarks*",
                                        NULL};
    return flag[0] != '-' || !flag[1] || name_is_among(str_of(one_dash(flag)), names);
}

static size_t name_size(const char *text) { return strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-"); }

/* The pass with the parameters that the user's pipeline gave it, or NULL if that does not name it. */
static const char *as_given(Arena *arena, const Job *job, const Words *flags) {
    FOR_EACH (flag, flags) {
        if (!flag_starts_with(*flag, passes_flag)) continue;
        for (const char *at = strchr(*flag, '=') + 1; *at; at += name_size(at) ? name_size(at) : 1) {
            size_t size = name_size(at);
            if (!str_equal((Str){at, size}, str_of(job->pass)) || at[size] != '<') continue;
            return str_copy(arena, (Str){at, strcspn(at, ">") + (strchr(at, '>') != NULL)}).data;
        }
    }
    return NULL;
}

/* NULL if the step has no name that opt knows. */
static const char *pipeline_of(Arena *arena, const Job *job, const Words *flags) {
    static const struct {
        const char *pass, *pipeline;
    } irregular[] = {{"codegenprepare", "require<profile-summary>,function(codegenprepare)"},
                     {"select-optimize", "require<profile-summary>,function(select-optimize)"},
                     {"instcombine", "instcombine<no-verify-fixpoint>"}};
    if (!job->pass || job->pass[name_size(job->pass)] || strcmp(job->pass, "parse") == 0) return NULL;
    const char *given = as_given(arena, job, flags);
    for (size_t i = 0; !given && i < COUNT_OF(irregular); i++)
        if (strcmp(job->pass, irregular[i].pass) == 0) return irregular[i].pipeline;
    return given ? given : job->pass;
}

Words flags_for_pass(Arena *arena, const Job *job, bool *is_guessed) {
    const Words *flags = job->opt_flags ? job->opt_flags : &(Words){0};
    const char *pipeline = pipeline_of(arena, job, flags);
    Words chosen = {0};
    *is_guessed = !pipeline;
    FOR_EACH (flag, flags) {
        if (is_about_output(*flag) || (pipeline && chooses_passes(*flag))) continue;
        *is_guessed &= !chooses_passes(*flag);
        VEC_PUSH(arena, &chosen, str_copy(arena, str_of(*flag)).data);
    }
    if (pipeline || *is_guessed)
        VEC_PUSH(arena, &chosen,
                 arena_printf(arena, "%s%s", passes_flag, pipeline ? pipeline : "default<O2>"));
    return chosen;
}
