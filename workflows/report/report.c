#include "workflows/files.h"
#include "workflows/report/inquiry.h"

#include <sys/stat.h>

enum { MAX_NAMED_LONE_FUNCTIONS = 8 };

static bool is_selected(const Pairing *pairing, const Entity *function) {
    Str name = str_after(function->name, function->name.size > 0);
    if (scan_at(name, 0) == '"' && name.size > 1) name = (Str){name.data + 1, name.size - 2};
    return pairing_selects(pairing, name);
}

static bool keep_selected(Inquiry *inquiry, Diag *diag) {
    const Pairing *pairing = inquiry->request->pairing;
    Matches kept = {0};
    FOR_EACH (match, &inquiry->matches.pairs)
        if (is_selected(pairing, match->source) || is_selected(pairing, match->target))
            VEC_PUSH(inquiry->arena, &kept.pairs, *match);
    FOR_EACH (function, &inquiry->matches.lone)
        if (is_selected(pairing, *function)) VEC_PUSH(inquiry->arena, &kept.lone, *function);
    inquiry->matches = kept;
    return !pairing->only.count || kept.pairs.count || kept.lone.count ||
           diag_fail(diag, "nothing to check: --func names no function of '%s'", inquiry->document.path);
}

bool report_read(Inquiry *inquiry, const char *label, Str bytes, Diag *diag) {
    Arena *arena = inquiry->arena;
    if (!report_read_document(arena, label, bytes, &inquiry->document, diag)) return false;
    inquiry->snippets = report_find_snippets(arena, &inquiry->document.lines);
    inquiry->matches = report_match(arena, &inquiry->snippets);
    inquiry->commands = report_find_commands(arena, &inquiry->document.lines);
    inquiry->title_passes = report_pipeline_in_title(arena, &inquiry->document.lines);
    if (inquiry->matches.pairs.count > MAX_REPORT_PAIRS)
        return diag_fail(diag, "'%s' is past the limit of %d pairs for a report", label, MAX_REPORT_PAIRS);
    inquiry->is_invalid = NEW_ARRAY(arena, bool, inquiry->matches.pairs.count + 1);
    return keep_selected(inquiry, diag);
}

static bool read_file(Inquiry *inquiry, Diag *diag) {
    const char *path = inquiry->request->path, *label = file_label(path);
    struct stat info;
    Str bytes;
    if (stat(path, &info) == 0 && info.st_size > MAX_REPORT_BYTES)
        return diag_fail(diag, "'%s' is past the limit of %d MiB for a report", label,
                         MAX_REPORT_BYTES >> 20);
    return file_read(inquiry->arena, path, &bytes, diag) && report_read(inquiry, label, bytes, diag);
}

static void name_the_unchecked(Inquiry *inquiry) {
    const Entities *lone = &inquiry->matches.lone;
    for (uint32_t i = 0; i < lone->count && i < MAX_NAMED_LONE_FUNCTIONS; i++)
        report_tell(inquiry, "%s: %.*s is in no pair",
                    report_show_line(inquiry->arena, lone->items[i]->lines, inquiry->document.path),
                    STR_ARG(lone->items[i]->name));
    if (lone->count > MAX_NAMED_LONE_FUNCTIONS)
        report_tell(inquiry, "nor are %u more functions", lone->count - MAX_NAMED_LONE_FUNCTIONS);
    FOR_EACH (part, &inquiry->document.unread_parts)
        report_tell(inquiry, "not read, as it is not text: %s", *part);
}

Status report_run(Arena *arena, const ReportRequest *request, Checker *checker, Diag *diag) {
    Inquiry inquiry = {.arena = arena,
                       .request = request,
                       .checker = checker,
                       .verdicts = {.arena = arena},
                       .notes = {.arena = arena},
                       .conclusions = {.arena = arena}};
    if (request->program && !program_find(arena, request->program)) {
        diag_fail(diag, "cannot find the program '%s'", request->program);
        return STATUS_BAD_INPUT;
    }
    if (!read_file(&inquiry, diag)) return STATUS_BAD_INPUT;
    checker->unit = inquiry.document.path;
    if (!report_check_pairs(&inquiry, diag)) return STATUS_BAD_INPUT;
    bool has_checked_a_pair = checker->job_count;
    if (has_checked_a_pair) name_the_unchecked(&inquiry);
    bool is_whole = !request->program || report_rerun(&inquiry, diag);
    if (!checker->job_count) {
        if (!diag->message) diag->message = inquiry.first_error;
        report_explain_lack(&inquiry, diag);
        return STATUS_BAD_INPUT;
    }
    if (request->writes_markdown) report_write_markdown(&inquiry, stdout);
    Status status = checker_finish(checker, 0, diag);
    /* Without a pair of its own, a report is answered only by a rerun that reached its end. */
    if (is_whole && !has_checked_a_pair && inquiry.first_error) {
        diag->message = inquiry.first_error;
        is_whole = false;
    }
    return is_whole || status == STATUS_INVALID ? status : STATUS_BAD_INPUT;
}
