/* semantics/pace/symbol.h: values as trees of operations, each made once. A symbol stands for what the source
 * computes, and a value of the target that has it refines that. Where undef plays a part, it stands for all
 * that a use may give. */
#pragma once

#include "semantics/structure/identical.h"
#include "semantics/structure/side.h"

typedef enum {
    SYMBOL_VARIABLE, /* the only kind that a join may take for something else */
    SYMBOL_ARGUMENT,
    SYMBOL_OBJECT, /* a static alloca of the source */
    SYMBOL_INTEGER,
    SYMBOL_CONSTANT,
    SYMBOL_OPERATION,
} SymbolKind;

enum { ADDRESS_WIDTH = 64 };

/* A function of its operands alone. */
typedef struct {
    Opcode opcode;
    Predicate predicate;
    uint32_t width,
        operand_width; /* of the result and the first operand, or 0 for what is no single integer */
    Intrinsic intrinsic;
    bool compares_addresses; /* of ADDRESS_WIDTH bits, in the address space where null is 0 */
    uint64_t stride;         /* if not 0, it adds one index times so many bytes to an address */
    uint32_t index_width;
} Operation;

typedef struct Symbol {
    SymbolKind kind;
    uint32_t id;
    const Operation *operation;
    Flags flags;
    bool is_subject; /* of a fact, on any path */
    uint32_t count;
    const struct Symbol **operands;
    Bits bits;
    const Value *spellings[SIDE_COUNT]; /* of a constant, on each side that has met it; an argument or an
                                           object has the first */
} Symbol;

/* Start with `{.arena = arena, .matcher = matcher, .layout = layout}`. */
typedef struct {
    Arena *arena;
    Matcher *matcher;
    const Layout *layout;
    uint32_t count;
    bool has_clash; /* two constants were spelled alike, and differ */
    StrMap symbols, operations;
    IntMap types, constants[SIDE_COUNT], operations_of;
    VEC(const Type *) distinct_types;
    Text key;
    /* For the algebra: */
    struct Terms *terms;
    IntMap leaves, answers;
    uint64_t algebra_work, algebra_limit;
} SymbolTable;

/* One type for all that match. */
const Type *symbol_type(SymbolTable *table, const Type *type);
const Symbol *symbol_fresh(SymbolTable *table, SymbolKind kind, const Value *spelling);
const Symbol *symbol_integer(SymbolTable *table, Bits bits);
/* Of any value that is no argument, instruction or block. */
const Symbol *symbol_constant(SymbolTable *table, Side side, const Value *value);
const Symbol *symbol_undef(SymbolTable *table, const Type *type);
const Operation *operation_of_instruction(SymbolTable *table, const Instruction *inst);
const Operation *operation_of_stride(SymbolTable *table, const Type *pointer, uint64_t stride,
                                     uint32_t index_width);
const Symbol *symbol_apply(SymbolTable *table, const Operation *operation, Flags flags,
                           const Symbol *const *operands, uint32_t count);

static inline bool symbol_is(const Symbol *symbol, Opcode opcode) {
    return symbol->operation && symbol->operation->opcode == opcode;
}
static inline bool symbol_is_spelled(const Symbol *symbol, ValueKind kind) {
    const Value *spelling = symbol->spellings[symbol->spellings[SIDE_SOURCE] ? SIDE_SOURCE : SIDE_TARGET];
    return symbol->kind == SYMBOL_CONSTANT && spelling->kind == kind;
}
static inline bool symbol_is_number(const Symbol *symbol, uint64_t number) {
    return symbol->kind == SYMBOL_INTEGER && bits_clamped(symbol->bits) == number;
}
