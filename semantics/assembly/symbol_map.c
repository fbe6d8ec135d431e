/* Which symbol is which global. */
#include "semantics/assembly/comparison.h"

#include <stdlib.h>

static void pair_up(SymbolMap *map, const Global *global, const AsmSymbol *symbol) {
    if (!symbol || map->globals[symbol->index]) return;
    map->symbols[global->value.index] = symbol;
    map->globals[symbol->index] = global;
}

static const AsmSymbol *find_spelled(Arena *arena, const SymbolMap *map, Str prefix, Str name, Str suffix) {
    Text spelling = {.arena = arena};
    text_add(&spelling, prefix);
    text_add(&spelling, name);
    text_add(&spelling, suffix);
    return assembly_find(map->assembly, text_str(&spelling));
}

static const AsmSymbol *find_named(Arena *arena, const SymbolMap *map, const Global *global) {
    Str name = global->value.name;
    if (str_starts_with(name, STR("\1"))) return assembly_find(map->assembly, str_after(name, 1));
    const AsmSymbol *plain = assembly_find(map->assembly, name);
    if (global->linkage != LINKAGE_PRIVATE) return plain;
    /* In COFF a section of its own needs a symbol that the object file keeps. */
    const AsmSymbol *prefixed = find_spelled(arena, map, STR(".L"), name, STR(""));
    return prefixed || !plain || plain->kind == SYMBOL_UNDEFINED ? prefixed : plain;
}

static int by_place_in_text(const void *a, const void *b) {
    uint32_t x = (*(const AsmSymbol *const *)a)->where.after_offset;
    uint32_t y = (*(const AsmSymbol *const *)b)->where.after_offset;
    return (x > y) - (x < y);
}

/* llc numbers them as it first needs them, but defines those of each kind in the module's order. */
static void pair_unnamed(Arena *scratch, SymbolMap *map, ValueKind global_kind, AsmSymbolKind symbol_kind) {
    VEC(const Global *) globals = {0};
    VEC(const AsmSymbol *) symbols = {0};
    FOR_EACH (global, &map->module->globals) {
        const Function *function = as_function(&(*global)->value);
        bool is_defined = function ? function_is_defined(function) : (*global)->initializer != NULL;
        if ((*global)->value.is_numbered && (*global)->value.kind == global_kind && is_defined &&
            (*global)->linkage != LINKAGE_AVAILABLE_EXTERNALLY)
            VEC_PUSH(scratch, &globals, *global);
    }
    if (!globals.count) return;
    FOR_EACH (symbol, &map->assembly->symbols) {
        Str name = (*symbol)->name;
        if (str_starts_with(name, STR(".L"))) name = str_after(name, 2);
        if ((*symbol)->kind == symbol_kind && !map->globals[(*symbol)->index] &&
            str_starts_with(name, STR("__unnamed_")) && is_decimal(name.data[name.size - 1]))
            VEC_PUSH(scratch, &symbols, *symbol);
    }
    if (symbols.count != globals.count) return;
    qsort(symbols.items, symbols.count, sizeof *symbols.items, by_place_in_text);
    for (uint32_t i = 0; i < globals.count; i++) pair_up(map, globals.items[i], symbols.items[i]);
}

bool labels_coincide(const AsmSymbol *a, const AsmSymbol *b) {
    return a->section && a->section == b->section && a->offset == b->offset;
}

/* llc names a definition that cannot be interposed by a second label. */
static void add_local_label(Arena *scratch, SymbolMap *map, const Global *global) {
    const AsmSymbol *symbol = symbol_of_global(map, global);
    if (!symbol || symbol->binding != BINDING_GLOBAL || !symbol->section) return;
    const AsmSymbol *local = find_spelled(scratch, map, STR(".L"), symbol->name, STR("$local"));
    if (local && labels_coincide(local, symbol) && !map->globals[local->index])
        map->globals[local->index] = global;
}

typedef struct {
    const Global *variable;
    const AsmSection *section;
    uint64_t start, end;
} Extent;

static int by_address(const void *first, const void *second) {
    const Extent *a = first, *b = second;
    if (a->section != b->section) return (uintptr_t)a->section < (uintptr_t)b->section ? -1 : 1;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    return a->variable->value.index < b->variable->value.index ? -1 : 1;
}

static bool may_share(const Global *variable) {
    return variable->is_constant && variable->significance != ADDRESS_SIGNIFICANT;
}

static void note_overlap(SymbolMap *map, const Extent *earlier, const Extent *later) {
    if (!earlier || earlier->section != later->section || earlier->end <= later->start) return;
    const Global *a = earlier->variable, *b = later->variable;
    if (a->is_constant && b->is_constant && (may_share(a) || may_share(b))) return;
    map->overlapped[a->value.index] = b;
    map->overlapped[b->value.index] = a;
}

static void find_overlaps(SymbolMap *map, Extent *extents, uint32_t count) {
    if (count) qsort(extents, count, sizeof *extents, by_address);
    const Extent *furthest[2] = {0}; /* of those that may not share, and of those that may */
    for (const Extent *extent = extents; count--; extent++) {
        note_overlap(map, furthest[0], extent);
        note_overlap(map, furthest[1], extent);
        const Extent **own = &furthest[may_share(extent->variable)];
        if (!*own || (*own)->section != extent->section || (*own)->end < extent->end) *own = extent;
    }
}

static bool holds_block_address(const Value *value) {
    const Constant *constant = as_constant(value);
    if (!constant || value->kind == VALUE_BLOCK_ADDRESS) return constant != NULL;
    const Values *parts =
        value->kind == VALUE_EXPRESSION ? &constant->expression->operands : &constant->parts;
    FOR_EACH (part, parts)
        if (holds_block_address(*part)) return true;
    return false;
}

static void study_variables(Arena *arena, Arena *scratch, SymbolMap *map) {
    VEC(Extent) extents = {0};
    FOR_EACH (each, &map->module->globals) {
        const Global *global = *each;
        const AsmSymbol *symbol = symbol_of_global(map, global);
        if (global->value.kind != VALUE_VARIABLE || !global->initializer || !symbol) continue;
        if (symbol->kind != SYMBOL_DATA || symbol->section->obstacle) continue;
        uint64_t size = layout_alloc_size(&map->module->layout, global->value_type);
        if (!size || size > symbol->section->contents->size - symbol->offset) continue;
        VEC_PUSH(scratch, &extents, (Extent){global, symbol->section, symbol->offset, symbol->offset + size});
        if (holds_block_address(global->initializer))
            data_compare_initializer(&(Comparison){.arena = arena, .map = map, .learner = map}, global,
                                     symbol);
    }
    find_overlaps(map, extents.items, extents.count);
}

const SymbolMap *symbol_map_new(Arena *arena, const Module *module, const Assembly *assembly) {
    SymbolMap *map = NEW(arena, SymbolMap);
    Arena scratch = {0};
    *map = (SymbolMap){
        .module = module,
        .assembly = assembly,
        .is_coff = str_starts_with(layout_of_triple(module->triple), STR("e-m:w")),
        .symbols = NEW_ARRAY(arena, const AsmSymbol *, module->globals.count),
        .globals = NEW_ARRAY(arena, const Global *, assembly->symbols.count),
        .overlapped = NEW_ARRAY(arena, const Global *, module->globals.count),
    };
    FOR_EACH (global, &module->globals)
        if (!(*global)->value.is_numbered) pair_up(map, *global, find_named(&scratch, map, *global));
    pair_unnamed(&scratch, map, VALUE_VARIABLE, SYMBOL_DATA);
    pair_unnamed(&scratch, map, VALUE_FUNCTION, SYMBOL_CODE);
    pair_unnamed(&scratch, map, VALUE_ALIAS, SYMBOL_EQUATED);
    FOR_EACH (global, &module->globals) add_local_label(&scratch, map, *global);
    study_variables(arena, &scratch, map);
    arena_free(&scratch);
    return map;
}

const AsmSymbol *symbol_of_global(const SymbolMap *map, const Global *global) {
    uint32_t index = global->value.index;
    bool is_listed = index < map->module->globals.count && map->module->globals.items[index] == global;
    return is_listed ? map->symbols[index] : NULL;
}

const Global *global_of_symbol(const SymbolMap *map, const AsmSymbol *symbol) {
    return symbol ? map->globals[symbol->index] : NULL;
}

const AsmSymbol *label_of_block(const SymbolMap *map, const Block *block) {
    return intmap_get_pointer(&map->labels, block_key(block));
}
