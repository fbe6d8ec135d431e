/* semantics/encoder/object.c: the objects that the functions name: globals, labels and stack slots. */
#include "semantics/encoder/internal.h"
#include "semantics/structure/identical.h"

enum { MAX_KNOWN_OBJECTS = 1 << 14 };

static SymLane pointer_to(Encoder *e, const KnownObject *object) {
    return (SymLane){object->address, term_bool(e->terms, false), object->id};
}

static Term largest_size(Encoder *e) {
    return term_constant(e->terms, bits_signed_max(e->arena, e->world->pointer_width));
}

/* Gives the object an aligned address at which it fits. */
static void place(Encoder *e, KnownObject *object, Str name) {
    Terms *t = e->terms;
    uint32_t width = e->world->pointer_width;
    if (e->world->globals.count + e->world->slots.count >= MAX_KNOWN_OBJECTS)
        too_large(e, "too many objects");
    Term anywhere = term_variable(t, arena_printf(e->arena, "%.*s.address", STR_ARG(name)), width, 0);
    object->placement = anywhere;
    object->address = term_and(t, anywhere, term_u64(t, width, -object->align));
    Term is_misplaced =
        term_or(t, term_is_zero(t, object->address), term_uadd_overflows(t, object->address, object->size));
    world_add_fact(e->world,
                   term_not(t, term_and(t, term_ule(t, object->size, largest_size(e)), is_misplaced)));
}

static SymLane add_global(Encoder *e, Str key, KnownObject object) {
    World *world = e->world;
    object.id = term_u64(e->terms, OBJECT_WIDTH, world->globals.count + 1);
    object.exists = term_bool(e->terms, true);
    place(e, &object, object.origin->name);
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
    return (is_defined_for_good(global) ? layout_preferred_align : layout_abi_align)(layout,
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
                       : global->is_thread_local                                     ? "the thread-local"
                       : global->linkage == LINKAGE_EXTERN_WEAK                      ? "the extern_weak"
                       : attachments_find(&global->metadata, STR("absolute_symbol")) ? "the absolute symbol"
                                                                                     : NULL;
    if (what) refuse(e, "%s @%.*s", what, STR_ARG(global->value.name));
}

SymLane global_pointer(Encoder *e, const Global *global) {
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
    object.align = global_align(after && !is_function ? after : before ? before : global);
    object.size = global_size(e, global);
    object.is_read_only = term_bool(e->terms, is_function || global->is_constant);
    /* The linker may merge these with others, or make them another name for one. */
    object.may_share_address =
        (before ? before : global)->significance == ADDRESS_UNNAMED && (is_function || global->is_constant);
    return add_global(e, text_str(&text), object);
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
    KnownObject label = {.origin = &block->value, .align = 1, .may_share_address = true};
    label.size = term_u64(e->terms, e->world->pointer_width, 0);
    label.is_read_only = term_bool(e->terms, true);
    return add_global(e, key, label);
}

static Term alloca_size(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    if (type_holds_scalable(inst->element_type) || inst->element_type->kind == TYPE_TARGET)
        refuse(e, "an alloca of no fixed size");
    if (inst->flags) refuse(e, "an inalloca or swifterror alloca");
    Term count = inst->operands.count ? well_defined_lane(e, use_operand(e, inst, 0).lanes[0]).bits
                                      : term_u64(t, 1, 1);
    uint32_t wide = term_width(t, count) + 64;
    Term size = term_mul(t, term_zext(t, count, wide),
                         term_u64(t, wide, layout_alloc_size(e->layout, inst->element_type)));
    undefined_if(e, term_ult(t, term_zext(t, largest_size(e), wide), size));
    return term_zext(t, size, e->world->pointer_width);
}

/* The source may put an alloca anywhere, so it puts it where the target has its like. */
static KnownObject *target_slot_for(Encoder *e, const Instruction *inst, Term size) {
    KnownObject *found = NULL;
    FOR_EACH (slot, &e->world->slots) {
        if (slot->is_taken || !term_same(slot->size, size) || slot->align < inst->align) continue;
        if (str_equal(slot->origin->name, inst->value.name)) return slot;
        if (!found) found = slot;
    }
    return found;
}

SymValue encode_alloca(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    World *world = e->world;
    scalar_width(e, inst->value.type);
    Term size = alloca_size(e, inst),
         exists = term_is_constant(t, size, NULL) ? term_bool(t, true) : e->reached;
    if ((term_marks(t, size) | term_marks(t, exists)) & MARK_SOURCE)
        refuse(e, "an alloca whose size rests on a freeze");
    KnownObject *shared = e->side == SIDE_SOURCE ? target_slot_for(e, inst, size) : NULL;
    if (shared) {
        shared->is_taken = true;
        shared->exists = term_or(t, shared->exists, exists);
        shared->source_align = inst->align;
        return single_lane(e, pointer_to(e, shared));
    }
    KnownObject slot = {.id = term_u64(t, OBJECT_WIDTH, FIRST_STACK_OBJECT + world->slots.count),
                        .size = size,
                        .is_read_only = term_bool(t, false),
                        .exists = exists,
                        .align = inst->align,
                        .source_align = inst->align,
                        .origin = &inst->value,
                        .is_taken = e->side == SIDE_SOURCE};
    place(e, &slot, inst->value.name);
    VEC_PUSH(e->arena, &world->slots, slot);
    return single_lane(e, pointer_to(e, &slot));
}
