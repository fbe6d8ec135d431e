/* What viewers and mailers do to IR: line numbers, demangled names, and broken comments. */
#include "workflows/report/lexemes.h"

enum { SHORTEST_GUTTER_RUN = 3, LONGEST_DEMANGLED_NAME = 2000 };

/* The size of a viewer's line number at the start, as in "12 | " or "12: "; or 0. */
static size_t gutter_size(Str text, unsigned long *number) {
    size_t indent = scan_span(text, " \t"), digits = scan_span(str_after(text, indent), "0123456789");
    size_t end = indent + digits;
    if (!digits || digits > 7 || (end < text.size && !scan_is_one_of(text.data[end], " \t:|"))) return 0;
    *number = 0;
    for (size_t i = indent; i < end; i++) *number = *number * 10 + (unsigned long)(text.data[i] - '0');
    size_t bar = end + scan_span(str_after(text, end), " ");
    return scan_is_one_of(scan_at(text, bar), ":|") ? bar + 1 : end;
}

static void remove_gutters(ReportLines *lines) {
    uint32_t kept = 0;
    for (uint32_t at = 0, end; at < lines->count; at = end) {
        unsigned long first = 0, number = 0;
        bool is_numbered = gutter_size(lines->items[at].text, &first);
        for (end = at + 1; is_numbered && end < lines->count; end++)
            if (!gutter_size(lines->items[end].text, &number) || number != first + end - at) break;
        for (uint32_t i = at; i < end; i++) {
            ReportLine line = lines->items[i];
            if (end - at >= SHORTEST_GUTTER_RUN)
                line.text = str_after(line.text, gutter_size(line.text, &number));
            if (line.mark || line.text.size) lines->items[kept++] = line;
        }
    }
    lines->count = kept;
}

/* The size of a name such as `f(int)` or `a::b<c>() const`, if arguments follow it; or 0. */
static size_t demangled_size(Str text) {
    if (scan_at(text, 0) == '"') return 0;
    int depth = 0;
    for (size_t at = 0; at < text.size && at < LONGEST_DEMANGLED_NAME && !scan_is_one_of(text.data[at], "@%");
         at++) {
        depth += (text.data[at] == '(') - (text.data[at] == ')');
        if (text.data[at] != ')' || depth) continue;
        size_t end = at + 1 + (scan_starts(str_after(text, at + 1), " const") ? strlen(" const") : 0);
        if (scan_at(text, end) != ':') return scan_at(text, end) == '(' ? end : 0;
    }
    return 0;
}

static Str with_names_quoted(Arena *arena, Str line) {
    if (!scan_has(line, "@") || !(scan_has(line, ")(") || scan_has(line, ") const(")) ||
        scan_has(line, " c\""))
        return line;
    Text text = {.arena = arena};
    while (scan_has(line, "@")) {
        text_add(&text, scan_take(&line, '@'));
        Str name = {line.data, demangled_size(line)};
        text_printf(&text, name.size ? "@\"%.*s\"" : "@%.*s", STR_ARG(name));
        line = str_after(line, name.size);
    }
    text_add(&text, line);
    return text_str(&text);
}

/* What a mailer leaves on the next line when it breaks "; preds = %a, %b". */
static bool is_rest_of_predecessors(Str text) {
    Lexeme lexeme = report_next_lexeme(&text);
    if (lexeme_is(&lexeme, "preds")) lexeme = report_next_lexeme(&text);
    if (lexeme_is(&lexeme, "=")) lexeme = report_next_lexeme(&text);
    while (lexeme.kind == LEXEME_LOCAL || lexeme_is(&lexeme, ",")) lexeme = report_next_lexeme(&text);
    return !lexeme.kind;
}

void report_undo_viewers(Arena *arena, ReportLines *lines) {
    remove_gutters(lines);
    bool is_in_predecessors = false;
    FOR_EACH (line, lines) {
        if (is_in_predecessors && !line->mark && !scan_has(line->text, ";") &&
            is_rest_of_predecessors(line->text))
            line->text = STR(";");
        else
            is_in_predecessors = scan_has(line->text, "; preds") ||
                                 (scan_last(line->text) == ';' && scan_has(line->text, ":"));
        line->text = with_names_quoted(arena, line->text);
    }
}
