/* base/diag.h: places in a text, and the error that points at one. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* A file's text as UTF-8, followed by a NUL. */
typedef struct {
    const char *path;
    Str text;
} Source;

/* One more than a byte's offset in a Source, so that a zeroed Location is nowhere. */
typedef struct {
    uint32_t after_offset;
} Location;

static inline Location location_at(size_t offset) { return (Location){(uint32_t)offset + 1}; }

/* Lines and columns count from 1, columns in characters. All is zero for nowhere. */
typedef struct {
    uint32_t line, column;
    Str line_text;
} Position;

/* Scans the text, so it is for messages and not for inner loops. */
Position source_position(const Source *source, Location where);

/* `Diag diag = {.arena = arena}` holds no error. It keeps the first one that it is given. */
typedef struct {
    Arena *arena;
    const char *message; /* ready to print: "file:line:col: error: ...", the line and a caret, each with its
                            newline */
} Diag;

/* Both return false, for `return ok || diag_error(...)`. */
bool diag_error(Diag *diag, const Source *source, Location where, const char *format, ...) PRINTF_LIKE(4, 5);
bool diag_verror(Diag *diag, const Source *source, Location where, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);
/* An error that has no place in a file: "lockstep: error: ...". */
bool diag_fail(Diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);
/* The first line of its error, without "lockstep: error: ". */
const char *diag_reason(const Diag *diag);
