/* Variables, aliases, declarations, and the lists of constructors and destructors. */
#include "backends/x86_64/data_parts.h"
#include "ir/print.h"

#include <inttypes.h>

enum { DEFAULT_PRIORITY = 65535 };

typedef struct {
    Arena *arena;
    const Module *module;
    RelocationModel relocation;
    Text *out;
    Diag *diag;
    StrMap symbols;  /* to the global that has each */
    StrMap sections; /* from a name that the module gives to the first DataSection of that name */
} DataEmitter;

/* The assembler takes these names, and those that go on with a dot, to have these flags. */
static const struct {
    const char *name;
    uint32_t flags;
    const char *type;
} special_sections[] = {
    {".text", SECTION_CODE, NULL},
    {".data", SECTION_WRITABLE, NULL},
    {".bss", SECTION_WRITABLE | SECTION_ZEROED, NULL},
    {".tdata", SECTION_WRITABLE | SECTION_THREAD_LOCAL, NULL},
    {".tbss", SECTION_WRITABLE | SECTION_THREAD_LOCAL | SECTION_ZEROED, NULL},
    {".init_array", SECTION_WRITABLE, "init_array"},
    {".fini_array", SECTION_WRITABLE, "fini_array"},
    {".preinit_array", SECTION_WRITABLE, "preinit_array"},
    {".note", 0, "note"},
};

static bool refuse(DataEmitter *e, const Global *global, const char *why) {
    return diag_error(e->diag, e->module->source, global->value.where, "cannot emit %s: %s",
                      value_to_string(e->arena, &global->value), why);
}

static bool refuse_constant(DataEmitter *e, const Global *global, const Value *constant) {
    return refuse(
        e, global,
        arena_printf(e->arena, "no relocation gives the value of '%s'", value_to_string(e->arena, constant)));
}

static bool can_be_spelled(Str name) {
    return !name.size || (!memchr(name.data, '\n', name.size) && !memchr(name.data, 0, name.size));
}

static bool check_names(DataEmitter *e, const Global *global) {
    Str name = data_mangled_name(e->arena, global);
    const Comdat *comdat = global->link_details->comdat;
    if (!name.size || str_equal(name, STR(".")) || !can_be_spelled(name) ||
        !can_be_spelled(global->section) || (comdat && !can_be_spelled(comdat->name)))
        return refuse(e, global, "the assembler cannot spell its name, section or comdat");
    if (comdat && comdat->selection != COMDAT_ANY && comdat->selection != COMDAT_NO_DEDUPLICATE)
        return refuse(e, global, "a comdat of ELF is either 'any' or 'nodeduplicate'");
    if (!data_is_defined_here(global)) return true;
    const Global *twin = strmap_get(&e->symbols, name);
    strmap_put(e->arena, &e->symbols, name, (void *)global);
    return !twin ||
           refuse(e, global,
                  arena_printf(e->arena, "%s has the same symbol", value_to_string(e->arena, &twin->value)));
}

/* The size of a character, if the variable is one string that the linker may merge with others; or 0. */
static uint32_t mergeable_character_size(const Global *variable) {
    const Constant *constant = as_constant(variable->initializer);
    const Type *type = variable->value_type;
    if (variable->significance != ADDRESS_UNNAMED || variable->link_details->comdat ||
        !global_is_local(variable) || !constant || type->kind != TYPE_ARRAY || !type->length)
        return 0;
    if (constant->value.kind == VALUE_STRING)
        return memchr(constant->text.data, 0, constant->text.size) == constant->text.data + type->length - 1;
    if (constant->value.kind != VALUE_AGGREGATE ||
        !(type_is_integer_of(type->element, 16) || type_is_integer_of(type->element, 32)))
        return 0;
    for (uint32_t i = 0; i < constant->parts.count; i++) {
        const Value *part = constant->parts.items[i];
        if (part->kind != VALUE_INTEGER || bits_is_zero(as_constant(part)->bits) != (i + 1 == type->length))
            return 0;
    }
    return type->element->width / 8;
}

static DataSection usual_section(DataEmitter *e, const Global *variable, const DataContents *contents,
                                 uint64_t align) {
    uint32_t flags = SECTION_WRITABLE | (contents->is_zero ? SECTION_ZEROED : 0);
    if (variable->is_thread_local)
        return data_section_for(e->arena, variable, contents->is_zero ? ".tbss" : ".tdata",
                                flags | SECTION_THREAD_LOCAL);
    if (!variable->is_constant || variable->is_externally_initialized)
        return data_section_for(e->arena, variable, contents->is_zero ? ".bss" : ".data", flags);
    if (contents->needs_loader) return data_section_for(e->arena, variable, ".data.rel.ro", SECTION_WRITABLE);
    uint32_t character_size = mergeable_character_size(variable);
    if (!character_size || align < character_size) return data_section_for(e->arena, variable, ".rodata", 0);
    return (DataSection){.name =
                             str_of(arena_printf(e->arena, ".rodata.str%u.%" PRIu64, character_size, align)),
                         .flags = SECTION_STRINGS,
                         .entry_size = character_size};
}

static DataSection named_section(DataEmitter *e, const Global *variable, const DataContents *contents) {
    bool is_writable = !variable->is_constant || contents->needs_loader || variable->is_thread_local;
    DataSection section = {.name = variable->section,
                           .flags = (is_writable ? SECTION_WRITABLE : 0) |
                                    (variable->is_thread_local ? SECTION_THREAD_LOCAL : 0),
                           .comdat = variable->link_details->comdat};
    for (size_t i = 0; i < COUNT_OF(special_sections); i++) {
        Str name = str_of(special_sections[i].name);
        if (!str_starts_with(section.name, name) ||
            (section.name.size > name.size && section.name.data[name.size] != '.'))
            continue;
        section.flags |= special_sections[i].flags;
        section.type = special_sections[i].type;
    }
    /* One section cannot change its flags, but two may share a name. */
    const DataSection *first = strmap_get(&e->sections, section.name);
    if (!first)
        strmap_put(e->arena, &e->sections, section.name, arena_copy(e->arena, &section, 1, sizeof section));
    else if (first->flags != section.flags)
        section.unique = section.flags + 1;
    return section;
}

static bool emit_variable(DataEmitter *e, const Global *variable) {
    const Layout *layout = &e->module->layout;
    const char *symbol = x86_symbol(e->arena, variable);
    uint64_t size = layout_alloc_size(layout, variable->value_type);
    uint64_t align = variable->align ? variable->align : layout_variable_align(layout, variable->value_type);
    if (size > INT32_MAX) return refuse(e, variable, "it is too large for the small code model");
    if (variable->linkage == LINKAGE_APPENDING) return refuse(e, variable, "ELF has no appending linkage");
    text_add_char(e->out, '\n');
    if (variable->linkage == LINKAGE_COMMON && !variable->is_thread_local && !variable->section.size) {
        data_emit_visibility(e->out, variable);
        text_printf(e->out, "\t.comm\t%s,%" PRIu64 ",%" PRIu64 "\n", symbol, size ? size : 1, align);
        return true;
    }
    DataContents contents = data_contents(e->arena, e->module, e->relocation, variable->initializer);
    if (contents.faulty) return refuse_constant(e, variable, contents.faulty);
    DataSection section = variable->section.size ? named_section(e, variable, &contents)
                                                 : usual_section(e, variable, &contents, align);
    if (section.flags & SECTION_ZEROED && !contents.is_zero)
        return refuse(e, variable, "its section can only hold zeros");
    data_enter_section(e->out, &section);
    data_declare(e->out, variable, "object");
    data_emit_alignment(e->out, align);
    text_printf(e->out, "%s:\n", symbol);
    text_add(e->out, text_str(&contents.text));
    text_printf(e->out, "\t.size\t%s, %" PRIu64 "\n", symbol, size);
    return true;
}

/* An alias or an ifunc. */
static bool emit_equation(DataEmitter *e, const Global *global) {
    LinkValue target;
    if (!data_fold(e->arena, &e->module->layout, global->initializer, 0, &target) || !target.symbol ||
        target.minus)
        return refuse_constant(e, global, global->initializer);
    const char *symbol = x86_symbol(e->arena, global);
    const char *type = global->value_type->kind == TYPE_FUNCTION ? "function" : "object";
    text_add_char(e->out, '\n');
    data_declare(e->out, global, global->value.kind == VALUE_IFUNC ? "gnu_indirect_function" : type);
    text_printf(e->out, "\t.set\t%s, %s\n", symbol, data_expression(e->arena, &target));
    if (global->value_type->is_sized)
        text_printf(e->out, "\t.size\t%s, %" PRIu64 "\n", symbol,
                    layout_alloc_size(&e->module->layout, global->value_type));
    return true;
}

/* Each entry is a priority, a function, and a global that the entry is dropped with. The linker sorts them.
 */
static bool emit_hooks(DataEmitter *e, const Global *list, const char *kind) {
    if (list->initializer->kind != VALUE_AGGREGATE) return true;
    FOR_EACH (entry, &as_constant(list->initializer)->parts) {
        if ((*entry)->kind != VALUE_AGGREGATE) break;
        const Values *fields = &as_constant(*entry)->parts;
        if (fields->count < 2 || fields->items[0]->kind != VALUE_INTEGER)
            return refuse(e, list, "an entry is not a priority and a function");
        if (fields->items[1]->kind == VALUE_ZERO) break;
        const Global *key = fields->count > 2 ? as_global(fields->items[2]) : NULL;
        if (key && !data_is_defined_here(key)) continue;
        DataContents contents = data_contents(e->arena, e->module, e->relocation, fields->items[1]);
        if (contents.faulty) return refuse_constant(e, list, contents.faulty);
        uint64_t priority = bits_clamped(as_constant(fields->items[0])->bits);
        const char *name = priority < DEFAULT_PRIORITY
                               ? arena_printf(e->arena, ".%s.%" PRIu64, kind, priority)
                               : arena_printf(e->arena, ".%s", kind);
        text_add_char(e->out, '\n');
        data_enter_section(e->out, &(DataSection){.name = str_of(name),
                                                  .flags = SECTION_WRITABLE,
                                                  .type = kind,
                                                  .comdat = key ? key->link_details->comdat : NULL});
        data_emit_alignment(e->out, sizeof(uint64_t));
        text_add(e->out, text_str(&contents.text));
    }
    return true;
}

static bool emit_global(DataEmitter *e, const Global *global) {
    Str name = global->value.name;
    const Function *function = as_function(&global->value);
    bool is_defined = data_is_defined_here(global);
    if (is_defined && str_equal(name, STR("llvm.global_ctors"))) return emit_hooks(e, global, "init_array");
    if (is_defined && str_equal(name, STR("llvm.global_dtors"))) return emit_hooks(e, global, "fini_array");
    if (str_equal(global->section, STR("llvm.metadata")) ||
        (str_starts_with(name, STR("llvm.")) && (!is_defined || global->linkage == LINKAGE_APPENDING)))
        return true;
    if (!check_names(e, global)) return false;
    if (!is_defined) {
        if (global->linkage == LINKAGE_EXTERN_WEAK)
            text_printf(e->out, "\t.weak\t%s\n", x86_symbol(e->arena, global));
        data_emit_visibility(e->out, global);
        return true;
    }
    if (function)
        return (!function->prefix && !function->prologue) ||
               refuse(e, global, "prefix and prologue data are not supported");
    return global->value.kind == VALUE_VARIABLE ? emit_variable(e, global) : emit_equation(e, global);
}

static bool refuse_module_assembly(DataEmitter *e) {
    const Source *source = e->module->source;
    static const char keyword[] = "module asm";
    const char *found =
        source ? memmem(source->text.data, source->text.size, keyword, sizeof keyword - 1) : NULL;
    const char *message = "cannot emit module-level assembly, which could not be checked";
    return found
               ? diag_error(e->diag, source, location_at((size_t)(found - source->text.data)), "%s", message)
               : diag_fail(e->diag, "%s", message);
}

bool x86_emit_data(const Module *module, RelocationModel relocation, Text *out, Diag *diag) {
    DataEmitter e = {
        .arena = out->arena, .module = module, .relocation = relocation, .out = out, .diag = diag};
    FOR_EACH (line, &module->details->assembly)
        if (line->size) return refuse_module_assembly(&e);
    DataSection code = {.flags = SECTION_CODE};
    FOR_EACH (function, &module->functions)
        if ((*function)->global.section.size)
            strmap_put(e.arena, &e.sections, (*function)->global.section, &code);
    FOR_EACH (global, &module->globals)
        if (!emit_global(&e, *global)) return false;
    text_add(out, STR("\n\t.section\t.note.GNU-stack,\"\",@progbits\n"));
    return true;
}
