/* semantics/structure/type_tag.h: !tbaa tags, in a form that is the same for two modules. */
#pragma once

#include "ir/ir.h"

/* Tags that say the same are equal, member by member. */
typedef struct {
    const struct TypeNode *type; /* NULL for no tag */
    uint64_t offset;
} TypeTag;

/* `TagTable table = {.arena = arena}` is empty. */
typedef struct {
    Arena *arena;
    StrMap by_structure;
    IntMap by_node;
} TagTable;

/* Its type is NULL if the node is, or has a form that is not known. */
TypeTag type_tag_read(TagTable *table, const Metadata *node);
/* Whether the tag says that the memory never changes. */
bool type_tag_is_constant(const Metadata *node);
bool type_tags_are_apart(TypeTag a, TypeTag b);
