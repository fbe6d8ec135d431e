/* workflows/report/report.h: gives a verdict for each pair of a bug report, and reruns its passes. */
#pragma once

#include "workflows/checker.h"
#include "workflows/pairs.h"

typedef struct {
    const char *path;
    const char *program; /* the opt that the user names, or NULL. Nothing else is ever run. */
    Words flags;         /* the user's -passes and -mtriple, which take the place of the report's */
    const Pairing *pairing;
    bool writes_markdown; /* to standard output; the checker then has no `out` */
} ReportRequest;

/* Ends with checker_finish. */
Status report_run(Arena *arena, const ReportRequest *request, Checker *checker, Diag *diag);
