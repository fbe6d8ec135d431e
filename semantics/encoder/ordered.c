/* semantics/encoder/ordered.c: volatile and atomic accesses, and fences, as events. */
#include "ir/build.h"
#include "semantics/encoder/contract.h"
#include "semantics/encoder/float.h"

static Term keep_second(Terms *t, Term a, Term b) { return (void)t, (void)a, b; }
static Term not_both(Terms *t, Term a, Term b) { return term_not(t, term_and(t, a, b)); }
static Term signed_max(Terms *t, Term a, Term b) { return min_or_max(t, INTRINSIC_SMAX, a, b); }
static Term signed_min(Terms *t, Term a, Term b) { return min_or_max(t, INTRINSIC_SMIN, a, b); }
static Term unsigned_max(Terms *t, Term a, Term b) { return min_or_max(t, INTRINSIC_UMAX, a, b); }
static Term unsigned_min(Terms *t, Term a, Term b) { return min_or_max(t, INTRINSIC_UMIN, a, b); }
static Term less_if_possible(Terms *t, Term a, Term b) {
    return term_ite(t, term_ult(t, a, b), a, term_sub(t, a, b));
}
static Term less_down_to_zero(Terms *t, Term a, Term b) { return term_sub(t, unsigned_max(t, a, b), b); }

static Term next_up_to(Terms *t, Term a, Term b) {
    uint32_t width = term_width(t, a);
    Term next = term_add(t, a, term_u64(t, width, 1));
    return term_ite(t, term_ult(t, a, b), next, term_u64(t, width, 0));
}

static Term next_down_from(Terms *t, Term a, Term b) {
    Term next = term_sub(t, a, term_u64(t, term_width(t, a), 1));
    return term_ite(t, term_ult(t, next, b), next, b);
}

static const Binary updates[RMW_COUNT] = {
    [RMW_XCHG] = keep_second,
    [RMW_ADD] = term_add,
    [RMW_SUB] = term_sub,
    [RMW_AND] = term_and,
    [RMW_NAND] = not_both,
    [RMW_OR] = term_or,
    [RMW_XOR] = term_xor,
    [RMW_MAX] = signed_max,
    [RMW_MIN] = signed_min,
    [RMW_UMAX] = unsigned_max,
    [RMW_UMIN] = unsigned_min,
    [RMW_UINC_WRAP] = next_up_to,
    [RMW_UDEC_WRAP] = next_down_from,
    [RMW_USUB_COND] = less_if_possible,
    [RMW_USUB_SAT] = less_down_to_zero,
};

static SymValue updated(Encoder *e, const Instruction *inst, SymValue old, SymValue operand) {
    if (inst->rmw_operation == RMW_XCHG) return operand;
    SymValue result = new_value(e, old.count);
    for (uint32_t i = 0; i < old.count; i++) {
        SymLane a = old.lanes[i], b = operand.lanes[i];
        Binary update = updates[inst->rmw_operation];
        result.lanes[i] = update ? (SymLane){update(e->terms, a.bits, b.bits),
                                             term_or(e->terms, a.poison, b.poison), NO_TERM}
                                 : float_rmw(e, inst, type_scalar(inst->value.type), a, b);
    }
    return result;
}

static Licences licences_of(const Instruction *inst) {
    static const Licences by_ordering[ORDERING_COUNT] = {[ORDERING_ACQUIRE] = MAY_WRITE | MAY_SYNCHRONIZE,
                                                         [ORDERING_RELEASE] = MAY_READ | MAY_SYNCHRONIZE,
                                                         [ORDERING_ACQ_REL] = MAY_ACCESS | MAY_SYNCHRONIZE,
                                                         [ORDERING_SEQ_CST] = MAY_ACCESS | MAY_SYNCHRONIZE};
    Licences licences = by_ordering[inst->ordering] | by_ordering[inst->failure_ordering];
    return inst->flags & FLAG_VOLATILE
               ? licences | MAY_READ_INACCESSIBLE | MAY_WRITE_INACCESSIBLE | MAY_SYNCHRONIZE
               : licences;
}

static SymCall *describe_access(Encoder *e, const Instruction *inst, const SymValue *operands) {
    const Type *type = inst->opcode == OP_FENCE ? inst->value.type : inst_accessed_type(inst);
    SymCall *event = new_sym_call(e, inst, "", inst->opcode == OP_STORE ? NULL : inst->value.type);
    Text signature = {.arena = e->arena};
    text_printf(&signature, "%s %x %d %d %d", op_info[inst->opcode].spelling,
                inst->flags & (FLAG_VOLATILE | FLAG_WEAK), inst->rmw_operation, inst->ordering,
                inst->failure_ordering);
    sign_type(e, &signature, type);
    event->licences = licences_of(inst);
    event->may_stay = inst->flags & FLAG_VOLATILE && inst->opcode != OP_LOAD;
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        sign_type(e, &signature, inst_operand(inst, i)->type);
        add_argument(e, event, inst_operand(inst, i), operands[i], 0);
    }
    /* What it loads may be what the function left there. */
    if (inst->opcode != OP_STORE && inst->opcode != OP_FENCE) {
        CallArgument *contents = add_argument(e, event, inst_operand(inst, 0), operands[0], 0);
        contents->is_copied = true;
        contents->copied_size = stored_size(e, type);
    }
    text_add(&signature, inst->sync_scope);
    event->signature = text_str(&signature);
    return event;
}

/* What a cmpxchg gives, which the outside world does not choose freely. Leaves in `*stored` what memory then
 * holds. */
static SymValue exchanged(Encoder *e, const Instruction *inst, SymValue answer, const SymValue *operands,
                          SymValue *stored) {
    Terms *t = e->terms;
    SymValue result = copy_lanes(e, answer, 0, answer.count);
    SymLane old = result.lanes[0], expected = usually(e, operands[1].lanes[0]);
    Term succeeds = term_eq(t, old.bits, expected.bits);
    if (inst->flags & FLAG_WEAK) succeeds = term_and(t, succeeds, answer.lanes[1].bits);
    result.lanes[1] = (SymLane){succeeds, term_or(t, old.poison, expected.poison), NO_TERM};
    *stored = single_lane(e, select_lane(e, succeeds, used_again(e, operands[2]).lanes[0], old));
    return result;
}

/* For each count of the side's calls, how many of them have just this ordering. NULL if none has. */
static uint32_t *count_orderings(Encoder *side, Ordering ordering) {
    const SymCalls *calls = &side->behaviour->calls;
    uint32_t *counts = NEW_ARRAY(side->arena, uint32_t, calls->count + 1);
    for (uint32_t i = 0; i < calls->count; i++)
        counts[i + 1] = counts[i] + (calls->items[i]->inst->ordering == ordering);
    return counts[calls->count] ? counts : NULL;
}

/* That the target loads shared bytes after more events of this ordering than the source does. */
static Term some_load_moves_past(Encoder *e, Ordering ordering) {
    Terms *t = e->terms;
    const uint32_t *before = count_orderings(e->source, ordering), *after = count_orderings(e, ordering);
    Term moves = term_bool(t, false);
    FOR_EACH (load, &e->footprints) {
        if (!before || !after || load->writes || (!after[load->calls_before] && !e->laps.count)) continue;
        /* The source may have made it in an earlier lap. */
        Term was_made[] = {term_bool(t, e->source->laps.count), term_bool(t, false)};
        FOR_EACH (source, &e->source->footprints) {
            bool is_as_late = before[source->calls_before] >= after[load->calls_before];
            if (is_as_late || !source->writes)
                was_made[is_as_late] =
                    term_or(t, was_made[is_as_late], footprint_holds(e, source, place_of(load->pointer)));
        }
        Term is_shared = term_and(t, load->reached, term_not(t, object_is_private(t, load->pointer.object)));
        moves = term_or(t, moves,
                        term_and(t, is_shared, term_and(t, was_made[false], term_not(t, was_made[true]))));
    }
    return moves;
}

void check_moved_loads(Encoder *e) {
    /* Another thread may write once a release lets it, though this one must not see that without an acquire.
     */
    doubt_if(e, some_load_moves_past(e, ORDERING_RELEASE), "a load that moves past a release");
    /* A write that only the later load sees may race with the earlier one. */
    dispute(e, some_load_moves_past(e, ORDERING_ACQUIRE), "a load that moves past an acquire");
}

SymValue encode_ordered_access(Encoder *e, const Instruction *inst) {
    SymValue *operands = NEW_ARRAY(e->arena, SymValue, inst->operands.count + 1);
    for (uint32_t i = 0; i < inst->operands.count; i++) operands[i] = use_operand(e, inst, i);
    if (inst->opcode == OP_FENCE) return make_call(e, describe_access(e, inst, operands));
    uint32_t index = inst->opcode == OP_STORE;
    const Type *type = inst_accessed_type(inst);
    bool is_volatile = inst->flags & FLAG_VOLATILE;
    operands[index] = well_defined(e, operands[index]);
    AccessRequest request = {.inst = inst,
                             .align = inst->align,
                             .writes = inst->opcode != OP_LOAD,
                             .needs_no_object = is_volatile};
    request.pointer = flat_pointer(e, operands[index].lanes[0], inst_operand(inst, index)->type);
    request.size = flat_number(e, stored_size(e, type));
    Span span = checked_access(e, request);
    if (is_volatile) look_at_address(e, request.pointer, false);
    SymValue result = make_call(e, describe_access(e, inst, operands)), stored = result;
    if (inst->opcode == OP_STORE) stored = used_again(e, operands[0]);
    if (inst->opcode == OP_ATOMICRMW) stored = updated(e, inst, result, used_again(e, operands[1]));
    if (inst->opcode == OP_CMPXCHG) result = exchanged(e, inst, result, operands, &stored);
    if (inst->opcode != OP_LOAD || !is_volatile) store_value(e, span, type, stored);
    return inst->opcode == OP_LOAD ? under_promises(e, result, type, promised_by(NULL), inst) : result;
}
