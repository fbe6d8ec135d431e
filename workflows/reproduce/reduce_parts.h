/* workflows/reproduce/reduce_parts.h: what the parts of the reducer share. */
#pragma once

#include "semantics/prover/check.h"
#include "workflows/reproduce/pair_copy.h"

/* reduce_match.c: what a run did with an instruction of its own function. */
typedef struct {
    const Step *first; /* NULL if it never ran */
    const Block *next; /* where a terminator went first */
    bool varies;       /* it gave several values, or went several ways */
    bool leads_to_fault;
    const Value *partner; /* what stands for it on the other side, or NULL */
} Conduct;

typedef struct {
    const Counterexample *example;
    const Function *functions[SIDE_COUNT];
    Conduct *conducts[SIDE_COUNT]; /* by the index of a value */
} Matching;

Matching matching_of(Arena *arena, const Counterexample *example);
static inline const Conduct *conduct_of(const Matching *matching, Side side, const Instruction *inst) {
    return &matching->conducts[side][inst->value.index];
}
/* The partner, if that is an instruction which has this one for its own. */
const Instruction *twin_of(const Matching *matching, Side side, const Instruction *inst);
/* Whether both ran, and first gave the same. */
bool steps_agree(const Step *a, const Step *b);
/* A hash of the operations at which the runs first part. 0 if no two partners differ. */
uint64_t parting_of(const Matching *matching);

/* reduce_reason.c: hashes of what makes one mismatch the same as another. */
uint64_t reason_of(Arena *arena, const Counterexample *example);
/* Runs the pair on inputs near the example's, and gives a hash for each fault that shows. One fault may end
 * in several kinds of mismatch, so this looks at where the runs part if it can. */
typedef VEC(uint64_t) FaultHashes;
FaultHashes faults_nearby(Arena *arena, const Counterexample *example);

/* reduce_edit.c */
typedef enum {
    EDIT_JUMP,          /* a terminator always goes to `values` */
    EDIT_CUT,           /* a block becomes `unreachable` from its instruction on */
    EDIT_RETURN,        /* the function returns just after the instruction */
    EDIT_OFFSET,        /* a getelementptr with constant indices counts in bytes */
    EDIT_SPECIALIZE,    /* `datum` takes the place of the argument `number` */
    EDIT_ERASE,         /* uses become zero */
    EDIT_ARGUMENT,      /* a new argument takes the instructions' place, and has `datum` in the scenario */
    EDIT_CONSTANT,      /* `datum` does */
    EDIT_REPLACE,       /* `values` do */
    EDIT_FLAGS,         /* drops `number` */
    EDIT_NOTE,          /* drops the attribute or the metadata `name` from both modules */
    EDIT_ARGUMENT_NOTE, /* drops the attribute `name` from the argument `number` */
    EDIT_BODY,          /* the global `name` becomes a declaration */
    EDIT_RESULT,        /* both functions return void */
    EDIT_LINKING,       /* drops what only a linker reads */
    EDIT_PERSONALITY,
    EDIT_TARGET, /* drops the triple and the layout */
    EDIT_NAMES,
} EditKind;

typedef struct {
    EditKind kind;
    VEC(const Instruction *) insts; /* of either function */
    const Value *values[SIDE_COUNT];
    Datum datum;
    uint32_t number;
    Str name;
} Edit;

typedef VEC(Edit) Edits;

/* `copy` is one of the pair that the edits name, and `scenario` is its own. What the edits leave unused goes
 * too. What is added to the scenario lives in `lasting`. With `edits_source_only`, the target is left as it
 * is. */
void edits_apply(Arena *lasting, const Matching *matching, const Edit *edits, uint32_t count,
                 bool edits_source_only, PairCopy *copy, Scenario *scenario);

/* reduce_tidy.c: the edits of whole modules. */
void tidy_module(Arena *arena, const Edit *edit, Function *subject);
/* Short names, the same for partners. `copy` is one of the matching's pair. */
void tidy_names(const Matching *matching, PairCopy *copy);
/* Makes the function @src or @tgt, and frees those names. The target's callees may get names of their own. */
void tidy_subject(PairCopy *copy, Side side, bool keeps_callees_apart);
