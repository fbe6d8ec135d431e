/* ir/type_table.h: makes the types of one module, each once. The caller sees to it that parts are of kinds
 * that may stand there, and that sizes are within ir/limits.h. */
#pragma once

#include "ir/layout.h"

enum { CACHED_INTEGER_WIDTHS = 129 };

/* `TypeTable table = {.arena = arena}` is empty. */
typedef struct {
    Arena *arena;
    const Layout *layout; /* NULL until the table is settled */
    VEC(Type *) all;      /* by id */
    StrMap by_structure;
    VEC(uint64_t) key;
    const Type *plain[TYPE_POINTER + 1], *integers[CACHED_INTEGER_WIDTHS];
} TypeTable;

/* A type that its kind alone describes, such as void or float. */
const Type *type_plain(TypeTable *table, TypeKind kind);
const Type *type_integer(TypeTable *table, uint32_t width);
const Type *type_pointer(TypeTable *table, uint32_t address_space);
const Type *type_array(TypeTable *table, const Type *element, uint64_t length);
const Type *type_vector(TypeTable *table, const Type *element, uint64_t length, bool is_scalable);
/* `scalar`, or a vector of it if `shape` is a vector, of the same length. */
const Type *type_with_lanes_of(TypeTable *table, const Type *scalar, const Type *shape);
const Type *type_pair(TypeTable *table, const Type *first, const Type *second);
/* A literal struct, a function type or a target type, like `model`, whose lists are copied. */
const Type *type_like(TypeTable *table, const Type *model);
/* A new identified struct. It is opaque, and may be given a body until the table is settled. */
Type *type_identified(TypeTable *table, Str name, bool is_numbered);

/* Once every struct has its body, works out the depth, size and offsets of each type, now and from now on.
 * Returns NULL, or a type that holds itself or is nested too deeply: an identified struct if one is at fault.
 */
const Type *type_table_settle(TypeTable *table, const Layout *layout);
