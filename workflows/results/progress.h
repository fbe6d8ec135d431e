/* workflows/results/progress.h: one line on standard error that says how far a long run has come. */
#pragma once

#include "base/text.h"

/* A zeroed one never shows. */
typedef struct {
    bool is_on, is_shown;
    double due; /* by clock_seconds */
} Progress;

/* Turns it on if standard error is a terminal that can erase a line, which in a worker it never is. Nothing
 * is due in the first moments after `started`. May be called again. */
void progress_start(Progress *progress, double started);
bool progress_is_due(const Progress *progress);
/* Replaces the line. The text is cut to the terminal's width. */
void progress_show(Progress *progress, const char *text);
/* Must come before any other output. */
void progress_hide(Progress *progress);
