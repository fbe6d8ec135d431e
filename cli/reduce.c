#include "workflows/reproduce/reduce.h"

#include "base/clock.h"
#include "cli/commands.h"
#include "workflows/files.h"
#include "workflows/json.h"
#include "workflows/load.h"
#include "workflows/reproduce/extract.h"
#include "workflows/reproduce/opt_flags.h"
#include "workflows/reproduce/pair_copy.h"
#include "workflows/stock_opt.h"

static const double default_seconds = 120;

/* The miscompile that is to be shrunk: the first, but one of a known kind only if there is no other. */
typedef struct {
    Arena *arena;
    const Options *options;
    const Function *functions[SIDE_COUNT], *as_written;
    const char *shown;
    Words pass_flags; /* with which opt runs its pass alone */
    bool is_known;
} Quarry;

static const Function *own_copy(Arena *arena, Str text, const Function *function) {
    return editable_function(module_reread(arena, text), function->global.value.name);
}

static void observe(void *observer, const Job *job, const Finding *finding) {
    Quarry *quarry = observer;
    Arena *arena = quarry->arena;
    if (finding->outcome != OUTCOME_INVALID || (quarry->shown && (!quarry->is_known || finding->is_excused)))
        return;
    ExtractedPair pair = pair_extracted(arena, job->source, job->target);
    quarry->functions[SIDE_SOURCE] = own_copy(arena, pair.texts[SIDE_SOURCE], job->source);
    quarry->functions[SIDE_TARGET] = own_copy(arena, pair.texts[SIDE_TARGET], job->target);
    const Function *written = quarry->options->with ? job->as_written : NULL;
    quarry->as_written = written ? own_copy(arena, function_extracted(arena, written), written) : NULL;
    quarry->shown = value_to_string(arena, &job->source->global.value);
    quarry->is_known = finding->is_excused;
    bool is_guessed;
    quarry->pass_flags = flags_for_pass(arena, job, &is_guessed);
}

static bool check_files(Arena *arena, const Options *options, Checker *checker, Diag *diag) {
    const Words *paths = &options->operands;
    const Module *before = module_load(arena, paths->items[0], diag);
    const Module *after = before && paths->count == 2 ? module_load(arena, paths->items[1], diag) : before;
    if (!after) return false;
    if (after != before && !before->triple.size && !before->layout.text.size)
        before = module_retargeted(arena, before, after);
    Jobs jobs = {0};
    if (paths->count == 1 ? !pairs_in_module(arena, before, &options->pairing, &jobs, diag)
                          : !pairs_across(arena, before, after, &options->pairing, &jobs, diag))
        return false;
    checker_run(checker, &jobs);
    return true;
}

static bool find_quarry(Arena *arena, const Options *options, Quarry *quarry, Diag *diag) {
    CheckSettings settings = options->settings;
    settings.format = (Format){0};
    settings.forgives_known_kinds = true;
    settings.cache_folder = NULL;
    Checker checker;
    if (!checker_start(&checker, arena, &settings, NULL, diag)) return false;
    checker.observe = observe;
    checker.observer = quarry;
    StockOpt opt = {options->with, options->forwarded, options->operands.items[0], NULL, &options->pairing};
    if (options->with ? stock_opt_run(arena, &opt, &checker, &(OptResult){0}, diag) != STATUS_OK
                      : !check_files(arena, options, &checker, diag))
        return false;
    if (quarry->shown) return true;
    uint32_t open = checker.outcome_counts[OUTCOME_UNKNOWN] + checker.outcome_counts[OUTCOME_BOUNDED];
    return diag_fail(diag, "there is no miscompile to shrink: of %s, %s",
                     show_count(arena, checker.job_count, "check"),
                     open ? arena_printf(arena, "none is invalid, and %u unproved; lockstep %s says why",
                                         open, options->with ? "opt" : "check")
                          : "all are valid");
}

static Words opt_words(Arena *arena, const Options *options, const Words *flags) {
    Words words = {0};
    VEC_PUSH(arena, &words, options->with);
    VEC_PUSH(arena, &words, "-S");
    FOR_EACH (flag, flags) VEC_PUSH(arena, &words, *flag);
    return words;
}

/* With opt: the user's own input and passes if those show the fault from end to end, or else what comes
 * nearest.
 * `*command` is left empty if no run of opt makes the target. */
static bool shrink(Arena *arena, const Options *options, const Quarry *quarry, ReduceSettings settings,
                   Reduction *reduction, Words *command) {
    const Function *source = quarry->functions[SIDE_SOURCE], *target = quarry->functions[SIDE_TARGET];
    const struct {
        const Function *input;
        const Words *flags;
    } ways[] = {{quarry->as_written, &options->forwarded},
                {source, &options->forwarded},
                {source, &quarry->pass_flags}};
    if (!source || !target) return false;
    for (size_t i = 0; options->with && i < COUNT_OF(ways); i++) {
        *command = opt_words(arena, options, ways[i].flags);
        settings.opt = command;
        if (ways[i].input && reduce_pair(arena, ways[i].input, ways[i].input, &settings, reduction))
            return true;
    }
    *command = (Words){0};
    settings.opt = NULL;
    if (options->with)
        print_message(
            "lockstep: note: opt does not miscompile the function on its own, so the pair of that step is "
            "shrunk instead\n");
    return reduce_pair(arena, source, target, &settings, reduction);
}

static json_t *json_of_size(PairSize size) {
    return json_pack("{sIsIsIsIsI}", "instructions", (json_int_t)size.instructions, "blocks",
                     (json_int_t)size.blocks, "arguments", (json_int_t)size.arguments, "globals",
                     (json_int_t)size.globals, "bytes", (json_int_t)size.bytes);
}

static Str json_line(Arena *arena, const Options *options, const Quarry *quarry, const Reduction *reduction,
                     Str text, double seconds) {
    json_t *json = json_object();
    json_put(json, "function", json_of_str(arena, quarry->functions[SIDE_SOURCE]->global.value.name));
    json_put(json, "verdict", json_string(outcome_name(OUTCOME_INVALID)));
    json_put(json, "kind", json_string(reduction->kind));
    json_put(json, "before", json_of_size(reduction->before));
    json_put(json, "after", json_of_size(reduction->after));
    json_put(json, "tries", json_integer(reduction->tries));
    json_put(json, "cut_short", json_boolean(reduction->is_cut_short));
    json_put(json, "seconds", json_real(seconds));
    json_put(json, "output", json_of_text(arena, options->output));
    json_put(json, "pair", json_of_str(arena, text));
    Text line = {.arena = arena};
    json_add_line(&line, json);
    return text_str(&line);
}

static const char *usage_fault(const Options *options) {
    const Words *paths = &options->operands;
    if (options->with && paths->count != 1)
        return "with --with, reduce takes one file; see lockstep reduce --help";
    if (paths->count < 1 || paths->count > 2)
        return "reduce takes one file with @src and @tgt, or two files; see lockstep reduce --help";
    if (paths->count == 2 && strcmp(paths->items[0], "-") == 0 && strcmp(paths->items[1], "-") == 0)
        return "only one of the two files can be standard input";
    if (!options->with && options->forwarded.count)
        return "--passes and --mtriple need --with, which names an LLVM opt";
    if (options->output && file_is_stdout(options->output) && options->settings.format.is_json)
        return "--json needs standard output to itself; give -o a file";
    FOR_EACH (flag, &options->forwarded)
        if (str_starts_with(str_of(*flag), STR("-passes="))) return NULL;
    return options->with ? "name the passes to run, as in --passes=instcombine" : NULL;
}

static Status reduce(Arena *arena, Options *options, Diag *diag) {
    const char *fault = usage_fault(options);
    if (fault) return bad_usage(diag, fault);
    double started = clock_seconds();
    Quarry quarry = {.arena = arena, .options = options};
    if (!find_quarry(arena, options, &quarry, diag)) return STATUS_BAD_INPUT;
    ReduceSettings settings = {
        options->settings.options,
        started + (options->search_seconds > 0 ? options->search_seconds : default_seconds), NULL};
    settings.options.solver = solver_new(
        arena, (SolverOptions){.memory_bytes = (uint64_t)options->settings.solver_megabytes << 20});
    Reduction reduction;
    Words command = {0};
    bool has_shrunk = shrink(arena, options, &quarry, settings, &reduction, &command);
    solver_stop(settings.options.solver);
    if (!has_shrunk)
        return bad_usage(
            diag,
            arena_printf(arena, "the miscompile of %s does not show once both functions are in one module",
                         quarry.shown));
    Text text = {.arena = arena};
    if (command.count)
        text_printf(&text, "; @tgt is what this makes of @src: %s\n", shell_line(arena, &command));
    text_add(&text, reduction.text);
    if (options->output && !file_write(arena, options->output, text_str(&text), diag))
        return STATUS_BAD_INPUT;
    double seconds = clock_seconds() - started;
    Str shown = options->settings.format.is_json
                    ? json_line(arena, options, &quarry, &reduction, text_str(&text), seconds)
                : options->output ? STR("")
                                  : text_str(&text);
    fwrite(shown.data, 1, shown.size, stdout);
    print_message(arena_printf(arena, "lockstep: %s: from %s in %s to %s in %s (%.2f s%s)\n", quarry.shown,
                               show_count(arena, reduction.before.instructions, "instruction"),
                               show_count(arena, reduction.before.blocks, "block"),
                               show_count(arena, reduction.after.instructions, "instruction"),
                               show_count(arena, reduction.after.blocks, "block"), seconds,
                               reduction.is_cut_short ? ", stopped by --max-time" : ""));
    return STATUS_INVALID;
}

const Command reduce_command = {
    .name = "reduce",
    .bit = FOR_REDUCE,
    .summary = "shrink a miscompile to a small pair that still shows it",
    .usage = "  lockstep reduce BEFORE.ll AFTER.ll [FLAGS]\n"
             "  lockstep reduce PAIR.ll [FLAGS]\n"
             "  lockstep reduce IN.ll --with=PROGRAM --passes=PIPELINE [FLAGS]\n",
    .details =
        "Writes one module with @src and @tgt, which lockstep check refutes for the same reason. With\n"
        "--with, it shrinks the input for as long as that opt miscompiles it. Exits 1 once the pair is\n"
        "written, and 2 if there is no miscompile to shrink.\n",
    .examples = "  lockstep reduce before.ll after.ll -o small.ll\n"
                "  lockstep reduce pair.ll --max-time=10 --json\n"
                "  lockstep reduce f.ll --with=opt-22 --passes=instcombine --func=parse\n",
    .run = reduce,
};
