/* Which pad takes the exception, and with what selector, is read from the counterexample's trace. */
#include "passes/edit/flow.h"
#include "workflows/reproduce/driver_plan.h"

typedef struct {
    Editor ed;
    const Run *run;
} Lowering;

static Value *call_runtime(Editor *ed, Instruction *at, const char *name, const Type *result,
                           Value *argument) {
    Type model = {.kind = TYPE_FUNCTION, .element = result};
    if (argument) VEC_PUSH(ed->arena, &model.members, argument->type);
    const Type *type = type_like(ed->types, &model);
    const Global *callee = module_find(ed->module, str_of(name));
    if (!callee) callee = &module_declare(ed->module, str_of(name), type)->global;
    Value *operands[] = {argument, (Value *)&callee->value};
    uint32_t count = argument != NULL;
    Instruction *call = inst_new(ed->module, OP_CALL, result, operands + !count, count + 1);
    call->call = NEW(lasting_arena(ed), CallSite);
    *call->call =
        (CallSite){type, .argument_count = count, .argument_attrs = NEW(lasting_arena(ed), AttrSet)};
    return &insert(ed, at->block, at, call)->value;
}

static Value *catch_exception(Editor *ed, Instruction *at) {
    return call_runtime(ed, at, "lockstep_catch", type_pointer(ed->types, 0), NULL);
}

/* A null exception stands for the one that was caught last. */
static void throw_exception(Editor *ed, Instruction *at, Value *exception) {
    call_runtime(ed, at, "lockstep_throw", type_plain(ed->types, TYPE_VOID),
                 exception ? exception : zero_of(ed, type_pointer(ed->types, 0)));
}

static void add_return(Editor *ed, Block *block) {
    const Type *type = function_result_type(ed->function);
    Value *result = type->kind == TYPE_VOID ? NULL : zero_of(ed, type);
    insert(ed, block, NULL,
           inst_new(ed->module, OP_RET, type_plain(ed->types, TYPE_VOID), &result, result != NULL));
}

/* The terminator gives way to a jump, or without `to`, to a return. */
static void end_block(Editor *ed, Block *block, Block *to) {
    bool is_kept = false;
    FOR_EACH_BLOCK (next, successors_of(ed, block)) {
        if (next != to || is_kept) forget_edge(ed, block, next);
        is_kept |= next == to;
    }
    erase(ed, block->last);
    if (to)
        make_jump(ed, block, to);
    else
        add_return(ed, block);
}

static void branch_on_unwinding(Editor *ed, Block *block, Block *unwinds, Block *returns) {
    Instruction *old = block->last;
    Value *flag = call_runtime(ed, old, "lockstep_is_unwinding", type_integer(ed->types, 32), NULL);
    Value *operands[] = {make_compare(ed, old, PREDICATE_NE, flag, zero_of(ed, flag->type)), &unwinds->value,
                         &returns->value};
    erase(ed, old);
    insert(ed, block, NULL, inst_new(ed->module, OP_BR, type_plain(ed->types, TYPE_VOID), operands, 3));
}

static void lower_call(Lowering *l, Instruction *call, bool can_unwind) {
    Editor *ed = &l->ed;
    Block *block = call->block;
    uint32_t end = call->call->argument_count + 1, blocks = call_first_block(call);
    Block *returns = call->opcode == OP_INVOKE ? block_operand(call, blocks) : NULL;
    Block *unwinds = returns ? block_operand(call, blocks + 1) : NULL;
    remove_operands(ed, call, end, call->operands.count - end);
    call->call->bundles.count = 0;
    if (returns) {
        call->opcode = OP_CALL;
        make_jump(ed, block, returns);
        if (!can_unwind) forget_edge(ed, block, unwinds);
    }
    if (!can_unwind || (!returns && inst_intrinsic(call))) return;
    if (!returns) {
        returns = split_before(ed, call->next, "returned");
        unwinds = add_block(ed, block);
        add_return(ed, unwinds);
    }
    branch_on_unwinding(ed, block, unwinds, returns);
}

static const Step *step_of(const Lowering *l, const Instruction *inst) {
    FOR_EACH (step, &l->run->trace)
        if (step->inst == inst) return step;
    return NULL;
}

static Value *insert_member(Editor *ed, Instruction *at, Value *whole, Value *member, uint32_t index) {
    Instruction *inst = make(ed, at, OP_INSERTVALUE, whole->type, (Value *[]){whole, member}, 2);
    VEC_PUSH(lasting_arena(ed), &inst->indices, index);
    return &inst->value;
}

static void lower_landing(Lowering *l, Instruction *pad) {
    Editor *ed = &l->ed;
    const Step *step = step_of(l, pad);
    const Type *type = pad->value.type;
    if (!step || !step->result.count) {
        Block *block = pad->block;
        split_before(ed, pad->next, "caught");
        end_block(ed, block, NULL);
        replace(ed, pad, zero_of(ed, type));
        return;
    }
    Value *exception = catch_exception(ed, pad),
          *whole = type == exception->type ? exception : zero_of(ed, type);
    for (uint32_t i = 0; i < type->members.count && type->members.count == step->result.count; i++) {
        const Type *member = type->members.items[i];
        if (member == exception->type)
            whole = insert_member(ed, pad, whole, exception, i);
        else if (member->kind == TYPE_INTEGER)
            whole = insert_member(ed, pad, whole, bits_constant(ed, member, step->result.lanes[i].bits), i);
    }
    replace(ed, pad, whole);
}

static void lower_resume(Editor *ed, Instruction *resume) {
    const Type *type = operand(resume, 0)->type, *pointer = type_pointer(ed->types, 0);
    Value *exception = type == pointer ? operand(resume, 0) : NULL;
    if (type->members.count && type->members.items[0] == pointer) {
        Instruction *first = make(ed, resume, OP_EXTRACTVALUE, pointer, resume->operands.items, 1);
        VEC_PUSH(lasting_arena(ed), &first->indices, 0);
        exception = &first->value;
    }
    throw_exception(ed, resume, exception);
    end_block(ed, resume->block, NULL);
}

static Block *way_out(const Instruction *inst) {
    return inst->unwinds_to_caller ? NULL : block_operand(inst, inst->operands.count - 1);
}

static Block *chosen_handler(const Lowering *l, const Instruction *dispatch) {
    FOR_EACH (step, &l->run->trace)
        for (uint32_t i = 1; step->inst->opcode == OP_CATCHPAD && i < dispatch->operands.count; i++)
            if (step->inst->block == block_operand(dispatch, i)) return step->inst->block;
    return way_out(dispatch);
}

static void lower_pad_or_exit(Lowering *l, Instruction *inst) {
    Editor *ed = &l->ed;
    switch (inst->opcode) {
    case OP_LANDINGPAD: lower_landing(l, inst); break;
    case OP_RESUME: lower_resume(ed, inst); break;
    case OP_CATCHRET: end_block(ed, inst->block, block_operand(inst, 1)); break;
    case OP_CLEANUPRET:
        throw_exception(ed, inst, NULL);
        end_block(ed, inst->block, way_out(inst));
        break;
    case OP_CATCHPAD:
    case OP_CLEANUPPAD:
        catch_exception(ed, inst);
        erase(ed, inst);
        break;
    default: break;
    }
}

static bool has_unwinding(const Run *run) {
    FOR_EACH (happening, &run->happenings)
        if (happening->deed.fate == FATE_UNWINDS) return true;
    return run->ending == END_UNWIND;
}

void driver_lower_unwinding(DriverPlan *plan, Side side, Function *function) {
    Lowering l = {plain_editor(plan->arena, function), plan->runs[side]};
    Editor *ed = &l.ed;
    bool can_unwind = has_unwinding(plan->runs[SIDE_SOURCE]) || has_unwinding(plan->runs[SIDE_TARGET]);
    remove_unreachable_blocks(ed);
    Instructions all = instructions_in_order(ed);
    FOR_EACH_LIVE (inst, all)
        if (inst->opcode == OP_CATCHSWITCH) end_block(ed, inst->block, chosen_handler(&l, inst));
    FOR_EACH_LIVE (inst, all) {
        const Step *step = inst_intrinsic(inst) == INTRINSIC_EH_TYPEID_FOR ? step_of(&l, inst) : NULL;
        if (inst_intrinsic(inst) == INTRINSIC_EH_TYPEID_FOR)
            replace(ed, inst,
                    step && step->result.count
                        ? bits_constant(ed, inst->value.type, step->result.lanes[0].bits)
                        : int_constant(ed, inst->value.type, INT32_MAX));
        else if (inst->opcode == OP_CALL || inst->opcode == OP_INVOKE)
            lower_call(&l, inst, can_unwind);
        else
            lower_pad_or_exit(&l, inst);
    }
    remove_unreachable_blocks(ed);
    editor_finish(ed);
}
