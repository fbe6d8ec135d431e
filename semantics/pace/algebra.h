/* semantics/pace/algebra.h: small proofs about integers, where the two sides compute one in other ways. The
 * trees are cut where they have a part in common, and go to the rewriter and to decision diagrams.
 *
 * A leaf may depend on undef. The source may take the same value at each use, and the facts hold of any; but
 * each further use by the target gets a value of its own. */
#pragma once

#include "semantics/pace/fact.h"

typedef enum {
    CLAIM_REFINES,      /* the target refines the source */
    CLAIM_NEGATES,      /* its negation does */
    CLAIM_NOT_NEGATIVE, /* the source is not, unless it is poison; there is no target */
    CLAIM_NOT_ZERO,     /* likewise */
    CLAIM_NO_PATH,      /* the facts cannot all hold; there is neither */
} ClaimKind;

typedef struct {
    ClaimKind kind;
    uint32_t width;
    const Symbol *source, *target;
    const IntMap
        *partners; /* or NULL: by the id of a symbol of the target, one of the source's that it refines */
} AlgebraClaim;

/* False says only that no proof was found. */
bool algebra_proves(const Reasoner *reasoner, AlgebraClaim claim);
