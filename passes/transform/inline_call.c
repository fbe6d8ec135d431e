#include "passes/transform/inline_call.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/pointer.h"
#include "passes/edit/debug.h"

static bool may_be_replaced_by_linker(const Global *global) {
    return global->linkage == LINKAGE_WEAK || global->linkage == LINKAGE_LINKONCE ||
           (global->module->details->has_semantic_interposition && !global_is_local(global) &&
            !global->link_details->is_dso_local);
}

static bool has_settings_of(const Function *function, const Function *other) {
    static const AttrKind kinds[] = {ATTR_NULL_POINTER_IS_VALID, ATTR_STRICTFP,
                                     ATTR_SANITIZE_ADDRESS,      ATTR_SANITIZE_HWADDRESS,
                                     ATTR_SANITIZE_MEMORY,       ATTR_SANITIZE_MEMTAG,
                                     ATTR_SANITIZE_THREAD,       ATTR_SAFESTACK,
                                     ATTR_SHADOWCALLSTACK,       ATTR_SPECULATIVE_LOAD_HARDENING,
                                     ATTR_NOIMPLICITFLOAT,       ATTR_VSCALE_RANGE};
    static const char *const free_keys[] = {"frame-pointer", "min-legal-vector-width", "probe-stack",
                                            "stack-protector-buffer-size", "tune-cpu"};
    FOR_EACH (attr, &other->global.attrs) {
        bool matters = attr->kind == ATTR_STRING;
        for (size_t i = 0; i < COUNT_OF(kinds); i++) matters |= attr->kind == kinds[i];
        for (size_t i = 0; i < COUNT_OF(free_keys); i++)
            matters &= !str_equal(attr->key, str_of(free_keys[i]));
        matters &= !attr_describes_launch(attr);
        const Attr *own = attr->kind == ATTR_STRING ? attrs_find_string(&function->global.attrs, attr->key)
                                                    : attrs_find(&function->global.attrs, attr->kind);
        if (matters && !(own && attrs_match(own, attr))) return false;
    }
    return true;
}

static bool can_move_house(const Instruction *inst, const Function *caller) {
    if (inst->opcode == OP_ALLOCA) return is_static_alloca(inst);
    if (is_pad(inst) || inst->opcode == OP_RESUME)
        return (inst->opcode == OP_LANDINGPAD || inst->opcode == OP_RESUME) && caller->personality &&
               are_equal(caller->personality, inst->block->function->personality);
    if (!inst->call) return inst->opcode != OP_INDIRECTBR;
    /* An intrinsic that is not known may speak of the frame that it stands in. */
    static const char *const of_frames[] = {"llvm.local",
                                            "llvm.coro",
                                            "llvm.frameaddress",
                                            "llvm.returnaddress",
                                            "llvm.addressofreturnaddress",
                                            "llvm.sponentry",
                                            "llvm.eh.",
                                            "llvm.experimental.deoptimize",
                                            "llvm.icall"};
    for (size_t i = 0; inst_intrinsic(inst) == INTRINSIC_OTHER && i < COUNT_OF(of_frames); i++)
        if (str_starts_with(call_callee(inst)->name, str_of(of_frames[i]))) return false;
    return inst->opcode != OP_CALLBR && !(inst->flags & FLAG_MUSTTAIL) &&
           !call_attr(inst, ATTR_RETURNS_TWICE) && !call_attr(inst, ATTR_NODUPLICATE);
}

static bool has_backward_edge(const Function *function) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH (used, &(*block)->last->operands)
            if (as_block(*used) && (*used)->index <= (*block)->value.index) return true;
    return false;
}

static bool site_allows(const Instruction *call) {
    static const AttrKind unmovable[] = {ATTR_INALLOCA, ATTR_PREALLOCATED, ATTR_SWIFTERROR};
    for (uint32_t i = 0; i < call->call->argument_count; i++) {
        for (size_t j = 0; j < COUNT_OF(unmovable); j++)
            if (argument_attr(call, i, unmovable[j])) return false;
        if (argument_attr(call, i, ATTR_BYVAL) &&
            operand(call, i)->type->address_space !=
                call->block->function->global.module->layout.alloca_address_space)
            return false;
    }
    if (call->opcode == OP_INVOKE)
        return !call->call->bundles.count &&
               first_past_phis(block_operand(call, call->operands.count - 1))->opcode == OP_LANDINGPAD;
    return call->opcode == OP_CALL && !call->call->bundles.count && !(call->flags & FLAG_MUSTTAIL);
}

/* If either had clauses, one pad would have to take the other's, and be entered for exceptions that now pass
 * it by. */
static bool pads_can_nest(const Instruction *pad, const Instruction *call) {
    return call->opcode != OP_INVOKE ||
           (!pad->operands.count &&
            !first_past_phis(block_operand(call, call->operands.count - 1))->operands.count);
}

bool can_inline(const Instruction *call, const IntMap *addressed) {
    const Function *callee = direct_callee(call), *caller = call->block->function;
    if (!callee || !function_is_defined(callee) || callee == caller ||
        callee->global.value_type->is_variadic || may_be_replaced_by_linker(&callee->global) ||
        callee->prologue || !str_equal(callee->convention, call->call->convention) ||
        !str_equal(callee->collector, caller->collector) || !site_allows(call))
        return false;
    if (call_attr(call, ATTR_NAKED) || call_attr(call, ATTR_PRESPLITCOROUTINE) ||
        call_attr(call, ATTR_RETURNS_TWICE) || !has_settings_of(caller, callee) ||
        !has_settings_of(callee, caller))
        return false;
    if (attrs_have(&caller->global.attrs, ATTR_MUSTPROGRESS) &&
        !attrs_have(&callee->global.attrs, ATTR_MUSTPROGRESS) && has_backward_edge(callee))
        return false;
    FOR_EACH (block, &callee->blocks) {
        if (set_has(addressed, *block)) return false;
        FOR_EACH_INSTRUCTION (inst, *block)
            if (!can_move_house(inst, caller) ||
                (inst->opcode == OP_LANDINGPAD && !pads_can_nest(inst, call)))
                return false;
    }
    return true;
}

typedef struct {
    Editor *ed;
    Instruction *call;
    Block *handler;     /* of an invoke */
    Instructions frame; /* the allocas whose life the call spans */
} Inlining;

static Value *passed_argument(Inlining *inlining, uint32_t index) {
    Editor *ed = inlining->ed;
    Instruction *call = inlining->call;
    const Attr *byval = argument_attr(call, index, ATTR_BYVAL),
               *stated = argument_attr(call, index, ATTR_ALIGN);
    if (!byval) return operand(call, index);
    const Attr *expected = attrs_find(&direct_callee(call)->arguments.items[index]->attrs, ATTR_ALIGN);
    uint64_t align = layout_preferred_align(ed->layout, byval->type);
    if (stated && stated->number > align) align = stated->number;
    if (expected && expected->number > align) align = expected->number;
    Instruction *copy = make_alloca(ed, byval->type, align);
    make_lifetime_marker(ed, call, INTRINSIC_LIFETIME_START, copy);
    Value *size =
        int_constant(ed, index_type(ed, &copy->value), (int64_t)layout_alloc_size(ed->layout, byval->type));
    make_transfer(ed, call, "memcpy", (Value *[]){&copy->value, operand(call, index), size},
                  (uint64_t[]){align, 0});
    VEC_PUSH(ed->arena, &inlining->frame, copy);
    return &copy->value;
}

/* Each call has had new stack, so the alloca's life starts anew. */
static void move_to_frame(Inlining *inlining, Instruction *alloca) {
    Editor *ed = inlining->ed;
    bool is_marked = false;
    FOR_EACH_LIVE (user, users_of(ed, &alloca->value))
        is_marked |= inst_intrinsic(user) == INTRINSIC_LIFETIME_START;
    detach(ed, alloca, STR("dbg"));
    move_before(ed, alloca, ed->function->blocks.items[0]->first);
    if (is_marked) return;
    make_lifetime_marker(ed, inlining->call, INTRINSIC_LIFETIME_START, alloca);
    VEC_PUSH(ed->arena, &inlining->frame, alloca);
}

/* The places that a loop's hints name lie in the callee, and its access groups are of one call. */
static void adopt_loop_hints(Editor *ed, Instruction *latch) {
    const Metadata *hints = attachments_find(&latch->metadata, STR("llvm.loop"));
    if (!hints) return;
    VEC(Metadata *) kept = {0};
    FOR_EACH (field, &hints->fields) {
        const Metadata *name = metadata_field(field->node, 0);
        if (field == hints->fields.items || (name && field->node->kind == METADATA_TUPLE &&
                                             !str_equal(name->text, STR("llvm.loop.parallel_accesses"))))
            VEC_PUSH(ed->arena, &kept, field->node);
    }
    if (kept.count == hints->fields.count) return;
    Metadata *own = new_tuple(ed, kept.items, kept.count);
    own->is_distinct = true;
    own->fields.items[0].node = own;
    attach(ed, latch, STR("llvm.loop"), own);
}

static void adopt(Inlining *inlining, Instruction *inst) {
    Editor *ed = inlining->ed;
    copy_attachment(ed, inst, inlining->call, STR("dbg"));
    detach(ed, inst, STR("DIAssignID"));
    drop_alias_promises(ed, inst);
    adopt_loop_hints(ed, inst);
    inst->flags &= ~(Flags)FLAG_TAIL;
    if (inst->opcode == OP_ALLOCA) move_to_frame(inlining, inst);
    if (inst_intrinsic(inst) == INTRINSIC_NOALIAS_SCOPE_DECL && inst->opcode == OP_CALL) erase(ed, inst);
}

static void call_to_invoke(Inlining *inlining, Instruction *call) {
    Editor *ed = inlining->ed;
    Block *block = call->block, *rest = split_before(ed, call->next, ".cont");
    erase(ed, block->last);
    call->opcode = OP_INVOKE;
    call->flags = 0;
    detach(ed, call, STR("prof"));
    add_operand(ed, call, &rest->value);
    add_operand(ed, call, &inlining->handler->value);
    copy_edge(ed, block, inlining->call->block, inlining->handler);
}

/* A resumed exception goes on in the handler, just after its landing pad. */
static void forward_resumes(Inlining *inlining, const Instructions *resumes) {
    Editor *ed = inlining->ed;
    Block *handler = inlining->handler;
    Instruction *pad = first_place(handler)->previous;
    Block *body = split_before(ed, pad->next, ".body");
    FOR_EACH_LIVE (inst, instructions_of(ed, handler)) {
        if (is_terminator(inst)) continue;
        Instruction *phi = make_phi(ed, body, inst->value.type);
        replace_uses(ed, &inst->value, &phi->value);
        add_incoming(ed, phi, &inst->value, handler);
    }
    FOR_EACH_LIVE (resume, *resumes) {
        FOR_EACH_LIVE (phi, phis_of(ed, body))
            add_incoming(ed, phi,
                         operand(phi, 0) == &pad->value
                             ? operand(resume, 0)
                             : incoming((Instruction *)operand(phi, 0), inlining->call->block),
                         resume->block);
        make(ed, resume, OP_BR, NULL, (Value *[]){&body->value}, 1);
        erase(ed, resume);
    }
}

static void unwind_to_handler(Inlining *inlining, const Instructions *body) {
    Editor *ed = inlining->ed;
    Instructions resumes = {0};
    FOR_EACH_LIVE (inst, *body) {
        const Value *callee = inst->opcode == OP_CALL ? call_callee(inst) : NULL;
        bool cannot_be_invoked =
            callee && (inst_intrinsic(inst) ||
                       (callee->kind == VALUE_INLINE_ASM && !((const InlineAsm *)callee)->may_unwind));
        if (callee && !cannot_be_invoked && may_unwind(inst)) call_to_invoke(inlining, inst);
        if (inst->opcode == OP_RESUME) VEC_PUSH(ed->arena, &resumes, inst);
    }
    if (resumes.count) forward_resumes(inlining, &resumes);
}

static void return_to(Inlining *inlining, const Instructions *body, Block *rest) {
    Editor *ed = inlining->ed;
    Instruction *call = inlining->call,
                *result = use_count(ed, &call->value) ? make_phi(ed, rest, call->value.type) : NULL;
    FOR_EACH_LIVE (inst, *body) {
        if (inst->opcode != OP_RET) continue;
        if (result) add_incoming(ed, result, operand(inst, 0), inst->block);
        make(ed, inst, OP_BR, NULL, (Value *[]){&rest->value}, 1);
        erase(ed, inst);
    }
    FOR_EACH_LIVE (alloca, inlining->frame)
        make_lifetime_marker(ed, first_place(rest), INTRINSIC_LIFETIME_END, alloca);
    if (!result) return;
    name_after(ed, &result->value, &call->value, ".i");
    replace_uses(ed, &call->value, &result->value);
    if (!result->operands.count) erase(ed, result);
}

void inline_call(Editor *ed, Instruction *call) {
    const Function *callee = direct_callee(call);
    Block *block = call->block;
    bool is_invoke = call->opcode == OP_INVOKE;
    Inlining inlining = {
        .ed = ed, .call = call, .handler = is_invoke ? block_operand(call, call->operands.count - 1) : NULL};
    Block *rest = is_invoke ? split_edges(ed, &(BlockList){&block, 1, 1},
                                          block_operand(call, call_first_block(call)), ".exit")
                            : split_before(ed, call->next, ".exit");
    IntMap map = {0};
    for (uint32_t i = 0; i < callee->arguments.count; i++)
        intmap_put_pointer(ed->arena, &map, (uintptr_t)callee->arguments.items[i],
                           passed_argument(&inlining, i));
    BlockList copies =
        copy_blocks(ed, &map, &(BlockList){callee->blocks.items, callee->blocks.count, 0}, block, ".i");
    Instructions body = {0};
    FOR_EACH_BLOCK (copy, copies)
        FOR_EACH_LIVE (inst, instructions_of(ed, copy)) VEC_PUSH(ed->arena, &body, inst);
    FOR_EACH_LIVE (inst, body) adopt(&inlining, inst);
    if (is_invoke) unwind_to_handler(&inlining, &body);
    return_to(&inlining, &body, rest);
    if (is_invoke) forget_edge(ed, block, inlining.handler);
    make(ed, call, OP_BR, NULL, (Value *[]){&copies.items[0]->value}, 1);
    if (!is_invoke) erase(ed, block->last);
    erase(ed, call);
    merge_into_predecessor(ed, copies.items[0]);
    merge_into_predecessor(ed, rest);
}
