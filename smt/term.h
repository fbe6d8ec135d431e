/* smt/term.h: hash-consed bit-vector terms. A Boolean is a term of width 1. Each constructor rewrites to a
 * normal form, so it may return a term of any kind; equal ids mean equal values. Operations are total, with
 * SMT-LIB's results. Nothing here knows of poison, and no fact is ever assumed. */
#pragma once

#include "base/bits.h"
#include "base/meter.h"
#include "base/vec.h"

typedef struct {
    uint32_t id;
} Term;
#define NO_TERM ((Term){0})
typedef VEC(Term) TermList;

/* An uninterpreted function. */
typedef struct {
    uint32_t id;
} TermSymbol;

typedef enum {
    TERM_CONSTANT,
    TERM_VARIABLE,
    TERM_APPLY,
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_ADD,
    TERM_MUL, /* a difference is a sum with a negative coefficient */
    TERM_UDIV,
    TERM_UREM,
    TERM_SDIV,
    TERM_SREM,
    TERM_SHL,
    TERM_LSHR,
    TERM_ASHR,
    TERM_POPCOUNT,
    TERM_LEADING_ZEROS,
    TERM_TRAILING_ZEROS,
    TERM_CONCAT, /* high, low; also zero extension */
    TERM_EXTRACT,
    TERM_SEXT,
    TERM_ITE,
    TERM_EQ,
    TERM_ULT,
    TERM_SLT,
    TERM_UMUL_OVERFLOWS,
    TERM_SMUL_OVERFLOWS,
    TERM_FLOAT,           /* these three are built by smt/float.h */
    TERM_FLOAT_SYMMETRIC, /* its operands commute */
    TERM_WITH_NAN,        /* an ite that no rule looks into */
    TERM_KIND_COUNT
} TermKind;

/* A set of the caller's own labels. A term carries those of all the variables under it. */
typedef uint8_t Marks;

enum { MAX_OPERANDS = 3 };

/* Operands are older than their users, so one loop in id order visits everything, with no recursion. */
typedef struct {
    TermKind kind;
    uint32_t width;
    uint32_t detail; /* an extract's lowest bit, an application's symbol, the place of a constant or a name */
    Marks marks;
    uint8_t operand_count;
    Term operands[MAX_OPERANDS];
} TermNode;

typedef struct Terms Terms;

/* The table lives in `arena`. Without `rewrites`, constructors only share terms and fold constant operands.
 */
Terms *terms_new(Arena *arena, bool rewrites);
/* Work on the terms is charged to a meter, and deadlines go by it. At first the table has one of its own. */
void terms_use_meter(Terms *terms, Meter *meter);
Meter *terms_meter(const Terms *terms);
/* Every id is below this. */
uint32_t terms_count(const Terms *terms);

static inline bool term_same(Term a, Term b) { return a.id == b.id; }
TermNode term_node(const Terms *terms, Term term);
uint32_t term_width(const Terms *terms, Term term);
Marks term_marks(const Terms *terms, Term term);
/* `value` may be NULL. */
bool term_is_constant(const Terms *terms, Term term, Bits *value);
bool term_is_true(const Terms *terms, Term term);
bool term_is_false(const Terms *terms, Term term);

Term term_constant(Terms *terms, Bits value);
Term term_u64(Terms *terms, uint32_t width, uint64_t value);
Term term_i64(Terms *terms, uint32_t width, int64_t value);
Term term_bool(Terms *terms, bool value);
/* A new one on each call. The name is for dumps, is not copied, and need not be unique. */
Term term_variable(Terms *terms, const char *name, uint32_t width, Marks marks);
TermSymbol term_symbol(Terms *terms, const char *name, uint32_t result_width);
/* The same one on each call with the same name, number and width. */
TermSymbol term_shared_symbol(Terms *terms, const char *name, uint64_t number, uint32_t result_width);
/* Takes 1 to MAX_OPERANDS arguments, of the same widths on each application of the symbol. */
Term term_apply(Terms *terms, TermSymbol symbol, const Term *arguments, uint32_t count);

Term term_not(Terms *terms, Term a);
Term term_neg(Terms *terms, Term a);
Term term_and(Terms *terms, Term a, Term b);
Term term_or(Terms *terms, Term a, Term b);
Term term_xor(Terms *terms, Term a, Term b);
Term term_implies(Terms *terms, Term a, Term b);
Term term_add(Terms *terms, Term a, Term b);
Term term_sub(Terms *terms, Term a, Term b);
Term term_mul(Terms *terms, Term a, Term b);
Term term_udiv(Terms *terms, Term a, Term b);
Term term_urem(Terms *terms, Term a, Term b);
Term term_sdiv(Terms *terms, Term a, Term b);
Term term_srem(Terms *terms, Term a, Term b);
/* `b` is the amount. */
Term term_shl(Terms *terms, Term a, Term b);
Term term_lshr(Terms *terms, Term a, Term b);
Term term_ashr(Terms *terms, Term a, Term b);
/* Counts have their operand's width. Zero has as many leading and trailing zeros as bits. */
Term term_popcount(Terms *terms, Term a);
Term term_leading_zeros(Terms *terms, Term a);
Term term_trailing_zeros(Terms *terms, Term a);

Term term_concat(Terms *terms, Term high, Term low);
Term term_extract(Terms *terms, Term a, uint32_t low, uint32_t width);
/* Both truncate when `width` is the narrower. */
Term term_zext(Terms *terms, Term a, uint32_t width);
Term term_sext(Terms *terms, Term a, uint32_t width);
Term term_ite(Terms *terms, Term condition, Term then, Term otherwise);

Term term_eq(Terms *terms, Term a, Term b);
Term term_ne(Terms *terms, Term a, Term b);
Term term_ult(Terms *terms, Term a, Term b);
Term term_ule(Terms *terms, Term a, Term b);
Term term_slt(Terms *terms, Term a, Term b);
Term term_sle(Terms *terms, Term a, Term b);
Term term_is_zero(Terms *terms, Term a);
Term term_is_negative(Terms *terms, Term a);

/* Whether the exact result lies outside the unsigned or the signed range. */
Term term_uadd_overflows(Terms *terms, Term a, Term b);
Term term_sadd_overflows(Terms *terms, Term a, Term b);
Term term_usub_overflows(Terms *terms, Term a, Term b);
Term term_ssub_overflows(Terms *terms, Term a, Term b);
Term term_umul_overflows(Terms *terms, Term a, Term b);
Term term_smul_overflows(Terms *terms, Term a, Term b);

/* The operation of `term` on other operands of the same widths. */
Term term_rebuild(Terms *terms, Term term, const Term *operands);
