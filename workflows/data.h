/* workflows/data.h: the concrete values of a run, in words. An object that is no global or alloca is named by
 * a letter, so a pointer reads &A+4, @g+4 or &%slot+4. */
#pragma once

#include "semantics/interpreter/interpreter.h"

/* The type of the scalar at `lane` of a flattened value. */
const Type *type_of_lane(const Type *type, uint64_t lane);
uint64_t type_lane_count(const Type *type);
/* The two characters that enclose the parts of a vector, an array or a struct. */
const char *type_brackets(const Type *type);

/* NULL for NO_OBJECT. */
const Object *run_object(const Run *run, ObjectId id);
/* The alloca, allocating call or byval argument that makes the object; NULL if it is there before the run. */
const Value *object_maker(const Run *run, ObjectId id);
/* Whether the caller finds the object freed. */
bool run_frees(const Run *run, ObjectId id);
/* A narrow pointer holds only the low bits of the address. */
uint64_t offset_in_object(const Object *object, Lane pointer);
/* A, @g or %slot. */
const char *show_object(Arena *arena, const Run *run, ObjectId id);
/* A, or A+4. */
const char *show_offset(Arena *arena, const Run *run, ObjectId id, uint64_t offset);
/* [A+4]. */
const char *show_pointee(Arena *arena, const Run *run, Lane pointer);
/* Signed, as LLVM prints constants. */
const char *show_integer(Arena *arena, Bits bits);
const char *show_lane(Arena *arena, const Run *run, const Type *scalar, Lane lane);
/* Long vectors and aggregates are cut short, unless `is_whole`. A long vector of one value reads <32 x 0>. */
const char *show_datum(Arena *arena, const Run *run, const Type *type, Datum datum, bool is_whole);
const char *show_byte(Arena *arena, const Run *run, Byte byte);

/* Whether it returned a value that depends on undef. */
bool result_varies(const Run *run);
/* The first poison lane, or NULL. */
const Lane *datum_poison(Datum datum);
/* "nsw", "range(i8 0, 4)" or "!nonnull"; NULL if the operation made the poison by itself. */
const char *show_annotation(Arena *arena, const PoisonOrigin *origin);
/* "%z", or "the result of @f". */
const char *show_annotated(Arena *arena, const PoisonOrigin *origin);
/* "nneg, but %id is negative". */
const char *show_cause(Arena *arena, const PoisonOrigin *origin);
/* Whether the run wrote the byte, and left all of it undef. */
bool byte_is_left_undef(const Observation *seen, const PlacedByte *place);
