/* workflows/report/document.h: from the bytes of a report to the lines that its author meant. */
#pragma once

#include "workflows/process.h"

/* docs/reports.md lists the same figures. */
enum { MAX_REPORT_BYTES = 8 << 20, MAX_REPORT_LINES = 200000 };

typedef enum {
    MARK_NONE,
    MARK_FENCE,
    /* A diff's hunk, or a text in two columns, is given as one side and then the other. */
    MARK_OLD_LINES,
    MARK_LEFT_COLUMN,
    MARK_SECOND_SIDE,
    MARK_END_OF_SIDES,
} LineMark;

/* Several may share a number, as after <br>. */
typedef struct {
    Str text;
    const char *path; /* the report's; or with a part's name added, if the part's lines are not the file's */
    uint32_t number;
    LineMark mark; /* a marked line has no text */
} ReportLine;

typedef VEC(ReportLine) ReportLines;

typedef struct {
    Arena *arena;
    const char *path;
    ReportLines lines;  /* none is blank */
    Words unread_parts; /* the attachments of a mail that are not text */
    bool is_too_long;
} Document;

/* False after an error. */
bool report_read_document(Arena *arena, const char *path, Str bytes, Document *document, Diag *diag);

/* The stages of that. Each stops soon after it has made more than MAX_REPORT_LINES lines. */

/* UTF-8 for text in `charset`; unchanged if the charset is not known. Bad bytes become "?". */
Str report_to_utf8(Arena *arena, Str text, const char *charset);
/* Numbered from 1. UTF-16 is decoded, and any line ending ends a line. */
ReportLines report_split_lines(Arena *arena, const char *path, Str bytes);
/* Adds Markdown, HTML or plain text to the document. */
void report_add_text(Document *document, const ReportLines *lines, bool is_html);
/* Adds the subject, the text and the attachments of a mail. False, and nothing is added, if it is no mail. */
bool report_add_mail(Document *document, const ReportLines *lines);
/* Without tags, and with characters for entities. In Markdown, fenced code keeps what looks like a tag. */
ReportLines report_strip_markup(Arena *arena, const ReportLines *lines, bool is_html);
bool report_starts_as_html(const ReportLines *lines);
void report_undo_viewers(Arena *arena, ReportLines *lines);
ReportLines report_unfold_columns(Arena *arena, const ReportLines *lines);
ReportLines report_unfold_diffs(Arena *arena, const ReportLines *lines);

static inline ReportLine report_line_like(const ReportLine *model, Str text, LineMark mark) {
    return (ReportLine){text, model->path, model->number, mark};
}
