/* Volatile and atomic accesses are events: the machine makes each one, whole, after all that comes before it
 * and before all that follows. x86-64 orders plain accesses enough for all but a sequentially consistent
 * store or fence. */
#include "semantics/lowering/memory.h"

static bool is_ordered_access(const Instruction *inst) {
    return inst->opcode == OP_LOAD || inst->opcode == OP_STORE || inst->opcode == OP_ATOMICRMW ||
           inst->opcode == OP_CMPXCHG;
}

static bool is_at_its_place(Walk *w, const Instruction *inst, X86Access access) {
    if (!is_ordered_access(inst) || w->path->is_over) return false;
    bool is_store = inst->opcode == OP_STORE;
    const Type *type = inst->opcode == OP_LOAD ? inst->value.type : inst_operand(inst, !is_store)->type;
    if (type_has_parts(type) || layout_store_size(&w->flat.module->layout, type) != access.size) return false;
    FlatLane address = source_defined(w, inst_operand(inst, is_store));
    uint32_t space = inst_operand(inst, is_store)->type->address_space;
    placing_compare(w, address, access.address);
    return (!space || w->subject->kernel) &&
           proves(w->logic, w->path->facts,
                  term_eq(w->terms, address_past(w, address.bits, space, 0), access.address), TRY_FIRMLY);
}

static bool is_pending(const Walk *w, Span span, bool is_store) {
    int32_t owed = 0;
    for (const Touch *touch = w->path->source.touches; touch; touch = touch->older)
        owed += touch->inst && touch->is_store == is_store &&
                (spans_meet(touch->span, span).size ||
                 (w->subject->kernel && term_marks(w->terms, touch->span.base) & MARK_UNPLACED));
    for (const Touch *touch = w->path->touches; touch; touch = touch->older)
        owed -= touch->is_store == is_store && spans_meet(touch->span, span).size;
    return owed > 0;
}

static void pass(Walk *w, Span read, Term value, const FlatLane *lanes, uint32_t count) {
    const Instruction *inst = w->path->source.next;
    if (w->subject->kernel && inst->ordering > ORDERING_MONOTONIC && !is_within_a_group(inst))
        walk_assume(w, "the waits and cache invalidations that order memory between work-groups are there");
    memory_demand_agreement(w, false);
    epoch_start(w, read, value, false);
    if (count)
        source_bind(w, &inst->value, (FlatValue){arena_copy(w->arena, lanes, count, sizeof *lanes), count});
    w->path->source.next = inst->next;
    source_advance(w, ADVANCE_TO_BRANCH);
}

static bool is_at_a_fence(const Walk *w) {
    const Path *path = w->path;
    return path->source.next->opcode == OP_FENCE || is_unseen_barrier(w, path->source.next);
}

void ordered_fence(Walk *w, bool is_full) {
    while (is_at_a_fence(w) && !w->path->is_over) {
        const Instruction *fence = w->path->source.next;
        if (!w->subject->kernel && fence->ordering == ORDERING_SEQ_CST &&
            !str_equal(fence->sync_scope, STR("singlethread"))) {
            if (!is_full) return;
            is_full = false;
        }
        pass(w, (Span){0}, NO_TERM, NULL, 0);
    }
}

void ordered_fence_if_reached(Walk *w) {
    if (!is_at_a_fence(w) || !memory_agrees(w, w->path->source.touches)) return;
    for (const Touch *touch = w->path->source.touches; touch; touch = touch->older) {
        const Touch *made = w->path->touches;
        while (made && !spans_meet(made->span, touch->span).size) made = made->older;
        bool is_constant =
            w->gpu_world.launch &&
            gpu_launch_bytes(w->gpu_world.launch, span_start(w, touch->span), touch->span.size).id;
        if (touch->inst && !touch->is_store && !made && !is_constant) return;
    }
    ordered_fence(w, false);
}

/* False if the access is one of the plain ones that come before the source's event. */
static bool has_caught_up(Walk *w, X86Access access, bool is_store) {
    const Instruction *inst = w->path->source.next;
    if (!is_ordered_access(inst) && !is_at_a_fence(w)) return false;
    int64_t offset;
    bool is_slot = frame_offset(w, access.address, &offset) && !frame_is_shared(w->frame, offset);
    if (is_slot && access.is_locked && is_store) ordered_fence(w, true);
    is_slot &= frame_is_all_placed(w->frame) || inst->opcode == OP_FENCE;
    if (is_slot || (!access.is_locked && is_pending(w, span_at(w, access.address, access.size), is_store)))
        return false;
    ordered_fence(w, false);
    if (!is_at_its_place(w, w->path->source.next, access)) return false;
    gpu_check_event(w, w->path->source.next);
    return true;
}

static FlatLane plain_lane(Walk *w, Term bits) {
    return (FlatLane){.bits = bits, .poison = term_bool(w->terms, false)};
}

bool ordered_load(Walk *w, X86Access access, Term *value) {
    if (!has_caught_up(w, access, false)) return false;
    const Instruction *inst = w->path->source.next;
    if (inst->opcode != OP_LOAD && !access.is_locked) return false;
    *value = w->locked_value = fresh(w, 8 * access.size);
    if (inst->opcode != OP_LOAD) return true;
    FlatLane lane =
        plain_lane(w, term_extract(w->terms, *value, 0,
                                   (uint32_t)layout_bit_size(&w->flat.module->layout, inst->value.type)));
    pass(w, span_at(w, access.address, access.size), *value, &lane, 1);
    return true;
}

static Term updated(Terms *t, RmwOperation operation, Term old, Term operand) {
    static Term (*const operations[RMW_COUNT])(Terms *, Term, Term) = {[RMW_ADD] = term_add,
                                                                       [RMW_SUB] = term_sub,
                                                                       [RMW_AND] = term_and,
                                                                       [RMW_OR] = term_or,
                                                                       [RMW_XOR] = term_xor};
    if (operation >= RMW_MAX && operation <= RMW_UMIN) {
        Term is_less = (operation <= RMW_MIN ? term_slt : term_ult)(t, old, operand);
        return operation == RMW_MAX || operation == RMW_UMAX ? term_ite(t, is_less, operand, old)
                                                             : term_ite(t, is_less, old, operand);
    }
    return operation == RMW_XCHG   ? operand
           : operations[operation] ? operations[operation](t, old, operand)
                                   : NO_TERM;
}

bool ordered_store(Walk *w, X86Access access, Term value) {
    Terms *t = w->terms;
    if (!has_caught_up(w, access, true)) return false;
    const Instruction *inst = w->path->source.next;
    bool needs_lock = inst->opcode != OP_STORE || (inst->ordering == ORDERING_SEQ_CST && !w->subject->kernel);
    if (inst->opcode == OP_LOAD || (needs_lock && !access.is_locked) ||
        (inst->flags & FLAG_VOLATILE && !needs_lock && access.is_locked))
        return false;
    FlatLane operand = flat_operand(&w->flat, inst_operand(inst, inst->opcode != OP_STORE)).lanes[0];
    Term old = w->locked_value, wanted = term_zext(t, operand.bits, 8 * access.size);
    FlatLane results[] = {plain_lane(w, old), plain_lane(w, old)};
    uint32_t count = inst->opcode == OP_CMPXCHG ? 2 : inst->opcode == OP_ATOMICRMW;
    if (inst->opcode == OP_ATOMICRMW) wanted = updated(t, inst->rmw_operation, old, wanted);
    if (inst->opcode == OP_CMPXCHG) {
        results[1].bits = term_eq(t, old, wanted);
        wanted =
            term_ite(t, results[1].bits, flat_operand(&w->flat, inst_operand(inst, 2)).lanes[0].bits, old);
    }
    if (!wanted.id ||
        (inst->opcode == OP_ATOMICRMW && inst->rmw_operation >= RMW_MAX && !w->subject->kernel)) {
        not_modelled(w, "an atomic operation that needs a loop");
        return true;
    }
    demand(w, term_or(t, operand.poison, term_eq(t, wanted, value)), "that the same value is stored");
    pass(w, count ? span_at(w, access.address, access.size) : (Span){0}, old, results, count);
    return true;
}
