/* workflows/scan.h: what every reader of loose text asks of a string. */
#pragma once

#include "base/text.h"

static inline bool scan_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool scan_is_one_of(char c, const char *set) { return c && strchr(set, c); }
/* NUL past the end. */
static inline char scan_at(Str s, size_t at) { return (char)(at < s.size ? s.data[at] : '\0'); }

/* The offset of `part`, or the size of `s` if it is absent. */
static inline size_t scan_find(Str s, const char *part) {
    const char *found = s.size ? memmem(s.data, s.size, part, strlen(part)) : NULL;
    return found ? (size_t)(found - s.data) : s.size;
}

static inline bool scan_has(Str s, const char *part) { return scan_find(s, part) < s.size; }

static inline bool scan_ends(Str s, const char *end) { return str_ends_with(s, str_of(end)); }

/* Takes so many bytes off the front. */
static inline Str scan_cut(Str *s, size_t size) {
    Str front = {s->data, size};
    *s = str_after(*s, size);
    return front;
}
