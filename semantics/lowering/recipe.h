/* semantics/lowering/recipe.h: where paths meet, says how each register, slot and value of the source can be
 * written so that one term stands for it on all of them. What the two sides then share is the invariant. */
#pragma once

#include "semantics/lowering/walk.h"

typedef enum {
    PART_SAME,    /* as on the first way */
    PART_FREE,    /* a new variable */
    PART_COPY,    /* the leader's low bits */
    PART_SHIFTED, /* those times `factor`, and as far from that as on the first way */
    PART_SIGN,    /* copies of the bit below */
    PART_STRIDE,  /* in a loop: as on the first way, and `stride` more with each lap */
    PART_CARRIED, /* the high half of a 64-bit number with that stride, whose low half is the leader */
} PartKind;

typedef struct {
    PartKind kind;
    uint32_t low, width;
    uint64_t leader; /* the key of an earlier cell */
    int64_t factor;
    Term stride;
} CellPart;

typedef struct {
    VEC(CellPart) parts; /* from the lowest bit up; none if all is the same */
    bool drops_notes;    /* a value's poison and root differ, so it is frozen */
    uint32_t revisions;
} Recipe;

/* A register, a slot, or up to 64 bits of a lane of the source. */
typedef struct {
    uint64_t key;
    uint32_t width;
    FlatLane *ways; /* what it holds on each. Only the source's have more than bits. */
    bool is_source, is_phi;
    bool is_followed; /* by a cell of the machine's */
    Recipe recipe;
    Term merged;
} Cell;

/* At a loop's head, the first way enters the loop, and the others have gone round it. */
typedef struct {
    Walk *walk;
    const Fact **facts; /* of each way */
    uint32_t way_count;
    VEC(Cell) cells; /* the source's come first */
    IntMap by_key;
    Term laps;          /* in a loop: how often the other ways had gone round before; else NO_TERM */
    Term first_of_loop; /* all that the loop makes is younger */
    const Confluence *confluence; /* or NULL, and then new variables get no definition */
} Meeting;

void meeting_add(Meeting *m, Cell cell);
/* Makes poison in the source what the machine has in its place, on each way. */
void meeting_settle_poison(Meeting *m);
/* Whether the cell's recipe is proved on every way. Earlier cells must have been through this or the next. */
bool recipe_holds(Meeting *m, Cell *cell);
/* Gives the cell one that is. */
void recipe_find(Meeting *m, Cell *cell);
/* Gives it the one that always is. */
void recipe_give_up(Meeting *m, Cell *cell);
/* Tries harder for the values of the source that the machine does not seem to have. False if any is left. */
bool meeting_link_the_rest(Meeting *m);
/* Sets `merged` in each cell. */
void meeting_merge(Meeting *m);

/* For the search. */
Cell *part_leader(const Meeting *m, const Cell *cell, const CellPart *part);
bool part_has_leader(const CellPart *part);
Term part_bits(const Meeting *m, Term whole, const CellPart *part);
Wide meeting_print(const Meeting *m, Term term, uint32_t index);
bool part_looks_right(const Meeting *m, const Cell *cell, const CellPart *part, const Cell *leader,
                      uint32_t way);
bool part_holds(Meeting *m, Cell *cell, const CellPart *part, Insistence insistence);
void cell_note_followers(Meeting *m, const Cell *cell);
bool cell_is_unchanged(const Meeting *m, const Cell *cell);
