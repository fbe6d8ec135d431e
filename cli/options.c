#include "cli/options.h"

#include "workflows/suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    DEFAULT_TIMEOUT_SECONDS = 10,
    DEFAULT_SOLVER_MEGABYTES = 1024,
    MAX_SECONDS = 1000000,
    MAX_UNROLL = 65536,
    MAX_WORKERS = 512,
    HELP_COLUMN = 32,
    FOR_CHECKING = FOR_CHECK | FOR_OPT | FOR_CC | FOR_TEST | FOR_REPORT,
    FOR_PROVING = FOR_CHECKING | FOR_REDUCE,
    FOR_ALL = FOR_PROVING | FOR_RUN | FOR_VERIFY | FOR_SUMMARY,
};

#define RUNG_NAMES "identical,pace,rewriter,samples,bdd,sat,sweep,z3,induction"

typedef struct Option Option;

/* One flag as it was typed. */
typedef struct {
    Arena *arena;
    Options *options;
    const Option *option;
    const char *spelling, *value;
    Diag *diag;
} Use;

struct Option {
    const char *name;
    const char *placeholder; /* NULL if it takes no value */
    uint64_t commands;       /* a set of CommandBit */
    bool (*apply)(const Use *use);
    size_t field;     /* the offset in Options */
    const char *help; /* NULL to keep it out of the help */
    uint32_t least, most;
    char letter;
    bool takes_one_dash; /* as it does in the LLVM tool that it comes from */
    bool is_llvms_too;   /* with --with, it goes to that opt */
};

static void *field_of(const Use *use) { return (char *)use->options + use->option->field; }

static bool refuse(const Use *use, const char *wanted) {
    return diag_fail(use->diag, "%s takes %s, not '%s'", use->spelling, wanted, use->value);
}

static bool set_switch(const Use *use) { return *(bool *)field_of(use) = true; }

static bool clear_switch(const Use *use) {
    *(bool *)field_of(use) = false;
    return true;
}

static bool set_text(const Use *use) {
    *(const char **)field_of(use) = use->value;
    return true;
}

static bool read_count(const Use *use, uint32_t *count) {
    const Option *option = use->option;
    char *end;
    unsigned long long number = strtoull(use->value, &end, 10);
    *count = (uint32_t)number;
    return (isdigit((unsigned char)use->value[0]) && !*end && number >= option->least &&
            number <= option->most) ||
           refuse(use, arena_printf(use->arena, "a whole number from %u to %u", option->least, option->most));
}

static bool set_count(const Use *use) { return read_count(use, field_of(use)); }

static bool set_both_unrolls(const Use *use) {
    CheckOptions *options = &use->options->settings.options;
    if (!read_count(use, &options->source_unroll)) return false;
    options->target_unroll = options->source_unroll;
    return true;
}

static bool set_seconds(const Use *use) {
    char *end;
    double seconds = *(double *)field_of(use) = strtod(use->value, &end);
    bool is_decimal = !*end && !use->value[strspn(use->value, "0123456789.e-")];
    return (is_decimal && seconds > 0 && seconds <= MAX_SECONDS) ||
           refuse(use, arena_printf(use->arena, "a number of seconds above 0 and up to %d", MAX_SECONDS));
}

static bool set_milliseconds(const Use *use) {
    uint32_t milliseconds;
    if (!read_count(use, &milliseconds)) return false;
    *(double *)field_of(use) = milliseconds / 1e3;
    return true;
}

static Words split(Arena *arena, const char *text, const char *separator) {
    Words parts = {0};
    for (;; text++) {
        size_t size = strcspn(text, separator);
        VEC_PUSH(arena, &parts, str_copy(arena, (Str){text, size}).data);
        text += size;
        if (!*text) return parts;
    }
}

/* The placeholder lists the choices in the order of their enum. */
static bool set_choice(const Use *use) {
    Words choices = split(use->arena, use->option->placeholder, "|");
    for (unsigned i = 0; i < choices.count; i++) {
        if (strcmp(choices.items[i], use->value) != 0) continue;
        *(unsigned *)field_of(use) = i;
        return true;
    }
    return refuse(use, use->option->placeholder);
}

static bool add_names(const Use *use) {
    Words names = split(use->arena, use->value, ","), *all = field_of(use);
    FOR_EACH (name, &names) VEC_PUSH(use->arena, all, *name);
    return true;
}

static bool add_word(const Use *use) {
    Words *all = field_of(use);
    VEC_PUSH(use->arena, all, use->value);
    return true;
}

static bool skip_rungs(const Use *use) {
    Words names = split(use->arena, use->value, ",");
    FOR_EACH (name, &names) {
        Rung rung = RUNG_IDENTICAL;
        while (rung < RUNG_COUNT && strcmp(rung_name(rung), *name) != 0) rung++;
        if (rung == RUNG_COUNT) return refuse(use, "any of " RUNG_NAMES);
        use->options->settings.options.rung_is_off[rung] = true;
    }
    return true;
}

static bool forward(const Use *use) {
    const char *word = arena_printf(use->arena, "-%s=%s", use->option->name, use->value);
    VEC_PUSH(use->arena, &use->options->forwarded, word);
    return true;
}

static bool ignore(const Use *use) { return use != NULL; }

#define AT(member) .field = offsetof(Options, member)
#define LLVM_STYLE .takes_one_dash = true

/* clang-format off */
static const Option table[] = {
    {"with", "PROGRAM", FOR_OPT, set_text, AT(with), "run this LLVM opt, such as opt-22, in place of lockstep's passes"},
    {"with", "PROGRAM", FOR_TEST, set_text, AT(with), "what opt means in RUN lines, such as opt-22; llc is found beside it"},
    {"with", "PROGRAM", FOR_REPORT, set_text, AT(with), "rerun the report's passes with this LLVM opt, such as opt-22"},
    {"with", "PROGRAM", FOR_REDUCE, set_text, AT(with), "shrink the input on which this LLVM opt miscompiles"},
    {"passes", "PIPELINE", FOR_REPORT | FOR_REDUCE, forward, .help = "the passes to run, in opt's syntax", LLVM_STYLE},
    {"mtriple", "TRIPLE", FOR_REPORT | FOR_REDUCE, forward, .help = "the target, for those passes", LLVM_STYLE},
    {"format", "text|markdown", FOR_REPORT, set_choice, AT(reply_format), "markdown: a reply that is ready to paste"},
    {"output", "FILE", FOR_REDUCE, set_text, AT(output), "write the small pair here, not to standard output", .letter = 'o'},
    {"max-time", "SECONDS", FOR_REDUCE, set_seconds, AT(search_seconds), "stop with the smallest pair so far (default 120)"},
    {"filter", "REGEX", FOR_TEST, set_text, AT(test_filter), "run only the tests whose paths match"},
    {"feature", "NAME,...", FOR_TEST, add_names, AT(features), "count these as present, for REQUIRES, UNSUPPORTED and XFAIL"},
    {"substitute", "NAME=TEXT", FOR_TEST, add_word, AT(parameters), "replace %NAME in RUN lines"},
    {"run-timeout", "SECONDS", FOR_TEST, set_seconds, AT(run_timeout), "for one RUN line (default 60)"},
    {"verbose", NULL, FOR_TEST | FOR_CC, set_switch, AT(is_verbose), "show every verdict", .letter = 'v'},
    {"reproducer", "DIR", FOR_CHECKING, set_text, AT(settings.reproducer_folder), "write the pair, a lit test and a driver for each miscompile"},
    {"fail-on-known", NULL, FOR_CC, clear_switch, AT(settings.forgives_known_kinds), "also fail on the kinds that LLVM commits knowingly"},
    {"allow-known", NULL, FOR_CHECKING & ~FOR_CC, set_switch, AT(settings.forgives_known_kinds), "do not fail on the kinds that LLVM commits knowingly"},
    {"work", "N", FOR_CC, set_count, AT(settings.options.work), "the budget for one function and step (default 1)", 1, 1000},
    {"cache-dir", "DIR", FOR_CHECKING, set_text, AT(settings.cache_folder), "where verdicts are stored (default ~/.cache/lockstep)"},
    {"passes", "PIPELINE", FOR_OPT, forward, .help = "the passes, in opt's syntax; or -O1, -O2; or list", LLVM_STYLE},
    {"output", "FILE", FOR_OPT, set_text, AT(output), "write the result as text, only on exit 0", .letter = 'o'},
    {"save-steps", "DIR", FOR_OPT, set_text, AT(steps_folder), "write the module after step N to DIR/step-N.ll"},
    {"on-invalid", "stop|undo", FOR_OPT, set_choice, AT(settings.on_invalid), "undo: keep the function as it was before the pass, and go on"},
    {"on-unproved", "keep|undo", FOR_OPT, set_choice, AT(settings.on_unproved), "the same, for a step that is bounded or unknown"},
    {"save-pair", "DIR", FOR_OPT, set_text, AT(pair_folder), "where a miscompiled pair goes (default: under TMPDIR)"},
    {"inject", "FAULT,...", FOR_OPT, add_names, AT(faults), "make a pass repeat a known mistake; list describes them"},
    {"no-validate", NULL, FOR_OPT, set_switch, AT(skips_checks), "run the passes without the checker"},
    {"print-changed", NULL, FOR_OPT, set_switch, AT(prints_changes), "show each function that a step changed, on standard error", LLVM_STYLE, .is_llvms_too = true},
    {"time-passes", NULL, FOR_OPT, set_switch, AT(times_passes), "show the time that each pass and its checks took", LLVM_STYLE, .is_llvms_too = true},
    {"mtriple", "TRIPLE", FOR_OPT, forward, LLVM_STYLE},
    {"mcpu", "CPU", FOR_OPT, forward, LLVM_STYLE},
    {"mattr", "FEATURES", FOR_OPT, forward, LLVM_STYLE},
    {"data-layout", "LAYOUT", FOR_OPT, forward, LLVM_STYLE},
    {"disable-output", NULL, FOR_OPT, ignore, .letter = 'S', LLVM_STYLE},
    {"fn", "NAME", FOR_RUN, set_text, AT(function), "the function; not needed if only one is defined"},
    {"trace", NULL, FOR_RUN, set_switch, AT(traces), "show every step with its value"},
    {"max-steps", "N", FOR_RUN, set_count, AT(max_steps), "give up after N instructions (default 10000000)", 1, UINT32_MAX},
    {"print", NULL, FOR_VERIFY, set_switch, AT(prints_module), "write the module back, in LLVM 22's syntax"},
    {"func", "NAME,...", FOR_PROVING, add_names, AT(pairing.only), "check only these functions", LLVM_STYLE},
    {"src-fn", "NAME", FOR_CHECK | FOR_REDUCE, set_text, AT(pairing.source_name), "the source function (default src)", LLVM_STYLE},
    {"tgt-fn", "NAME", FOR_CHECK | FOR_REDUCE, set_text, AT(pairing.target_name), "the target function (default tgt)", LLVM_STYLE},
    {"bidirectional", NULL, FOR_CHECK, set_switch, AT(pairing.is_bidirectional), "also check that the source refines the target", LLVM_STYLE},
    {"intraprocedural", NULL, FOR_CHECK | FOR_REDUCE, set_switch, AT(pairing.is_intraprocedural), "with two files: no change relied on the rest of the module"},
    {"require", "proof|bounded|none", FOR_CHECKING, set_choice, AT(settings.requirement), "the weakest verdict that still exits 0"},
    {"timeout", "SECONDS", FOR_PROVING, set_seconds, AT(settings.options.timeout), "for one function and step (default 10)"},
    {"smt-to", "MILLISECONDS", FOR_PROVING, set_milliseconds, AT(settings.options.timeout), "the same, as Alive2 spells it", 1, MAX_SECONDS * 1000, LLVM_STYLE},
    {"unroll", "N", FOR_PROVING, set_both_unrolls, .help = "how far to search a loop that cannot be proved", .most = MAX_UNROLL},
    {"src-unroll", "N", FOR_PROVING, set_count, AT(settings.options.source_unroll), "the same, for the source alone", 0, MAX_UNROLL, LLVM_STYLE},
    {"tgt-unroll", "N", FOR_PROVING, set_count, AT(settings.options.target_unroll), "the same, for the target alone", 0, MAX_UNROLL, LLVM_STYLE},
    {"disable-undef-input", NULL, FOR_PROVING, set_switch, AT(settings.options.no_undef_inputs), "assume that no input is undef", LLVM_STYLE},
    {"disable-poison-input", NULL, FOR_PROVING, set_switch, AT(settings.options.no_poison_inputs), "assume that no input is poison", LLVM_STYLE},
    {"jobs", "N", FOR_PROVING, set_count, AT(settings.workers), "workers (default: one for each core)", 1, MAX_WORKERS, .letter = 'j'},
    {"solver-memory", "MB", FOR_PROVING, set_count, AT(settings.solver_megabytes), "the limit for each solver (default 1024)", 1, 1 << 24},
    {"stats", NULL, FOR_CHECKING, set_switch, AT(settings.format.shows_stats), "show which rung decided, and the work done"},
    {"explain", NULL, FOR_CHECKING, set_switch, AT(settings.options.explains), "show the relation that proves each loop, or what it lacks"},
    {"skip-rung", "RUNG,...", FOR_PROVING, skip_rungs, .help = "turn off any of " RUNG_NAMES},
    {"dump-smt", "DIR", FOR_CHECKING, set_text, AT(settings.smt_folder), "write each Z3 query to a file in DIR"},
    {"json", NULL, FOR_ALL, set_switch, AT(settings.format.is_json), "JSON Lines on standard output, and nothing else there"},
    {"color", "auto|always|never", FOR_PROVING | FOR_RUN, set_choice, AT(color), "auto: only on a terminal, and not with NO_COLOR"},
    {"no-cache", NULL, FOR_CHECKING, set_switch, AT(skips_cache), "neither read nor write stored verdicts"},
    {"no-cache", NULL, FOR_ALL, ignore, .help = NULL},
    {"help", NULL, FOR_ALL, set_switch, AT(wants_help), "show this", .letter = 'h', LLVM_STYLE},
};
/* clang-format on */

/* A word such as --name=value, -name, -j4 or -o, taken apart. */
typedef struct {
    const char *word;
    Str name;
    const char *value; /* or NULL */
    bool has_two_dashes;
} Typed;

static Typed take_apart(const char *word) {
    Typed typed = {.word = word, .has_two_dashes = word[1] == '-'};
    const char *name = word + 1 + typed.has_two_dashes, *end = strchrnul(name, '=');
    if (!typed.has_two_dashes && name[0] == 'j' && isdigit((unsigned char)name[1])) end = name + 1;
    typed.name = (Str){name, (size_t)(end - name)};
    if (*end) typed.value = end + (*end == '=');
    return typed;
}

static const Option *find_option(CommandBit command, const Typed *typed) {
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!(option->commands & command)) continue;
        if (str_equal(typed->name, str_of(option->name)) && (typed->has_two_dashes || option->takes_one_dash))
            return option;
        if (typed->name.size == 1 && typed->name.data[0] == option->letter) return option;
    }
    return NULL;
}

static bool handle_unknown(Arena *arena, CommandBit command, const Typed *typed, Options *options,
                           Diag *diag) {
    Suggestion suggestion = {.word = typed->name};
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if (option->commands & command && !(option->is_llvms_too && options->with))
            suggestion_consider(&suggestion, option->name);
    /* Flags of opt that resemble ours can be given with one dash, as can -stats, which both have. */
    bool is_ours = suggestion.best && !suggestion.distance && !str_equal(typed->name, STR("stats"));
    if (command == FOR_OPT && (!suggestion.best || (!typed->has_two_dashes && !is_ours))) {
        VEC_PUSH(arena, &options->forwarded, typed->word);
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

bool options_parse(Arena *arena, CommandBit command, char *const *words, Options *options, Diag *diag) {
    *options = (Options){.max_steps = DEFAULT_MAX_STEPS};
    options->settings =
        (CheckSettings){.options.timeout = DEFAULT_TIMEOUT_SECONDS,
                        .solver_megabytes = DEFAULT_SOLVER_MEGABYTES,
                        .forgives_known_kinds = command == FOR_CC,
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
        Typed typed = take_apart(*words);
        const Option *option = find_option(command, &typed);
        if (!option || (option->is_llvms_too && options->with)) {
            if (!handle_unknown(arena, command, &typed, options, diag)) return false;
            continue;
        }
        const char *spelling =
            arena_printf(arena, "%s%.*s", typed.has_two_dashes ? "--" : "-", STR_ARG(typed.name));
        Use use = {arena, options, option, spelling, typed.value, diag};
        if (option->placeholder && !use.value && words[1] && !is_flag(words[1])) use.value = *++words;
        if (option->placeholder && !(use.value && (use.value[0] || option->apply == forward)))
            return diag_fail(diag, "%s needs a value: --%s=%s", spelling, option->name, option->placeholder);
        if (!option->placeholder && use.value) return refuse(&use, "no value");
        if (!option->apply(&use)) return false;
    }
    return true;
}

void options_describe(Text *out, CommandBit command) {
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!(option->commands & command) || !option->help) continue;
        size_t start = out->size;
        text_add(out, STR("  "));
        if (option->letter) text_printf(out, "-%c, ", option->letter);
        text_printf(out, "--%s", option->name);
        if (option->placeholder) text_printf(out, "=%s", option->placeholder);
        text_printf(out, "%*s%s\n", HELP_COLUMN - (int)(out->size - start), "", option->help);
    }
}

void options_choose_color(Options *options, FILE *stream) {
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool is_welcome = !(no_color && no_color[0]) && !(terminal && strcmp(terminal, "dumb") == 0);
    options->settings.format.has_color =
        options->color == COLOR_ALWAYS ||
        (options->color == COLOR_AUTO && is_welcome && isatty(fileno(stream)));
}
