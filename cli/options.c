#include "cli/compile_flags.h"
#include "cli/options_table.h"
#include "workflows/filecheck/filecheck.h"
#include "workflows/suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    DEFAULT_WORK_OF_CC = 100,
    DEFAULT_PASS_WORK_OF_COMPILE = 200,
    WORK_OF_A_SECOND_OF_GRACE = 100, /* beside a budget of work, the clock is only a backstop */
};

/* A word such as --name=value, -name, -j4 or -o, taken apart. */
typedef struct {
    const char *word;
    Str name;
    const char *value; /* or NULL */
    bool has_two_dashes;
} Typed;

static Typed take_apart(CommandBit command, const char *word) {
    Typed typed = {.word = word, .has_two_dashes = word[1] == '-'};
    const char *name = word + 1 + typed.has_two_dashes, *end = strchrnul(name, '=');
    if (!typed.has_two_dashes && name[0] == 'j' && isdigit((unsigned char)name[1])) end = name + 1;
    /* Other commands hand LLVM flags such as -opaque-pointers. */
    if (command == FOR_COMPILE && !typed.has_two_dashes && name[0] == 'o') end = name + 1;
    typed.name = (Str){name, (size_t)(end - name)};
    if (*end) typed.value = end + (*end == '=');
    return typed;
}

static const Option *find_option(CommandBit command, const Typed *typed) {
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        if (!(option->commands & command)) continue;
        if (str_equal(typed->name, str_of(option->name)) && (typed->has_two_dashes || option->takes_one_dash))
            return option;
        if (typed->name.size == 1 && typed->name.data[0] == option->letter) return option;
    }
    return NULL;
}

static bool is_for_a_compiler(const Typed *typed) {
    static const char *const with_two_dashes[] = {"std", "sysroot", "param", NULL};
    return !typed->has_two_dashes || name_is_among(typed->name, with_two_dashes);
}

static bool handle_unknown(Arena *arena, CommandBit command, const Typed *typed, Options *options,
                           Diag *diag) {
    Suggestion suggestion = {.word = typed->name};
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (option->commands & command && !(option->is_llvms_too && options->with))
            suggestion_consider(&suggestion, option->name);
    /* Flags of opt that resemble ours can be given with one dash, as can -stats, which both have. */
    bool is_ours = suggestion.best && !suggestion.distance && !str_equal(typed->name, STR("stats"));
    if (command == FOR_OPT && (!suggestion.best || (!typed->has_two_dashes && !is_ours))) {
        VEC_PUSH(arena, &options->forwarded, typed->word);
        return true;
    }
    if (command == FOR_COMPILE && is_for_a_compiler(typed) && (!suggestion.best || suggestion.distance)) {
        VEC_PUSH(arena, &options->compiler_flags, typed->word);
        return true;
    }
    int shown = (int)(typed->name.data + typed->name.size - typed->word);
    if (!suggestion.best)
        return diag_fail(diag, "this command has no flag '%.*s'; see --help", shown, typed->word);
    return diag_fail(diag, "unknown flag '%.*s'; did you mean '--%s'?", shown, typed->word, suggestion.best);
}

static bool is_flag(const char *word) {
    bool is_number = word[0] == '-' && (isdigit((unsigned char)word[1]) || word[1] == '.' ||
                                        strcmp(word, "-inf") == 0 || strcmp(word, "-nan") == 0);
    return word[0] == '-' && word[1] && !is_number;
}

static bool names_a_stock_opt(char *const *words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--with") == 0 || str_starts_with(str_of(*words), STR("--with="))) return true;
    return false;
}

static void settle_limits(CommandBit command, Options *options) {
    CheckOptions *limits = &options->settings.options;
    bool has_none = !limits->work && limits->timeout == 0;
    if (command == FOR_CC && has_none) limits->work = DEFAULT_WORK_OF_CC;
    /* A change that is undone costs only speed, and with a budget of work the same ones are undone each time.
     */
    if (command == FOR_COMPILE && has_none && options->settings.on_unproved == ON_UNPROVED_UNDO)
        options->pass_work = DEFAULT_PASS_WORK_OF_COMPILE;
    if (limits->timeout == 0)
        limits->timeout = DEFAULT_TIMEOUT_SECONDS + (double)limits->work / WORK_OF_A_SECOND_OF_GRACE;
}

bool options_parse(Arena *arena, CommandBit command, char *const *words, Options *options, Diag *diag) {
    *options = (Options){.max_steps = DEFAULT_MAX_STEPS};
    options->settings =
        (CheckSettings){.solver_megabytes = DEFAULT_SOLVER_MEGABYTES,
                        .worker_megabytes = DEFAULT_WORKER_MEGABYTES,
                        .forgives_known_kinds = command & FORGIVING_COMMANDS,
                        .on_unproved = command == FOR_COMPILE ? ON_UNPROVED_UNDO : ON_UNPROVED_KEEP,
                        .shows_progress = !(command & (FOR_CC | FOR_COMPILE)),
                        .is_part_of_a_build = command & (FOR_CC | FOR_COMPILE),
                        .version = LOCKSTEP_VERSION,
                        .requirement = command & (FOR_CHECK | FOR_REPORT) ? REQUIRE_PROOF : REQUIRE_NONE};
    if (command == FOR_OPT && names_a_stock_opt(words)) options->with = "";
    for (bool has_flags = command != FOR_FILECHECK; *words; words++) {
        if (has_flags && strcmp(*words, "--") == 0) {
            has_flags = false;
            continue;
        }
        if (!has_flags || !is_flag(*words)) {
            VEC_PUSH(arena, &options->operands, *words);
            has_flags &= command != FOR_CC;
            continue;
        }
        Typed typed = take_apart(command, *words);
        const Option *option = find_option(command, &typed);
        if (!option || (option->is_llvms_too && options->with)) {
            if (!handle_unknown(arena, command, &typed, options, diag)) return false;
            if (command != FOR_COMPILE || !compiler_flag_takes_next_word(*words)) continue;
            if (!*++words) return diag_fail(diag, "%s needs a value", typed.word);
            VEC_PUSH(arena, &options->compiler_flags, *words);
            continue;
        }
        const char *spelling =
            arena_printf(arena, "%s%.*s", typed.has_two_dashes ? "--" : "-", STR_ARG(typed.name));
        Use use = {arena, options, option, spelling, typed.value, diag};
        if (option->placeholder && !use.value && words[1] && !is_flag(words[1])) use.value = *++words;
        if (option->placeholder && !(use.value && (use.value[0] || option->may_be_empty)))
            return diag_fail(diag, "%s needs a value: --%s=%s", spelling, option->name, option->placeholder);
        if (!option->placeholder && use.value)
            return diag_fail(diag, "%s takes no value, not '%s'", spelling, use.value);
        if (!option->apply(&use)) return false;
    }
    settle_limits(command, options);
    return true;
}

FlagHelps options_flag_helps(Arena *arena, CommandBit command) {
    if (command == FOR_FILECHECK) return filecheck_flag_helps(arena);
    FlagHelps helps = {0};
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (option->commands & command && option->help)
            VEC_PUSH(arena, &helps,
                     (FlagHelp){option->name, option->letter, option->placeholder, option->help});
    return helps;
}

void options_choose_color(Options *options, FILE *stream) {
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool is_welcome = !(no_color && no_color[0]) && !(terminal && strcmp(terminal, "dumb") == 0);
    options->settings.format.has_color =
        options->color == COLOR_ALWAYS ||
        (options->color == COLOR_AUTO && is_welcome && isatty(fileno(stream)));
}
