/* The lists of functions that run before and after main. Those of one priority may run in any order. */
#include "semantics/assembly/comparison.h"

enum { DEFAULT_PRIORITY = 65535, POINTER_BYTES = 8 };

typedef struct {
    const char *global, *section;
    const char *unmodelled[3]; /* how the names of other sections for the same job start */
} StartupList;

static const StartupList lists[] = {
    {"llvm.global_ctors", ".init_array", {".ctors", ".CRT$XC", ".preinit_array"}},
    {"llvm.global_dtors", ".fini_array", {".dtors", ".CRT$XT", ".CRT$XP"}},
};

typedef struct {
    uint64_t priority;
    const AsmRelocation *relocation;
    bool is_matched;
} Entry;

typedef VEC(Entry) Entries;

/* The program's own variables in such a section are compared as variables. */
static bool is_variable_at(const SymbolMap *map, const AsmSection *section, uint64_t offset) {
    FOR_EACH (global, &map->module->globals) {
        const AsmSymbol *symbol = (*global)->section.size ? symbol_of_global(map, *global) : NULL;
        if (symbol && symbol->section == section && (*global)->value.kind == VALUE_VARIABLE &&
            (*global)->initializer &&
            offset - symbol->offset < layout_alloc_size(&map->module->layout, (*global)->value_type))
            return true;
    }
    return false;
}

static bool priority_of(Str suffix, uint64_t *priority) {
    *priority = suffix.size ? 0 : DEFAULT_PRIORITY;
    for (size_t i = 1; i < suffix.size; i++) {
        if (!is_decimal(suffix.data[i]) || *priority > DEFAULT_PRIORITY) return false;
        *priority = *priority * 10 + (uint64_t)(suffix.data[i] - '0');
    }
    return !suffix.size || suffix.data[0] == '.';
}

static bool gather_section(Comparison *c, const StartupList *list, const AsmSection *section,
                           Entries *entries) {
    bool is_own = str_starts_with(section->name, str_of(list->section)), is_other = false;
    for (size_t i = 0; i < COUNT_OF(list->unmodelled); i++)
        is_other |= str_starts_with(section->name, str_of(list->unmodelled[i]));
    if (!is_own && !is_other) return true;
    if (section->obstacle) return data_unknown(c, "%s", section->obstacle);
    uint64_t priority = 0;
    is_own = is_own && priority_of(str_after(section->name, strlen(list->section)), &priority);
    FOR_EACH (chunk, &section->contents->chunks) {
        if (is_variable_at(c->map, section, chunk->offset)) continue;
        if (!is_own || chunk->kind != CHUNK_RELOCATION || chunk->size != POINTER_BYTES)
            return data_unknown(c, "what the section %.*s holds is not modelled", STR_ARG(section->name));
        VEC_PUSH(c->arena, entries, (Entry){priority, chunk->relocation, false});
    }
    return true;
}

static void match_entry(Comparison *c, const Value *item, Entries *entries) {
    const Values *fields = item->kind == VALUE_AGGREGATE ? &as_constant(item)->parts : NULL;
    LinkedValue function;
    if (!fields || fields->count < 2 || fields->items[0]->kind != VALUE_INTEGER ||
        !linked_value_of(&c->map->module->layout, fields->items[1], &function) || !function.plus) {
        data_unknown(c, "an entry of the list is not modelled");
        return;
    }
    /* An entry goes with its key, so it is dropped if another object defines that. */
    const Global *key = fields->count > 2 ? as_global(fields->items[2]) : NULL;
    const AsmSymbol *key_symbol = key ? symbol_of_global(c->map, key) : NULL;
    if (key && (!key_symbol || key_symbol->kind == SYMBOL_UNDEFINED)) return;
    uint64_t priority = bits_clamped(as_constant(fields->items[0])->bits);
    if (priority > DEFAULT_PRIORITY) priority = DEFAULT_PRIORITY;
    FOR_EACH (entry, entries) {
        if (entry->is_matched || entry->priority != priority) continue;
        Comparison trial = {.arena = c->arena, .map = c->map};
        entry->is_matched =
            data_compare_linked_value(&trial, function, entry->relocation->value, POINTER_BYTES, "");
        if (entry->is_matched) return;
    }
    data_differs(c, "@%.*s is not listed with priority %llu", STR_ARG(function.plus->name),
                 (unsigned long long)priority);
}

/* `initializer` may be NULL. */
static void compare_list(Comparison *c, const StartupList *list, const Value *initializer) {
    Entries entries = {0};
    FOR_EACH (section, &c->map->assembly->sections)
        if (!gather_section(c, list, *section, &entries)) return;
    if (entries.count) c->where = entries.items[0].relocation->where;
    if (initializer && initializer->kind == VALUE_AGGREGATE)
        FOR_EACH (item, &as_constant(initializer)->parts) match_entry(c, *item, &entries);
    if (c->result.outcome != DATA_AGREES) return;
    FOR_EACH (entry, &entries) {
        c->where = entry->relocation->where;
        if (!entry->is_matched)
            data_differs(c, "%s has an entry that @%s lacks", list->section, list->global);
    }
}

bool data_compare_startup_list(Comparison *c, const Global *global) {
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!str_equal(global->value.name, str_of(lists[i].global))) continue;
        compare_list(c, &lists[i], global->initializer);
        return true;
    }
    return false;
}

DataComparison data_compare_unlisted(Arena *arena, const SymbolMap *map) {
    Comparison c = {.arena = arena, .map = map};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (!module_find(map->module, str_of(lists[i].global))) compare_list(&c, &lists[i], NULL);
    return c.result;
}
