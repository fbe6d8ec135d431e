/* workflows/explain.h: a counterexample, for people. */
#pragma once

#include "workflows/verdict.h"

/* "the target branches on poison where the source returns -1". */
const char *explain_headline(Arena *arena, const Counterexample *example);
/* The lines under it: the input, both runs, where they part, what made the poison, and the fix. */
void explain_counterexample(Text *out, const Job *job, const Verdict *verdict, const Format *format);
