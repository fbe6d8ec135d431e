/* semantics/lowering/trial_unwind.c: what the unwinder and the C++ personality routine do in a trial. */
#include "semantics/assembly/handlers.h"
#include "semantics/lowering/trial_machine.h"

static void unwinding_differs(MachineRun *m, const char *what) {
    machine_differs(m, KIND_UNWIND, (Ground){0}, 0, "%s, and the source %s", what, machine_mark_text(m));
}

/* What the caller's register holds once the unwinder has left this frame. `row` is NULL after a tail call. */
static uint64_t restored(MachineRun *m, const UnwindRow *row, X86Register reg) {
    uint64_t address = row && row->is_saved[reg] ? TRIAL_RSP + 8 + (uint64_t)row->saved_at[reg] : 0;
    if (address && !machine_is_stack(address)) machine_stop(m);
    return address && !m->has_stopped ? machine_peek(m, address, 8, NULL).word : machine_word(m, reg);
}

static void leave_frame(MachineRun *m, const UnwindRow *row, uint64_t exception) {
    const TrialMark *mark = machine_mark(m);
    if (mark->kind != MARK_UNWIND) unwinding_differs(m, "an exception leaves the assembly");
    machine_compare_accesses(m);
    if (m->has_stopped) return;
    if (mark->values->count && mark->values->lanes[0].is_known &&
        mark->values->lanes[0].bits.word != exception)
        machine_differs(m, KIND_UNWIND, (Ground){.kind = RESTS_ON_LANE}, m->writers[X86_RDI],
                        "the assembly resumes with 0x%llx, which is not the exception",
                        (unsigned long long)exception);
    machine_compare_memory(m);
    for (X86Register reg = 0; reg < X86_XMM0; reg++)
        if (reg != X86_RSP && abi_keeps(ABI_SYSTEM_V, reg) &&
            restored(m, row, reg) != trial_register(m->trial->answers, 0, reg).word)
            machine_differs(m, KIND_UNWIND, (Ground){0}, m->writers[reg],
                            "the unwind directives do not restore %s for the caller", x86_register_name(reg));
    machine_stop(m);
}

/* False if the pad lets the exception pass. */
static bool find_action(MachineRun *m, const Handler *handler, const Value *thrown, int64_t *selector) {
    const AsmSymbol *type =
        thrown ? symbol_of_global(m->subject->lowering->symbols, as_global(thrown)) : NULL;
    bool cleans_up = !handler->actions.count;
    *selector = 0;
    FOR_EACH (action, &handler->actions) {
        cleans_up |= action->kind == ACTION_CLEANUP;
        if (action->kind == ACTION_FILTER) machine_stop(m);
        if (action->kind != ACTION_CATCH || (action->types.items[0] && action->types.items[0] != type))
            continue;
        *selector = action->selector;
        return true;
    }
    return cleans_up;
}

void machine_unwind(MachineRun *m, uint64_t exception, const Value *thrown, bool is_tail) {
    const Assembly *assembly = m->subject->lowering->assembly;
    const UnwindRow *row = assembly->statements.items[m->statement].unwind;
    if (is_tail) {
        leave_frame(m, NULL, exception);
        return;
    }
    /* Hand-written assembly often has no directives at all, which is not taken for a fault. */
    if (!row || row->obstacle || row->base_register >= X86_XMM0) {
        machine_stop(m);
        return;
    }
    if (machine_word(m, (X86Register)row->base_register) + (uint64_t)row->base_offset != TRIAL_RSP + 8)
        unwinding_differs(
            m, "an exception comes out of a call at which the unwind directives misplace the frame");
    Handler handler = row->handler_table ? handler_of_call(m->trial->arena, assembly, m->statement)
                                         : (Handler){.is_listed = true};
    if (handler.obstacle ||
        (row->handler_table &&
         (!row->personality || !str_equal(row->personality->name, STR("__gxx_personality_v0")))))
        machine_stop(m);
    if (!handler.is_listed)
        unwinding_differs(m, "an exception ends the program, as the assembly's table does not list the call");
    int64_t selector;
    if (m->has_stopped) return;
    if (!handler.pad || !find_action(m, &handler, thrown, &selector)) {
        leave_frame(m, row, exception);
        return;
    }
    machine_set(m, X86_RAX, (Bits){64, {exception}});
    machine_set(m, X86_RDX, bits_from_i64(NULL, 64, selector));
    machine_set(m, X86_RSP, (Bits){64, {m->rsp + (uint64_t)row->argument_bytes}});
    m->next = handler.pad->statement;
}

void machine_resume(MachineRun *m, bool is_tail) {
    const Assembly *assembly = m->subject->lowering->assembly;
    const UnwindRow *row = assembly->statements.items[m->statement].unwind;
    /* The type of the exception is not kept for another landing pad. */
    if (!is_tail && row && row->handler_table && handler_of_call(m->trial->arena, assembly, m->statement).pad)
        machine_stop(m);
    else
        machine_unwind(m, machine_word(m, X86_RDI), NULL, is_tail);
}
