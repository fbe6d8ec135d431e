/* workflows/results/store.h: the folder of --results, to which each process of a build adds one file. Each
 * function returns false after an error. */
#pragma once

#include "workflows/results/record.h"

bool store_prepare(Arena *arena, const char *folder, Diag *diag);
/* Whole or not at all. If all the records are of `unit`, the file replaces that of the last run with this
 * unit and output. Either may be NULL. */
bool store_write(const char *folder, const Records *records, const char *unit, const char *output,
                 Diag *diag);

typedef void TakeRecord(void *context, Arena *scratch, Record *record);
/* Reads a folder's files in the order of their names, or one file. Paths in the records are made to hold from
 * the current folder. A record lives until `take` returns. A folder with no results is an error. */
bool store_read(Arena *arena, const char *path, TakeRecord *take, void *context, Diag *diag);
