/* semantics/lowering/trial_machine_memory.c: the machine's memory in a trial, and where its symbols lie. */
#include "semantics/lowering/trial_machine.h"

enum { SECTION_ROOM = 1 << 24, STACK_ROOM = 1 << 30, FOREIGN_ROOM = 16 };

bool machine_is_stack(uint64_t address) {
    return address - (TRIAL_RSP - STACK_ROOM) < 2 * (uint64_t)STACK_ROOM;
}

static bool is_in_sections(uint64_t address) { return address >= TRIAL_SECTIONS && address < TRIAL_FOREIGN; }
/* Its first word points to itself, and the C library keeps the stack protector's there. */
static bool is_thread_header(uint64_t address) { return address - TRIAL_THREAD_POINTER < TRIAL_PAGE; }

/* The global that a label of the assembly is another name for, or lies in. */
static const Global *global_around(const MachineRun *m, const AsmSymbol *symbol, uint64_t *offset) {
    const Lowering *lowering = m->subject->lowering;
    Str suffix = STR("$local");
    bool is_alias = symbol->name.size > suffix.size && str_ends_with(symbol->name, suffix);
    if (symbol->kind != SYMBOL_DATA && !is_alias) return NULL;
    FOR_EACH (global, &lowering->module->globals) {
        const AsmSymbol *own =
            (*global)->value.kind == VALUE_ALIAS ? NULL : symbol_of_global(lowering->symbols, *global);
        if (!own || own->kind != symbol->kind || own->section != symbol->section) continue;
        *offset = symbol->kind == SYMBOL_DATA ? symbol->offset - own->offset : 0;
        if (symbol->kind == SYMBOL_DATA ? *offset < trial_global_size(m->subject, *global)
                                        : own->statement == symbol->statement)
            return *global;
    }
    return NULL;
}

static uint64_t section_address(MachineRun *m, const AsmSymbol *symbol) {
    uint32_t index = 0;
    while (index < m->sections.count && m->sections.items[index] != symbol->section) index++;
    if (index == m->sections.count) VEC_PUSH(m->trial->arena, &m->sections, symbol->section);
    uint64_t address = TRIAL_SECTIONS + (uint64_t)index * SECTION_ROOM + symbol->offset;
    if (symbol->offset >= SECTION_ROOM / 2 || !is_in_sections(address)) machine_stop(m);
    return address;
}

static uint64_t find_address(MachineRun *m, const AsmSymbol *symbol) {
    uint64_t offset = 0;
    const Global *global = global_of_symbol(m->subject->lowering->symbols, symbol);
    if (!global) global = global_around(m, symbol, &offset);
    if (global) {
        const TrialRoot *root = trial_root(m->trial, trial_root_of_global(m->trial, global));
        if (root->start == root->end) machine_stop(m);
        return root->start + offset;
    }
    if (symbol->kind == SYMBOL_DATA) return section_address(m, symbol);
    if (symbol->kind == SYMBOL_CODE)
        return TRIAL_CODE + (uint64_t)(symbol->statement == NO_STATEMENT
                                           ? m->subject->lowering->assembly->statements.count
                                           : symbol->statement);
    if (symbol->kind != SYMBOL_UNDEFINED || symbol->index >= (TRIAL_LABELS - TRIAL_FOREIGN) / FOREIGN_ROOM)
        machine_stop(m);
    return TRIAL_FOREIGN + (uint64_t)FOREIGN_ROOM * symbol->index;
}

uint64_t machine_address(MachineRun *m, const AsmSymbol *symbol) {
    uint64_t address = intmap_get(&m->addresses, symbol->index);
    if (address) return address;
    address = find_address(m, symbol);
    intmap_put(m->trial->arena, &m->addresses, symbol->index, address);
    return address;
}

uint64_t machine_named_address(MachineRun *m, const AsmSymbol *symbol) {
    uint64_t address = machine_address(m, symbol);
    if (address >= TRIAL_FOREIGN && address < TRIAL_LABELS) machine_stop(m);
    return address;
}

static uint8_t assembled_byte(MachineRun *m, const AsmSection *section, uint64_t offset) {
    uint8_t byte = 0;
    const AsmRelocation *relocation = NULL;
    if (!section_byte(section, offset, &byte, &relocation)) machine_stop(m);
    if (!relocation) return byte;
    const AsmValue *value = &relocation->value;
    if (value->modifier != MODIFIER_NONE && value->modifier != MODIFIER_PLT) machine_stop(m);
    uint64_t word = (uint64_t)value->number + (value->symbol ? machine_named_address(m, value->symbol) : 0) -
                    (value->minus ? machine_named_address(m, value->minus) : 0);
    return (uint8_t)(word >> 8 * ((offset - relocation->offset) % 8));
}

/* NULL unless a global's object holds the byte. */
static const TrialRoot *global_holding(MachineRun *m, uint64_t address) {
    const Global *global = trial_global_at(m->subject, address);
    const TrialRoot *root = global ? trial_root(m->trial, trial_root_of_global(m->trial, global)) : NULL;
    return root && address >= root->start && address < root->end ? root : NULL;
}

bool machine_is_mapped(MachineRun *m, uint64_t address) {
    uint64_t page = address & -(uint64_t)TRIAL_PAGE;
    if (machine_is_stack(address) || is_thread_header(address)) return true;
    if (is_in_sections(address)) return (address - TRIAL_SECTIONS) / SECTION_ROOM < m->sections.count;
    const Global *global = trial_global_at(m->subject, address);
    if (global) {
        const TrialRoot *root = trial_root(m->trial, trial_root_of_global(m->trial, global));
        return root->start < page + TRIAL_PAGE && root->end > page;
    }
    const TrialExtent *extent = trial_extent_after(m->trial, page);
    return extent && extent->start < page + TRIAL_PAGE;
}

static void settle_stack_cell(MachineRun *m, uint64_t address, TrialCell *cell) {
    Trial *trial = m->trial;
    const StackClobber *found = NULL;
    for (uint32_t i = m->clobbers.count; !found && i >= (cell->era ? cell->era : 1); i--)
        if (address >= m->clobbers.items[i - 1].start && address < m->clobbers.items[i - 1].end)
            found = &m->clobbers.items[i - 1];
    if (found && found->local) {
        const TrialRoot *root = trial_root(trial, found->local);
        cell->value = trial_given(trial, found->epoch, root->start + (address - found->start),
                                  root->question + (address - found->start))
                          ->value;
    } else if (found && !found->epoch) {
        cell->value = (uint8_t)machine_garbage(m, 8).word;
    } else if (found || !cell->era) {
        cell->value = trial_byte(trial->answers, found ? found->epoch : 0, address);
    }
    if (found) cell->writer = found->statement + 1;
    cell->era = m->clobbers.count + 1;
}

static uint8_t given_to_machine(MachineRun *m, uint64_t address) {
    if (is_thread_header(address))
        return (uint8_t)(address - TRIAL_THREAD_POINTER < 8 ? TRIAL_THREAD_POINTER >> 8 * (address % 8)
                                                            : hash_combine(0, address));
    if (is_in_sections(address))
        return assembled_byte(m, m->sections.items[(address - TRIAL_SECTIONS) / SECTION_ROOM],
                              (address - TRIAL_SECTIONS) % SECTION_ROOM);
    const TrialRoot *root = global_holding(m, address);
    const Global *global = root ? as_global(root->value) : NULL;
    if (global && global->value.kind != VALUE_VARIABLE) machine_stop(m);
    if (!global || !global->is_constant) return trial_given(m->trial, m->changed_at, address, address)->value;
    if (!global_has_final_initializer(global)) return trial_given(m->trial, 0, address, address)->value;
    const AsmSymbol *symbol = symbol_of_global(m->subject->lowering->symbols, global);
    if (symbol && symbol->kind == SYMBOL_DATA)
        return assembled_byte(m, symbol->section, symbol->offset + (address - root->start));
    machine_stop(m);
    return 0;
}

static TrialCell *settled_cell(MachineRun *m, uint64_t address) {
    TrialCell *cell = trial_cell(m->trial->arena, &m->cells, address);
    if (machine_is_stack(address))
        settle_stack_cell(m, address, cell);
    else if (cell->era <= m->changed_at)
        *cell = (TrialCell){.value = given_to_machine(m, address), .era = m->changed_at + 1};
    return cell;
}

Bits machine_peek(MachineRun *m, uint64_t address, uint32_t size, uint32_t *writer) {
    uint64_t few[2] = {0},
             *words = size <= sizeof few ? few : NEW_ARRAY(&m->scratch, uint64_t, (size + 7) / 8);
    for (uint32_t i = size; i-- > 0;) {
        const TrialCell *cell = settled_cell(m, address + i);
        bool is_lost = machine_is_stack(address + i) && address + i < m->rsp - m->red_zone;
        words[i / 8] |= (uint64_t)(is_lost ? (uint8_t)hash_combine(cell->value, address + i) : cell->value)
                        << 8 * (i % 8);
        if (writer && (cell->writer || i == size - 1)) *writer = cell->writer;
    }
    return bits_from_words(&m->scratch, 8 * size, words, (size + 7) / 8);
}

static bool may_touch(MachineRun *m, uint64_t address, const char *verb) {
    /* Nothing is known of what a foreign symbol names, nor of the code's own bytes. */
    if (address >= TRIAL_FOREIGN && address < TRIAL_LOWEST_ADDRESS) machine_stop(m);
    if (!machine_is_mapped(m, address))
        machine_differs(m, KIND_UB, (Ground){0}, 0,
                        "the assembly %s 0x%llx, in a page that the source does not touch, and so may fault",
                        verb, (unsigned long long)address);
    return !m->has_stopped;
}

bool machine_may_read(MachineRun *m, uint64_t address, uint64_t size) {
    for (uint64_t i = 0; i < size; i += TRIAL_PAGE - (address + i) % TRIAL_PAGE)
        if (!may_touch(m, address + i, "reads")) return false;
    return !m->has_stopped;
}

/* Whether the source has an object there that it could write. */
static bool is_writable(MachineRun *m, uint64_t address, uint8_t value) {
    const TrialExtent *extent = trial_extent_after(m->trial, address);
    if (extent && extent->start <= address) return true;
    if (!may_touch(m, address, "writes")) return false;
    const TrialRoot *root = global_holding(m, address);
    if (root && root->value->kind == VALUE_VARIABLE && !as_global(root->value)->is_constant) return true;
    const AsmSection *section =
        is_in_sections(address) ? m->sections.items[(address - TRIAL_SECTIONS) / SECTION_ROOM] : NULL;
    if (section && section->is_writable)
        machine_stop(m);
    else if (root || section)
        machine_differs(m, KIND_UB, (Ground){0}, 0, "the assembly writes to a constant, at 0x%llx",
                        (unsigned long long)address);
    else if (settled_cell(m, address)->value != value)
        machine_differs(
            m, KIND_UB, (Ground){0}, m->statement + 1,
            "the assembly changes the byte at 0x%llx, which lies outside all that the source accesses",
            (unsigned long long)address);
    return false;
}

static void write_stack(MachineRun *m, uint64_t address, uint8_t value) {
    TrialCell *cell = trial_cell(m->trial->arena, &m->cells, address);
    if (address >= TRIAL_RSP + 8 + m->subject->signature.stack_bytes &&
        settled_cell(m, address)->value != value)
        machine_differs(m, KIND_ABI, (Ground){0}, m->statement + 1,
                        "the assembly writes to its caller's frame, %llu bytes above the return address",
                        (unsigned long long)(address - TRIAL_RSP));
    m->changes += cell->era != m->clobbers.count + 1 || cell->value != value;
    *cell = (TrialCell){.value = value, .era = m->clobbers.count + 1, .writer = m->statement + 1};
}

bool machine_write(MachineRun *m, uint64_t address, uint8_t value) {
    if (machine_is_stack(address)) {
        write_stack(m, address, value);
    } else if (is_writable(m, address, value)) {
        TrialCell *cell = trial_cell(m->trial->arena, &m->cells, address);
        bool is_current = cell->era > m->changed_at;
        if (!cell->is_dirty) {
            *cell = (TrialCell){
                .value = cell->value, .before = cell->value, .knows_before = is_current, .is_dirty = true};
            VEC_PUSH(m->trial->arena, &m->dirty, address);
        }
        m->changes += !is_current || cell->value != value;
        cell->value = value;
        cell->era = m->changed_at + 1;
        cell->writer = m->statement + 1;
    }
    return !m->has_stopped;
}

uint8_t machine_byte_before(MachineRun *m, uint64_t address, const TrialCell *cell) {
    return cell->knows_before ? cell->before : given_to_machine(m, address);
}

/* Also passes the record's next volatile or atomic access, if this is it. */
static uint64_t start_access(MachineRun *m, X86Access access, bool is_store) {
    uint64_t address = machine_bits(m, access.address).word;
    if (access.align > 1 && address % access.align)
        machine_differs(m, KIND_UB, (Ground){0}, 0,
                        "the assembly faults on the address 0x%llx, which is not a multiple of %u",
                        (unsigned long long)address, access.align);
    const OrderedAccesses *expected = &machine_mark(m)->accesses;
    const OrderedAccess *next = m->access < expected->count ? &expected->items[m->access] : NULL;
    if (next && next->is_store == is_store && (access.is_locked || !next->is_locked) &&
        (address - next->address < next->size || next->address - address < access.size)) {
        m->access++;
        m->changes++;
    }
    return address;
}

Term machine_load(void *context, X86Access access) {
    MachineRun *m = context;
    uint64_t address = start_access(m, access, false);
    if (!machine_may_read(m, address, access.size)) return term_u64(m->world.terms, 8 * access.size, 0);
    return term_constant(m->world.terms, machine_peek(m, address, access.size, NULL));
}

void machine_store(void *context, X86Access access, Term value) {
    MachineRun *m = context;
    uint64_t address = start_access(m, access, true);
    Bits bits = machine_bits(m, value);
    if (m->has_stopped) return;
    TracedStep *step = machine_traced(m);
    step->stored_at = address;
    step->stored_size = access.size;
    step->stored[0] = bits_word(bits, 0);
    step->stored[1] = bits_word(bits, 1);
    for (uint32_t i = 0; i < access.size && !m->has_stopped; i++)
        machine_write(m, address + i, (uint8_t)(bits_word(bits, i / 8) >> 8 * (i % 8)));
}

void machine_clobber(MachineRun *m, uint64_t start, uint64_t end, uint32_t epoch, uint32_t local) {
    VEC_PUSH(m->trial->arena, &m->clobbers, (StackClobber){start, end, epoch, local, m->statement});
    m->changes++;
}

void machine_clobber_below(MachineRun *m, uint64_t end, uint32_t epoch) {
    machine_clobber(m, 0, end, epoch, 0);
}
