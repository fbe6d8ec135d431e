#include "base/clock.h"
#include "workflows/checker_parts.h"
#include "workflows/files.h"

bool checker_start(Checker *checker, Arena *arena, const CheckSettings *settings, FILE *out, Diag *diag) {
    *checker = (Checker){.arena = arena, .settings = settings, .out = out, .started = clock_seconds()};
    return !settings->smt_folder || folder_make(arena, settings->smt_folder, diag);
}

RecordParts checker_wanted_parts(const Checker *checker) {
    if (checker->relay) return (RecordParts){true, true, true, true};
    bool is_json = checker->settings->format.is_json;
    return (RecordParts){.body = !is_json || checker->observe, .json = is_json};
}

static void count_function(Checker *checker, Arena *scratch, const Record *record) {
    Arena *arena = checker->arena;
    Str key = str_of(arena_printf(scratch, "%s\n%s\n%s", record->is_of_unit ? record->file : "",
                                  record->label ? record->label : "", record->shown));
    Unproved *function = strmap_get(&checker->functions, key);
    if (!function) {
        function = NEW(arena, Unproved);
        strmap_put(arena, &checker->functions, str_copy(arena, key), function);
    }
    if (!record_is_unproved(record) || record->is_undone || function->steps++) return;
    function->shown = str_copy(arena, str_of(record->shown)).data;
    function->first_pass = record->pass ? str_copy(arena, str_of(record->pass)).data : NULL;
    VEC_PUSH(arena, &checker->unproved, function);
}

static void count_verdict(Checker *checker, Arena *scratch, const Record *record) {
    checker->job_count++;
    checker->outcome_counts[record->outcome]++;
    checker->undone_counts[record->outcome] += record->is_undone;
    checker->excused_counts[record->outcome] += record->excuse != EXCUSE_NONE;
    checker->counts_by_excuse[record->excuse]++;
    checker->has_failed |= record->is_our_fault;
    checker->has_lost_a_file |= record->has_lost_a_file;
    if (!record->is_reversed) count_function(checker, scratch, record);
}

static Excuse find_excuse(const Checker *checker, const Record *record) {
    if (record->outcome == OUTCOME_VALID || record->is_undone) return EXCUSE_NONE;
    return record->known && checker->settings->forgives_known_kinds ? EXCUSE_KNOWN_KIND : EXCUSE_NONE;
}

static bool falls_short(Outcome outcome, Requirement requirement) {
    return (outcome == OUTCOME_UNKNOWN && requirement != REQUIRE_NONE) ||
           (outcome == OUTCOME_BOUNDED && requirement == REQUIRE_PROOF);
}

static bool fails_the_run(const Record *record, Requirement requirement) {
    if (record->is_our_fault) return true;
    return !record->excuse && !record->is_undone &&
           (record->outcome == OUTCOME_INVALID || falls_short(record->outcome, requirement));
}

static void print_verdict(const Checker *checker, Arena *scratch, const Record *record) {
    const CheckSettings *settings = checker->settings;
    if (settings->is_quiet && !settings->format.is_json && !fails_the_run(record, settings->requirement))
        return;
    Text text = {.arena = scratch};
    (settings->format.is_json ? record_add_json : record_add_text)(&text, record, &settings->format);
    fwrite(text.data, 1, text.size, checker->out);
}

void checker_take(Checker *checker, Arena *scratch, Record *record) {
    if (record->kind == RECORD_VERDICT) {
        record->excuse = find_excuse(checker, record);
        count_verdict(checker, scratch, record);
        if (checker->out && !checker->relay) print_verdict(checker, scratch, record);
    }
    if (checker->relay) record_encode(checker->relay, record);
}

bool checker_absorb(Checker *checker, Str relayed) {
    if (!records_are_sound(relayed)) return false;
    Arena scratch = {0};
    for (Record record; relayed.size && record_decode(&relayed, &record); arena_reset(&scratch)) {
        record.is_cached |= checker->absorbs_cached;
        if (checker->unit && !record.is_of_unit && record.kind == RECORD_VERDICT) {
            record.file = checker->unit;
            record.file_line = 0;
            record.is_of_unit = true;
        }
        checker_take(checker, &scratch, &record);
    }
    arena_free(&scratch);
    if (checker->out) fflush(checker->out);
    return true;
}

void checker_add_test(Checker *checker, const TestResult *test) {
    Arena scratch = {0};
    checker_take(checker, &scratch,
                 &(Record){.kind = RECORD_TEST,
                           .test_outcome = test->outcome,
                           .file = test->path,
                           .detail = test->message,
                           .body = test->log,
                           .seconds = test->seconds});
    arena_free(&scratch);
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

Status checker_status(const Checker *checker) {
    bool is_short = false;
    for (Outcome outcome = OUTCOME_VALID; outcome <= OUTCOME_INVALID; outcome++) {
        if (checker->outcome_counts[outcome] ==
            checker->undone_counts[outcome] + checker->excused_counts[outcome])
            continue;
        if (outcome == OUTCOME_INVALID) return STATUS_INVALID;
        is_short |= falls_short(outcome, checker->settings->requirement);
    }
    if (checker->has_failed) return STATUS_OUR_FAULT;
    if (checker->has_lost_a_file) return STATUS_BAD_INPUT;
    return is_short ? STATUS_FALLS_SHORT : STATUS_OK;
}

Status checker_finish(Checker *checker, uint32_t step_count, Diag *diag) {
    (void)diag;
    const CheckSettings *settings = checker->settings;
    if (checker->out && !settings->format.is_json && !settings->is_quiet)
        print_closing_line(checker, step_count);
    return checker_status(checker);
}
