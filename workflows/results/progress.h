/* workflows/results/progress.h: one line on standard error that says how far a long run has come. */
#pragma once

#include "base/text.h"

/* A zeroed one never shows. */
typedef struct {
    bool is_on, is_shown;
    double due; /* by clock_seconds */
} Progress;

/* On only if standard error is a terminal that can erase a line. Nothing is due for the first moments. */
Progress progress_start(void);
bool progress_is_due(const Progress *progress);
/* Replaces the line. The text is cut to the terminal's width. */
void progress_show(Progress *progress, const char *text);
/* Must come before any other output. */
void progress_hide(Progress *progress);
