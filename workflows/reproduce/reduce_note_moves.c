/* The edits of flags, attributes, metadata and what surrounds the functions. */
#include "semantics/structure/annotation.h"
#include "workflows/reproduce/reduce_moves.h"

void list_flags(Moves *moves) {
    static const Flags droppable = (FLAG_AFN << 1) - 1;
    FOR_EACH_OF_SIDE(inst, moves, SIDE_SOURCE) {
        const Instruction *twin = moves->is_free ? inst : twin_of(moves->matching, SIDE_SOURCE, inst);
        Flags flags = twin ? inst->flags & twin->flags & (droppable | FLAG_TAIL) : 0;
        if (flags) add_edit(moves, EDIT_FLAGS, inst, moves->is_free ? NULL : twin)->number = flags;
    }
}

/* Without one of these, what the pass did may be wrong for a plainer reason than the true one. */
static bool may_justify_a_change(const Attr *attr) {
    return attr->kind == ATTR_NOALIAS || attr->kind == ATTR_DEAD_ON_UNWIND ||
           attr->kind == ATTR_DEAD_ON_RETURN || attr->kind == ATTR_WRITABLE ||
           attr->kind == ATTR_INITIALIZES || attr->kind == ATTR_RANGE || attr->kind == ATTR_MEMORY;
}

static void add_note(Moves *moves, StrMap *seen, Str name) {
    if (strmap_get(seen, name)) return;
    strmap_put(moves->arena, seen, name, seen);
    add_edit(moves, EDIT_NOTE, NULL, NULL)->name = name;
}

static void add_attr_notes(Moves *moves, StrMap *seen, const AttrSet *attrs) {
    FOR_EACH (attr, attrs)
        if (moves->is_free || moves->has_fix || !may_justify_a_change(attr))
            add_note(moves, seen, attr_name(attr));
}

void list_notes(Moves *moves) {
    StrMap seen = {0};
    for (Side side = 0; side < side_count(moves); side++)
        FOR_EACH (item, &moves->matching->functions[side]->global.module->functions) {
            const Function *function = *item;
            add_attr_notes(moves, &seen, &function->global.attrs);
            add_attr_notes(moves, &seen, &function->result_attrs);
            FOR_EACH (argument, &function->arguments) add_attr_notes(moves, &seen, &(*argument)->attrs);
            FOR_EACH (block, &function->blocks)
                FOR_EACH_INSTRUCTION (inst, *block) {
                    FOR_EACH (attachment, &inst->metadata) add_note(moves, &seen, attachment->kind);
                    if (!inst->call) continue;
                    add_attr_notes(moves, &seen, &inst->call->attrs);
                    add_attr_notes(moves, &seen, &inst->call->result_attrs);
                    for (uint32_t i = 0; i < inst->call->argument_count; i++)
                        add_attr_notes(moves, &seen, &inst->call->argument_attrs[i]);
                }
        }
}

void list_argument_notes(Moves *moves) {
    FOR_EACH (argument, &moves->matching->functions[SIDE_SOURCE]->arguments)
        FOR_EACH (attr, &(*argument)->attrs) {
            if (!moves->is_free && !moves->has_fix && may_justify_a_change(attr)) continue;
            Edit *edit = add_edit(moves, EDIT_ARGUMENT_NOTE, NULL, NULL);
            edit->name = attr_name(attr);
            edit->number = (*argument)->value.index;
        }
}

void list_bodies(Moves *moves) {
    const Function *source = moves->matching->functions[SIDE_SOURCE];
    FOR_EACH (global, &source->global.module->globals) {
        const Function *function = as_function(&(*global)->value);
        if (function ? function != source && function_is_defined(function)
                     : (*global)->value.kind == VALUE_VARIABLE && (*global)->initializer)
            add_edit(moves, EDIT_BODY, NULL, NULL)->name = (*global)->value.name;
    }
}

void list_trimmings(Moves *moves) {
    const Function *source = moves->matching->functions[SIDE_SOURCE];
    if (function_result_type(source)->kind != TYPE_VOID) add_edit(moves, EDIT_RESULT, NULL, NULL);
    if (source->personality) add_edit(moves, EDIT_PERSONALITY, NULL, NULL);
    add_edit(moves, EDIT_LINKING, NULL, NULL);
    add_edit(moves, EDIT_TARGET, NULL, NULL);
}
