/* semantics/interpreter/contract.h: the attributes of a call: those of its site, of its callee's declaration,
 * and of the library. */
#pragma once

#include "semantics/structure/library.h"

enum { ATTR_SOURCES = 3 };

/* Any may be NULL. */
typedef struct {
    const Instruction *call;
    const Function *callee;
    const LibraryPromises *library;
} Contract;

/* Where attributes stand: at the index of an argument, or at one of these. */
#define AT_FUNCTION UINT32_MAX
#define AT_RESULT (UINT32_MAX - 1)

/* Gives the sets, of which some may be NULL. */
void contract_sets(const Contract *contract, uint32_t place, const AttrSet *sets[ATTR_SOURCES]);
/* NULL if absent. */
const Attr *contract_find(const Contract *contract, uint32_t place, AttrKind kind);
static inline bool contract_has(const Contract *contract, uint32_t place, AttrKind kind) {
    return contract_find(contract, place, kind) != NULL;
}
/* What `memory` allows, with what the bundles add. */
Access contract_access(const Contract *contract, MemoryKind kind);
/* What the argument's own attributes allow. */
Access contract_argument_access(const Contract *contract, uint32_t argument);
Captures contract_captures(const Contract *contract, uint32_t argument, bool by_return);
/* Whether it may write nothing but what its arguments point to. */
bool contract_is_closed(const Contract *contract);
/* The first argument that has the attribute, or AT_FUNCTION. */
uint32_t contract_argument_with(const Contract *contract, AttrKind kind);
/* "@f", or what stands for a callee without a name. */
const char *contract_name(Arena *arena, const Contract *contract);
