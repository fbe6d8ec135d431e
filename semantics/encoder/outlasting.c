/* semantics/encoder/outlasting.c: what the target says to its caller, or to a later inlining, that no run of
 * the function alone can show. */
#include "semantics/encoder/contract.h"

static uint64_t dereferenceable_size(const Encoder *side, uint32_t argument) {
    const Attr *attr = argument_promise(side, argument, ATTR_DEREFERENCEABLE);
    if (!attr) attr = argument_promise(side, argument, ATTR_DEREFERENCEABLE_OR_NULL);
    return attr ? attr->number : 0;
}

void doubt_freed_arguments(Encoder *e) {
    Terms *t = e->terms;
    for (uint32_t i = 0; e->side == SIDE_TARGET && i < e->function->arguments.count; i++) {
        if (!dereferenceable_size(e, i) || dereferenceable_size(e->source, i)) continue;
        SymLane pointer = usually(e, e->entered[i].lanes[0]);
        Term is_freed = term_not(t, is_live(e, e->state.status, pointer.object));
        doubt_if(e, term_and(t, is_freed, term_not(t, term_is_zero(t, pointer.bits))),
                 "dereferenceable, which the target adds to an argument that may be freed");
    }
}

void doubt_returned_provenance(Encoder *e, uint32_t argument, SymLane passed, SymLane result) {
    Terms *t = e->terms;
    if (!result.object.id || argument_promise(e->source, argument, ATTR_RETURNED)) return;
    Term differs = term_ne(t, object_base(t, passed.object), object_base(t, result.object));
    doubt_if(e, term_and(t, differs, term_not(t, result.poison)),
             "returned, on an argument of another provenance");
}

/* Once the function is inlined, the caller's landing pad gets the selector. */
void note_resumed_selector(Encoder *e, SymLane selector) {
    Terms *t = e->terms;
    if (current_function(e) != e->function) return;
    SymLane usual = usually(e, selector);
    if (e->side == SIDE_SOURCE) {
        Term is_fixed = term_and(t, e->reached, term_not(t, usual.poison));
        if (!(term_marks(t, selector.bits) & MARK_OPEN))
            VEC_PUSH(e->arena, &e->resumptions, (Resumption){is_fixed, usual.bits});
        return;
    }
    FOR_EACH (source, &e->source->resumptions) {
        bool varies = term_marks(t, selector.bits) & MARK_OPEN ||
                      term_width(t, source->selector) != term_width(t, usual.bits);
        Term differs =
            varies ? term_bool(t, true) : term_or(t, usual.poison, term_ne(t, source->selector, usual.bits));
        doubt_if(e, term_and(t, source->reached, differs), "a change of the selector that resume passes on");
    }
}

void doubt_tail_markers(Encoder *e, const Instruction *source, const Instruction *target, Term guard) {
    /* Inlining rightly drops a callee's musttail. */
    Flags kept = source->block->function == e->source->function ? FLAG_MUSTTAIL | FLAG_NOTAIL : FLAG_NOTAIL;
    if (source->flags & ~target->flags & kept)
        doubt_if(e, guard, "musttail or notail, which the target drops");
}
