/* smt/sample.h: debug builds keep a few sample values of each term, and hold each rewrite against them. */
#pragma once

#include "smt/table.h"

#ifdef NDEBUG
enum { CHECKS_SAMPLES = false };
#else
enum { CHECKS_SAMPLES = true };
#endif

/* To be called on every term, in id order. */
void sample_new_term(Terms *terms, Term term);
bool samples_agree(Terms *terms, Op before, Term after);
