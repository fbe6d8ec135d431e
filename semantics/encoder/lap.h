/* semantics/encoder/lap.h: a loop as one lap from an arbitrary state of which some facts hold. The facts are
 * shown on the way in and on the way back, where the run stops. docs/loops.md says why that is sound. */
#pragma once

#include "semantics/encoder/contract.h"
#include "semantics/encoder/control.h"
#include "semantics/structure/recurrence.h"

typedef enum { AT_ENTRY, AT_HEAD, AT_BACK, MOMENT_COUNT } Moment;

/* A variable that stands for a quantity in a fact. */
enum { MARK_FORMAL = 8 };

typedef struct Lap Lap;
typedef VEC(uint32_t) ObjectNumbers; /* as provenance.c has them */

/* Some bytes whose place is known at each moment. */
typedef struct {
    Span span;        /* its place may hold formals */
    const Type *type; /* NULL if they are no value */
    const char *name;
    uint64_t key;
    bool is_fixed; /* its place holds no formal */
    bool is_accessed_before;
    bool is_written;     /* by the source, in the lap */
    bool asks_wholeness; /* what is read is 1 if the bytes are one number, or all poison, and otherwise 0 */
    Term is_aligned;
} Cell;

typedef enum { HOLDS_VALUE, HOLDS_CELL, HOLDS_STATE } Holder;

/* One scalar that may change from lap to lap. */
typedef struct {
    Lap *lap;
    const char *name;
    Holder holder;
    const Instruction *inst; /* of a value */
    const Cell *cell;
    uint32_t lane;
    const Type *scalar; /* NULL for a part of the state */
    SymLane formal, at[MOMENT_COUNT];
    SymLane used; /* at the head, by the body; in the target it may be in the source's terms */
    Term object;  /* of a part of the state: the one whose liveness or escape it is */
    uint32_t part;
    uint64_t key;
    bool has_like;   /* in the source, whose facts then serve for it */
    bool is_defined; /* `used` is in the source's terms */
} Quantity;

typedef VEC(Quantity *) Quantities;

/* A guess at what holds at the head. */
typedef struct {
    Term claim; /* in formals */
    const char *text;
    uint64_t key;
    bool is_firm; /* worth the whole ladder */
    /* If not NULL, the claim is that this quantity refines `model`, which is in formals. */
    Quantity *subject;
    SymLane model;
    const Quantity *origin; /* the quantity that `model` is, or NULL */
    bool is_exact;          /* their bits are equal, poison or not */
    bool is_by_name, is_dropped, is_checked_on_entry, defines;
    Term proviso; /* NO_TERM, or what must hold on the way in for it to be assumed */
} Fact;

typedef VEC(Fact) LapFacts;

typedef struct {
    Span span;
    uint64_t key;
} SteadySpan;

typedef struct {
    Span span;
    SymLane bytes;
} HavocRead;

/* What laps may have done to one private object, or to all the others. */
typedef struct Havoc {
    Lap *lap;
    uint32_t number; /* 0 for those others */
    Term object;
    SymCall answer; /* gives the key of its bytes, and the objects that pointers among them may have */
    const Memory *before;
    SymCall *chosen; /* the answer under a choice */
    Span anywhere;   /* stands for all its bytes */
    IntMap varies;
    VEC(SteadySpan) steady; /* what was taken not to depend on undef */
    uint32_t checked;       /* how many of those were seen not to at the back edge */
    VEC(HavocRead) reads;   /* if it may be summarized */
    const struct Summary *summary;
    const Memory *summed; /* with a summary, what its bytes are known to be */
    Term is_summed_up;    /* that the run goes on with the summary of one lap more */
} Havoc;

typedef VEC(Havoc *) Havocs;

/* Bytes in which the target's memory may differ from the source's. */
typedef struct {
    const Cell *cell;
    Term applies[MOMENT_COUNT];
} Exception;

typedef struct {
    uint32_t terms, locals, footprints, results, laps, closed_calls, stored_pointers, kept_pointers, releases;
} Tally;

struct Lap {
    Encoder *e;
    uint64_t key; /* the same in each encoding */
    Region region;
    LoopStage stage;
    bool is_guessed_at, is_taken;
    Lap *outer, *partner; /* a lap of the target has the partner */
    Frame *frame;
    Term reached[MOMENT_COUNT];
    Term stalls[MOMENT_COUNT]; /* that the side has gone back in a lap that is alone, before this moment */
    State states[MOMENT_COUNT];
    Term gates[MOMENT_COUNT]; /* free, until the target says whether the source enters this stage or repeats
                                 it */
    Term offered;             /* that the run gets to the gate */
    Term choice;              /* picks from the sets of values that the quantities are, or NO_TERM */
    Progress progress;
    /* How much there was at the head, and at the back edge. */
    Tally start, end;
    uint32_t first_event;
    Quantities quantities;
    VEC(Cell *) cells;
    IntMap expressions;
    Havocs havocs, adopted;
    VEC(Exception) exceptions;
    const SymCall *freeing; /* of the objects that are not private, or NULL */
    LapFacts facts;
    TermList laws; /* of arithmetic, in formals */
    IntMap fact_keys;
    ObjectNumbers survivors; /* the allocations that it makes and that a later lap may reach */
    const char *ending;
};

/* lesson.c: what an encoding learns for the next. */
typedef enum {
    LESSON_VARIES,
    LESSON_POINTS_TO,
    LESSON_STORED,
    LESSON_WRITES,
    LESSON_FREES,
    LESSON_CALLS_FREE,
    LESSON_CHANGES_STATE,
    LESSON_BYTES_VARY,
    LESSON_OWN_MEMORY,
    LESSON_EXCEPTION,
    LESSON_NO_SUMMARY,
    LESSON_FALSE_GUESS,
    LESSON_HARD_GUESS,
} Lesson;

uint64_t lesson_key(const Lap *lap, Lesson lesson, uint64_t subject);
bool knows(const Encoder *e, uint64_t key);
void remember(const Encoder *e, uint64_t key);
/* If it is news, the encoding is outdated. */
void learn(Encoder *e, uint64_t key);
static inline bool lap_knows(const Lap *lap, Lesson lesson, uint64_t subject) {
    return knows(lap->e, lesson_key(lap, lesson, subject));
}
/* Of what the lap does, and not of a guess. */
void lap_learn(const Lap *lap, Lesson lesson, uint64_t subject);
/* Ends the encoding. `answer` is the one that showed the lack, or is zeroed. */
_Noreturn void give_up(const Lap *lap, Answer answer, bool is_of_alignment, const char *lack);
const char *lap_name(const Lap *lap);
/* Whether the condition can hold with the source defined, and what has been assumed so far. */
Answer lap_ask(const Lap *lap, Term condition);
/* The same, with less work. */
Answer lap_ask_briefly(const Lap *lap, Term condition);
/* Leaves it to the prover. A failure rejects `guess`, unless that is 0. */
void require_later(const Lap *lap, Requirement requirement, uint64_t guess);
/* Gives up unless the failure cannot happen. */
void insist(const Lap *lap, Term failure, const char *lack);

/* provenance.c: which objects a pointer may have. The special ones are the locals and the marked arguments'.
 */
enum { ANY_FOREIGN_OBJECT, NO_PROVENANCE, FIRST_SPECIAL_OBJECT };

uint32_t special_object_count(const Encoder *e);
/* NO_TERM if the side has none of that number. */
Term special_object(Encoder *e, uint32_t number);
/* The same, but only for one whose memory is apart from the rest: a local or a view. */
Term private_object(Encoder *e, uint32_t number);
/* Leaves out the cases in which it is the term `known`. */
ObjectNumbers objects_under(Encoder *e, Term object, Term known);
const char *special_object_name(Encoder *e, uint32_t number);
bool is_made_in(const Lap *lap, uint32_t number);
/* The number by which the next lap knows the object. One that was made in this lap is foreign by then. */
uint32_t number_in_next_lap(Lap *lap, uint32_t number);
/* The objects that the pointers in a havoc's bytes may have, beside the foreign ones. */
void list_stored_objects(Havoc *havoc);
void learn_stored_objects(Lap *lap);
/* Refuses a pointer that one lap may store and another load as a number, which gives it away unseen. */
void screen_kept_pointers(Encoder *e);

/* quantity.c */
bool lane_varies(const Encoder *e, SymLane lane);
/* Picks from a set of values that a lap takes over. */
Term new_set_choice(Encoder *e);
bool has_formals(const Encoder *e, SymLane lane);
/* Its name, and for an instruction, its side's. */
const char *value_name_on(const Encoder *e, const Value *value);
/* These give the quantities their lanes at the moment, which is the visit in hand. */
void carry_into(Lap *lap);
void carry_back(Lap *lap);
/* Gives a quantity of which nothing is known its lane at the head. */
void make_arbitrary(Quantity *quantity);
/* Defines the carried values, as the body uses them. */
void define_carried(Lap *lap);
Quantity *new_quantity(Lap *lap, Holder holder, const Type *scalar, SymLane entry, const char *name);
/* The term in the formals of the lap, or NO_TERM if it rests on anything else that a lap may change. */
Term expressed(Lap *lap, Term term);
bool is_expressed(Lap *lap, SymLane *lane);
/* What the formals of the lap and of its partner stand for. */
Substitution lanes_at(Lap *lap, Moment moment);
Term instance_of(const Lap *lap, const Substitution *lanes, Term term);

/* cell.c */
void find_cells(Lap *lap);
/* Adds the quantities that the cell holds in the memory of `holder`, which is the lap or its partner. */
Quantities watch_cell(Lap *lap, Lap *holder, const Cell *cell);
void read_cells_at_back(Lap *lap);

/* havoc.c */
Term any_foreign_object(Encoder *e);
Havoc *new_havoc(Lap *lap, uint32_t number, Term object);
void check_stored_null(Encoder *e, SymLane pointer);
void forget_memory(Lap *lap);
void learn_effects(Lap *lap);
/* Once nothing more is read. */
void check_steady_bytes(Lap *lap);

/* agreement.c: the target's memory is the source's, but for what is learnt. */
void adopt_memory(Lap *lap);
/* At the back edge. */
void compare_memory(Lap *lap);

/* summary.c: a lap that fills or copies one stretch of memory after another. */
static inline bool may_be_summarized(const Lap *lap) {
    return lap->stage.is_alone || lap->stage.is_summed_up ||
           (lap->partner && lap->partner->stage.is_summed_up);
}
void summarize_stores(Lap *lap);
const char *summary_in_words(const Havoc *havoc);
/* Once the lap's facts are assumed. */
void check_summaries(Lap *lap);

/* conjecture.c: guesses that one thing is another. The result may be NULL, and moves when another is added.
 */
Fact *conjecture(Lap *lap, Term claim, const char *format, ...) PRINTF_LIKE(3, 4);
/* That the target's quantity refines `model`, which is `origin` unless that is NULL. */
void guess_model(Quantity *subject, SymLane model, const Quantity *origin, const char *name);
void guess_likenesses(Lap *lap);
void guess_unchanged_values(Lap *lap);
void guess_unchanged_cells(Lap *lap);
/* The usual lane on the way in, if a fact may name it. */
bool first_value(const Quantity *quantity, SymLane *lane);

/* bound.c */
typedef struct {
    SymLane lanes[2]; /* in formals; the first changes */
    const char *names[2];
    Predicate predicate;
} Test;

typedef VEC(Test) Tests;

/* The comparisons that the body makes. Before it is encoded, those of its counters with outer values. */
Tests tests_of(Lap *lap);
/* The usual lane of a value from outside the loop, if a fact may name it. */
bool outer_value(Lap *lap, const Value *value, SymLane *lane);
bool is_number(const Quantity *quantity);
bool mentions(Encoder *e, Term term, Term variable);
void guess_bounds(Lap *lap);

/* counter.c */
void guess_recurrences(Lap *lap);
/* Once the quantities have their lanes at the head. */
void assume_laws(Lap *lap);

/* reduction.c */
void guess_reductions(Lap *lap);

/* relation.c */
/* Drops those of the target's facts, from `first` on, that do not hold on the way in. */
void sift_on_entry(Lap *lap, uint32_t first);
/* Proves what it can of the source's laps by themselves, and assumes that. */
void settle_source(Encoder *source);
void enter_relation(Lap *lap);
void close_relation(Lap *lap);

/* report.c */
void report_relations(Encoder *e);

/* progress.c */
/* What is promised of a run that stays in the loop for ever. */
Progress progress_within(Encoder *e, const Region *region);
void check_progress(Lap *lap);

/* lap.c */
/* The guard of a moment of a pair, or of a lap that is alone. */
Term lap_guard(const Lap *lap, Moment moment);
