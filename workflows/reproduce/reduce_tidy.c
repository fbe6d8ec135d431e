/* The edits that concern a whole module: annotations, bodies, linking, and names. */
#include "semantics/structure/annotation.h"
#include "workflows/counterpart.h"
#include "workflows/reproduce/reduce_parts.h"

enum { LONGEST_TIDY_NAME = 12, LONGEST_TIDY_GLOBAL = 24 };

static void drop_attr(Arena *arena, AttrSet *attrs, Str name) {
    AttrSet kept = {0};
    FOR_EACH (attr, attrs)
        if (!str_equal(attr_name(attr), name)) VEC_PUSH(arena, &kept, *attr);
    *attrs = kept;
}

static void drop_note(Arena *arena, Function *function, Str name) {
    drop_attr(arena, &function->global.attrs, name);
    drop_attr(arena, &function->result_attrs, name);
    FOR_EACH (argument, &function->arguments) drop_attr(arena, &(*argument)->attrs, name);
    FOR_EACH (block, &function->blocks)
        for (Instruction *inst = (*block)->first; inst; inst = inst->next) {
            uint32_t kept = 0;
            FOR_EACH (attachment, &inst->metadata)
                if (!str_equal(attachment->kind, name)) inst->metadata.items[kept++] = *attachment;
            inst->metadata.count = kept;
            if (!inst->call) continue;
            drop_attr(arena, &inst->call->attrs, name);
            drop_attr(arena, &inst->call->result_attrs, name);
            for (uint32_t i = 0; i < inst->call->argument_count; i++)
                drop_attr(arena, &inst->call->argument_attrs[i], name);
        }
}

static void drop_body(Global *global) {
    Function *function = (Function *)as_function(&global->value);
    if (function) function->blocks.count = 0;
    if (function) function->personality = NULL;
    global->initializer = NULL;
    global->linkage = LINKAGE_EXTERNAL;
    global->link_details->comdat = NULL;
    global->metadata.count = 0;
}

static void drop_linking(Module *module) {
    module->details->named_metadata.count = 0;
    FOR_EACH (global, &module->globals) {
        *(*global)->link_details = (LinkDetails){0};
        (*global)->section = STR("");
        (*global)->metadata.count = 0;
        if ((*global)->value.kind != VALUE_FUNCTION) continue;
        (*global)->significance = ADDRESS_SIGNIFICANT;
        (*global)->align = 0;
    }
}

void tidy_module(Arena *arena, const Edit *edit, Function *subject) {
    Module *module = subject->global.module;
    Global *named = (Global *)module_find(module, edit->name);
    switch (edit->kind) {
    case EDIT_NOTE:
        FOR_EACH (function, &module->functions) drop_note(arena, *function, edit->name);
        break;
    case EDIT_ARGUMENT_NOTE:
        drop_attr(arena, &subject->arguments.items[edit->number]->attrs, edit->name);
        break;
    case EDIT_BODY:
        if (named && named != &subject->global) drop_body(named);
        break;
    case EDIT_LINKING: drop_linking(module); break;
    case EDIT_PERSONALITY: subject->personality = NULL; break;
    case EDIT_TARGET: module->triple = module->layout.text = STR(""); break;
    default: break;
    }
}

typedef struct {
    Arena *arena;
    StrMap taken; /* in either function */
    uint32_t counts[VALUE_BLOCK + 1];
} Namer;

static bool is_tidy(const Value *value) {
    return has_lasting_name(value) && value->name.size <= LONGEST_TIDY_NAME;
}

static void give_name(Namer *namer, Value *value, Value *partner) {
    static const char *const stems[] = {
        [VALUE_ARGUMENT] = "a", [VALUE_INSTRUCTION] = "v", [VALUE_BLOCK] = "b"};
    if (value->type->kind == TYPE_VOID || is_tidy(value)) return;
    Str name = STR("entry");
    for (bool is_first = value->kind == VALUE_BLOCK && !value->index;
         !is_first || strmap_get(&namer->taken, name); is_first = true)
        name = str_of(arena_printf(namer->arena, "%s%u", stems[value->kind], namer->counts[value->kind]++));
    strmap_put(namer->arena, &namer->taken, name, namer);
    value_set_name(value, (Name){.text = name});
    if (partner && !is_tidy(partner)) value_set_name(partner, (Name){.text = name});
}

static void note_names(Namer *namer, const Function *function) {
    FOR_EACH (argument, &function->arguments)
        strmap_put(namer->arena, &namer->taken, (*argument)->value.name, namer);
    FOR_EACH (block, &function->blocks) {
        strmap_put(namer->arena, &namer->taken, (*block)->value.name, namer);
        FOR_EACH_INSTRUCTION (inst, *block) strmap_put(namer->arena, &namer->taken, inst->value.name, namer);
    }
}

/* A mangled name says little once the body is gone. */
static void shorten_global_names(PairCopy *copy) {
    uint32_t count = 0;
    FOR_EACH (global, &copy->functions[SIDE_SOURCE]->global.module->globals) {
        Str name = (*global)->value.name;
        if (name.size <= LONGEST_TIDY_GLOBAL || str_starts_with(name, STR("llvm."))) continue;
        Global *other = (Global *)module_find(copy->functions[SIDE_TARGET]->global.module, name);
        const char *fresh =
            arena_printf(copy->arena, "%c%u", as_function(&(*global)->value) ? 'f' : 'g', count++);
        global_rename(*global, fresh);
        if (other) global_rename(other, fresh);
    }
}

void tidy_names(const Matching *matching, PairCopy *copy) {
    Function *source = copy->functions[SIDE_SOURCE], *target = copy->functions[SIDE_TARGET];
    Namer namer = {.arena = copy->arena};
    note_names(&namer, source);
    note_names(&namer, target);
    for (uint32_t i = 0; i < source->arguments.count; i++)
        give_name(&namer, &source->arguments.items[i]->value, &target->arguments.items[i]->value);
    give_name(&namer, &source->blocks.items[0]->value, &target->blocks.items[0]->value);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        FOR_EACH (argument, &copy->functions[side]->arguments) give_name(&namer, &(*argument)->value, NULL);
        FOR_EACH (block, &copy->functions[side]->blocks) {
            bool is_alike = side == SIDE_SOURCE && source->blocks.count == target->blocks.count;
            give_name(&namer, &(*block)->value,
                      is_alike ? &target->blocks.items[(*block)->value.index]->value : NULL);
            for (Instruction *inst = (*block)->first; inst; inst = inst->next) {
                const Instruction *twin =
                    twin_of(matching, side, intmap_get_pointer(&copy->originals, (uintptr_t)inst));
                give_name(&namer, &inst->value,
                          twin ? intmap_get_pointer(&copy->copies[!side], (uintptr_t)twin) : NULL);
            }
        }
    }
    shorten_global_names(copy);
}

static bool calls_itself_directly(const Function *function) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst->call && call_callee(inst) == &function->global.value) return true;
    return false;
}

/* Under two names the calls of themselves would differ, so those go to a declaration of the old name. */
static Function *detached(Arena *arena, Function *old) {
    Function *function = arena_copy(arena, old, 1, sizeof *old);
    function->global.link_details = NEW(arena, LinkDetails);
    function->global.value.name = STR("detached subject");
    FOR_EACH (block, &function->blocks) (*block)->function = function;
    module_add(old->global.module, &function->global);
    tidy_module(arena, &(Edit){.kind = EDIT_BODY, .name = old->global.value.name}, function);

    return function;
}

void tidy_subject(PairCopy *copy, Side side, bool keeps_callees_apart) {
    if (calls_itself_directly(copy->functions[side]))
        copy->functions[side] = detached(copy->arena, copy->functions[side]);
    Global *subject = &copy->functions[side]->global;
    FOR_EACH (global, &subject->module->globals) {
        const Function *function = as_function(&(*global)->value);
        Str name = (*global)->value.name;
        if (*global == subject) continue;
        if (str_starts_with(name, STR("src")) || str_starts_with(name, STR("tgt")) ||
            (*global)->value.is_numbered)
            global_rename(*global, arena_printf(copy->arena, "g.%.*s", STR_ARG(name)));
        if (keeps_callees_apart && side == SIDE_TARGET && function && function_is_defined(function))
            global_rename(*global, arena_printf(copy->arena, "%.*s.after", STR_ARG((*global)->value.name)));
    }
    global_rename(subject, side == SIDE_SOURCE ? "src" : "tgt");
    subject->linkage = LINKAGE_EXTERNAL;
    subject->link_details->comdat = NULL;
    copy->functions[side]->convention = STR("");
}
