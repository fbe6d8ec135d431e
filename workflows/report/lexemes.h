/* workflows/report/lexemes.h: a reading of IR that never fails, for text that may be incomplete, in Alive2's
 * dialect, or not IR at all. The parser has the last word on what it means. */
#pragma once

#include "workflows/report/document.h"
#include "workflows/report/scan.h"

typedef enum {
    LEXEME_END,
    LEXEME_WORD, /* or a number */
    LEXEME_LOCAL,
    LEXEME_GLOBAL,
    LEXEME_GROUP,    /* #0 */
    LEXEME_METADATA, /* !5, !range, or a bare ! */
    LEXEME_COMDAT,
    LEXEME_STRING,
    LEXEME_SIGN,
} LexemeKind;

typedef struct {
    Str text; /* with its sigil */
    const ReportLine *line;
    uint32_t span; /* from an opening bracket, how far on the closing one is; otherwise 0 */
    LexemeKind kind;
} Lexeme;

/* Takes one off `rest`. A comment counts as the end. */
Lexeme report_next_lexeme(Str *rest);
/* The result has one LEXEME_END before its first item, and several after its last. */
const Lexeme *report_lex(Arena *arena, const ReportLine *lines, uint32_t count);

static inline bool lexeme_is(const Lexeme *lexeme, const char *text) { return scan_is(lexeme->text, text); }
static inline bool lexeme_is_among(const Lexeme *lexeme, const char *words) {
    return scan_is_among(lexeme->text, words);
}
/* What follows the lexeme, and all that it encloses. */
static inline const Lexeme *lexeme_past(const Lexeme *lexeme) { return lexeme + lexeme->span + 1; }
static inline bool lexeme_starts_line(const Lexeme *lexeme) { return lexeme->line != lexeme[-1].line; }

bool report_is_type_word(Str word);
/* `at` itself unless a type starts there. Any local name is taken for a type. */
const Lexeme *report_past_type(const Lexeme *at);
/* Whether a local name stands where only a type can. */
bool report_names_a_type(const Lexeme *local);
/* From `from` up to `to`, on one line. */
const char *report_spell(Arena *arena, const Lexeme *from, const Lexeme *to);
/* Equal for lines that differ only in their spaces and comments. */
uint64_t report_hash_line(Str text);

typedef enum {
    LINE_PROSE,
    LINE_COMMENT, /* or another line of a module that has no bearing on a verdict */
    LINE_DEFINE,
    LINE_DECLARE,
    LINE_VARIABLE,
    LINE_TYPE,
    LINE_GROUP,
    LINE_METADATA,
    LINE_COMDAT,
    LINE_TARGET,
    LINE_INSTRUCTION,
    LINE_LABEL, /* or one word of prose with a colon */
    LINE_CLOSE,
    LINE_ELLIPSIS,
    LINE_ARROW,
    LINE_DUMP_HEADER,
} LineKind;

LineKind report_line_kind(Str text);
static inline bool report_starts_entity(LineKind kind) { return kind >= LINE_DEFINE && kind <= LINE_TARGET; }
