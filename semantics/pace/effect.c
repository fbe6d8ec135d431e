/* semantics/pace/effect.c: matches an effect of the source with one of the target, or looks into the source's
 * call. */
#include "semantics/pace/likeness.h"
#include "semantics/pace/walk.h"
#include "semantics/structure/annotation.h"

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

/* AMDGPU's constant memory does not change while a kernel runs, so the promise adds nothing there. */
static bool is_idle_invariance(const Instruction *inst, const Attachment *attachment) {
    enum { AMDGPU_CONSTANT = 4 };
    return inst->opcode == OP_LOAD && str_equal(attachment->kind, STR("invariant.load")) &&
           inst_operand(inst, 0)->type->address_space == AMDGPU_CONSTANT &&
           str_starts_with(inst->block->function->global.module->triple, STR("amdgcn"));
}

/* The target may keep only those that speak of one instruction, and that are compared with the source's. */
static bool is_understood(const Instruction *inst, const Attachment *attachment, Side side) {
    static const char *const local_kinds[] = {
        "tbaa",    "tbaa.struct", "range",           "nonnull",
        "noundef", "align",       "dereferenceable", "dereferenceable_or_null"};
    static const char *const atomic_kinds[] = {"amdgpu.no.fine.grained.memory", "amdgpu.no.remote.memory",
                                               "mmra", "noalias.addrspace"};
    bool is_atomic = inst->opcode == OP_ATOMICRMW || inst->opcode == OP_CMPXCHG || inst->opcode == OP_FENCE;
    for (size_t i = 0; is_atomic && i < COUNT_OF(atomic_kinds); i++)
        if (str_equal(attachment->kind, str_of(atomic_kinds[i]))) return true;
    Role role = attachment_role(attachment);
    if (role == ROLE_HINT || role == ROLE_PROGRESS_PROMISE ||
        (side == SIDE_SOURCE && role_is_promise(role)) || is_idle_invariance(inst, attachment))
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
        note_access(walk, path, inst, operands[1]);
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

static bool cannot_unwind(const Instruction *call) {
    Intrinsic intrinsic = inst_intrinsic(call);
    return (intrinsic > INTRINSIC_OTHER && intrinsic != INTRINSIC_GUARD) || attr_of_call(call, ATTR_NOUNWIND);
}

static const Instruction *without_destinations(Arena *arena, const Instruction *invoke) {
    Instruction *call = arena_copy(arena, invoke, 1, sizeof *invoke);
    call->opcode = OP_CALL;
    call->operands.count = call_first_block(invoke);
    return call;
}

bool effects_match(Walk *walk, Path *path) {
    Offer source = deed_at(walk, path, SIDE_SOURCE), target = deed_at(walk, path, SIDE_TARGET);
    if (source.frame->catcher && source.inst->opcode == OP_CALL) {
        if (target.inst->opcode != OP_INVOKE && !cannot_unwind(source.inst)) return false;
        if (target.inst->opcode == OP_INVOKE) target.inst = without_destinations(walk->arena, target.inst);
    }
    if ((path->debts && (source.inst->opcode != OP_STORE || !is_plain(source.inst))) ||
        !does_the_same(walk, path, &source, &target, symbol_refines_by_algebra))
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
