#include "workflows/filecheck/filecheck.h"

#include "ir/read.h"
#include "workflows/display.h"
#include "workflows/filecheck/complaints.h"
#include "workflows/filecheck/scan.h"
#include "workflows/files.h"

typedef struct {
    Arena *arena;
    Arena scratch; /* for one search */
    const FileCheckFlags *flags;
    CheckFile file;
    Complaints complaints;
    bool is_past_limit;
} Checking;

/* Directives that stand next to each other. */
typedef struct {
    const Directive *first, *end;
} Row;

typedef VEC(Str) Matches;

static const char *end_of(Str s) { return s.data + s.size; }
static Str between(const char *from, const char *to) { return (Str){from, (size_t)(to - from)}; }

static PatternMatch search(Checking *checking, const Directive *directive, Str subject) {
    arena_reset(&checking->scratch);
    PatternMatch found = pattern_search(&checking->scratch, &checking->file.variables, &directive->pattern,
                                        subject, checking->flags->ignores_case);
    checking->is_past_limit |= found.is_past_limit;
    /* The newline before an empty line belongs to what is skipped, as it does for -NEXT. */
    if (found.match.data && directive->kind == DIRECTIVE_EMPTY) scan_cut(&found.match, 1);
    return found;
}

/* Without data after a complaint. */
static Str expect(Checking *checking, const Directive *directive, Str subject, uint32_t found_count) {
    PatternMatch found = search(checking, directive, subject);
    if (!found.match.data)
        complain_of_absence(&checking->complaints, directive, subject, found_count, &found);
    return found.match;
}

static void accept_match(Checking *checking, const Directive *directive, Str match) {
    if (checking->flags->is_verbose) complaints_note_match(&checking->complaints, directive, match);
}

static bool is_free_of(Checking *checking, Row nots, Str subject) {
    bool is_free = true;
    for (const Directive *directive = nots.first; directive < nots.end; directive++) {
        PatternMatch found = search(checking, directive, subject);
        if (found.problem) complain_of_absence(&checking->complaints, directive, subject, 0, &found);
        if (found.match.data)
            complain_of_match(&checking->complaints, directive, "excluded string found in input", found.match,
                              NULL);
        is_free &= !found.problem && !found.match.data;
    }
    return is_free;
}

/* Adds the first match that overlaps none of `taken`, which stay in order. */
static bool place_dag(Checking *checking, const Directive *directive, Str subject, Matches *taken) {
    uint32_t at = 0;
    Str match;
    for (;; subject = between(end_of(taken->items[at++]), end_of(subject))) {
        match = expect(checking, directive, subject, 0);
        if (!match.data) return false;
        while (at < taken->count && end_of(taken->items[at]) <= match.data) at++;
        if (checking->flags->allows_dag_overlap || at == taken->count ||
            end_of(match) <= taken->items[at].data)
            break;
    }
    accept_match(checking, directive, match);
    VEC_PUSH(checking->arena, taken, match);
    memmove(taken->items + at + 1, taken->items + at, (taken->count - 1 - at) * sizeof match);
    taken->items[at] = match;
    return true;
}

/* From the start of the group's first match to the end of its last. Without data after a complaint. */
static Str match_dags(Checking *checking, Row dags, Str subject) {
    Matches taken = {0};
    for (const Directive *directive = dags.first; directive < dags.end; directive++)
        if (!place_dag(checking, directive, subject, &taken)) return (Str){0};
    const char *from = end_of(subject), *to = subject.data;
    FOR_EACH (match, &taken) {
        if (match->data < from) from = match->data;
        if (end_of(*match) > to) to = end_of(*match);
    }
    return between(from, to);
}

/* Up to two. A "\r" counts as well, unless it makes a pair with a "\n". */
static uint32_t count_line_ends(Str text) {
    uint32_t count = 0;
    for (scan_until(&text, "\r\n"); text.size && count < 2; scan_until(&text, "\r\n"), count++)
        if (!scan_take(&text, "\r\n") && !scan_take(&text, "\n\r")) scan_cut(&text, 1);
    return count;
}

static const char *line_fault(DirectiveKind kind, Str skipped) {
    if (kind != DIRECTIVE_SAME && kind != DIRECTIVE_NEXT && kind != DIRECTIVE_EMPTY) return NULL;
    uint32_t line_ends = count_line_ends(skipped);
    if (kind == DIRECTIVE_SAME) return line_ends ? "is not on the same line as the previous match" : NULL;
    if (!line_ends) return "is on the same line as the previous match";
    return line_ends > 1 ? "is not on the line after the previous match" : NULL;
}

/* From the start of its first match to the end of its last. Without data after a complaint. */
static Str match_in_order(Checking *checking, const Directive *directive, Str subject) {
    const char *first = NULL, *previous = subject.data;
    for (uint32_t i = 0; i < directive->count; i++) {
        Str match = expect(checking, directive, subject, i);
        if (!match.data) return match;
        const char *fault = line_fault(directive->kind, between(previous, match.data));
        if (fault) {
            complain_of_match(&checking->complaints, directive, fault, match, previous);
            return (Str){0};
        }
        accept_match(checking, directive, match);
        if (!i) first = match.data;
        subject = between(end_of(match), end_of(subject));
    }
    return between(first, subject.data);
}

static Row take_row(const Directive **next, DirectiveKind kind) {
    Row row = {*next, *next};
    while (row.end->kind == kind) row.end++;
    *next = row.end;
    return row;
}

/* The directives up to `last`, which is a label or the end. The first mismatch ends the block. */
static void check_block(Checking *checking, const Directive *next, const Directive *last, Str subject) {
    while (next <= last) {
        Row nots = take_row(&next, DIRECTIVE_NOT);
        Str match = str_after(subject, subject.size);
        if (next->kind == DIRECTIVE_DAG)
            match = match_dags(checking, take_row(&next, DIRECTIVE_DAG), subject);
        else if (next++->kind != DIRECTIVE_END)
            match = match_in_order(checking, next - 1, subject);
        if (!match.data || !is_free_of(checking, nots, between(subject.data, match.data))) return;
        subject = between(end_of(match), end_of(subject));
    }
}

static void clear_local_variables(PatternVariables *variables) {
    FOR_EACH (variable, &variables->all) (*variable)->has_value &= (*variable)->name.data[0] == '$';
}

/* A block ends with the first match of its label, which is looked for before the rest of the block. */
static void check_input(Checking *checking, Str rest) {
    const Directive *first = checking->file.directives.items;
    FOR_EACH (last, &checking->file.directives) {
        if (last->kind != DIRECTIVE_LABEL && last->kind != DIRECTIVE_END) continue;
        Str label = last->kind == DIRECTIVE_LABEL ? expect(checking, last, rest, 0) : rest;
        if (!label.data) return;
        if (checking->flags->scopes_variables && first != checking->file.directives.items)
            clear_local_variables(&checking->file.variables);
        check_block(checking, first, last, scan_cut(&rest, between(rest.data, end_of(label)).size));
        first = last + 1;
    }
}

/* Bytes are compared as they are, as FileCheck does, but for UTF-16, of which it makes nothing. */
static const Document *load(Arena *arena, const char *path, const FileCheckFlags *flags, Diag *diag) {
    Str bytes;
    if (!file_read(arena, path, &bytes, diag)) return NULL;
    if (str_starts_with(bytes, STR("\xff\xfe")) || str_starts_with(bytes, STR("\xfe\xff"))) {
        const Source *source = source_from_bytes(arena, file_label(path), bytes, &(Diag){.arena = arena});
        if (source) bytes = source->text;
    }
    return document_make(arena, file_label(path), bytes, flags->keeps_blanks);
}

static const Document *load_input(Arena *arena, const FileCheckFlags *flags, Diag *diag) {
    const Document *input = load(arena, flags->input_path, flags, diag);
    if (!input || input->text.size || flags->allows_empty) return input;
    diag_fail(diag, "'%s' is empty; --allow-empty permits that", input->source.path);
    return NULL;
}

Status filecheck_run(Arena *arena, const FileCheckFlags *flags, Diag *diag) {
    Checking checking = {.arena = arena, .flags = flags, .complaints.text.arena = arena};
    if (!flags->check_path) diag_fail(diag, "filecheck takes a check file; see lockstep filecheck --help");
    const Document *checks = flags->check_path ? load(arena, flags->check_path, flags, diag) : NULL;
    if (!checks) return STATUS_BAD_INPUT;
    Status status = check_file_read(arena, flags, checks, &checking.file, diag);
    if (status != STATUS_OK) return status;
    Complaints *complaints = &checking.complaints;
    complaints->input = load_input(arena, flags, diag);
    if (!complaints->input) return STATUS_BAD_INPUT;

    check_input(&checking, complaints->input->text);
    arena_free(&checking.scratch);
    complaints_list_input(complaints, flags);
    if (complaints->text.size) print_message(complaints->text.data);
    if (flags->is_json) {
        Text json = {.arena = arena};
        complaints_add_json(&json, complaints, flags);
        fputs(json.data, stdout);
    }
    return checking.is_past_limit ? STATUS_BAD_INPUT : complaints->all.count ? STATUS_INVALID : STATUS_OK;
}
