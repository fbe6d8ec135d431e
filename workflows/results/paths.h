/* workflows/results/paths.h: the paths of result files, and those in them. */
#pragma once

#include "base/diag.h"

/* `path` as seen from `folder`, or from the current one if that is NULL, without "." and "..". Links are not
 * followed, as the file may be on another machine. */
const char *path_absolute(Arena *arena, const char *folder, const char *path);
/* What follows the absolute `folder` in the absolute `path`, or all of it if it lies elsewhere. */
const char *path_within(const char *folder, const char *path);
/* Whether it is a name such as <stdin>, which no file has. */
static inline bool path_is_made_up(const char *path) { return path[0] == '<'; }
/* Whether file_write is likely to succeed. Leaves nothing behind. False after an error. */
bool path_is_writable(Arena *arena, const char *path, Diag *diag);
/* The same, for a new file in the folder. Sets errno. */
bool folder_is_writable(Arena *arena, const char *folder);
