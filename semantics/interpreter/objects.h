/* semantics/interpreter/objects.h: a run's objects, where they lie, and what depends on that. */
#pragma once

#include "semantics/interpreter/scenario.h"

typedef struct Machine Machine;
typedef struct Page Page;

typedef enum {
    STORAGE_CALLER, /* the scenario's objects, and globals */
    STORAGE_STACK,
    STORAGE_HEAP,   /* what the run allocated, or a callee gave it as noalias */
    STORAGE_UNMADE, /* a place that the scenario keeps for a maker */
    STORAGE_LABEL,  /* what a blockaddress points to */
} Storage;

/* What the bytes of an object hold before they are written. */
typedef enum { FILL_SCENARIO, FILL_UNDEF, FILL_ZERO } Fill;

typedef struct {
    Object object;
    const Value *origin; /* its global, maker or block, or NULL */
    Storage storage;
    bool is_dead;
    Fill fill;
    bool is_dormant;  /* dead until llvm.lifetime.start */
    uint32_t lives;   /* how many llvm.lifetime.start has begun */
    bool is_promised; /* dereferenceable, as an argument or a result */
    bool is_exposed;  /* by ptrtoint */
    bool is_watched;  /* a promise speaks of all its accesses */
    Access escaped;   /* what a pointer that a callee has kept allows */
    uint32_t escaped_basis;
    uint64_t made_at; /* in steps */
    VEC(struct Touch) touches;
    IntMap initial; /* by offset: the scenario's bytes */
    uint64_t align; /* if the run made it: all that is promised of its address */
    uint64_t born;  /* the instructions that ran before it was made */
    VEC(Page *) pages;
    IntMap page_index; /* by number, once there are too many pages to scan */
} Allocation;

typedef struct {
    uint64_t start, end;
} Extent;

typedef struct {
    VEC(Allocation) all; /* object N is at index N - 1 */
    VEC(Extent) taken;   /* in order of address */
    VEC(ObjectId) stack; /* the objects of the frames, in the order in which they were made */
    IntMap by_origin;    /* of globals and blocks */
    uint64_t next_global, next_stack, next_heap;
    ObjectId last_kept; /* no id up to this is used again, since a pointer may outlive its object */
} Objects;

/* Adds the scenario's objects. */
void objects_start(Machine *m);
/* The result moves when an object is added. */
Allocation *object_at(const Machine *m, ObjectId id);
Lane pointer_to(const Machine *m, ObjectId id);
/* Each gives a pointer to the object's start. */
bool object_of_global(Machine *m, const Global *global, Lane *pointer);
bool object_of_block(Machine *m, const Block *block, Lane *pointer);
/* `made` gives the maker, the storage, the size, the alignment and the fill. It takes the scenario's place
 * `wanted` if that is unmade, or else the first that is kept for the maker, or else one of its own. */
bool object_make(Machine *m, Allocation made, ObjectId wanted, Lane *pointer);
/* The first unmade place that the scenario keeps for the maker, or NO_OBJECT. */
ObjectId object_kept_for(const Machine *m, const Value *maker);
/* Ends the life of an object for good. */
void object_end(Machine *m, ObjectId id);
/* The live object that holds the address and whose address the program may know, or NO_OBJECT. */
ObjectId object_holding(const Machine *m, uint64_t address);
/* What an alias that the linker cannot replace names; any other value itself. */
const Value *resolve_alias(const Value *value);
static inline bool object_is_made(const Allocation *object) {
    return object->storage == STORAGE_STACK || object->storage == STORAGE_HEAP;
}
/* Says that a pointer to the object may outlive its frame. */
void object_keep(Machine *m, ObjectId id);
/* Ends the life of the stack objects after the first `count`. */
void objects_release(Machine *m, uint32_t count);

/* From the start of its object, which it must have. It wraps like an address. */
uint64_t pointer_offset(const Machine *m, Lane pointer);
/* The same for a message: negative before the start. */
int64_t pointer_signed_offset(const Machine *m, Lane pointer);
/* Whether the `size` bytes at the pointer lie in its object, live or not. With 0, its end counts too. */
bool pointer_is_within(const Machine *m, Lane pointer, uint64_t size);
bool pointer_is_dereferenceable(const Machine *m, Lane pointer, uint64_t size);
/* Whether its address is the compiler's choice. False for NO_OBJECT. */
bool object_is_movable(const Machine *m, ObjectId id);
/* Whether the run chose where its object lies. */
bool pointer_is_placed_by_run(const Machine *m, Lane pointer);
/* Says that the outcome depends on the object's address. */
void address_is_seen(Machine *m, ObjectId id);
/* Both see the address unless the answer is the same wherever the object lies. */
bool pointer_is_null(Machine *m, Lane pointer);
bool pointer_is_aligned(Machine *m, Lane pointer, uint64_t align);
/* Whether the running function may have an object at address 0. */
bool null_is_valid(const Machine *m);
/* Says that the outcome depends on a pointer's want of provenance, which such a function may make up for. */
void doubt_if_null_is_valid(Machine *m, Lane pointer);
/* Says that an access or a promise is about to be undefined for the pointer's provenance or its object's
 * life, which the LangRef leaves open in places. */
void doubt_bad_access(Machine *m, Lane pointer);
/* "%buffer", "@table" or "its object". */
const char *object_name(Machine *m, ObjectId id);
