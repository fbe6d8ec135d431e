/* semantics/encoder/world.h: the symbolic inputs that the source and the target share, and the choices that
 * each makes. Everything lives in the world's arena. */
#pragma once

#include "ir/ir.h"
#include "semantics/structure/side.h"
#include "smt/walk.h"

/* One integer, float or pointer. Only a pointer has an `object`; its bits are its address. */
typedef struct {
    Term bits, poison, object;
} SymLane;

static inline Marks lane_marks(const Terms *t, SymLane lane) {
    Marks marks = term_marks(t, lane.bits) | term_marks(t, lane.poison);
    return lane.object.id ? marks | term_marks(t, lane.object) : marks;
}

/* A value of any type, as its scalars in order. */
typedef struct {
    SymLane *lanes;
    uint32_t count;
} SymValue;

enum {
    MARK_SOURCE = 1, /* a choice of the source, which the prover may instantiate */
    MARK_TARGET = 2, /* a choice of the target, which stays universal */
    MARK_OPEN = 4,   /* made anew on each use or observation; any other choice is made once in a run */
};

/* The bits of a pointer's object, from the lowest. Most that tell objects apart are constants, so the
 * rewriter settles most questions of aliasing. number    0 is no provenance. Globals count from 1, and locals
 * from 0. local     the function made it sealed    a local whose address only ever serves to load and store
 *   heap      a local that outlives the function
 *   view      the noalias argument that it is reached through, whose memory is kept as if apart
 *   tag       the argument that it is based on, where an attribute cares */
enum {
    INPUT_OBJECT_WIDTH = 16,
    LOCAL_BIT = INPUT_OBJECT_WIDTH,
    SEALED_BIT,
    HEAP_BIT,
    BASE_WIDTH,
    VIEW_WIDTH = 4,
    IDENTITY_WIDTH = BASE_WIDTH + VIEW_WIDTH,
    TAG_WIDTH = 8,
    OBJECT_WIDTH = IDENTITY_WIDTH + TAG_WIDTH,
    FIRST_LOCAL_OBJECT = 1 << LOCAL_BIT,
};

/* A key names an answer of the outside world: 0 the initial memory, then the events, and in the upper half
 * the closed calls. A pointer from outside has an input object, or else a selector of a private one. */
enum { KEY_WIDTH = 16, SELECTOR_WIDTH = 8, FOREIGN_WIDTH = INPUT_OBJECT_WIDTH + SELECTOR_WIDTH };

/* The uninterpreted functions that make up an input. */
typedef enum {
    GIVES_NOTHING,
    /* of an input object */
    GIVES_ADDRESS,
    GIVES_SIZE,
    GIVES_READ_ONLY,
    GIVES_FREED,
    GIVES_ON_HEAP,
    /* of a key, an object and an address */
    GIVES_BYTE,
    GIVES_BYTE_POISON,
    GIVES_BYTE_CLEAN_BITS,
    GIVES_BYTE_OBJECT,
    GIVES_BYTE_WRITTEN,
    /* of a key and a number: a lane, an argument or an object */
    GIVES_LANE,
    GIVES_LANE_ADDRESS,
    GIVES_LANE_OBJECT,
    GIVES_LANE_POISON,
    GIVES_ACTS,
    GIVES_FREEING,
    /* of a key */
    GIVES_UNWINDING,
    GIVES_STAYING,
    GIVES_EXCEPTION,
    GIVES_NEW_SIZE,
    /* of other things */
    GIVES_CATCHING,
    GIVES_OBJECT_AT,
    GIVES_CAST_NULL,
    GIVES_INVARIANT,
    GIVES_KEY,
    GIVES_VARIANT, /* what a value that depends on undef is under a choice */
    GIVES_COUNT
} Gives;

/* Choices of one family stand for the same undef, so the target's are good guesses for the source's. */
enum { FAMILY_UNDEF, FAMILY_FIXED, FAMILY_FIRST_ARGUMENT };

typedef struct {
    Term variable;
    Term usual; /* the value that it takes when nothing speaks for another */
    uint32_t family;
    const Value *origin; /* as the interpreter names it */
    uint32_t lane;
    const struct Lap *lap; /* in which it is made */
} SymChoice;

typedef struct {
    SymLane plain; /* what it is unless it is undef */
    Term is_undef;
    Term object; /* the variable that gives a pointer's object */
    bool target_needs_it_defined;
} InputLane;

/* A global, a block whose address is taken, or a local. One local may stand for an object of each side. */
typedef struct {
    Term id, address, is_read_only;
    Term bits; /* of a pointer to it, in its own address space */
    Term size[SIDE_COUNT];
    Term exists;    /* false on the runs that never make a local of variable size */
    Term placement; /* the variable that gives the address */
    Term is_absent; /* an extern_weak global that is missing, or an allocation that failed */
    uint64_t align[SIDE_COUNT];
    const Value *origin;
    const Value *makers[SIDE_COUNT];    /* of a local; NULL on a side that lacks it */
    uint64_t makings[SIDE_COUNT];       /* name the maker and which of its executions */
    const Value *contents;              /* the initializer of a constant, if it is final */
    const struct SymCall *filler;       /* the call that made a local and gave it its contents */
    const struct Lap *laps[SIDE_COUNT]; /* in which a local is made */
    bool has_markers[SIDE_COUNT];       /* of its lifetime */
    bool keeps_its_contents;            /* they leave it only by loads */
    bool may_share_address;
    bool is_in_one_module;
} KnownObject;

/* Its address is in the flat space. */
typedef struct {
    Term object, address;
} Place;

typedef VEC(Place) Places;

/* A byte that the outside world put in place: at the start, or in `call`. */
typedef struct {
    const struct SymCall *call;
    Term key;
    Place place;
    bool is_pointer; /* its provenance matters */
    Side side;       /* that asked for it first */
} ForeignByte;

enum { APERTURE_COUNT = 2 };

typedef struct {
    Arena *arena;
    Terms *terms;
    const Function *functions[SIDE_COUNT];
    uint32_t pointer_width; /* of the flat space */
    bool null_is_valid;

    VEC(InputLane) inputs;      /* the arguments' lanes, in order */
    VEC(uint32_t) first_inputs; /* of each argument, and one past the last */
    VEC(SymChoice) choices;
    IntMap choice_places; /* a variable's id to one more than its index in `choices` */

    VEC(KnownObject) globals, locals;
    StrMap global_names;
    IntMap symbols, symbol_meanings;
    TermList input_objects;
    VEC(ForeignByte) foreign_bytes;
    StrMap listed_bytes;
    IntMap listed_objects, extents;
    uint32_t changes_to_locals;     /* each outdates `extents` */
    IntMap space_bases;             /* from an address space to the id of its flat address */
    Term apertures[APERTURE_COUNT]; /* AMDGPU's, once they are used */
    bool has_labels, uses_pointers, has_partly_poison_bytes;

    /* True of every input. The layout is costly and seldom matters, so it stands apart. */
    Term facts, layout;
    /* Not true of every input, but the interpreter can replay only those of which it is. */
    Term replayable;
} World;

/* NULL for a variable that is no choice. */
const SymChoice *world_choice(const World *world, Term variable);
Term world_add_choice(World *world, uint32_t width, Marks marks, SymChoice choice);
/* The target has come to share the choice, at `origin`. */
void world_rename_choice(World *world, Term variable, const Value *origin);
bool world_has_undef_inputs(const World *world);
void world_add_fact(World *world, Term fact);

/* The arguments that it does not take are NO_TERM. */
Term world_apply(World *world, Gives gives, uint32_t width, Term a, Term b, Term c);
/* GIVES_NOTHING for a term that is no such application. */
Gives world_meaning(const World *world, TermNode node);
static inline Term world_ask(World *world, Gives gives, Term a) {
    return world_apply(world, gives, 1, a, NO_TERM, NO_TERM);
}

/* Parts of an object. */
static inline Term object_number(Terms *t, Term object) {
    return term_extract(t, object, 0, INPUT_OBJECT_WIDTH);
}
static inline Term object_base(Terms *t, Term object) { return term_extract(t, object, 0, BASE_WIDTH); }
static inline Term object_identity(Terms *t, Term object) {
    return term_extract(t, object, 0, IDENTITY_WIDTH);
}
static inline Term object_tag(Terms *t, Term object) {
    return term_extract(t, object, IDENTITY_WIDTH, TAG_WIDTH);
}
static inline Term object_is_local(Terms *t, Term object) { return term_extract(t, object, LOCAL_BIT, 1); }
static inline Term object_is_sealed(Terms *t, Term object) { return term_extract(t, object, SEALED_BIT, 1); }
Term object_is_on_stack(Terms *t, Term object);
/* Out of a callee's reach until it escapes. */
Term object_is_private(Terms *t, Term object);
Term objects_are_same(Terms *t, Term a, Term b);

/* NULL unless `object` is a constant that names one. It moves when another is added. */
KnownObject *world_known_object(const World *world, Term object);

typedef struct {
    Term address, size, is_read_only;
} Extent;

Extent world_extent(World *world, Side side, Term object);
/* Its `object` is of FOREIGN_WIDTH. Its poison is a mask if `as_mask`. */
SymLane world_foreign_byte(World *world, ForeignByte byte, bool as_mask);
