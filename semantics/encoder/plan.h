/* semantics/encoder/plan.h: what the encodings of one proof by induction are told, and what each tells the
 * next. docs/loops.md gives the method. */
#pragma once

#include "semantics/encoder/world.h"
#include "semantics/structure/schedule.h"
#include "smt/model.h"

/* What is guessed beside that each value of the target is one of the source's. A loop that is alone gets all.
 */
typedef enum {
    GUESS_NUMBERS = 1,    /* bounds and recurrences */
    GUESS_CELLS = 2,      /* that bytes stay as they were */
    GUESS_EVERYWHERE = 4, /* and not only in the loops that changed */
} Guessing;

/* What holds each time that a loop, or a pair of them, starts a lap. */
typedef struct {
    const Block *heads[SIDE_COUNT]; /* NULL for a side that has no loop there */
    uint32_t peeled[SIDE_COUNT], iterations[SIDE_COUNT];
    VEC(const char *) facts;
    const char *ending; /* why a loop that must end does, or NULL */
} LoopRelation;

typedef VEC(LoopRelation) LoopRelations;

typedef struct {
    Arena *arena; /* outlives the encodings */
    Schedule schedule;
    uint32_t guesses;  /* a set of Guessing */
    bool looks_ahead;  /* each loop's first iteration is spelled out */
    bool weakens;      /* a value of the target may be taken to be poison where its like in the source is */
    bool shares_undef; /* the source's choices for undef are the target's, and none is left to the prover */
    bool explains;
    IntMap lessons;
    IntMap *source_lessons; /* what its laps do, which holds under any guesses; in `lasting` */
    Arena *lasting;
    bool has_dropped_a_hard_guess, has_shared_undef;
    bool source_is_settled; /* the guesses about it that are left have been proved */

    /* The rest is of the latest encoding. */
    bool is_outdated;     /* it learnt something, and proves nothing */
    const char *lack;     /* what it could not show, or NULL */
    const Block *blamed;  /* the usual head of the loop where that was, or NULL */
    bool lacks_alignment; /* the loops do not keep step */
    uint32_t progress;    /* how many times it entered or closed a lap of the target */
    VEC(Bits) suspects;   /* the arguments' lanes on which a step failed */
    LoopRelations relations;
} LoopPlan;

/* Names what no proof can do without. */
enum { INDISPENSABLE_GUESS = 2 };

void plan_start_encoding(LoopPlan *plan);
void plan_suspect(LoopPlan *plan, const World *world, Model *model);
/* The next encoding does without the guess that a requirement names. */
void plan_reject(LoopPlan *plan, uint64_t guess);
