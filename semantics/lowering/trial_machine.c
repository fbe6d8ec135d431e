/* semantics/lowering/trial_machine.c: the course of the machine's run. */
#include "semantics/lowering/trial_machine.h"

enum { MOST_TERMS = 1 << 15, STEPS_FOR_A_STEP = 24, SPARE_STEPS = 2000, STEPS_BETWEEN_LOOKS = 4096 };

void machine_differs(MachineRun *m, MismatchKind kind, Ground ground, uint32_t culprit, const char *format,
                     ...) {
    if (m->has_stopped) return;
    machine_stop(m);
    /* The machine may be doing that call's work, or be past it. */
    if (machine_mark(m)->is_loose && !m->trusts_mark) return;
    Text text = {.arena = m->trial->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    m->headline = text_str(&text).data;
    m->kind = kind;
    m->ground = ground;
    m->culprit = culprit;
}

Bits machine_bits(MachineRun *m, Term term) {
    Bits bits;
    if (term_is_constant(m->world.terms, term, &bits)) return bits;
    machine_stop(m);
    return bits_from_u64(&m->scratch, term_width(m->world.terms, term), 0);
}

uint64_t machine_word(MachineRun *m, X86Register reg) {
    return bits_word(machine_bits(m, m->state.registers[reg]), 0);
}

void machine_set(MachineRun *m, X86Register reg, Bits bits) {
    m->state.registers[reg] =
        term_constant(m->world.terms, bits_zext(&m->scratch, bits, x86_register_width(reg)));
}

/* Of every three seeds, one gives zeros and one gives ones, which between them settle a flag both ways. */
Bits machine_garbage(MachineRun *m, uint32_t width) {
    Random random = {hash_combine(m->trial->seed, ++m->changes)};
    uint64_t style = m->trial->seed % 3;
    return style == 2 || width >= 8 ? bits_random(&m->scratch, width, &random)
                                    : bits_from_i64(NULL, width, -(int64_t)style);
}

static Term arbitrary_term(void *context, uint32_t width) {
    MachineRun *m = context;
    return term_constant(m->world.terms, machine_garbage(m, width));
}

static Term address_term(void *context, const AsmSymbol *symbol) {
    return term_u64(((MachineRun *)context)->world.terms, 64, machine_named_address(context, symbol));
}

static void require_of_machine(void *context, Term condition) {
    MachineRun *m = context;
    if (!machine_bits(m, condition).word)
        machine_differs(m, KIND_UB, (Ground){0}, 0, "the assembly faults where the source is defined");
}

static void start_terms(MachineRun *m) {
    m->scratch = (Arena){0};
    m->world.terms = terms_new(&m->scratch, false);
    m->world.thread_pointer = term_u64(m->world.terms, 64, TRIAL_THREAD_POINTER);
}

static void renew_terms(MachineRun *m) {
    Arena old = m->scratch;
    const Terms *from = m->world.terms;
    start_terms(m);
    for (uint32_t i = 0; i < X86_REGISTER_COUNT + X86_FLAG_TERMS; i++) {
        Term *term =
            i < X86_REGISTER_COUNT ? &m->state.registers[i] : &m->state.flags.terms[i - X86_REGISTER_COUNT];
        Bits bits;
        if (term->id && term_is_constant(from, *term, &bits))
            *term = term_constant(m->world.terms, bits);
        else if (term->id)
            machine_stop(m);
    }
    m->changes++;
    arena_free(&old);
}

static void jump_to_address(MachineRun *m, uint64_t address, const AsmSymbol *symbol) {
    const TrialMark *mark = machine_mark(m);
    bool is_expected = mark->kind == MARK_CALL && mark->callee == address;
    const Global *global = trial_global_at(m->subject, address);
    if (address - TRIAL_CODE < m->subject->lowering->assembly->statements.count)
        m->next = (uint32_t)(address - TRIAL_CODE);
    else if (global == &m->subject->function->global && !is_expected)
        m->next = m->subject->entry;
    else if (symbol && symbol->kind == SYMBOL_CODE && !global)
        m->next = NO_STATEMENT;
    else if (is_expected || symbol || global || (address >= TRIAL_FOREIGN && address < TRIAL_LABELS))
        machine_call(m, address, symbol, true);
    else if (address == TRIAL_RETURN_ADDRESS)
        machine_stop(m);
    else
        machine_differs(m, KIND_UB, (Ground){0}, 0, "the assembly jumps to 0x%llx where the source %s",
                        (unsigned long long)address, machine_mark_text(m));
}

static void take_control(MachineRun *m, const X86Instruction *instruction, Term outcome) {
    const AsmSymbol *target = instruction->target;
    X86Control control = instruction->control;
    if (control == X86_BRANCHES && !machine_bits(m, outcome).word) return;
    if (control == X86_RETURNS) machine_return(m);
    if (control == X86_TRAPS) machine_trap(m);
    if (control != X86_JUMPS && control != X86_BRANCHES && control != X86_CALLS) return;
    uint64_t address = target ? machine_address(m, target) : machine_bits(m, outcome).word;
    if (m->has_stopped) return;
    if (control == X86_CALLS)
        machine_call(m, address, target, false);
    else
        jump_to_address(m, address, target);
}

static void trace_registers(MachineRun *m, const X86State *before) {
    TracedStep *step = machine_traced(m);
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (!(m->written >> reg & 1) && term_same(before->registers[reg], m->state.registers[reg])) continue;
        Bits bits = machine_bits(m, m->state.registers[reg]);
        m->writers[reg] = m->statement + 1;
        if (step->register_count == TRACED_REGISTERS) continue;
        step->registers[step->register_count] = reg;
        step->values[step->register_count][0] = bits_word(bits, 0);
        step->values[step->register_count++][1] = bits_word(bits, 1);
    }
}

/* A signal may come at any time, and its handler uses the stack below the red zone. */
static void lose_stored_bytes(MachineRun *m) {
    const TracedStep *step = machine_traced(m);
    uint64_t safe = machine_word(m, X86_RSP) - m->red_zone;
    for (uint64_t at = step->stored_at;
         at < step->stored_at + step->stored_size && at < safe && machine_is_stack(at); at++)
        trial_cell(m->trial->arena, &m->cells, at)->value ^= UINT8_MAX;
}

static void step_once(MachineRun *m) {
    const X86Instruction *instruction = subject_instruction(m->subject, m->statement);
    m->steps++;
    *machine_traced(m) = (TracedStep){.statement = m->statement};
    m->subject->meter->steps += TRIAL_STEP_COST;
    m->next = m->subject->lowering->assembly->statements.items[m->statement].next;
    m->rsp = machine_word(m, X86_RSP);
    if (instruction->control == X86_UNSUPPORTED) {
        machine_stop(m);
        return;
    }
    X86State before = m->state;
    m->written = 0;
    m->world.written = &m->written;
    Term outcome = x86_step(&m->world, &m->state, instruction);
    if (m->has_stopped) m->state = before;
    if (machine_traced(m)->stored_size) lose_stored_bytes(m);
    if (instruction->is_hidden_call) machine_clobber_below(m, m->rsp, 0);
    if (!m->has_stopped) take_control(m, instruction, outcome);
    trace_registers(m, &before);
    if (m->next == NO_STATEMENT)
        machine_differs(m, KIND_UB, (Ground){0}, 0,
                        "the assembly runs off the end of its code where the source %s",
                        machine_mark_text(m));
}

/* Brent's search for a state that comes again. */
typedef struct {
    X86State state;
    uint32_t statement;
    uint64_t changes, renewed_at;
} Watch;

static void watch_for_cycle(MachineRun *m, Watch *watch) {
    if (watch->statement == m->next && watch->changes == m->changes &&
        !memcmp(&watch->state, &m->state, sizeof m->state))
        machine_differs(m, KIND_TERMINATION, (Ground){0}, 0,
                        "the assembly loops for ever where the source %s", machine_mark_text(m));
    else if (m->steps >= 2 * watch->renewed_at)
        *watch = (Watch){m->state, m->next, m->changes, m->steps};
}

static void enter_machine(MachineRun *m) {
    const Subject *subject = m->subject;
    m->world = (X86World){.context = m,
                          .load = machine_load,
                          .store = machine_store,
                          .address = address_term,
                          .arbitrary = arbitrary_term,
                          .require = require_of_machine,
                          .has_exact_nans = true};
    start_terms(m);
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++)
        machine_set(m, reg,
                    reg == X86_RSP ? (Bits){64, {TRIAL_RSP}} : trial_register(m->trial->answers, 0, reg));
    for (uint32_t i = 0; i < 8; i++)
        *trial_cell(m->trial->arena, &m->cells, TRIAL_RSP + i) =
            (TrialCell){.value = (uint8_t)((uint64_t)TRIAL_RETURN_ADDRESS >> 8 * i), .era = 1};
    bool has_red_zone = !attrs_have(&subject->function->global.attrs, ATTR_NOREDZONE);
    m->red_zone = has_red_zone ? abi_red_zone(subject->signature.abi) : 0;
    m->next = subject->entry;
    m->changes = 1;
}

const MachineExample *trial_run_machine(Arena *results, Trial *trial) {
    Subject *subject = trial->subject;
    MachineRun *m = NEW(trial->arena, MachineRun);
    m->trial = trial;
    m->subject = subject;
    enter_machine(m);
    Watch watch = {0};
    while (!m->has_stopped && m->steps < trial->steps * STEPS_FOR_A_STEP + SPARE_STEPS) {
        if (m->steps % STEPS_BETWEEN_LOOKS == STEPS_BETWEEN_LOOKS - 1 &&
            meter_has_passed(subject->meter, subject->deadline))
            break;
        m->statement = m->next;
        step_once(m);
        if (!m->has_stopped && m->next <= m->statement) watch_for_cycle(m, &watch);
        if (!m->has_stopped && terms_count(m->world.terms) > MOST_TERMS) renew_terms(m);
    }
    const MachineExample *example =
        m->headline && trial_confirms(trial, m->mark, m->ground) ? machine_example(results, m) : NULL;
    arena_free(&m->scratch);
    return example;
}
