#include "workflows/filecheck/filecheck.h"

#include "workflows/filecheck/scan.h"
#include "workflows/suggest.h"

#include <stdlib.h>

enum { DEFAULT_DUMP_CONTEXT = 5 };

typedef enum { SWITCH, IGNORED_SWITCH, PATH, WORD, LIST, DUMP, DUMP_FILTER, DUMP_CONTEXT } FlagKind;

typedef struct {
    const char *name;
    const char *placeholder; /* NULL for a switch */
    FlagKind kind;
    size_t field;
    const char *help; /* NULL to keep it out of the help */
} Flag;

#define AT(member) offsetof(FileCheckFlags, member)

/* clang-format off */
static const Flag table[] = {
    {"check-prefix", "PREFIX", WORD, AT(prefixes), "read the directives that start with this (default CHECK)"},
    {"check-prefixes", "PREFIX,...", LIST, AT(prefixes), "the same, for several"},
    {"comment-prefixes", "PREFIX,...", LIST, AT(comment_prefixes), "ignore what follows these on a line (default COM,RUN)"},
    {"allow-unused-prefixes", NULL, SWITCH, AT(allows_unused_prefixes), "a prefix may have no directive"},
    {"input-file", "FILE", PATH, AT(input_path), "the text to check (default: standard input)"},
    {"allow-empty", NULL, SWITCH, AT(allows_empty), "the input may be empty"},
    {"match-full-lines", NULL, SWITCH, AT(matches_full_lines), "a match must cover its line"},
    {"strict-whitespace", NULL, SWITCH, AT(keeps_blanks), "runs of spaces and tabs are not alike"},
    {"ignore-case", NULL, SWITCH, AT(ignores_case), "upper and lower case are alike"},
    {"implicit-check-not", "PATTERN", WORD, AT(implicit_nots), "a CHECK-NOT between all other directives"},
    {"enable-var-scope", NULL, SWITCH, AT(scopes_variables), "CHECK-LABEL clears the variables without a $"},
    {"allow-deprecated-dag-overlap", NULL, SWITCH, AT(allows_dag_overlap), "the matches of CHECK-DAG may overlap"},
    {"dump-input", "never|fail|always|help", DUMP, 0, "when to list the input (default fail)"},
    {"dump-input-filter", "all|annotation-full|annotation|error", DUMP_FILTER, 0, "all: list every line, not just those near an error"},
    {"dump-input-context", "N", DUMP_CONTEXT, 0, "how many lines are near (default 5)"},
    {"v", NULL, SWITCH, AT(is_verbose), "show each match"},
    {"vv", NULL, SWITCH, AT(is_verbose), NULL},
    {"color", NULL, IGNORED_SWITCH, 0, NULL},
    {"no-cache", NULL, IGNORED_SWITCH, 0, NULL},
    {"json", NULL, SWITCH, AT(is_json), "one JSON object on standard output"},
    {"version", NULL, SWITCH, AT(wants_version), NULL},
    {"h", NULL, SWITCH, AT(wants_help), NULL},
    {"help", NULL, SWITCH, AT(wants_help), "show this"},
};
/* clang-format on */

typedef struct {
    Arena *arena;
    FileCheckFlags *flags;
    Diag *diag;
    bool has_dump, has_context; /* of several, the one that shows most holds */
} Reader;

/* The place of `value` among the choices, which '|' parts; or -1. */
static int choice_of(const char *choices, const char *value) {
    Str rest = str_of(choices);
    for (int index = 0; rest.size; index++, scan_take(&rest, "|"))
        if (str_equal(scan_until(&rest, "|"), str_of(value))) return index;
    return -1;
}

static bool set_switch(const Flag *flag, const char *value, bool *field) {
    bool is_on = !value || choice_of("|1|true|True|TRUE", value) >= 0;
    if (flag->kind == SWITCH) *field = is_on;
    return is_on || choice_of("0|false|False|FALSE", value) >= 0;
}

static void add_list(Arena *arena, Words *words, Str list) {
    do VEC_PUSH(arena, words, str_copy(arena, scan_until(&list, ",")).data);
    while (scan_take(&list, ","));
}

static bool set_dump(Reader *reader, const Flag *flag, const char *value) {
    FileCheckFlags *flags = reader->flags;
    int choice = choice_of(flag->placeholder, value);
    if (flag->kind == DUMP_FILTER) flags->dumps_all |= choice == 0;
    if (flag->kind == DUMP && choice >= 0 && (!reader->has_dump || choice > (int)flags->dump))
        flags->dump = (InputDump)choice;
    reader->has_dump |= flag->kind == DUMP;
    return choice >= 0;
}

static bool set_context(Reader *reader, Str value) {
    unsigned long lines;
    if (!scan_count(&value, UINT32_MAX, &lines) || value.size) return false;
    if (!reader->has_context || lines > reader->flags->dump_context)
        reader->flags->dump_context = (uint32_t)lines;
    return reader->has_context = true;
}

static bool apply(Reader *reader, const Flag *flag, const char *value) {
    void *field = (char *)reader->flags + flag->field;
    if (!flag->placeholder) return set_switch(flag, value, field);
    if (!value) return false;
    if (flag->kind == DUMP || flag->kind == DUMP_FILTER) return set_dump(reader, flag, value);
    if (flag->kind == DUMP_CONTEXT) return set_context(reader, str_of(value));
    if (flag->kind == PATH) *(const char **)field = value;
    if (flag->kind == WORD) VEC_PUSH(reader->arena, (Words *)field, value);
    if (flag->kind == LIST) add_list(reader->arena, field, str_of(value));
    return true;
}

/* NULL after an error. */
static const Flag *find_flag(Str name, const char *word, Diag *diag) {
    Suggestion suggestion = {.word = name};
    for (const Flag *flag = table; flag < table + COUNT_OF(table); flag++) {
        if (str_equal(name, str_of(flag->name))) return flag;
        suggestion_consider(&suggestion, flag->name);
    }
    if (suggestion.best) diag_fail(diag, "unknown flag '%s'; did you mean '--%s'?", word, suggestion.best);
    diag_fail(diag, "filecheck has no flag '%s'; see lockstep filecheck --help", word);
    return NULL;
}

/* Moves `at` to the last word that it takes. */
static bool read_flag(Reader *reader, const Words *words, uint32_t *at) {
    const char *word = words->items[*at];
    Str rest = str_of(word + (word[1] == '-' ? 2 : 1));
    if (scan_take(&rest, "D")) {
        VEC_PUSH(reader->arena, &reader->flags->definitions, rest.data);
        return rest.size || diag_fail(reader->diag, "-D takes no space: -DNAME=VALUE");
    }
    const Flag *flag = find_flag(scan_until(&rest, "="), word, reader->diag);
    if (!flag) return false;
    const char *value = scan_take(&rest, "=") ? rest.data : NULL;
    if (!value && flag->placeholder && *at + 1 < words->count) value = words->items[++*at];
    return apply(reader, flag, value) || diag_fail(reader->diag, "--%s takes %s", flag->name,
                                                   flag->placeholder ? flag->placeholder : "true or false");
}

bool filecheck_read_flags(Arena *arena, const Words *words, FileCheckFlags *flags, Diag *diag) {
    *flags =
        (FileCheckFlags){.input_path = "-", .dump = DUMP_ON_FAILURE, .dump_context = DEFAULT_DUMP_CONTEXT};
    Reader reader = {.arena = arena, .flags = flags, .diag = diag};
    Words all = {0};
    const char *setting = getenv("FILECHECK_OPTS");
    for (Str rest = scan_trim(str_of(setting ? setting : "")); rest.size; scan_blanks(&rest))
        VEC_PUSH(arena, &all, str_copy(arena, scan_until(&rest, " \t")).data);
    FOR_EACH (word, words) VEC_PUSH(arena, &all, *word);
    bool has_flags = true;
    for (uint32_t i = 0; i < all.count; i++) {
        const char *word = all.items[i];
        if (has_flags && strcmp(word, "--") == 0) {
            has_flags = false;
        } else if (has_flags && word[0] == '-' && word[1]) {
            if (!read_flag(&reader, &all, &i)) return false;
        } else if (flags->check_path) {
            return diag_fail(diag, "filecheck takes one check file; give '%s' as --input-file=FILE", word);
        } else {
            flags->check_path = word;
        }
    }
    return true;
}

FlagHelps filecheck_flag_helps(Arena *arena) {
    FlagHelps helps = {0};
    VEC_PUSH(arena, &helps,
             (FlagHelp){NULL, 'D', "NAME=TEXT",
                        "define a string variable, or with #[FORMAT,]NAME=EXPRESSION a number"});
    for (const Flag *flag = table; flag < table + COUNT_OF(table); flag++) {
        FlagHelp help = {.placeholder = flag->placeholder, .help = flag->help};
        if (flag->name[1])
            help.name = flag->name;
        else
            help.letter = flag->name[0];
        if (flag->help) VEC_PUSH(arena, &helps, help);
    }
    return helps;
}
