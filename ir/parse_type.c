#include "ir/parser.h"

#include "ir/print.h"

/* address space = "addrspace" "(" (number | string) ")" */
uint32_t parse_address_space(Parser *p, uint32_t otherwise) {
    if (!accept_word(p, "addrspace")) return otherwise;
    expect(p, '(');
    Location where = here(p);
    uint32_t space;
    if (!at(p, TOKEN_STRING))
        space = (uint32_t)expect_number(p, MAX_ADDRESS_SPACE);
    else if (!layout_named_address_space(&p->module->layout, expect_string(p), &space))
        parse_error(p, where, "the data layout has no address space of this name");
    expect(p, ')');
    return space;
}

static _Noreturn void misplaced(Parser *p, Location where, const Type *type, const char *role) {
    parse_error(p, where, "%s cannot be %s", type_to_string(&p->scratch, type), role);
}

static const Type *parse_part_type(Parser *p) {
    Location where = here(p);
    const Type *type = parse_type(p);
    if (type->kind <= TYPE_TOKEN || type->kind == TYPE_FUNCTION)
        misplaced(p, where, type, "part of another type");
    return type;
}

/* fields = "{" [type {"," type}] "}", and ">" if it is packed */
static Type parse_fields(Parser *p, bool is_packed) {
    Type model = {.kind = TYPE_STRUCT, .is_packed = is_packed};
    expect(p, '{');
    FOR_LIST (p, '}') {
        const Type *field = parse_part_type(p);
        VEC_PUSH(p->arena, &model.members, field);
    }
    if (is_packed) expect(p, '>');
    return model;
}

static const Type *parse_struct(Parser *p, bool is_packed) {
    Type model = parse_fields(p, is_packed);
    return type_like(p->types, &model);
}

/* vector = "<" ["vscale" "x"] number "x" type ">", after the "<" */
static const Type *parse_vector(Parser *p) {
    bool is_scalable = accept_word(p, "vscale");
    if (is_scalable) expect_word(p, "x");
    Location where = here(p);
    uint64_t length = expect_number(p, MAX_VECTOR_LENGTH);
    if (!length) parse_error(p, where, "a vector needs at least one element");
    expect_word(p, "x");
    where = here(p);
    const Type *element = parse_type(p);
    if (element->kind != TYPE_INTEGER && element->kind != TYPE_POINTER && element->kind != TYPE_TARGET &&
        !type_is_float(element))
        misplaced(p, where, element, "a vector's element");
    expect(p, '>');
    return type_vector(p->types, element, length, is_scalable);
}

/* array = "[" number "x" type "]", after the "[" */
static const Type *parse_array(Parser *p) {
    uint64_t length = expect_number(p, UINT64_MAX);
    expect_word(p, "x");
    Location where = here(p);
    const Type *element = parse_part_type(p);
    if (element->kind == TYPE_X86_AMX) misplaced(p, where, element, "an array's element");
    expect(p, ']');
    return type_array(p->types, element, length);
}

/* target type = "target" "(" string {"," type} {"," number} ")", after the keyword */
static const Type *parse_target_type(Parser *p) {
    expect(p, '(');
    Type model = {.kind = TYPE_TARGET, .name = expect_string(p)};
    while (list_goes_on(p, ')')) {
        if (model.numbers.count || at(p, TOKEN_INTEGER)) {
            uint32_t number = (uint32_t)expect_number(p, UINT32_MAX);
            VEC_PUSH(&p->scratch, &model.numbers, number);
        } else {
            const Type *member = parse_result_type(p);
            VEC_PUSH(&p->scratch, &model.members, member);
        }
    }
    return type_like(p->types, &model);
}

static TypeName *find_type_name(Parser *p, Name name) {
    TypeName *entry = symbols_get(&p->type_names, name);
    if (entry) return entry;
    if (!name.text.size) parse_error(p, name.where, "a type's name may not be empty");
    entry = NEW(&p->scratch, TypeName);
    entry->type = entry->awaited = type_identified(p->types, name.text, name.is_numbered);
    entry->where = name.where;
    symbols_put(&p->scratch, &p->type_names, name, entry);
    VEC_PUSH(&p->scratch, &p->forward_types, entry);
    return entry;
}

bool at_type(const Parser *p) {
    if (!at(p, TOKEN_WORD))
        return at(p, TOKEN_INTEGER_TYPE) || at(p, TOKEN_LOCAL) || at(p, '<') || at(p, '[') || at(p, '{');
    return at_word(p, "ptr") || at_word(p, "target") || at_word(p, "x86_mmx") ||
           spelling_find(plain_type_spellings, p->token.name.text);
}

static const Type *parse_base_type(Parser *p) {
    Name name = p->token.name;
    if (accept_token(p, TOKEN_INTEGER_TYPE)) {
        if (!name.number || name.number > MAX_INTEGER_WIDTH)
            parse_error(p, name.where, "an integer's width must be from 1 to %d", MAX_INTEGER_WIDTH);
        return type_integer(p->types, name.number);
    }
    if (accept_word(p, "ptr")) {
        const Type *pointer = type_pointer(p->types, parse_address_space(p, 0));
        if (at(p, '*')) parse_error(p, here(p), "there is no 'ptr*': write 'ptr'");
        return pointer;
    }
    if (accept_token(p, TOKEN_LOCAL)) return find_type_name(p, name)->type;
    if (accept_token(p, '[')) return parse_array(p);
    if (accept_token(p, '<')) return at(p, '{') ? parse_struct(p, true) : parse_vector(p);
    if (at(p, '{')) return parse_struct(p, false);
    if (accept_word(p, "target")) return parse_target_type(p);
    if (accept_word(p, "x86_mmx")) return type_vector(p->types, type_integer(p->types, 64), 1, false);
    return type_plain(p->types, (TypeKind)expect_spelling(p, plain_type_spellings, "a type"));
}

const Type *make_function_type(Parser *p, Location where, const Type *model) {
    TypeKind result = model->element->kind;
    if (result == TYPE_FUNCTION || result == TYPE_LABEL || result == TYPE_METADATA)
        misplaced(p, where, model->element, "a function's result");
    FOR_EACH (parameter, &model->members)
        if ((*parameter)->kind == TYPE_FUNCTION || (*parameter)->kind == TYPE_LABEL)
            misplaced(p, where, *parameter, "a function's parameter");
    return type_like(p->types, model);
}

/* parameters = "(" [type {"," type}] [[","] "..."] ")" */
static const Type *parse_parameter_types(Parser *p, Location where, const Type *result) {
    Type model = {.kind = TYPE_FUNCTION, .element = result};
    expect(p, '(');
    FOR_LIST (p, ')') {
        if (model.is_variadic) expected(p, "nothing after '...'");
        model.is_variadic = accept_token(p, TOKEN_ELLIPSIS);
        if (model.is_variadic) continue;
        const Type *parameter = parse_type(p);
        VEC_PUSH(&p->scratch, &model.members, parameter);
    }
    return make_function_type(p, where, &model);
}

/* suffixes = {[address space] "*" | parameters} */
static const Type *parse_suffixes(Parser *p, Location where, const Type *type) {
    const Type *pointee = NULL;
    while (at(p, '(') || at(p, '*') || at_word(p, "addrspace")) {
        pointee = at(p, '(') ? NULL : type;
        if (at(p, '(')) {
            type = parse_parameter_types(p, where, type);
            continue;
        }
        if (type->kind <= TYPE_TOKEN) misplaced(p, where, type, "pointed to");
        type = type_pointer(p->types, parse_address_space(p, 0));
        expect(p, '*');
    }
    p->pointee = pointee;
    return type;
}

const Type *parse_result_type(Parser *p) {
    Location where = here(p);
    nest(p);
    const Type *type = parse_suffixes(p, where, parse_base_type(p));
    p->nesting--;
    return type;
}

const Type *parse_type(Parser *p) {
    Location where = here(p);
    const Type *type = parse_result_type(p);
    if (type->kind == TYPE_VOID) parse_error(p, where, "only a function's result may be void");
    return type;
}

/* Takes from `*allowance` what it costs to write the type out. False if that runs out. */
static bool is_written_within(const Type *type, uint32_t *allowance) {
    enum { NAME_BYTES_PER_PART = 16 };
    size_t cost = 1 + type->numbers.count + type->name.size / NAME_BYTES_PER_PART;
    if (*allowance < cost) return false;
    *allowance -= (uint32_t)cost;
    if (type->kind == TYPE_STRUCT && type->name.size) return true;
    FOR_EACH (member, &type->members)
        if (!is_written_within(*member, allowance)) return false;
    return !type->element || is_written_within(type->element, allowance);
}

static void define_alias(Parser *p, Name name, const Type *type) {
    if (symbols_get(&p->type_names, name))
        parse_error(p, name.where, "only a struct type may be used before its definition");
    if (!is_written_within(type, &(uint32_t){MAX_ALIASED_TYPE_PARTS}))
        parse_error(p, name.where, "a named type that is no struct is past the limit of %d parts",
                    MAX_ALIASED_TYPE_PARTS);
    TypeName *entry = NEW(&p->scratch, TypeName);
    entry->type = type;
    symbols_put(&p->scratch, &p->type_names, name, entry);
}

/* type definition = local "=" "type" ("opaque" | type) */
void parse_type_definition(Parser *p) {
    Name name = expect_name(p, TOKEN_LOCAL, "a type's name");
    expect(p, '=');
    if (!accept_word(p, "type")) expected(p, "'type' (an instruction must stand in a function)");
    const TypeName *old = symbols_get(&p->type_names, name);
    if (old && !old->awaited) parse_error(p, name.where, "type %%%.*s is defined twice", STR_ARG(name.text));
    bool is_opaque = accept_word(p, "opaque"), has_angle = !is_opaque && accept_token(p, '<');
    if (!is_opaque && !at(p, '{')) {
        define_alias(p, name, has_angle ? parse_vector(p) : parse_type(p));
        return;
    }
    TypeName *entry = find_type_name(p, name);
    if (!is_opaque) {
        Type body = parse_fields(p, has_angle);
        entry->awaited->members = body.members;
        entry->awaited->is_packed = body.is_packed;
        entry->awaited->is_opaque = false;
    }
    entry->awaited = NULL;
    entry->where = name.where;
    VEC_PUSH(p->arena, &p->module->details->identified_structs, entry->type);
}

void resolve_types(Parser *p) {
    const Type *faulty = type_table_settle(p->types, &p->module->layout);
    Location where = location_at(0);
    FOR_EACH (entry, &p->forward_types) {
        if ((*entry)->awaited)
            parse_error(p, (*entry)->where, "type %s is never defined",
                        type_to_string(&p->scratch, (*entry)->type));
        if ((*entry)->type == faulty) where = (*entry)->where;
    }
    if (faulty)
        parse_error(p, where, "a type holds itself, or is nested past the limit of %d levels", MAX_NESTING);
}
