/* workflows/filecheck/document.h: a text in the form that is compared, and messages that point into it. */
#pragma once

#include "base/diag.h"

typedef struct {
    Source source; /* as it was written, which is what messages show */
    Str text;      /* with "\n" for "\r\n" and, unless it keeps them, one space for each run of blanks */
    bool keeps_blanks;
} Document;

/* A NUL must follow `bytes`. */
const Document *document_make(Arena *arena, const char *label, Str bytes, bool keeps_blanks);
/* `at` points into the document's text, or just past it. These scan the text, so they are for messages. */
Position document_position(const Document *document, const char *at);
/* "file:line:col: KIND: message", the line and a caret. */
void document_add_message(Text *out, const Document *document, const char *at, const char *kind,
                          const char *message);
