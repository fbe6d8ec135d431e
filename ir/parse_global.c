/* Variables, aliases, ifuncs, comdats and the headers of functions. */
#include "ir/parser.h"
#include "ir/print.h"

Value *use_global(Parser *p, Name name, const Type *type, bool is_callee) {
    Value *value = symbols_get(&p->module->details->globals, name);
    if (!value) {
        ForwardGlobal *forward = symbols_get(&p->forward_globals, name);
        if (!forward) {
            forward = NEW(p->arena, ForwardGlobal);
            forward->function.global.value =
                (Value){.kind = VALUE_FUNCTION, .where = name.where, .type = type};
            value_set_name(&forward->function.global.value, name);
            symbols_put(&p->scratch, &p->forward_globals, name, forward);
            VEC_PUSH(&p->scratch, &p->forward_global_order, forward);
        }
        forward->must_be_defined |= !is_callee || !is_intrinsic_name(name.text);
        value = &forward->function.global.value;
    }
    if (type->kind != TYPE_POINTER)
        parse_error(p, name.where, "%s is a pointer, but %s is expected", value_to_string(&p->scratch, value),
                    type_to_string(&p->scratch, type));
    if (value->type != type)
        require_type(p, name.where, value_to_string(&p->scratch, value), value->type, type);
    return value;
}

/* Gives `header` its place in the module, which is where earlier uses point. */
static Global *define_global(Parser *p, Name name, const Global *header) {
    name = take_number(p, name, &p->next_global_number);
    Global *global = symbols_get(&p->module->details->globals, name);
    if (global)
        parse_error(p, name.where, "%s is defined twice", value_to_string(&p->scratch, &global->value));
    global = symbols_get(&p->forward_globals, name);
    if (global && global->value.type != header->value.type)
        require_type(p, global->value.where, value_to_string(&p->scratch, &global->value), header->value.type,
                     global->value.type);
    if (!global)
        global = arena_alloc(p->arena, 1,
                             header->value.kind == VALUE_FUNCTION ? sizeof(Function) : sizeof(Global));
    *global = *header;
    global->value.where = name.where;
    value_set_name(&global->value, name);
    module_add(p->module, global);
    return global;
}

static uint32_t optional_spelling(Parser *p, const Spelling *table) {
    uint32_t number = 0;
    accept_spelling(p, table, &number);
    return number;
}

/* linking = [linkage] ["dso_local" | "dso_preemptable"] [visibility] [dll storage] */
static Global parse_linking(Parser *p) {
    LinkDetails *details = NEW(p->arena, LinkDetails);
    Global header = {.linkage = (Linkage)optional_spelling(p, linkage_spellings), .link_details = details};
    details->is_dso_local = !accept_word(p, "dso_preemptable") && accept_word(p, "dso_local");
    details->visibility = (Visibility)optional_spelling(p, visibility_spellings);
    details->dll_storage = (DllStorage)optional_spelling(p, dll_storage_spellings);
    return header;
}

static Comdat *find_comdat(Parser *p, Str name, Location where) {
    Comdat *comdat = strmap_get(&p->comdats, name);
    if (comdat) return comdat;
    comdat = NEW(p->arena, Comdat);
    *comdat = (Comdat){.name = name, .where = where};
    strmap_put(&p->scratch, &p->comdats, name, comdat);
    VEC_PUSH(p->arena, &p->module->details->comdats, comdat);
    return comdat;
}

/* comdat = comdat name "=" "comdat" selection */
void parse_comdat(Parser *p) {
    Name name = expect_name(p, TOKEN_COMDAT, "a comdat's name");
    Comdat *comdat = find_comdat(p, name.text, name.where);
    if (comdat->selection) parse_error(p, name.where, "$%.*s is defined twice", STR_ARG(name.text));
    expect(p, '=');
    expect_word(p, "comdat");
    comdat->selection = (ComdatSelection)expect_spelling(p, comdat_spellings, "a selection, such as 'any'");
}

/* placement = "section" string | "partition" string | "align" number | "comdat" ["(" comdat name ")"] */
static bool accept_placement(Parser *p, Global *global) {
    Name name = {.text = global->value.name, .where = here(p)};
    if (accept_word(p, "section")) {
        global->section = expect_string(p);
    } else if (accept_word(p, "partition")) {
        global->link_details->partition = expect_string(p);
    } else if (accept_word(p, "align")) {
        global->align = expect_alignment(p);
    } else if (accept_word(p, "comdat")) {
        if (accept_token(p, '(')) {
            name = expect_name(p, TOKEN_COMDAT, "a comdat's name");
            expect(p, ')');
        }
        global->link_details->comdat = find_comdat(p, name.text, name.where);
    } else {
        return false;
    }
    return true;
}

static void parse_properties(Parser *p, Global *global) {
    while (accept_token(p, ',')) {
        uint32_t sanitizer;
        if (at(p, TOKEN_METADATA_NAME))
            parse_attachment(p, &global->metadata);
        else if (accept_word(p, "code_model"))
            global->link_details->code_model = expect_string(p);
        else if (accept_spelling(p, sanitizer_spellings, &sanitizer))
            global->link_details->sanitizers |= sanitizer;
        else if (!accept_placement(p, global))
            expected(p, "a property, such as 'align' or 'section'");
    }
}

/* variable = [address space] ["externally_initialized"] ("global" | "constant") type [constant] properties
 * attributes */
static void parse_variable(Parser *p, Name name, Global *header, bool is_declaration) {
    header->value =
        (Value){.kind = VALUE_VARIABLE, .type = type_pointer(p->types, parse_address_space(p, 0))};
    header->is_externally_initialized = accept_word(p, "externally_initialized");
    header->is_constant = accept_word(p, "constant");
    if (!header->is_constant && !accept_word(p, "global")) expected(p, "'global' or 'constant'");
    header->value_type = parse_type(p);
    Global *global = define_global(p, name, header);
    if (!is_declaration) global->initializer = parse_constant(p, global->value_type);
    parse_properties(p, global);
    parse_function_attrs(p, &global->attrs, NULL);
}

/* indirect symbol = ("alias" | "ifunc") type "," (typed constant | expression) properties */
static void parse_indirect_symbol(Parser *p, Name name, Global *header) {
    header->value.kind = at_word(p, "alias") ? VALUE_ALIAS : VALUE_IFUNC;
    advance(p);
    header->value_type = parse_type(p);
    expect(p, ',');
    Location where = here(p);
    header->initializer = at_type(p) ? parse_typed_constant(p) : parse_expression(p);
    header->value.type = header->initializer->type;
    if (header->value.type->kind != TYPE_POINTER) parse_error(p, where, "expected a pointer");
    parse_properties(p, define_global(p, name, header));
}

/* global = name "=" linking ["thread_local" ["(" model ")"]] [significance] (variable | indirect symbol) */
void parse_global(Parser *p) {
    Name name = expect_name(p, TOKEN_GLOBAL, "a global's name");
    expect(p, '=');
    bool is_declaration = at_word(p, "external") || at_word(p, "extern_weak");
    Global header = parse_linking(p);
    header.is_thread_local = accept_word(p, "thread_local");
    if (header.is_thread_local && accept_token(p, '(')) {
        header.link_details->thread_model =
            (ThreadModel)expect_spelling(p, thread_model_spellings, "a model, such as 'localexec'");
        expect(p, ')');
    }
    header.significance = (AddressSignificance)optional_spelling(p, significance_spellings);
    if (at_word(p, "alias") || at_word(p, "ifunc"))
        parse_indirect_symbol(p, name, &header);
    else
        parse_variable(p, name, &header, is_declaration);
}

/* parameters = "(" [type attributes [local] {"," type attributes [local]}] [[","] "..."] ")" */
static void parse_parameters(Parser *p, Function *header, Type *model) {
    expect(p, '(');
    FOR_LIST (p, ')') {
        if (model->is_variadic) expected(p, "nothing after '...'");
        model->is_variadic = accept_token(p, TOKEN_ELLIPSIS);
        if (model->is_variadic) continue;
        Argument *argument = NEW(p->arena, Argument);
        Name unnamed = {.where = here(p)};
        argument->value =
            (Value){.kind = VALUE_ARGUMENT, .type = parse_type(p), .index = header->value_count++};
        argument->attrs = parse_value_attrs(p);
        define_argument(p, argument, at(p, TOKEN_LOCAL) ? p->token.name : unnamed);
        accept_token(p, TOKEN_LOCAL);
        VEC_PUSH(p->arena, &header->arguments, argument);
        VEC_PUSH(&p->body_arena, &model->members, argument->value.type);
    }
}

/* tail = attributes {placement} ["gc" string] ["prefix" constant] ["prologue" constant] ["personality"
 * constant] */
static void parse_header_tail(Parser *p, Function *function) {
    parse_function_attrs(p, &function->global.attrs, &function->global);
    while (accept_placement(p, &function->global)) continue;
    if (accept_word(p, "gc")) function->collector = expect_string(p);
    if (accept_word(p, "prefix")) function->prefix = parse_typed_constant(p);
    if (accept_word(p, "prologue")) function->prologue = parse_typed_constant(p);
    if (accept_word(p, "personality")) function->personality = parse_typed_constant(p);
}

/* function = "declare" {attachment} header | "define" header {attachment} body
 * header = linking convention attributes type name parameters [significance] [address space] tail */
void parse_function(Parser *p) {
    bool has_body = at_word(p, "define");
    advance(p);
    Attachments metadata = {0};
    while (!has_body && at(p, TOKEN_METADATA_NAME)) parse_attachment(p, &metadata);
    Function header = {.global = parse_linking(p)};
    header.global.metadata = metadata;
    header.convention = parse_convention(p);
    p->pointee = NULL;
    header.result_attrs = parse_value_attrs(p);
    Location where = here(p);
    Type model = {.kind = TYPE_FUNCTION, .element = parse_result_type(p)};
    Name name = expect_name(p, TOKEN_GLOBAL, "a function's name");
    parse_parameters(p, &header, &model);
    header.global.value_type = make_function_type(p, where, &model);
    header.global.significance = (AddressSignificance)optional_spelling(p, significance_spellings);
    uint32_t space = parse_address_space(p, p->module->layout.program_address_space);
    header.global.value = (Value){.kind = VALUE_FUNCTION, .type = type_pointer(p->types, space)};

    Function *function = (Function *)define_global(p, name, &header.global);
    header.global = function->global;
    header.intrinsic = function->intrinsic;
    *function = header;
    parse_header_tail(p, function);
    if (has_body) {
        while (at(p, TOKEN_METADATA_NAME)) parse_attachment(p, &function->global.metadata);
        p->body.function = function;
        parse_body(p);
    }
    p->body = (Body){0};
    arena_reset(&p->body_arena);
}

void resolve_globals(Parser *p) {
    FOR_EACH (forward, &p->forward_global_order) {
        const Global *global = &(*forward)->function.global;
        if (!global->module && (*forward)->must_be_defined)
            parse_error(p, global->value.where, "%s is never declared or defined",
                        value_to_string(&p->scratch, &global->value));
    }
    FOR_EACH (comdat, &p->module->details->comdats)
        if (!(*comdat)->selection)
            parse_error(p, (*comdat)->where, "$%.*s is never defined", STR_ARG((*comdat)->name));
}
