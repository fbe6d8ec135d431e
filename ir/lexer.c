/* Turns text into tokens, one at a time. The NUL after the text stops every scan. */
#include "ir/parser.h"

static Location location_of(const Parser *p, const char *c) {
    return location_at((size_t)(c - p->source->text.data));
}
static const char *text_end(const Parser *p) { return p->source->text.data + p->source->text.size; }
static Str span(const char *from, const char *to) { return (Str){from, (size_t)(to - from)}; }

static const char *skip_class(const char *c, CharClass class) {
    while (char_is(*c, class)) c++;
    return c;
}

static const char *skip_spaces(const char *c) {
    while (*c == ' ' || *c == '\n') c++;
    return c;
}

static const char *skip_blanks(Parser *p, const char *c) {
    for (;;) {
        c = skip_spaces(c);
        if (*c == ';') {
            const char *newline = memchr(c, '\n', span(c, text_end(p)).size);
            c = newline ? newline : text_end(p);
        } else if (*c == '/' && c[1] == '*') {
            const char *close = memmem(c + 2, span(c + 2, text_end(p)).size, "*/", 2);
            if (!close) parse_error(p, location_of(p, c), "this comment is never closed");
            c = close + 2;
        } else if (*c == '\t' || *c == '\r' || (!*c && c < text_end(p))) {
            c++;
        } else {
            return c;
        }
    }
}

static int hex_value(char c) { return c <= '9' ? c - '0' : (c | ' ') - 'a' + 10; }

static Str unescape(Parser *p, Str s) {
    if (!memchr(s.data, '\\', s.size)) return s;
    char *bytes = NEW_ARRAY(p->arena, char, s.size + 1);
    size_t size = 0;
    for (const char *c = s.data, *end = c + s.size; c < end; c++) {
        if (*c == '\\' && end - c > 2 && char_is(c[1], CHAR_HEX) && char_is(c[2], CHAR_HEX)) {
            bytes[size++] = (char)(hex_value(c[1]) * 16 + hex_value(c[2]));
            c += 2;
        } else {
            bytes[size++] = *c;
            c += *c == '\\' && end - c > 1 && c[1] == '\\';
        }
    }
    return (Str){bytes, size};
}

static const char *closing_quote(Parser *p, const char *quote) {
    const char *close = memchr(quote + 1, '"', span(quote + 1, text_end(p)).size);
    if (!close) parse_error(p, location_of(p, quote), "this string is never closed");
    return close;
}

static void set_token(Parser *p, int kind, Str text, const char *end) {
    p->token.kind = kind;
    p->token.name.text = text;
    p->cursor = end;
}

static void lex_quoted(Parser *p, int kind, const char *quote) {
    const char *close = closing_quote(p, quote);
    bool is_label = kind == TOKEN_STRING && close[1] == ':';
    Str text = unescape(p, span(quote + 1, close));
    set_token(p, is_label ? TOKEN_LABEL : kind, text, close + 1 + is_label);
    if (!at(p, TOKEN_STRING) && memchr(text.data, 0, text.size))
        parse_error(p, here(p), "a name may not hold a NUL");
}

static void set_numbered(Parser *p, int kind, Str digits, const char *end) {
    while (digits.size > 1 && digits.data[0] == '0') digits = str_after(digits, 1);
    Name name = name_of_text(digits);
    if (!name.is_numbered) parse_error(p, here(p), "this number is too large");
    set_token(p, kind, digits, end);
    p->token.name.is_numbered = true;
    p->token.name.number = name.number;
}

/* What follows a sigil. */
static void lex_name(Parser *p, int kind, const char *start) {
    const char *end = skip_class(start, char_is(*start, CHAR_DIGIT) ? CHAR_DIGIT : CHAR_NAME);
    if (*start == '"')
        lex_quoted(p, kind, start);
    else if (end == start)
        parse_error(p, here(p), "expected a name after '%c', in quotes if it is not plain ASCII", start[-1]);
    else if (char_is(*start, CHAR_DIGIT))
        set_numbered(p, kind, span(start, end), end);
    else
        set_token(p, kind, span(start, end), end);
}

static void lex_exclamation(Parser *p, const char *start) {
    const char *end = start;
    if (!char_is(*start, CHAR_DIGIT))
        while (char_is(*end, CHAR_NAME) || *end == '\\') end++;
    set_token(p, end > start ? TOKEN_METADATA_NAME : '!', unescape(p, span(start, end)), end);
}

static void lex_number(Parser *p, const char *start) {
    const char *end = skip_class(start + 1, CHAR_DIGIT);
    int kind = TOKEN_FLOAT;
    if (start[0] == '0' && start[1] == 'x') {
        const char *digits = start + 2 + (start[2] && strchr("KLMHR", start[2]));
        end = skip_class(digits, CHAR_HEX);
        if (end == digits) parse_error(p, here(p), "expected hexadecimal digits");
    } else if (!char_is(end[-1], CHAR_DIGIT) || (*start == '+' && *end != '.')) {
        parse_error(p, here(p), "unexpected '%c'", *start);
    } else if (*end == '.') {
        end = skip_class(end + 1, CHAR_DIGIT);
        if (*end == 'e' || *end == 'E') {
            const char *exponent = end + 1 + (end[1] == '-' || end[1] == '+');
            if (char_is(*exponent, CHAR_DIGIT)) end = skip_class(exponent, CHAR_DIGIT);
        }
    } else {
        kind = TOKEN_INTEGER;
    }
    set_token(p, kind, span(start, end), end);
}

static void lex_word(Parser *p, const char *start, const char *end) {
    if (start[0] == 'i' && char_is(start[1], CHAR_DIGIT)) {
        end = skip_class(start + 1, CHAR_DIGIT);
        set_numbered(p, TOKEN_INTEGER_TYPE, span(start + 1, end), end);
    } else if ((start[0] == 's' || start[0] == 'u') && start[1] == '0' && start[2] == 'x' &&
               char_is(start[3], CHAR_HEX)) {
        set_token(p, TOKEN_INTEGER, span(start, end), end);
    } else {
        if (start[0] == 'c' && start[1] == 'c' && char_is(start[2], CHAR_DIGIT)) end = start + 2;
        set_token(p, TOKEN_WORD, span(start, end), end);
    }
}

/* A label, or else whatever else starts with a character that a name may hold. */
static void lex_bare(Parser *p, const char *start) {
    const char *word_end = skip_class(start, CHAR_WORD), *end = skip_class(word_end, CHAR_NAME);
    if (*end == ':' && skip_class(start, CHAR_DIGIT) == end)
        set_numbered(p, TOKEN_LABEL, span(start, end), end + 1);
    else if (*end == ':')
        set_token(p, TOKEN_LABEL, span(start, end), end + 1);
    else if (char_is(*start, CHAR_DIGIT) || *start == '-')
        lex_number(p, start);
    else if (word_end > start)
        lex_word(p, start, word_end);
    else if (*start == '$')
        lex_name(p, TOKEN_COMDAT, start + 1);
    else if (start[1] == '.' && start[2] == '.')
        set_token(p, TOKEN_ELLIPSIS, STR("..."), start + 3);
    else
        parse_error(p, here(p), "unexpected '.'");
}

void advance(Parser *p) {
    p->previous_end = p->cursor;
    const char *start = skip_spaces(p->cursor);
    if (*start < ' ' || *start == ';' || *start == '/') start = skip_blanks(p, start);
    p->token.name = (Name){.where = location_of(p, start)};
    if (char_is(*start, CHAR_NAME)) {
        lex_bare(p, start);
        return;
    }
    switch (*start) {
    case '%': lex_name(p, TOKEN_LOCAL, start + 1); break;
    case '@': lex_name(p, TOKEN_GLOBAL, start + 1); break;
    case '#': lex_name(p, char_is(start[1], CHAR_DIGIT) ? TOKEN_GROUP : TOKEN_RECORD, start + 1); break;
    case '!': lex_exclamation(p, start + 1); break;
    case '"': lex_quoted(p, TOKEN_STRING, start); break;
    case '+': lex_number(p, start); break;
    case '\0':
        set_token(p, TOKEN_END, STR(""), start);
        p->token.name.where = location_of(p, p->previous_end);
        break;
    default:
        if ((uint8_t)*start >= 0x80)
            parse_error(p, here(p), "a character beyond ASCII can stand only in quotes or in a comment");
        if (!char_is(*start, CHAR_MARK))
            parse_error(p, here(p), "unexpected character (byte 0x%02X)", (uint8_t)*start);
        set_token(p, *start, span(start, start + 1), start + 1);
    }
}

/* entry = "^" number "=" label (number | "(" anything, with its parentheses in pairs ")") */
Str take_summary_entry(Parser *p) {
    const char *start = p->token.name.text.data;
    expect(p, '^');
    expect_number(p, UINT32_MAX);
    expect(p, '=');
    Location where = expect_name(p, TOKEN_LABEL, "a kind of summary entry, such as 'gv:'").where;
    if (!at(p, '(') && !at(p, TOKEN_INTEGER)) expected(p, "'(' or a number");
    for (size_t depth = at(p, '('); depth; p->cursor++) {
        p->cursor = skip_blanks(p, p->cursor);
        if (!*p->cursor) parse_error(p, where, "this summary entry is never closed");
        if (*p->cursor == '"') p->cursor = closing_quote(p, p->cursor);
        depth += *p->cursor == '(';
        depth -= *p->cursor == ')';
    }
    advance(p);
    return span(start, p->previous_end);
}
