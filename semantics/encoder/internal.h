/* semantics/encoder/internal.h: the state of one side's encoding, and what the encoder's files share. */
#pragma once

#include "semantics/encoder/encoder.h"
#include "semantics/encoder/operation.h"

#include <setjmp.h>

typedef struct Frame Frame;
typedef struct Visit Visit;

/* The value of one execution of an instruction. Its first use takes its open choices, and later ones copy. */
typedef struct {
    SymValue value;
    bool is_taken;
} Definition;

/* An access of memory. Its pointer has a flat address. */
typedef struct {
    const Instruction *inst; /* NULL for what an attribute implies */
    Term reached;
    SymLane pointer;
    Term size;
    bool writes;
    bool may_be_outside; /* of its object, as a volatile access */
    const struct AliasClass *alias;
    uint32_t calls_before;
} Footprint;

/* A test whether a pointer into a local equals another. */
typedef struct {
    SymLane pointer;
    Term other;
} LocalComparison;

/* The start of an object's life. */
typedef struct {
    Term object, reached;
    const struct Status *status;
} Birth;

/* What the function's own attributes let it do. */
typedef struct {
    Licences by_itself, *through_arguments;
    uint64_t memory;
    uint64_t *captures; /* of each argument */
} Contract;

/* A local of the source and one of the target that are best taken for one object, by what makes them. */
typedef struct {
    uint64_t makings[SIDE_COUNT];
} Pairing;

typedef VEC(Pairing) Pairings;

/* What both sides add to. */
typedef struct {
    Pairings pairings;
    bool wants_other_pairings;
    TermList views;           /* the objects of the noalias arguments */
    uint32_t *argument_marks; /* for each argument, the view and the tag of its object */
    struct AliasTable *aliases;
    struct Sweep *sweep;
    struct Inquiry *inquiry;
    struct Recipes *recipes;
    IntMap choices; /* when sweeping, by usual value or shape, and number */
    IntMap value_keys;
    VEC(struct Product) products;
    uint32_t closed_calls;
    bool has_compared_library_calls, library_calls_differ;
    const Value *personality;

    Places guessed_places;                      /* of the pointers made from numbers */
    uint32_t source_terms, source_closed_calls; /* how many there were once the source was encoded */
    uint32_t unknowns_that_vary;
} Shared;

typedef struct {
    Term reached, selector;
} Resumption;

/* A pointer to a private object, in a local that does not give its contents away. */
typedef struct {
    Footprint store;
    Term object;
} KeptPointer;

/* What makes a run that never ends undefined. */
typedef enum { PROMISES_NOTHING, PROMISES_PROGRESS, PROMISES_RETURN } EndPromise;

/* The two differ where a loop's back edges disagree. */
typedef struct {
    EndPromise sure, likely;
} Progress;

/* One execution of an instruction on scalars, in a lap. */
typedef struct {
    const Instruction *inst;
    SymLane value, operands[2]; /* the latter of a comparison */
} LapResult;

/* That a pointer to an object may have been stored in another. Both are numbers of special objects. */
typedef struct {
    uint32_t container, object;
} StoredPointer;

typedef struct {
    const Metadata *scopes;
    uint32_t frame;
    const struct Lap *lap;
    Term reached;
} ScopeDeclaration;

enum { LAST_USES = 3 };

typedef struct Encoder {
    Encoding *encoding;
    World *world;
    Arena *arena;
    Terms *terms;
    const EncodeOptions *options;
    jmp_buf *escape;
    Shared *shared;
    struct Encoder *source; /* which is encoded first */

    Side side;
    const Function *function;
    const Layout *layout;
    Behaviour *behaviour;
    Contract contract;
    SymValue *entered; /* the arguments */
    IntMap shapes, exposures;
    TermList hazards; /* each makes the run undefined */
    uint32_t visit_count, merge_depth, frame_count;

    const Value *at; /* the instruction or argument in hand */
    Frame *frame;
    Visit *visit;
    Term reached;
    SymValue last_uses[LAST_USES]; /* of its first operands */
    State state, after_return, after_unwind;

    StrMap reads, statuses;
    uint32_t read_depth;
    VEC(Footprint) footprints;
    VEC(Birth) births;
    VEC(Resumption) resumptions;
    VEC(KeptPointer) kept_pointers;
    VEC(LocalComparison) local_comparisons;
    VEC(Footprint) pointer_stores; /* of arguments that may not be captured */
    VEC(const SymCall *) opened_calls;
    VEC(struct Invariant) invariants;
    IntMap slots_of_frames, making_counts, known_hazards, choice_counts, declared_scopes, saved_stacks;
    IntMap past_loads;
    VEC(struct Pledge) pledges;
    StrMap heap_families;
    bool has_stored_pointer; /* to the stack, whose address a load may then reveal */
    Term reads_what_it_may_only_write;
    bool has_freed, looks_at_locals, has_cast_into_aperture;

    /* Of an induction. */
    struct Lap *lap; /* the innermost that is in hand */
    VEC(struct Lap *) laps;
    IntMap lap_counts;
    uint32_t releases; /* how many calls of `free` and its like there have been */
    Term stalls;       /* that the run has taken the back edge of a lap that is alone */
    Progress progress;
    uint64_t occasion, occasion_count; /* the first names the execution of an instruction that is in hand */
    VEC(LapResult) results;
    VEC(StoredPointer) stored_pointers;
    VEC(ScopeDeclaration) scope_declarations;
} Encoder;

/* encoder.c. The first two end the encoding. */
_Noreturn void refuse(Encoder *e, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void too_large(Encoder *e, const char *what);
void check_limits(Encoder *e);
/* `what`, followed by the file and line of `where`. */
const char *located(const Encoder *e, const char *what, Location where);
void undefined_if(Encoder *e, Term condition);
/* In the target: no proof may go through if this can happen here, though it may be no fault. */
void doubt_if(Encoder *e, Term condition, const char *what);
/* The readings of the LangRef part where this holds, or with the second, where it holds here. So no
 * counterexample may have it. */
void dispute(Encoder *e, Term condition, const char *what);
void disputed_if(Encoder *e, Term condition, const char *what);
/* From now on the encoding is sound for a proof only. */
void drop_promise(Encoder *e, const char *what);
/* The function whose instruction is in hand. */
const Function *current_function(const Encoder *e);
bool has_flag(const Encoder *e, const Instruction *inst, Flag flag);
/* `tail` or `musttail`. */
bool has_tail_marker(const Encoder *e, const Instruction *inst);

/* value.c */
typedef struct {
    const Type **scalars;
    uint32_t count;
} Shape;

/* These count with the vscale in hand. */
uint64_t part_count(Encoder *e, const Type *type);
uint64_t stored_size(Encoder *e, const Type *type);
uint64_t allocated_size(Encoder *e, const Type *type);
Shape scalars_of(Encoder *e, const Type *type);
uint32_t scalar_width(Encoder *e, const Type *scalar);
SymValue new_value(Encoder *e, uint32_t count);
SymValue single_lane(Encoder *e, SymLane lane);
SymValue copy_lanes(Encoder *e, SymValue value, uint32_t first, uint32_t count);
/* A scalar operand serves every lane. */
static inline SymLane lane_or_scalar(SymValue value, uint32_t lane) {
    return value.lanes[value.count > 1 ? lane : 0];
}
/* Not poison, and with no provenance if `scalar` is a pointer. */
SymLane plain_lane(Encoder *e, const Type *scalar, Term bits);
SymLane poison_lane(Encoder *e, const Type *scalar);
SymLane poisoned_if(Encoder *e, SymLane lane, Term condition);
SymLane select_lane(Encoder *e, Term condition, SymLane a, SymLane b);
SymValue select_value(Encoder *e, Term condition, SymValue a, SymValue b);
Term no_object(Encoder *e);
/* A number of the flat space's width. */
Term flat_number(Encoder *e, uint64_t number);
/* A vector's lanes as one integer, in the order of the layout. With `of_poison`, a mask of its poison. */
Term pack_lanes(Encoder *e, SymValue value, bool of_poison);
/* The lowest bit of lane `index` of `count` in such an integer. */
uint32_t packed_position(const Encoder *e, uint32_t index, uint32_t count, uint32_t width);

/* choice.c */
Term new_undef(Encoder *e, uint32_t width, uint32_t lane);
Term new_fixed_choice(Encoder *e, Term usual, uint32_t lane);
SymValue argument_value(Encoder *e, uint32_t index);
/* The same value with new open choices. */
SymValue used_again(Encoder *e, SymValue value);
/* The same for an observer, whose look is held against nothing but the other side. */
SymValue looked_at(Encoder *e, SymValue value);
/* The same for a value whose choices are its own already. */
SymValue as_seen(Encoder *e, SymValue value);
static inline uint64_t scrambled(uint64_t number) { return random_next(&(Random){number}); }
/* A hash that is equal for the uses of one value, which differ in their choices for undef. The depth is 0. */
uint64_t value_key(Encoder *e, Term term, uint32_t depth);
SymValue take_definition(Encoder *e, Definition *definition);
/* The same for one arm of a phi. */
SymValue pass_definition(Encoder *e, Definition *definition);
/* The lane with each open choice at its usual value. */
SymLane usually(Encoder *e, SymLane lane);
/* The term with each open choice, of either side, made once and by the adversary. */
Term at_worst(Encoder *e, Term term);
/* Makes each side's open choices once, so that the source's cannot follow the place that is probed. */
void choose_before_probing(Encoder *e, Requirement *requirement);
SymValue frozen(Encoder *e, SymValue value);
/* Makes it undefined behaviour for the value to be poison or to vary, and gives what it otherwise is. */
SymValue well_defined(Encoder *e, SymValue value);
SymLane well_defined_lane(Encoder *e, SymLane lane);
/* For an operand of which some value is undefined behaviour: undef itself then is, with no need to choose. */
SymLane without_bare_undef(Encoder *e, SymLane lane);

/* control.c: one use of a value. The lanes are shared, so they must not be changed. */
SymValue use_operand(Encoder *e, const Instruction *inst, uint32_t index);

/* constant.c */
SymValue encode_constant(Encoder *e, const Value *value);

/* instruction.c: any instruction but a phi or a terminator. */
SymValue encode_instruction(Encoder *e, const Instruction *inst);

/* arithmetic.c */
SymLane encode_binary(Encoder *e, const Instruction *inst, SymLane a, SymLane b);
SymLane encode_compare(Encoder *e, const Instruction *inst, SymLane a, SymLane b);
SymLane encode_cast(Encoder *e, const Instruction *inst, SymLane a);

/* lanes.c: instructions that move lanes about. */
SymValue encode_bitcast(Encoder *e, const Instruction *inst);
SymValue encode_select(Encoder *e, const Instruction *inst);
SymValue encode_extractelement(Encoder *e, const Instruction *inst);
SymValue encode_insertelement(Encoder *e, const Instruction *inst);
SymValue encode_shufflevector(Encoder *e, const Instruction *inst);
SymValue encode_extractvalue(Encoder *e, const Instruction *inst);
SymValue encode_insertvalue(Encoder *e, const Instruction *inst);

/* The intrinsics. Each encoder gives false for one that is not its own. */
typedef struct {
    const Instruction *inst;
    Intrinsic intrinsic;
    const SymValue *arguments;
} IntrinsicCall;

bool encode_integer_intrinsic(Encoder *e, const IntrinsicCall *call, SymValue *result);
bool encode_vector_intrinsic(Encoder *e, const IntrinsicCall *call, SymValue *result);
/* The value of an argument that the verifier holds to be an integer constant. */
Bits immediate(const Instruction *call, uint32_t index);

/* promise.c */
enum { MAX_PROMISORS = 4 };

/* The attributes of one thing; for a call, from its site, the declarations and the library's standard. */
typedef struct {
    const AttrSet *sets[MAX_PROMISORS];
    uint32_t count;
} Promised;

static inline Promised promised_by(const AttrSet *set) { return (Promised){{set}, set != NULL}; }
/* The value under the promises made of it by attributes and by the metadata of `inst`, which may be NULL. */
SymValue under_promises(Encoder *e, SymValue value, const Type *type, Promised attrs,
                        const Instruction *inst);
/* These give NULL for one that is absent or omitted. */
const Attr *promised(const Encoder *e, const Promised *promises, AttrKind kind);
const Attr *find_promise(const Encoder *e, const AttrSet *set, AttrKind kind);
/* These refuse or record the annotations that are not modelled. */
void screen_attrs(Encoder *e, const AttrSet *set);
void screen_metadata(Encoder *e, const Attachments *attachments);

/* sweep.c. Without sweeping, these change nothing and find nothing. */
void sweep_start(Encoder *e);
/* The source's value is noted. The target's may come back with the source's terms. */
SymValue swept(Encoder *e, const Instruction *inst, SymValue value);
/* Whether a value of the target has had these bits. */
bool sweep_has_taken(Encoder *e, Term bits);

/* inquiry.c. Without sweeping, these find nothing. */
enum { QUESTION_WORK = 150000 };

typedef VEC(Model *) Models;

/* Those of the models so far in which the condition holds. */
Models sweep_models(Encoder *e, Term condition);
/* Whether `condition` can hold with the source defined. */
Answer sweep_ask(Encoder *e, Term condition);
/* The same, even when patience is lost, and with all that the source's alias metadata says. */
Answer sweep_insist(Encoder *e, Term condition, uint64_t work);
bool sweep_rules_out(Encoder *e, Term condition);

/* Whether that shows that it cannot hold. */
bool sweep_settles(Encoder *e, Term condition, uint64_t work);
/* Adds a fact of the world that the models so far need not satisfy. */
void sweep_assume(Encoder *e, Term fact);

/* lap.c: whether the source, in that lap or with NULL in none, chooses anew whenever the target does here. */
bool chooses_as_often(const Encoder *target, const struct Lap *source_lap);
/* Whether it chooses just as often. */
bool is_beside(const struct Lap *target_lap, const struct Lap *source_lap);

/* widening.c. Each comes just after the instruction is encoded, the first in the source. The second may make
 * the value more poisonous. */
void note_product(Encoder *e, const Instruction *inst, SymValue value);
void widen_product(Encoder *e, const Instruction *inst, SymValue value);

/* window.c */
/* Comes just after the instruction is encoded. */
void window_note(Encoder *e, const Instruction *inst, SymLane result);
/* Makes two noted lanes more general: if the new ones are equal wherever they are not poison, so were the
 * old. False if it cannot. */
bool window_open(Encoder *e, SymLane *source, SymLane *target);

/* requirement.c */
typedef enum {
    SAME_BASE,     /* pointers keep their objects */
    SAME_IDENTITY, /* and their views */
    SAME_TAG,      /* and what they are based on */
} Strictness;

void require_not(Encoder *e, Requirement *requirement, Term guard, Term failure);
/* Poison may be one bit for the lane, or a mask. */
void require_refinement(Encoder *e, Requirement *requirement, Term guard, SymLane source, SymLane target,
                        Strictness strictness);
void add_requirement(Encoder *e, Requirement requirement);
Term requirement_fails(Encoder *e, const Requirement *requirement);
