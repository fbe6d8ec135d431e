/* tests/interpreter/random_function.h: seeded random functions as IR text, and inputs for them. Most runs are
 * well defined. A loop takes its back edge at most RANDOM_BACK_EDGES times, and loops nest two deep. */
#pragma once

#include "semantics/interpreter/scenario.h"

/* With none of these, a function is one block of instructions and intrinsics on integers of up to 64 bits,
 * with flags, attributes and assumptions. Without RANDOM_UNDEF and RANDOM_CHOICES, a run's only choices are
 * where its allocas lie. */
typedef enum {
    RANDOM_WIDE = 1 << 0,
    RANDOM_VECTORS = 1 << 1,
    RANDOM_AGGREGATES = 1 << 2,
    RANDOM_BRANCHES = 1 << 3, /* also switches, traps and unreachable */
    RANDOM_LOOPS = 1 << 4,
    RANDOM_MEMORY = 1 << 5,            /* pointer arguments, globals and allocas */
    RANDOM_ADDRESSES = 1 << 6,         /* ptrtoint, ptrmask and the order of pointers */
    RANDOM_ODD_LOADS = 1 << 7,         /* such as an i7, from bytes that no i7 was stored to */
    RANDOM_POISON = 1 << 8,            /* as a constant, an argument and initial memory */
    RANDOM_UNDEF = 1 << 9,             /* as a constant, an argument, a new alloca and padding */
    RANDOM_CHOICES = 1 << 10,          /* freeze, and the intrinsics that may answer either way */
    RANDOM_EVERYTHING = (1 << 11) - 1, /* of the above */
    /* The data layout */
    RANDOM_BIG_ENDIAN = 1 << 11,
    RANDOM_NARROW_POINTERS = 1 << 12,
    /* A NaN result is a choice, with or without RANDOM_CHOICES. */
    RANDOM_FLOATS = 1 << 13,
    RANDOM_BFLOAT = 1 << 14,
    RANDOM_DENORMAL_MODES = 1 << 15,
    /* These need RANDOM_MEMORY. */
    RANDOM_BLOCKS = 1 << 16,     /* memcpy, memmove, memset and lifetime markers */
    RANDOM_HEAP = 1 << 17,       /* whether an allocation fails is a choice */
    RANDOM_ALIASING = 1 << 18,   /* !tbaa, and noalias and its kin on arguments */
    RANDOM_ATOMICS = 1 << 19,    /* and volatile accesses */
    RANDOM_CALLS = 1 << 20,      /* declared, defined and indirect; and attributes of the function itself */
    RANDOM_UNWINDING = 1 << 21,  /* invoke, with RANDOM_CALLS; and callees that unwind */
    RANDOM_FUNCLETS = 1 << 22,   /* in place of landing pads */
    RANDOM_COMPILABLE = 1 << 23, /* leaves out what LLVM 22 miscompiles for x86-64, or crashes on */
    RANDOM_ALL_FLOATS = RANDOM_FLOATS | RANDOM_BFLOAT | RANDOM_DENORMAL_MODES,
    RANDOM_ALL_MEMORY = RANDOM_MEMORY | RANDOM_BLOCKS | RANDOM_HEAP | RANDOM_ALIASING,
    RANDOM_EVENTS = RANDOM_ATOMICS | RANDOM_CALLS | RANDOM_UNWINDING,
} RandomFeature;

/* A pointer argument has RANDOM_ROOM bytes before the end of its object, and a global has that size. No
 * object is larger than RANDOM_LARGEST_OBJECT, and each is aligned to RANDOM_ALIGN. */
enum { RANDOM_BACK_EDGES = 3, RANDOM_ROOM = 32, RANDOM_ALIGN = 16, RANDOM_LARGEST_OBJECT = 64 };

typedef struct {
    uint32_t features; /* a set of RandomFeature */
    uint32_t size;     /* statements in a function; each is a few instructions */
    /* Where a scenario's object is to lie. If NULL, anywhere. */
    uint64_t (*place)(void *context, ObjectId id, const Object *object);
    void *context;
} RandomOptions;

/* A module that defines @f0, @f1 and so on. The globals and callees of @fN are named @fN.*. A NUL follows the
 * text. */
Str random_module(Arena *arena, Random *random, const RandomOptions *options, uint32_t function_count);

/* Mostly small numbers, and otherwise those at the edges of the format. */
Bits random_float(Arena *arena, Random *random, TypeKind kind);

/* For a function of such a module. The objects are its globals, then those of its arguments, which may share
 * one. `memory` holds every byte of them, in order, except those of constants. */
Scenario random_scenario(Arena *arena, Random *random, const RandomOptions *options,
                         const Function *function);
/* The same, and then the objects that runs make, and deeds that mostly keep to the source's attributes.
 * `target` is NULL, or a copy of the source with small changes, in which values have the same names. */
Scenario random_world(Arena *arena, Random *random, const RandomOptions *options, const Function *source,
                      const Function *target);
