/* workflows/report/cues.h: what the words before a piece of IR say that it is. */
#pragma once

#include "base/text.h"

typedef enum { ROLE_NONE, ROLE_INPUT, ROLE_OUTPUT, ROLE_EXPECTED } Role;

typedef struct {
    Role role;
    bool is_firm; /* a heading such as "After:", and not a word in a sentence that may be about anything */
    bool is_last_word; /* as in "... and we get" */
} Cue;

/* From the last sentence of the line. */
Cue report_cue(Str prose);
