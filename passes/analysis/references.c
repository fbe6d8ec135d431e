#include "passes/analysis/references.h"

typedef struct {
    Arena *arena;
    IntMap counts, seen, blocks;
    VEC(const Value *) values;
    VEC(const Metadata *) nodes;
} Walk;

static void meet(Walk *walk, const Value *value) {
    if (!value || value->kind <= VALUE_BLOCK || value_is_among(value, VALUE_INTEGER, VALUE_POISON)) return;
    uint64_t count = intmap_get(&walk->counts, (uintptr_t)value);
    intmap_put(walk->arena, &walk->counts, (uintptr_t)value, count + 1);
    if (!count) VEC_PUSH(walk->arena, &walk->values, value);
}

static void meet_node(Walk *walk, const Metadata *node) {
    if (node && set_add(walk->arena, &walk->seen, node)) VEC_PUSH(walk->arena, &walk->nodes, node);
}

static void meet_attached(Walk *walk, const Attachments *attachments) {
    FOR_EACH (attachment, attachments) meet_node(walk, attachment->node);
}

static void meet_body(Walk *walk, const Function *function) {
    meet(walk, function->personality);
    meet(walk, function->prefix);
    meet(walk, function->prologue);
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            FOR_EACH (used, &inst->operands) meet(walk, *used);
            meet_attached(walk, &inst->metadata);
            for (const DebugRecord *record = inst->debug_records; record; record = record->next)
                FOR_EACH (node, &record->operands) meet_node(walk, *node);
        }
}

static void meet_parts(Walk *walk, const Value *value) {
    const Constant *constant = as_constant(value);
    const Global *global = as_global(value);
    if (constant)
        FOR_EACH (part, constant->expression ? &constant->expression->operands : &constant->parts)
            meet(walk, *part);
    if (constant && value->kind == VALUE_BLOCK_ADDRESS)
        set_add(walk->arena, &walk->blocks, constant->parts.items[1]);
    if (value->kind == VALUE_METADATA) meet_node(walk, ((const MetadataValue *)value)->node);
    if (!global) return;
    meet(walk, global->initializer);
    meet_attached(walk, &global->metadata);
    if (value->kind == VALUE_FUNCTION) meet_body(walk, (const Function *)value);
    /* A linker keeps or drops a comdat whole. */
    const Comdat *comdat = global->link_details->comdat;
    if (!comdat || !set_add(walk->arena, &walk->seen, comdat)) return;
    FOR_EACH (other, &global->module->globals)
        if (*other != global && (*other)->link_details->comdat == comdat) meet(walk, &(*other)->value);
}

static bool is_discardable(const Global *global) {
    const Function *function = as_function(&global->value);
    if (function ? !function_is_defined(function) : !global->initializer) return true;
    Linkage linkage = global->linkage;
    return global_is_local(global) || linkage == LINKAGE_AVAILABLE_EXTERNALLY ||
           linkage == LINKAGE_LINKONCE || linkage == LINKAGE_LINKONCE_ODR;
}

static bool is_no_local_function(const Global *global) {
    return global->value.kind != VALUE_FUNCTION || !global_is_local(global);
}

static bool is_kept(const Global *global) { return !is_discardable(global); }

static bool is_any(const Global *global) { return global != NULL; }

static Walk walk_from(Arena *arena, const Module *module, bool (*is_root)(const Global *)) {
    Walk walk = {.arena = arena};
    FOR_EACH (global, &module->globals)
        if (is_root(*global)) meet(&walk, &(*global)->value);
    FOR_EACH (node, &module->details->numbered_metadata) meet_node(&walk, *node);
    while (walk.values.count || walk.nodes.count) {
        if (walk.values.count) {
            meet_parts(&walk, walk.values.items[--walk.values.count]);
            continue;
        }
        const Metadata *node = walk.nodes.items[--walk.nodes.count];
        meet(&walk, node->value);
        FOR_EACH (field, &node->fields) meet_node(&walk, field->node);
    }
    return walk;
}

IntMap count_references(Arena *arena, const Module *module) {
    return walk_from(arena, module, is_kept).counts;
}

IntMap addressed_blocks(Arena *arena, const Module *module) {
    return walk_from(arena, module, is_any).blocks;
}

bool remove_unneeded_globals(Arena *arena, Module *module, bool only_local_functions) {
    IntMap needed = walk_from(arena, module, only_local_functions ? is_no_local_function : is_kept).counts;
    uint32_t global_count = 0, function_count = 0;
    FOR_EACH (global, &module->globals)
        if (set_has(&needed, *global)) module->globals.items[global_count++] = *global;
    FOR_EACH (function, &module->functions)
        if (set_has(&needed, *function)) module->functions.items[function_count++] = *function;
    bool has_shrunk = global_count < module->globals.count;
    module->globals.count = global_count;
    module->functions.count = function_count;
    return has_shrunk;
}
