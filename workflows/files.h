/* workflows/files.h: reading and writing whole files. Each function returns false after an error. */
#pragma once

#include "base/diag.h"

enum { MAX_FILE_BYTES = 1 << 30 };

/* "<stdin>" for "-". */
const char *file_label(const char *path);
/* "-" is standard input. The bytes are followed by a NUL. */
bool file_read(Arena *arena, const char *path, Str *bytes, Diag *diag);
/* The same, from where `descriptor` stands to its end. */
bool descriptor_read(Arena *arena, int descriptor, const char *label, Str *bytes, Diag *diag);
/* Sets errno on failure. */
bool descriptor_write(int descriptor, Str bytes);

/* Whether writing to `path` would write to standard output. */
bool file_is_stdout(const char *path);
/* A regular file is replaced whole or not at all, and keeps its mode and the links that lead to it. */
bool file_write(Arena *arena, const char *path, Str bytes, Diag *diag);
/* Makes the folder and its parents, unless they exist. */
bool folder_make(Arena *arena, const char *path, Diag *diag);
