/* ir/metadata.h: metadata nodes, and their attachment to instructions, globals and functions. */
#pragma once

#include "base/diag.h"
#include "base/vec.h"

typedef enum {
    METADATA_STRING,      /* !"text" */
    METADATA_VALUE,       /* i32 1 */
    METADATA_TUPLE,       /* !{...} */
    METADATA_SPECIALIZED, /* !DILocation(line: 1, ...) */
    METADATA_LITERAL,     /* a field of a specialized node that is no metadata: 12, "a.c", DW_TAG_member */
} MetadataKind;

typedef struct Metadata Metadata;

/* `label` is empty in a tuple, and `node` is NULL for `null`. */
typedef struct {
    Str label;
    Metadata *node;
} MetadataField;

/* Nodes are not made unique, and may form cycles. */
struct Metadata {
    MetadataKind kind;
    bool is_distinct, is_numbered;
    bool is_bare;    /* a tuple that is spelled without its "!", as GenericDINode's operands are */
    uint32_t number; /* the N of !N */
    Location where;
    Str text; /* a string's bytes, a literal's spelling, a specialized node's name */
    struct Value *value;
    VEC(MetadataField) fields;
};

/* NULL if there is no such node or field. */
static inline const Metadata *metadata_field(const Metadata *node, uint32_t index) {
    return node && index < node->fields.count ? node->fields.items[index].node : NULL;
}

typedef struct {
    Str kind; /* without the "!" */
    Metadata *node;
} Attachment;

typedef VEC(Attachment) Attachments;

/* NULL if absent. */
const Metadata *attachments_find(const Attachments *attachments, Str kind);
