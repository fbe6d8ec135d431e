/* smt/oracle_state.h: the inside of the oracle, for its own files.
 * The oracle keeps a world: values for the variables and applications. Each question starts with no clauses
 * and loads only the terms that must differ from the world, or that such a difference breaks. A term is
 * loaded as free bits, which only adds solutions, and is tied to its operands once a solution has it wrong.
 */
#pragma once

#include "base/map.h"
#include "smt/oracle.h"
#include "smt/sat_gates.h"
#include "smt/table.h"

/* What a question knows of a term. */
typedef struct {
    uint32_t question; /* the rest is stale unless this is the present one */
    uint32_t wished;   /* the stamp of the view in which a wish last changed it */
    uint16_t depth;    /* how many layers of operations, from it down, are to be built when it is loaded */
    uint8_t strikes;   /* how often it was wrong */
    uint8_t points;    /* how many of its values lemmas have given */
    uint8_t wishes;    /* how often the world was changed for its sake */
    uint8_t lifts;     /* how many of its cases lemmas have given */
    bool is_free : 1;  /* its bits are not tied to its operands */
    bool is_root : 1;
    bool is_case : 1;   /* a condition that is lifted out of tests */
    bool has_lemma : 1; /* a test that a lemma reduces to others, which are mended first */
    Edge *bits;         /* NULL until it is loaded */
} Slot;

typedef enum {
    VIEW_WORLD,   /* the true values in the world */
    VIEW_CHANGED, /* the true values once the loaded variables and applications have the solution's */
    VIEW_CLAIMED, /* every free term has the solution's value, right or wrong */
    VIEW_COUNT
} View;

typedef struct {
    Bits value;
    uint32_t stamp;
} Cell;

/* Values of terms, computed on demand. The operand that a choice or a connective ignores is not looked at. */
typedef struct {
    Arena *arena;
    Cell *cells; /* by term; valid if they bear the stamp */
    uint32_t stamp;
    IntMap points;   /* from the hash of a function and its arguments to the first term that applied it so */
    TermList leaves; /* the variables and applications that have a value */
} Valuation;

typedef struct {
    Term first, second;
} TermPair;

struct Oracle {
    Arena *arena;
    Terms *terms;
    Random random;
    TermList facts;
    IntMap assumed;         /* the facts, and their conjunctions */
    IntMap stand_ins;       /* from a term to the variable that stands for it in diagrams */
    IntMap attempts;        /* from a goal for diagrams to what came of it */
    uint32_t capacity;      /* of the arrays by term */
    Bits *world;            /* by term; of width 0 until it is needed */
    bool world_has_changed; /* since its view was cleared */
    Valuation views[VIEW_COUNT];
    uint32_t stamp;

    /* Of the present question. */
    Arena scratch;
    uint32_t question, round, case_count;
    uint64_t patience; /* the conflicts after which a search turns to diagrams */

    Gates gates;
    Slot *slots;
    TermList roots; /* the conditions, and the facts and lemmas that have joined them */

    TermList free_bits; /* single bits of words, which were loaded before their words */

    /* What the claimed view has found amiss. */
    TermList wrong, broken; /* free terms, and facts */
    VEC(TermPair) clashes;  /* one function, equal arguments, different values */

    VEC(TermPair) meetings; /* the same with equal values, where both are loaded */

    TermList value_stack, load_stack;
};

static inline Slot *slot_of(Oracle *oracle, Term term) {
    Slot *slot = &oracle->slots[term.id];
    if (slot->question != oracle->question) *slot = (Slot){.question = oracle->question};
    return slot;
}
static inline const Slot *loaded_slot(const Oracle *oracle, Term term) {
    const Slot *slot = &oracle->slots[term.id];
    return slot->question == oracle->question && slot->bits ? slot : NULL;
}
static inline const TermNode *node_of(const Oracle *oracle, Term term) {
    return &entry_of(oracle->terms, term)->node;
}
static inline bool is_leaf(const TermNode *node) {
    return node->kind == TERM_VARIABLE || node->kind == TERM_APPLY;
}
/* A word plus a constant. */
static inline bool is_shifted_word(const Oracle *oracle, Term term) {
    const TermNode *node = node_of(oracle, term);
    return node->kind == TERM_ADD && is_constant(oracle->terms, node->operands[1]);
}
static inline Diagrams *budget_of(Oracle *oracle) { return &oracle->gates.circuit.diagrams; }

/* oracle_value.c */
/* Makes room for the terms that were added to the table. */
void oracle_grow(Oracle *oracle);
void view_clear(Oracle *oracle, View view);
Bits view_value(Oracle *oracle, View view, Term term);
/* For a leaf that has a value: the one that gave it, which is itself or the first application at its point.
 */
Term view_owner(Oracle *oracle, View view, Term leaf);
/* What the term's operation gives on the view's values of its operands. */
Bits view_result(Oracle *oracle, View view, Term term);

/* oracle_load.c */
typedef enum {
    COST_NONE,   /* wiring and connectives, which are always built */
    COST_LINEAR, /* in the width, or not much more */
    COST_HARD,   /* products and divisions */
    COST_OPAQUE, /* there is no circuit for it */
} Cost;
Cost cost_of(const Oracle *oracle, Term term);
Word oracle_load(Oracle *oracle, Term term);
/* Has the term built, and not left free, when it is loaded, and so on for `depth` layers. */
void oracle_plan(Oracle *oracle, Term term, uint32_t depth);
void oracle_tie(Oracle *oracle, Term term);
/* Ties the single bits whose words have been loaded since, which costs nothing. */
void oracle_tie_bits(Oracle *oracle);
/* Makes the condition a root. False if it was one. */
bool oracle_require(Oracle *oracle, Term condition);

/* oracle_lemma.c: each makes roots of lemmas against the claimed view, and says whether one was new. */
bool require_congruence(Oracle *oracle, TermPair pair);
/* For an equation whose sides look equal: why they are. */
bool require_split(Oracle *oracle, Term equation);
/* For a test of choices: the test of the arms that are taken, which the rewriter may make one with another.
 */
bool require_lift(Oracle *oracle, Term test);
/* For an operation without a circuit: on these operands it has this value. */
void require_point(Oracle *oracle, Term term);

/* oracle_wish.c */
/* Changes leaves that are not loaded, in the hope that a broken fact then holds, or a wrong term is right. */
bool oracle_wish(Oracle *oracle, Term term, bool is_fact);

/* oracle_diagram.c */
/* What decision diagrams of about that many steps make of the terms that keep the search busy. If those are
 * unsatisfiable, so are the roots. */
AnswerKind oracle_solve_core(Oracle *oracle, uint64_t work);

/* oracle_refine.c */
/* Rules out the present solution, which is no model. False if it finds no way to. */
bool oracle_refine(Oracle *oracle);
