/* workflows/suggest.h: what a mistyped word may have been meant to be. */
#pragma once

#include "base/text.h"

/* Keeps the candidate that a word was most likely meant to be. Start with `{.word = word}`. */
typedef struct {
    Str word;
    const char *best; /* NULL unless one is near enough */
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
