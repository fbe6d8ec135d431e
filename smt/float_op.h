/* smt/float_op.h: the terms that round, for smt/ alone. A fused product's operands and result are whole
 * floats. All others work on magnitudes, so that signs cancel in the rewriter. Each gives the one NaN of
 * fp_nan. */
#pragma once

#include "smt/float.h"

/* The first two are of kind TERM_FLOAT_SYMMETRIC, and the others TERM_FLOAT. */
typedef enum {
    FLOAT_ADD, /* each operand has one more bit on top; with both set, it is their distance */
    FLOAT_MUL,
    FLOAT_DIV,
    FLOAT_REM,
    FLOAT_FMA,
    FLOAT_SQRT,
    FLOAT_SCALE, /* by a signed power of EXPONENT_WIDTH bits, of at most LARGEST_SCALE */
    FLOAT_CONVERT,
    FLOAT_OF_INTEGER, /* unsigned */
    FLOAT_INTEGRAL,
    FLOAT_TO_INTEGER, /* the low bits of the truncation; the top exponent counts as any other */
    FLOAT_PICK,       /* no rounding: the first if it is a NaN that the second allows, else the third */
} FloatOperator;

enum { EXPONENT_WIDTH = 20, LARGEST_SCALE = 1 << 16 };

/* It is a term's detail. Where there is only one format, both are that. */
typedef struct {
    FloatOperator which;
    Rounding rounding;
    FloatFormat from, to;
} FloatOp;

static inline bool is_float_kind(TermKind kind) { return kind == TERM_FLOAT || kind == TERM_FLOAT_SYMMETRIC; }

static inline uint32_t format_code(FloatFormat format) {
    return format.precision << 4 | format.exponent_width;
}
static inline FloatFormat format_of_code(uint32_t code) { return (FloatFormat){code & 15, code >> 4 & 255}; }
static inline bool format_same(FloatFormat a, FloatFormat b) { return format_code(a) == format_code(b); }
/* The power of two that the last bit of a subnormal number stands for. */
static inline int32_t format_least_exponent(FloatFormat format) {
    return 2 - format_bias(format) - (int32_t)format.precision;
}

static inline uint32_t float_op_detail(FloatOp op) {
    return op.which | op.rounding << 4 | format_code(op.from) << 8 | format_code(op.to) << 20;
}
static inline FloatOp float_op_of(uint32_t detail) {
    return (FloatOp){detail & 15, detail >> 4 & 3, format_of_code(detail >> 8), format_of_code(detail >> 20)};
}

static inline bool node_rounds(const TermNode *node) {
    return is_float_kind(node->kind) && float_op_of(node->detail).which != FLOAT_PICK;
}

/* Operands that it lacks are NO_TERM. */
Term fp_operation(Terms *terms, FloatOp op, uint32_t width, Term a, Term b, Term c);
Float fp_of_parts(Terms *terms, FloatFormat format, Term sign, Term magnitude);
Float fp_of_magnitude(Terms *terms, FloatFormat format, Term magnitude);
/* The same value in a narrower format, if its form shows that there is one. */
bool fp_narrowed(Terms *terms, Float a, FloatFormat format, Float *narrow);
/* The format that a conversion widened to `a`. */
bool fp_was_widened(Terms *terms, Float a, FloatFormat *format);

/* soft_float.c */
Bits soft_float_value(Arena *arena, const TermNode *node, const Bits *operands);
/* The magnitude nearest to `significand` times 2 to the `exponent`. */
Bits soft_float_rounded(Arena *arena, FloatFormat format, Bits significand, int64_t exponent);

/* float_circuit.c: the operation in bit-vector terms. */
Term fp_circuit(Terms *terms, const TermNode *node, const Term *operands);

/* float_nan.c: the second operand is a Payload: may_be_quiet ++ may_signal ++ bits. */
Term fp_pick_circuit(Terms *terms, FloatFormat format, const Term *operands);

/* lemma_float.c: what holds if `result` is the operation's. The same operation always gives as many. */
enum { MOST_FLOAT_LEMMAS = 16 };
typedef struct {
    Term items[MOST_FLOAT_LEMMAS];
    uint32_t count;
} FloatLemmas;

FloatLemmas fp_lemmas(Terms *terms, const TermNode *node, const Term *operands, Term result);
