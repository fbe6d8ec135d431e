/* semantics/lowering/trial_example.c: a confirmed difference, as it is shown. */
#include "ir/print.h"
#include "semantics/lowering/trial_machine.h"

enum { MOST_MEMORY_FACTS = 24, MOST_CALL_FACTS = 16, LONGEST_FACT = 8 };

const char *trial_hex(Arena *arena, Bits bits) {
    uint32_t index = bits_word_count(bits.width) - 1;
    while (index && !bits_word(bits, index)) index--;
    Text text = {.arena = arena};
    text_printf(&text, "0x%llx", (unsigned long long)bits_word(bits, index));
    while (index--) text_printf(&text, "%016llx", (unsigned long long)bits_word(bits, index));
    return text_str(&text).data;
}

static MachineStep step_of(const MachineRun *m, uint32_t statement) {
    const AsmStatement *own = &m->subject->lowering->assembly->statements.items[statement];
    return (MachineStep){own->line, own->text, NULL};
}

static MachineStep traced_step(Arena *results, const MachineRun *m, const TracedStep *traced) {
    MachineStep step = step_of(m, traced->statement);
    Text effect = {.arena = results};
    for (uint32_t i = 0; i < traced->register_count; i++)
        text_printf(&effect, "%s%s = %s", i ? ", " : "", x86_register_name(traced->registers[i]),
                    trial_hex(results, bits_from_words(results, 128, traced->values[i], 2)));
    if (traced->stored_size)
        text_printf(&effect, "%s%u byte%s at 0x%llx = %s", effect.size ? ", " : "", traced->stored_size,
                    traced->stored_size == 1 ? "" : "s", (unsigned long long)traced->stored_at,
                    trial_hex(results, bits_from_words(results, 128, traced->stored, 2)));
    step.effect = effect.size ? text_str(&effect).data : NULL;
    return step;
}

/* In decimal if `is_input`. Several lanes stand between brackets. */
static const char *value_text(Arena *results, ExpectedValue value, bool is_input) {
    Text text = {.arena = results};
    for (uint32_t i = 0; i < value.count; i++) {
        Bits bits = value.lanes[i].bits;
        text_printf(&text, "%s%s", i ? ", " : "",
                    !value.lanes[i].is_known ? "poison"
                    : is_input               ? bits_to_string(results, bits, false)
                                             : trial_hex(results, bits));
    }
    return value.count == 1 ? text_str(&text).data : arena_printf(results, "[%s]", text_str(&text).data);
}

static void add_registers(Arena *results, MachineRun *m, MachineExample *example) {
    uint32_t on_entry = 1U << X86_RSP, at_end = m->shown_registers | 1U << X86_RSP;
    FOR_EACH (piece, &m->subject->signature.arguments)
        if (piece->place == PLACE_REGISTER) on_entry |= 1U << piece->reg;
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        bool is_shown = m->shown_registers >> reg & 1,
             was_set_here = m->writers[reg] &&
                            subject_instruction(m->subject, m->writers[reg] - 1)->control != X86_CALLS;
        Bits first = reg == X86_RSP ? (Bits){64, {TRIAL_RSP}} : trial_register(m->trial->answers, 0, reg);
        if (on_entry >> reg & 1 ||
            (is_shown && (!m->writers[reg] || abi_keeps(m->subject->signature.abi, reg))))
            VEC_PUSH(results, &example->entry_registers,
                     (MachineFact){x86_register_name(reg), NULL, trial_hex(results, first)});
        if (at_end >> reg & 1 || was_set_here)
            VEC_PUSH(results, &example->final_registers,
                     (MachineFact){x86_register_name(reg), NULL,
                                   trial_hex(results, machine_bits(m, m->state.registers[reg]))});
    }
}

static void add_stack_arguments(Arena *results, MachineRun *m, MachineExample *example) {
    FOR_EACH (piece, &m->subject->signature.arguments) {
        if (piece->place != PLACE_STACK || piece->register_bit) continue;
        VEC_PUSH(results, &example->memory,
                 (MachineFact){arena_printf(results, "%u(%%rsp) on entry", piece->offset + 8), NULL,
                               trial_hex(results, trial_piece(m->trial->answers, 0, piece))});
    }
}

/* The bytes that were read together stand together, as one little-endian number. */
static void add_memory(Arena *results, const MachineRun *m, MachineExample *example) {
    const Trial *trial = m->trial;
    for (uint32_t i = 0, size; i < trial->given.count && example->memory.count < MOST_MEMORY_FACTS;
         i += size) {
        const GivenByte *first = trial->given.items[i];
        uint64_t word = 0;
        for (size = 0; size < LONGEST_FACT && i + size < trial->given.count; size++) {
            const GivenByte *next = trial->given.items[i + size];
            if (next->epoch != first->epoch || next->address != first->address + size) break;
            word |= (uint64_t)next->value << 8 * size;
        }
        uint32_t call = 0;
        while (first->epoch && call < m->mark && trial->marks.items[call].epoch != first->epoch) call++;
        if (first->epoch && call == m->mark) continue;
        const char *place = arena_printf(results, "0x%llx", (unsigned long long)first->address);
        FOR_EACH (root, &trial->roots)
            if (root->kind >= ORIGIN_GLOBAL && first->address >= root->start && first->address < root->end)
                place = arena_printf(results, "%s+%llu", value_to_string(results, root->value),
                                     (unsigned long long)(first->address - root->start));
        const char *name =
            arena_printf(results, "%u byte%s at %s%s", size, size == 1 ? "" : "s", place,
                         first->epoch ? arena_printf(results, " after call %u", call + 1) : "");
        VEC_PUSH(results, &example->memory,
                 (MachineFact){name, NULL, trial_hex(results, (Bits){64, {word}})});
    }
}

static void add_calls(Arena *results, MachineRun *m, MachineExample *example) {
    for (uint32_t i = m->mark > MOST_CALL_FACTS ? m->mark - MOST_CALL_FACTS : 0; i < m->mark; i++) {
        const TrialMark *mark = &m->trial->marks.items[i];
        bool unwinds = mark->fate == FATE_UNWINDS;
        if (!unwinds && !mark->result.count) continue;
        const char *name = arena_printf(results, "call %u, of %s, %s", i + 1,
                                        machine_callee_name(m, mark->callee), unwinds ? "throws" : "returns");
        VEC_PUSH(results, &example->calls,
                 (MachineFact){name, NULL,
                               unwinds ? trial_hex(results, (Bits){64, {mark->exception}})
                                       : value_text(results, mark->result, false)});
    }
}

const MachineExample *machine_example(Arena *results, MachineRun *m) {
    MachineExample *example = NEW(results, MachineExample);
    const Function *function = m->subject->function;
    *example = (MachineExample){.kind = m->kind,
                                .headline = arena_printf(results, "%s", m->headline),
                                .assembly = m->subject->lowering->assembly->source,
                                .at = step_of(m, m->statement),
                                .untraced = m->steps > TRACED_STEPS ? m->steps - TRACED_STEPS : 0};
    if (m->culprit) example->culprit = step_of(m, m->culprit - 1);
    for (uint64_t i = example->untraced; i < m->steps; i++) {
        const TracedStep *traced = &m->trace[i % TRACED_STEPS];
        MachineStep step = traced_step(results, m, traced);
        if (traced->statement + 1 == m->culprit) example->culprit = step;
        VEC_PUSH(results, &example->trace, step);
    }
    for (uint32_t i = 0; i < function->arguments.count; i++) {
        const Value *argument = &function->arguments.items[i]->value;
        VEC_PUSH(results, &example->inputs,
                 (MachineFact){value_to_string(results, argument), type_to_string(results, argument->type),
                               value_text(results, m->trial->arguments[i], true)});
    }
    add_registers(results, m, example);
    add_stack_arguments(results, m, example);
    add_memory(results, m, example);
    add_calls(results, m, example);
    return example;
}
