/* semantics/pace/join.h: what holds on all the paths that come to one point. Where they differ, a variable
 * takes the place of each pair of symbols, the same for the same pair, so all that they have in common stays.
 */
#pragma once

#include "semantics/pace/contents.h"

/* Its variables stand for any values. */
typedef struct {
    const Symbol **values;
    uint32_t count;
    const Fact *facts;
    const Content *contents;
} Knowledge;

/* Makes `known` hold of `arrived` too. Gives whether it had to be weakened for that. */
bool knowledge_join(SymbolTable *table, Knowledge *known, const Knowledge *arrived, uint64_t *work);
