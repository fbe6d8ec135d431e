/* semantics/pace/effect.c: matches an effect of the source with one of the target, or looks into the source's
 * call. */
#include "semantics/pace/walk.h"
#include "semantics/structure/annotation.h"
#include "semantics/structure/opening.h"

enum { MAX_CALL_DEPTH = 6 };

static bool has_unmodelled_attr(const AttrSet *set) {
    FOR_EACH (attr, set)
        if (attr_role(attr) == ROLE_MEANING || attr_role(attr) == ROLE_UNLISTED) return true;
    return false;
}

static bool head_is_unmodelled(const Function *function) {
    bool is = has_unmodelled_attr(&function->global.attrs) || function->prologue;
    FOR_EACH (argument, &function->arguments) is |= has_unmodelled_attr(&(*argument)->attrs);
    return is;
}

/* The target may keep only those that speak of one instruction, and that are compared with the source's. */
static bool is_understood(const Instruction *inst, const Attachment *attachment, Side side) {
    static const char *const local_kinds[] = {
        "tbaa",    "tbaa.struct", "range",           "nonnull",
        "noundef", "align",       "dereferenceable", "dereferenceable_or_null"};
    Role role = attachment_role(attachment);
    if (role == ROLE_HINT || role == ROLE_PROGRESS_PROMISE || (side == SIDE_SOURCE && role_is_promise(role)))
        return true;
    for (size_t i = 0;
         (inst->opcode == OP_LOAD || inst->opcode == OP_STORE || inst->call) && i < COUNT_OF(local_kinds);
         i++)
        if (str_equal(attachment->kind, str_of(local_kinds[i]))) return true;
    return false;
}

bool is_out_of_scope(const Function *function, Side side) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            const Function *callee = inst->call ? as_function(call_callee(inst)) : NULL;
            if (inst->opcode == OP_CALLBR || (inst->opcode == OP_PHI && inst->flags && side == SIDE_TARGET) ||
                (inst->call && has_unmodelled_attr(&inst->call->attrs)) ||
                (callee && head_is_unmodelled(callee)))
                return true;
            FOR_EACH (attachment, &inst->metadata)
                if (!is_understood(inst, attachment, side)) return true;
            FOR_EACH (operand, &inst->operands)
                if ((*operand)->kind == VALUE_METADATA && !is_debug_call(inst) && side == SIDE_TARGET)
                    return true;
        }
    return head_is_unmodelled(function);
}

/* An intrinsic that is not known may speak of the frame that it stands in. */
static bool depends_on_its_frame(const Function *callee) {
    FOR_EACH (block, &callee->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst_intrinsic(inst) == INTRINSIC_OTHER || inst->flags & FLAG_MUSTTAIL ||
                inst->opcode == OP_INDIRECTBR || (inst->opcode == OP_ALLOCA && !is_fixed_alloca(inst)))
                return true;
    return callee->personality || callee->collector.size;
}

static bool means_the_same_in(const Function *callee, const Function *caller) {
    FOR_EACH (attr, &callee->global.attrs)
        if ((attr_role(attr) == ROLE_SETTING || attr_role(attr) == ROLE_PROCESSOR) &&
            !has_alike(&caller->global.attrs, attr))
            return false;
    FOR_EACH (argument, &callee->arguments)
        if (attrs_have(&(*argument)->attrs, ATTR_BYVAL)) return false;
    return !changed_setting(&callee->global.attrs, &caller->global.attrs, ROLE_SETTING);
}

/* NULL if it cannot be looked into. */
static const Body *body_to_open(Walk *walk, const Instruction *call, const Function *callee) {
    const Function *top = walk->tops[SIDE_SOURCE]->body->function;
    for (uint32_t i = 0; i < call->call->argument_count; i++)
        if (attrs_have(&call->call->argument_attrs[i], ATTR_BYVAL)) return NULL;
    if (call->call->bundles.count || call->flags & FLAG_MUSTTAIL || !call_can_be_opened(call, callee))
        return NULL;
    const Body *body = intmap_get_pointer(&walk->bodies, (uintptr_t)callee);
    if (body) return body;
    if (is_out_of_scope(callee, SIDE_SOURCE) || depends_on_its_frame(callee) ||
        !means_the_same_in(callee, top))
        return NULL;
    body = body_read(walk->arena, callee, false);
    if (!body || body->has_stray_marker ||
        (body->has_cycle && attrs_have(&top->global.attrs, ATTR_MUSTPROGRESS) &&
         !attrs_have(&callee->global.attrs, ATTR_MUSTPROGRESS)))
        return NULL;
    intmap_put_pointer(walk->arena, &walk->bodies, (uintptr_t)callee, (void *)body);
    return body;
}

/* The promises of the call and of the callee are ignored, which only asks more of the target. */
bool open_call(Walk *walk, Path *path) {
    Cursor *cursor = &path->cursors[SIDE_SOURCE];
    const Instruction *call = cursor->at, *other = path->cursors[SIDE_TARGET].at;
    const Function *callee = call->opcode == OP_CALL ? as_function(call_callee(call)) : NULL;
    if (!callee || !strmap_get(&walk->inlined, callee->global.value.name) ||
        cursor->frame->depth == MAX_CALL_DEPTH)
        return false;
    if (other->call && as_function(call_callee(other)) &&
        str_equal(call_callee(other)->name, callee->global.value.name))
        return false;
    Frame *frame = intmap_get_pointer(&cursor->frame->callees, (uintptr_t)call);
    if (!frame) {
        const Body *body = body_to_open(walk, call, callee);
        if (!body) return false;
        frame = frame_new(walk, body, cursor->frame, call);
        frame->first_loop = walk->loop_count;
        walk->loop_count += body->promised_loop_count;
        intmap_put_pointer(walk->arena, &cursor->frame->callees, (uintptr_t)call, frame);
    }
    for (uint32_t i = 0; i < callee->arguments.count; i++)
        assign(walk, &frame->values[i], symbol_of(walk, SIDE_SOURCE, cursor->frame, inst_operand(call, i)));
    cursor->frame = frame;
    cursor->at = callee->blocks.items[0]->first;
    cursor->has_moved = true;
    return true;
}

static const Attr *attr_of_call(const Instruction *call, AttrKind kind) {
    const Function *callee = as_function(call_callee(call));
    const Attr *attr = attrs_find(&call->call->attrs, kind);
    return !attr && callee && callee->global.value_type == call->call->function_type
               ? attrs_find(&callee->global.attrs, kind)
               : attr;
}

bool never_returns(const Instruction *inst) {
    return inst->opcode == OP_CALL && attr_of_call(inst, ATTR_NORETURN);
}

static bool call_writes_nothing(const Instruction *call) {
    const Attr *memory = attr_of_call(call, ATTR_MEMORY);
    return memory && !(memory->number & memory_everywhere(ACCESS_WRITE)) && !call->call->bundles.count &&
           call_callee(call)->kind != VALUE_INLINE_ASM;
}

static void note_writes(Walk *walk, Path *path, const Symbol *const *operands) {
    Frame *frame = path->cursors[SIDE_SOURCE].frame;
    const Instruction *inst = path->cursors[SIDE_SOURCE].at;
    Reasoner reasoner = reasoner_for(walk, path);
    Intrinsic intrinsic = inst_intrinsic(inst);
    bool is_marker = intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END,
         is_transfer = intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE;
    Spot written = {0};
    if (inst->opcode == OP_STORE && is_plain(inst)) {
        written = spot_of(walk, SIDE_SOURCE, frame, inst);
    } else if (is_marker || is_transfer) {
        uint32_t position = is_marker ? inst->call->argument_count - 1 : 0;
        const Local *local = local_under(frame->body, inst_operand(inst, position));
        written =
            (Spot){.address = operands[position], .sealed = local && local->is_sealed ? local->inst : NULL};
        if (is_transfer && !symbol_is_number(operands[3], 0)) path->contents = NULL;
    } else if (inst->call && call_writes_nothing(inst)) {
        return;
    }
    path->contents = contents_after_write(&reasoner, walk->layout, path->contents, written);
    if (written.type) path->contents = contents_with(walk->arena, path->contents, written, operands[0]);
}

bool effects_match(Walk *walk, Path *path) {
    Offer source = deed_at(walk, path, SIDE_SOURCE), target = deed_at(walk, path, SIDE_TARGET);
    if ((path->debts && (source.inst->opcode != OP_STORE || !is_plain(source.inst))) ||
        !does_the_same(walk, path, &source, &target))
        return false;
    note_writes(walk, path, source.operands);
    path->offers = NULL;
    for (Side side = 0; side < SIDE_COUNT; side++) path->cursors[side].decisions = NULL;
    if (source.inst->value.type->kind == TYPE_VOID) return true;
    const Symbol *result = symbol_fresh(&walk->table, SYMBOL_VARIABLE, NULL);
    for (Side side = 0; side < SIDE_COUNT; side++)
        assign(walk, &path->cursors[side].frame->values[path->cursors[side].at->value.index], result);
    return true;
}
