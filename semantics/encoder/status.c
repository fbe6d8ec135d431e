/* semantics/encoder/status.c: which objects are live and which have escaped, as a history like memory's. */
#include "semantics/encoder/call.h"

enum { MAX_STATUS_DEPTH = 20000 };

typedef enum { STATUS_LIVE, STATUS_ESCAPED, STATUS_CALL, STATUS_MERGE } StatusKind;

struct Status {
    StatusKind kind;
    const Status *before, *otherwise;
    Term object;
    Term condition; /* that it is live, that it escapes, or that a merge is `before` */
    const SymCall *call;
};

static void append(Encoder *e, Status change) {
    change.before = e->state.status;
    e->state.status = arena_copy(e->arena, &change, 1, sizeof change);
}

void let_call_free(Encoder *e, const SymCall *call) {
    append(e, (Status){.kind = STATUS_CALL, .call = call});
}

void set_live(Encoder *e, Term object, Term is_live) {
    append(e, (Status){.kind = STATUS_LIVE, .object = object, .condition = is_live});
}

void let_escape(Encoder *e, Term object, Term condition) {
    Terms *t = e->terms;
    if (term_is_false(t, term_and(t, condition, object_is_private(t, object)))) return;
    append(e, (Status){.kind = STATUS_ESCAPED, .object = object, .condition = condition});
}

const Status *status_merged(Encoder *e, Term condition, const Status *a, const Status *b) {
    Status merge = {.kind = STATUS_MERGE, .before = a, .otherwise = b, .condition = condition};
    return a == b ? a : arena_copy(e->arena, &merge, 1, sizeof merge);
}

Term is_on_heap(Encoder *e, Term object) {
    Terms *t = e->terms;
    Term is_new = term_extract(t, object, HEAP_BIT, 1), is_local = object_is_local(t, object);
    if (world_known_object(e->world, object) || term_is_true(t, is_local)) return is_new;
    return term_ite(t, is_local, is_new, world_ask(e->world, GIVES_ON_HEAP, object_number(t, object)));
}

static Term at_the_start(Encoder *e, StatusKind kind, Term object) {
    Terms *t = e->terms;
    if (kind == STATUS_ESCAPED || world_known_object(e->world, object))
        return term_bool(t, kind == STATUS_LIVE);
    return term_or(t, object_is_local(t, object),
                   term_not(t, world_ask(e->world, GIVES_FREED, object_number(t, object))));
}

static bool cannot_matter(Encoder *e, const Status *status, StatusKind kind, Term object) {
    if (status->kind == STATUS_MERGE) return false;
    if (status->kind == STATUS_CALL)
        return kind != STATUS_LIVE || term_is_false(e->terms, is_on_heap(e, object));
    return status->kind != kind ||
           term_is_false(e->terms, objects_are_same(e->terms, status->object, object));
}

static Term look_up(Encoder *e, const Status *status, StatusKind kind, Term object);

static Term look_afresh(Encoder *e, const Status *status, StatusKind kind, Term object) {
    Terms *t = e->terms;
    if (!status) return at_the_start(e, kind, object);
    Term before = look_up(e, status->before, kind, object);
    switch (status->kind) {
    case STATUS_MERGE:
        return term_ite(t, status->condition, before, look_up(e, status->otherwise, kind, object));
    case STATUS_CALL: return term_and(t, before, term_not(t, call_frees(e, status->call, object)));
    case STATUS_LIVE:
        return term_ite(t, objects_are_same(t, status->object, object), status->condition, before);
    case STATUS_ESCAPED: break;
    }
    return term_or(t, before, term_and(t, objects_are_same(t, status->object, object), status->condition));
}

static Term look_up(Encoder *e, const Status *status, StatusKind kind, Term object) {
    while (status && cannot_matter(e, status, kind, object)) status = status->before;
    const uint64_t key[] = {(uintptr_t)status, pair_key(kind, object.id)};
    const Term *cached = strmap_get(&e->statuses, (Str){(const char *)key, sizeof key});
    if (cached) return *cached;
    if (++e->read_depth > MAX_STATUS_DEPTH) too_large(e, "too many calls that may free memory");
    Term answer = look_afresh(e, status, kind, object);
    e->read_depth--;
    strmap_put(e->arena, &e->statuses, (Str){arena_copy(e->arena, key, 1, sizeof key), sizeof key},
               arena_copy(e->arena, &answer, 1, sizeof answer));
    return answer;
}

Term is_live(Encoder *e, const Status *status, Term object) {
    return look_up(e, status, STATUS_LIVE, object);
}

Term may_be_read(Encoder *e, Term object) {
    Term is_on_stack = object_is_on_stack(e->terms, object);
    return term_is_true(e->terms, is_on_stack)
               ? is_on_stack
               : term_or(e->terms, is_on_stack, is_live(e, e->state.status, object));
}

Term has_escaped(Encoder *e, const Status *status, Term object) {
    return look_up(e, status, STATUS_ESCAPED, object);
}
