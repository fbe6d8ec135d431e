/* semantics/assembly/comparison.h: what the parts of linkage.h share. For this folder only. */
#pragma once

#include "semantics/assembly/contents.h"
#include "semantics/assembly/linkage.h"
#include "semantics/assembly/syntax.h"

struct SymbolMap {
    const Module *module;
    const Assembly *assembly;
    bool is_coff;
    const AsmSymbol **symbols; /* by a global's index */
    const Global **globals;    /* by a symbol's index */
    const Global *
        *overlapped; /* by a variable's index: one that must not share its bytes and does, or NULL */
    IntMap labels;   /* by block */
    IntMap blocks;   /* by statement: the first block whose label is there */
};

static inline uint64_t block_key(const Block *block) {
    return pair_key(block->function->global.value.index, block->value.index);
}

typedef struct {
    Arena *arena;
    const SymbolMap *map;
    SymbolMap *learner; /* the same map while it learns the labels of blocks, and otherwise NULL */
    Location where;     /* of what is being compared */
    DataComparison result;
} Comparison;

/* A difference outranks a doubt, and otherwise the first stays. Both give false. */
bool data_differs(Comparison *c, const char *format, ...) PRINTF_LIKE(2, 3);
bool data_unknown(Comparison *c, const char *format, ...) PRINTF_LIKE(2, 3);

/* plus - minus + number, in which each of the two is a global, a block or NULL. */
typedef struct {
    const Value *plus, *minus;
    uint64_t number;
    bool allows_stub; /* an entry of the procedure linkage table may stand for `plus` */
} LinkedValue;

/* False if a linker could not work it out. */
bool linked_value_of(const Layout *layout, const Value *constant, LinkedValue *value);
/* Compares the low `size` bytes. `what` names the place in a message. */
bool data_compare_linked_value(Comparison *c, LinkedValue expected, AsmValue actual, uint32_t size,
                               const char *what);
/* Whether two labels are at one address. */
bool labels_coincide(const AsmSymbol *a, const AsmSymbol *b);

/* Of a variable whose symbol is data, and whose section has room for it. */
void data_compare_initializer(Comparison *c, const Global *variable, const AsmSymbol *symbol);
/* False unless it is llvm.global_ctors or llvm.global_dtors. */
bool data_compare_startup_list(Comparison *c, const Global *global);
