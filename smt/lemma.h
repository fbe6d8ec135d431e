/* smt/lemma.h: truths about the terms that a decision diagram leaves as fresh words. Each holds on every
 * input. */
#pragma once

#include "smt/blast.h"

/* What is known of a product, a division or an overflow short of computing it. True for other terms. */
Term lemma_about(Terms *terms, Term term);
/* What is known of two products with a common factor. True for other terms. */
Term lemma_between(Terms *terms, Term first, Term second);
/* That equal operands give equal results, where they did not. Failing that, the lemmas about the words that
 * have the wrong value, or with `of_all` about any. */
Term lemmas_against(Terms *terms, const StandIns *stand_ins, bool of_all);
