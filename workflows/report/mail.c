/* Messages and their parts: RFC 5322, MIME (RFC 2045 and 2046) and flowed text (RFC 3676). */
#include "workflows/report/document.h"
#include "workflows/report/scan.h"

enum { MAX_PART_DEPTH = 16, LONGEST_PARAMETER = 200 };

typedef struct {
    Str type, encoding, disposition, subject;
    uint32_t known_count; /* of the fields that tell a mail from a text that starts with "Title: " */
    ReportLines body;
} Part;

static ReportLines lines_between(const ReportLines *lines, uint32_t from, uint32_t to) {
    return from < to ? (ReportLines){lines->items + from, to - from, to - from} : (ReportLines){0};
}

/* Empty unless the line starts a field. */
static Str field_name(Str line) {
    size_t size = 0;
    while (scan_is_alnum(scan_at(line, size)) || scan_is_one_of(scan_at(line, size), "-_")) size++;
    return (Str){line.data, scan_at(line, size) == ':' ? size : 0};
}

static Part read_part(Arena *arena, const ReportLines *lines) {
    Part part = {0};
    uint32_t at = lines->count && scan_starts(lines->items[0].text, "From ");
    while (at < lines->count && field_name(lines->items[at].text).size) {
        char buffer[SCAN_WORD_BYTES];
        Str line = lines->items[at++].text, name = scan_lowered(field_name(line), buffer);
        Text unfolded = {.arena = arena};
        text_add(&unfolded, str_after(line, field_name(line).size + 1));
        while (at < lines->count && scan_span(lines->items[at].text, " \t") &&
               scan_trim(lines->items[at].text).size)
            text_add(&unfolded, lines->items[at++].text);
        Str value = scan_trim(text_str(&unfolded));
        if (scan_is(name, "content-type")) part.type = value;
        if (scan_is(name, "content-transfer-encoding")) part.encoding = value;
        if (scan_is(name, "content-disposition")) part.disposition = value;
        if (scan_is(name, "subject")) part.subject = value;
        part.known_count += scan_is_among(name, "from to subject date message-id mime-version received "
                                                "content-type content-transfer-encoding");
    }
    part.body = lines_between(lines, at + (at < lines->count && !scan_trim(lines->items[at].text).size),
                              lines->count);
    return part;
}

/* `name` ends in "=". Empty if it is absent. */
static Str parameter(Str field, const char *name) {
    for (scan_take(&field, ';'); field.size; scan_take(&field, ';')) {
        field = scan_trim(field);
        if (!scan_starts_in_any_case(field, name)) continue;
        field = str_after(field, strlen(name));
        bool is_quoted = scan_at(field, 0) == '"';
        field = str_after(field, is_quoted);
        Str value = scan_trim(scan_take(&field, is_quoted ? '"' : ';'));
        return (Str){value.data, value.size < LONGEST_PARAMETER ? value.size : LONGEST_PARAMETER};
    }
    return STR("");
}

static Str from_base64(Arena *arena, const ReportLines *lines) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Text bytes = {.arena = arena};
    uint32_t bits = 0, count = 0;
    FOR_EACH (line, lines)
        for (size_t i = 0; i < line->text.size; i++) {
            if (line->text.data[i] == '=') count = 0;
            if (!scan_is_one_of(line->text.data[i], digits)) continue;
            bits = bits << 6 | (uint32_t)(strchr(digits, line->text.data[i]) - digits);
            count += 6;
            if (count < 8) continue;
            count -= 8;
            text_add_char(&bytes, (char)(bits >> count));
        }
    return text_str(&bytes);
}

static int hex_value(char c) { return scan_is_digit(c) ? c - '0' : tolower((unsigned char)c) - 'a' + 10; }

static void add_unescaped(Text *out, Str s) {
    for (size_t i = 0; i < s.size; i++) {
        bool is_escape =
            s.data[i] == '=' && isxdigit((uint8_t)scan_at(s, i + 1)) && isxdigit((uint8_t)scan_at(s, i + 2));
        text_add_char(
            out, (char)(is_escape ? hex_value(s.data[i + 1]) * 16 + hex_value(s.data[i + 2]) : s.data[i]));
        i += is_escape ? 2 : 0;
    }
}

/* A line has the number of the one on which it starts. */
static ReportLines from_quoted_printable(Arena *arena, const ReportLines *lines) {
    ReportLines decoded = {0};
    for (uint32_t at = 0; at < lines->count;) {
        const ReportLine *first = &lines->items[at];
        Text text = {.arena = arena};
        for (bool goes_on = true; goes_on && at < lines->count; at++) {
            Str piece = scan_trim_end(lines->items[at].text);
            goes_on = scan_last(piece) == '=';
            add_unescaped(&text, (Str){piece.data, piece.size - goes_on});
        }
        for (Str rest = text_str(&text); rest.size && decoded.count <= MAX_REPORT_LINES;) {
            Str line = scan_take(&rest, '\n');
            line.size -= scan_last(line) == '\r';
            VEC_PUSH(arena, &decoded, report_line_like(first, line, MARK_NONE));
        }
        if (!text.size) VEC_PUSH(arena, &decoded, report_line_like(first, STR(""), MARK_NONE));
    }
    return decoded;
}

static ReportLines from_flowed(Arena *arena, const ReportLines *lines, bool deletes_spaces) {
    ReportLines joined = {0};
    for (uint32_t at = 0; at < lines->count;) {
        const ReportLine *first = &lines->items[at];
        size_t depth = scan_span(first->text, ">");
        Text text = {.arena = arena};
        for (bool goes_on = true;
             goes_on && at < lines->count && scan_span(lines->items[at].text, ">") == depth; at++) {
            Str piece = str_after(lines->items[at].text, depth);
            piece = str_after(piece, scan_at(piece, 0) == ' ');
            goes_on = scan_last(piece) == ' ' && !scan_is(piece, "-- ");
            text_add(&text, (Str){piece.data, piece.size - (goes_on && deletes_spaces)});
        }
        VEC_PUSH(arena, &joined, report_line_like(first, text_str(&text), MARK_NONE));
    }
    return joined;
}

static bool is_text(Str bytes) {
    bool is_wide = scan_starts(bytes, "\xFF\xFE") || scan_starts(bytes, "\xFE\xFF");
    return is_wide || (!memchr(bytes.data, '\0', bytes.size) && !scan_starts(bytes, "\x1F\x8B"));
}

static void add_prose(Document *document, const ReportLine *model, const char *text) {
    ReportLine line = report_line_like(model, str_of(text), MARK_NONE);
    report_add_text(document, &(ReportLines){&line, 1, 1}, false);
}

static void add_leaf(Document *document, const Part *part) {
    Arena *arena = document->arena;
    if (!part->body.count) return;
    Str name = parameter(part->disposition, "filename="), named_set = parameter(part->type, "charset=");
    if (!name.size) name = parameter(part->type, "name=");
    bool is_utf8 = !named_set.size || scan_has(named_set, "/") ||
                   scan_starts_in_any_case(named_set, "utf-8") ||
                   scan_starts_in_any_case(named_set, "us-ascii");
    const char *charset = is_utf8 ? NULL : str_copy(arena, named_set).data;
    ReportLines lines = part->body;
    if (scan_starts_in_any_case(part->encoding, "base64")) {
        Str bytes = from_base64(arena, &lines);
        if (charset) bytes = report_to_utf8(arena, bytes, charset);
        const char *shown = name.size ? str_copy(arena, name).data
                                      : arena_printf(arena, "part at line %u", part->body.items->number);
        if (!is_text(bytes)) {
            VEC_PUSH(arena, &document->unread_parts, shown);
            return;
        }
        lines = report_split_lines(arena, arena_printf(arena, "%s[%s]", document->path, shown), bytes);
    } else {
        if (scan_starts_in_any_case(part->encoding, "quoted-printable"))
            lines = from_quoted_printable(arena, &lines);
        if (charset)
            FOR_EACH (line, &lines)
                if (!scan_is_plain(line->text)) line->text = report_to_utf8(arena, line->text, charset);
    }
    document->is_too_long |= lines.count > MAX_REPORT_LINES;
    if (scan_starts_in_any_case(parameter(part->type, "format="), "flowed"))
        lines = from_flowed(arena, &lines, scan_starts_in_any_case(parameter(part->type, "delsp="), "yes"));
    /* A name such as after.ll says which side it is. */
    add_prose(document, part->body.items, "```");
    if (name.size) add_prose(document, part->body.items, arena_printf(arena, "%.*s:", STR_ARG(name)));
    report_add_text(document, &lines, scan_starts_in_any_case(part->type, "text/html"));
}

static bool is_boundary(Str line, Str boundary) {
    if (!scan_starts(line, "--") || !str_starts_with(str_after(line, 2), boundary)) return false;
    Str rest = scan_trim(str_after(line, 2 + boundary.size));
    return !rest.size || scan_is(rest, "--");
}

static void add_part(Document *document, const Part *part, uint32_t depth);

static bool defines_something(const Document *document, uint32_t from) {
    for (uint32_t i = from; i < document->lines.count; i++)
        if (scan_has(document->lines.items[i].text, " = ") ||
            scan_has(document->lines.items[i].text, "define "))
            return true;
    return false;
}

static void add_multipart(Document *document, const Part *part, Str boundary, uint32_t depth) {
    bool takes_one = scan_starts_in_any_case(part->type, "multipart/alternative");
    const ReportLines *body = &part->body;
    for (uint32_t at = 0, start = 0; at <= body->count; at++) {
        if (at < body->count && !is_boundary(body->items[at].text, boundary)) continue;
        uint32_t count_before = document->lines.count;
        if (start) {
            ReportLines lines = lines_between(body, start, at);
            Part inner = read_part(document->arena, &lines);
            add_part(document, &inner, depth + 1);
        }
        if (takes_one && defines_something(document, count_before)) return;
        start = at + 1;
    }
}

static void add_part(Document *document, const Part *part, uint32_t depth) {
    Str boundary = parameter(part->type, "boundary=");
    if (depth == MAX_PART_DEPTH) {
        VEC_PUSH(document->arena, &document->unread_parts, "a part that is nested too deeply");
    } else if (scan_starts_in_any_case(part->type, "multipart/") && boundary.size) {
        add_multipart(document, part, boundary, depth);
    } else if (scan_starts_in_any_case(part->type, "message/rfc822")) {
        Part inner = read_part(document->arena, &part->body);
        add_part(document, &inner, depth + 1);
    } else {
        add_leaf(document, part);
    }
}

bool report_add_mail(Document *document, const ReportLines *lines) {
    Part mail = read_part(document->arena, lines);
    if (mail.known_count < 2 && !mail.type.size) return false;
    add_prose(document, lines->items, arena_printf(document->arena, "# %.*s", STR_ARG(mail.subject)));
    add_part(document, &mail, 0);
    return true;
}
