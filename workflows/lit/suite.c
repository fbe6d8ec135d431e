#include "workflows/lit/suite.h"

#include "base/clock.h"
#include "workflows/filecheck/scan.h"
#include "workflows/json.h"
#include "workflows/lit/test_file.h"
#include "workflows/results/paths.h"
#include "workflows/workers.h"

#include <stdlib.h>

static const struct {
    const char *name, *counted;
    Style style;
    TestOutcome outcome;
} results[] = {
    [LIT_PASS] = {"PASS", "passed", STYLE_GOOD, TEST_PASSED},
    [LIT_FAIL] = {"FAIL", "failed", STYLE_BAD, TEST_FAILED},
    [LIT_XFAIL] = {"XFAIL", "failed as expected", STYLE_GOOD, TEST_PASSED},
    [LIT_XPASS] = {"XPASS", "passed unexpectedly", STYLE_BAD, TEST_FAILED},
    [LIT_UNSUPPORTED] = {"UNSUPPORTED", "unsupported", STYLE_DOUBT, TEST_SKIPPED},
    [LIT_UNRESOLVED] = {"UNRESOLVED", "unresolved", STYLE_BAD, TEST_BROKEN},
};

typedef struct {
    Arena *arena;
    LitContext context;
    CheckSettings settings;
    Checker checker;
    Words tests;
    uint32_t counts[LIT_RESULT_COUNT];
    uint32_t failed_count, lost_count; /* the second are those whose worker was lost */
    Text failures;                     /* a line for each, for the end of a long run */
} Session;

static bool is_failure(LitResult result) { return results[result].style == STYLE_BAD; }

static Str run_test(void *context, Arena *scratch, uint32_t task) {
    const Session *session = context;
    LitReport report = lit_run_test(scratch, &session->context, session->tests.items[task]);
    return lit_report_encode(scratch, &report);
}

static uint32_t miscompile_count(const Checker *checker) {
    return checker->outcome_counts[OUTCOME_INVALID] - checker->undone_counts[OUTCOME_INVALID] -
           checker->excused_counts[OUTCOME_INVALID];
}

/* A miscompile fails the test, whatever its RUN lines and its XFAIL say. Gives the verdicts as they are to be
 * printed, which is after the test's own line. */
static Str take_verdicts(Session *session, Arena *scratch, LitReport *report) {
    Checker *checker = &session->checker;
    uint32_t before = miscompile_count(checker), excused = checker->excused_counts[OUTCOME_INVALID];
    char *printed = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&printed, &size);
    checker->out = memory ? memory : stdout;
    checker->has_failed |= report->verdicts.size && !checker_absorb(checker, report->verdicts);
    checker->out = stdout;
    if (memory) fclose(memory);
    Str verdicts = str_copy(scratch, (Str){printed ? printed : "", size});
    free(printed);
    uint32_t found = miscompile_count(checker) - before;
    excused = checker->excused_counts[OUTCOME_INVALID] - excused;
    if (excused && report->result == LIT_PASS)
        report->message =
            str_of(arena_printf(scratch, "%s excused", show_count(scratch, excused, "miscompile")));
    if (!found) return verdicts;
    const char *miscompiles = show_count(scratch, found, "miscompile");
    if (report->result == LIT_FAIL)
        report->message =
            str_of(arena_printf(scratch, "%.*s, and opt made %s", STR_ARG(report->message), miscompiles));
    else
        report->message = str_of(
            arena_printf(scratch, "opt made %s, which %s", miscompiles,
                         report->result == LIT_PASS ? "the RUN lines accept" : "XFAIL does not excuse"));
    report->result = LIT_FAIL;
    return verdicts;
}

static void add_json(Text *out, const char *path, const LitReport *report) {
    json_t *json = json_object();
    json_put(json, "test", json_of_text(out->arena, path));
    json_put(json, "result", json_string(results[report->result].name));
    json_put(json, "seconds", json_real(report->seconds));
    if (report->message.size) json_put(json, "message", json_of_str(out->arena, report->message));
    if (report->line) json_put(json, "line", json_integer(report->line));
    if (report->log.size) json_put(json, "log", json_of_str(out->arena, report->log));
    if (report->unchecked.size) json_put(json, "unchecked", json_of_str(out->arena, report->unchecked));
    json_add_line(out, json);
}

static void add_heading(Text *out, const Format *format, const char *path, LitResult result) {
    add_styled(out, format, results[result].style, results[result].name);
    text_add(out, STR(": "));
    add_styled(out, format, STYLE_PLAIN, path);
}

static void add_text(Text *out, const Session *session, const char *path, const LitReport *report) {
    add_heading(out, &session->settings.format, path, report->result);
    Str message = report->message;
    /* An error's place has the path already. */
    if (!scan_take(&message, path) && message.size) text_add(out, STR(": "));
    add_escaped(out, message, "");
    if (report->unchecked.size) {
        text_add(out, STR(" (not checked for refinement: "));
        add_escaped(out, report->unchecked, "");
        text_add_char(out, ')');
    }
    text_add_char(out, '\n');
    if (!is_failure(report->result) && !session->context.suite->is_verbose) return;
    for (Str rest = report->log; rest.size; scan_take(&rest, "\n")) {
        Str line = scan_until(&rest, "\n");
        text_add(out, str_of(line.size ? "  " : ""));
        add_escaped(out, line, "\t");
        text_add_char(out, '\n');
    }
}

static void deliver(void *context, uint32_t task, Str answer, const char *failure) {
    Session *session = context;
    const Format *format = &session->settings.format;
    const char *path = session->tests.items[task];
    Arena scratch = {0};
    LitReport report = {.result = LIT_UNRESOLVED};
    if (failure)
        report.message =
            str_of(arena_printf(&scratch, "lockstep failed: the test's worker was lost (%s)", failure));
    if (!failure) report = lit_report_decode(answer);
    progress_hide(&session->checker.progress);
    Str verdicts = take_verdicts(session, &scratch, &report);
    Text out = {.arena = &scratch};
    if (!format->is_json) add_text(&out, session, path, &report);
    text_add(&out, verdicts);
    if (format->is_json) add_json(&out, path, &report);
    fwrite(out.data, 1, out.size, stdout);
    fflush(stdout);

    checker_add_test(&session->checker,
                     &(TestResult){path, report.message.size ? str_copy(&scratch, report.message).data : NULL,
                                   report.log.size ? str_copy(&scratch, report.log).data : NULL,
                                   results[report.result].outcome, report.seconds});
    session->counts[report.result]++;
    session->lost_count += failure != NULL;
    if (is_failure(report.result)) {
        session->failed_count++;
        text_add(&session->failures, STR("  "));
        add_heading(&session->failures, format, path, report.result);
        text_add_char(&session->failures, '\n');
    }
    arena_free(&scratch);
}

static void retire(void *context) { (void)context; }

static bool is_wanted(void *context, uint32_t task) { return task < ((Session *)context)->tests.count; }

static const char *describe(void *context, Arena *scratch, uint32_t task) {
    const Session *session = context;
    return arena_printf(scratch, "[%u/%u] %.0f s: %s", task, session->tests.count,
                        clock_seconds() - session->checker.started, session->tests.items[task]);
}

static void print_tally(const Session *session) {
    Text line = {.arena = session->arena};
    text_add(&line, str_of(show_count(line.arena, session->tests.count, "test")));
    const char *separator = ": ";
    for (LitResult result = 0; result < LIT_RESULT_COUNT; result++) {
        if (!session->counts[result]) continue;
        text_printf(&line, "%s%u ", separator, session->counts[result]);
        add_styled(&line, &session->settings.format, results[result].style, results[result].counted);
        separator = ", ";
    }
    puts(line.data);
}

/* The checks run in their tests' folders. */
static CheckSettings settings_for(Arena *arena, const LitSuite *suite) {
    CheckSettings settings = suite->settings;
    const char **folders[] = {&settings.smt_folder, &settings.cache_folder, &settings.reproducer_folder};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (*folders[i] && **folders[i] != '/')
            *folders[i] = arena_printf(arena, "%s/%s", path_absolute(arena, NULL, "."), *folders[i]);
    settings.is_quiet = !suite->is_verbose;
    return settings;
}

Status lit_suite_run(Arena *arena, const LitSuite *suite, Diag *diag) {
    Session session = {.arena = arena, .settings = settings_for(arena, suite), .failures.arena = arena};
    Toolbox toolbox;
    if (!toolbox_open(arena, suite->with, &suite->features, &toolbox, diag) ||
        !lit_find_tests(arena, &suite->paths, suite->filter, &session.tests, diag) ||
        !checker_start(&session.checker, arena, &session.settings, stdout, diag))
        return STATUS_BAD_INPUT;
    uint32_t workers = session.settings.workers ? session.settings.workers : core_count(),
             count = session.tests.count;
    session.context = (LitContext){suite, &toolbox, &session.checker, workers > count ? workers / count : 1};
    Progress *progress = &session.checker.progress;
    workers_run(&(Tasks){count, &session, run_test, retire, deliver, is_wanted}, workers,
                &(Watch){.progress = progress->is_on ? progress : NULL, .describe = describe});

    bool is_text = !session.settings.format.is_json;
    if (is_text && count > 1 && session.failed_count) printf("\nFailed:\n%s", session.failures.data);
    session.settings.is_quiet = !session.checker.job_count;
    Status status = checker_finish(&session.checker, 0, diag);
    if (is_text) print_tally(&session);
    if (session.failed_count > session.lost_count) return STATUS_INVALID;
    return session.lost_count ? STATUS_OUR_FAULT : status;
}
