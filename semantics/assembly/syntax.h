/* semantics/assembly/syntax.h: the tokens and expressions of assembly. For this folder only.
 * Each `take` skips blanks, and moves `text` past what it took. If there is none it gives false, or nothing.
 */
#pragma once

#include "semantics/assembly/assembly.h"

typedef struct {
    char line_comment;
    char separator;       /* of statements on one line, or 0 */
    char register_sigil;  /* or 0 */
    uint8_t padding_byte; /* a fill of code that does nothing */
    const char *prefixes; /* each between blanks */
    /* DWARF's numbers, and the frame at a function's entry */
    const char *unwind_registers[UNWIND_REGISTER_COUNT];
    uint32_t stack_register, return_register;
    int64_t return_address_bytes;
} Dialect;

const Dialect *dialect_of(AsmDialect dialect);

/* What the reader knows of a symbol besides. Every AsmSymbol is the first member of one. */
typedef struct {
    AsmSymbol symbol;
    bool is_pending;             /* it is equated, and `value` is not yet known */
    bool is_resolving;           /* its value waits for that of another */
    bool is_redefined;           /* an earlier symbol had its name */
    bool is_used, is_used_early; /* early: before it was defined */
    bool is_declared_local, is_numeric, has_size;
    Str definition; /* the expression that it is equated to */
} SymbolRecord;

static inline const SymbolRecord *record_of(const AsmSymbol *symbol) { return (const SymbolRecord *)symbol; }

typedef struct AsmText {
    Str code;     /* the source with blanks for its comments, so that offsets are the same in both */
    IntMap bound; /* by offset: the symbol meant by `1f`, by `.`, or by a name that may be equated again */
    StrMap by_spelling; /* the quoted names that have escapes */
} AsmText;

static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
static inline bool is_decimal(char c) { return c >= '0' && c <= '9'; }
static inline bool is_letter(char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }
static inline bool is_name_part(char c) {
    return is_letter(c) || is_decimal(c) || c == '_' || c == '.' || c == '$' || c == '?' || (c & 0x80);
}

/* The next character that is no blank, or NUL at the end. */
static inline char peek(Str *text) {
    while (text->size && is_blank(text->data[0])) *text = str_after(*text, 1);
    return (char)(text->size ? text->data[0] : 0);
}

static inline bool take_char(Str *text, char c) {
    if (peek(text) != c) return false;
    *text = str_after(*text, 1);
    return true;
}

/* Letters, digits and the like, in any order. */
Str asm_take_word(Str *text);
/* Without its quotes, and with its escapes as they are. */
bool asm_take_quoted(Str *text, Str *spelling);
/* A symbol's name, plain or quoted, without a modifier. */
bool asm_take_name(Str *text, Str *spelling);
/* Also a character in quotes. */
bool asm_take_number(Str *text, uint64_t *number);
/* Takes one character of a string, which may be an escape. Blanks count. */
bool asm_take_character(Str *text, char *character);
/* Whether `word` is as `1f` or `1b`. */
bool is_numeric_reference(Str word);
/* Whether `word` is in a list that has a blank before and after each. */
bool word_is_among(Str word, const char *list);

typedef struct {
    AsmValue value;
    bool is_malformed;        /* the text is left at the fault */
    bool is_opaque;           /* it has not the form of AsmValue */
    const AsmSymbol *awaited; /* a pending symbol that makes it opaque for now, or NULL */
} Evaluation;

static inline bool value_is_number(AsmValue value) { return !value.symbol && !value.minus; }
static inline bool evaluation_is_number(Evaluation e) {
    return !e.is_malformed && !e.is_opaque && value_is_number(e.value);
}

Evaluation asm_take_expression(const Assembly *assembly, Str *text);
/* `a + b`, where labels at a known distance cancel. False if it has not the form. */
bool asm_value_add(AsmValue a, AsmValue b, AsmValue *sum);
bool asm_value_subtract(AsmValue a, AsmValue b, AsmValue *difference);
