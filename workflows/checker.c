#include "base/clock.h"
#include "workflows/checker_parts.h"
#include "workflows/files.h"
#include "workflows/results/store.h"

bool checker_start(Checker *checker, Arena *arena, const CheckSettings *settings, FILE *out, Diag *diag) {
    *checker = (Checker){.arena = arena, .settings = settings, .out = out, .started = clock_seconds()};
    checker_progress(checker);
    return (!settings->smt_folder || folder_make(arena, settings->smt_folder, diag)) &&
           (!settings->baseline_path ||
            baseline_read(arena, settings->baseline_path, &checker->baseline, diag)) &&
           checker_can_write(arena, settings, diag);
}

Progress *checker_progress(Checker *checker) {
    if (checker->settings->shows_progress) progress_start(&checker->progress, checker->started);
    return checker->progress.is_on ? &checker->progress : NULL;
}

RecordParts checker_wanted_parts(const Checker *checker) {
    const CheckSettings *settings = checker->settings;
    if (checker->relay || settings->results_folder) return (RecordParts){true, true, true, true};
    bool is_kept = checker_keeps_records(settings);
    return (RecordParts){.body = !settings->format.is_json || checker->observe || is_kept,
                         .json = settings->format.is_json,
                         .identity = is_kept || settings->baseline_path,
                         .diff = settings->html_path != NULL};
}

static void count_function(Checker *checker, Arena *scratch, const Record *record) {
    Arena *arena = checker->arena;
    Str key = record_function_key(scratch, record);
    Unproved *function = strmap_get(&checker->functions, key);
    if (!function) {
        function = NEW(arena, Unproved);
        strmap_put(arena, &checker->functions, str_copy(arena, key), function);
    }
    if (!(record_is_unproved(record) || record->excuse) || record->is_undone || function->steps++) return;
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

static bool falls_short(Outcome outcome, Requirement requirement) {
    return (outcome == OUTCOME_UNKNOWN && requirement != REQUIRE_NONE) ||
           (outcome == OUTCOME_BOUNDED && requirement == REQUIRE_PROOF);
}

static void weigh_verdict(Checker *checker, Record *record) {
    const CheckSettings *settings = checker->settings;
    record->fails = record->is_our_fault;
    if (record->outcome == OUTCOME_VALID) return;
    bool is_listed = baseline_claim(&checker->baseline, record);
    if (record->is_our_fault || record->is_undone) return;
    if (record->outcome == OUTCOME_INVALID && record->known && settings->forgives_known_kinds) {
        record->excuse = EXCUSE_KNOWN_KIND;
        return;
    }
    record->is_finding =
        record->outcome == OUTCOME_INVALID || falls_short(record->outcome, settings->requirement);
    if (record->is_finding && is_listed) record->excuse = EXCUSE_BASELINE;
    record->fails = record->is_finding && !is_listed;
}

static void print_verdict(Checker *checker, Arena *scratch, const Record *record) {
    const CheckSettings *settings = checker->settings;
    if (settings->is_quiet && !settings->format.is_json && !record->fails) return;
    progress_hide(&checker->progress);
    Text text = {.arena = scratch};
    (settings->format.is_json ? record_add_json : record_add_text)(&text, record, &settings->format);
    fwrite(text.data, 1, text.size, checker->out);
}

void checker_take(Checker *checker, Arena *scratch, Record *record) {
    if (record->kind == RECORD_VERDICT) {
        weigh_verdict(checker, record);
        count_verdict(checker, scratch, record);
        if (checker->out && !checker->relay) print_verdict(checker, scratch, record);
    } else {
        checker->test_counts[record->test_outcome]++;
        record->fails = record->test_outcome == TEST_FAILED || record->test_outcome == TEST_BROKEN;
    }
    if (checker->relay)
        record_encode(checker->relay, record);
    else if (checker_keeps_records(checker->settings))
        VEC_PUSH(checker->arena, &checker->records, record_copy(checker->arena, record));
}

bool checker_absorb(Checker *checker, Str relayed) {
    if (!records_are_sound(relayed)) return false;
    Arena scratch = {0};
    for (Record record; relayed.size && record_decode(&relayed, &record); arena_reset(&scratch)) {
        record.is_cached |= checker->absorbs_cached;
        if (checker->unit && record.kind == RECORD_VERDICT &&
            (!record.is_of_unit || checker->absorbs_cached)) {
            if (strcmp(record.file, checker->unit) != 0) record.file_line = 0;
            record.file = checker->unit;
            record.is_of_unit = true;
        }
        checker_take(checker, &scratch, &record);
    }
    arena_free(&scratch);
    if (checker->out) fflush(checker->out);
    return true;
}

static void take_stored(void *checker, Arena *scratch, Record *record) {
    checker_take(checker, scratch, record);
}

bool checker_absorb_results(Checker *checker, const char *path, Diag *diag) {
    return store_read(checker->arena, path, take_stored, checker, diag);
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
