#include "workflows/report/document.h"

#include "ir/read.h"
#include "workflows/report/lexemes.h"

#include <iconv.h>

enum { MAX_UTF8_GROWTH = 4 };

Str report_to_utf8(Arena *arena, Str text, const char *charset) {
    iconv_t converter = iconv_open("UTF-8", charset);
    if ((intptr_t)converter == -1) return text;
    size_t left = text.size, room = text.size * MAX_UTF8_GROWTH;
    char *in = (char *)text.data, *start = NEW_ARRAY(arena, char, room + 1), *out = start;
    while (iconv(converter, &in, &left, &out, &room) == (size_t)-1 && left && room) {
        *out++ = '?';
        in++, left--, room--;
    }
    iconv_close(converter);
    return (Str){start, (size_t)(out - start)};
}

static Str without_wide_encoding(Arena *arena, Str bytes) {
    if (bytes.size < 4) return bytes;
    const char *b = bytes.data;
    if (scan_starts(bytes, "\xFF\xFE") || (b[0] && !b[1]))
        return report_to_utf8(arena, bytes, b[2] || b[3] ? "UTF-16LE" : "UTF-32LE");
    if (scan_starts(bytes, "\xFE\xFF") || !b[0])
        return report_to_utf8(arena, bytes, b[0] || b[1] ? "UTF-16BE" : "UTF-32BE");
    return bytes;
}

ReportLines report_split_lines(Arena *arena, const char *path, Str bytes) {
    Str rest = without_wide_encoding(arena, bytes);
    if (scan_starts(rest, "\uFEFF")) rest = str_after(rest, strlen("\uFEFF"));
    ReportLines lines = {0};
    while (rest.size && lines.count <= MAX_REPORT_LINES) {
        size_t size = 0;
        while (size < rest.size && rest.data[size] != '\n' && rest.data[size] != '\r') size++;
        ReportLine line = {.text = {rest.data, size}, .path = path, .number = lines.count + 1};
        VEC_PUSH(arena, &lines, line);
        rest = str_after(rest, size);
        size_t doubled = scan_starts(rest, "\r\r\n") ? 2 : scan_starts(rest, "\r\n");
        rest = str_after(rest, doubled + (rest.size > 0));
    }
    return lines;
}

/* One line at a time, so that a lone quotation mark in prose opens no string for the lines after it. */
static Str repaired(Arena *arena, Str text) {
    if (scan_is_plain(text)) return text;
    Diag ignored = {.arena = arena};
    const Source *source = source_from_bytes(arena, "", str_copy(arena, text), &ignored);
    return source ? source->text : text;
}

static Str unquoted(Str text) {
    for (;;) {
        size_t indent = scan_span(text, " ");
        if (indent > 4 || scan_at(text, indent) != '>') return text;
        text = str_after(text, indent + 1 + (scan_at(text, indent + 1) == ' '));
    }
}

static void add_line(Document *document, const ReportLine *model, Str text, LineMark mark) {
    if ((mark || scan_trim(text).size) && document->lines.count <= MAX_REPORT_LINES)
        VEC_PUSH(document->arena, &document->lines, report_line_like(model, scan_trim_end(text), mark));
}

/* IR between backticks becomes a line of its own. */
static void add_with_code_spans(Document *document, const ReportLine *model, Str text) {
    const char *start = text.data;
    for (Str rest = text; rest.size;) {
        scan_take(&rest, '`');
        Str span = scan_take(&rest, '`');
        LineKind kind = report_line_kind(span);
        if (kind != LINE_DEFINE && kind != LINE_INSTRUCTION) continue;
        add_line(document, model, (Str){start, (size_t)(span.data - 1 - start)}, MARK_NONE);
        add_line(document, model, STR(""), MARK_FENCE);
        add_line(document, model, span, MARK_NONE);
        add_line(document, model, STR(""), MARK_FENCE);
        start = rest.data;
    }
    add_line(document, model, str_after(text, (size_t)(start - text.data)), MARK_NONE);
}

static bool names_a_language(Str text) {
    text = scan_trim(text);
    if (report_line_kind(text) != LINE_PROSE || scan_has(text, " -")) return false;
    scan_take(&text, ' ');
    return !scan_has(text, " ");
}

static void add_piece(Document *document, const ReportLine *model, Str piece, bool starts_line) {
    piece = repaired(document->arena, piece);
    if (starts_line) piece = unquoted(piece);
    Str after = piece, before = scan_take(&after, '`');
    bool has_backtick = before.size < piece.size,
         is_prose = has_backtick && report_line_kind(before) == LINE_PROSE;
    if (is_prose && scan_has(after, "`")) {
        add_with_code_spans(document, model, piece);
    } else if (has_backtick && !scan_has(before, ";") && !scan_has(before, "\"") && !scan_has(after, "`")) {
        /* One end of a span of several lines. */
        add_line(document, model, before, MARK_NONE);
        add_line(document, model, after, MARK_NONE);
    } else {
        add_line(document, model, piece, MARK_NONE);
    }
}

/* A fence may stand anywhere in a line, as people also write ```opt -O2``` and }```. */
static void add_with_fences(Document *document, const ReportLine *line) {
    Str rest = line->text, bare = scan_trim(unquoted(rest));
    if (scan_starts(bare, "~~~") || scan_starts(bare, "{code") || scan_is(bare, "{noformat}")) {
        add_line(document, line, STR(""), MARK_FENCE);
        return;
    }
    for (bool is_first = true; rest.size; is_first = false) {
        size_t at = scan_find(rest, "```");
        if (is_first || at < rest.size || !names_a_language(rest))
            add_piece(document, line, (Str){rest.data, at}, is_first);
        if (at < rest.size) add_line(document, line, STR(""), MARK_FENCE);
        rest = str_after(rest, at + scan_span(str_after(rest, at), "`"));
    }
}

void report_add_text(Document *document, const ReportLines *lines, bool is_html) {
    ReportLines plain = report_strip_markup(document->arena, lines, is_html || report_starts_as_html(lines));
    FOR_EACH (line, &plain) add_with_fences(document, line);
    document->is_too_long |= lines->count > MAX_REPORT_LINES || plain.count > MAX_REPORT_LINES;
}

static const char *binary_format(Str bytes) {
    static const struct {
        const char *magic, *advice;
    } formats[] = {
        {"\x1F\x8B", "a gzip file; unpack it first"},
        {"PK\x03\x04", "a zip file; unpack it first"},
        {"%PDF-", "a PDF file; save the report as text or HTML"},
        {"BC\xC0\xDE", "LLVM bitcode, not a report; give it to lockstep opt or lockstep check"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (scan_starts(bytes, formats[i].magic)) return formats[i].advice;
    return NULL;
}

bool report_read_document(Arena *arena, const char *path, Str bytes, Document *document, Diag *diag) {
    *document = (Document){.arena = arena, .path = path};
    if (bytes.size > MAX_REPORT_BYTES)
        return diag_fail(diag, "'%s' is past the limit of %d MiB for a report", path, MAX_REPORT_BYTES >> 20);
    if (binary_format(bytes)) return diag_fail(diag, "'%s' is %s", path, binary_format(bytes));
    ReportLines lines = report_split_lines(arena, path, bytes);
    if (lines.count <= MAX_REPORT_LINES && !report_add_mail(document, &lines))
        report_add_text(document, &lines, false);
    if (lines.count > MAX_REPORT_LINES || document->is_too_long || document->lines.count > MAX_REPORT_LINES)
        return diag_fail(diag, "'%s' is past the limit of %d lines for a report", path, MAX_REPORT_LINES);
    report_undo_viewers(arena, &document->lines);
    lines = report_unfold_columns(arena, &document->lines);
    document->lines = report_unfold_diffs(arena, &lines);
    return true;
}
