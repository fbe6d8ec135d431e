/* semantics/interpreter/shape.h: a type as a row of lanes, and where memory keeps each. */
#pragma once

#include "ir/ir.h"

typedef struct Machine Machine;

/* A unit is a scalar or a whole vector, which memory keeps as one integer. */
typedef struct {
    uint32_t width;
    bool is_pointer;
    uint32_t unit_offset, unit_size; /* in bytes */
    uint32_t low;                    /* the bit of its unit at which the lane starts */
    bool is_alone;                   /* in its unit, so that its poison is that of whole bytes */
    uint32_t space;                  /* of a pointer */
} LaneShape;

typedef struct {
    LaneShape *lanes;
    uint32_t count;
    uint32_t size;         /* the bytes that a store writes */
    bool has_other_spaces; /* than 0 */
} Shape;

/* NULL, with the machine stopped, for a type that is not modelled or is too large. Void has no lanes. */
const Shape *shape_of(Machine *m, const Type *type);
/* The first lane of the member that the indices of extractvalue or insertvalue name. */
uint32_t shape_member_start(Machine *m, const Instruction *inst);
