/* workflows/results/baseline.h: a text file of findings that are known, and so do not fail a run. */
#pragma once

#include "workflows/results/record.h"

typedef struct BaselineEntry BaselineEntry;

/* A zeroed one is empty. */
typedef struct {
    const char *path;
    VEC(BaselineEntry *) entries;
    IntMap by_fingerprint;
    Str opening_comments, closing_comments;
} Baseline;

/* False after an error. */
bool baseline_read(Arena *arena, const char *path, Baseline *baseline, Diag *diag);
/* Whether the verdict is listed, in which case its entry is not stale. An entry for an unproved verdict does
 * not cover a miscompile. */
bool baseline_claim(Baseline *baseline, const Record *record);
/* Names the entries that no verdict claimed, on standard error. */
void baseline_mention_stale(Arena *arena, const Baseline *baseline);
/* A baseline of the findings. It keeps the comments of that at `earlier_path`, if there is one. */
void baseline_add(Text *out, const Records *records, const char *earlier_path);
