/* Globals, functions and the module around them. Attributes are written in place, not in groups. */
#include "ir/printer.h"

/* With a space before it, and nothing for the default. */
static void print_keyword(Text *out, const Spelling *table, uint32_t number) {
    if (number) text_printf(out, " %s", spelling_of(table, number));
}

static void print_labelled_string(Text *out, const char *separator, const char *label, Str text) {
    if (!text.size) return;
    text_printf(out, "%s%s ", separator, label);
    print_string(out, text);
}

static void print_linking(Text *out, const Global *global) {
    const LinkDetails *details = global->link_details;
    print_keyword(out, linkage_spellings, global->linkage);
    if (global->value.kind == VALUE_VARIABLE && !global->initializer && global->linkage == LINKAGE_EXTERNAL)
        put(out, " external");
    if (details->is_dso_local) put(out, " dso_local");
    print_keyword(out, visibility_spellings, details->visibility);
    print_keyword(out, dll_storage_spellings, details->dll_storage);
}

static void print_placement(Text *out, const Global *global, const char *separator) {
    const LinkDetails *details = global->link_details;
    print_labelled_string(out, separator, "section", global->section);
    print_labelled_string(out, separator, "partition", details->partition);
    print_labelled_string(out, separator, "code_model", details->code_model);
    for (const Spelling *row = sanitizer_spellings; row->word; row++)
        if (details->sanitizers & row->number) text_printf(out, "%s%s", separator, row->word);
    if (details->comdat) {
        put(out, separator);
        print_name(out, "comdat($", details->comdat->name, false);
        put(out, ")");
    }
    if (global->align) text_printf(out, "%salign %" PRIu64, separator, global->align);
}

static void print_global(Text *out, const Global *global) {
    ThreadModel model = global->link_details->thread_model;
    bool is_variable = global->value.kind == VALUE_VARIABLE;
    print_value(out, &global->value);
    put(out, " =");
    print_linking(out, global);
    if (global->is_thread_local) put(out, " thread_local");
    if (model) text_printf(out, "(%s)", spelling_of(thread_model_spellings, model));
    print_keyword(out, significance_spellings, global->significance);
    if (is_variable) print_address_space(out, global->value.type, 0);
    if (global->is_externally_initialized) put(out, " externally_initialized");
    put(out, is_variable                         ? (global->is_constant ? " constant " : " global ")
             : global->value.kind == VALUE_ALIAS ? " alias "
                                                 : " ifunc ");
    print_type(out, global->value_type);
    if (global->initializer) {
        put(out, is_variable ? " " : ", ");
        bool is_bare = is_variable || global->initializer->kind == VALUE_EXPRESSION;
        (is_bare ? print_value : print_typed_value)(out, global->initializer);
    }
    print_placement(out, global, ", ");
    print_attachments(out, &global->metadata, ", ");
    print_attrs(out, &global->attrs);
    put(out, "\n");
}

static void print_debug_records(Text *out, const DebugRecord *record) {
    for (; record; record = record->next) {
        text_printf(out, "    #%.*s(", STR_ARG(record->kind));
        for (uint32_t i = 0; i < record->operands.count; i++) {
            put_comma(out, i);
            print_metadata(out, record->operands.items[i]);
        }
        put(out, ")\n");
    }
}

static void print_block(Text *out, const Block *block) {
    print_name(out, block->value.index ? "\n" : "", block->value.name, block->value.is_numbered);
    put(out, ":\n");
    FOR_EACH_INSTRUCTION (inst, block) {
        print_debug_records(out, inst->debug_records);
        put(out, "  ");
        print_instruction(out, inst);
        print_attachments(out, &inst->metadata, ", ");
        put(out, "\n");
    }
}

static void print_parameters(Text *out, const Function *function) {
    put(out, "(");
    for (uint32_t i = 0; i < function->arguments.count; i++) {
        const Argument *argument = function->arguments.items[i];
        put_comma(out, i);
        print_type(out, argument->value.type);
        print_attrs(out, &argument->attrs);
        if (function_is_defined(function))
            print_name(out, " %", argument->value.name, argument->value.is_numbered);
    }
    put(out, !function->global.value_type->is_variadic ? ")" : function->arguments.count ? ", ...)" : "...)");
}

static void print_labelled_constant(Text *out, const char *label, const Value *value) {
    if (!value) return;
    text_printf(out, " %s ", label);
    print_typed_value(out, value);
}

void print_function(Text *out, const Function *function) {
    const Global *global = &function->global;
    bool is_defined = function_is_defined(function);
    put(out, is_defined ? "define" : "declare");
    if (!is_defined) print_attachments(out, &global->metadata, " ");
    print_linking(out, global);
    if (function->convention.size) text_printf(out, " %.*s", STR_ARG(function->convention));
    print_attrs(out, &function->result_attrs);
    put(out, " ");
    print_type(out, function_result_type(function));
    print_name(out, " @", global->value.name, global->value.is_numbered);
    print_parameters(out, function);
    print_keyword(out, significance_spellings, global->significance);
    print_address_space(out, global->value.type, global->module->layout.program_address_space);
    print_attrs(out, &global->attrs);
    print_placement(out, global, " ");
    print_labelled_string(out, " ", "gc", function->collector);
    print_labelled_constant(out, "prefix", function->prefix);
    print_labelled_constant(out, "prologue", function->prologue);
    print_labelled_constant(out, "personality", function->personality);
    if (is_defined) {
        print_attachments(out, &global->metadata, " ");
        put(out, " {\n");
        FOR_EACH (block, &function->blocks) print_block(out, *block);
        put(out, "}");
    }
    put(out, "\n");
}

static void print_string_line(Text *out, const char *label, Str text) {
    print_labelled_string(out, "", label, text);
    if (text.size) put(out, "\n");
}

static void print_preamble(Text *out, const Module *module) {
    const ModuleDetails *details = module->details;
    print_string_line(out, "source_filename =", details->source_filename);
    print_string_line(out, "target datalayout =", module->layout.text);
    print_string_line(out, "target triple =", module->triple);
    FOR_EACH (line, &details->assembly) print_string_line(out, "module asm", *line);
    FOR_EACH (type, &details->identified_structs) {
        print_type(out, *type);
        put(out, (*type)->is_opaque ? " = type opaque" : " = type ");
        if (!(*type)->is_opaque) print_struct_body(out, *type);
        put(out, "\n");
    }
    FOR_EACH (comdat, &details->comdats) {
        print_name(out, "$", (*comdat)->name, false);
        text_printf(out, " = comdat %s\n", spelling_of(comdat_spellings, (*comdat)->selection));
    }
}

static void print_module_metadata(Text *out, const ModuleDetails *details) {
    if (details->named_metadata.count || details->numbered_metadata.count) put(out, "\n");
    FOR_EACH (named, &details->named_metadata) {
        print_metadata_name(out, named->name);
        put(out, " = !{");
        for (uint32_t i = 0; i < named->nodes.count; i++) {
            put_comma(out, i);
            print_metadata(out, named->nodes.items[i]);
        }
        put(out, "}\n");
    }
    FOR_EACH (node, &details->numbered_metadata) {
        text_printf(out, "!%u = ", (*node)->number);
        print_metadata_body(out, *node);
        put(out, "\n");
    }
}

void print_module(Text *out, const Module *module) {
    size_t start = out->size;
    print_preamble(out, module);
    FOR_EACH (global, &module->globals) {
        const Function *function = as_function(&(*global)->value);
        if (function && out->size > start) put(out, "\n");
        if (function)
            print_function(out, function);
        else
            print_global(out, *global);
    }
    print_module_metadata(out, module->details);
    FOR_EACH (entry, &module->details->summary_entries) {
        text_add(out, *entry);
        put(out, "\n");
    }
}
