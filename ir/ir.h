/* ir/ir.h: modules, functions, instructions and constants. All of a module lives in one arena. */
#pragma once

#include "ir/attribute.h"
#include "ir/intrinsic.h"
#include "ir/layout.h"
#include "ir/metadata.h"
#include "ir/opcode.h"

typedef enum {
    VALUE_ARGUMENT,
    VALUE_INSTRUCTION,
    VALUE_BLOCK,
    /* Global */
    VALUE_VARIABLE,
    VALUE_FUNCTION,
    VALUE_ALIAS,
    VALUE_IFUNC,
    /* Constant */
    VALUE_INTEGER, /* bits */
    VALUE_FLOAT,   /* bits, as a bitcast to an integer gives them */
    VALUE_ZERO,    /* null, none, and zeroinitializer of what is no integer or float */
    VALUE_UNDEF,
    VALUE_POISON,
    VALUE_AGGREGATE,            /* parts: of a struct, an array or a vector */
    VALUE_STRING,               /* text: an array of i8 */
    VALUE_SPLAT,                /* parts: the one element */
    VALUE_EXPRESSION,           /* expression */
    VALUE_BLOCK_ADDRESS,        /* parts: the function, the block */
    VALUE_DSO_LOCAL_EQUIVALENT, /* parts: the function */
    VALUE_NO_CFI,               /* parts: the function */
    VALUE_PTRAUTH,              /* parts: its operands */
    /* Operands of calls only */
    VALUE_INLINE_ASM,
    VALUE_METADATA,
} ValueKind;

typedef struct Block Block;
typedef struct Function Function;
typedef struct Instruction Instruction;
typedef struct Module Module;

/* The first member of each struct below, so that `kind` says what it may be cast to. */
typedef struct Value {
    ValueKind kind;
    Location where;
    const Type *type;
    Str name; /* unescaped, without the sigil; a numbered value has its digits, and a void one nothing */
    bool is_numbered; /* %7, as opposed to %"7" */
    uint32_t index; /* arguments, then instructions, count from 0 in their function; so do blocks; globals, in
                       their module */
} Value;

typedef VEC(Value *) Values;

typedef struct {
    Value value;
    Bits bits;
    Str text;
    Values parts;
    Instruction *expression; /* belongs to no block */
} Constant;

typedef struct {
    Value value;
    Str code, constraints;
    bool has_side_effects, aligns_stack, is_intel_dialect, may_unwind;
} InlineAsm;

typedef struct {
    Value value;
    Metadata *node;
} MetadataValue;

typedef struct {
    Value value;
    AttrSet attrs;
} Argument;

/* Its operands are those of its call from `first` on. */
typedef struct {
    Str tag;
    uint32_t first, count;
} Bundle;

/* A call's operands are its arguments, the callee, the bundles' operands, and then any blocks. */
typedef struct {
    const Type *function_type;
    Str convention; /* as it is printed; empty for the C convention */
    uint32_t argument_count;
    AttrSet attrs, result_attrs;
    AttrSet *argument_attrs;
    VEC(Bundle) bundles;
} CallSite;

struct Instruction {
    Value value;
    Opcode opcode;
    Flags flags;
    Values operands; /* as listed in IR_OPCODES */
    Block *block;
    Instruction *previous, *next;
    Predicate predicate;
    RmwOperation rmw_operation;
    Ordering ordering, failure_ordering;
    bool unwinds_to_caller; /* of catchswitch and cleanupret, which then lack their unwind operand */
    Str sync_scope;
    uint64_t align;           /* of alloca and the accesses; the layout's default if the text gives none */
    const Type *element_type; /* what alloca allocates, and what getelementptr's first index steps over */
    VEC(uint32_t) indices;    /* of extractvalue and insertvalue */
    const Range *in_range;    /* of a constant getelementptr, or NULL */
    CallSite *call;           /* of call, invoke and callbr */
    Attachments metadata;
    struct DebugRecord *debug_records; /* those that stand before it */
};

struct Block {
    Value value;
    Function *function;
    Instruction *first, *last;
};

typedef enum {
    LINKAGE_EXTERNAL,
    LINKAGE_PRIVATE,
    LINKAGE_INTERNAL,
    LINKAGE_AVAILABLE_EXTERNALLY,
    LINKAGE_LINKONCE,
    LINKAGE_LINKONCE_ODR,
    LINKAGE_WEAK,
    LINKAGE_WEAK_ODR,
    LINKAGE_COMMON,
    LINKAGE_APPENDING,
    LINKAGE_EXTERN_WEAK,
} Linkage;

typedef enum { ADDRESS_SIGNIFICANT, ADDRESS_LOCAL_UNNAMED, ADDRESS_UNNAMED } AddressSignificance;

/* A variable, an alias, an ifunc, or the first member of a Function. Its own type is a pointer. */
typedef struct {
    Value value;
    Module *module;
    const Type *value_type;
    Linkage linkage;
    AddressSignificance significance;
    bool is_constant, is_thread_local, is_externally_initialized;
    uint64_t align;     /* 0 if the text gives none */
    Value *initializer; /* also an alias's aliasee and an ifunc's resolver; NULL for a declaration */
    Str section;
    AttrSet attrs;
    Attachments metadata;
    struct LinkDetails *link_details; /* visibility, comdat and the rest that only a linker reads */
} Global;

struct Function {
    Global global;
    Intrinsic intrinsic;
    Str convention, collector;
    AttrSet result_attrs;
    VEC(Argument *) arguments; /* a declaration has them too */
    VEC(Block *) blocks;       /* empty for a declaration; the entry is first */
    Value *personality, *prefix, *prologue;
    uint32_t value_count; /* of arguments and instructions, the void ones too */
};

struct Module {
    const Source *source;
    Layout layout;
    Str triple;
    VEC(Global *) globals;         /* of every kind, in the order of the text */
    VEC(Function *) functions;     /* those of `globals` that are functions */
    struct ModuleDetails *details; /* names, types, comdats, named metadata, assembly */
};

static inline bool value_is_among(const Value *value, ValueKind first, ValueKind last) {
    return value->kind >= first && value->kind <= last;
}

/* Each gives NULL for a value of another kind. */
#define DEFINE_CAST(name, Result, first, last)                                    \
    static inline const Result *name(const Value *value) {                        \
        return value_is_among(value, first, last) ? (const Result *)value : NULL; \
    }
DEFINE_CAST(as_argument, Argument, VALUE_ARGUMENT, VALUE_ARGUMENT)
DEFINE_CAST(as_instruction, Instruction, VALUE_INSTRUCTION, VALUE_INSTRUCTION)
DEFINE_CAST(as_block, Block, VALUE_BLOCK, VALUE_BLOCK)
DEFINE_CAST(as_global, Global, VALUE_VARIABLE, VALUE_IFUNC)
DEFINE_CAST(as_function, Function, VALUE_FUNCTION, VALUE_FUNCTION)
DEFINE_CAST(as_constant, Constant, VALUE_INTEGER, VALUE_PTRAUTH)
#undef DEFINE_CAST

#define FOR_EACH_INSTRUCTION(inst, block) \
    for (const Instruction *(inst) = (block)->first; (inst); (inst) = (inst)->next)

static inline const Value *inst_operand(const Instruction *inst, uint32_t index) {
    return inst->operands.items[index];
}
static inline const Value *call_callee(const Instruction *call) {
    return inst_operand(call, call->call->argument_count);
}
/* Where the blocks of an invoke or a callbr start among its operands; for a call, their number. */
static inline uint32_t call_first_block(const Instruction *inst) {
    const CallSite *call = inst->call;
    const Bundle *last = call->bundles.count ? &call->bundles.items[call->bundles.count - 1] : NULL;
    return last ? last->first + last->count : call->argument_count + 1;
}
static inline const Instruction *first_past_phis(const Block *block) {
    const Instruction *inst = block->first;
    while (inst->opcode == OP_PHI) inst = inst->next;
    return inst;
}
static inline bool function_is_defined(const Function *function) { return function->blocks.count > 0; }
static inline const Type *function_result_type(const Function *function) {
    return function->global.value_type->element;
}
static inline bool global_is_local(const Global *global) {
    return global->linkage == LINKAGE_PRIVATE || global->linkage == LINKAGE_INTERNAL;
}

/* Whether a variable starts with its initializer's value, whatever the linker and the loader do. */
bool global_has_final_initializer(const Global *global);
/* INTRINSIC_NONE for anything but a direct call of an intrinsic. */
Intrinsic inst_intrinsic(const Instruction *inst);
/* Whether it is a volatile llvm.memcpy, llvm.memmove or llvm.memset. */
bool is_volatile_bulk(const Instruction *inst);
/* What a phi takes when it is entered from `predecessor`. */
const Value *phi_value_from(const Instruction *phi, const Block *predecessor);
/* NULL if absent. Numbered globals are found by their digits. */
const Global *module_find(const Module *module, Str name);
