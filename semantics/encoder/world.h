/* semantics/encoder/world.h: the symbolic inputs that the source and the target share, and the choices that
 * each makes. Everything lives in the world's arena. */
#pragma once

#include "ir/ir.h"
#include "smt/walk.h"

/* One integer, float or pointer. Only a pointer has an `object`; its bits are its address. */
typedef struct {
    Term bits, poison, object;
} SymLane;

/* A value of any type, as its scalars in order. */
typedef struct {
    SymLane *lanes;
    uint32_t count;
} SymValue;

typedef enum { SIDE_SOURCE, SIDE_TARGET, SIDE_COUNT } Side;

enum {
    MARK_SOURCE = 1, /* a choice of the source, which the prover may instantiate */
    MARK_TARGET = 2, /* a choice of the target, which stays universal */
    MARK_OPEN = 4,   /* made anew on each use or observation; any other choice is made once in a run */
};

/* Object 0 is no provenance. Globals count from 1, and stack slots from FIRST_STACK_OBJECT. */
enum { INPUT_OBJECT_WIDTH = 16, OBJECT_WIDTH = 17, FIRST_STACK_OBJECT = 1 << INPUT_OBJECT_WIDTH };

/* Choices of one family stand for the same undef, so the target's are good guesses for the source's. */
enum { FAMILY_UNDEF, FAMILY_FIXED, FAMILY_FIRST_ARGUMENT };

typedef struct {
    Term variable;
    Term usual; /* the value that it takes when nothing speaks for another */
    uint32_t family;
    const Value *origin; /* as the interpreter names it */
    uint32_t lane;
} SymChoice;

typedef struct {
    SymLane plain; /* what it is unless it is undef */
    Term is_undef;
    Term object; /* the variable that gives a pointer's object */
    bool target_needs_it_defined;
} InputLane;

/* A global, a block whose address is taken, or a stack slot. */
typedef struct {
    Term id, address, size, is_read_only;
    Term exists;                  /* false on the runs that never reach an alloca of variable size */
    Term placement;               /* the variable that gives the address */
    uint64_t align, source_align; /* the second is that of the source's alloca on a slot */
    const Value *origin;
    const Value *contents; /* the initializer of a constant, if it is final */
    bool may_share_address;
    bool is_in_one_module;
    bool is_taken; /* a slot of the target's that an alloca of the source stands on too */
} KnownObject;

typedef struct {
    Term object, address;
} Place;

typedef struct {
    Arena *arena;
    Terms *terms;
    const Function *functions[SIDE_COUNT];
    uint32_t pointer_width;

    VEC(InputLane) inputs;      /* the arguments' lanes, in order */
    VEC(uint32_t) first_inputs; /* of each argument, and one past the last */
    VEC(SymChoice) choices;
    IntMap choice_places; /* a variable's id to one more than its index in `choices` */

    VEC(KnownObject) globals, slots;
    StrMap global_names;
    Symbol object_address, object_size, object_is_read_only, object_is_freed; /* of an object */
    Symbol byte_data, byte_is_poison, byte_object, byte_clean_bits; /* of an object and an address */
    TermList input_objects;
    VEC(Place) initial_reads, pointer_reads; /* the second are those whose provenance matters */
    IntMap listed;                           /* what `input_objects` and `initial_reads` hold */
    bool has_labels, uses_pointers, has_partly_poison_bytes;

    /* True of every input. The layout is costly and seldom matters, so it stands apart. */
    Term facts, layout;
    /* Not true of every input, but the interpreter can replay only those of which it is. */
    Term replayable;
} World;

/* NULL for a variable that is no choice. */
const SymChoice *world_choice(const World *world, Term variable);
Term world_add_choice(World *world, uint32_t width, Marks marks, SymChoice choice);
bool world_has_undef_inputs(const World *world);
void world_add_fact(World *world, Term fact);

/* The object as it is told to the functions above, which know nothing of the stack. */
Term world_input_object(World *world, Term object);
Term world_is_on_stack(World *world, Term object);
/* NULL unless `object` is a constant that names one. */
const KnownObject *world_known_object(const World *world, Term object);

typedef struct {
    Term address, size, is_read_only, is_freed;
} Extent;

Extent world_extent(World *world, Term object);
/* The byte at a place off the stack, before the run. Its `object` is that of the pointer it is a piece of. */
SymLane world_initial_byte(World *world, Place place);
/* Which of its bits are poison. */
Term world_initial_poison_mask(World *world, Place place);
/* Adds that no two objects overlap to the layout. Called once, when all objects are known. */
void world_separate_objects(World *world);
