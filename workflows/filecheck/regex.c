#include "workflows/filecheck/regex.h"

#include "workflows/filecheck/scan.h"

enum { MAX_REPEAT = 255, UNBOUNDED, MAX_DEPTH = 200, BYTE_VALUES = 256 };

typedef struct {
    Regex *regex;
    Str rest;
    uint32_t groups_before, depth;
    uint32_t closed_groups; /* a bit for each of the first nine */
    const char *problem;
} Reader;

static bool refuse(Reader *reader, const char *problem) {
    if (!reader->problem) reader->problem = problem;
    return false;
}

static void add_piece(Regex *regex, RegexPieceKind kind, size_t width, const char *text) {
    VEC_PUSH(regex->translation.arena, &regex->pieces, (RegexPiece){kind, regex->translation.size, width});
    text_add(&regex->translation, str_of(text));
}

static void merge_pieces(Regex *regex, uint32_t first) {
    regex->pieces.items[first].kind = PIECE_VARIABLE;
    regex->pieces.count = first + 1;
}

static void add_byte(Text *out, unsigned char byte) {
    static const char digits[] = "0123456789abcdef";
    char escape[] = {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
    text_add(out, isalnum(byte) ? (Str){(const char *)&byte, 1} : (Str){escape, sizeof escape});
}

void regex_add_literal(Regex *regex, Str text) {
    add_piece(regex, PIECE_FIXED, text.size, "");
    regex->may_span_lines |= scan_find(text, "\n") < text.size;
    for (size_t i = 0; i < text.size; i++) add_byte(&regex->translation, (unsigned char)text.data[i]);
}

/* LLVM compares the two texts exactly, even where it ignores case. */
static void add_back_reference(Regex *regex, uint32_t group) {
    add_piece(regex, PIECE_VARIABLE, 0, "");
    text_printf(&regex->translation, "(?-i:\\g{%u})", group);
    regex->refers_back = true;
}

void regex_open_capture(Regex *regex) {
    VEC_PUSH(regex->translation.arena, &regex->captures,
             (RegexCapture){.first_piece = regex->pieces.count, .group = ++regex->group_count});
    add_piece(regex, PIECE_PARENTHESIS, 0, "(");
}

void regex_close_capture(Regex *regex) {
    regex->captures.items[regex->captures.count - 1].end_piece = regex->pieces.count;
    add_piece(regex, PIECE_PARENTHESIS, 0, ")");
}

void regex_add_repeat_of(Regex *regex, uint32_t capture) {
    add_back_reference(regex, regex->captures.items[capture].group);
}

/* class = "[:" name ":]" */
static bool read_class(Reader *reader, bool *members) {
    static const struct {
        const char *name;
        int (*holds)(int);
    } classes[] = {{"alnum:]", isalnum}, {"alpha:]", isalpha}, {"blank:]", isblank}, {"cntrl:]", iscntrl},
                   {"digit:]", isdigit}, {"graph:]", isgraph}, {"lower:]", islower}, {"print:]", isprint},
                   {"punct:]", ispunct}, {"space:]", isspace}, {"upper:]", isupper}, {"xdigit:]", isxdigit}};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (!scan_take(&reader->rest, classes[i].name)) continue;
        for (int byte = 1; byte < BYTE_VALUES; byte++) members[byte] |= classes[i].holds(byte) != 0;
        return true;
    }
    return refuse(reader, "no such character class");
}

/* What stands in [.a.] or [=a=]. */
static bool read_element(Reader *reader, const char *closing, unsigned char *byte) {
    static const struct {
        const char *name;
        unsigned char byte;
    } names[] = {{"space", ' '}, {"tab", '\t'}, {"newline", '\n'}, {"hyphen", '-'}, {"period", '.'}};
    Str name = scan_cut(&reader->rest, scan_find(reader->rest, closing));
    if (!scan_take(&reader->rest, closing)) return refuse(reader, "a '[' is not closed");
    *byte = (unsigned char)scan_at(name, 0);
    if (name.size == 1) return true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        *byte = names[i].byte;
        if (str_equal(name, str_of(names[i].name))) return true;
    }
    return refuse(reader, "no such collating element");
}

static bool read_symbol(Reader *reader, unsigned char *byte) {
    if (scan_take(&reader->rest, "[.")) return read_element(reader, ".]", byte);
    if (!reader->rest.size) return refuse(reader, "a '[' is not closed");
    *byte = (unsigned char)scan_cut(&reader->rest, 1).data[0];
    return true;
}

/* term = class | "[=" element "=]" | symbol ["-" symbol] */
static bool read_term(Reader *reader, bool *members) {
    Str *rest = &reader->rest;
    unsigned char low = 0, high = 0;
    if (scan_take(rest, "[:")) return read_class(reader, members);
    if (scan_at(*rest, 0) == '-')
        return refuse(reader, "a '-' in brackets must be first, last or in a range");
    bool is_equivalence = scan_take(rest, "[=");
    if (!(is_equivalence ? read_element(reader, "=]", &low) : read_symbol(reader, &low))) return false;
    high = low;
    if (!is_equivalence && scan_at(*rest, 1) != ']' && scan_take(rest, "-") && !read_symbol(reader, &high))
        return false;
    for (int byte = low; byte <= high; byte++) members[byte] = true;
    return low <= high || refuse(reader, "a range runs backwards");
}

/* bracket = "[" ["^"] ["]" | "-"] {term} ["-"] "]" */
static bool read_bracket(Reader *reader) {
    Str *rest = &reader->rest;
    bool members[BYTE_VALUES + 1] = {0}, is_negated = scan_take(rest, "^");
    members[']'] = scan_take(rest, "]");
    members['-'] = !members[']'] && scan_take(rest, "-");
    while (!scan_take(rest, "]")) {
        if (scan_at(*rest, 1) == ']' && scan_take(rest, "-"))
            members['-'] = true;
        else if (!read_term(reader, members))
            return false;
    }
    reader->regex->may_span_lines |= members['\n'] && !is_negated;
    members['\n'] |= is_negated;
    Text *out = &reader->regex->translation;
    add_piece(reader->regex, PIECE_FIXED, 1, is_negated ? "[^" : "[");
    for (int low = 0, high; low < BYTE_VALUES; low = high + 1) {
        for (high = low; members[high] && members[high + 1];) high++;
        if (!members[low]) continue;
        add_byte(out, (unsigned char)low);
        text_add_char(out, '-');
        add_byte(out, (unsigned char)high);
    }
    text_add_char(out, ']');
    return true;
}

static bool at_repeat(const Reader *reader) {
    char next = scan_at(reader->rest, 0);
    return scan_is_one_of(next, "*+?") || (next == '{' && scan_is_digit(scan_at(reader->rest, 1)));
}

static bool read_choice(Reader *reader, const char *opening);

static bool read_group(Reader *reader) {
    uint32_t group = ++reader->regex->group_count - reader->groups_before;
    if (++reader->depth > MAX_DEPTH) return refuse(reader, "parentheses are nested too deeply");
    if (!read_choice(reader, "(")) return false;
    reader->depth--;
    if (group <= 9) reader->closed_groups |= 1U << group;
    return scan_take(&reader->rest, ")") || refuse(reader, "a '(' is not closed");
}

static bool read_escape(Reader *reader) {
    if (!reader->rest.size) return refuse(reader, "it ends in a backslash");
    Str escaped = scan_cut(&reader->rest, 1);
    if (!scan_is_one_of(escaped.data[0], "123456789")) {
        regex_add_literal(reader->regex, escaped);
        return true;
    }
    uint32_t group = (uint32_t)(escaped.data[0] - '0');
    add_back_reference(reader->regex, reader->groups_before + group);
    return reader->closed_groups >> group & 1 || refuse(reader, "a back reference names no earlier group");
}

static bool read_atom(Reader *reader) {
    static const struct {
        const char *spelling, *translation;
        size_t width;
    } simple[] = {{".", ".", 1},
                  {"^", "^", 0},
                  {"$", "(?:$)", 0},
                  {"[[:<:]]", "(?:\\b(?=\\w))", 0},
                  {"[[:>:]]", "(?:\\b(?<=\\w))", 0}};
    if (at_repeat(reader)) return refuse(reader, "a repetition has nothing to repeat");
    for (size_t i = 0; i < COUNT_OF(simple); i++) {
        if (!scan_take(&reader->rest, simple[i].spelling)) continue;
        add_piece(reader->regex, PIECE_FIXED, simple[i].width, simple[i].translation);
        return simple[i].spelling[0] != '^' || !at_repeat(reader) || refuse(reader, "'^' cannot be repeated");
    }
    if (scan_take(&reader->rest, "(")) return read_group(reader);
    if (scan_take(&reader->rest, "[")) return read_bracket(reader);
    if (scan_take(&reader->rest, "\\")) return read_escape(reader);
    regex_add_literal(reader->regex, scan_cut(&reader->rest, 1));
    return true;
}

/* repeat = "*" | "+" | "?" | "{" count ["," [count]] "}" */
static bool read_bounds(Reader *reader, unsigned long *least, unsigned long *most) {
    Str *rest = &reader->rest;
    char sign = scan_cut(rest, 1).data[0];
    *least = sign == '+';
    *most = sign == '?' ? 1 : UNBOUNDED;
    if (sign != '{') return true;
    bool fits = scan_count(rest, MAX_REPEAT, least);
    if (!scan_take(rest, ","))
        *most = *least;
    else if (scan_is_digit(scan_at(*rest, 0)))
        fits &= scan_count(rest, MAX_REPEAT, most);
    if (!fits || *least > *most) return refuse(reader, "counts must rise, and be at most 255");
    return scan_take(rest, "}") ||
           refuse(reader, "a '{' is not closed; before '}}', put the repetition in parentheses");
}

static bool read_repeated_atom(Reader *reader) {
    Regex *regex = reader->regex;
    Text *out = &regex->translation;
    uint32_t first = regex->pieces.count;
    unsigned long least, most;
    if (!read_atom(reader)) return false;
    if (!at_repeat(reader)) return true;
    if (!read_bounds(reader, &least, &most)) return false;
    const RegexPiece *atom = &regex->pieces.items[first];
    if (most != UNBOUNDED) {
        text_printf(out, "{%lu,%lu}", least, most);
    } else if (least && atom->kind == PIECE_FIXED) {
        /* PCRE2's automaton keeps a state for each count of x+, and just one for x*. */
        Str again = str_copy(out->arena, str_after(text_str(out), atom->start));
        text_printf(out, "{%lu}%s*", least, again.data);
    } else {
        text_printf(out, "{%lu,}", least);
    }
    merge_pieces(regex, first);
    return true;
}

/* choice = branch {"|" branch}, where only "()" may be empty */
static bool read_choice(Reader *reader, const char *opening) {
    Regex *regex = reader->regex;
    uint32_t first = regex->pieces.count, branch_count = 0;
    add_piece(regex, PIECE_PARENTHESIS, 0, opening);
    bool is_empty_group = reader->depth && scan_at(reader->rest, 0) == ')';
    while (!is_empty_group && (!branch_count || scan_take(&reader->rest, "|"))) {
        if (branch_count++) text_add_char(&regex->translation, '|');
        size_t size = reader->rest.size;
        while (reader->rest.size && !scan_is_one_of(reader->rest.data[0], "|)"))
            if (!read_repeated_atom(reader)) return false;
        if (size == reader->rest.size) return refuse(reader, "an alternative is empty");
    }
    add_piece(regex, PIECE_PARENTHESIS, 0, ")");
    if (branch_count > 1) merge_pieces(regex, first);
    return true;
}

const char *regex_add(Regex *regex, Str expression) {
    Reader reader = {.regex = regex, .rest = expression, .groups_before = regex->group_count};
    if (read_choice(&reader, "(?:") && reader.rest.size) refuse(&reader, "a ')' closes nothing");
    return reader.problem;
}
