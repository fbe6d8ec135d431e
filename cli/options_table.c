#include "cli/options_table.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    MAX_UNROLL = 65536,
    MAX_WORKERS = 512,
    MAX_MEGABYTES = 1 << 24,
    FOR_CHECKING = FOR_CHECK | FOR_OPT | FOR_COMPILE | FOR_CC | FOR_TEST | FOR_REPORT,
    FOR_OWN_PASSES = FOR_OPT | FOR_COMPILE,
    FOR_RESULTS = FOR_CHECKING | FOR_SUMMARY,
    FOR_PROVING = FOR_CHECKING | FOR_REDUCE,
    FOR_ALL = FOR_PROVING | FOR_RUN | FOR_VERIFY | FOR_SUMMARY,
};

#define RUNG_NAMES "identical,pace,rewriter,samples,bdd,sat,sweep,z3,induction"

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
const Option option_table[] = {
    {"target", "NAME", FOR_CHECK, set_text, AT(target), "the second file is assembly for this machine: x86-64, gfx900 or kaveri"},
    {"target", "NAME", FOR_COMPILE, set_text, AT(target), "the machine: x86-64, which is the default, gfx900 or kaveri"},
    {"output", "FILE", FOR_COMPILE, set_text, AT(output), "written only on exit 0 (default: IN's name, with .s or .o)", .letter = 'o'},
    {"object", NULL, FOR_COMPILE, set_switch, AT(wants_object), "write an object file, through the system's assembler", .letter = 'c'},
    {"assembly", NULL, FOR_COMPILE, set_switch, AT(wants_assembly), "write assembly, which is the default unless OUT ends in .o", .letter = 'S'},
    {"clang", "PROGRAM", FOR_COMPILE, set_text, AT(clang), "what reads C and C++ (default: the newest on PATH)"},
    {"with", "PROGRAM", FOR_OPT, set_text, AT(with), "run this LLVM opt, such as opt-22, in place of lockstep's passes"},
    {"with", "PROGRAM", FOR_TEST, set_text, AT(with), "what opt means in RUN lines, such as opt-22; llc is found beside it"},
    {"with", "PROGRAM", FOR_REPORT, set_text, AT(with), "rerun the report's passes with this LLVM opt, such as opt-22"},
    {"with", "PROGRAM", FOR_REDUCE, set_text, AT(with), "shrink the input on which this LLVM opt miscompiles"},
    {"passes", "PIPELINE", FOR_REPORT | FOR_REDUCE, forward, .help = "the passes to run, in opt's syntax", LLVM_STYLE, .may_be_empty = true},
    {"mtriple", "TRIPLE", FOR_REPORT | FOR_REDUCE, forward, .help = "the target, for those passes", LLVM_STYLE, .may_be_empty = true},
    {"format", "text|markdown", FOR_REPORT, set_choice, AT(reply_format), "markdown: a reply that is ready to paste"},
    {"output", "FILE", FOR_REDUCE, set_text, AT(output), "write the small pair here, not to standard output", .letter = 'o'},
    {"max-time", "SECONDS", FOR_REDUCE, set_seconds, AT(search_seconds), "stop with the smallest pair so far (default 120)"},
    {"filter", "REGEX", FOR_TEST, set_text, AT(test_filter), "run only the tests whose paths match"},
    {"feature", "NAME,...", FOR_TEST, add_names, AT(features), "count these as present, for REQUIRES, UNSUPPORTED and XFAIL"},
    {"substitute", "NAME=TEXT", FOR_TEST, add_word, AT(parameters), "replace %NAME in RUN lines"},
    {"run-timeout", "SECONDS", FOR_TEST, set_seconds, AT(run_timeout), "for one RUN line (default 60)"},
    {"verbose", NULL, FOR_TEST | FOR_CC | FOR_COMPILE | FOR_SUMMARY, set_switch, AT(is_verbose), "show every verdict", .letter = 'v'},
    {"reproducer", "DIR", FOR_CHECKING, set_text, AT(settings.reproducer_folder), "write the pair, a lit test and a driver for each miscompile"},
    {"work", "N", FOR_PROVING, set_count, AT(settings.options.work), "a budget that ignores the machine's load: about N ms", 1, MAX_SECONDS},
    {"dump-limit", "MB", FOR_CC, set_count, AT(dump_megabytes), "how much IR one compilation may print (default 4096)", 1, 1 << 30},
    {"save-steps", "DIR", FOR_CC, set_text, AT(steps_folder), "write the module after step N to DIR/SOURCE/step-N.ll"},
    {"cache-dir", "DIR", FOR_CHECKING, set_text, AT(settings.cache_folder), "where verdicts are stored (default ~/.cache/lockstep)"},
    {"passes", "PIPELINE", FOR_OWN_PASSES, forward, .help = "the passes, in opt's syntax; or -O1, -O2; or list", LLVM_STYLE, .may_be_empty = true},
    {"output", "FILE", FOR_OPT, set_text, AT(output), "write the result as text, only on exit 0", .letter = 'o'},
    {"save-steps", "DIR", FOR_OPT, set_text, AT(steps_folder), "write the module after step N to DIR/step-N.ll"},
    {"save-steps", "DIR", FOR_COMPILE, set_text, AT(steps_folder), "write DIR/step-N.ll, and final.ll and final.s for check"},
    {"on-invalid", "stop|undo", FOR_OWN_PASSES, set_choice, AT(settings.on_invalid), "undo: keep the function as it was before the pass, and go on"},
    {"on-unproved", "keep|undo", FOR_OWN_PASSES, set_choice, AT(settings.on_unproved), "the same, for a step that is bounded or unknown"},
    {"save-pair", "DIR", FOR_OWN_PASSES, set_text, AT(pair_folder), "where a miscompiled pair goes (default: under TMPDIR)"},
    {"inject", "FAULT,...", FOR_OPT, add_names, AT(faults), "make a pass repeat a known mistake; list describes them"},
    {"inject", "FAULT,...", FOR_COMPILE, add_names, AT(faults), "make a pass or the generator repeat a known mistake; or list"},
    {"no-validate", NULL, FOR_OWN_PASSES, set_switch, AT(skips_checks), "run the passes without the checker"},
    {"print-changed", NULL, FOR_OWN_PASSES, set_switch, AT(prints_changes), "show each function that a step changed, on standard error", LLVM_STYLE, .is_llvms_too = true},
    {"time-passes", NULL, FOR_OWN_PASSES, set_switch, AT(times_passes), "show the time that each pass and its checks took", LLVM_STYLE, .is_llvms_too = true},
    {"mtriple", "TRIPLE", FOR_OWN_PASSES, forward, LLVM_STYLE, .may_be_empty = true},
    {"mcpu", "CPU", FOR_OPT, forward, LLVM_STYLE, .may_be_empty = true},
    {"mattr", "FEATURES", FOR_OPT, forward, LLVM_STYLE, .may_be_empty = true},
    {"data-layout", "LAYOUT", FOR_OPT, forward, LLVM_STYLE, .may_be_empty = true},
    {"disable-output", NULL, FOR_OPT, ignore, .letter = 'S', LLVM_STYLE},
    {"fn", "NAME", FOR_RUN, set_text, AT(function), "the function; not needed if only one is defined"},
    {"target", "NAME", FOR_RUN, set_text, AT(target), "the file is a kernel's assembly for gfx900 or kaveri"},
    {"grid", "X[,Y,Z]", FOR_RUN, set_text, AT(grid), "the work-items of a kernel's launch (default: one group)"},
    {"group", "X[,Y,Z]", FOR_RUN, set_text, AT(group), "the work-items of each group (default: the whole grid)"},
    {"trace", NULL, FOR_RUN, set_switch, AT(traces), "show every step with its value"},
    {"max-steps", "N", FOR_RUN, set_count, AT(max_steps), "give up after N instructions (default 10000000)", 1, UINT32_MAX},
    {"print", NULL, FOR_VERIFY, set_switch, AT(prints_module), "write the module back, in LLVM 22's syntax"},
    {"func", "NAME,...", FOR_PROVING & ~FOR_COMPILE, add_names, AT(pairing.only), "check only these functions", LLVM_STYLE},
    {"src-fn", "NAME", FOR_CHECK | FOR_REDUCE, set_text, AT(pairing.source_name), "the source function (default src)", LLVM_STYLE},
    {"tgt-fn", "NAME", FOR_CHECK | FOR_REDUCE, set_text, AT(pairing.target_name), "the target function (default tgt)", LLVM_STYLE},
    {"bidirectional", NULL, FOR_CHECK, set_switch, AT(pairing.is_bidirectional), "also check that the source refines the target", LLVM_STYLE},
    {"intraprocedural", NULL, FOR_CHECK | FOR_REDUCE, set_switch, AT(pairing.is_intraprocedural), "with two files: no change relied on the rest of the module"},
    {"require", "proof|bounded|none", FOR_RESULTS, set_choice, AT(settings.requirement), "the weakest verdict that still exits 0"},
    {"timeout", "SECONDS", FOR_PROVING, set_seconds, AT(settings.options.timeout), "for one function and step (default 10)"},
    {"smt-to", "MILLISECONDS", FOR_PROVING, set_milliseconds, AT(settings.options.timeout), "the same, as Alive2 spells it", 1, MAX_SECONDS * 1000, LLVM_STYLE},
    {"unroll", "N", FOR_PROVING, set_both_unrolls, .help = "how far to search a loop that cannot be proved", .most = MAX_UNROLL},
    {"src-unroll", "N", FOR_PROVING, set_count, AT(settings.options.source_unroll), "the same, for the source alone", 0, MAX_UNROLL, LLVM_STYLE},
    {"tgt-unroll", "N", FOR_PROVING, set_count, AT(settings.options.target_unroll), "the same, for the target alone", 0, MAX_UNROLL, LLVM_STYLE},
    {"disable-undef-input", NULL, FOR_PROVING, set_switch, AT(settings.options.no_undef_inputs), "assume that no input is undef", LLVM_STYLE},
    {"disable-poison-input", NULL, FOR_PROVING, set_switch, AT(settings.options.no_poison_inputs), "assume that no input is poison", LLVM_STYLE},
    {"jobs", "N", FOR_PROVING, set_count, AT(settings.workers), "workers (default: one for each core)", 1, MAX_WORKERS, .letter = 'j'},
    {"solver-memory", "MB", FOR_PROVING, set_count, AT(settings.solver_megabytes), "the limit for each solver (default 384)", 1, MAX_MEGABYTES},
    {"worker-memory", "MB", FOR_CHECKING, set_count, AT(settings.worker_megabytes), "the limit for each worker, apart from its solver (default 512)", 1, MAX_MEGABYTES},
    {"stats", NULL, FOR_RESULTS, set_switch, AT(settings.format.shows_stats), "show which rung decided, and the work done"},
    {"explain", NULL, FOR_CHECKING, set_switch, AT(settings.options.explains), "show the relation that proves each loop, or what it lacks"},
    {"paranoid", NULL, FOR_CHECKING, set_switch, AT(settings.options.is_paranoid), "prove again with Z3 alone, and use no stored verdict"},
    {"skip-rung", "RUNG,...", FOR_PROVING, skip_rungs, .help = "turn off any of " RUNG_NAMES},
    {"dump-smt", "DIR", FOR_CHECKING, set_text, AT(settings.smt_folder), "write each Z3 query to a file in DIR"},
    {"fail-on-known", NULL, FORGIVING_COMMANDS, clear_switch, AT(settings.forgives_known_kinds), "also fail on the kinds that LLVM commits knowingly"},
    {"allow-known", NULL, FOR_RESULTS & ~FORGIVING_COMMANDS, set_switch, AT(settings.forgives_known_kinds), "do not fail on the kinds that LLVM commits knowingly"},
    {"fail-on-known", NULL, FOR_RESULTS, clear_switch, AT(settings.forgives_known_kinds)},
    {"allow-known", NULL, FOR_RESULTS, set_switch, AT(settings.forgives_known_kinds)},
    {"baseline", "FILE", FOR_RESULTS, set_text, AT(settings.baseline_path), "the findings in this file do not fail the run"},
    {"write-baseline", "FILE", FOR_RESULTS, set_text, AT(settings.new_baseline_path), "write this run's findings as such a file"},
    {"summary", NULL, FOR_CHECKING, set_switch, AT(settings.shows_summary), "end with tables by pass and by reason"},
    {"summary", NULL, FOR_SUMMARY, set_switch, AT(settings.shows_summary), "with --json: the tables too, on standard error"},
    {"junit", "FILE", FOR_RESULTS, set_text, AT(settings.junit_path), "write the verdicts as JUnit XML"},
    {"sarif", "FILE", FOR_RESULTS, set_text, AT(settings.sarif_path), "write the findings as SARIF 2.1.0, for code scanning"},
    {"html", "FILE", FOR_RESULTS, set_text, AT(settings.html_path), "write a report with diffs and counterexamples, as one page"},
    {"results", "DIR", FOR_CHECKING, set_text, AT(settings.results_folder), "add the verdicts to DIR, for lockstep summary"},
    {"json", NULL, FOR_ALL, set_switch, AT(settings.format.is_json), "JSON Lines on standard output, and nothing else there"},
    {"color", "auto|always|never", FOR_PROVING | FOR_RUN | FOR_SUMMARY, set_choice, AT(color), "auto: only on a terminal, and not with NO_COLOR"},
    {"no-cache", NULL, FOR_CHECKING, set_switch, AT(skips_cache), "neither read nor write stored verdicts"},
    {"no-cache", NULL, FOR_ALL, ignore, .help = NULL},
    {"help", NULL, FOR_ALL | FOR_DOCUMENTS, set_switch, AT(wants_help), "show this", .letter = 'h', LLVM_STYLE},
};
/* clang-format on */

const size_t option_count = COUNT_OF(option_table);
