/* semantics/pace/offer.c: what can trap or choose, and so is done by the target only if the source does it
 * too. */
#include "semantics/pace/likeness.h"
#include "semantics/pace/walk.h"
#include "semantics/structure/annotation.h"

enum { MAX_OFFERS = 256, MAX_OFFERS_FOR_ALGEBRA = 32 };

static const Symbol **operands_of(Walk *walk, Side side, Frame *frame, const Instruction *inst) {
    const Symbol **operands = NEW_ARRAY(walk->arena, const Symbol *, inst->operands.count);
    for (uint32_t i = 0; i < inst->operands.count; i++)
        if (inst_operand(inst, i)->kind != VALUE_BLOCK)
            operands[i] = symbol_of(walk, side, frame, inst_operand(inst, i));
    return operands;
}

Spot spot_of(Walk *walk, Side side, Frame *frame, const Instruction *access) {
    const Value *pointer = inst_operand(access, access->opcode == OP_STORE);
    const Type *type = access->opcode == OP_STORE ? inst_operand(access, 0)->type : access->value.type;
    const Local *local = local_under(frame->body, pointer);
    bool is_measurable =
        !type->holds_scalable && layout_pointer(walk->layout, pointer->type->address_space).index_width >= 16;
    return (Spot){symbol_of(walk, side, frame, pointer),
                  is_measurable ? symbol_type(&walk->table, type) : NULL,
                  type_tag_read(&walk->tags, attachments_find(&access->metadata, STR("tbaa"))),
                  local && local->is_sealed ? local->inst : NULL};
}

/* Its result is then not just what the memory holds. */
static bool may_make_poison(const Instruction *load) {
    const Attachments *metadata = &load->metadata;
    return !attachments_find(metadata, STR("noundef")) &&
           (attachments_find(metadata, STR("range")) || attachments_find(metadata, STR("nonnull")) ||
            attachments_find(metadata, STR("align")));
}

static const Symbol *loaded(Walk *walk, Path *path, Spot spot, const Instruction *load) {
    Reasoner reasoner = reasoner_for(walk, path);
    bool is_followed = spot.type && !may_make_poison(load);
    const Symbol *value = is_followed ? content_at(&reasoner, path->contents, spot) : NULL;
    if (value) return value;
    value = symbol_fresh(&walk->table, SYMBOL_VARIABLE, NULL);
    if (is_followed) path->contents = contents_with(walk->arena, path->contents, spot, value);
    return value;
}

Offer deed_at(Walk *walk, const Path *path, Side side) {
    const Cursor *cursor = &path->cursors[side];
    return (Offer){.inst = cursor->at,
                   .frame = cursor->frame,
                   .operands = operands_of(walk, side, cursor->frame, cursor->at)};
}

bool does_the_same(Walk *walk, const Path *path, const Offer *source, const Offer *target, Refines refines) {
    const Instruction *first = source->inst, *second = target->inst;
    if (first->opcode != second->opcode || first->operands.count != second->operands.count ||
        symbol_type(&walk->table, first->value.type) != symbol_type(&walk->table, second->value.type))
        return false;
    Reasoner reasoner = reasoner_for(walk, path);
    for (uint32_t i = first->operands.count; i-- > 0;) {
        if (symbol_type(&walk->table, inst_operand(first, i)->type) !=
            symbol_type(&walk->table, inst_operand(second, i)->type))
            return false;
        if (source->operands[i] && !refines(&reasoner, source->operands[i], target->operands[i]))
            return false;
    }
    Matcher *matcher = walk->table.matcher;
    /* In a callee, `tail` promises less: it speaks of that callee's allocas alone. */
    Flags unshared = source->frame->caller ? FLAG_TAIL : NO_FLAG;
    if (!(second->flags & unshared) && matcher_same_operation(matcher, first, second)) return true;
    const Instruction *plainer = without_earned_promises(walk, path, source, target);
    return plainer != second && !(plainer->flags & unshared) &&
           matcher_same_operation(matcher, first, plainer);
}

static const Offer *with(Arena *arena, const Offer *offers, Offer added) {
    added.older = offers;
    return arena_copy(arena, &added, 1, sizeof added);
}

static const Offer *without(Arena *arena, const Offer *offers, const Offer *taken) {
    return offers == taken ? offers->older : with(arena, without(arena, offers->older, taken), *offers);
}

static const Offer *unpaid(Walk *walk, const Path *path, const Offer *debts, const Offer *payment) {
    const Offer *rest = NULL;
    /* A debt's place was taken to lie in no sealed alloca. */
    if (!debts || payment->inst->opcode != OP_LOAD ||
        spot_of(walk, SIDE_SOURCE, path->cursors[SIDE_SOURCE].frame, payment->inst).sealed)
        return debts;
    for (; debts; debts = debts->older)
        if (!does_the_same(walk, path, payment, debts, symbol_refines))
            rest = with(walk->arena, rest, *debts);
    return rest;
}

const Symbol *make_offer(Walk *walk, Path *path) {
    Offer deed = deed_at(walk, path, SIDE_SOURCE);
    const Instruction *inst = deed.inst;
    deed.result =
        inst->opcode == OP_LOAD
            ? loaded(walk, path, spot_of(walk, SIDE_SOURCE, path->cursors[SIDE_SOURCE].frame, inst), inst)
        : op_info[inst->opcode].form == FORM_BINARY ? computed_result(walk, inst, deed.operands)
                                                    : symbol_fresh(&walk->table, SYMBOL_VARIABLE, NULL);
    if (inst->opcode == OP_LOAD) note_access(walk, path, inst, deed.operands[0]);
    path->debts = unpaid(walk, path, path->debts, &deed);
    path->offers = with(walk->arena, path->offers, deed);
    return deed.result;
}

/* NULL if there is none. One that involves a choice is good for one use. */
const Symbol *take_offer(Walk *walk, Path *path) {
    Offer deed = deed_at(walk, path, SIDE_TARGET);
    bool chooses = deed.inst->opcode != OP_LOAD && op_info[deed.inst->opcode].form != FORM_BINARY;
    const Offer *taken = NULL;
    uint32_t age = 0;
    for (const Offer *offered = path->offers; offered && age < MAX_OFFERS && (chooses || !taken);
         offered = offered->older, age++)
        if (does_the_same(walk, path, offered, &deed, symbol_refines)) taken = offered;
    walk->work += age;
    age = 0;
    for (const Offer *offered = path->offers; offered && age < MAX_OFFERS_FOR_ALGEBRA && !taken;
         offered = offered->older, age++)
        if (does_the_same(walk, path, offered, &deed, symbol_refines_by_algebra)) taken = offered;
    if (taken && chooses) path->offers = without(walk->arena, path->offers, taken);
    return taken ? taken->result : NULL;
}

static bool is_harmless(Walk *walk, const Offer *deed) {
    const Instruction *inst = deed->inst;
    FOR_EACH (attachment, &inst->metadata)
        if (attachment_role(attachment) != ROLE_HINT) return false;
    if (inst->opcode == OP_LOAD)
        return is_always_loadable(walk->layout, deed->operands[0], inst->value.type, inst->align);
    return op_info[inst->opcode].form != FORM_BINARY && inst_intrinsic(inst) != INTRINSIC_ASSUME &&
           (!inst->call || is_bare_call(inst));
}

bool speculate_offer(Walk *walk, Path *path) {
    Cursor *cursor = &path->cursors[SIDE_TARGET];
    Offer deed = deed_at(walk, path, SIDE_TARGET);
    if (is_harmless(walk, &deed)) {
        move_past(walk, cursor, symbol_fresh(&walk->table, SYMBOL_VARIABLE, NULL));
        return true;
    }
    if (deed.inst->opcode != OP_LOAD) return false;
    Spot spot = spot_of(walk, SIDE_TARGET, cursor->frame, deed.inst);
    spot.sealed = NULL;
    path->debts = with(walk->arena, path->debts, deed);
    move_past(walk, cursor, loaded(walk, path, spot, deed.inst));
    return true;
}
