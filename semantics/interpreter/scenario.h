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

typedef struct {
    uint64_t address, size;
    bool is_read_only;
    Str global;    /* the name of the variable or function that it is, or empty */
    bool is_freed; /* before the run, so that others may overlap it */
} Object;

/* A global that the objects lack gets a place of its own. A constant with a final initializer holds that.
 * Other bytes that `memory` lacks are zero, or the initializer's under `starts_program`. */
typedef struct {
    VEC(Datum) arguments;
    VEC(Object) objects; /* object N is at index N - 1 */
    VEC(PlacedByte) memory;
    bool starts_program;
} Scenario;
