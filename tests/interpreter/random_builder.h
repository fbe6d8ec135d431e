/* tests/interpreter/random_builder.h: what the parts of the function generator share. */
#pragma once

#include "tests/interpreter/random_function.h"

typedef enum {
    SORT_INTEGER = 1,
    SORT_POINTER = 2,
    SORT_AGGREGATE = 4,
    SORT_FLOAT = 8,
    SORT_ANY = 15
} SortKind;
enum { MAX_PARTS = 3, MAX_PARAMETERS = 5 };

/* A type. Two are the same if their texts are. */
typedef struct Sort {
    SortKind kind;
    uint32_t width, lanes; /* of numbers; a scalar has 0 lanes */
    const struct Sort *parts[MAX_PARTS];
    uint32_t part_count;
    uint32_t size;             /* no fewer than the bytes that a store writes */
    bool has_spare_bits;       /* in an integer or a vector that it is or holds */
    const char *text, *suffix; /* "<2 x i8>", "v2i8" */
    TypeKind float_kind;
} Sort;

/* What is probably true of a pointer. */
typedef struct {
    uint32_t room, align;
    bool is_read_only, is_private; /* on the stack, or newly allocated */
} Reach;

typedef struct {
    const Sort *sort;
    const char *text, *typed_text;
    bool is_used;
    Reach reach;
} Operand;

typedef struct {
    const char *name;
    const Sort *result; /* NULL for void */
    const Sort *parameters[MAX_PARAMETERS];
    bool copies[MAX_PARAMETERS]; /* it is byval */
    uint32_t count;
} Callee;

typedef struct {
    Arena *arena;
    Random *random;
    const RandomOptions *options;
    struct {
        Text declarations;
        StrMap declared;
        uint32_t metadata_count, first_access_tag;
        uint32_t function_number, global_count;
        VEC(Callee) callees;
    } module;
    /* Of the function at hand */
    Text body;
    VEC(Operand *) scope;  /* the values that dominate the next instruction */
    const Operand *latest; /* that was found for it; `x - x` should be rare */
    const char *block;
    const char *bundle;      /* that calls need here, or "" */
    const char *personality; /* or NULL */
    uint32_t name_count, depth;
    bool is_in_callee;
} Builder;

static inline bool has(const Builder *b, uint32_t features) {
    return (b->options->features & features) == features;
}
static inline uint32_t below(Builder *b, uint32_t limit) { return random_below(b->random, limit); }
static inline bool one_in(Builder *b, uint32_t odds) { return random_one_in(b->random, odds); }
static inline const char *sometimes(Builder *b, uint32_t odds, const char *text) {
    return one_in(b, odds) ? text : "";
}
#define ARGUMENTS(...) ((Operand *const[]){__VA_ARGS__, NULL})
/* C leaves the order of a call's arguments open, so at most one may draw, and none may mark what it can find.
 */
#define PICK(b, array) ((array)[below(b, COUNT_OF(array))])

/* Both mark the operand as used. */
const char *bare(Operand *operand);
const char *typed(Operand *operand);

const Sort *integer_sort(Builder *b, uint32_t width, uint32_t lanes);
const Sort *pointer_sort(Builder *b);
const Sort *struct_sort(Builder *b, const Sort *first, const Sort *second);
uint32_t any_lanes(Builder *b);
uint32_t any_width(Builder *b, uint32_t lanes);
/* Integers, or a vector of them. */
const Sort *new_integer_sort(Builder *b);
const Sort *new_aggregate_sort(Builder *b);
const Sort *float_sort(Builder *b, TypeKind kind, uint32_t lanes);
const Sort *new_float_sort(Builder *b);
const char *float_literal(Builder *b, TypeKind kind);
const char *fast_math_flags(Builder *b);

Operand *new_operand(Builder *b, const Sort *sort, const char *text);
/* The number in each lane. */
Operand *numeral(Builder *b, const Sort *sort, int64_t value);
Operand *any_constant(Builder *b, const Sort *sort);
/* A value in scope whose sort is one of `kinds`, preferring those that are unused. NULL if there is none. */
Operand *find_value(Builder *b, uint32_t kinds);
/* These may emit instructions to make what they give. */
Operand *operand_of(Builder *b, const Sort *sort);
Operand *any_integers(Builder *b);
Operand *any_value(Builder *b);
Operand *any_scalar(Builder *b);
Operand *any_vector(Builder *b);
Operand *any_condition(Builder *b);
Operand *any_pointer(Builder *b, bool is_written);
/* `OPCODE operand, number`, which keeps an operand within what its user needs. */
Operand *tamed(Builder *b, const char *opcode, Operand *operand, int64_t value);
/* What is true of whichever is chosen. */
Reach common_reach(Reach a, Reach b);
/* Two bounds that hold most values of the width, as "LOW, HIGH" with `prefix` before each. */
const char *wide_range(Builder *b, uint32_t width, const char *prefix);

const char *new_name(Builder *b, const char *stem);
const char *new_global_name(Builder *b, const char *stem);
void declare_once(Builder *b, const char *line);
void start_block(Builder *b, const char *name);
void emit_line(Builder *b, const char *format, ...) PRINTF_LIKE(2, 3);
/* Names the instruction, and brings it into scope. */
Operand *emit(Builder *b, const Sort *sort, const char *format, ...) PRINTF_LIKE(3, 4);
/* Calls and declares @llvm.NAME. `arguments` ends in NULL. With no `result`, it is void and gives NULL. */
Operand *emit_intrinsic(Builder *b, const Sort *result, const char *name, Operand *const *arguments,
                        const char *bundles);
/* The name takes the suffixes of the sorts, of which the second may be NULL. */
Operand *emit_overloaded(Builder *b, const Sort *result, const char *stem, const Sort *first,
                         const Sort *second, Operand *const *arguments);
Operand *emit_library_call(Builder *b, const Sort *result, const char *name, Operand *const *arguments);
/* Of RANDOM_ROOM bytes. */
Operand *emit_alloca(Builder *b);
void fill_with_constant(Builder *b, Operand *pointer);

void add_statements(Builder *b, uint32_t count);
/* Statements one level deeper. Gives one of the values then in scope. */
Operand *add_region(Builder *b, uint32_t count);
typedef enum { ENDS_UNREACHABLE, ENDS_IN_TRAP, ENDS_IN_UBSANTRAP, END_KIND_COUNT } EndKind;
void end_if(Builder *b, Operand *condition, EndKind kind);
/* Adds a small function to the module, in the middle of another. */
Callee define_callee(Builder *b);

/* A kind of statement, and how often it is drawn when all its features are on. */
typedef struct {
    void (*add)(Builder *b);
    uint32_t weight, features;
    bool nests; /* it holds other statements */
} Statement;

/* Each ends in a row without a function. */
extern const Statement operation_statements[], intrinsic_statements[], memory_statements[],
    float_statements[], object_statements[], call_statements[];
