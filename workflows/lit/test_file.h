/* workflows/lit/test_file.h: finds the tests, and runs one. */
#pragma once

#include "workflows/lit/context.h"

typedef enum {
    LIT_PASS,
    LIT_FAIL,
    LIT_XFAIL,
    LIT_XPASS,
    LIT_UNSUPPORTED,
    LIT_UNRESOLVED,
    LIT_RESULT_COUNT
} LitResult;

/* What the RUN lines came to. The verdicts have had no say in it yet. */
typedef struct {
    LitResult result;
    uint32_t line; /* of the RUN line that failed, or 0 */
    double seconds;
    Str message;   /* one line; may be empty, as may the rest */
    Str log;       /* the command that failed, and its output */
    Str unchecked; /* the reason of a NO-REFINEMENT that spared an opt command */
    Str verdicts;  /* for checker_absorb */
} LitReport;

/* Each file that is named, and those in each folder, in order and once. False after an error, which finding
 * none is. */
bool lit_find_tests(Arena *arena, const Words *paths, const char *filter, Words *tests, Diag *diag);
LitReport lit_run_test(Arena *arena, const LitContext *context, const char *path);

/* A report passes from a worker to its parent as bytes, which the decoded one points into. */
Str lit_report_encode(Arena *arena, const LitReport *report);
LitReport lit_report_decode(Str bytes);
