#include "workflows/results/progress.h"

#include "base/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\x1b[K"

enum { USUAL_COLUMNS = 80, MOST_COLUMNS = 200 };
static const double silent_seconds = 0.5, seconds_between_updates = 0.1;

void progress_start(Progress *progress, double started) {
    const char *terminal = getenv("TERM");
    progress->is_on = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    if (progress->due < started + silent_seconds) progress->due = started + silent_seconds;
}

bool progress_is_due(const Progress *progress) { return progress->is_on && clock_seconds() >= progress->due; }

void progress_show(Progress *progress, const char *text) {
    struct winsize window;
    size_t columns =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) || !window.ws_col ? USUAL_COLUMNS : window.ws_col;
    /* A line that wraps cannot be erased, and only ASCII has a known width. */
    char line[MOST_COLUMNS] = {0};
    for (size_t i = 0; text[i] && i + 1 < columns && i + 1 < sizeof line; i++)
        line[i] = (char)(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    fflush(stdout);
    fprintf(stderr, ERASE_LINE "%s", line);
    progress->is_shown = true;
    progress->due = clock_seconds() + seconds_between_updates;
}

void progress_hide(Progress *progress) {
    if (progress->is_shown) fputs(ERASE_LINE, stderr);
    progress->is_shown = false;
}
