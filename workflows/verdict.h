/* workflows/verdict.h: a verdict for people, and for scripts. Scratch memory comes from the text's arena. */
#pragma once

#include "semantics/prover/check.h"
#include "workflows/display.h"
#include "workflows/judge.h"
#include "workflows/results/record.h"

const char *outcome_name(Outcome outcome);
Style outcome_style(Outcome outcome);

/* The parts of a record that take time to make. */
typedef struct {
    bool body, json, identity, diff; /* the identity is the fingerprint and the lines */
} RecordParts;

/* `unit` may be NULL. The record lives in `arena`, and refers to the job and the judgement. */
Record verdict_record(Arena *arena, const Job *job, const Judgement *judgement, const char *unit,
                      RecordParts parts);
/* Its `detail`, `body` and `json`. Each may be NULL. */
const char *verdict_detail(Arena *arena, const Verdict *verdict);
const char *verdict_body(Arena *arena, const Job *job, const Judgement *judgement);
const char *verdict_json(Arena *arena, const Verdict *verdict);

/* "@f, by instcombine (step 3)", or "@src -> @tgt". */
const char *record_subject(Arena *arena, const Record *record);
/* Whole lines. */
void record_add_text(Text *out, const Record *record, const Format *format);
/* One line. */
void record_add_json(Text *out, const Record *record, const Format *format);
