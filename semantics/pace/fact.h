/* semantics/pace/fact.h: what the source's branches have shown on one path, and what follows from it. */
#pragma once

#include "semantics/pace/symbol.h"

/* The subject is well defined, as the source has branched on it. */
typedef struct Fact {
    const Symbol *subject;
    const Symbol *number; /* an integer that it is, or is not; or NULL if only that is known */
    bool differs;
    const struct Fact *older;
} Fact;

typedef struct {
    SymbolTable *table;
    const Fact *facts;
    uint64_t *work; /* counts up */
} Reasoner;

Fact *fact_new(Arena *arena, Fact fact);
void learn_equal(Reasoner *reasoner, const Symbol *subject, const Symbol *number);
/* With no number, that it is well defined. */
void learn_different(Reasoner *reasoner, const Symbol *subject, const Symbol *number);

/* The integer that a symbol is, or NULL. For the source it may be poison instead; for the target it is not.
 */
const Symbol *known_number(const Reasoner *reasoner, Side side, const Symbol *symbol);
/* Whether it is well defined and, unless that is NULL, not the number. */
bool is_known_to_differ(const Reasoner *reasoner, const Symbol *symbol, const Symbol *number);
bool symbol_refines(const Reasoner *reasoner, const Symbol *source, const Symbol *target);
