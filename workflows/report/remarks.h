/* workflows/report/remarks.h: what had to be done to a pair before it could be checked. */
#pragma once

#include "workflows/report/snippets.h"

/* Start with `{.arena = arena, .home = the report's path}`. */
typedef struct {
    Arena *arena;
    const char *home;
    Words notes;          /* what was supplied or dropped */
    Words assumptions;    /* those of it that could change the verdict */
    const char *excuse;   /* or NULL: why a mismatch would show nothing */
    const char *obstacle; /* or NULL: why there can be no verdict */
    StrMap said;
} Remarks;

/* Nothing is said twice, and past some dozens, only that there is more. */
void report_note(Remarks *remarks, const char *format, ...) PRINTF_LIKE(2, 3);
void report_assume(Remarks *remarks, const char *format, ...) PRINTF_LIKE(2, 3);
/* Keeps the first obstacle. Returns false. */
bool report_give_up(Remarks *remarks, const ReportLine *line, const char *format, ...) PRINTF_LIKE(3, 4);
