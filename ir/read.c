/* The top level of a module, and the order in which what it refers to is resolved. */
#include "ir/read.h"

#include "ir/parser.h"
#include "ir/verify.h"

enum { USUAL_BYTES_PER_NODE = 128 };

static Str parse_assigned_string(Parser *p) {
    expect(p, '=');
    return expect_string(p);
}

/* preamble = {"source_filename" "=" string | "target" ("triple" | "datalayout") "=" string} */
static void parse_preamble(Parser *p, Str triple) {
    Module *module = p->module;
    Str layout = {0}, fault;
    Location where = here(p);
    for (;;) {
        if (accept_word(p, "source_filename")) {
            module->details->source_filename = parse_assigned_string(p);
        } else if (!accept_word(p, "target")) {
            break;
        } else if (accept_word(p, "triple")) {
            module->triple = parse_assigned_string(p);
        } else {
            where = here(p);
            if (!accept_word(p, "datalayout")) expected(p, "'triple' or 'datalayout'");
            layout = parse_assigned_string(p);
        }
    }
    if (triple.size) module->triple = str_copy(p->arena, triple);
    const char *problem = layout_parse(p->arena, layout.size ? layout : layout_of_triple(module->triple),
                                       &module->layout, &fault);
    if (problem) parse_error(p, where, "in the data layout, at '%.*s': %s", STR_ARG(fault), problem);
}

static void parse_keyword_entity(Parser *p) {
    ModuleDetails *details = p->module->details;
    if (at_word(p, "define") || at_word(p, "declare")) {
        parse_function(p);
    } else if (accept_word(p, "attributes")) {
        parse_attribute_group(p);
    } else if (accept_word(p, "module")) {
        expect_word(p, "asm");
        Str line = expect_string(p);
        VEC_PUSH(p->arena, &details->assembly, line);
    } else if (accept_word(p, "source_filename")) {
        details->source_filename = parse_assigned_string(p);
    } else if (at_word(p, "uselistorder") || at_word(p, "uselistorder_bb")) {
        parse_use_list_order(p);
    } else if (at_word(p, "target")) {
        parse_error(p, here(p), "the target's triple and data layout must come before everything else");
    } else {
        expected(p, "a definition or a declaration");
    }
}

static void parse_entity(Parser *p) {
    switch (p->token.kind) {
    case TOKEN_LOCAL: parse_type_definition(p); break;
    case TOKEN_GLOBAL: parse_global(p); break;
    case TOKEN_COMDAT: parse_comdat(p); break;
    case TOKEN_METADATA_NAME: parse_named_metadata(p); break;
    case '!': parse_numbered_metadata(p); break;
    case '^': {
        Str entry = take_summary_entry(p);
        VEC_PUSH(p->arena, &p->module->details->summary_entries, entry);
        break;
    }
    default: parse_keyword_entity(p);
    }
}

static bool parse_module(Parser *p, Str triple) {
    if (setjmp(p->on_error)) return false;
    index_opcodes(p);
    index_attributes(p);
    advance(p);
    parse_preamble(p, triple);
    while (!at(p, TOKEN_END)) parse_entity(p);
    resolve_types(p);
    resolve_globals(p);
    resolve_metadata(p);
    resolve_block_addresses(p);
    resolve_attribute_groups(p);
    resolve_alignments(p);
    upgrade_intrinsics(p);
    return true;
}

Module *module_read_for_triple(Arena *arena, const Source *source, Str triple, Diag *diag) {
    Module *module = module_new(arena, source);
    Parser parser = {.arena = arena,
                     .memory_limit =
                         arena->reserved + MEMORY_ALLOWANCE + MEMORY_PER_SOURCE_BYTE * source->text.size,
                     .source = source,
                     .diag = diag,
                     .cursor = source->text.data,
                     .metadata.expected = source->text.size / USUAL_BYTES_PER_NODE,
                     .module = module,
                     .types = module_types(module)};
    bool is_parsed = parse_module(&parser, triple);
    arena_free(&parser.scratch);
    arena_free(&parser.body_arena);
    return is_parsed && module_verify(module, diag) ? module : NULL;
}

Module *module_read(Arena *arena, const Source *source, Diag *diag) {
    return module_read_for_triple(arena, source, STR(""), diag);
}
