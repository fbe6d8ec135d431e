/* ir/type.h: LLVM's types. Each is made once in its module, so within one module equal types are the same
 * pointer. Typed pointers are read as `ptr`. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

typedef enum {
    TYPE_VOID,
    TYPE_LABEL,
    TYPE_METADATA,
    TYPE_TOKEN,
    TYPE_INTEGER,
    TYPE_HALF,
    TYPE_BFLOAT,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_X86_FP80,
    TYPE_FP128,
    TYPE_PPC_FP128,
    TYPE_X86_AMX,
    TYPE_POINTER,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_FUNCTION,
    TYPE_TARGET,
} TypeKind;

typedef struct Type Type;
struct Type {
    TypeKind kind;
    uint32_t width;            /* in bits, of an integer or a float */
    uint32_t address_space;    /* of a pointer */
    uint64_t length;           /* of an array or a vector; for a scalable one, with vscale 1 */
    const Type *element;       /* of an array or a vector; the result of a function */
    VEC(const Type *) members; /* a struct's fields, a function's parameters, a target type's types */
    VEC(uint32_t) numbers;     /* a target type's integers */
    Str name;                  /* of an identified struct or a target type */
    bool is_scalable, is_packed, is_opaque, is_variadic;
    bool is_numbered;           /* an identified struct that is spelled %7 */
    const Type *representation; /* how a target type lies in memory; NULL if it cannot */
    /* Worked out once by the type table, so that no question walks a nested type twice. */
    uint32_t id, depth;
    bool is_sized, holds_scalable;
    const struct StructLayout *struct_layout;
};

static inline bool type_is_float(const Type *type) {
    return type->kind >= TYPE_HALF && type->kind <= TYPE_PPC_FP128;
}
static inline bool type_is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}
static inline bool type_has_parts(const Type *type) {
    return type->kind == TYPE_VECTOR || type_is_aggregate(type);
}
/* A vector's element, or the type itself. */
static inline const Type *type_scalar(const Type *type) {
    return type->kind == TYPE_VECTOR ? type->element : type;
}
/* How many parts a struct, an array or a vector has, and the type of one. */
static inline uint64_t type_part_count(const Type *type) {
    return type->kind == TYPE_STRUCT ? type->members.count : type->length;
}
static inline const Type *type_part(const Type *type, uint64_t index) {
    return type->kind == TYPE_STRUCT ? type->members.items[index] : type->element;
}

static inline bool type_is_integer_of(const Type *type, uint32_t width) {
    return type->kind == TYPE_INTEGER && type->width == width;
}
/* Whether neither is a vector, or both are and have the same length. */
static inline bool types_have_same_lanes(const Type *a, const Type *b) {
    if (a->kind != TYPE_VECTOR || b->kind != TYPE_VECTOR)
        return a->kind != TYPE_VECTOR && b->kind != TYPE_VECTOR;
    return a->length == b->length && a->is_scalable == b->is_scalable;
}

/* Whether two types, of any modules, have the same structure. Struct names do not count. */
bool types_match(const Type *a, const Type *b);
/* Whether it is or holds a scalable vector. */
bool type_holds_scalable(const Type *type);
