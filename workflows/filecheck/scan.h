/* workflows/filecheck/scan.h: takes pieces off the front of a string. FileCheck and lit read with these. */
#pragma once

#include "workflows/scan.h"

#include <ctype.h>

static inline bool scan_is_name_part(char c) { return isalnum((unsigned char)c) || c == '_'; }

static inline bool scan_take(Str *s, const char *word) {
    if (!str_starts_with(*s, str_of(word))) return false;
    scan_cut(s, strlen(word));
    return true;
}

/* The longest run of characters that are in `set`, and that are not. */
static inline Str scan_while(Str *s, const char *set) {
    size_t size = 0;
    while (size < s->size && scan_is_one_of(s->data[size], set)) size++;
    return scan_cut(s, size);
}

static inline Str scan_until(Str *s, const char *set) {
    size_t size = 0;
    while (size < s->size && !scan_is_one_of(s->data[size], set)) size++;
    return scan_cut(s, size);
}

static inline void scan_blanks(Str *s) { scan_while(s, " \t"); }

static inline Str scan_trim_end(Str s) {
    while (s.size && scan_is_one_of(s.data[s.size - 1], " \t")) s.size--;
    return s;
}

static inline Str scan_trim(Str s) {
    scan_blanks(&s);
    return scan_trim_end(s);
}

/* Decimal digits. False, and nothing is taken, if there are none or they exceed `most`. */
static inline bool scan_count(Str *s, unsigned long most, unsigned long *count) {
    size_t size = 0;
    for (*count = 0; scan_is_digit(scan_at(*s, size)); size++) {
        unsigned long digit = (unsigned long)(s->data[size] - '0');
        if (digit > most || *count > (most - digit) / 10) return false;
        *count = *count * 10 + digit;
    }
    scan_cut(s, size);
    return size;
}
