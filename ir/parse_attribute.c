/* Sets and groups of attributes. */
#include "ir/parser.h"

void index_attributes(Parser *p) {
    AttrKind *kinds = NEW_ARRAY(&p->scratch, AttrKind, ATTR_STRING);
    for (AttrKind kind = 0; kind < ATTR_STRING; kind++) {
        kinds[kind] = kind;
        strmap_put(&p->scratch, &p->attr_kinds, str_of(attr_spelling(kind)), &kinds[kind]);
    }
}

static void check_count(Parser *p, Location where, const AttrSet *attrs) {
    if (attrs->count > MAX_ATTRIBUTES)
        parse_error(p, where, "this is past the limit of %d attributes in one place", MAX_ATTRIBUTES);
}

static void add(Parser *p, Attr attr) {
    attrs_put_in_place(&p->scratch, &p->attrs, attr);
    check_count(p, attr.where, &p->attrs);
}

/* attribute = keyword [argument] | string ["=" string] */
static bool accept_attribute(Parser *p) {
    if (!at(p, TOKEN_WORD) && !at(p, TOKEN_STRING)) return false;
    Location where = here(p);
    const AttrKind *kind = at(p, TOKEN_WORD) ? strmap_get(&p->attr_kinds, p->token.name.text) : NULL;
    if (kind) {
        Attr attr = {.kind = *kind, .where = where};
        advance(p);
        parse_attr_argument(p, &attr);
        add(p, attr);
    } else if (at(p, TOKEN_STRING)) {
        Attr attr = {.kind = ATTR_STRING, .where = where, .key = expect_string(p)};
        if (attr.key.size > MAX_ATTRIBUTE_KEY_BYTES)
            parse_error(p, where, "this attribute's name is past the limit of %d bytes",
                        MAX_ATTRIBUTE_KEY_BYTES);
        if (accept_token(p, '=')) attr.value = expect_string(p);
        add(p, attr);
    } else if (accept_word(p, "nocapture")) {
        add(p, (Attr){.kind = ATTR_CAPTURES, .where = where, .number = CAPTURES_NONE});
    } else {
        return false;
    }
    return true;
}

static AttrSet take_attrs(Parser *p) {
    uint32_t count = p->attrs.count;
    p->attrs.count = 0;
    if (!count) return (AttrSet){0};
    return (AttrSet){arena_copy(p->arena, p->attrs.items, count, sizeof(Attr)), count, count};
}

AttrSet parse_value_attrs(Parser *p) {
    while (accept_attribute(p)) continue;
    return take_attrs(p);
}

/* The keywords that `memory` replaced. Each rules out some of `*effects`. */
static bool accept_older_memory(Parser *p, uint64_t *effects) {
    uint64_t arguments = memory_of_kind(MEMORY_ARGUMENTS), inaccessible = memory_of_kind(MEMORY_INACCESSIBLE);
    const Spelling spellings[] = {{"readnone", 0},
                                  {"readonly", (uint32_t)memory_everywhere(ACCESS_READ)},
                                  {"writeonly", (uint32_t)memory_everywhere(ACCESS_WRITE)},
                                  {"argmemonly", (uint32_t)arguments},
                                  {"inaccessiblememonly", (uint32_t)inaccessible},
                                  {"inaccessiblemem_or_argmemonly", (uint32_t)(arguments | inaccessible)},
                                  {0}};
    uint32_t allowed;
    if (!accept_spelling(p, spellings, &allowed)) return false;
    *effects &= allowed;
    return true;
}

/* `use` says where groups go, and is NULL where none may stand. */
static AttrSet parse_attrs_and_groups(Parser *p, GroupUse *use) {
    Attr older = {.kind = ATTR_MEMORY, .where = here(p), .number = memory_everywhere(ACCESS_READ_WRITE)};
    p->pointee = NULL;
    for (;;) {
        if (use && at(p, TOKEN_GROUP)) {
            use->group = p->token.name.number;
            use->where = here(p);
            VEC_PUSH(&p->scratch, &p->group_uses, *use);
            advance(p);
        } else if (!(at(p, TOKEN_WORD) && accept_older_memory(p, &older.number)) && !accept_attribute(p)) {
            break;
        }
    }
    if (older.number != memory_everywhere(ACCESS_READ_WRITE)) add(p, older);
    AttrSet attrs = take_attrs(p);
    upgrade_string_attrs(p->arena, &attrs);
    return attrs;
}

/* Among a function's attributes, `align` is the alignment of its code. */
static void move_alignment(Parser *p, Global *function) {
    const Attr *align = function ? attrs_find(&function->attrs, ATTR_ALIGN) : NULL;
    if (!align) return;
    function->align = align->number;
    attrs_remove(p->arena, &function->attrs, ATTR_ALIGN);
}

void parse_function_attrs(Parser *p, AttrSet *attrs, Global *function) {
    *attrs = parse_attrs_and_groups(p, &(GroupUse){.attrs = attrs, .function = function});
    move_alignment(p, function);
}

/* group = "attributes" "#" number "=" "{" {attribute} "}", after the keyword */
void parse_attribute_group(Parser *p) {
    Name name = expect_name(p, TOKEN_GROUP, "a group's number, such as #0");
    expect(p, '=');
    expect(p, '{');
    AttrSet attrs = parse_attrs_and_groups(p, NULL), *group = intmap_get_pointer(&p->groups, name.number);
    if (!accept_token(p, '}')) expected(p, "an attribute or '}'");
    if (!group) group = NEW(&p->scratch, AttrSet);
    *group = attrs_merged(p->arena, *group, attrs);
    check_count(p, name.where, group);
    check_memory(p, name.where);
    intmap_put_pointer(&p->scratch, &p->groups, name.number, group);
}

/* As in LLVM, a group that is never defined is empty. */
void resolve_attribute_groups(Parser *p) {
    FOR_EACH (use, &p->group_uses) {
        const AttrSet *group = intmap_get_pointer(&p->groups, use->group);
        if (!group) continue;
        *use->attrs = attrs_merged(p->arena, *use->attrs, *group);
        move_alignment(p, use->function);
        check_count(p, use->where, use->attrs);
        check_memory(p, use->where);
    }
}
