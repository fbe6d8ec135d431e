/* passes/analysis/pointer.h: where a pointer points, and what is known of the object there. */
#pragma once

#include "passes/edit/match.h"

enum { MAX_STRIDES = 4, MAX_OBJECTS = 8 };

/* The index is sign-extended. */
typedef struct {
    Value *index;
    int64_t scale;
} Stride;

/* base + offset + the strides, in the width of the pointer's index. */
typedef struct {
    Value *base;
    int64_t offset;
    uint32_t stride_count;
    Stride strides[MAX_STRIDES];
} Address;

/* A getelementptr that gives one pointer, be it an instruction or a constant; or NULL. */
const Instruction *as_gep(const Value *value);
/* What that one step adds to its base. False if it cannot be told. */
bool step_of(Editor *ed, const Instruction *gep, Address *step);
/* Through every step that can be told. */
Address address_of(Editor *ed, Value *pointer);
/* Through constant steps only. */
Value *constant_base(Editor *ed, Value *pointer, int64_t *offset);
/* Whether `b` lies a constant number of bytes after `a`. */
bool distance_between(Editor *ed, Value *a, Value *b, int64_t *distance);
bool have_same_strides(const Address *a, const Address *b);
/* Whether the value is its base or one of its indices. Before that is computed, the address means another
 * place. */
bool is_made_from(const Address *address, const Value *value);

/* Through steps and casts. */
Value *object_of(Value *pointer);
/* Through phis and selects too. None if there are too many. */
uint32_t objects_of(Value *pointer, Value *objects[MAX_OBJECTS]);

/* NULL unless the value is an argument with that attribute. */
const Attr *parameter_attr(const Value *value, AttrKind kind);
/* An alloca, a new allocation, or a noalias or byval argument: no pointer from outside leads there. */
bool is_private_object(const Value *object);
/* Private, or a global variable. */
bool is_identified_object(const Value *object);
/* An alloca of a fixed size in the entry block. */
bool is_static_alloca(const Instruction *inst);
/* How many bytes can be accessed from its start. For an alloca, that is its size. */
uint64_t dereferenceable_bytes(Editor *ed, const Value *object);
bool is_accessible(Editor *ed, Value *pointer, uint64_t size);
uint64_t known_alignment(Editor *ed, Value *pointer);
/* Whether such a load is defined wherever the pointer is. */
bool can_load_anywhere(Editor *ed, Value *pointer, const Type *type, uint64_t align);
/* What a constant global holds for good, or NULL. */
const Value *constant_contents(const Value *object);
