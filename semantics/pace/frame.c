/* semantics/pace/frame.c: follows the source into a callee that the target has inlined, and out again. */
#include "semantics/pace/walk.h"
#include "semantics/structure/annotation.h"
#include "semantics/structure/opening.h"

enum { MAX_CALL_DEPTH = 6 };

Frame *frame_new(Walk *walk, const Body *body, Frame *caller, const Instruction *call) {
    Frame *frame = NEW(walk->arena, Frame);
    *frame = (Frame){.caller = caller,
                     .call = call,
                     .body = body,
                     .values = NEW_ARRAY(walk->arena, const Symbol *, body->slot_count),
                     .depth = caller ? caller->depth + 1 : 0};
    if (caller) frame->catcher = call->opcode == OP_INVOKE ? frame : caller->catcher;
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

void return_to_caller(Walk *walk, Path *path) {
    Cursor *cursor = &path->cursors[SIDE_SOURCE];
    const Symbol *result = cursor->at->operands.count
                               ? symbol_of(walk, SIDE_SOURCE, cursor->frame, inst_operand(cursor->at, 0))
                               : NULL;
    cursor->at = cursor->frame->call;
    cursor->frame = cursor->frame->caller;
    cursor->loops &= loops_around(cursor);
    path->may_meet_others = true;
    const Instruction *call = cursor->at;
    if (call->opcode == OP_CALL) {
        move_past(walk, cursor, result);
        return;
    }
    assign(walk, &cursor->frame->values[call->value.index], result);
    enter_block(walk, path, SIDE_SOURCE, as_block(inst_operand(call, call_first_block(call))));
}

/* These mean the same in a GPU's kernel and in its callees. */
static bool is_of_the_launch(const Instruction *call) {
    static const char *const starts[] = {"llvm.amdgcn.workitem.id.", "llvm.amdgcn.workgroup.id.",
                                         "llvm.amdgcn.dispatch.ptr", "llvm.amdgcn.implicitarg.ptr",
                                         "llvm.amdgcn.s.barrier",    "llvm.amdgcn.is."};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts_with(call_callee(call)->name, str_of(starts[i]))) return true;
    return false;
}

/* An intrinsic that is not known may speak of the frame that it stands in. */
static bool depends_on_its_frame(const Function *callee) {
    FOR_EACH (block, &callee->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if ((inst_intrinsic(inst) == INTRINSIC_OTHER && !is_of_the_launch(inst)) ||
                inst->flags & FLAG_MUSTTAIL || inst->opcode == OP_INDIRECTBR ||
                (inst->opcode == OP_ALLOCA && !is_fixed_alloca(inst)))
                return true;
    return callee->collector.size;
}

/* An exception that the callee's clauses pass by would come to the invoke's, which is not followed. */
static bool can_unwind_as_in_caller(const Function *callee, const Function *top, bool is_under_invoke) {
    bool has_pads = false;
    FOR_EACH (block, &callee->blocks) {
        Opcode last = (*block)->last->opcode, first = first_past_phis(*block)->opcode;
        if (first == OP_CATCHSWITCH || first == OP_CLEANUPPAD) return false;
        has_pads |= last == OP_INVOKE || last == OP_RESUME;
    }
    return !has_pads || (!is_under_invoke && top->personality && callee->personality == top->personality);
}

static bool means_the_same_in(const Function *callee, const Function *caller) {
    FOR_EACH (attr, &callee->global.attrs)
        if ((attr_role(attr) == ROLE_SETTING || attr_role(attr) == ROLE_PROCESSOR) &&
            !attr_describes_launch(attr) && !has_alike(&caller->global.attrs, attr))
            return false;
    FOR_EACH (attr, &caller->global.attrs)
        if (attr_role(attr) == ROLE_SETTING && !attr_describes_launch(attr) &&
            !has_alike(&callee->global.attrs, attr))
            return false;
    FOR_EACH (argument, &callee->arguments)
        if (attrs_have(&(*argument)->attrs, ATTR_BYVAL)) return false;
    return true;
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
    const Function *callee = call->call ? as_function(call_callee(call)) : NULL;
    if (!callee || !strmap_get(&walk->inlined, callee->global.value.name) ||
        cursor->frame->depth == MAX_CALL_DEPTH)
        return false;
    if (other->call && as_function(call_callee(other)) &&
        str_equal(call_callee(other)->name, callee->global.value.name))
        return false;
    Frame *frame = intmap_get_pointer(&cursor->frame->callees, (uintptr_t)call);
    if (!frame) {
        const Body *body = body_to_open(walk, call, callee);
        if (!body || !can_unwind_as_in_caller(callee, walk->tops[SIDE_SOURCE]->body->function,
                                              call->opcode == OP_INVOKE || cursor->frame->catcher))
            return false;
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
    start_unmarked_locals(walk, path);
    return true;
}
