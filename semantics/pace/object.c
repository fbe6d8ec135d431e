/* semantics/pace/object.c: takes each alloca of the target for one of the source's. */
#include "semantics/pace/walk.h"

static const Symbol *source_object(Walk *walk, Frame *frame, const Local *local) {
    const Symbol **symbol = &frame->values[local->inst->value.index];
    if (*symbol) return *symbol;
    *symbol = symbol_fresh(&walk->table, SYMBOL_OBJECT, &local->inst->value);
    if (!local->is_in_cells)
        VEC_PUSH(
            walk->arena, &walk->objects,
            arena_copy(walk->arena, &(StackObject){*symbol, local, frame, false}, 1, sizeof(StackObject)));
    return *symbol;
}

static bool are_alike(Walk *walk, const Local *source, const Local *target) {
    Matcher *matcher = walk->table.matcher;
    return matcher_same_operation(matcher, source->inst, target->inst) &&
           (!source->inst->operands.count ||
            matcher_same_constant(matcher, inst_operand(source->inst, 0), inst_operand(target->inst, 0)));
}

/* The target's must be alive wherever the source's is. A callee's is new on each call, so its life must start
 * anew. */
static bool can_pair(Walk *walk, const StackObject *object, const Local *local) {
    return !object->is_paired &&
           (object->local->is_marked || (!local->is_marked && !object->frame->caller)) &&
           are_alike(walk, object->local, local);
}

/* The source's alloca in the same place, if it has as many that stay in memory; or NULL. */
static const Local *local_in_same_place(const Body *source, const Body *target, const Local *local) {
    const Local *found = NULL;
    uint32_t count = 0;
    FOR_EACH (own, &source->locals)
        if (!(*own)->is_in_cells && count++ < target->locals.count &&
            target->locals.items[count - 1] == local)
            found = *own;
    return count == target->locals.count ? found : NULL;
}

/* Any pairing that is one to one is sound. Failing the same place, the likeliest is with the first that the
 * source has used, or else has. */
static const Symbol *paired_object(Walk *walk, const Local *local) {
    Frame *top = walk->tops[SIDE_SOURCE];
    const Local *likeliest = local_in_same_place(top->body, walk->tops[SIDE_TARGET]->body, local);
    if (likeliest) source_object(walk, top, likeliest);
    for (uint32_t i = 0, unused = 0; i < walk->objects.count || unused < top->body->locals.count;) {
        if (i == walk->objects.count) {
            const Local *own = top->body->locals.items[unused++];
            if (types_match(own->inst->element_type, local->inst->element_type))
                source_object(walk, top, own);
            continue;
        }
        StackObject *object = walk->objects.items[i++];
        if ((likeliest && object->local != likeliest) || !can_pair(walk, object, local)) continue;
        object->is_paired = true;
        return object->symbol;
    }
    walk->has_failed = true;
    return symbol_fresh(&walk->table, SYMBOL_VARIABLE, NULL);
}

const Symbol *symbol_of(Walk *walk, Side side, Frame *frame, const Value *value) {
    if (value->kind > VALUE_BLOCK) return symbol_constant(&walk->table, side, value);
    const Local *local = local_under(frame->body, value);
    if (!local || &local->inst->value != value || frame->values[value->index])
        return frame->values[value->index];
    return side == SIDE_SOURCE ? source_object(walk, frame, local)
                               : (frame->values[value->index] = paired_object(walk, local));
}

/* The alloca of the target that the instruction at its cursor marks so; or NULL. */
static const Local *marked_by_target(const Path *path, Intrinsic marker) {
    const Cursor *cursor = &path->cursors[SIDE_TARGET];
    const Instruction *inst = cursor->at;
    if (inst->opcode != OP_CALL || inst_intrinsic(inst) != marker || inst->call->bundles.count) return NULL;
    const Value *pointer = inst_operand(inst, inst->call->argument_count - 1);
    const Local *local = local_under(cursor->frame->body, pointer);
    return local && &local->inst->value == pointer && is_bare_call(inst) && !(inst->flags & FLAG_TAIL) ? local
                                                                                                       : NULL;
}

static StackObject *object_with(const Walk *walk, const Symbol *symbol) {
    FOR_EACH (object, &walk->objects)
        if ((*object)->symbol == symbol) return *object;
    return NULL;
}

static void pass_marker(Walk *walk, Path *path, const StackObject *object) {
    Reasoner reasoner = reasoner_for(walk, path);
    Spot whole = {.address = object->symbol, .sealed = object->local->is_sealed ? object->local->inst : NULL};
    path->contents = contents_after_write(&reasoner, walk->layout, path->contents, whole);
    path->offers = NULL;
    walk->has_failed |= path->debts != NULL;
    move_past(walk, &path->cursors[SIDE_TARGET], NULL);
}

void start_unmarked_locals(Walk *walk, Path *path) {
    Cursor *target = &path->cursors[SIDE_TARGET];
    Frame *frame = path->cursors[SIDE_SOURCE].frame;
    FOR_EACH (own, &frame->body->locals) {
        if ((*own)->is_marked) continue;
        const Local *local = marked_by_target(path, INTRINSIC_LIFETIME_START);
        const Symbol *symbol = source_object(walk, frame, *own),
                     **paired = local ? &target->frame->values[local->inst->value.index] : NULL;
        StackObject *object = object_with(walk, symbol);
        if (paired && !*paired && !object->is_paired && are_alike(walk, *own, local)) {
            object->is_paired = true;
            *paired = symbol;
        }
        walk->has_failed |= !paired || *paired != symbol;
        if (walk->has_failed) return;
        pass_marker(walk, path, object);
    }
}

bool end_local_of_callee(Walk *walk, Path *path) {
    Cursor *target = &path->cursors[SIDE_TARGET];
    const Local *local = marked_by_target(path, INTRINSIC_LIFETIME_END);
    const StackObject *object =
        local ? object_with(walk, target->frame->values[local->inst->value.index]) : NULL;
    if (!object || object->local->is_marked) return false;
    for (const Frame *frame = path->cursors[SIDE_SOURCE].frame; frame; frame = frame->caller)
        if (frame == object->frame) return false;
    pass_marker(walk, path, object);
    return true;
}
