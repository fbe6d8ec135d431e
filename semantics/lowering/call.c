/* Calls and returns: where the two sides must agree, and where the ABI holds. */
#include "semantics/lowering/memory.h"

void epoch_start(Walk *w, Span read, Term value, bool unwinds) {
    Path *path = w->path;
    if (w->is_exact) {
        Epoch *epoch = NEW(w->arena, Epoch);
        *epoch = (Epoch){.slots = path->slots,
                         .read = read,
                         .value = value,
                         .unwinds = unwinds,
                         .touches = path->source.touches,
                         .number = path->epochs ? path->epochs->number + 1 : 0,
                         .memory = w->memory_count + 1,
                         .older = path->epochs};
        memcpy(epoch->registers, path->cpu.registers, sizeof epoch->registers);
        path->epochs = epoch;
    }
    memory_forget(w, path);
    path->stops = NULL;
}

static void demand_equal(Walk *w, Term a, Term b, const char *what) {
    demand(w, term_eq(w->terms, a, b), what);
}

static void demand_frame_is_left(Walk *w) {
    if (code_stack(w)) mismatch(w, "that rsp is back where it was");
    demand_equal(w, code_frame_bytes(w, 0, RETURN_ADDRESS_BYTES), w->return_address,
                 "that the return address is kept");
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++)
        if (abi_keeps(w->subject->signature.abi, reg) &&
            !term_same(w->path->cpu.registers[reg], w->entry.registers[reg]))
            demand_equal(w, w->path->cpu.registers[reg], w->entry.registers[reg],
                         arena_printf(w->arena, "that %s is kept", x86_register_name(reg)));
}

void return_step(Walk *w) {
    const AbiSignature *signature = &w->subject->signature;
    source_advance(w, ADVANCE_TO_EVENT);
    const Instruction *ret = w->path->source.next;
    if (ret->opcode != OP_RET) mismatch(w, "that the source returns too");
    if (w->path->is_over) return;
    if (ret->operands.count) {
        FlatValue result = flat_promised(&w->flat, flat_operand(&w->flat, inst_operand(ret, 0)),
                                         &w->subject->function->result_attrs);
        FOR_EACH (piece, &signature->result)
            passing_demand(w, piece, result, 0, "that the result is the same");
    }
    if (signature->returns_first_argument)
        demand_equal(w, w->path->cpu.registers[X86_RAX], w->result_address,
                     "that rax holds the result's address");
    demand_frame_is_left(w);
    memory_demand_agreement(w, true);
    w->has_ended_a_run |= !w->path->is_over;
    w->path->is_over = true;
}

static void call_clobber(Walk *w, X86Abi abi, int64_t stack, uint32_t stack_bytes) {
    Path *path = w->path;
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++)
        if (!abi_keeps(abi, reg)) path->cpu.registers[reg] = fresh(w, x86_register_width(reg));
    path->cpu.flags = (X86Flags){0};
    path->slots = slots_without(w->arena, w->terms, path->slots, INT64_MIN, stack + stack_bytes);
}

/* Gives rsp as it is, or would be, before the call instruction. */
static int64_t demand_room(Walk *w, uint32_t stack_bytes, bool is_tail) {
    int64_t stack = code_stack(w) + (is_tail ? RETURN_ADDRESS_BYTES : 0);
    if (is_tail) demand_frame_is_left(w);
    if ((stack - RETURN_ADDRESS_BYTES) % STACK_ALIGN) mismatch(w, "that the stack is aligned at the call");
    if (!is_tail && w->path->has_left_frame) mismatch(w, "that the function's objects are still there");
    bool has_room = is_tail ? stack + stack_bytes <= w->frame->arguments_end
                            : stack + stack_bytes <= (w->path->uses_frame ? frame_lowest(w->frame) : 0);
    if (!has_room) mismatch(w, "that the callee's stack is clear of the caller's");
    return stack;
}

static void go_on(Walk *w, bool is_tail) {
    const AsmStatement *statement = &w->subject->lowering->assembly->statements.items[w->path->statement];
    if (!is_tail) {
        source_advance(w, ADVANCE_TO_BRANCH);
        code_jump_unseen(w, statement->next);
        return;
    }
    /* A fork of the source would run the jump again, and so make the call twice. */
    uint32_t forks = w->forks.count;
    return_step(w);
    if (w->forks.count > forks) w->obstacle = "a branch after a tail call is not modelled";
}

static void call_routine(Walk *w, const Routine *routine, bool is_tail) {
    Terms *t = w->terms;
    Term *registers = w->path->cpu.registers, arguments[MAX_OPERANDS], is_defined;
    if (w->subject->lowering->abi != ABI_SYSTEM_V) not_modelled(w, "a call of the runtime under Win64");
    for (uint32_t i = 0, next = 0; i < routine->argument_count; i++) {
        Term whole = routine->takes_floats ? registers[X86_XMM0 + i]
                                           : registers[abi_argument_register(ABI_SYSTEM_V, next++)];
        if (!routine->takes_floats && routine->argument_width > 64)
            whole = term_concat(t, registers[abi_argument_register(ABI_SYSTEM_V, next++)], whole);
        arguments[i] = term_extract(t, whole, 0, routine->argument_width);
    }
    Term result = routine_result(t, routine, arguments, &is_defined);
    demand(w, is_defined, "that the routine does not fault");
    call_clobber(w, ABI_SYSTEM_V, demand_room(w, 0, is_tail) - (is_tail ? RETURN_ADDRESS_BYTES : 0), 0);
    uint32_t room = routine->gives_float || routine->result_width > 64 ? 128 : 64;
    if (routine->result_width < room) result = term_concat(t, fresh(w, room - routine->result_width), result);
    registers[routine->gives_float ? X86_XMM0 : X86_RAX] =
        routine->gives_float ? result : term_extract(t, result, 0, 64);
    if (!routine->gives_float && room > 64) registers[X86_RDX] = term_extract(t, result, 64, 64);
    go_on(w, is_tail);
}

static const char *library_name(Intrinsic intrinsic) {
    return intrinsic == INTRINSIC_MEMCPY    ? "memcpy"
           : intrinsic == INTRINSIC_MEMMOVE ? "memmove"
           : intrinsic == INTRINSIC_MEMSET  ? "memset"
                                            : "";
}

static X86Register argument_register(const Walk *w, uint32_t index) {
    return abi_argument_register(w->subject->lowering->abi, index);
}

static Str spelled_out_name(const Instruction *inst) {
    bool is_sized = inst->opcode == OP_CALL && inst->call->argument_count >= 3 &&
                    inst_operand(inst, 2)->kind == VALUE_INTEGER;
    return !is_sized              ? (Str){0}
           : inst_intrinsic(inst) ? str_of(library_name(inst_intrinsic(inst)))
                                  : call_callee(inst)->name;
}

/* The source spelled a short copy or comparison out, but the machine calls for it. */
static bool was_spelled_out(Walk *w, Str callee) {
    Bits size;
    const Instruction *copy = NULL;
    if (!term_is_constant(w->terms, w->path->cpu.registers[argument_register(w, 2)], &size)) return false;
    for (const Touch *touch = w->path->source.touches; touch; touch = touch->older)
        if (touch->inst && str_equal(callee, spelled_out_name(touch->inst)) &&
            bits_clamped(as_constant(inst_operand(touch->inst, 2))->bits) == bits_clamped(size))
            copy = touch->inst;
    if (copy) intmap_put(w->arena, &w->called_copies, copy->value.index, true);
    return w->starts_over |= copy != NULL;
}

/* That of memcpy, memmove and memset, and of _Unwind_Resume, which takes the first alone. */
static AbiSignature library_signature(Walk *w, const Instruction *inst) {
    AbiSignature signature = {.abi = w->subject->lowering->abi};
    signature.stack_bytes = signature.abi == ABI_WIN64 ? 32 : 0;
    for (uint32_t i = 0; i < (inst->call ? 3 : 1); i++) {
        uint32_t width = inst->call
                             ? (uint32_t)layout_bit_size(&w->flat.module->layout, inst_operand(inst, i)->type)
                             : ADDRESS_WIDTH;
        VEC_PUSH(w->arena, &signature.arguments,
                 (AbiPiece){.argument = i,
                            .width = width,
                            .reg = argument_register(w, i),
                            .extended_width = i == 2 ? ADDRESS_WIDTH : 0});
    }
    return signature;
}

bool call_has(const Instruction *call, AttrKind kind) {
    const Function *callee = call->call ? as_function(call_callee(call)) : NULL;
    return (call->call && attrs_have(&call->call->attrs, kind)) ||
           (callee && attrs_have(&callee->global.attrs, kind));
}

static void demand_copy(Walk *w, const Instruction *call, const AbiPiece *piece, FlatLane pointer,
                        int64_t stack) {
    enum { CHUNK = 8 };
    path_learn(w, w->path, term_not(w->terms, pointer.poison));
    for (uint32_t at = 0, size = piece->width / 8; at < size && !w->path->is_over; at += CHUNK) {
        Span span = span_at(w, term_add(w->terms, pointer.bits, number(w, at)),
                            size - at < CHUNK ? size - at : CHUNK);
        Touch load = memory_load(w, BY_SOURCE, (Touch){.span = span, .root = pointer.root, .inst = call});
        demand_equal(w, code_frame_bytes(w, stack + piece->offset + at, span.size), load.value,
                     "that the copied argument is the same");
    }
}

static void demand_arguments(Walk *w, const Instruction *call, const AbiSignature *signature, int64_t stack) {
    Terms *t = w->terms;
    FOR_EACH (piece, &signature->arguments) {
        FlatValue value = flat_operand(&w->flat, inst_operand(call, piece->argument));
        if (call->call) value = flat_promised(&w->flat, value, &call->call->argument_attrs[piece->argument]);
        if (w->flat.unsupported) return;
        if (piece->place == PLACE_STACK_COPY)
            demand_copy(w, call, piece, value.lanes[0], stack);
        else
            passing_demand(w, piece, value, stack, "that the arguments are the same");
    }
    if (!signature->counts_vectors_in_al) return;
    Term al = term_extract(t, w->path->cpu.registers[X86_RAX], 0, 8);
    demand(w,
           term_and(t, term_ule(t, term_u64(t, 8, signature->vector_registers), al),
                    term_ule(t, al, term_u64(t, 8, VECTOR_ARGUMENTS))),
           "that al counts the vector arguments");
}

/* False if the source is not at this call. */
static bool find_signature(Walk *w, const Instruction *call, const AsmSymbol *symbol, Term target,
                           AbiSignature *signature) {
    Intrinsic intrinsic = inst_intrinsic(call);
    if (call->opcode == OP_RESUME || intrinsic) {
        *signature = library_signature(w, call);
        return symbol && !(symbol->kind == SYMBOL_CODE && symbol->binding == BINDING_LOCAL) &&
               str_equal(symbol->name, str_of(intrinsic ? library_name(intrinsic) : "_Unwind_Resume"));
    }
    if (call->opcode != OP_CALL && call->opcode != OP_INVOKE) return false;
    *signature = abi_of_call(w->arena, call);
    const char *obstacle = call_callee(call)->kind == VALUE_INLINE_ASM ? "inline assembly"
                           : call_has(call, ATTR_RETURNS_TWICE)        ? "a call that returns twice"
                           : call->call->bundles.count                 ? "an operand bundle"
                                                                       : signature->obstacle;
    if (obstacle) not_modelled(w, obstacle);
    if (obstacle) return true;
    Term callee = source_defined(w, call_callee(call)).bits;
    if (global_at(w, callee) && symbol) return term_same(callee, target);
    demand_equal(w, callee, target, "that the same function is called");
    return true;
}

static void receive_result(Walk *w, const Instruction *call, const AbiSignature *signature, X86State before) {
    Path *path = w->path;
    if (inst_intrinsic(call)) path->cpu.registers[X86_RAX] = before.registers[argument_register(w, 0)];
    if (signature->returns_first_argument)
        path->cpu.registers[X86_RAX] =
            flat_operand(&w->flat, inst_operand(call, signature->returned_argument)).lanes[0].bits;
    if (call->value.type->kind == TYPE_VOID) return;
    FlatValue result =
        *passing_receive(w, signature->result.items, signature->result.count, &call->value.type, 1, 0);
    for (uint32_t i = 0; i < call->call->argument_count && result.count == 1; i++) {
        const Function *callee = as_function(call_callee(call));
        bool is_returned = attrs_have(&call->call->argument_attrs[i], ATTR_RETURNED) ||
                           (callee && i < callee->arguments.count &&
                            attrs_have(&callee->arguments.items[i]->attrs, ATTR_RETURNED));
        FlatLane given = is_returned ? flat_operand(&w->flat, inst_operand(call, i)).lanes[0] : (FlatLane){0};
        if (is_returned && !given.is_undef && inst_operand(call, i)->type == call->value.type)
            path_learn(w, path,
                       term_or(w->terms, given.poison, term_eq(w->terms, given.bits, result.lanes[0].bits)));
    }
    source_bind(w, &call->value, flat_promised(&w->flat, result, &call->call->result_attrs));
}

static bool source_calls(Walk *w, const AsmSymbol *symbol) {
    const Instruction *inst = w->path->source.next;
    return inst->call && as_global(call_callee(inst)) &&
           as_global(call_callee(inst)) == global_of_symbol(w->subject->lowering->symbols, symbol);
}

void call_step(Walk *w, const X86Instruction *instruction, Term target, bool is_tail) {
    Path *path = w->path;
    const AsmSymbol *symbol = instruction->target ? instruction->target : symbol_at(w, target);
    if (symbol) target = address_of_symbol(w, symbol);
    const Routine *routine = symbol && symbol->kind == SYMBOL_UNDEFINED ? routine_named(symbol->name) : NULL;
    while (routine && !source_calls(w, symbol) && source_advance(w, ADVANCE_PAST_BRANCH)) continue;
    if (routine && !source_calls(w, symbol)) {
        call_routine(w, routine, is_tail);
        return;
    }
    source_advance(w, ADVANCE_TO_EVENT);
    if (path->is_over || (symbol && !source_calls(w, symbol) && was_spelled_out(w, symbol->name))) return;
    const Instruction *call = path->source.next;
    AbiSignature signature = {0};
    if (!find_signature(w, call, symbol, target, &signature))
        mismatch(w, "that the source makes this call too");
    if (path->is_over) return;
    int64_t stack = code_stack(w) + (is_tail ? RETURN_ADDRESS_BYTES : 0);
    demand_arguments(w, call, &signature, stack);
    if (w->starts_over) return;
    demand_room(w, signature.stack_bytes, is_tail);
    if (is_tail &&
        (call->opcode == OP_INVOKE || (path->uses_frame && !(call->flags & (FLAG_TAIL | FLAG_MUSTTAIL)))))
        mismatch(w, "that the callee needs nothing of the frame");
    memory_demand_agreement(w, is_tail);
    if (path->is_over || w->starts_over) return;
    X86State before = path->cpu;
    call_clobber(w, signature.abi, stack, signature.stack_bytes);
    if (is_tail)
        path->slots = slots_with(w->arena, w->terms, path->slots, 0, w->return_address);
    else
        unwind_step(w, call);
    bool never_returns = call->opcode == OP_RESUME || call_has(call, ATTR_NORETURN);
    w->has_ended_a_run |= never_returns;
    w->has_called = true;
    path->is_over |= never_returns;
    if (path->is_over) return;
    receive_result(w, call, &signature, before);
    epoch_start(w, (Span){0}, NO_TERM, false);
    if (call->opcode == OP_INVOKE)
        source_enter(w, as_block(inst_operand(call, call_first_block(call))));
    else
        path->source.next = call->next;
    go_on(w, is_tail);
}
