/* workflows/verdict.h: a verdict for people, and for scripts. Scratch memory comes from the text's arena. */
#pragma once

#include "semantics/prover/check.h"
#include "workflows/display.h"
#include "workflows/job.h"

const char *outcome_name(Outcome outcome);
Style outcome_style(Outcome outcome);

/* Whole lines. */
void verdict_add_text(Text *out, const Job *job, const Verdict *verdict, const Format *format);
/* One line. */
void verdict_add_json(Text *out, const Job *job, const Verdict *verdict, const Format *format);
