/* Tags and entities. Only HTML's own tags are removed: trackers leave `<--` and `require<aa>` unescaped. */
#include "workflows/report/document.h"
#include "workflows/report/scan.h"

#include <stdlib.h>

enum { LONGEST_ENTITY = 12, LAST_CHARACTER = 0x10FFFF };

static const char breaking_tags[] =
    "br p div pre li tr td th table tbody thead ul ol dl dt dd blockquote details "
    "summary h1 h2 h3 h4 h5 h6 hr title html head body section article header "
    "footer main nav textarea figure script style";
static const char inline_tags[] =
    "a b i u s em strong span font code tt kbd samp img meta link small big sub sup "
    "mark ins del wbr center button input form time abbr svg path o:p";

static const struct {
    const char *name, *text;
} entities[] = {
    {"lt", "<"},     {"gt", ">"},     {"amp", "&"},           {"quot", "\""},  {"apos", "'"},
    {"nbsp", " "},   {"ensp", " "},   {"emsp", " "},          {"thinsp", " "}, {"Tab", "\t"},
    {"shy", ""},     {"zwj", ""},     {"ZeroWidthSpace", ""}, {"zwnj", ""},    {"ndash", "-"},
    {"mdash", "--"}, {"minus", "-"},  {"hellip", "..."},      {"ldquo", "\""}, {"rdquo", "\""},
    {"lsquo", "'"},  {"rsquo", "'"},  {"percnt", "%"},        {"commat", "@"}, {"num", "#"},
    {"excl", "!"},   {"equals", "="}, {"lbrace", "{"},        {"rbrace", "}"}, {"lcub", "{"},
    {"rcub", "}"},   {"lpar", "("},   {"rpar", ")"},          {"lsqb", "["},   {"rsqb", "]"},
    {"lbrack", "["}, {"rbrack", "]"}, {"comma", ","},         {"colon", ":"},  {"semi", ";"},
    {"period", "."}, {"lowbar", "_"}, {"ast", "*"},           {"plus", "+"},   {"grave", "`"},
    {"bsol", "\\"},  {"dollar", "$"}, {"rarr", "->"},         {"rArr", "=>"},
};

typedef struct {
    Arena *arena;
    ReportLines lines;
    const ReportLine *model;
    Text text; /* of all the lines */
    size_t line_start;
    const char *awaited; /* what ends the tag, comment or script that is being skipped; or NULL */
    bool is_html, is_in_fence, is_in_pre;
} Stripper;

/* Until all are made, a line has only its size. */
static void end_line(Stripper *s, LineMark mark) {
    Str text = {NULL, s->text.size - s->line_start};
    if (s->lines.count > MAX_REPORT_LINES) return;
    if (text.size) VEC_PUSH(s->arena, &s->lines, report_line_like(s->model, text, mark));
    s->line_start = s->text.size;
}

static void add_character(Stripper *s, unsigned long code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    if (code == '\n') end_line(s, MARK_NONE);
    if (code == '\n' || code == '\r' || code == 0x200B) return;
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text_add_char(&s->text, (char)(leads[more] | code >> (6 * more)));
    while (more--) text_add_char(&s->text, (char)(0x80 | ((code >> (6 * more)) & 0x3F)));
}

/* The size of the entity that `rest` starts with, or 0. */
static size_t take_entity(Stripper *s, Str rest) {
    char name[LONGEST_ENTITY + 4] = {0};
    size_t size = 0;
    while (size + 1 < sizeof name &&
           (scan_is_alnum(scan_at(rest, size + 1)) || scan_at(rest, size + 1) == '#')) {
        name[size] = rest.data[size + 1];
        size++;
    }
    if (scan_at(rest, size + 1) != ';') return 0;
    /* Imports from Bugzilla escaped their own zero-width spaces again. */
    if (scan_starts(rest, "&amp;#8203;")) return strlen("&amp;#8203;");
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        if (strcmp(entities[i].name, name) == 0) {
            text_add(&s->text, str_of(entities[i].text));
            return size + 2;
        }
    if (name[0] != '#') return 0;
    bool is_hex = name[1] == 'x' || name[1] == 'X';
    char *end;
    unsigned long code = strtoul(name + 1 + is_hex, &end, is_hex ? 16 : 10);
    if (*end || !code || code > LAST_CHARACTER) return 0;
    add_character(s, code);
    return size + 2;
}

/* In lower case. Empty unless `text` starts with one of HTML's tags. */
static Str tag_name(Str text, char buffer[SCAN_WORD_BYTES]) {
    if (scan_at(text, 0) != '<') return STR("");
    text = str_after(text, 1 + (scan_at(text, 1) == '/'));
    size_t size = 0;
    while (scan_is_alnum(scan_at(text, size)) || scan_at(text, size) == ':') size++;
    Str name = scan_lowered((Str){text.data, size}, buffer);
    bool is_whole = size == text.size || scan_is_one_of(text.data[size], " \t/>");
    return is_whole && (scan_is_among(name, breaking_tags) || scan_is_among(name, inline_tags)) ? name
                                                                                                : STR("");
}

/* The size of what starts the tag or comment at the start of `rest`, or 0. */
static size_t take_tag(Stripper *s, Str rest, bool has_closer) {
    if (scan_starts(rest, "<!--") || scan_starts_in_any_case(rest, "<!doctype")) {
        s->awaited = rest.data[2] == '-' ? "-->" : ">";
        return 2;
    }
    char buffer[SCAN_WORD_BYTES];
    Str name = tag_name(rest, buffer);
    if (!name.size || !(has_closer || s->is_html)) return 0;
    bool opens = rest.data[1] != '/';
    s->awaited = ">";
    if (s->is_html && opens && scan_is(name, "script")) s->awaited = "</script>";
    if (s->is_html && opens && scan_is(name, "style")) s->awaited = "</style>";
    if (scan_is_among(name, breaking_tags)) end_line(s, MARK_NONE);
    if (scan_is(name, "pre")) {
        s->is_in_pre = opens;
        text_add(&s->text, STR("```"));
        end_line(s, MARK_NONE);
    }
    if (scan_is(name, "code") && !s->is_in_pre) text_add_char(&s->text, '`');
    return 1;
}

static void strip_line(Stripper *s, Str rest) {
    const char *last_closer = rest.size ? memrchr(rest.data, '>', rest.size) : NULL;
    while (rest.size) {
        size_t taken = 0;
        bool is_literal = !s->is_html && !s->is_in_pre;
        if (s->awaited) {
            taken = scan_find(rest, s->awaited);
            if (taken == rest.size) return;
            taken += strlen(s->awaited);
            s->awaited = NULL;
        } else if (rest.data[0] == '&') {
            taken = take_entity(s, rest);
        } else if (rest.data[0] == '<' && !(is_literal && s->is_in_fence)) {
            taken = take_tag(s, rest, last_closer && last_closer > rest.data);
        } else if (is_literal && scan_starts(rest, " c\"")) {
            taken = 3 + scan_find(str_after(rest, 3), "\"");
            text_add(&s->text, (Str){rest.data, taken});
        } else if (scan_starts(rest, "```") || scan_starts(rest, "~~~")) {
            s->is_in_fence = !s->is_in_fence;
            taken = scan_span(rest, "`~");
            text_add(&s->text, (Str){rest.data, taken});
        }
        if (!taken) text_add(&s->text, rest.data[0] ? (Str){rest.data, 1} : STR(" "));
        rest = str_after(rest, taken ? taken : 1);
    }
}

ReportLines report_strip_markup(Arena *arena, const ReportLines *lines, bool is_html) {
    Stripper s = {.arena = arena, .text = {.arena = arena}, .is_html = is_html};
    FOR_EACH (line, lines) {
        s.model = line;
        strip_line(&s, line->text);
        end_line(&s, MARK_NONE);
    }
    const char *at = s.text.data;
    FOR_EACH (line, &s.lines) {
        line->text.data = at;
        at += line->text.size;
    }
    return s.lines;
}

bool report_starts_as_html(const ReportLines *lines) {
    FOR_EACH (line, lines) {
        Str text = scan_trim(line->text);
        char buffer[SCAN_WORD_BYTES];
        if (text.size)
            return scan_starts_in_any_case(text, "<!doctype") || scan_starts(text, "<?xml") ||
                   scan_is_among(tag_name(text, buffer), "html head body table div pre p h1 meta");
    }
    return false;
}
