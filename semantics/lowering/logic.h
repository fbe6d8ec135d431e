/* semantics/lowering/logic.h: what follows from the facts of a path. A path has hundreds of facts and a
 * question needs a few, so each is put to a small slice of them first. */
#pragma once

#include "semantics/lowering/subject.h"
#include "smt/wide.h"

/* A list that paths share. NULL is the empty one. */
typedef struct Fact {
    Term term;
    uint32_t depth; /* the length of the list */
    const struct Fact *older;
} Fact;

typedef enum {
    TRY_LIGHTLY, /* for a question whose answer is often no */
    TRY_FIRMLY,
    TRY_HARD, /* with Z3, until the deadline */
} Insistence;

/* Where paths met, the facts that each had beyond those that all have. */
typedef struct {
    const Fact *common;
    const Fact **ways;
    uint32_t count;
    Term met; /* a variable: whether the run came through here */
} Confluence;

typedef struct Logic Logic;

Logic *logic_new(Arena *arena, Terms *terms, Subject *subject);
const Fact *fact_added(Logic *logic, const Fact *facts, Term fact);
/* The longest list that both end with. */
const Fact *facts_in_common(const Fact *a, const Fact *b);
/* Holds of the variable on every path. */
void logic_add_axiom(Logic *logic, Term variable, Term axiom);
/* The new variable has the bits from `low` up of the value of the way that was taken. Only hard questions
 * look into that. */
void logic_define(Logic *logic, Term variable, const Confluence *confluence, const Term *values,
                  uint32_t low);
/* The common facts, and that one of the ways was taken. */
const Fact *facts_after(Logic *logic, const Confluence *confluence);

bool proves(Logic *logic, const Fact *facts, Term goal, Insistence insistence);
/* Whether each variable of `a` is one of `b`. */
bool is_made_of(Logic *logic, Term a, Term b);
/* Satisfies the facts that are nearest to `term`, and perhaps no others. NULL if none was found. */
Model *model_near(Logic *logic, const Fact *facts, Term term);
/* Satisfies `condition`, all the facts and their axioms. NULL if none was found. */
Model *model_of_all(Logic *logic, const Fact *facts, Term condition);

/* A term's low bits on small positive values. Terms that are equal but for overflow have equal ones. */
enum { PRINT_COUNT = 2 };
typedef struct {
    Wide values[PRINT_COUNT];
} Fingerprint;

Fingerprint fingerprint_of(Logic *logic, Term term);
