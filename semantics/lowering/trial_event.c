/* semantics/lowering/trial_event.c: the machine's calls, returns and traps in a trial. */
#include "ir/details.h"
#include "semantics/lowering/trial_machine.h"
#include "semantics/structure/library_table.h"

enum { SHADOW_BYTES = 32 };

void machine_pass_mark(MachineRun *m) {
    m->trusts_mark = false;
    m->access = 0;
    m->changes++;
    if (m->has_stopped || m->mark + 1 == m->trial->marks.count)
        machine_stop(m);
    else
        m->mark++;
}

static void check_stack_pointer(MachineRun *m, const char *verb) {
    uint64_t rsp = machine_word(m, X86_RSP);
    uint32_t writer = 0;
    if (rsp != TRIAL_RSP)
        machine_differs(m, KIND_ABI, (Ground){0}, m->writers[X86_RSP],
                        "the assembly %s with rsp %lld bytes from where it was on entry", verb,
                        (long long)(rsp - TRIAL_RSP));
    else if (machine_peek(m, rsp, 8, &writer).word != TRIAL_RETURN_ADDRESS)
        machine_differs(m, KIND_ABI, (Ground){0}, writer, "the assembly overwrites its return address");
}

static void check_kept_registers(MachineRun *m) {
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT && !m->has_stopped; reg++) {
        if (reg == X86_RSP || !abi_keeps(m->subject->signature.abi, reg) ||
            bits_equal(machine_bits(m, m->state.registers[reg]), trial_register(m->trial->answers, 0, reg)))
            continue;
        m->shown_registers |= 1U << reg;
        machine_differs(m, KIND_ABI, (Ground){0}, m->writers[reg],
                        "the assembly does not keep %s for its caller", x86_register_name(reg));
    }
}

static void expect_mark(MachineRun *m, MarkKind kind, const char *verb) {
    static const MismatchKind kinds[] = {[MARK_CALL] = KIND_CALL,
                                         [MARK_RETURN] = KIND_UB,
                                         [MARK_TRAP] = KIND_TERMINATION,
                                         [MARK_UNWIND] = KIND_UNWIND};
    MarkKind expected = machine_mark(m)->kind;
    if (expected != kind)
        machine_differs(m, kind == MARK_TRAP ? KIND_UB : kinds[expected], (Ground){0}, 0,
                        "the assembly %s where the source %s", verb, machine_mark_text(m));
    machine_compare_accesses(m);
}

void machine_return(MachineRun *m) {
    check_stack_pointer(m, "returns");
    expect_mark(m, MARK_RETURN, "returns");
    if (m->has_stopped) return;
    machine_compare_result(m);
    machine_compare_memory(m);
    check_kept_registers(m);
    machine_stop(m);
}

void machine_trap(MachineRun *m) {
    expect_mark(m, MARK_TRAP, "traps");
    machine_stop(m);
}

/* With epoch 0, the callee is one that is executed. */
static void clobber_registers(MachineRun *m, X86Abi abi, uint32_t epoch) {
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (abi_keeps(abi, reg)) continue;
        machine_set(m, reg,
                    epoch ? trial_register(m->trial->answers, epoch, reg)
                          : machine_garbage(m, x86_register_width(reg)));
        m->writers[reg] = m->statement + 1;
    }
    m->state.flags = (X86Flags){0};
}

static bool has_own_stack_alignment(const Module *module) {
    FOR_EACH (named, &module->details->named_metadata)
        FOR_EACH (flag, &named->nodes) {
            const Metadata *key = metadata_field(*flag, 1);
            if (key && str_equal(key->text, STR("override-stack-alignment"))) return true;
        }
    return false;
}

static void check_call_alignment(MachineRun *m, uint64_t base, const char *callee) {
    if (!machine_is_stack(base)) machine_stop(m);
    if (base % STACK_ALIGN && !has_own_stack_alignment(m->subject->lowering->module))
        machine_differs(m, KIND_ABI, (Ground){0}, m->writers[X86_RSP],
                        "the assembly calls %s with rsp not a multiple of 16", callee);
}

static void execute_transfer(MachineRun *m, bool is_fill) {
    X86Abi abi = m->subject->lowering->abi;
    uint64_t to = machine_word(m, abi_argument_register(abi, 0)),
             from = machine_word(m, abi_argument_register(abi, 1)),
             size = machine_word(m, abi_argument_register(abi, 2));
    /* One that is too long for a trial still shows a fault in its first bytes. */
    uint32_t count = size > TRIAL_LONGEST_TRANSFER ? TRIAL_LONGEST_TRANSFER : (uint32_t)size;
    if (count && (is_fill || machine_may_read(m, from, count))) {
        Bits bytes = is_fill ? (Bits){0} : machine_peek(m, from, count, NULL);
        for (uint32_t i = 0; i < count && !m->has_stopped; i++)
            machine_write(m, to + i, (uint8_t)(is_fill ? from : bits_word(bytes, i / 8) >> 8 * (i % 8)));
    }
    if (count < size) machine_stop(m);
    clobber_registers(m, abi, 0);
    machine_set(m, X86_RAX, (Bits){64, {to}});
}

static void execute_routine(MachineRun *m, const Routine *routine) {
    Terms *t = m->world.terms;
    const Term *registers = m->state.registers;
    bool is_plain = routine->takes_floats && routine->gives_float && routine->argument_width % 32 == 0 &&
                    routine->argument_width <= 64 && routine->result_width == routine->argument_width;
    /* Under Win64 the others pass by pointer, or differ from one runtime to the next. */
    if (m->subject->lowering->abi == ABI_WIN64 && !is_plain) machine_stop(m);
    Term arguments[MAX_OPERANDS] = {0}, is_defined;
    for (uint32_t i = 0; i < routine->argument_count; i++) {
        Term holder = routine->takes_floats ? registers[X86_XMM0 + i]
                                            : term_concat(t, registers[i ? X86_RCX : X86_RSI],
                                                          registers[i ? X86_RDX : X86_RDI]);
        arguments[i] = term_zext(t, holder, routine->argument_width);
    }
    Bits result = machine_bits(m, routine_result(t, routine, arguments, &is_defined));
    m->world.require(m, is_defined);
    clobber_registers(m, m->subject->lowering->abi, 0);
    Bits holder = result.width < 128
                      ? bits_concat(&m->scratch, machine_garbage(m, 128 - result.width), result)
                      : result;
    machine_set(m, routine->gives_float ? X86_XMM0 : X86_RAX, holder);
    if (!routine->gives_float) machine_set(m, X86_RDX, (Bits){64, {bits_word(holder, 1)}});
}

/* False unless it is one that a code generator calls of its own accord, and that is executed. */
static bool call_helper(MachineRun *m, Str name, uint64_t base) {
    const Routine *routine = routine_named(name);
    if (!routine && !trial_is_transfer_name(name)) return false;
    check_call_alignment(m, base, arena_printf(m->trial->arena, "%.*s", STR_ARG(name)));
    if (m->has_stopped) return true;
    if (routine)
        execute_routine(m, routine);
    else
        execute_transfer(m, str_equal(name, STR("memset")));
    machine_clobber_below(m, m->rsp, 0);
    if (m->subject->lowering->abi == ABI_WIN64) machine_clobber(m, base, base + SHADOW_BYTES, 0, 0);
    return true;
}

/* Whether no code generator could call it unless the source does, there and then. */
static bool is_surely_stray(MachineRun *m, uint64_t address) {
    const Global *global = trial_global_at(m->subject, address);
    const Function *callee = global ? as_function(&global->value) : NULL;
    FOR_EACH (mark, &m->trial->marks)
        if (mark->kind == MARK_CALL && mark->callee == address && mark->is_loose) return false;
    if (!callee) return global || address < TRIAL_FOREIGN || address >= TRIAL_LOWEST_ADDRESS;
    const AttrSet *attrs = &callee->global.attrs;
    return !library_row(callee) && !str_starts_with(callee->global.value.name, STR("_")) &&
           !attrs_have(attrs, ATTR_MEMORY) && !attrs_have(attrs, ATTR_SPECULATABLE);
}

static bool is_only_call_of_its_callee(const MachineRun *m) {
    const TrialMark *own = machine_mark(m);
    FOR_EACH (mark, &m->trial->marks)
        if (mark != own && mark->kind == MARK_CALL && mark->callee == own->callee) return false;
    /* Had it not returned, the record would lack the later call that the machine may be making. */
    return m->trial->is_complete && own->fate == FATE_RETURNS &&
           !trial_call_attr(own->inst, OF_CALLEE, ATTR_SPECULATABLE);
}

/* Of sret and of `returned`: the machine's own bits come back, as they may point to a local. */
static void give_result(MachineRun *m, uint64_t base) {
    const TrialMark *mark = machine_mark(m);
    const AbiSignature *signature = mark->signature;
    AbiPiece result = {.reg = X86_RAX, .width = 64};
    Bits returned = {0};
    uint32_t writer;
    FOR_EACH (piece, &signature->arguments) {
        bool is_sret = signature->returns_first_argument && piece->argument == signature->returned_argument;
        bool is_returned =
            signature->result.count == 1 && trial_call_attr(mark->inst, piece->argument, ATTR_RETURNED);
        if (piece->place == PLACE_STACK_COPY || (!is_sret && !is_returned)) continue;
        if (is_returned) result = signature->result.items[0];
        returned = trial_extended(&m->scratch, &result, machine_piece(m, piece, piece->width, base, &writer));
    }
    clobber_registers(m, signature->abi, mark->epoch);
    if (!returned.width || mark->fate != FATE_RETURNS) return;
    Bits holder = machine_bits(m, m->state.registers[result.reg]);
    holder = bits_shl(&m->scratch, bits_lshr(&m->scratch, holder, returned.width), returned.width);
    machine_set(m, result.reg, bits_or(&m->scratch, holder, bits_zext(&m->scratch, returned, holder.width)));
}

static void call_as_expected(MachineRun *m, uint64_t base, bool is_tail) {
    const TrialMark *mark = machine_mark(m);
    m->trusts_mark = mark->is_loose && is_only_call_of_its_callee(m);
    check_call_alignment(m, base, machine_callee_name(m, mark->callee));
    machine_compare_accesses(m);
    if (m->has_stopped) return;
    machine_compare_arguments(m, base);
    machine_compare_memory(m);
    uint64_t end = base + mark->signature->stack_bytes;
    if (end > TRIAL_RSP + 8 + m->subject->signature.stack_bytes || (!is_tail && end > TRIAL_RSP))
        machine_differs(m, KIND_ABI, (Ground){0}, m->writers[X86_RSP],
                        "the assembly leaves too little room on the stack for the arguments of %s",
                        machine_callee_name(m, mark->callee));
    /* What lies below rsp is lost before the callee gets to read it. */
    machine_clobber_below(m, m->rsp, mark->epoch);
    machine_compare_locals(m);
    if (m->has_stopped) return;
    give_result(m, base);
    machine_clobber(m, base, end, mark->epoch, 0);
    FOR_EACH (local, &mark->locals) {
        const TrialRoot *root = trial_root(m->trial, local->root);
        uint64_t place = intmap_get(&m->places, local->root);
        if (local->is_written)
            machine_clobber(m, place, place + (root->end - root->start), mark->epoch, local->root);
    }
    if (mark->changes_memory) m->changed_at = mark->epoch;
    machine_pass_mark(m);
    if (!m->has_stopped && mark->fate == FATE_UNWINDS)
        machine_unwind(m, mark->exception, mark->thrown, is_tail);
}

void machine_call(MachineRun *m, uint64_t callee, const AsmSymbol *symbol, bool is_tail) {
    const TrialMark *mark = machine_mark(m);
    const Global *global = trial_global_at(m->subject, callee);
    Str name = global ? global->value.name : symbol ? symbol->name : (Str){0};
    bool is_expected = mark->kind == MARK_CALL && mark->callee == callee;
    bool is_known =
        is_expected || is_surely_stray(m, callee) || routine_named(name) || trial_is_transfer_name(name);
    uint64_t base = is_tail ? m->rsp + 8 : m->rsp;
    if (!is_expected && str_equal(name, STR("_Unwind_Resume"))) {
        machine_resume(m, is_tail);
        return;
    }
    if (!is_known) machine_stop(m);
    if (is_tail) check_stack_pointer(m, "jumps to another function");
    if (m->has_stopped) return;
    if (is_expected)
        call_as_expected(m, base, is_tail);
    else if (!call_helper(m, name, base))
        machine_differs(m, KIND_CALL, (Ground){0}, 0, "the assembly calls %s where the source %s",
                        machine_callee_name(m, callee), machine_mark_text(m));
    if (is_tail && !m->has_stopped) machine_return(m);
}
