/* semantics/pace/step.c: runs one side through what has no effect. */
#include "semantics/pace/walk.h"
#include "semantics/structure/annotation.h"

enum { MAX_OFFERS = 256 };

Frame *frame_new(Walk *walk, const Body *body, Frame *caller, const Instruction *call) {
    Frame *frame = NEW(walk->arena, Frame);
    *frame = (Frame){.caller = caller,
                     .call = call,
                     .body = body,
                     .values = NEW_ARRAY(walk->arena, const Symbol *, body->slot_count),
                     .depth = caller ? caller->depth + 1 : 0};
    if (caller) frame->outer_loops = loops_around(&(Cursor){.frame = caller, .at = call});
    walk->work_limit += (uint64_t)body->slot_count * WORK_PER_SLOT * (walk->work_limit < MAX_WORK);
    return frame;
}

uint64_t loops_around(const Cursor *cursor) {
    const Frame *frame = cursor->frame;
    return frame->outer_loops |
           (frame->first_loop < 64
                ? frame->body->promised_loops[cursor->at->block->value.index] << frame->first_loop
                : 0);
}

void assign(Walk *walk, const Symbol **slot, const Symbol *value) {
    VEC_PUSH(walk->arena, &walk->trail, (Overwrite){slot, *slot});
    *slot = value;
}

static const Symbol *source_object(Walk *walk, Frame *frame, const Local *local) {
    const Symbol **symbol = &frame->values[local->inst->value.index];
    if (*symbol) return *symbol;
    *symbol = symbol_fresh(&walk->table, SYMBOL_OBJECT, &local->inst->value);
    if (!local->is_in_cells)
        VEC_PUSH(walk->arena, &walk->objects,
                 arena_copy(walk->arena, &(StackObject){*symbol, local, frame->caller != NULL, false}, 1,
                            sizeof(StackObject)));
    return *symbol;
}

/* The target's must be alive wherever the source's is. A callee's is new on each call, so its life must start
 * anew. */
static bool can_pair(Walk *walk, const StackObject *object, const Local *local) {
    const Instruction *source = object->local->inst, *target = local->inst;
    return !object->is_paired && (object->local->is_marked || (!local->is_marked && !object->is_of_callee)) &&
           matcher_same_operation(walk->table.matcher, source, target) &&
           (!source->operands.count ||
            matcher_same_constant(walk->table.matcher, inst_operand(source, 0), inst_operand(target, 0)));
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

static const Symbol **operands_of(Walk *walk, Side side, Frame *frame, const Instruction *inst) {
    const Symbol **operands = NEW_ARRAY(walk->arena, const Symbol *, inst->operands.count);
    for (uint32_t i = 0; i < inst->operands.count; i++)
        if (inst_operand(inst, i)->kind != VALUE_BLOCK)
            operands[i] = symbol_of(walk, side, frame, inst_operand(inst, i));
    return operands;
}

void enter_block(Walk *walk, Path *path, Side side, const Block *block) {
    Cursor *cursor = &path->cursors[side];
    Frame *frame = cursor->frame;
    VEC(const Symbol *) inputs = {0};
    const Instruction *inst = block->first;
    for (; inst->opcode == OP_PHI; inst = inst->next)
        VEC_PUSH(walk->arena, &inputs, symbol_of(walk, side, frame, phi_value_from(inst, cursor->at->block)));
    cursor->at = inst;
    inst = block->first;
    FOR_EACH (input, &inputs) {
        assign(walk, &frame->values[inst->value.index], *input);
        inst = inst->next;
    }
    cursor->has_moved = true;
    cursor->loops &= loops_around(cursor);
    path->may_meet_others |= frame->body->cfg.predecessors[block->value.index].count > 1;
}

static bool is_bare_call(const Instruction *call) {
    bool is_bare = !call->call->attrs.count && !call->call->result_attrs.count &&
                   !call->call->bundles.count && !(call->flags & ~(Flags)FLAG_TAIL);
    for (uint32_t i = 0; i < call->call->argument_count; i++) is_bare &= !call->call->argument_attrs[i].count;
    FOR_EACH (attachment, &call->metadata) is_bare &= attachment_role(attachment) == ROLE_HINT;
    return is_bare;
}

typedef enum { STEP_NOTHING, STEP_FUNCTION, STEP_OFFER, STEP_EFFECT } StepKind;

static StepKind kind_of_call(const Instruction *call) {
    Intrinsic intrinsic = inst_intrinsic(call);
    if (is_debug_call(call)) return STEP_NOTHING;
    if (call->flags & FLAG_MUSTTAIL) return STEP_EFFECT;
    if ((intrinsic >= INTRINSIC_ABS && intrinsic <= INTRINSIC_USHL_SAT) || intrinsic == INTRINSIC_EXPECT)
        return is_bare_call(call) ? STEP_FUNCTION : STEP_OFFER;
    bool is_arithmetic =
        (intrinsic > INTRINSIC_USHL_SAT && intrinsic <= INTRINSIC_CTTZ_ELTS) ||
        (intrinsic_is_of_floats(intrinsic) && !attrs_have(&call->call->attrs, ATTR_STRICTFP));
    return is_arithmetic || intrinsic == INTRINSIC_ASSUME ? STEP_OFFER : STEP_EFFECT;
}

static bool has_safe_divisor(const Instruction *division) {
    const Constant *divisor =
        inst_operand(division, 1)->kind == VALUE_INTEGER ? (const Constant *)inst_operand(division, 1) : NULL;
    return divisor && !bits_is_zero(divisor->bits) && !bits_is_all_ones(divisor->bits);
}

static StepKind kind_of(const Instruction *inst) {
    if (op_info[inst->opcode].form == FORM_FLOAT ||
        (inst->opcode != OP_CALL && inst->flags & FLAGS_FAST_MATH))
        return STEP_OFFER;
    switch (inst->opcode) {
    case OP_CALL: return kind_of_call(inst);
    case OP_ALLOCA: return is_fixed_alloca(inst) ? STEP_NOTHING : STEP_EFFECT;
    case OP_LOAD: return is_plain(inst) ? STEP_OFFER : STEP_EFFECT;
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return has_safe_divisor(inst) ? STEP_FUNCTION : STEP_OFFER;
    case OP_FREEZE:
    case OP_FCMP: /* these three may flush a subnormal number or not */
    case OP_FPTRUNC:
    case OP_FPEXT:
    case OP_INTTOPTR: return STEP_OFFER;
    case OP_GETELEMENTPTR: return STEP_FUNCTION;
    default: return inst->opcode >= OP_FNEG && inst->opcode <= OP_INSERTVALUE ? STEP_FUNCTION : STEP_EFFECT;
    }
}

bool waits_for_offer(const Instruction *inst) { return kind_of(inst) == STEP_OFFER; }

static const Symbol *computed_result(Walk *walk, const Instruction *inst, const Symbol **operands) {
    if (inst_intrinsic(inst) == INTRINSIC_EXPECT) return operands[0];
    return symbol_apply(&walk->table, operation_of_instruction(&walk->table, inst),
                        inst->flags & ~(Flags)FLAG_TAIL, operands,
                        inst->call ? inst->call->argument_count : inst->operands.count);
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
    const Symbol *value = is_followed ? content_at(&reasoner, walk->layout, path->contents, spot) : NULL;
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

bool does_the_same(Walk *walk, const Path *path, const Offer *source, const Offer *target) {
    const Instruction *first = source->inst, *second = target->inst;
    /* In a callee, `tail` promises less: it speaks of that callee's allocas alone. */
    if (first->opcode != second->opcode || first->operands.count != second->operands.count ||
        (source->frame->caller && second->flags & FLAG_TAIL))
        return false;
    Reasoner reasoner = reasoner_for(walk, path);
    for (uint32_t i = 0; i < first->operands.count; i++) {
        if (symbol_type(&walk->table, inst_operand(first, i)->type) !=
            symbol_type(&walk->table, inst_operand(second, i)->type))
            return false;
        if (source->operands[i] && !symbol_refines(&reasoner, source->operands[i], target->operands[i]))
            return false;
    }
    return matcher_same_operation(walk->table.matcher, first, second);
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
        if (!does_the_same(walk, path, payment, debts)) rest = with(walk->arena, rest, *debts);
    return rest;
}

static const Symbol *offer(Walk *walk, Path *path) {
    Offer deed = deed_at(walk, path, SIDE_SOURCE);
    const Instruction *inst = deed.inst;
    deed.result =
        inst->opcode == OP_LOAD
            ? loaded(walk, path, spot_of(walk, SIDE_SOURCE, path->cursors[SIDE_SOURCE].frame, inst), inst)
        : op_info[inst->opcode].form == FORM_BINARY ? computed_result(walk, inst, deed.operands)
                                                    : symbol_fresh(&walk->table, SYMBOL_VARIABLE, NULL);
    path->debts = unpaid(walk, path, path->debts, &deed);
    path->offers = with(walk->arena, path->offers, deed);
    return deed.result;
}

/* NULL if there is none. One that involves a choice is good for one use. */
static const Symbol *take_offer(Walk *walk, Path *path) {
    Offer deed = deed_at(walk, path, SIDE_TARGET);
    bool chooses = deed.inst->opcode != OP_LOAD && op_info[deed.inst->opcode].form != FORM_BINARY;
    const Offer *taken = NULL;
    uint32_t age = 0;
    for (const Offer *offered = path->offers; offered && age < MAX_OFFERS && (chooses || !taken);
         offered = offered->older, age++)
        if (does_the_same(walk, path, offered, &deed)) taken = offered;
    walk->work += age;
    if (taken && chooses) path->offers = without(walk->arena, path->offers, taken);
    return taken ? taken->result : NULL;
}

static void finish(Walk *walk, Cursor *cursor, const Symbol *result) {
    if (result) assign(walk, &cursor->frame->values[cursor->at->value.index], result);
    cursor->at = cursor->at->next;
    cursor->has_moved = true;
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
        finish(walk, cursor, symbol_fresh(&walk->table, SYMBOL_VARIABLE, NULL));
        return true;
    }
    if (deed.inst->opcode != OP_LOAD) return false;
    Spot spot = spot_of(walk, SIDE_TARGET, cursor->frame, deed.inst);
    spot.sealed = NULL;
    path->debts = with(walk->arena, path->debts, deed);
    finish(walk, cursor, loaded(walk, path, spot, deed.inst));
    return true;
}

/* What would be undefined or poison in memory is ignored, which only asks more of the target. */
static bool run_on_cells(Walk *walk, Cursor *cursor) {
    Frame *frame = cursor->frame;
    const Instruction *inst = cursor->at;
    const Body *body = frame->body;
    uint32_t cell = body->cell_of[inst->value.index];
    Intrinsic intrinsic = inst_intrinsic(inst);
    const Local *marked = intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END
                              ? local_under(body, inst_operand(inst, inst->call->argument_count - 1))
                              : NULL;
    if (!cell && !(marked && marked->is_in_cells)) return false;
    if (inst->opcode == OP_STORE)
        assign(walk, &frame->values[cell], symbol_of(walk, SIDE_SOURCE, frame, inst_operand(inst, 0)));
    if (marked && intrinsic == INTRINSIC_LIFETIME_START)
        FOR_EACH (slot, &marked->cells)
            assign(walk, &frame->values[*slot],
                   symbol_undef(&walk->table, body->cell_types.items[*slot - body->function->value_count]));
    finish(walk, cursor, inst->opcode == OP_LOAD ? frame->values[cell] : NULL);
    return true;
}

static const Block *switch_destination(Walk *walk, const Path *path, Side side, const Symbol *chooser,
                                       const Symbol *number) {
    const Instruction *inst = path->cursors[side].at;
    Reasoner reasoner = reasoner_for(walk, path);
    if (!number && !is_known_to_differ(&reasoner, chooser, NULL)) return NULL;
    for (uint32_t i = 2; i < inst->operands.count; i += 2) {
        const Symbol *label = symbol_constant(&walk->table, side, inst_operand(inst, i));
        if (label == number) return as_block(inst_operand(inst, i + 1));
        if (label->kind != SYMBOL_INTEGER || (!number && !is_known_to_differ(&reasoner, chooser, label)))
            return NULL;
    }
    return as_block(inst_operand(inst, 1));
}

/* NULL unless the path decides it. */
static const Block *destination(Walk *walk, Path *path, Side side) {
    const Cursor *cursor = &path->cursors[side];
    const Instruction *inst = cursor->at;
    if (inst->opcode == OP_BR && inst->operands.count == 1) return as_block(inst_operand(inst, 0));
    walk->has_failed |= side == SIDE_SOURCE && path->debts;
    for (const Decision *decision = cursor->decisions; decision; decision = decision->older)
        if (decision->branch == inst && decision->frame == cursor->frame) return NULL;
    Reasoner reasoner = reasoner_for(walk, path);
    const Symbol *chooser = symbol_of(walk, side, cursor->frame, inst_operand(inst, 0)),
                 *number = known_number(&reasoner, side, chooser);
    if (number && side == SIDE_SOURCE) learn_equal(&reasoner, chooser, number);
    path->facts = reasoner.facts;
    if (inst->opcode == OP_SWITCH) return switch_destination(walk, path, side, chooser, number);
    return number ? as_block(inst_operand(inst, number->bits.word ? 1 : 2)) : NULL;
}

static void return_to_caller(Walk *walk, Path *path) {
    Cursor *cursor = &path->cursors[SIDE_SOURCE];
    const Symbol *result = cursor->at->operands.count
                               ? symbol_of(walk, SIDE_SOURCE, cursor->frame, inst_operand(cursor->at, 0))
                               : NULL;
    cursor->at = cursor->frame->call;
    cursor->frame = cursor->frame->caller;
    cursor->loops &= loops_around(cursor);
    path->may_meet_others = true;
    finish(walk, cursor, result);
}

static bool step(Walk *walk, Path *path, Side side) {
    Cursor *cursor = &path->cursors[side];
    const Instruction *inst = cursor->at;
    if (inst->opcode == OP_BR || inst->opcode == OP_SWITCH) {
        const Block *next = destination(walk, path, side);
        if (next && inst->operands.count > 1)
            cursor->decisions = arena_copy(walk->arena, &(Decision){cursor->frame, inst, cursor->decisions},
                                           1, sizeof(Decision));
        if (next) enter_block(walk, path, side, next);
        return next;
    }
    if (inst->opcode == OP_RET && cursor->frame->caller) {
        return_to_caller(walk, path);
        return true;
    }
    if (run_on_cells(walk, cursor)) return true;
    StepKind kind = kind_of(inst);
    const Symbol *result = NULL;
    if (kind == STEP_FUNCTION)
        result = computed_result(walk, inst, operands_of(walk, side, cursor->frame, inst));
    if (kind == STEP_OFFER) result = side == SIDE_SOURCE ? offer(walk, path) : take_offer(walk, path);
    if (!result && kind != STEP_NOTHING) return false;
    finish(walk, cursor, result);
    return true;
}

void run_alone(Walk *walk, Path *path, Side side) {
    while (!walk->has_failed && step(walk, path, side)) walk->has_failed |= ++walk->work > walk->work_limit;
}
