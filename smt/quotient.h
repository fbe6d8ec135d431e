/* smt/quotient.h: one spelling for a division by a constant. Code generators write it with a multiplication,
 * shifts and additions, which no SAT solver proves equal to the division in time. */
#pragma once

#include "smt/term.h"

/* A term of the same value. Where `term`, its low half, quarter or eighth, or two of its addends provably
 * compute a quotient by a constant, that part is a term_udiv or a term_sdiv in it. Equal quotients may be
 * spelled in several ways even so, such as x / 14 and (x >> 1) / 7, so both sides of a proof should pass
 * through here. */
Term quotient_recognized(Terms *terms, Term term);
/* x - divisor * (x / divisor), with the quotient spelled so. */
Term remainder_by_constant(Terms *terms, bool is_signed, Term x, Term divisor);
/* Whether `term` is at most `last`, unsigned, as a test of a remainder by a constant. NO_TERM if it is none.
 */
Term divisibility_recognized(Terms *terms, Term term, uint64_t last);
/* x / divisor if that leaves no remainder, as a shift and a product. The divisor is not 0. */
Term quotient_of_multiple(Terms *terms, bool is_signed, Term x, Bits divisor);
