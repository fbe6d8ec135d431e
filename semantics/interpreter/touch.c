#include "semantics/interpreter/touch.h"

#include "semantics/interpreter/alias.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/pages.h"

enum { TOUCHES_IN_A_STEP = 16 };

Touch touch_of(Machine *m, Lane pointer, uint64_t size, TouchKind kind) {
    Touch touch = {.object = pointer.object,
                   .start = pointer_offset(m, pointer),
                   .size = size,
                   .basis = pointer.basis,
                   .kind = kind,
                   .inst = as_instruction(m->current),
                   .time = m->run.steps,
                   .frame_time = top_frame(m)->entered_at};
    if (!touch.inst || !touch.inst->metadata.count) return touch;
    touch.tbaa = attachments_find(&touch.inst->metadata, STR("tbaa"));
    touch.scopes = attachments_find(&touch.inst->metadata, STR("alias.scope"));
    touch.noalias = attachments_find(&touch.inst->metadata, STR("noalias"));
    if (touch.tbaa && !tbaa_is_understood(touch.tbaa)) {
        doubt_source(m, "the source's !tbaa with sizes");
        touch.tbaa = NULL;
    }
    return touch;
}

static bool overlap(const Touch *a, const Touch *b) {
    return a->start - b->start < b->size || b->start - a->start < a->size;
}

static bool changes(const Touch *touch) { return touch->kind == TOUCH_WRITE || touch->kind == TOUCH_FREE; }

/* A scope holds within one call of its function, and from one declaration to the next. */
static bool scopes_part(const Machine *m, const Touch *old, const Touch *new) {
    if (old->frame_time != new->frame_time) return false;
    const Metadata *scope = separating_scope(old->scopes, new->noalias);
    if (!scope) scope = separating_scope(new->scopes, old->noalias);
    return scope && intmap_get(&m->scope_starts, (uintptr_t)scope) <= old->time;
}

static bool noalias_parts(const Machine *m, const Touch *old, const Touch *new) {
    const Touch *both[] = {old, new};
    for (size_t i = 0; i < COUNT_OF(both); i++) FOR_EACH_BASIS(basis, m, both[i]->basis)
    if (basis->is_noalias && old->time >= basis->entered_at && !descends_from(m, both[!i]->basis, basis))
        return true;
    return false;
}

/* The promise that two overlapping touches break, or NULL. */
static const char *broken_promise(const Machine *m, const Touch *old, const Touch *new) {
    if (old->kind == TOUCH_INVARIANT)
        return new->kind == TOUCH_WRITE || (new->kind == TOUCH_FREE &&new->is_stray) ? "an invariant" : NULL;
    if (new->kind == TOUCH_INVARIANT || (!changes(old) && !changes(new))) return NULL;
    if (noalias_parts(m, old, new)) return "noalias";
    if (old->tbaa && new->tbaa && !tbaa_may_alias(old->tbaa, new->tbaa)) return "!tbaa";
    return scopes_part(m, old, new) ? "an alias scope" : NULL;
}

static const Touch *find_conflict(Machine *m, const Touch *touch, const char **promise) {
    const Allocation *object = object_at(m, touch->object);
    spend(m, object->touches.count / TOUCHES_IN_A_STEP);
    FOR_EACH (old, &object->touches) {
        *promise = overlap(old, touch) ? broken_promise(m, old, touch) : NULL;
        if (*promise) return old;
    }
    return NULL;
}

bool touch_conflicts(Machine *m, const Touch *touch) {
    const char *promise;
    return find_conflict(m, touch, &promise) != NULL;
}

bool stretches_hold(const Stretches *stretches, ObjectId object, uint64_t offset) {
    FOR_EACH (stretch, stretches)
        if (stretch->object == object && offset - stretch->start < stretch->size) return true;
    return false;
}

/* A callee could not know of the promise when it wrote. The next run keeps it from writing there. */
static void shield(Machine *m, const Touch *touch) {
    if (is_source(m) && !stretches_hold(&m->consensus->shielded, touch->object, touch->start))
        VEC_PUSH(m->consensus->arena, &m->consensus->shielded,
                 (Stretch){touch->object, touch->start, touch->size});
}

static uint64_t load_key(const Touch *touch) {
    Str name = touch->inst->value.name;
    return hash_combine(hash_combine(hash_bytes(name.data, name.size), touch->object), touch->start);
}

/* A load that the source lacks may give any value, where it would otherwise be undefined. */
static bool may_be_speculated(const Machine *m, const Touch *touch) {
    return is_target(m) && touch->kind == TOUCH_READ && touch->inst && !touch->is_stray &&
           !intmap_get(&m->options->leader->loads, load_key(touch));
}

/* Whether one touch may stand for both, so that a walk over an array leaves a history of one. */
static bool can_join(const Machine *m, const Touch *old, const Touch *new) {
    bool is_timed = (new->scopes || new->noalias) && m->scope_starts.count;
    return new->kind <= TOUCH_WRITE && !old->is_stray && !new->is_stray && !is_timed &&
           old->start <= new->start + new->size &&new->start <=
                   old->start + old->size &&may_be_speculated(m, old) ==
               may_be_speculated(m, new);
}

static void remember(Machine *m, const Touch *touch) {
    Allocation *object = object_at(m, touch->object);
    FOR_EACH (old, &object->touches) {
        if (old->inst != touch->inst || old->kind != touch->kind || old->basis != touch->basis ||
            old->frame_time != touch->frame_time)
            continue;
        if ((old->start != touch->start || old->size != touch->size) && !can_join(m, old, touch)) continue;
        uint64_t old_end = old->start + old->size, end = touch->start + touch->size;
        if (touch->start < old->start) old->start = touch->start;
        old->size = (end > old_end ? end : old_end) - old->start;
        old->time = touch->time;
        return;
    }
    VEC_PUSH(&m->fixed, &object->touches, *touch);
}

static bool reads_invariant(const Touch *touch) {
    if (touch->tbaa && tbaa_is_constant(touch->tbaa)) return true;
    return touch->inst && touch->inst->opcode == OP_LOAD && touch->inst->metadata.count &&
           attachments_find(&touch->inst->metadata, STR("invariant.load"));
}

/* The bytes hold one value for all of the run, before the load too. */
static bool make_invariant(Machine *m, Touch touch) {
    for (uint64_t i = 0; i < touch.size; i++) {
        Cell cell = peek_cell(m, touch.object, touch.start + i);
        if (cell.is_stray) shield(m, &touch);
        if (cell.is_written) return undefined(m, NULL, "an invariant load of bytes that were written");
    }
    touch.kind = TOUCH_INVARIANT;
    remember(m, &touch);
    return true;
}

bool make_touch(Machine *m, Touch touch) {
    if (!m->heeds_promises) return true;
    if (is_source(m) && touch.kind == TOUCH_READ && touch.inst)
        intmap_put(m->results, &m->run.loads, load_key(&touch), 1);
    const char *promise = NULL;
    const Touch *old = find_conflict(m, &touch, &promise);
    if (old && (may_be_speculated(m, old) || may_be_speculated(m, &touch))) {
        doubt_rest(m, arena_printf(&m->heap, "a new load that breaks %s", promise));
    } else if (old) {
        if (old->is_stray) shield(m, old);
        return undefined(m, NULL, "two accesses to offset %llu of %s break %s",
                         (unsigned long long)(old->start > touch.start ? old->start : touch.start),
                         object_name(m, touch.object), promise);
    }
    if (object_at(m, touch.object)->is_watched || touch.kind == TOUCH_INVARIANT || touch.tbaa ||
        touch.scopes || touch.noalias)
        remember(m, &touch);
    if (touch.kind == TOUCH_WRITE && touch.tbaa && tbaa_is_constant(touch.tbaa))
        return undefined(m, NULL, "a write to what its !tbaa calls constant");
    return touch.kind != TOUCH_READ || !reads_invariant(&touch) || make_invariant(m, touch);
}

void end_invariant(Machine *m, Lane pointer) {
    Allocation *object = object_at(m, pointer.object);
    for (uint32_t i = object->touches.count; i--;) {
        Touch *touch = &object->touches.items[i];
        if (touch->kind != TOUCH_INVARIANT || !touch->inst->call ||
            touch->start != pointer_offset(m, pointer))
            continue;
        *touch = object->touches.items[--object->touches.count];
        return;
    }
}

void restart_scopes(Machine *m, const Instruction *call) {
    const Metadata *list = ((const MetadataValue *)inst_operand(call, 0))->node;
    FOR_EACH (scope, &list->fields)
        intmap_put(&m->fixed, &m->scope_starts, (uintptr_t)scope->node, m->run.steps);
}

void export_noalias_stretches(Machine *m) {
    FOR_EACH (object, &m->objects.all)
        FOR_EACH (touch, &object->touches)
            if (touch->kind != TOUCH_INVARIANT && is_noalias_based(m, touch->basis))
                VEC_PUSH(m->results, &m->run.noalias_stretches,
                         (Stretch){touch->object, touch->start, touch->size});
}
