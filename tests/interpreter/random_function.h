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
    RANDOM_MEMORY = 1 << 5,    /* pointer arguments, globals and allocas */
    RANDOM_ADDRESSES = 1 << 6, /* ptrtoint, ptrmask and the order of pointers */
    RANDOM_ODD_LOADS = 1 << 7, /* such as an i7, from bytes that no i7 was stored to */
    RANDOM_POISON = 1 << 8,    /* as a constant, an argument and initial memory */
    RANDOM_UNDEF = 1 << 9,     /* as a constant, an argument, a new alloca and padding */
    RANDOM_CHOICES = 1 << 10,  /* freeze, and the intrinsics that may answer either way */
    RANDOM_EVERYTHING = (1 << 11) - 1,
    /* The data layout */
    RANDOM_BIG_ENDIAN = 1 << 11,
    RANDOM_NARROW_POINTERS = 1 << 12,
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

/* A module that defines @f0, @f1 and so on. The globals of @fN are named @fN.*. A NUL follows the text. */
Str random_module(Arena *arena, Random *random, const RandomOptions *options, uint32_t function_count);

/* For a function of such a module. The objects are its globals, then those of its arguments, which may share
 * one. `memory` holds every byte of them, in order, except those of constants. */
Scenario random_scenario(Arena *arena, Random *random, const RandomOptions *options,
                         const Function *function);
