#include "workflows/lit/syntax.h"

#include "workflows/filecheck/scan.h"

#include <unistd.h>

typedef struct {
    Arena *arena;
    Str rest;
    const char *problem;
} Parser;

typedef struct {
    Text text, glob;
    bool has_wildcard;
} Spelling;

static bool refuse(Parser *p, const char *problem) {
    if (!p->problem) p->problem = problem;
    return false;
}

static bool take(Parser *p, const char *word) {
    scan_blanks(&p->rest);
    return scan_take(&p->rest, word);
}

static void add_quoted(Spelling *word, Str part) {
    text_add(&word->text, part);
    for (size_t i = 0; i < part.size; i++) {
        if (scan_is_one_of(part.data[i], "*?[\\")) text_add_char(&word->glob, '\\');
        text_add_char(&word->glob, part.data[i]);
    }
}

/* One character, or a whole path. */
static Str take_unit(Parser *p) {
    Str unit = scan_cut(&p->rest, 1);
    if (unit.data[0] != VERBATIM_START) return unit;
    const char end[] = {VERBATIM_END, '\0'};
    unit = scan_until(&p->rest, end);
    scan_take(&p->rest, end);
    return unit;
}

/* In double quotes, a backslash escapes only itself and the quote. */
static bool read_quoted(Parser *p, char quote, Spelling *word) {
    while (p->rest.size && p->rest.data[0] != quote) {
        if (quote == '"' && scan_is_one_of(scan_at(p->rest, 1), "\"\\")) scan_take(&p->rest, "\\");
        add_quoted(word, take_unit(p));
    }
    return scan_take(&p->rest, quote == '"' ? "\"" : "'") || refuse(p, "a quote is not closed");
}

static bool at_word(const Parser *p) { return p->rest.size && !scan_is_one_of(p->rest.data[0], " \t|&;<>"); }

static bool read_word(Parser *p, ShellWord *result) {
    Spelling word = {.text.arena = p->arena, .glob.arena = p->arena};
    while (at_word(p)) {
        char next = p->rest.data[0];
        if (scan_is_one_of(next, "'\"")) {
            if (!read_quoted(p, scan_cut(&p->rest, 1).data[0], &word)) return false;
        } else if (scan_is_one_of(next, "*?")) {
            word.has_wildcard = true;
            text_add_char(&word.glob, next);
            text_add(&word.text, scan_cut(&p->rest, 1));
        } else {
            if (p->rest.size > 1) scan_take(&p->rest, "\\");
            add_quoted(&word, take_unit(p));
        }
    }
    *result = (ShellWord){text_str(&word.text).data, word.has_wildcard ? word.glob.data : NULL};
    return true;
}

static bool at_redirection(const Parser *p) {
    char next = scan_at(p->rest, 0);
    return scan_is_one_of(scan_at(p->rest, scan_is_digit(next)), "<>") || str_starts_with(p->rest, STR("&>"));
}

/* redirection = [digit] ("<" | ">" | ">>") word | [digit] ">&" digit | ("&>" | "&>>" | ">&") word */
static bool read_redirection(Parser *p, ShellCommand *command) {
    int named = scan_is_digit(p->rest.data[0]) ? scan_cut(&p->rest, 1).data[0] - '0' : -1;
    bool takes_both = scan_take(&p->rest, "&"), reads = scan_cut(&p->rest, 1).data[0] == '<';
    ShellRedirection redirection = {.kind = reads                      ? REDIRECT_READ
                                            : scan_take(&p->rest, ">") ? REDIRECT_APPEND
                                                                       : REDIRECT_WRITE,
                                    .descriptor = named >= 0 ? named
                                                  : reads    ? STDIN_FILENO
                                                             : STDOUT_FILENO};
    bool copies = scan_take(&p->rest, "&");
    scan_blanks(&p->rest);
    if (!at_word(p)) return refuse(p, "a redirection names no file");
    if (!read_word(p, &redirection.path)) return false;
    const char *target = redirection.path.text;
    if (copies && scan_is_digit(target[0]) && !target[1]) {
        redirection.kind = REDIRECT_COPY;
        redirection.copied = target[0] - '0';
    } else if (copies && (reads || named >= 0)) {
        return refuse(p, "expected a descriptor after '&', as in 2>&1");
    } else {
        takes_both |= copies;
    }
    if (redirection.descriptor > STDERR_FILENO || redirection.copied > STDERR_FILENO)
        return refuse(p, "only the descriptors 0, 1 and 2 can be redirected");
    VEC_PUSH(p->arena, &command->redirections, redirection);
    if (takes_both)
        VEC_PUSH(p->arena, &command->redirections,
                 (ShellRedirection){REDIRECT_COPY, STDERR_FILENO, .copied = STDOUT_FILENO});
    return true;
}

/* Takes the first word if it is `text`, unless that would leave none. */
static bool drop_word(ShellCommand *command, const char *text) {
    if (command->words.count < 2 || strcmp(command->words.items[0].text, text) != 0) return false;
    command->words.items++;
    command->words.count--;
    return true;
}

/* Takes the arguments of `env` off the front. With no command after them, the real env prints. */
static void read_settings(Parser *p, ShellCommand *command) {
    for (;;) {
        bool unsets = drop_word(command, "-u");
        const char *word = command->words.items[0].text;
        bool clears = !unsets && strcmp(word, "-i") == 0;
        if (!unsets && !clears && !strchr(word, '=')) return;
        VEC_PUSH(p->arena, &command->environment, clears ? "" : word);
        if (!drop_word(command, word)) command->words.items[0] = (ShellWord){.text = "env"};
    }
}

/* command = {"not" ["--crash"] | "!" | "env" {setting}} word {word}, with redirections anywhere */
static bool read_command(Parser *p, ShellCommand *command) {
    for (scan_blanks(&p->rest); at_word(p) || at_redirection(p); scan_blanks(&p->rest)) {
        ShellWord word = {.text = ""};
        if (at_redirection(p)) {
            if (!read_redirection(p, command)) return false;
            continue;
        }
        if (!read_word(p, &word)) return false;
        VEC_PUSH(p->arena, &command->words, word);
    }
    if (!command->words.count) return refuse(p, "a command is missing");
    for (;;) {
        if (drop_word(command, "not") || drop_word(command, "!"))
            VEC_PUSH(p->arena, &command->negations, drop_word(command, "--crash") ? NOT_CRASHES : NOT_FAILS);
        else if (drop_word(command, "env"))
            read_settings(p, command);
        else
            return strcmp(command->words.items[0].text, "not") != 0 || refuse(p, "'not' needs a command");
    }
}

/* line = [pipeline {("&&" | "||" | ";") pipeline} [";"]], pipeline = command {"|" command} */
const char *shell_parse(Arena *arena, Str text, ShellLine *line) {
    Parser p = {.arena = arena, .rest = scan_trim(text)};
    for (ShellPipeline pipeline = {0}; p.rest.size || pipeline.when != RUNS_ALWAYS;) {
        do {
            ShellCommand command = {0};
            if (!read_command(&p, &command)) return p.problem;
            VEC_PUSH(arena, &pipeline.commands, command);
        } while (!str_starts_with(p.rest, STR("||")) && take(&p, "|"));
        VEC_PUSH(arena, line, pipeline);
        pipeline = (ShellPipeline){.when = take(&p, "&&")   ? RUNS_AFTER_SUCCESS
                                           : take(&p, "||") ? RUNS_AFTER_FAILURE
                                                            : RUNS_ALWAYS};
        if (pipeline.when == RUNS_ALWAYS && p.rest.size && !take(&p, ";"))
            return "a command cannot run in the background";
    }
    return NULL;
}

const char *shell_show(Arena *arena, Str text) {
    Text shown = {.arena = arena};
    text = scan_trim(text);
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != VERBATIM_START && text.data[i] != VERBATIM_END)
            text_add_char(&shown, text.data[i]);
    return text_str(&shown).data;
}
