/* semantics/encoder/global.c: the objects that the functions name: globals and labels. */
#include "semantics/encoder/memory.h"
#include "semantics/structure/identical.h"

enum { MAX_KNOWN_OBJECTS = 1 << 14, MAX_ALIAS_DEPTH = 64 };

static SymLane pointer_to(Encoder *e, const KnownObject *object) {
    Terms *t = e->terms;
    Term null = term_u64(t, term_width(t, object->bits), 0);
    SymLane pointer = {term_ite(t, object->is_absent, null, object->bits), term_bool(t, false), no_object(e)};
    pointer.object = term_ite(t, object->is_absent, pointer.object, object->id);
    return pointer;
}

Term largest_size(Encoder *e) {
    return term_constant(e->terms, bits_signed_max(e->arena, e->world->pointer_width));
}

void place_object(Encoder *e, KnownObject *object, const Type *pointer) {
    Terms *t = e->terms;
    uint32_t width = scalar_width(e, pointer);
    if (e->world->globals.count + e->world->locals.count >= MAX_KNOWN_OBJECTS)
        too_large(e, "too many objects");
    object->placement =
        term_variable(t, arena_printf(e->arena, "%.*s.address", STR_ARG(object->origin->name)), width, 0);
    object->bits = term_and(t, object->placement, term_u64(t, width, -object->align[e->side]));
    object->address = flat_pointer(e, (SymLane){.bits = object->bits}, pointer).bits;
    Term size = object->size[e->side],
         is_misplaced = term_uadd_overflows(t, object->bits, term_zext(t, size, width));
    if (!pointer->address_space && (!e->world->null_is_valid || !as_global(object->origin)))
        is_misplaced = term_or(t, term_is_zero(t, object->bits), is_misplaced);
    Term largest = term_zext(t, term_constant(t, bits_signed_max(e->arena, width)), e->world->pointer_width);
    world_add_fact(e->world, term_not(t, term_and(t, term_ule(t, size, largest), is_misplaced)));
}

static SymLane add_global(Encoder *e, Str key, KnownObject object, const Type *pointer) {
    World *world = e->world;
    object.id = term_u64(e->terms, OBJECT_WIDTH, world->globals.count + 1);
    object.exists = term_not(e->terms, object.is_absent);
    object.size[SIDE_TARGET] = object.size[SIDE_SOURCE];
    object.align[SIDE_TARGET] = object.align[SIDE_SOURCE];
    place_object(e, &object, pointer);
    VEC_PUSH(e->arena, &world->globals, object);
    strmap_put(e->arena, &world->global_names, key, arena_copy(e->arena, &object, 1, sizeof object));
    return pointer_to(e, &object);
}

static bool is_defined_for_good(const Global *global) {
    return global->initializer && (global->linkage == LINKAGE_EXTERNAL || global_is_local(global));
}

static bool has_size(const Type *type) {
    return !type->is_opaque && type->kind != TYPE_TARGET && type->kind != TYPE_FUNCTION &&
           !type_holds_scalable(type);
}

static uint64_t global_align(const Global *global) {
    const Layout *layout = &global->module->layout;
    if (global->align) return global->align;
    if (!has_size(global->value_type)) return 1;
    return (is_defined_for_good(global) ? layout_variable_align : layout_abi_align)(layout,
                                                                                    global->value_type);
}

static Term global_size(Encoder *e, const Global *global) {
    Terms *t = e->terms;
    uint32_t width = e->world->pointer_width;
    uint64_t least = global->value.kind == VALUE_FUNCTION ? 1
                     : has_size(global->value_type)       ? layout_alloc_size(e->layout, global->value_type)
                                                          : 0;
    if (least >> (width - 1))
        refuse(e, "@%.*s, which is too large for its address space", STR_ARG(global->value.name));
    if (is_defined_for_good(global) || global_has_final_initializer(global)) return term_u64(t, width, least);
    Term size = term_zext(
        t, term_variable(t, arena_printf(e->arena, "%.*s.size", STR_ARG(global->value.name)), width - 1, 0),
        width);
    world_add_fact(e->world, term_ule(t, term_u64(t, width, least), size));
    return size;
}

static void screen_global(Encoder *e, const Global *global) {
    const char *what = global->value.kind == VALUE_ALIAS || global->value.kind == VALUE_IFUNC ? "the alias"
                       : attachments_find(&global->metadata, STR("absolute_symbol")) ? "the absolute symbol"
                                                                                     : NULL;
    if (what) refuse(e, "%s @%.*s", what, STR_ARG(global->value.name));
}

static SymLane aliasee_pointer(Encoder *e, const Global *alias) {
    if (++e->merge_depth > MAX_ALIAS_DEPTH) refuse(e, "aliases that nest too deeply");
    SymLane pointer = encode_constant(e, alias->initializer).lanes[0];
    e->merge_depth--;
    return pointer;
}

SymLane global_pointer(Encoder *e, const Global *global) {
    if (global->value.kind == VALUE_ALIAS && is_defined_for_good(global)) return aliasee_pointer(e, global);
    Str name = global->value.name;
    Text text = {.arena = e->arena};
    text_add(&text, global->value.is_numbered ? STR("@1") : STR("@0"));
    text_add(&text, name);
    const KnownObject *known = strmap_get(&e->world->global_names, text_str(&text));
    if (known) return pointer_to(e, known);

    const Module *source_module = e->world->functions[SIDE_SOURCE]->global.module;
    const Module *target_module = e->world->functions[SIDE_TARGET]->global.module;
    const Global *before = global->module == source_module ? global : module_find(source_module, name);
    const Global *after = global->module == target_module ? global : module_find(target_module, name);
    screen_global(e, global);
    if (before && after && !globals_are_same(before, after))
        refuse(e, "a change to @%.*s itself", STR_ARG(name));
    bool is_function = global->value.kind == VALUE_FUNCTION;
    const Value *contents =
        global->is_constant && global_has_final_initializer(global) ? global->initializer : NULL;
    if (!before && !contents && !is_function)
        refuse(e, "@%.*s, which only the target's module has", STR_ARG(name));

    KnownObject object = {
        .origin = &global->value, .contents = contents, .is_in_one_module = !before || !after};
    object.is_absent = global->linkage == LINKAGE_EXTERN_WEAK ? term_variable(e->terms, "is_absent", 1, 0)
                                                              : term_bool(e->terms, false);
    object.align[SIDE_SOURCE] = global_align(after && !is_function ? after : before ? before : global);
    object.size[SIDE_SOURCE] = global_size(e, global);
    object.is_read_only = term_bool(e->terms, is_function || global->is_constant);
    /* The linker may merge these with others, or make them another name for one. */
    object.may_share_address =
        (before ? before : global)->significance == ADDRESS_UNNAMED && (is_function || global->is_constant);
    return add_global(e, text_str(&text), object, global->value.type);
}

/* A label of the source and one of the target are the same when their names are. */
SymLane label_pointer(Encoder *e, const Block *block) {
    const Function *const *pair = e->world->functions;
    bool is_own = block->function == pair[SIDE_SOURCE] || block->function == pair[SIDE_TARGET];
    if (!is_own) refuse(e, "the address of another function's block");
    Str key = str_of(arena_printf(e->arena, "%%%.*s", STR_ARG(block->value.name)));
    const KnownObject *known = strmap_get(&e->world->global_names, key);
    if (known) return pointer_to(e, known);
    e->world->has_labels = true;
    KnownObject label = {.origin = &block->value, .align = {1}, .may_share_address = true};
    label.size[SIDE_SOURCE] = flat_number(e, 0);
    label.is_read_only = term_bool(e->terms, true);
    label.is_absent = term_bool(e->terms, false);
    return add_global(e, key, label, block->function->global.value.type);
}
