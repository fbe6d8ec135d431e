#include "semantics/interpreter/contract.h"

static const AttrSet *site_set(const CallSite *site, uint32_t place) {
    if (place == AT_FUNCTION) return &site->attrs;
    if (place == AT_RESULT) return &site->result_attrs;
    return place < site->argument_count ? &site->argument_attrs[place] : NULL;
}

void contract_sets(const Contract *contract, uint32_t place, const AttrSet *sets[ATTR_SOURCES]) {
    const Function *callee = contract->callee;
    const LibraryPromises *library = contract->library;
    sets[0] = contract->call && contract->call->call ? site_set(contract->call->call, place) : NULL;
    sets[1] = sets[2] = NULL;
    /* LLVM discards the attributes with which an intrinsic is declared. */
    if (!callee || callee->intrinsic > INTRINSIC_OTHER) return;
    if (place == AT_FUNCTION) {
        sets[1] = &callee->global.attrs;
        sets[2] = library ? &library->attrs : NULL;
    } else if (place == AT_RESULT) {
        sets[1] = &callee->result_attrs;
        sets[2] = library ? &library->result_attrs : NULL;
    } else if (place < callee->arguments.count) {
        sets[1] = &callee->arguments.items[place]->attrs;
        sets[2] = library ? &library->argument_attrs[place] : NULL;
    }
}

const Attr *contract_find(const Contract *contract, uint32_t place, AttrKind kind) {
    const AttrSet *sets[ATTR_SOURCES];
    contract_sets(contract, place, sets);
    for (size_t i = 0; i < ATTR_SOURCES; i++) {
        const Attr *attr = sets[i] && sets[i]->count ? attrs_find(sets[i], kind) : NULL;
        if (attr) return attr;
    }
    return NULL;
}

/* The bits of `number` that all the attributes of this kind have. */
static uint64_t common_mask(const AttrSet *const *sets, size_t count, AttrKind kind) {
    uint64_t mask = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const Attr *attr = sets[i] && sets[i]->count ? attrs_find(sets[i], kind) : NULL;
        if (attr) mask &= attr->number;
    }
    return mask;
}

static Access bundle_access(const Instruction *call) {
    Access access = ACCESS_NONE;
    if (!call || !call->call) return access;
    FOR_EACH (bundle, &call->call->bundles)
        if (!str_equal(bundle->tag, STR("funclet")))
            access |= str_equal(bundle->tag, STR("deopt")) ? ACCESS_READ : ACCESS_READ_WRITE;
    return access;
}

Access contract_access(const Contract *contract, MemoryKind kind) {
    const AttrSet *sets[ATTR_SOURCES];
    contract_sets(contract, AT_FUNCTION, sets);
    /* A bundle overrides the declaration, but not the site. */
    Attr declared = {.number = common_mask(sets + 1, ATTR_SOURCES - 1, ATTR_MEMORY)};
    Attr at_site = {.number = common_mask(sets, 1, ATTR_MEMORY)};
    return attr_access(&at_site, kind) & (attr_access(&declared, kind) | bundle_access(contract->call));
}

Access contract_argument_access(const Contract *contract, uint32_t argument) {
    Access access = contract_has(contract, argument, ATTR_READNONE) ? ACCESS_NONE : ACCESS_READ_WRITE;
    if (contract_has(contract, argument, ATTR_READONLY)) access &= ACCESS_READ;
    if (contract_has(contract, argument, ATTR_WRITEONLY)) access &= ACCESS_WRITE;
    return access;
}

Captures contract_captures(const Contract *contract, uint32_t argument, bool by_return) {
    const AttrSet *sets[ATTR_SOURCES];
    contract_sets(contract, argument, sets);
    Attr common = {.number = common_mask(sets, ATTR_SOURCES, ATTR_CAPTURES)};
    return attr_captures(&common, false) | attr_captures(&common, by_return);
}

bool contract_is_closed(const Contract *contract) {
    for (MemoryKind kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        if (kind != MEMORY_ARGUMENTS && contract_access(contract, kind) & ACCESS_WRITE) return false;
    return true;
}

uint32_t contract_argument_with(const Contract *contract, AttrKind kind) {
    uint32_t count =
        contract->call ? contract->call->call->argument_count : contract->callee->arguments.count;
    for (uint32_t i = 0; i < count; i++)
        if (contract_has(contract, i, kind)) return i;
    return AT_FUNCTION;
}

const char *contract_name(Arena *arena, const Contract *contract) {
    if (!contract->callee) return "callee";
    return arena_printf(arena, "@%.*s", STR_ARG(contract->callee->global.value.name));
}
