/* Entering and leaving a function, and calls: plain ones, tail calls, invokes, and those of libraries. */
#include "backends/x86_64/convention.h"
#include "backends/x86_64/data.h"

static const Type pointer_type = {.kind = TYPE_POINTER};

typedef struct {
    MirOperand target;
    PassedList arguments;
    Passed result;
    bool is_variadic, is_tail;
    MirBlock *pad;
} Outgoing;

static Passed result_of(const Function *function) {
    return (Passed){.type = function_result_type(function), .attrs = function->result_attrs};
}

void select_arguments(Selector *s) {
    const Function *function = s->routine->source;
    check_convention(s, function->convention);
    Passed result = result_of(function);
    Placement returned;
    PassedList arguments = {0};
    bool has_hidden = can_hold_type(s, result.type) && !place_result(s, &result, &returned);
    if (has_hidden)
        VEC_PUSH(s->arena, &arguments, (Passed){&pointer_type, {0}, lanes_of_type(s, &pointer_type)});
    FOR_EACH (argument, &function->arguments) {
        const Type *type = (*argument)->value.type;
        if (!can_hold_type(s, type)) return;
        VEC_PUSH(s->arena, &arguments, (Passed){type, (*argument)->attrs, lanes_of_type(s, type)});
    }
    Placement placement = place_arguments(s, &arguments);
    uint32_t incoming = mir_add_slot(s->mir, 0, 1), unnamed = mir_add_slot(s->mir, 0, 1);
    s->mir->slots.items[incoming] = (MirSlot){.offset = WORD_BYTES, .is_placed = true};
    s->mir->slots.items[unnamed] =
        (MirSlot){.offset = WORD_BYTES + (int64_t)placement.stack_bytes, .is_placed = true};
    s->variadic.general = placement.general;
    s->variadic.vector = placement.vector;
    s->variadic.stack_slot = unnamed;
    if (s->routine->save_area) save_variadic_registers(s);
    join_parts(s, &placement, take_parts(s, &placement, incoming), arguments.items);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Passed *argument = &arguments.items[i];
        if (i < has_hidden || attrs_have(&argument->attrs, ATTR_SRET))
            s->result_address = argument->lanes.items[0].words[0];
        if (i >= has_hidden) s->values[i - has_hidden].lanes = argument->lanes;
    }
}

void select_return(Selector *s, const Instruction *ret) {
    Passed result = result_of(s->routine->source);
    if (ret->operands.count) result.lanes = lanes_of(s, inst_operand(ret, 0));
    Placement placement;
    if (!place_result(s, &result, &placement))
        store_lanes(s, result.type, result.lanes, word_as_address(s, s->result_address));
    RegSet registers = give_parts(s, &placement, &result);
    if (s->result_address.reg) {
        word_move(s, s->result_address, RAX, 8);
        registers |= REG_BIT(RAX);
    }
    put0(s, I_RET)->reads = registers;
    s->block->ending = MIR_LEAVE;
}

static void move_stack(Selector *s, Mnemonic mnemonic, uint64_t bytes) {
    if (bytes && s->routine->moves_stack)
        put2(s, mnemonic, immediate((int64_t)round_up(bytes, STACK_ALIGN)), in_register(RSP, 8))->is_ordered =
            true;
    else if (bytes > s->routine->outgoing_bytes)
        s->routine->outgoing_bytes = (uint32_t)bytes;
}

static Lanes make_call(Selector *s, Outgoing *call) {
    Placement returned;
    uint32_t result_slot = 0;
    if (!place_result(s, &call->result, &returned)) {
        result_slot = mir_add_slot(s->mir, layout_alloc_size(s->layout, call->result.type), STACK_ALIGN);
        Scalar address = int_of_word(s, WORD_BITS, word_of_address(s, at_slot(result_slot, 0)));
        PassedList all = {0};
        VEC_PUSH(s->arena, &all, (Passed){&pointer_type, {0}, one_lane(s, address)});
        FOR_EACH (argument, &call->arguments) VEC_PUSH(s->arena, &all, *argument);
        call->arguments = all;
    }
    Placement placement = place_arguments(s, &call->arguments);
    call->is_tail &= !placement.stack_bytes && !result_slot;
    move_stack(s, I_SUB, placement.stack_bytes);
    RegSet registers = give_parts(s, &placement, call->arguments.items);
    if (call->is_variadic) word_move(s, number_word(placement.vector), RAX, 4);
    if (call->is_tail && call->target.kind == MIR_REGISTER) {
        put_copy(s, call->target.reg, R11, 8);
        call->target.reg = R11;
    }
    MirInst *inst = put1(s, call->is_tail ? I_TAIL_CALL : I_CALL, call->target);
    inst->reads = registers | (call->is_variadic ? REG_BIT(RAX) : 0);
    call->result.lanes = lanes_of_type(s, call->result.type);
    if (call->is_tail) {
        s->block->ending = MIR_LEAVE;
        s->block = NULL;
        return call->result.lanes;
    }
    FOR_EACH (part, &returned.parts) inst->writes |= REG_BIT(part->reg);
    const Word *taken = take_parts(s, &returned, 0);
    if (call->pad) {
        MirBlock *rest = mir_add_block(s->mir);
        inst->pad = call->pad;
        end_with_jump(s, rest);
        mir_add_edge(s->mir, s->block, call->pad, 1);
        s->block = rest;
    }
    move_stack(s, I_ADD, placement.stack_bytes);
    join_parts(s, &returned, taken, &call->result);
    return result_slot ? load_lanes(s, call->result.type, at_slot(result_slot, 0)) : call->result.lanes;
}

static MirOperand direct_target(Selector *s, const char *symbol, bool is_local) {
    return (MirOperand){.kind = MIR_SYMBOL,
                        .symbol = is_local ? symbol : arena_printf(s->arena, "%s@PLT", symbol)};
}

static const Type *type_like(Selector *s, Scalar x) {
    Type *type = NEW(s->arena, Type);
    *type = (Type){.kind = x.kind, .width = x.width};
    return type;
}

Scalar call_library(Selector *s, const char *name, Scalar result, const Scalar *arguments, uint32_t count) {
    Outgoing call = {.target = direct_target(s, name, false), .result = {.type = type_like(s, result)}};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(s->arena, &call.arguments,
                 (Passed){type_like(s, arguments[i]), {0}, one_lane(s, arguments[i])});
    return make_call(s, &call).items[0];
}

/* Whether the function only returns what the call does, and promises no more of the register. */
static bool is_in_tail_position(const Selector *s, const Instruction *call, const Outgoing *outgoing) {
    const Instruction *ret = call->next;
    if (call->opcode != OP_CALL || ret->opcode != OP_RET || s->routine->calls_twice_returning) return false;
    if (ret->operands.count && inst_operand(ret, 0) != &call->value) return false;
    const AttrSet *promised = &s->routine->source->result_attrs;
    if (attrs_have(promised, ATTR_ZEROEXT) > attrs_have(&outgoing->result.attrs, ATTR_ZEROEXT) ||
        attrs_have(promised, ATTR_SIGNEXT) > attrs_have(&outgoing->result.attrs, ATTR_SIGNEXT))
        return false;
    return !s->result_address.reg || call->flags & FLAG_MUSTTAIL;
}

Lanes select_call(Selector *s, const Instruction *call) {
    const CallSite *site = call->call;
    const Value *callee = call_callee(call);
    if (callee->kind == VALUE_DSO_LOCAL_EQUIVALENT) callee = as_constant(callee)->parts.items[0];
    const Function *known = as_function(callee);
    if (known && known->global.value_type != site->function_type) known = NULL;
    check_convention(s, site->convention);
    Outgoing outgoing = {.result = {.type = call->value.type, .attrs = site->result_attrs},
                         .is_variadic = site->function_type->is_variadic};
    for (uint32_t i = 0; i < site->argument_count; i++) {
        Passed argument = {inst_operand(call, i)->type, site->argument_attrs[i],
                           lanes_of(s, inst_operand(call, i))};
        if (known && i < known->arguments.count)
            argument.attrs = attrs_merged(s->arena, known->arguments.items[i]->attrs, argument.attrs);
        VEC_PUSH(s->arena, &outgoing.arguments, argument);
    }
    const Global *global = as_global(callee);
    outgoing.target = global && !global->is_thread_local
                          ? direct_target(s, x86_symbol(s->arena, global),
                                          x86_is_local(global, s->routine->generation->options->relocation))
                          : word_in_register(s, word_of(s, callee), 8);
    bool must_be_tail = call->flags & FLAG_MUSTTAIL;
    outgoing.is_tail = (must_be_tail || (call->flags & FLAG_TAIL && !s->is_plain)) &&
                       is_in_tail_position(s, call, &outgoing);
    if (call->opcode == OP_INVOKE) {
        const Block *pad = as_block(inst_operand(call, call_first_block(call) + 1));
        set_phis(s, pad);
        outgoing.pad = s->entries[pad->value.index];
    }
    if (attrs_have(&site->attrs, ATTR_COLD) || (known && attrs_have(&known->global.attrs, ATTR_COLD)))
        s->block->is_cold = true;
    Lanes result = make_call(s, &outgoing);
    if (must_be_tail && (!outgoing.is_tail || outgoing.is_variadic))
        cannot_lower(s, "a musttail call that is variadic or uses the stack");
    return result;
}
