/* semantics/interpreter/objects.h: a run's objects, where they lie, and what depends on that. */
#pragma once

#include "semantics/interpreter/scenario.h"

typedef struct Machine Machine;
typedef struct Page Page;

typedef enum {
    STORAGE_CALLER, /* the scenario's objects, and globals */
    STORAGE_STACK,
    STORAGE_LABEL, /* what a blockaddress points to */
} Storage;

typedef struct {
    Object object;
    const Value *origin; /* its global, alloca, byval argument or block, or NULL */
    Storage storage;
    bool is_dead;
    uint64_t align; /* on the stack: all that is promised of its address */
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
    IntMap by_origin;    /* of globals and blocks */
    uint64_t next_global, next_stack;
    ObjectId last_kept; /* no id up to this is used again, since a pointer may outlive its object */
} Objects;

/* Adds the scenario's objects. */
void objects_start(Machine *m);
/* The result moves when an object is added. */
Allocation *object_at(const Machine *m, ObjectId id);
/* Each gives a pointer to the object's start. */
bool object_of_global(Machine *m, const Global *global, Lane *pointer);
bool object_of_block(Machine *m, const Block *block, Lane *pointer);
bool object_on_stack(Machine *m, const Value *origin, uint64_t size, uint64_t align, Lane *pointer);
/* Says that a pointer to the object may outlive its frame. */
void object_keep(Machine *m, ObjectId id);
/* Ends the life of the stack objects after the first `count` objects. */
void objects_release(Machine *m, uint32_t count);

/* From the start of its object, which it must have. It wraps like an address. */
uint64_t pointer_offset(const Machine *m, Lane pointer);
/* The same for a message: negative before the start. */
int64_t pointer_signed_offset(const Machine *m, Lane pointer);
/* Whether the `size` bytes at the pointer lie in its object, live or not. With 0, its end counts too. */
bool pointer_is_within(const Machine *m, Lane pointer, uint64_t size);
bool pointer_is_dereferenceable(const Machine *m, Lane pointer, uint64_t size);
bool pointer_is_on_stack(const Machine *m, Lane pointer);
/* Says that the outcome depends on the object's address. */
void address_is_seen(Machine *m, ObjectId id);
/* Both see the address unless the answer is the same wherever the object lies. */
bool pointer_is_null(Machine *m, Lane pointer);
bool pointer_is_aligned(Machine *m, Lane pointer, uint64_t align);
/* Stops the machine if the function may have an object at null, since none is modelled. */
void refuse_if_null_is_valid(Machine *m, Lane pointer);
/* "%buffer", "@table" or "its object". */
const char *object_name(Machine *m, ObjectId id);
