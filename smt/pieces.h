/* smt/pieces.h: words as rows of slices. The normal form of a concatenation is high ++ (next ++ ...), in
 * which no neighbours can be joined. */
#pragma once

#include "smt/term.h"

enum { MOST_PIECES = 16 };

/* The highest comes first. The last of a full row may be a concatenation. */
typedef struct {
    uint32_t count;
    Term items[MOST_PIECES];
} Pieces;

Pieces pieces_of(const Terms *terms, Term term);
/* The pieces above `low`, which may be NO_TERM. */
Term pieces_concat(Terms *terms, const Pieces *pieces, Term low);

/* Whether no bit can be set in both. */
bool known_disjoint(const Terms *terms, Term a, Term b);
/* a | b as slices of the two, if they are disjoint and take few turns. Otherwise NO_TERM. */
Term interleave(Terms *terms, Term a, Term b);
