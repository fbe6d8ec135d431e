/* From a file's bytes, as editors and browsers leave them, to the text that LLVM's grammar describes. */
#include "ir/limits.h"
#include "ir/read.h"

#include <iconv.h>

/* NULL for UTF-8. Without a byte order mark, the zero bytes of the first character tell. */
static const char *encoding_of(Str bytes) {
    const char *b = bytes.data;
    if (bytes.size < 2) return NULL;
    bool is_little = str_starts_with(bytes, STR("\xFF\xFE")) || (b[0] && !b[1]);
    if (is_little) return bytes.size >= 4 && !b[2] && !b[3] ? "UTF-32LE" : "UTF-16LE";
    if (str_starts_with(bytes, STR("\0\0"))) return "UTF-32BE";
    return !b[0] || str_starts_with(bytes, STR("\xFE\xFF")) ? "UTF-16BE" : NULL;
}

/* On failure `*text` is what came before the fault. */
static bool decode(Arena *arena, const char *encoding, Str *text) {
    size_t left = text->size, room = text->size / 2 * 3;
    char *in = (char *)text->data, *start = NEW_ARRAY(arena, char, room + 1), *out = start;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter != -1) {
        iconv(converter, &in, &left, &out, &room);
        iconv_close(converter);
    }
    *text = (Str){start, (size_t)(out - start)};
    return !left;
}

/* What word processors, mail and web pages put for ASCII. An empty `clean` has no width. */
typedef struct {
    const char *pasted, *clean;
} Repair;

/* clang-format off */
static const Repair repairs[] = {
    {"\r\n", "\n"}, {"\r", "\n"}, {"\xC2\x85", "\n"}, {"\u2028", "\n"}, {"\u2029", "\n"},
    {"\f", " "}, {"\v", " "}, {"\x1A", " "}, {"\xA0", " "} /* Latin-1 */, {"\u00A0", " "}, {"\u1680", " "},
    {"\u2000", " "}, {"\u2001", " "}, {"\u2002", " "}, {"\u2003", " "}, {"\u2004", " "}, {"\u2005", " "},
    {"\u2006", " "}, {"\u2007", " "}, {"\u2008", " "}, {"\u2009", " "}, {"\u200A", " "}, {"\u202F", " "},
    {"\u205F", " "}, {"\u3000", " "},
    {"\u00AD", ""}, {"\u200B", ""}, {"\u200C", ""}, {"\u200D", ""}, {"\u200E", ""}, {"\u200F", ""},
    {"\u2060", ""}, {"\uFEFF", ""},
    {"\u2010", "-"}, {"\u2011", "-"}, {"\u2013", "-"}, {"\u2212", "-"}, {"\u2026", "..."},
    {"\u201C", "\""}, {"\u201D", "\""},
    {"&nbsp;", " "}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&#34;", "\""},
};
/* clang-format on */

static bool is_suspect(char c) {
    uint8_t byte = (uint8_t)c;
    return (byte >= 0x80) | (byte == '&') | (byte == '`') | ((byte < ' ') & (byte != '\n') & (byte != '\t'));
}

static bool needs_cleaning(Str text) {
    enum { STRIDE = 64 }; /* a loop of fixed length with no exit, which compilers vectorize */
    uint8_t found = 0;
    size_t at = 0;
    for (; !found && at + STRIDE <= text.size; at += STRIDE)
        for (size_t i = 0; i < STRIDE; i++) found |= is_suspect(text.data[at + i]);
    for (; !found && at < text.size; at++) found |= is_suspect(text.data[at]);
    return found;
}

static const Repair *find_repair(Str rest) {
    if (!is_suspect(rest.data[0])) return NULL;
    for (size_t i = 0; i < COUNT_OF(repairs); i++)
        if (repairs[i].pasted[0] == rest.data[0] && str_starts_with(rest, str_of(repairs[i].pasted)))
            return &repairs[i];
    return NULL;
}

/* The bytes of the first character. 0 if it is not UTF-8. */
static size_t character_size(Str rest) {
    uint8_t lead = (uint8_t)rest.data[0];
    size_t size = lead < 0x80 ? 1 : lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
    for (size_t i = 1; i < size; i++)
        if ((rest.data[i] & 0xC0) != 0x80) return 0;
    return size;
}

typedef enum { IN_CODE, IN_LINE_COMMENT, IN_BLOCK_COMMENT, IN_FENCE } Context;

/* No step makes the text longer. */
typedef struct {
    Str rest;
    char *start, *out;
    Context context;
    SourceSyntax syntax;
} Cleaner;

static void replace(Cleaner *c, size_t size, Str clean) {
    memcpy(c->out, clean.data, clean.size);
    c->out += clean.size;
    c->rest = str_after(c->rest, size);
}

static void keep(Cleaner *c, size_t size) { replace(c, size, (Str){c->rest.data, size}); }

/* After the opening quote. A string that a pasted quote opened may be closed by one. */
static void keep_string(Cleaner *c, bool is_pasted) {
    bool is_c = c->syntax.has_c_literals;
    if (!is_pasted && !is_c) keep(c, strcspn(c->rest.data, "\""));
    while (c->rest.size && c->rest.data[0] != '"') {
        if (is_c && (c->rest.data[0] == '\n' || c->rest.data[0] == '\r')) return;
        const Repair *repair = is_pasted ? find_repair(c->rest) : NULL;
        if (repair && repair->clean[0] == '"') {
            replace(c, strlen(repair->pasted), STR("\""));
            return;
        }
        keep(c, is_c && c->rest.data[0] == '\\' && c->rest.size > 1 ? 2 : 1);
    }
    keep(c, c->rest.size > 0);
}

static void apply_repair(Cleaner *c, const Repair *repair) {
    size_t size = strlen(repair->pasted);
    Str clean = str_of(repair->clean);
    /* A space keeps the columns, but must not split a token. */
    if (!clean.size && (c->out == c->start || c->out[-1] == ' ' || c->out[-1] == '\n')) clean = STR(" ");
    replace(c, size, clean);
    if (repair->clean[0] == '\n' && c->context != IN_BLOCK_COMMENT) c->context = IN_CODE;
    if (repair->clean[0] == '"' && c->context == IN_CODE) keep_string(c, true);
}

static void clean_code(Cleaner *c) {
    char first = c->rest.data[0];
    if (first == '`' && str_starts_with(c->rest, STR("```"))) {
        c->context = IN_FENCE;
    } else if (first == '/' && c->rest.data[1] == '*') {
        keep(c, 2);
        c->context = IN_BLOCK_COMMENT;
    } else if (first == '\'' && c->syntax.has_c_literals) {
        size_t size = 1 + (c->rest.data[1] == '\\');
        keep(c, size + (c->rest.data[size] >= ' '));
        keep(c, c->rest.data[0] == '\'');
    } else {
        size_t size = character_size(c->rest);
        keep(c, size ? size : 1);
        if (first == c->syntax.line_comment) c->context = IN_LINE_COMMENT;
        if (first == '"') keep_string(c, false);
    }
}

static void clean_comment(Cleaner *c) {
    size_t size = character_size(c->rest);
    if (c->context == IN_BLOCK_COMMENT ? str_starts_with(c->rest, STR("*/")) : c->rest.data[0] == '\n') {
        keep(c, c->context == IN_BLOCK_COMMENT ? 2 : 1);
        c->context = IN_CODE;
    } else if (c->context == IN_FENCE || !size) {
        replace(c, size ? size : 1, c->context == IN_FENCE ? STR(" ") : STR("?"));
    } else {
        keep(c, size);
    }
}

/* In a comment only the blanks are repaired, and only LLVM's own line endings end it. */
static bool applies(const Repair *repair, Context context) {
    if (context == IN_CODE || repair->pasted[0] == '\r') return true;
    return repair->pasted[0] != '&' && (repair->clean[0] == ' ' || !repair->clean[0]);
}

/* The bytes of a terminal's colour code at the start, or 0. */
static size_t colour_code_size(Str rest) {
    if (!str_starts_with(rest, STR("\x1B["))) return 0;
    size_t size = 2 + strspn(rest.data + 2, "0123456789;");
    return rest.data[size] == 'm' || rest.data[size] == 'K' ? size + 1 : 0;
}

/* Those that neither need repair nor change the context. */
#define PLAIN_CHARACTERS \
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 \t!$%()+,-.:<=>@[]_{|}"

static Str clean(Arena *arena, Str text, SourceSyntax syntax) {
    Cleaner c = {.rest = text, .syntax = syntax};
    c.start = c.out = NEW_ARRAY(arena, char, text.size + 1);
    while (c.rest.size) {
        size_t plain = c.context == IN_FENCE ? 0 : strspn(c.rest.data, PLAIN_CHARACTERS);
        keep(&c, plain);
        if (!c.rest.size) break;
        const Repair *repair = find_repair(c.rest);
        size_t colour = colour_code_size(c.rest);
        if (colour)
            replace(&c, colour, STR(""));
        else if (repair && applies(repair, c.context))
            apply_repair(&c, repair);
        else if (c.context == IN_CODE)
            clean_code(&c);
        else
            clean_comment(&c);
    }
    return (Str){c.start, (size_t)(c.out - c.start)};
}

const Source *source_in_syntax(Arena *arena, const char *path, Str bytes, SourceSyntax syntax, Diag *diag) {
    Source *source = NEW(arena, Source);
    *source = (Source){path, bytes};
    const char *encoding = encoding_of(bytes);
    if (bytes.size > MAX_SOURCE_BYTES) {
        diag_error(diag, source, (Location){0}, "the file is past the limit of %d MiB",
                   MAX_SOURCE_BYTES >> 20);
        return NULL;
    }
    if (str_starts_with(bytes, STR("BC\xC0\xDE")) || str_starts_with(bytes, STR("\xDE\xC0\x17\x0B"))) {
        diag_error(diag, source, (Location){0}, "this is LLVM bitcode: turn it into text with llvm-dis");
        return NULL;
    }
    if (encoding && !decode(arena, encoding, &source->text)) {
        diag_error(diag, source, location_at(source->text.size), "the file starts as %s, but here it is not",
                   encoding);
        return NULL;
    }
    const Str mark = STR("\uFEFF");
    if (str_starts_with(source->text, mark)) source->text = str_after(source->text, mark.size);
    if (needs_cleaning(source->text)) source->text = clean(arena, source->text, syntax);
    return source;
}

const Source *source_from_bytes(Arena *arena, const char *path, Str bytes, Diag *diag) {
    return source_in_syntax(arena, path, bytes, (SourceSyntax){.line_comment = ';'}, diag);
}
