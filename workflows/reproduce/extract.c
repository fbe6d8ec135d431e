/* An excerpt is a shallow copy that is fit only to be printed: its operands are the original's values. */
#include "workflows/reproduce/extract.h"

#include "ir/build.h"
#include "ir/print.h"
#include "passes/edit/editor.h"
#include "semantics/structure/annotation.h"
#include "workflows/process.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    const Module *home; /* its globals stand for their namesakes of other modules */
    Module module;
    ModuleDetails details;
    IntMap seen, node_copies;
    StrMap type_names, comdat_names;
    VEC(const Value *) values; /* globals and constants, of which `values_done` have been looked into */
    VEC(Metadata *) nodes;     /* copies, whose fields from `nodes_done` on are still the originals' */
    uint32_t values_done, nodes_done;
} Excerpt;

static bool is_new_name(Excerpt *e, StrMap *names, Str name) {
    if (strmap_get(names, name)) return false;
    strmap_put(e->arena, names, name, e);
    return true;
}

static void meet_type(Excerpt *e, const Type *type) {
    if (!type || type->kind <= TYPE_POINTER || !set_add(e->arena, &e->seen, type)) return;
    meet_type(e, type->element);
    FOR_EACH (member, &type->members) meet_type(e, *member);
    if (type->kind == TYPE_STRUCT && type->name.size &&
        is_new_name(e, &e->type_names, str_of(type_to_string(e->arena, type))))
        VEC_PUSH(e->arena, &e->details.identified_structs, type);
}

static void meet_attrs(Excerpt *e, const AttrSet *attrs) {
    FOR_EACH (attr, attrs) meet_type(e, attr->type);
}

static const Global *namesake(const Module *module, const Global *global) {
    if (global->module == module) return global;
    const Global *other = module_find(module, global->value.name);
    return other && str_equal(other->value.name, global->value.name) ? other : NULL;
}

static void meet(Excerpt *e, const Value *value) {
    if (!value) return;
    meet_type(e, value->type);
    const Global *own = as_global(value) ? namesake(e->home, as_global(value)) : NULL;
    if (own) value = &own->value;
    bool has_parts = as_global(value) || value_is_among(value, VALUE_AGGREGATE, VALUE_PTRAUTH);
    if (has_parts && set_add(e->arena, &e->seen, value)) VEC_PUSH(e->arena, &e->values, value);
}

static bool is_debug_node(const Metadata *node) { return node && node->kind == METADATA_SPECIALIZED; }

static Metadata *node_copy(Excerpt *e, Metadata *node) {
    if (is_debug_node(node))
        return arena_copy(e->arena, &(Metadata){.kind = METADATA_TUPLE}, 1, sizeof *node);
    if (node) meet(e, node->value);
    if (!node || node->kind != METADATA_TUPLE) return node;
    Metadata *copy = intmap_get_pointer(&e->node_copies, (uintptr_t)node);
    if (copy) return copy;
    copy = arena_copy(e->arena, node, 1, sizeof *node);
    intmap_put_pointer(e->arena, &e->node_copies, (uintptr_t)node, copy);
    VEC_PUSH(e->arena, &e->nodes, copy);
    copy->number = e->details.numbered_metadata.count;
    if (copy->is_numbered) VEC_PUSH(e->arena, &e->details.numbered_metadata, copy);
    return copy;
}

static void copy_fields(Excerpt *e, Metadata *copy) {
    Metadata original = *copy;
    memset(&copy->fields, 0, sizeof copy->fields);
    FOR_EACH (field, &original.fields) {
        if (is_debug_node(field->node)) continue;
        Metadata *node = node_copy(e, field->node);
        VEC_PUSH(e->arena, &copy->fields, (MetadataField){field->label, node});
    }
}

static Attachments attachments_copy(Excerpt *e, const Attachments *attachments) {
    Attachments copy = {0};
    FOR_EACH (attachment, attachments)
        if (!is_debug_node(attachment->node))
            VEC_PUSH(e->arena, &copy, (Attachment){attachment->kind, node_copy(e, attachment->node)});
    return copy;
}

static void meet_instruction(Excerpt *e, const Instruction *inst) {
    meet_type(e, inst->value.type);
    meet_type(e, inst->element_type);
    FOR_EACH (operand, &inst->operands) meet(e, *operand);
    const CallSite *call = inst->call;
    if (!call) return;
    meet_type(e, call->function_type);
    meet_attrs(e, &call->attrs);
    for (uint32_t i = 0; i < call->argument_count; i++) meet_attrs(e, &call->argument_attrs[i]);
}

static Instruction *instruction_copy(Excerpt *e, const Instruction *inst) {
    meet_instruction(e, inst);
    Instruction *copy = arena_copy(e->arena, inst, 1, sizeof *inst);
    copy->next = NULL;
    copy->debug_records = NULL;
    copy->metadata = attachments_copy(e, &inst->metadata);
    for (uint32_t i = 0; inst->call && i < inst->operands.count; i++) {
        if (inst_operand(inst, i)->kind != VALUE_METADATA) continue;
        if (copy->operands.items == inst->operands.items)
            copy->operands.items =
                arena_copy(e->arena, inst->operands.items, inst->operands.count, sizeof(Value *));
        MetadataValue *operand = arena_copy(e->arena, inst_operand(inst, i), 1, sizeof *operand);
        operand->node = node_copy(e, operand->node);
        copy->operands.items[i] = &operand->value;
    }
    return copy;
}

static Global *function_copy(Excerpt *e, const Function *function) {
    Function *copy = arena_copy(e->arena, function, 1, sizeof *function);
    meet(e, function->personality);
    meet(e, function->prefix);
    meet(e, function->prologue);
    FOR_EACH (argument, &function->arguments) meet_attrs(e, &(*argument)->attrs);
    copy->blocks.items = NEW_ARRAY(e->arena, Block *, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        Block *block = arena_copy(e->arena, function->blocks.items[i], 1, sizeof *block);
        Instruction **link = &block->first;
        FOR_EACH_INSTRUCTION (inst, function->blocks.items[i]) {
            if (is_debug_call(inst)) continue;
            *link = instruction_copy(e, inst);
            link = &(*link)->next;
        }
        copy->blocks.items[i] = block;
    }
    return &copy->global;
}

static void add_global(Excerpt *e, const Global *global) {
    const Function *function = as_function(&global->value);
    Global *copy = function ? function_copy(e, function) : arena_copy(e->arena, global, 1, sizeof *global);
    meet_type(e, global->value_type);
    meet_attrs(e, &global->attrs);
    meet(e, global->initializer);
    copy->metadata = attachments_copy(e, &global->metadata);
    const Comdat *comdat = global->link_details->comdat;
    if (comdat && is_new_name(e, &e->comdat_names, comdat->name))
        VEC_PUSH(e->arena, &e->details.comdats, (Comdat *)comdat);
    VEC_PUSH(e->arena, &e->module.globals, copy);
}

static void close_excerpt(Excerpt *e) {
    while (e->values_done < e->values.count || e->nodes_done < e->nodes.count) {
        if (e->nodes_done < e->nodes.count) {
            copy_fields(e, e->nodes.items[e->nodes_done++]);
            continue;
        }
        const Value *value = e->values.items[e->values_done++];
        const Constant *constant = as_constant(value);
        if (!constant)
            add_global(e, as_global(value));
        else if (constant->expression)
            meet_instruction(e, constant->expression);
        else
            FOR_EACH (part, &constant->parts) meet(e, *part);
    }
}

/* The other flags are for the linker, the debugger and the code generator. */
static bool bears_on_meaning(const Metadata *flag) {
    static const char *const names[] = {"SemanticInterposition", "wchar_size", "eh-asynch", "target-abi",
                                        NULL};
    const Metadata *name = metadata_field(flag, 1);
    return name && name_is_among(name->text, names);
}

static Excerpt *excerpt_new(Arena *arena, const Module *home) {
    Excerpt *e = NEW(arena, Excerpt);
    *e = (Excerpt){.arena = arena,
                   .home = home,
                   .module = {.layout = home->layout, .triple = home->triple, .details = &e->details}};
    FOR_EACH (named, &home->details->named_metadata) {
        bool is_flags = str_equal(named->name, STR("llvm.module.flags"));
        if (!is_flags && !str_equal(named->name, STR("llvm.errno.tbaa"))) continue;
        NamedMetadata kept = {.name = named->name};
        FOR_EACH (node, &named->nodes)
            if (!is_flags || bears_on_meaning(*node)) VEC_PUSH(arena, &kept.nodes, node_copy(e, *node));
        if (kept.nodes.count) VEC_PUSH(arena, &e->details.named_metadata, kept);
    }
    return e;
}

static int compare_places(const void *a, const void *b) {
    const Value *first = &(*(Global *const *)a)->value, *second = &(*(Global *const *)b)->value;
    if (first->index != second->index) return first->index < second->index ? -1 : 1;
    size_t size = first->name.size < second->name.size ? first->name.size : second->name.size;
    int order = memcmp(first->name.data, second->name.data, size);
    return order ? order : (first->name.size > size) - (second->name.size > size);
}

/* In the module's order, since the numbers of unnamed globals must rise. */
static Str excerpt_text(Arena *arena, Excerpt *e) {
    if (e->module.globals.count)
        qsort(e->module.globals.items, e->module.globals.count, sizeof(Global *), compare_places);
    Text text = {.arena = e->arena};
    print_module(&text, &e->module);
    return str_copy(arena, text_str(&text));
}

Str function_extracted(Arena *arena, const Function *function) {
    Arena scratch = {0};
    Excerpt *e = excerpt_new(&scratch, function->global.module);
    meet(e, &function->global.value);
    close_excerpt(e);
    Str text = excerpt_text(arena, e);
    arena_free(&scratch);
    return text;
}

ExtractedPair pair_extracted(Arena *arena, const Function *source, const Function *target) {
    Arena scratch = {0};
    const Function *functions[SIDE_COUNT] = {source, target};
    Excerpt *excerpts[SIDE_COUNT];
    /* Each side's first global is its function, which the other side need not hold unless it names it. */
    uint32_t shared[SIDE_COUNT] = {1, 1};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        excerpts[side] = excerpt_new(&scratch, functions[side]->global.module);
        meet(excerpts[side], &functions[side]->global.value);
        close_excerpt(excerpts[side]);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (Side side = 0; side < SIDE_COUNT; side++) {
            Excerpt *from = excerpts[side], *to = excerpts[!side];
            for (; shared[side] < from->module.globals.count; shared[side]++, has_grown = true) {
                const Global *copy = from->module.globals.items[shared[side]];
                const Global *other = module_find(to->home, copy->value.name);
                if (other) meet(to, &other->value);
            }
            close_excerpt(to);
        }
    }
    ExtractedPair pair = {{excerpt_text(arena, excerpts[0]), excerpt_text(arena, excerpts[1])}};
    arena_free(&scratch);
    return pair;
}

Str pair_merged(Arena *arena, const Function *source, const Function *target, Side preferred) {
    Arena scratch = {0};
    Excerpt *e = excerpt_new(&scratch, (preferred == SIDE_SOURCE ? source : target)->global.module);
    meet(e, &source->global.value);
    meet(e, &target->global.value);
    close_excerpt(e);
    FOR_EACH (global, &e->module.globals) {
        Value *value = &(*global)->value;
        if (value->is_numbered) continue;
        if (str_equal(value->name, source->global.value.name)) value->index = UINT32_MAX - 1;
        if (str_equal(value->name, target->global.value.name)) value->index = UINT32_MAX;
    }
    Str text = excerpt_text(arena, e);
    arena_free(&scratch);
    return text;
}
