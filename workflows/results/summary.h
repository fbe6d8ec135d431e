/* workflows/results/summary.h: the tables that sum a run up, for the terminal and for the HTML report. */
#pragma once

#include "workflows/display.h"
#include "workflows/results/record.h"

enum { MAX_SUMMARY_COLUMNS = 6 };

typedef struct {
    const char *cells[MAX_SUMMARY_COLUMNS];
} SummaryRow;

typedef struct {
    const char *title;
    const char *alignments; /* for each column: 'r' for numbers, and otherwise 'l' */
    VEC(SummaryRow) rows;   /* the first has the headings */
} SummaryTable;

typedef VEC(SummaryTable) Summary;

/* By pass, by reason, by known kind, the first pass that went wrong in each function, and the tests. Tables
 * with nothing to say are left out. */
Summary summary_of(Arena *arena, const Records *records);
void summary_add_text(Text *out, const Records *records, const Format *format);
/* A reason without the places and names that are particular to one function. */
const char *reason_in_general(Arena *arena, const char *reason);
const char *test_outcome_name(TestOutcome outcome);
