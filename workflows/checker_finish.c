/* What follows the last verdict: the summary, and the result files. */
#include "base/clock.h"
#include "workflows/checker_parts.h"
#include "workflows/files.h"
#include "workflows/results/paths.h"
#include "workflows/results/store.h"
#include "workflows/results/summary.h"
#include "workflows/results/writers.h"

typedef struct {
    const char *flag;
    size_t path; /* its offset in CheckSettings */
    void (*add)(Text *out, const Results *results);
} ResultFile;

static void add_baseline(Text *out, const Results *results) {
    baseline_add(out, results->records, results->path);
}

static const ResultFile result_files[] = {
    {"--junit", offsetof(CheckSettings, junit_path), junit_add},
    {"--sarif", offsetof(CheckSettings, sarif_path), sarif_add},
    {"--html", offsetof(CheckSettings, html_path), html_add},
    {"--write-baseline", offsetof(CheckSettings, new_baseline_path), add_baseline},
};

static const char *path_of(const CheckSettings *settings, size_t file) {
    return *(const char *const *)((const char *)settings + result_files[file].path);
}

bool checker_keeps_records(const CheckSettings *settings) {
    for (size_t i = 0; i < COUNT_OF(result_files); i++)
        if (path_of(settings, i)) return true;
    return settings->shows_summary || settings->results_folder;
}

static bool are_one_file(Arena *arena, const char *path, const char *other) {
    return other && strcmp(path_absolute(arena, NULL, path), path_absolute(arena, NULL, other)) == 0;
}

static bool can_write_file(Arena *arena, const CheckSettings *settings, size_t file, Diag *diag) {
    const char *path = path_of(settings, file), *flag = result_files[file].flag, *dot = strrchr(path, '.');
    if (file_is_stdout(path))
        return diag_fail(diag, "%s takes a file, as standard output has the verdicts", flag);
    /* As in `--html a.ll b.ll`, where the flag was meant to have no value. */
    if (dot && (strcmp(dot, ".ll") == 0 || strcmp(dot, ".bc") == 0))
        return diag_fail(diag, "%s takes the file to write, and '%s' is named like an input", flag, path);
    for (size_t i = 0; i < file; i++)
        if (are_one_file(arena, path, path_of(settings, i)))
            return diag_fail(diag, "%s and %s both name '%s'", result_files[i].flag, flag, path);
    if (result_files[file].add != add_baseline && are_one_file(arena, path, settings->baseline_path))
        return diag_fail(diag, "--baseline and %s both name '%s'", flag, path);
    return path_is_writable(arena, path, diag);
}

bool checker_can_write(Arena *arena, const CheckSettings *settings, Diag *diag) {
    if (settings->results_folder && !store_prepare(arena, settings->results_folder, diag)) return false;
    for (size_t i = 0; i < COUNT_OF(result_files); i++)
        if (path_of(settings, i) && !can_write_file(arena, settings, i, diag)) return false;
    return true;
}

static void write_files(Checker *checker, Diag *diag) {
    const CheckSettings *settings = checker->settings;
    for (size_t i = 0; i < COUNT_OF(result_files); i++) {
        Results results = {&checker->records, path_of(settings, i), settings->version};
        if (!results.path) continue;
        Arena scratch = {0};
        Text text = {.arena = &scratch};
        result_files[i].add(&text, &results);
        checker->has_lost_a_file |= !file_write(&scratch, results.path, text_str(&text), diag);
        arena_free(&scratch);
    }
    if (settings->results_folder)
        checker->has_lost_a_file |= !store_write(settings->results_folder, &checker->records, checker->unit,
                                                 checker->unit_output, diag);
}

static void print_summary(const Checker *checker) {
    const Format *format = &checker->settings->format;
    Text text = {.arena = checker->arena};
    summary_add_text(&text, &checker->records, format->is_json ? &(Format){0} : format);
    fputs(text_str(&text).data, format->is_json ? stderr : checker->out ? checker->out : stdout);
}

static void print_closing_line(const Checker *checker, uint32_t step_count) {
    const Format *format = &checker->settings->format;
    Text line = {.arena = checker->arena};
    text_add(&line, str_of(show_count(line.arena, checker->functions.count, "function")));
    if (step_count > 1 && checker->job_count) text_printf(&line, ", %u steps", step_count);
    const char *separator = ": ";
    if (!checker->job_count) text_add(&line, STR(" changed"));
    for (Outcome outcome = OUTCOME_VALID; outcome <= OUTCOME_INVALID; outcome++) {
        if (!checker->outcome_counts[outcome]) continue;
        text_printf(&line, "%s%u ", separator, checker->outcome_counts[outcome]);
        add_styled(&line, format, outcome_style(outcome), outcome_name(outcome));
        separator = ", ";
    }
    uint32_t undone = 0;
    for (Outcome outcome = OUTCOME_VALID; outcome <= OUTCOME_INVALID; outcome++)
        undone += checker->undone_counts[outcome];
    if (undone) text_printf(&line, "; %u undone", undone);
    uint32_t known = checker->counts_by_excuse[EXCUSE_KNOWN_KIND];
    uint32_t listed = checker->counts_by_excuse[EXCUSE_BASELINE];
    if (known) text_printf(&line, "; %u of a known kind", known);
    if (listed) text_printf(&line, "; %u in the baseline", listed);
    fprintf(checker->out, "%s (%.3f s)\n", line.data, clock_seconds() - checker->started);
    fflush(checker->out);
}

Status checker_finish(Checker *checker, uint32_t step_count, Diag *diag) {
    const CheckSettings *settings = checker->settings;
    progress_hide(&checker->progress);
    if (checker->relay) return checker_status(checker);
    /* First, since a reader of the text may close the pipe. */
    write_files(checker, diag);
    if (settings->shows_summary) print_summary(checker);
    if (checker->out && !settings->format.is_json && (!settings->is_quiet || settings->shows_summary))
        print_closing_line(checker, step_count);
    if (!settings->is_part_of_a_build && !checker->last_step)
        baseline_mention_stale(checker->arena, &checker->baseline);
    return checker_status(checker);
}
