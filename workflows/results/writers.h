/* workflows/results/writers.h: the result files. Scratch memory comes from the text's arena. */
#pragma once

#include "workflows/results/record.h"

typedef struct {
    const Records *records;
    const char *path;    /* of the file that is being made */
    const char *version; /* lockstep's */
} Results;

void junit_add(Text *out, const Results *results);
/* Version 2.1.0, within the limits of GitHub's code scanning. */
void sarif_add(Text *out, const Results *results);
/* One page that asks nothing of the network. */
void html_add(Text *out, const Results *results);
