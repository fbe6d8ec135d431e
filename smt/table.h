/* smt/table.h: the inside of a term table, for smt/ alone. Nothing here rewrites. */
#pragma once

#include "base/map.h"
#include "smt/facts.h"

/* An operation on terms, which need not be in the table. Operands that it lacks are NO_TERM. */
typedef struct {
    TermKind kind;
    uint32_t width, detail;
    Term a, b, c;
} Op;

/* How a word was last asked for, which its normal form may no longer show. Zeroed if it was not by a sum or a
 * bitwise operation. */
typedef struct {
    TermKind kind;
    Term a, b;
} Origin;

typedef struct {
    TermNode node;
    Origin origin;
    uint32_t walk; /* the last walk that came by, and what it made of the term */
    Term replacement;
    bool is_choice;      /* a constant, or a tree of ites over constants */
    bool is_normal;      /* no rule applies to it */
    uint64_t assumption; /* see implication.c */
    const Facts *facts;  /* NULL for a constant, and if nothing is known */
} TermEntry;

typedef struct {
    const char *name;
    uint32_t result_width;
} SymbolInfo;

/* An operation that is not in normal form, and the term that it became. */
typedef struct {
    Op op;
    Term result;
} Rewritten;

typedef struct Rule Rule;

/* Is told of each rewrite. It must not build terms. */
typedef struct {
    void (*notify)(void *context, const Rule *rule, Op before, Term after);
    void *context;
} RewriteObserver;

struct Terms {
    Arena *arena;
    Meter *meter;
    bool rewrites;
    VEC(TermEntry) entries;
    VEC(Bits) constants;
    VEC(const char *) names;
    VEC(SymbolInfo) symbols;
    StrMap shared_symbols;
    VEC(uint32_t) float_formats; /* the codes of those in use */
    IntMap without_nans;
    Term *buckets;
    uint32_t bucket_count;
    Rewritten *rewritten; /* a hash table */
    uint32_t rewritten_count, rewritten_capacity;

    /* Kept between calls, so that a walk or a rewrite that makes no term allocates nothing. */
    uint32_t walk;
    uint64_t assumption;
    TermList walk_stack;
    VEC(Bits) samples; /* see sample.h */

    Arena scratch; /* for wide numbers; freed when the outermost rewrite ends */
    uint32_t depth, fuel, refusals;
    RewriteObserver observer;
};

/* What the meter is charged, measured against a step of a decision diagram. */
enum {
    STEPS_TO_LOOK_UP = 1,
    STEPS_TO_REWRITE = 8,
    STEPS_TO_ADD = 6,
    STEPS_TO_EVALUATE = 1,
    STEPS_TO_VISIT = 1
};

/* Building a term moves the entries. */
static inline TermEntry *entry_of(const Terms *terms, Term term) { return &terms->entries.items[term.id]; }
static inline TermKind kind_of(const Terms *terms, Term term) { return entry_of(terms, term)->node.kind; }
static inline uint32_t width_of(const Terms *terms, Term term) { return entry_of(terms, term)->node.width; }
static inline bool is_constant(const Terms *terms, Term term) {
    return kind_of(terms, term) == TERM_CONSTANT;
}
static inline Bits constant_of(const Terms *terms, Term term) {
    return terms->constants.items[entry_of(terms, term)->node.detail];
}
static inline Op op_of(const Terms *terms, Term term) {
    const TermNode *node = &entry_of(terms, term)->node;
    return (Op){node->kind,        node->width,       node->detail,
                node->operands[0], node->operands[1], node->operands[2]};
}

static inline bool op_equal(Op a, Op b) { return memcmp(&a, &b, sizeof a) == 0; }

TermNode table_node(const Terms *terms, Op op);
/* NO_TERM if the table lacks it. */
Term table_find(const Terms *terms, Op op);
/* `facts` may be NULL, and is copied. */
Term table_intern(Terms *terms, Op op, const Facts *facts);
/* What was recorded for the operation, or NO_TERM. */
Term table_recall(const Terms *terms, Op op);
void table_record(Terms *terms, Op op, Term result);
