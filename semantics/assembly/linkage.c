/* Whether a symbol is bound and placed as its global asks. */
#include "ir/details.h"
#include "semantics/assembly/comparison.h"

PRINTF_LIKE(3, 0)
static void note(Comparison *c, DataOutcome outcome, const char *format, va_list arguments) {
    if (c->result.outcome == DATA_DIFFERS || c->result.outcome == outcome) return;
    Text why = {.arena = c->arena};
    text_vprintf(&why, format, arguments);
    c->result = (DataComparison){outcome, text_str(&why).data, c->where};
}

bool data_differs(Comparison *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note(c, DATA_DIFFERS, format, arguments);
    va_end(arguments);
    return false;
}

bool data_unknown(Comparison *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note(c, DATA_UNKNOWN, format, arguments);
    va_end(arguments);
    return false;
}

static AsmBinding binding_of(const Global *global) {
    if (global_is_local(global)) return BINDING_LOCAL;
    if (global->linkage == LINKAGE_COMMON) return BINDING_COMMON;
    return global->linkage == LINKAGE_EXTERNAL ? BINDING_GLOBAL : BINDING_WEAK;
}

static void compare_binding(Comparison *c, const Global *global, const AsmSymbol *symbol) {
    static const char *const bindings[] = {"local", "global", "weak", "common"};
    static const char *const visibilities[] = {"default", "hidden", "protected"};
    static const AsmVisibility exports[] = {[VISIBILITY_DEFAULT] = EXPORT_DEFAULT,
                                            [VISIBILITY_HIDDEN] = EXPORT_HIDDEN,
                                            [VISIBILITY_PROTECTED] = EXPORT_PROTECTED};
    AsmBinding binding = binding_of(global);
    bool is_in_group = symbol->section && symbol->section->contents->group.size;
    /* The linker keeps one copy of a group, and COFF has no other way to say so. */
    bool is_as_weak = symbol->binding == BINDING_GLOBAL && (is_in_group || c->map->is_coff);
    bool is_weak_common =
        binding == BINDING_COMMON && symbol->binding == BINDING_WEAK && global->is_thread_local;
    if (symbol->binding != binding && !(binding == BINDING_WEAK && is_as_weak) && !is_weak_common)
        data_differs(c, "it is %s, and should be %s", bindings[symbol->binding], bindings[binding]);
    else if (symbol->binding != binding && !is_in_group && symbol->section && !is_weak_common)
        data_unknown(c, "it is weak, but no comdat holds it");
    AsmVisibility visibility = exports[global->link_details ? global->link_details->visibility : 0];
    if (!c->map->is_coff && binding != BINDING_LOCAL && symbol->visibility != visibility)
        data_differs(c, "its visibility is %s, and should be %s", visibilities[symbol->visibility],
                     visibilities[visibility]);
    if (symbol->is_indirect != (global->value.kind == VALUE_IFUNC))
        data_differs(c, symbol->is_indirect ? "it is an indirect function" : "it is no indirect function");
}

static void compare_section(Comparison *c, const Global *global, const AsmSymbol *symbol) {
    const AsmSection *section = symbol->section;
    if (global->section.size && !str_equal(global->section, section->name))
        data_differs(c, "it is in the section %.*s, and should be in %.*s", STR_ARG(section->name),
                     STR_ARG(global->section));
    const Comdat *comdat = global->link_details ? global->link_details->comdat : NULL;
    Str group = section->contents->group;
    if (c->map->is_coff) return;
    if (group.size && !(comdat && str_equal(comdat->name, group)))
        data_unknown(c, "the linker may drop it with the comdat %.*s", STR_ARG(group));
    if (!group.size && comdat && comdat->selection != COMDAT_NO_DEDUPLICATE &&
        symbol->binding == BINDING_GLOBAL)
        data_unknown(c, "it is not in its comdat");
}

static bool is_zero_entry(const AsmSymbol *symbol, uint64_t offset, uint64_t size) {
    uint8_t byte;
    const AsmRelocation *relocation;
    for (uint64_t i = 0; i < size; i++)
        if (!section_byte(symbol->section, symbol->offset + offset + i, &byte, &relocation) || relocation ||
            byte)
            return false;
    return true;
}

/* The linker keeps only the bytes of one entry together. */
static bool survives_merging(const Global *global, const AsmSymbol *symbol, uint64_t size) {
    const AsmContents *contents = symbol->section->contents;
    uint64_t step = contents->entry_size;
    if (!global->is_constant || global->significance == ADDRESS_SIGNIFICANT || symbol->offset % step)
        return false;
    if (!contents->holds_strings) return size <= step;
    for (uint64_t at = 0; at + step < size; at += step)
        if (is_zero_entry(symbol, at, step)) return false;
    return true;
}

static void compare_alignment(Comparison *c, const Global *global, const AsmSymbol *symbol) {
    const Layout *layout = &c->map->module->layout;
    uint64_t least = global->align ? global->align : layout_abi_align(layout, global->value_type);
    /* Passes count on more than the type asks for, where no other object can define the variable. */
    uint64_t usual = global->align || symbol->binding >= BINDING_WEAK
                         ? least
                         : layout_variable_align(layout, global->value_type);
    if (symbol->align < least || symbol->align < usual)
        (symbol->align < least ? data_differs
                               : data_unknown)(c, "it is aligned to %llu, and should be to %llu",
                                               (unsigned long long)symbol->align, (unsigned long long)usual);
}

static bool compare_variable(Comparison *c, const Global *global, const AsmSymbol *symbol) {
    if (symbol->kind != SYMBOL_DATA) return data_unknown(c, "its symbol is no label of data");
    const AsmSection *section = symbol->section;
    if (section->obstacle) return data_unknown(c, "%s", section->obstacle);
    if (section->contents->elastic_count) return data_unknown(c, "only the assembler knows where it lies");
    compare_section(c, global, symbol);
    if (section->is_thread_local != global->is_thread_local)
        data_differs(c, section->is_thread_local ? "it is thread-local" : "it is not thread-local");
    if (!global->is_constant && !section->is_writable)
        data_differs(c, "it is in the read-only section %.*s", STR_ARG(section->name));
    uint64_t size = layout_alloc_size(&c->map->module->layout, global->value_type);
    uint64_t room = section->contents->size - symbol->offset;
    /* An executable that uses a library's variable copies as much as .size says. */
    if (record_of(symbol)->has_size && symbol->binding != BINDING_LOCAL && symbol->size < room)
        room = symbol->size;
    if (room < size)
        return data_differs(c, "it has %llu bytes, and should have %llu", (unsigned long long)room,
                            (unsigned long long)size);
    const Global *other = c->map->overlapped[global->value.index];
    if (other) data_differs(c, "it shares bytes with @%.*s", STR_ARG(other->value.name));
    compare_alignment(c, global, symbol);
    data_compare_initializer(c, global, symbol);
    c->where = symbol->where;
    if (c->result.outcome != DATA_AGREES || !section->contents->entry_size) return true;
    return survives_merging(global, symbol, size) ||
           data_unknown(c, "the linker may split it or merge it in %.*s", STR_ARG(section->name));
}

static bool compare_function(Comparison *c, const Function *function, const AsmSymbol *symbol) {
    if (symbol->kind == SYMBOL_EQUATED) return data_unknown(c, "its symbol is no label of code");
    if (symbol->kind == SYMBOL_DATA)
        return data_differs(c, "it is in %.*s, which holds no code", STR_ARG(symbol->section->name));
    compare_section(c, &function->global, symbol);
    if (function->prefix || function->prologue)
        return data_unknown(c, "prefix and prologue data are not modelled");
    return symbol->align >= function->global.align ||
           data_unknown(c, "nothing aligns it to %llu", (unsigned long long)function->global.align);
}

static bool compare_alias(Comparison *c, const Global *global, const AsmSymbol *symbol) {
    LinkedValue expected;
    if (!linked_value_of(&c->map->module->layout, global->initializer, &expected))
        return data_unknown(c, "what it stands for is not modelled");
    expected.allows_stub = false;
    if (symbol->kind == SYMBOL_EQUATED)
        return data_compare_linked_value(c, expected, symbol->value, sizeof(uint64_t), "its value");
    /* A second label does as well. */
    const Global *target = expected.plus && !expected.minus ? as_global(expected.plus) : NULL;
    const AsmSymbol *other = target ? symbol_of_global(c->map, target) : NULL;
    if (other && !expected.number && labels_coincide(symbol, other)) return true;
    return data_compare_linked_value(c, expected, (AsmValue){.symbol = symbol}, sizeof(uint64_t),
                                     "its value");
}

static void compare_declaration(Comparison *c, const Global *global, const AsmSymbol *symbol) {
    if (!symbol) return;
    if (symbol->kind != SYMBOL_UNDEFINED)
        data_unknown(c, "the assembly defines it, and the module only declares it");
    else if (global->linkage == LINKAGE_EXTERN_WEAK && symbol->binding != BINDING_WEAK &&
             record_of(symbol)->is_used)
        data_differs(c, "it is not weak, and should be");
}

static bool is_for_the_compiler(const Global *global) {
    return str_equal(global->section, STR("llvm.metadata")) ||
           str_equal(global->value.name, STR("llvm.used")) ||
           str_equal(global->value.name, STR("llvm.compiler.used"));
}

/* A variable in a GPU's group memory is only an offset in the code, and starts with no value. */
static bool is_group_memory(const SymbolMap *map, const Global *global) {
    enum { GROUP_SPACE = 3 };
    const Value *start = global->initializer;
    return map->assembly->dialect == DIALECT_AMDGPU && global->value.kind == VALUE_VARIABLE &&
           global->value.type->address_space == GROUP_SPACE &&
           (!start || start->kind == VALUE_UNDEF || start->kind == VALUE_POISON);
}

static void compare_definition(Comparison *c, const Global *global, const AsmSymbol *symbol) {
    const Function *function = as_function(&global->value);
    compare_binding(c, global, symbol);
    if (function)
        compare_function(c, function, symbol);
    else if (global->value.kind == VALUE_VARIABLE)
        compare_variable(c, global, symbol);
    else
        compare_alias(c, global, symbol);
}

DataComparison data_compare(Arena *arena, const SymbolMap *map, const Global *global) {
    const AsmSymbol *symbol = symbol_of_global(map, global);
    const Function *function = as_function(&global->value);
    bool is_defined = (function ? function_is_defined(function) : global->initializer != NULL) &&
                      global->linkage != LINKAGE_AVAILABLE_EXTERNALLY;
    Comparison c = {.arena = arena, .map = map, .where = symbol ? symbol->where : (Location){0}};
    if (is_for_the_compiler(global) || is_group_memory(map, global) || (!is_defined && !symbol))
        return c.result;
    if (map->assembly->obstacle)
        data_unknown(&c, "%s", map->assembly->obstacle);
    else if (!is_defined)
        compare_declaration(&c, global, symbol);
    else if (data_compare_startup_list(&c, global))
        return c.result;
    else if (!symbol || symbol->kind == SYMBOL_UNDEFINED)
        data_unknown(&c, "the assembly does not define it");
    else
        compare_definition(&c, global, symbol);
    return c.result;
}
