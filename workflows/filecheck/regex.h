/* workflows/filecheck/regex.h: POSIX extended regular expressions as LLVM reads them, run on PCRE2.
 * The match is the leftmost, and of those the longest. Within it, each piece in turn is as long as it can be.
 * `.` and `[^a]` match no newline, and `^` and `$` match at each line's ends and at those of the subject. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

typedef enum { PIECE_FIXED, PIECE_VARIABLE, PIECE_PARENTHESIS } RegexPieceKind;

/* It ends where the next one starts. */
typedef struct {
    RegexPieceKind kind;
    size_t start; /* in the translation */
    size_t width; /* of what a fixed piece matches */
} RegexPiece;

typedef struct {
    uint32_t first_piece, end_piece, group;
    Str value; /* after a match */
} RegexCapture;

/* Start with `{.translation.arena = arena}`. */
typedef struct {
    Text translation; /* in PCRE2's syntax */
    VEC(RegexPiece) pieces;
    VEC(RegexCapture) captures;
    uint32_t group_count;
    bool ignores_case, refers_back, may_span_lines;
} Regex;

void regex_add_literal(Regex *regex, Str text);
/* NULL, or what is wrong with the expression. */
const char *regex_add(Regex *regex, Str expression);
/* Captures are numbered from 0, and do not nest. */
void regex_open_capture(Regex *regex);
void regex_close_capture(Regex *regex);
/* Matches what that capture did. */
void regex_add_repeat_of(Regex *regex, uint32_t capture);

/* The match has no data if there is none. NULL, or why the search could not be finished. */
const char *regex_search(Regex *regex, Str subject, Str *match);
