#include "semantics/structure/type_tag.h"

enum { MAX_TYPE_DEPTH = 256 };

/* A scalar has its parent as its one member, and a root has none. */
typedef struct TypeNode {
    VEC(TypeTag) members;
    const struct TypeNode *root;
} TypeNode;

static uint64_t number_in(const Metadata *node) {
    bool is_number = node && node->kind == METADATA_VALUE && node->value->kind == VALUE_INTEGER;
    return is_number ? bits_clamped(as_constant(node->value)->bits) : 0;
}

static bool has_name(const Metadata *node) {
    const Metadata *name = metadata_field(node, 0);
    return name && name->kind == METADATA_STRING;
}

static const TypeNode *type_node(TagTable *table, const Metadata *node, uint32_t depth) {
    const TypeNode *known = intmap_get_pointer(&table->by_node, (uintptr_t)node);
    if (known) return known;
    if (!node || node->kind != METADATA_TUPLE || (node->fields.count && !has_name(node)) ||
        depth > MAX_TYPE_DEPTH)
        return NULL;
    TypeNode *type = NEW(table->arena, TypeNode);
    Text key = {.arena = table->arena};
    text_printf(&key, "%u.", node->fields.count / 2);
    for (uint32_t i = 1; i < node->fields.count; i += 2) {
        TypeTag member = {type_node(table, metadata_field(node, i), depth + 1),
                          number_in(metadata_field(node, i + 1))};
        if (!member.type) return NULL;
        VEC_PUSH(table->arena, &type->members, member);
        text_add(&key, (Str){(const char *)&member, sizeof member});
    }
    if (node->fields.count) text_add(&key, metadata_field(node, 0)->text);
    type->root = type->members.count ? type->members.items[0].type->root : type;
    if (strmap_get(&table->by_structure, text_str(&key)))
        type = strmap_get(&table->by_structure, text_str(&key));
    strmap_put(table->arena, &table->by_structure, text_str(&key), type);
    intmap_put_pointer(table->arena, &table->by_node, (uintptr_t)node, type);
    return type;
}

TypeTag type_tag_read(TagTable *table, const Metadata *node) {
    if (!node) return (TypeTag){0};
    if (has_name(node)) return (TypeTag){type_node(table, node, 0), 0};
    return (TypeTag){type_node(table, metadata_field(node, 0), 0), number_in(metadata_field(node, 2))};
}

bool type_tag_is_constant(const Metadata *node) {
    return !has_name(node) && number_in(metadata_field(node, 3)) == 1;
}

static bool reaches(TypeTag from, TypeTag to) {
    while (from.type != to.type) {
        const TypeTag *next = NULL;
        FOR_EACH (member, &from.type->members)
            if (!next || member->offset <= from.offset) next = member;
        if (!next) return false;
        from = (TypeTag){next->type, next->offset <= from.offset ? from.offset - next->offset : 0};
    }
    return from.offset == to.offset || to.type->members.count <= 1;
}

bool type_tags_are_apart(TypeTag a, TypeTag b) {
    return a.type && b.type && a.type->root == b.type->root && !reaches(a, b) && !reaches(b, a);
}
