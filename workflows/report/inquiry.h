/* workflows/report/inquiry.h: the state of one run of `report`. For the files behind report.h. */
#pragma once

#include "workflows/report/matches.h"
#include "workflows/report/mend.h"
#include "workflows/report/opt_commands.h"
#include "workflows/report/report.h"

typedef struct {
    Arena *arena;
    const ReportRequest *request;
    Checker *checker;
    Document document;
    Snippets snippets;
    Matches matches;
    OptCommands commands;
    const char *title_passes; /* or NULL */
    size_t work;
    bool *is_invalid;                  /* for each pair, once it is checked */
    const char *first_error;           /* ready to print: why something could not be checked; or NULL */
    Text verdicts, notes, conclusions; /* of the reply in Markdown */
    StrMap said;
} Inquiry;

/* The functions of one snippet that passes are to run on. */
typedef struct {
    Entities functions;
    const Entity *output; /* or NULL */
    Str pass;             /* that a dump names */
    bool shows_a_bug;
    Remarks remarks;
} RerunInput;

typedef VEC(RerunInput *) RerunInputs;

/* Finds the snippets, the pairs and the commands. False after an error. */
bool report_read(Inquiry *inquiry, const char *label, Str bytes, Diag *diag);
/* Whether both sides make modules, once what they lack is supplied. Nothing is checked. */
bool report_pair_is_readable(Inquiry *inquiry, const Match *match);
RerunInputs report_find_inputs(Inquiry *inquiry);
/* False after an error, and then nothing is checked. */
bool report_check_pairs(Inquiry *inquiry, Diag *diag);
bool report_rerun(Inquiry *inquiry, Diag *diag);
/* Whether the words before the function say that opt wrote it. */
bool report_is_an_output(const Inquiry *inquiry, const Entity *function);
/* The commands that are meant for the input. `output` may be NULL. */
OptCommands report_commands_for(Inquiry *inquiry, const Entity *input, const Entity *output);
/* An error that says what the report has instead of a pair, and what to do. Returns false. */
bool report_explain_lack(const Inquiry *inquiry, Diag *diag);

/* Verdicts are first given to a checker of their own, which only relays them. They get what the reader of
 * the report knows, and go on to the real one. */
Checker report_relay(const Inquiry *inquiry, Text *relayed);
void report_deliver(Inquiry *inquiry, Record *record, const Remarks *remarks);
/* Each says a thing once: on standard error, or in the reply. A conclusion goes with the verdicts. */
void report_tell(Inquiry *inquiry, const char *format, ...) PRINTF_LIKE(2, 3);
void report_conclude(Inquiry *inquiry, const char *format, ...) PRINTF_LIKE(2, 3);
void report_write_markdown(const Inquiry *inquiry, FILE *out);

static inline bool report_is_within_work(const Inquiry *inquiry, Diag *diag) {
    return inquiry->work <= MAX_REPORT_WORK ||
           diag_fail(diag, "the modules that '%s' makes are past the limit of %d MiB in all",
                     inquiry->document.path, MAX_REPORT_WORK >> 20);
}
