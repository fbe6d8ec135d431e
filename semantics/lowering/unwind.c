/* What happens if a callee throws: the unwind directives must restore the caller's registers, and the
 * exception table must lead to the landing pad for just the exceptions that the source takes. */
#include "semantics/assembly/handlers.h"
#include "semantics/lowering/walk.h"

enum { RETURN_ADDRESS_COLUMN = 16 };

static const AsmSymbol *symbol_of_value(const Walk *w, const Value *value) {
    return as_global(value) ? symbol_of_global(w->subject->lowering->symbols, as_global(value)) : NULL;
}

static const AsmSymbol *handler_table(const Walk *w) {
    const UnwindRow *row = w->subject->lowering->assembly->statements.items[w->subject->entry].unwind;
    return row ? row->handler_table : NULL;
}

static int64_t selector_of(Walk *w, const AsmSymbol *type) {
    return handler_table(w)
               ? handler_selector(w->arena, w->subject->lowering->assembly, handler_table(w), type)
               : 0;
}

Term unwind_selector(Walk *w, const Value *type) {
    int64_t selector =
        as_global(type) && !symbol_of_value(w, type) ? 0 : selector_of(w, symbol_of_value(w, type));
    if (!selector) not_modelled(w, "the selector of a type that the exception table lacks");
    return term_i64(w->terms, 32, selector);
}

static void demand_frame_unwinds(Walk *w, const UnwindRow *row) {
    Terms *t = w->terms;
    const Term *registers = w->path->cpu.registers;
    const char *what = "that the unwind directives restore the caller's registers";
    if (row->obstacle) not_modelled(w, row->obstacle);
    if (row->base_register >= X86_XMM0 || (row->is_saved[RETURN_ADDRESS_COLUMN] &&
                                           row->saved_at[RETURN_ADDRESS_COLUMN] != -RETURN_ADDRESS_BYTES))
        mismatch(w, what);
    if (w->path->is_over) return;
    Term base =
        term_add(t, registers[row->base_register], number(w, row->base_offset - RETURN_ADDRESS_BYTES));
    demand(w, term_eq(t, base, w->entry.registers[X86_RSP]), what);
    demand(w, term_eq(t, code_frame_bytes(w, 0, RETURN_ADDRESS_BYTES), w->return_address), what);
    for (X86Register reg = 0; reg < X86_XMM0; reg++) {
        if (reg == X86_RSP && row->is_saved[reg]) mismatch(w, what);
        if (reg == X86_RSP || !abi_keeps(ABI_SYSTEM_V, reg)) continue;
        Term kept = row->is_saved[reg] ? code_frame_bytes(w, RETURN_ADDRESS_BYTES + row->saved_at[reg], 8)
                                       : registers[reg];
        demand(w, term_eq(t, kept, w->entry.registers[reg]), what);
    }
}

static bool names_type(const Walk *w, const AsmSymbol *symbol, const Value *type) {
    return symbol ? symbol == symbol_of_value(w, type) : type->kind == VALUE_ZERO;
}

static bool is_action_of(Walk *w, const HandlerAction *action, const Value *clause) {
    if (clause->type->kind != TYPE_ARRAY)
        return action->kind == ACTION_CATCH && names_type(w, action->types.items[0], clause) &&
               action->selector == selector_of(w, action->types.items[0]);
    if (action->kind != ACTION_FILTER || action->types.count != clause->type->length) return false;
    for (uint32_t i = 0; i < action->types.count; i++)
        if (clause->kind != VALUE_AGGREGATE ||
            !names_type(w, action->types.items[i], as_constant(clause)->parts.items[i]))
            return false;
    return true;
}

static bool takes_the_same(Walk *w, const Handler *handler, const Instruction *pad) {
    uint32_t clause = 0;
    bool cleans_up = !handler->actions.count;
    FOR_EACH (action, &handler->actions) {
        cleans_up |= action->kind == ACTION_CLEANUP;
        if (action->kind == ACTION_CLEANUP) continue;
        if (clause == pad->operands.count || !is_action_of(w, action, inst_operand(pad, clause++)))
            return false;
        if (action->kind == ACTION_CATCH ? !action->types.items[0] : !action->types.count) return true;
    }
    return clause == pad->operands.count && cleans_up == ((pad->flags & FLAG_CLEANUP) != 0);
}

static void land(Walk *w, const Instruction *invoke, const UnwindRow *row, const Handler *handler) {
    Path *path = w->path;
    const Block *block = as_block(inst_operand(invoke, call_first_block(invoke) + 1));
    const Instruction *pad = first_past_phis(block);
    if (pad->opcode != OP_LANDINGPAD || flat_shapes(&w->flat, pad->value.type).count != 2)
        not_modelled(w, "a funclet or an unusual landing pad");
    if (path->is_over) return;
    if (!handler->pad || row->handler_table != handler_table(w) || !takes_the_same(w, handler, pad) ||
        !row->personality || row->personality != symbol_of_value(w, w->subject->function->personality)) {
        mismatch(w, "that the exception table takes what the landing pad does");
        return;
    }
    w->path = path_fork(w);
    Term *registers = w->path->cpu.registers;
    registers[X86_RSP] = term_add(w->terms, registers[X86_RSP], number(w, row->argument_bytes));
    AbiPiece pieces[] = {{.lane = 0, .width = ADDRESS_WIDTH, .reg = X86_RAX},
                         {.lane = 1, .width = 32, .reg = X86_RDX}};
    LaneShapes shapes = flat_shapes(&w->flat, pad->value.type);
    if (shapes.items[0].width != pieces[0].width || shapes.items[1].width != pieces[1].width) {
        not_modelled(w, "an unusual landing pad");
    } else {
        FlatValue caught = *passing_receive(w, pieces, COUNT_OF(pieces), &pad->value.type, 1, 0);
        epoch_start(w, (Span){0}, NO_TERM, true);
        source_enter(w, block);
        w->path->stops = NULL;
        source_bind(w, &pad->value, caught);
        w->path->source.next = pad->next;
        source_advance(w, ADVANCE_TO_BRANCH);
        code_jump_unseen(w, handler->pad->statement);
    }
    w->path = path;
}

void unwind_step(Walk *w, const Instruction *call) {
    const Lowering *lowering = w->subject->lowering;
    bool is_invoke = call->opcode == OP_INVOKE;
    if (call_has(call, ATTR_NOUNWIND) || inst_intrinsic(call) ||
        (!is_invoke && attrs_have(&w->subject->function->global.attrs, ATTR_NOUNWIND)))
        return;
    if (lowering->abi == ABI_WIN64 || w->subject->signature.abi == ABI_WIN64) {
        if (is_invoke) not_modelled(w, "an invoke under Win64");
        walk_assume(w, "the Win64 unwind directives are right");
        return;
    }
    const UnwindRow *row = lowering->assembly->statements.items[w->path->statement].unwind;
    if (!row) {
        mismatch(w, "that an exception can pass, as there are no unwind directives");
        return;
    }
    demand_frame_unwinds(w, row);
    Handler handler = row->handler_table ? handler_of_call(w->arena, lowering->assembly, w->path->statement)
                                         : (Handler){.is_listed = true};
    if (handler.obstacle) not_modelled(w, handler.obstacle);
    if (!handler.is_listed || (!is_invoke && handler.pad))
        mismatch(w, "that the exception table lets an exception pass");
    if (is_invoke && !w->path->is_over) land(w, call, row, &handler);
}
