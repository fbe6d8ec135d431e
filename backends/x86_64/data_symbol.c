/* Symbols' names and bindings, the sections that hold them, and the frame around a function. */
#include "backends/x86_64/data_parts.h"

#include <ctype.h>
#include <stdlib.h>

enum { FUNCTION_ALIGN = 16 };

Str data_mangled_name(Arena *arena, const Global *global) {
    Str name = global->value.name;
    if (str_starts_with(name, STR("\1"))) return str_after(name, 1);
    Text text = {.arena = arena};
    if (global->linkage == LINKAGE_PRIVATE) text_add(&text, STR(".L"));
    if (global->value.is_numbered)
        text_printf(&text, "__unnamed_%llu", strtoull(str_copy(arena, name).data, NULL, 10) + 1);
    else
        text_add(&text, name);
    return text_str(&text);
}

/* A leading $ would make an operand an immediate. */
static bool is_bare_name(Str name) {
    if (!name.size || isdigit((unsigned char)name.data[0]) || name.data[0] == '$') return false;
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        if (!isalnum((unsigned char)c) && c != '_' && c != '.' && c != '$') return false;
    }
    return true;
}

/* GNU as reads no other escapes in a name. */
static const char *quoted_if_need_be(Arena *arena, Str name) {
    if (is_bare_name(name)) return str_copy(arena, name).data;
    Text text = {.arena = arena};
    text_add_char(&text, '"');
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == '"' || name.data[i] == '\\') text_add_char(&text, '\\');
        text_add_char(&text, name.data[i]);
    }
    text_add_char(&text, '"');
    return text_str(&text).data;
}

const char *x86_symbol(Arena *arena, const Global *global) {
    return quoted_if_need_be(arena, data_mangled_name(arena, global));
}

const char *x86_block_address_label(Arena *arena, const Block *block) {
    return arena_printf(arena, ".Lblock$%u$%u", block->function->global.value.index, block->value.index);
}

bool data_is_defined_here(const Global *global) {
    const Function *function = as_function(&global->value);
    return global->linkage != LINKAGE_AVAILABLE_EXTERNALLY &&
           (function ? function_is_defined(function) : global->initializer != NULL);
}

bool x86_is_local(const Global *global, RelocationModel relocation) {
    /* The one may be null, and the other is known only to the loader. */
    if (global->linkage == LINKAGE_EXTERN_WEAK || global->value.kind == VALUE_IFUNC) return false;
    const LinkDetails *details = global->link_details;
    if (global_is_local(global) || details->visibility == VISIBILITY_HIDDEN) return true;
    /* The linker refuses a direct reference to what a library exports, whatever the module promises. */
    if (relocation == RELOCATION_PIC) return false;
    bool is_promised = details->is_dso_local || details->visibility == VISIBILITY_PROTECTED;
    return is_promised && (relocation == RELOCATION_STATIC || data_is_defined_here(global));
}

void data_emit_string(Text *out, Str bytes) {
    text_add_char(out, '"');
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char c = (unsigned char)bytes.data[i];
        if (c == '"' || c == '\\')
            text_printf(out, "\\%c", c);
        else if (c == '\n')
            text_add(out, STR("\\n"));
        else if (c >= ' ' && c <= '~')
            text_add_char(out, (char)c);
        else
            text_printf(out, "\\%03o", c);
    }
    text_add_char(out, '"');
}

DataSection data_section_for(Arena *arena, const Global *global, const char *usual, uint32_t flags) {
    DataSection section = {.name = str_of(usual), .flags = flags, .comdat = global->link_details->comdat};
    if (section.comdat)
        section.name =
            str_of(arena_printf(arena, "%s.%.*s", usual, STR_ARG(data_mangled_name(arena, global))));
    return section;
}

void data_enter_section(Text *out, const DataSection *section) {
    static const struct {
        SectionFlag flag;
        char letter;
    } letters[] = {{SECTION_WRITABLE, 'w'},
                   {SECTION_CODE, 'x'},
                   {SECTION_THREAD_LOCAL, 'T'},
                   {SECTION_STRINGS, 'M'},
                   {SECTION_STRINGS, 'S'}};
    bool is_plain = !section->comdat && !section->unique;
    if (is_plain && (str_equal(section->name, STR(".text")) || str_equal(section->name, STR(".data")) ||
                     str_equal(section->name, STR(".bss")))) {
        text_printf(out, "\t%.*s\n", STR_ARG(section->name));
        return;
    }
    text_printf(out, "\t.section\t%s,\"a", quoted_if_need_be(out->arena, section->name));
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (section->flags & letters[i].flag) text_add_char(out, letters[i].letter);
    const char *usual_type = section->flags & SECTION_ZEROED ? "nobits" : "progbits";
    text_printf(out, "%s\",@%s", section->comdat ? "G" : "", section->type ? section->type : usual_type);
    if (section->flags & SECTION_STRINGS) text_printf(out, ",%u", section->entry_size);
    if (section->comdat)
        text_printf(out, ",%s%s", quoted_if_need_be(out->arena, section->comdat->name),
                    section->comdat->selection == COMDAT_ANY ? ",comdat" : "");
    if (section->unique) text_printf(out, ",unique,%u", section->unique);
    text_add_char(out, '\n');
}

void data_emit_visibility(Text *out, const Global *global) {
    Visibility visibility = global->link_details->visibility;
    if (visibility != VISIBILITY_DEFAULT)
        text_printf(out, "\t.%s\t%s\n", visibility == VISIBILITY_HIDDEN ? "hidden" : "protected",
                    x86_symbol(out->arena, global));
}

void data_declare(Text *out, const Global *global, const char *type) {
    const char *symbol = x86_symbol(out->arena, global);
    if (!global_is_local(global))
        text_printf(out, "\t.%s\t%s\n", global->linkage == LINKAGE_EXTERNAL ? "globl" : "weak", symbol);
    data_emit_visibility(out, global);
    text_printf(out, "\t.type\t%s,@%s\n", symbol, type);
}

void data_emit_alignment(Text *out, uint64_t align) {
    if (align > 1) text_printf(out, "\t.p2align\t%d\n", __builtin_ctzll(align));
}

void x86_begin_function(Text *out, const Function *function) {
    const Global *global = &function->global;
    DataSection section = data_section_for(out->arena, global, ".text", SECTION_CODE);
    if (global->section.size) section.name = global->section;
    text_add_char(out, '\n');
    data_enter_section(out, &section);
    data_declare(out, global, "function");
    bool is_small = attrs_have(&global->attrs, ATTR_OPTSIZE) || attrs_have(&global->attrs, ATTR_MINSIZE);
    data_emit_alignment(out, is_small || global->align > FUNCTION_ALIGN ? global->align : FUNCTION_ALIGN);
    text_printf(out, "%s:\n", x86_symbol(out->arena, global));
}

void x86_end_function(Text *out, const Function *function) {
    const char *symbol = x86_symbol(out->arena, &function->global);
    text_printf(out, "\t.size\t%s, .-%s\n", symbol, symbol);
}
