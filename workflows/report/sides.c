/* Texts that hold both sides in the same lines: diffs, and two columns. */
#include "workflows/report/lexemes.h"

enum { TAB_STOP = 8, DIFF_INDENT = 3 };

static void add_mark(Arena *arena, ReportLines *out, const ReportLine *model, LineMark mark) {
    VEC_PUSH(arena, out, report_line_like(model, STR(""), mark));
}

static void add_text(Arena *arena, ReportLines *out, const ReportLine *model, Str text) {
    if (scan_trim(text).size) VEC_PUSH(arena, out, report_line_like(model, scan_trim_end(text), MARK_NONE));
}

static Str without_tabs(Arena *arena, Str text) {
    if (!scan_has(text, "\t")) return text;
    Text wide = {.arena = arena};
    for (size_t i = 0; i < text.size; i++) do
            text_add(&wide, text.data[i] == '\t' ? STR(" ") : (Str){text.data + i, 1});
        while (text.data[i] == '\t' && wide.size % TAB_STOP);
    return text_str(&wide);
}

/* Where the right column starts, if the line has the start of a function or of a dump in each; or 0. */
static size_t second_column(Arena *arena, Str text) {
    LineKind kind = report_line_kind(text);
    if (kind != LINE_DEFINE && kind != LINE_DUMP_HEADER) return 0;
    text = without_tabs(arena, text);
    const char *start = kind == LINE_DEFINE ? "define " : "*** IR Dump ";
    size_t first = scan_find(text, start) + strlen(start);
    if (first > text.size) return 0;
    size_t column = first + scan_find(str_after(text, first), start);
    if (column == text.size) return 0;
    if (kind == LINE_DUMP_HEADER && text.data[column - 2] == ';') column -= 2;
    bool is_whole = scan_last(scan_trim_end((Str){text.data, column})) == '}';
    return text.data[column - 1] == ' ' && !is_whole ? column : 0;
}

/* The left cell loses the mark that `diff -y` puts between the columns. */
static void split_row(Arena *arena, Str text, size_t column, Str cells[2]) {
    text = without_tabs(arena, text);
    size_t at = column < text.size ? column : text.size;
    while (at && at < text.size && text.data[at - 1] != ' ') at--;
    cells[0] = scan_trim_end((Str){text.data, at});
    cells[1] = str_after(text, at);
    if (scan_is_one_of(scan_last(cells[0]), "|<>") &&
        (cells[0].size == 1 || cells[0].data[cells[0].size - 2] == ' '))
        cells[0].size--;
}

static uint32_t end_of_columns(Arena *arena, const ReportLines *lines, uint32_t at, size_t column) {
    for (bool is_in_body = false; at < lines->count && !lines->items[at].mark; at++) {
        Str cells[2];
        split_row(arena, lines->items[at].text, column, cells);
        LineKind kind = report_line_kind(cells[0]);
        if (kind == LINE_PROSE && !is_in_body && scan_trim(cells[0]).size && cells[0].data[0] != ' ') break;
        if (kind == LINE_DEFINE || kind == LINE_CLOSE) is_in_body = kind == LINE_DEFINE;
    }
    return at;
}

ReportLines report_unfold_columns(Arena *arena, const ReportLines *lines) {
    ReportLines out = {0};
    for (uint32_t at = 0, end; at < lines->count; at = end) {
        const ReportLine *first = &lines->items[at];
        size_t column = second_column(arena, first->text);
        end = column ? end_of_columns(arena, lines, at, column) : at;
        if (end == at) {
            VEC_PUSH(arena, &out, lines->items[end++]);
            continue;
        }
        for (size_t side = 0; side < 2; side++) {
            add_mark(arena, &out, first, side ? MARK_SECOND_SIDE : MARK_LEFT_COLUMN);
            for (const ReportLine *line = first; line < lines->items + end; line++) {
                Str cells[2];
                split_row(arena, line->text, column, cells);
                add_text(arena, &out, line, cells[side]);
            }
        }
        add_mark(arena, &out, first, MARK_END_OF_SIDES);
    }
    return out;
}

/* '+', '-', or NUL for a line that both sides have. */
static char sign_of(Str text) {
    text = scan_trim(text);
    bool is_signed = scan_is_one_of(scan_at(text, 0), "+-") && !scan_is_one_of(scan_at(text, 1), "+->");
    return (char)(is_signed ? text.data[0] : '\0');
}

static Str unsigned_text(Arena *arena, Str text) {
    if (!sign_of(text)) return text;
    Str copy = str_copy(arena, text);
    ((char *)copy.data)[scan_span(text, " \t")] = ' ';
    return copy;
}

static LineKind kind_past_sign(Str text) {
    return report_line_kind(sign_of(text) ? str_after(scan_trim(text), 1) : text);
}

static bool may_be_in_hunk(const ReportLine *line) {
    if (line->mark) return false;
    Str bare = scan_trim(sign_of(line->text) ? str_after(scan_trim(line->text), 1) : line->text);
    LineKind kind = kind_past_sign(line->text);
    if (kind == LINE_ARROW || kind == LINE_DUMP_HEADER || kind == LINE_ELLIPSIS) return false;
    if (kind == LINE_LABEL && isupper((unsigned char)bare.data[0]) && bare.data == line->text.data)
        return false;
    /* Such as the cases of a switch. An item of a list has one space after its dash. */
    bool is_indented = bare.data - line->text.data >= DIFF_INDENT && scan_is_space(bare.data[-2]);
    return kind != LINE_PROSE || !bare.size || is_indented;
}

static void add_hunk(Arena *arena, ReportLines *out, const ReportLine *first, const ReportLine *end) {
    /* A patch to a test changes an input; it shows no output. */
    for (const ReportLine *line = first; line < end; line++)
        if (sign_of(line->text) && scan_has(line->text, "; CHECK")) return;
    for (size_t side = 0; side < 2; side++) {
        add_mark(arena, out, first, side ? MARK_SECOND_SIDE : MARK_OLD_LINES);
        for (const ReportLine *line = first; line < end; line++)
            if (sign_of(line->text) != "+-"[side])
                add_text(arena, out, line, unsigned_text(arena, line->text));
    }
    add_mark(arena, out, first, MARK_END_OF_SIDES);
}

ReportLines report_unfold_diffs(Arena *arena, const ReportLines *lines) {
    ReportLines out = {0};
    for (uint32_t at = 0, end; at < lines->count; at = end) {
        bool changes_ir = false;
        for (end = at; end < lines->count && may_be_in_hunk(&lines->items[end]); end++) {
            Str text = lines->items[end].text;
            LineKind kind = sign_of(text) ? kind_past_sign(text) : LINE_PROSE;
            changes_ir |= kind == LINE_INSTRUCTION || report_starts_entity(kind) ||
                          (sign_of(text) && scan_has(text, ", label %"));
        }
        end += end == at;
        if (changes_ir)
            add_hunk(arena, &out, lines->items + at, lines->items + end);
        else
            for (uint32_t i = at; i < end; i++) VEC_PUSH(arena, &out, lines->items[i]);
    }
    return out;
}
