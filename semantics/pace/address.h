/* semantics/pace/address.h: a getelementptr as strides, each of which adds one index times a number of bytes.
 * So two that are spelled with other types, or cut in other places, can be compared. */
#pragma once

#include "semantics/pace/symbol.h"

/* The chain of strides that means just what the instruction does, or else the instruction as one operation.
 */
const Symbol *address_symbol(SymbolTable *table, const Instruction *gep, const Symbol *const *operands);

/* An address, as a number of bytes past one that cannot be taken apart. */
typedef struct {
    const Symbol *base;
    int64_t offset;
    uint32_t strides; /* those that move it */
    bool goes_back;   /* one of them does */
    Flags of_all, of_any;
} Anchor;

Anchor anchor_of(const Symbol *address);
/* Whether the target's address refines the source's, if its base does. */
bool anchor_follows(Anchor source, Anchor target);
/* The address with another index in `stride`, which is one of its bases. */
const Symbol *with_index(SymbolTable *table, const Symbol *address, const Symbol *stride,
                         const Symbol *index);
