/* smt/population.h: recognizes the count of ones that is made by adding up ever wider fields of a word. */
#pragma once

#include "smt/term.h"

/* A term of the same value: a popcount if `term` is the last step of such a count, and otherwise `term`. */
Term population_recognized(Terms *terms, Term term);
