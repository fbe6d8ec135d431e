/* semantics/lowering/loop_head.h: guesses what holds each time that a loop comes round, and checks it. */
#pragma once

#include "semantics/lowering/join.h"

/* A fact on the number of laps. */
typedef struct {
    Term fact;
    bool has_failed;
} Bound;

/* What is supposed of a loop's head. It only ever gets weaker, unless the way into the loop changes. */
typedef struct {
    IntMap recipes;      /* by a cell's key */
    bool is_shunned;     /* the source is further there than the machine, so they should meet later */
    bool rests_on_entry; /* a stride is a term of it */
    bool counts_laps, changes_memory, uses_frame;
    uint32_t most_facts; /* one more than how many of those on entry hold in the loop; 0 for all */
    uint32_t resets;
    uint32_t wasted_bounds; /* guesses in a row that went with the way in */
    /* While the way into the loop stays the same: */
    uint64_t way_in; /* a hash of the paths that come in */
    const Path *entry;
    Term laps;
    VEC(Bound) bounds;

    VEC(Slot) late_slots; /* that are first set in the loop, and hold what is undef on entry */
} LoopGuess;

typedef struct {
    const Path *entry; /* the caller sets this, and adds to `returns` */
    const Path *start;
    Term laps;
    Slots slots;
    FlatLane *settled; /* each cell on entry, with the choices that were made for its poison */
    Paths returns;     /* the paths that came round */
} LoopHead;

/* The rounds of one loop keep their first entry, so that what is learned in its terms lasts. */
void loop_set_entry(Walk *w, LoopGuess *guess, const Path *entry, uint64_t way_in);
/* The path that stands for the entry and for every return, if the guess is right. */
Path *loop_enter(Walk *w, LoopGuess *guess, LoopHead *head);
/* A counter that starts small looks the same in 32 bits as in 64. Gives true if `path`, which has come round
 * though perhaps out of step, shows that one was taken for too narrow, and then mends the guess. */
bool loop_widen_counters(Walk *w, LoopGuess *guess, const LoopHead *head, const Path *path);
/* Guesses from the tests that `path` has passed how many laps there can be. False if there is nothing new. */
bool bounds_guess(Walk *w, LoopGuess *guess, const LoopHead *head, const Path *path);
/* Drops those that a lap more may break. False if there was one. */
bool bounds_confirm(Walk *w, LoopGuess *guess, const Path *path);
/* Whether the guess is right. If not, it is weakened. */
bool loop_confirm(Walk *w, LoopGuess *guess, const LoopHead *head);
