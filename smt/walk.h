/* smt/walk.h: visiting and replacing the terms under others. Costs follow the terms visited, not the table.
 */
#pragma once

#include "base/map.h"
#include "smt/term.h"

/* The roots and all under them, once each, in id order. With `only` not 0, just those with one of these
 * marks. */
TermList term_cone(Arena *arena, Terms *terms, const Term *roots, uint32_t count, Marks only);

enum { NOT_IN_CONE = INT32_MAX };
/* The index of a term in a cone. */
uint32_t cone_find(const TermList *cone, Term term);

/* From the id of a term to the id of its replacement, which has the same width. */
typedef IntMap Substitution;

/* Replaces all at once, in each of `roots`, and rewrites what changed. With `only` not 0, terms that have
 * none of these marks are left alone. NO_TERM among the roots stays. */
void term_substitute(Terms *terms, const Substitution *substitution, Marks only, Term *roots, uint32_t count);
