#include "passes/analysis/tbaa.h"

enum { TAG_BASE, TAG_ACCESS, TAG_OFFSET };
/* Metadata may form a cycle. */
enum { MAX_DEPTH = 64 };

static bool read_number(const Metadata *node, uint64_t *number) {
    if (!node || node->kind != METADATA_VALUE || node->value->kind != VALUE_INTEGER) return false;
    *number = bits_clamped(((const Constant *)node->value)->bits);
    return true;
}

static bool is_type(const Metadata *node) {
    const Metadata *name = metadata_field(node, 0);
    return name && name->kind == METADATA_STRING;
}

/* Nodes are not unique, so two that are spelled alike are one type. */
static bool are_one_type(const Metadata *a, const Metadata *b) {
    return a == b || (is_type(a) && is_type(b) && a->fields.count == b->fields.count &&
                      str_equal(metadata_field(a, 0)->text, metadata_field(b, 0)->text));
}

static const Metadata *common_ancestor(const Metadata *a, const Metadata *b) {
    for (uint32_t i = 0; is_type(a) && i < MAX_DEPTH; i++, a = metadata_field(a, 1)) {
        const Metadata *other = b;
        for (uint32_t j = 0; is_type(other) && j < MAX_DEPTH; j++, other = metadata_field(other, 1))
            if (are_one_type(a, other)) return a;
    }
    return NULL;
}

/* The member at the offset, which becomes relative to it. A scalar's only member is its parent. */
static const Metadata *member_at(const Metadata *type, uint64_t *offset) {
    uint32_t chosen = 1;
    uint64_t start = 0, next;
    for (uint32_t i = 1; read_number(metadata_field(type, i + 1), &next) && next <= *offset; i += 2) {
        chosen = i;
        start = next;
    }
    *offset -= start;
    return metadata_field(type, chosen);
}

typedef enum { PATH_MISSES, PATH_MEETS_ELSEWHERE, PATH_MEETS } Path;

/* Whether the way down from the base type of `outer` comes to what `inner` accesses. */
static Path path_to(const Metadata *outer, uint64_t offset, const Metadata *inner, uint64_t inner_offset) {
    const Metadata *type = metadata_field(outer, TAG_BASE);
    for (uint32_t i = 0; is_type(type); i++, type = member_at(type, &offset)) {
        if (i == MAX_DEPTH) return PATH_MEETS;
        if (are_one_type(type, metadata_field(inner, TAG_BASE)))
            return offset == inner_offset ? PATH_MEETS : PATH_MEETS_ELSEWHERE;
    }
    return PATH_MISSES;
}

bool tags_are_disjoint(const Metadata *a, const Metadata *b) {
    uint64_t a_offset, b_offset;
    if (a == b || !is_type(metadata_field(a, TAG_BASE)) || !is_type(metadata_field(b, TAG_BASE)) ||
        !read_number(metadata_field(a, TAG_OFFSET), &a_offset) ||
        !read_number(metadata_field(b, TAG_OFFSET), &b_offset) ||
        !common_ancestor(metadata_field(a, TAG_ACCESS), metadata_field(b, TAG_ACCESS)))
        return false;
    return path_to(a, a_offset, b, b_offset) != PATH_MEETS && path_to(b, b_offset, a, a_offset) != PATH_MEETS;
}
