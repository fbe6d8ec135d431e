#include "semantics/interpreter/alias.h"

/* Metadata may form cycles. */
enum { MAX_TYPE_DEPTH = 64, MAX_COMPARED_NODES = 512 };

uint64_t metadata_number(const Metadata *node, uint32_t index) {
    const Metadata *field = metadata_field(node, index);
    if (!field || field->kind != METADATA_VALUE || field->value->kind != VALUE_INTEGER) return 0;
    return bits_clamped(as_constant(field->value)->bits);
}

static bool is_tuple(const Metadata *node) { return node && node->kind == METADATA_TUPLE; }

static bool same_within(const Metadata *a, const Metadata *b, uint32_t *budget) {
    if (a == b) return true;
    if (!a || !b || a->kind != b->kind || a->is_distinct || b->is_distinct || !*budget) return false;
    --*budget;
    if (a->kind == METADATA_STRING) return str_equal(a->text, b->text);
    if (a->kind != METADATA_TUPLE) return a->kind == METADATA_VALUE;
    if (a->fields.count != b->fields.count || metadata_field(a, 0) == a) return false;
    for (uint32_t i = 0; i < a->fields.count; i++)
        if (metadata_number(a, i) != metadata_number(b, i) ||
            !same_within(metadata_field(a, i), metadata_field(b, i), budget))
            return false;
    return true;
}

bool metadata_is_same(const Metadata *a, const Metadata *b) {
    uint32_t budget = MAX_COMPARED_NODES;
    return same_within(a, b, &budget);
}

typedef struct {
    const Metadata *base, *access;
    uint64_t offset;
    bool is_constant;
} Tag;

/* The oldest form of a tag is a scalar type. */
static Tag read_tag(const Metadata *node) {
    if (!is_tuple(metadata_field(node, 0))) return (Tag){node, node, 0, metadata_number(node, 2) != 0};
    return (Tag){metadata_field(node, 0), metadata_field(node, 1), metadata_number(node, 2),
                 metadata_number(node, 3) != 0};
}

bool tbaa_is_understood(const Metadata *tag) {
    if (!is_tuple(tag)) return false;
    Tag read = read_tag(tag);
    return is_tuple(read.access) &&
           !(read.access->fields.count >= 3 && is_tuple(metadata_field(read.access, 0)));
}

bool tbaa_is_constant(const Metadata *tag) { return read_tag(tag).is_constant; }

static const Metadata *parent_of(const Metadata *type) {
    return is_tuple(metadata_field(type, 1)) ? metadata_field(type, 1) : NULL;
}

static const Metadata *common_ancestor(const Metadata *a, const Metadata *b) {
    for (uint32_t i = 0; a && i < MAX_TYPE_DEPTH; i++, a = parent_of(a)) {
        const Metadata *other = b;
        for (uint32_t j = 0; other && j < MAX_TYPE_DEPTH; j++, other = parent_of(other))
            if (metadata_is_same(a, other)) return a;
    }
    return NULL;
}

/* The member that holds the offset, which becomes an offset into it. A scalar's one member is its parent. */
static const Metadata *member_at(const Metadata *type, uint64_t *offset) {
    uint32_t field = 1;
    while (field + 3 < type->fields.count && metadata_number(type, field + 3) <= *offset) field += 2;
    *offset -= metadata_number(type, field + 1);
    return is_tuple(metadata_field(type, field)) ? metadata_field(type, field) : NULL;
}

typedef enum { PATH_ELSEWHERE, PATH_MEETS, PATH_PASSES_BY } Path;

/* Whether the way from the outer tag's base type to its scalar leads through the inner tag's base type. */
static Path follow_path(Tag outer, Tag inner, const Metadata *common) {
    if (metadata_is_same(outer.access, outer.base) && metadata_is_same(outer.access, common))
        return PATH_MEETS;
    const Metadata *type = outer.base;
    for (uint32_t i = 0; type && i < MAX_TYPE_DEPTH; i++, type = member_at(type, &outer.offset)) {
        if (!metadata_is_same(type, inner.base)) continue;
        bool meets = outer.offset == inner.offset || metadata_is_same(type, outer.access) ||
                     metadata_is_same(inner.base, inner.access);
        return meets ? PATH_MEETS : PATH_PASSES_BY;
    }
    return PATH_ELSEWHERE;
}

bool tbaa_may_alias(const Metadata *a, const Metadata *b) {
    if (a == b) return true;
    Tag first = read_tag(a), second = read_tag(b);
    const Metadata *common = common_ancestor(first.access, second.access);
    if (!common) return true;
    Path path = follow_path(first, second, common);
    return (path == PATH_ELSEWHERE ? follow_path(second, first, common) : path) == PATH_MEETS;
}

static bool lists(const Metadata *list, const Metadata *scope) {
    FOR_EACH (field, &list->fields)
        if (metadata_is_same(field->node, scope)) return true;
    return false;
}

const Metadata *separating_scope(const Metadata *scopes, const Metadata *noalias) {
    if (!scopes || !noalias) return NULL;
    FOR_EACH (scope, &scopes->fields) {
        const Metadata *domain = metadata_field(scope->node, 1);
        bool covers_domain = domain != NULL;
        FOR_EACH (other, &scopes->fields)
            if (covers_domain && metadata_is_same(metadata_field(other->node, 1), domain))
                covers_domain = lists(noalias, other->node);
        if (covers_domain) return scope->node;
    }
    return NULL;
}
