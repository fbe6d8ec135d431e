/* workflows/report/scan.h: small questions about a string. */
#pragma once

#include "workflows/scan.h"

#include <ctype.h>
#include <strings.h>

static inline bool scan_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline bool scan_is_alnum(char c) { return isalnum((unsigned char)c); }
static inline char scan_last(Str s) { return scan_at(s, s.size - 1); }

static inline Str scan_trim_end(Str s) {
    while (scan_is_space(scan_last(s))) s.size--;
    return s;
}

static inline Str scan_trim(Str s) {
    while (scan_is_space(scan_at(s, 0))) s = str_after(s, 1);
    return scan_trim_end(s);
}

static inline bool scan_is(Str s, const char *word) { return str_equal(s, str_of(word)); }
static inline bool scan_starts(Str s, const char *start) { return str_starts_with(s, str_of(start)); }

static inline bool scan_starts_in_any_case(Str s, const char *start) {
    return s.size >= strlen(start) && strncasecmp(s.data, start, strlen(start)) == 0;
}

/* How many of the first bytes are in `set`. */
static inline size_t scan_span(Str s, const char *set) {
    size_t size = 0;
    while (scan_is_one_of(scan_at(s, size), set)) size++;
    return size;
}

static inline bool scan_is_number(Str s) { return s.size && scan_span(s, "0123456789") == s.size; }

/* Printable ASCII and tabs. */
static inline bool scan_is_plain(Str s) {
    for (size_t i = 0; i < s.size; i++)
        if (!isprint((unsigned char)s.data[i]) && s.data[i] != '\t') return false;
    return true;
}

/* Takes off `rest`, and gives, what comes before the next `separator`. The separator goes too. */
static inline Str scan_take(Str *rest, char separator) {
    const char *found = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
    Str taken = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    if (rest->size) *rest = str_after(*rest, taken.size + (found != NULL));
    return taken;
}

/* `words` are separated by single spaces. */
static inline bool scan_is_among(Str word, const char *words) {
    for (Str rest = str_of(words); word.size && rest.size;)
        if (str_equal(scan_take(&rest, ' '), word)) return true;
    return false;
}

/* Only the start of a long word is kept. */
enum { SCAN_WORD_BYTES = 48 };
static inline Str scan_lowered(Str word, char buffer[SCAN_WORD_BYTES]) {
    size_t size = word.size < SCAN_WORD_BYTES ? word.size : SCAN_WORD_BYTES;
    for (size_t i = 0; i < size; i++) buffer[i] = (char)tolower((unsigned char)word.data[i]);
    return (Str){buffer, size};
}
