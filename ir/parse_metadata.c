/* Metadata and debug records. The fields of debug information are kept as they are spelled, so that every
 * release's are read. */
#include "ir/parser.h"

static Metadata *parse_metadata(Parser *p, bool may_be_local);

static Metadata *new_node(Parser *p, MetadataKind kind) {
    Metadata *node = NEW(p->arena, Metadata);
    node->kind = kind;
    node->where = here(p);
    return node;
}

/* Until its definition, a numbered node has a kind that no definition gives. */
static bool is_awaited(const Metadata *node) { return node->kind == METADATA_LITERAL; }

static Metadata *parse_node_number(Parser *p, Location where) {
    uint32_t number = (uint32_t)expect_number(p, UINT32_MAX);
    Name name = {.is_numbered = true, .number = number};
    Metadata *node = symbols_get(&p->metadata, name);
    if (node) return node;
    node = NEW(p->arena, Metadata);
    *node = (Metadata){.kind = METADATA_LITERAL, .is_numbered = true, .number = number, .where = where};
    symbols_put(&p->scratch, &p->metadata, name, node);
    VEC_PUSH(&p->scratch, &p->forward_metadata, node);
    return node;
}

static Metadata *pop_fields(Parser *p, Metadata *node, uint32_t base) {
    uint32_t count = node->fields.count = node->fields.capacity = p->fields.count - base;
    if (count)
        node->fields.items = arena_copy(p->arena, p->fields.items + base, count, sizeof(MetadataField));
    p->fields.count = base;
    return node;
}

/* tuple = "{" [element {"," element}] "}"; element = "null" | metadata */
static Metadata *parse_tuple(Parser *p, Metadata *node) {
    node->kind = METADATA_TUPLE;
    uint32_t base = p->fields.count;
    expect(p, '{');
    FOR_LIST (p, '}') {
        MetadataField field = {.node = accept_word(p, "null") ? NULL : parse_metadata(p, false)};
        VEC_PUSH(&p->scratch, &p->fields, field);
    }
    return pop_fields(p, node, base);
}

/* literal = (word | integer | string) {"|" (word | integer)} */
static Metadata *parse_literal(Parser *p) {
    Metadata *node = new_node(p, METADATA_LITERAL);
    const char *start = p->source->text.data + here(p).after_offset - 1;
    do {
        if (!at(p, TOKEN_WORD) && !at(p, TOKEN_INTEGER) && !at(p, TOKEN_STRING))
            expected(p, "a field's value");
        advance(p);
    } while (accept_token(p, '|'));
    node->text = (Str){start, (size_t)(p->previous_end - start)};
    if (str_equal(node->text, STR("DW_CC_LLVM_OpenCLKernel"))) node->text = STR("DW_CC_LLVM_DeviceKernel");
    return node;
}

static Metadata *parse_field(Parser *p, Str label, bool may_be_local) {
    if (accept_word(p, "null")) return NULL;
    if (at(p, '{') && str_equal(label, STR("operands"))) {
        Metadata *operands = new_node(p, METADATA_TUPLE);
        operands->is_bare = true;
        return parse_tuple(p, operands);
    }
    return at(p, '!') || at(p, TOKEN_METADATA_NAME) || at_type(p) ? parse_metadata(p, may_be_local)
                                                                  : parse_literal(p);
}

/* specialized = metadata name "(" [[label] field {"," [label] field}] ")" */
static Metadata *parse_specialized(Parser *p, Metadata *node, bool may_be_local) {
    node->kind = METADATA_SPECIALIZED;
    node->text = p->token.name.text;
    if (!str_starts_with(node->text, STR("DI")) && !str_equal(node->text, STR("GenericDINode")))
        expected(p, "a metadata node");
    bool is_argument_list = str_equal(node->text, STR("DIArgList"));
    bool has_labels = !is_argument_list && !str_equal(node->text, STR("DIExpression"));
    advance(p);
    uint32_t base = p->fields.count;
    expect(p, '(');
    FOR_LIST (p, ')') {
        MetadataField field = {0};
        if (has_labels) field.label = expect_name(p, TOKEN_LABEL, "a field's name").text;
        field.node = parse_field(p, field.label, may_be_local && is_argument_list);
        VEC_PUSH(&p->scratch, &p->fields, field);
    }
    return pop_fields(p, node, base);
}

/* What follows a "!": a number, a tuple or a string. */
static Metadata *parse_exclaimed(Parser *p, Location where) {
    if (at(p, TOKEN_INTEGER)) return parse_node_number(p, where);
    Metadata *node = new_node(p, METADATA_STRING);
    node->where = where;
    if (!at(p, TOKEN_STRING)) return parse_tuple(p, node);
    node->text = expect_string(p);
    return node;
}

static Metadata *parse_metadata(Parser *p, bool may_be_local) {
    Location where = here(p);
    Metadata *node;
    nest(p);
    if (accept_token(p, '!')) {
        node = parse_exclaimed(p, where);
    } else if (at(p, TOKEN_METADATA_NAME)) {
        node = parse_specialized(p, new_node(p, METADATA_SPECIALIZED), may_be_local);
    } else {
        if (!at_type(p)) expected(p, "metadata");
        node = new_node(p, METADATA_VALUE);
        node->value = may_be_local ? parse_typed_value(p) : parse_typed_constant(p);
    }
    p->nesting--;
    return node;
}

Metadata *parse_metadata_operand(Parser *p) { return parse_metadata(p, true); }

static Metadata *parse_node(Parser *p) {
    Metadata *node = parse_metadata(p, false);
    if (node->kind == METADATA_STRING || node->kind == METADATA_VALUE)
        parse_error(p, node->where, "expected a metadata node, such as !0 or !{}");
    return node;
}

/* attachment = metadata name node */
void parse_attachment(Parser *p, Attachments *attachments) {
    Attachment attachment = {
        .kind = expect_name(p, TOKEN_METADATA_NAME, "an attachment, such as !range !0").text};
    attachment.node = parse_node(p);
    VEC_PUSH(p->arena, attachments, attachment);
}

/* record = "#" kind "(" metadata {"," metadata} ")" */
DebugRecord *parse_debug_record(Parser *p) {
    static const Spelling operand_counts[] = {{"dbg_value", 4},  {"dbg_declare", 4}, {"dbg_declare_value", 4},
                                              {"dbg_assign", 7}, {"dbg_label", 2},   {0}};
    Name name = p->token.name;
    const Spelling *count = spelling_find(operand_counts, name.text);
    if (!count) expected(p, "a debug record, such as #dbg_value");
    DebugRecord *record = NEW(p->arena, DebugRecord);
    record->kind = name.text;
    advance(p);
    expect(p, '(');
    FOR_LIST (p, ')') {
        Metadata *operand = parse_metadata_operand(p);
        VEC_PUSH(p->arena, &record->operands, operand);
    }
    if (record->operands.count != count->number)
        parse_error(p, name.where, "#%s takes %u operands", count->word, count->number);
    return record;
}

/* numbered metadata = "!" number "=" ["distinct"] ("!" tuple | specialized) */
void parse_numbered_metadata(Parser *p) {
    Location where = here(p);
    expect(p, '!');
    Metadata *node = parse_node_number(p, where);
    if (!is_awaited(node)) parse_error(p, where, "!%u is defined twice", node->number);
    node->where = where;
    expect(p, '=');
    node->is_distinct = accept_word(p, "distinct");
    if (at(p, TOKEN_METADATA_NAME)) {
        parse_specialized(p, node, false);
    } else {
        expect(p, '!');
        parse_tuple(p, node);
    }
    VEC_PUSH(p->arena, &p->module->details->numbered_metadata, node);
}

/* named metadata = metadata name "=" "!" "{" [node {"," node}] "}". A name may come again, and adds more. */
void parse_named_metadata(Parser *p) {
    NamedMetadata named = {.name = expect_name(p, TOKEN_METADATA_NAME, "a name").text};
    expect(p, '=');
    expect(p, '!');
    expect(p, '{');
    FOR_LIST (p, '}') {
        Metadata *node = parse_node(p);
        VEC_PUSH(p->arena, &named.nodes, node);
    }
    VEC_PUSH(p->arena, &p->module->details->named_metadata, named);
}

/* flag = !{i32 behavior, !"name", value} */
static bool turns_on_interposition(const Metadata *flag) {
    if (flag->fields.count != 3) return false;
    const Metadata *name = flag->fields.items[1].node, *setting = flag->fields.items[2].node;
    return name && setting && str_equal(name->text, STR("SemanticInterposition")) && setting->value &&
           setting->value->kind == VALUE_INTEGER && !bits_is_zero(as_constant(setting->value)->bits);
}

void resolve_metadata(Parser *p) {
    FOR_EACH (node, &p->forward_metadata)
        if (is_awaited(*node)) parse_error(p, (*node)->where, "!%u is never defined", (*node)->number);
    ModuleDetails *details = p->module->details;
    FOR_EACH (named, &details->named_metadata) {
        if (!str_equal(named->name, STR("llvm.module.flags"))) continue;
        FOR_EACH (flag, &named->nodes) details->has_semantic_interposition |= turns_on_interposition(*flag);
    }
}
