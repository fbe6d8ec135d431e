/* semantics/interpreter/scenario.h: concrete values, and all that a run is given. */
#pragma once

#include "ir/ir.h"

/* Which object a pointer may access. The scenario's objects count from 1; a run's allocas follow them. */
typedef uint32_t ObjectId;
enum { NO_OBJECT = 0 };

/* Where poison was made: by `value`, through at most one of a flag, an attribute and a metadata kind. */
typedef struct {
    const Value *value; /* an instruction, an argument, or the function for its result's attributes */
    Flag flag;
    const Attr *attr;
    Str metadata;
    const char *why; /* "%id is negative" */
} PoisonOrigin;

typedef enum {
    LANE_DEFINED,
    LANE_POISON,
    LANE_UNDEF, /* an argument is wholly undef; in a trace, `bits` is one of the values that a use may see */
} LaneState;

/* One integer, float or pointer. A pointer's bits are its address. */
typedef struct {
    LaneState state;
    ObjectId object;
    Bits bits;
    const PoisonOrigin *origin; /* of poison that the run made */
    uint32_t space;             /* of a pointer. A run fills it in from the types. */
    uint32_t basis;             /* within a run: the argument that a pointer is based on, or 0 */
    const char *doubt;          /* why the real value may be another than the run's, or NULL */
} Lane;

/* A value of any type, as its scalars in order: vectors, arrays and structs are flattened. */
typedef struct {
    Lane *lanes;
    uint32_t count;
} Datum;

typedef struct {
    uint8_t data;
    uint8_t poison;  /* a bit for each bit of the data */
    ObjectId object; /* of the pointer that it is a piece of */
} Byte;

typedef struct {
    ObjectId object;
    uint64_t offset;
    Byte byte;
} PlacedByte;

/* The bytes of an object that is too large to list: little-endian words, of which the Nth is `first + N *
 * stride` and a pseudo-random number within the mask `noise`. From word `count` on they are zero. */
typedef struct {
    uint64_t first, stride, noise, seed, count;
    uint32_t word_size; /* in bytes, from 1 to 8 */
    ObjectId pointee;   /* of each word, or NO_OBJECT */
} Pattern;

static inline Byte pattern_byte(const Pattern *pattern, uint64_t offset) {
    if (!pattern || offset / pattern->word_size >= pattern->count) return (Byte){0};
    uint64_t index = offset / pattern->word_size;
    Random random = {pattern->seed + index};
    uint64_t word = pattern->first + index * pattern->stride + (random_next(&random) & pattern->noise);
    return (Byte){.data = (uint8_t)(word >> 8 * (offset % pattern->word_size)), .object = pattern->pointee};
}

typedef struct {
    uint64_t address, size;
    bool is_read_only;
    bool is_freed;   /* before the run, so that others may overlap it */
    bool is_on_heap; /* it may be freed */
    bool is_shared;  /* for a thread: its company has the bytes */
    bool is_movable; /* for a thread: the compiler chooses the address */
    Str global;      /* the name of the variable or function that it is, or empty */
    /* If either is set, the object does not exist until a run makes it: an alloca, an allocating call, or a
     * byval argument, of the source and of the target. The run gives it its size. Each execution takes the
     * first such object that is still unused, if its address is aligned and free. */
    const Value *makers[2];
    const Pattern *pattern; /* for the bytes that the scenario's `memory` lacks, or NULL */
} Object;

/* What a callee does that attributes may forbid. */
typedef enum {
    ACT_READS = 1,  /* through an argument; or of the call, memory that it finds by itself */
    ACT_WRITES = 2, /* likewise. Through an argument it writes at least the first byte, perhaps as it was. */
    ACT_FREES = 4,  /* an argument's object; or of the call, something that the function cannot reach */
    ACT_KEEPS_ADDRESS = 8,
    ACT_KEEPS_PROVENANCE = 16,
    ACT_READS_INACCESSIBLE = 32,
    ACT_WRITES_INACCESSIBLE = 64,
    ACT_SYNCHRONIZES = 128,
    ACT_CALLS_BACK = 256, /* into the function that called it */
} Act;

typedef enum { FATE_RETURNS, FATE_UNWINDS, FATE_NEVER_RETURNS } Fate;

/* What the outside world does at one event, or in one closed call. */
typedef struct {
    const Instruction
        *site;      /* of a closed call, whose executions take its deeds in turn; NULL for an event */
    uint32_t event; /* the event's number in the run, from 0 */
    Fate fate;
    Datum result;                /* before the attributes of the call are applied. Missing lanes are zero. */
    uint32_t acts;               /* a set of Act */
    VEC(uint32_t) argument_acts; /* for each argument, as far as they go */
    VEC(PlacedByte) writes;      /* those that the callee cannot reach or may not write are left out */
    VEC(ObjectId) frees;         /* likewise */
    uint64_t exception;          /* its address, which is not zero and identifies it */
    VEC(const Value *) catchers; /* the clauses and catchpads, of either function, that take the exception */
} Deed;

/* A global that the objects lack gets a place of its own. A constant with a final initializer holds that.
 * Other bytes that `memory` lacks are their pattern's or zero, or the initializer's under `starts_program`.
 */
typedef struct {
    VEC(Datum) arguments;
    VEC(Object) objects; /* object N is at index N - 1 */
    VEC(PlacedByte) memory;
    VEC(Deed)
    deeds; /* without one, a callee returns zeros and does nothing, or never returns if it is noreturn */
    VEC(Datum) variadic_arguments; /* as the va_arg instructions read them; past these they read zeros */
    uint32_t apertures[2];         /* AMDGPU's high halves for group and private memory; 0 for a default */
    uint32_t vscale;               /* 0 for the least that the function allows */
    bool callees_read;             /* through each argument that they may, beside what their deeds say */
    bool starts_program;
} Scenario;
