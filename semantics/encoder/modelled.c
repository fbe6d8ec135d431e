/* semantics/encoder/modelled.c: what a modelled call promises beyond its model. The target earns such a
 * promise only where the source makes it of the same value. */
#include "semantics/encoder/call.h"

static const AttrKind argument_kinds[] = {ATTR_BYVAL,       ATTR_DEAD_ON_RETURN, ATTR_DEAD_ON_UNWIND,
                                          ATTR_INITIALIZES, ATTR_NOALIAS,        ATTR_RETURNED,
                                          ATTR_WRITABLE};

typedef struct Pledge {
    const Attr *attr;
    Term subject; /* NO_TERM for the call itself */
    Term reached;
} Pledge;

static bool says_as_much(const Attr *source, const Attr *target) {
    if (source->kind != target->kind) return false;
    return source->kind == ATTR_INITIALIZES ? ranges_are_within(target, source) : attrs_match(source, target);
}

static void pledge(Encoder *e, const Attr *attr, Term subject) {
    Terms *t = e->terms;
    if (!attr) return;
    if (e->side == SIDE_SOURCE) {
        VEC_PUSH(e->arena, &e->pledges, (Pledge){attr, subject, e->reached});
        return;
    }
    Term is_earned = term_bool(t, false);
    FOR_EACH (made, &e->source->pledges) {
        if (!says_as_much(made->attr, attr) || !made->subject.id != !subject.id) continue;
        if (!subject.id) return;
        if (term_width(t, made->subject) == term_width(t, subject))
            is_earned = term_or(t, is_earned, term_and(t, made->reached, term_eq(t, made->subject, subject)));
    }
    doubt_if(e, term_not(t, is_earned), "an attribute that the target adds to a modelled call");
}

/* What a library function or an intrinsic is known to keep needs no earning. */
static const Attr *own_promise(Encoder *e, const Call *call, uint32_t index, AttrKind kind) {
    const Attr *attr = promised(e, &call->arguments[index], kind);
    if (!attr || e->side == SIDE_SOURCE) return attr;
    if (inst_intrinsic(call->inst)) return find_promise(e, &call->inst->call->argument_attrs[index], kind);
    bool is_known =
        call->library.function && index < call->callee->arguments.count &&
        attrs_have(&library_promises(e->arena, call->inst, call->callee).argument_attrs[index], kind);
    return is_known ? NULL : attr;
}

void weigh_promises(Encoder *e, const Call *call) {
    const CallSite *site = call->inst->call;
    bool uses_heap = call->library.function >= LIBRARY_MALLOC && call->library.function <= LIBRARY_FREE;
    uses_heap |= promised(e, &call->whole, ATTR_ALLOCKIND) != NULL;
    if (uses_heap) pledge(e, find_promise(e, &site->attrs, ATTR_MEMORY), NO_TERM);
    if (is_volatile_bulk(call->inst)) pledge(e, find_promise(e, &site->attrs, ATTR_NOSYNC), NO_TERM);
    for (uint32_t i = 0; i < site->argument_count; i++) {
        if (!call->values[i].count || !call->arguments[i].count) continue;
        for (size_t k = 0; k < COUNT_OF(argument_kinds); k++) {
            const Attr *attr = own_promise(e, call, i, argument_kinds[k]);
            if (attr) pledge(e, attr, usually(e, call->values[i].lanes[0]).bits);
        }
    }
    /* Any other that gives a pointer gives one that is based on its first argument. */
    if (uses_heap || call->inst->value.type->kind != TYPE_POINTER || !site->argument_count ||
        !call->values[0].count)
        return;
    const Attr *attrs[] = {own_promise(e, call, 0, ATTR_CAPTURES),
                           find_promise(e, &site->result_attrs, ATTR_NOALIAS)};
    for (size_t i = 0; i < COUNT_OF(attrs); i++)
        if (attrs[i]) pledge(e, attrs[i], usually(e, call->values[0].lanes[0]).bits);
}
