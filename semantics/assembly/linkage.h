/* semantics/assembly/linkage.h: which symbol is which global of a module, and whether the data agrees. */
#pragma once

#include "ir/ir.h"
#include "semantics/assembly/assembly.h"

typedef struct SymbolMap SymbolMap;

/* By the mangling of the module's target. The map lives in `arena`. */
const SymbolMap *symbol_map_new(Arena *arena, const Module *module, const Assembly *assembly);
/* Both give NULL if there is none. */
const AsmSymbol *symbol_of_global(const SymbolMap *map, const Global *global);
const Global *global_of_symbol(const SymbolMap *map, const AsmSymbol *symbol);
/* The label that the assembly's data holds where an initializer first holds the block's address, or NULL. No
 * two blocks have one label's instruction, unless data_compare objects. */
const AsmSymbol *label_of_block(const SymbolMap *map, const Block *block);

typedef enum { DATA_AGREES, DATA_DIFFERS, DATA_UNKNOWN } DataOutcome;

typedef struct {
    DataOutcome outcome;
    const char *why; /* unless it agrees: "byte 3 is 0x07, and should be 0x08" */
    Location where;  /* in the assembly */
} DataComparison;

/* For a variable or an alias that the module defines: its bytes, size, alignment, section and binding. For a
 * function, all that but its bytes and size. For a declaration, that the assembly does not define it either.
 */
DataComparison data_compare(Arena *arena, const SymbolMap *map, const Global *global);
/* Whether the assembly has constructors or destructors though the module has no list of them. */
DataComparison data_compare_unlisted(Arena *arena, const SymbolMap *map);
