/* workflows/report/module_parts.h: a module that is being mended. For the files behind mend.h. */
#pragma once

#include "workflows/report/mend.h"

typedef struct {
    const Entity *entity;
    ReportLines lines; /* as they are written out */
    Str number;        /* the new name of a numbered node from elsewhere; or empty */
    uint32_t order;    /* in which it was added */
    bool is_own;
    const Lexeme *unlabelled_entry; /* the { after which a label was left out, or NULL */
} ModulePart;

typedef struct {
    Mender *mender;
    Remarks *remarks;
    Arena *arena;
    const Snippet *own, *other;
    bool is_source;
    VEC(ModulePart *) parts;
    IntMap by_entity;
    StrMap by_name;
    IntMap soundness;      /* of metadata nodes */
    StrMap kinds_in_other; /* "!range!5", for each attachment that the other side has */
    bool has_kinds_in_other;
} ModuleParts;

ModulePart *report_include(ModuleParts *module, const Entity *entity);
/* What to write for the group or node that `use` names, which is then in the module. NULL if it dangles. */
const char *report_numbered(ModuleParts *module, const Entity *user, const Lexeme *use);
/* Whether it would not dangle. */
bool report_has_numbered(ModuleParts *module, const Entity *user, const Lexeme *use);
/* What to write for one that dangles; "" to drop it, along with the name of an attachment. */
const char *report_dangling(ModuleParts *module, const Entity *user, const Lexeme *use);

static inline bool lexeme_is_node(const Lexeme *lexeme) {
    return lexeme->kind == LEXEME_METADATA && scan_is_number(str_after(lexeme->text, 1));
}
/* The !range of "!range !5". */
static inline bool lexeme_starts_attachment(const Lexeme *lexeme) {
    return lexeme->kind == LEXEME_METADATA && lexeme->text.size > 1 && !lexeme_is_node(lexeme) &&
           lexeme_is_node(lexeme + 1);
}
