/* semantics/lowering/trial_compare.c: holds what the machine shows at a call or at its end against the
 * record. */
#include "ir/print.h"
#include "semantics/lowering/trial_machine.h"

const char *machine_callee_name(MachineRun *m, uint64_t address) {
    const Global *global = trial_global_at(m->subject, address);
    if (global && trial_address(m->subject, global) == address)
        return value_to_string(m->trial->arena, &global->value);
    return arena_printf(m->trial->arena, "the function at 0x%llx", (unsigned long long)address);
}

const char *machine_mark_text(MachineRun *m) {
    static const char *const verbs[] = {
        [MARK_RETURN] = "returns", [MARK_TRAP] = "traps", [MARK_UNWIND] = "lets an exception out"};
    const TrialMark *mark = machine_mark(m);
    return mark->kind == MARK_CALL
               ? arena_printf(m->trial->arena, "calls %s", machine_callee_name(m, mark->callee))
               : verbs[mark->kind];
}

static const char *name_of_local(MachineRun *m, uint32_t local) {
    return value_to_string(m->trial->arena, trial_root(m->trial, local)->value);
}

void machine_compare_accesses(MachineRun *m) {
    const TrialMark *mark = machine_mark(m);
    if (m->access == mark->accesses.count) return;
    if (mark->is_loose) machine_stop(m);
    const OrderedAccess *access = &mark->accesses.items[m->access];
    machine_differs(m, KIND_CALL, (Ground){0}, 0,
                    "the assembly makes no %s at 0x%llx in the place of the source's %s%s",
                    access->is_locked  ? "locked access"
                    : access->is_store ? "store"
                                       : "load",
                    (unsigned long long)access->address, access->is_locked ? "" : "volatile ",
                    op_info[access->inst->opcode].spelling);
}

/* The machine says where a local lies by the first pointer to it that it lets out. */
static void compare_local_pointer(MachineRun *m, uint32_t local, uint64_t expected, uint64_t given,
                                  Ground ground, uint32_t writer) {
    const TrialRoot *root = trial_root(m->trial, local);
    const ExposedLocal *exposed = NULL;
    FOR_EACH (other, &machine_mark(m)->locals)
        if (other->root == local) exposed = other;
    if (!exposed || root->start == root->end || m->has_stopped) return;
    uint64_t place = given - (expected - root->start), known = intmap_get(&m->places, local);
    const Instruction *alloca = as_instruction(root->value);
    Ground by_reading = {.kind = RESTS_ON_LOCAL, .byte.local = local};
    if (known && known != place && exposed->was_captured)
        machine_differs(m, KIND_CALL, ground, writer,
                        "the assembly gives 0x%llx for a pointer to %s, which it had put at 0x%llx",
                        (unsigned long long)given, name_of_local(m, local), (unsigned long long)known);
    else if (!machine_is_mapped(m, place))
        machine_differs(m, KIND_CALL, by_reading, writer,
                        "the assembly gives 0x%llx, where nothing lies, for a pointer to %s",
                        (unsigned long long)given, name_of_local(m, local));
    else if (!machine_is_stack(place) || !machine_is_stack(place + (root->end - root->start)))
        machine_stop(m);
    else if (alloca && alloca->align <= STACK_ALIGN && place % alloca->align)
        machine_differs(m, KIND_CALL, by_reading, writer,
                        "the assembly puts %s at 0x%llx, which is not a multiple of %llu",
                        name_of_local(m, local), (unsigned long long)place,
                        (unsigned long long)alloca->align);
    else
        intmap_put(m->trial->arena, &m->places, local, place);
}

Bits machine_piece(MachineRun *m, const AbiPiece *piece, uint32_t width, uint64_t base, uint32_t *writer) {
    Bits holder;
    if (piece->place == PLACE_REGISTER) {
        holder = machine_bits(m, m->state.registers[piece->reg]);
        *writer = m->writers[piece->reg];
    } else {
        holder = machine_peek(m, base + piece->offset, (piece->register_bit + width + 7) / 8, writer);
    }
    return bits_extract(&m->scratch, holder, piece->register_bit, width);
}

/* Small numbers read best in decimal, and floats and addresses as their bits. */
static const char *number_text(MachineRun *m, Bits bits) {
    int64_t number = bits_to_i64(bits);
    bool is_small = bits.width <= 64 && number > -100000 && number < 100000;
    return is_small ? bits_to_string(m->trial->arena, bits, bits.width > 1)
                    : trial_hex(m->trial->arena, bits);
}

static const char *place_text(MachineRun *m, const AbiPiece *piece, ExpectedValue value) {
    Arena *arena = m->trial->arena;
    const char *place = piece->place == PLACE_REGISTER ? x86_register_name(piece->reg)
                                                       : arena_printf(arena, "%u(%%rsp)", piece->offset);
    return value.count > 1 ? arena_printf(arena, "%s (lane %u)", place, piece->lane) : place;
}

static void compare_piece(MachineRun *m, const AbiPiece *piece, uint64_t base) {
    const TrialMark *mark = machine_mark(m);
    ExpectedValue value = mark->values[piece->argument];
    if (m->has_stopped || piece->lane >= value.count || !value.lanes[piece->lane].is_known) return;
    ExpectedLane lane = value.lanes[piece->lane];
    Ground ground = {.kind = RESTS_ON_LANE, .argument = piece->argument, .lane = piece->lane};
    Bits expected = bits_extract(&m->scratch, lane.bits, piece->first_bit, piece->width),
         extended = trial_extended(&m->scratch, piece, expected);
    uint32_t writer = 0;
    Bits whole = machine_piece(m, piece, extended.width, base, &writer),
         given = bits_zext(&m->scratch, whole, piece->width);
    if (trial_is_local(m->trial, lane.root)) {
        if (piece->width == 64)
            compare_local_pointer(m, lane.root, expected.word, given.word, ground, writer);
        return;
    }
    if (bits_equal(whole, extended)) return;
    if (piece->place == PLACE_REGISTER) m->shown_registers |= 1U << piece->reg;
    const char *place = place_text(m, piece, value);
    const char *what = mark->kind == MARK_CALL
                           ? arena_printf(m->trial->arena, "argument %u of %s", piece->argument + 1,
                                          machine_callee_name(m, mark->callee))
                           : "the result";
    if (bits_equal(given, expected))
        machine_differs(m, KIND_ABI, ground, writer,
                        "the assembly does not %s-extend %s to %u bits: %s holds %s",
                        piece->is_signed ? "sign" : "zero", what, extended.width, place,
                        trial_hex(m->trial->arena, whole));
    else if (mark->kind == MARK_CALL)
        machine_differs(m, KIND_CALL, ground, writer,
                        "the assembly passes %s in %s as %s, where the source passes %s",
                        number_text(m, given), place, what, number_text(m, expected));
    else
        machine_differs(m, KIND_VALUE, ground, writer,
                        "the assembly returns %s in %s where the source returns %s", number_text(m, given),
                        place, number_text(m, expected));
}

/* The machine has the byte at `address`. `local` is the root that holds it, or 0. */
static void compare_byte(MachineRun *m, ExpectedByte byte, uint64_t address, Ground ground, uint32_t local) {
    if (!byte.mask || m->has_stopped) return;
    Arena *arena = m->trial->arena;
    const TrialMark *mark = machine_mark(m);
    uint32_t writer = 0;
    uint64_t given = machine_peek(m, address, byte.local ? 8 : 1, &writer).word;
    ground.byte = byte;
    if (byte.local) compare_local_pointer(m, byte.local, byte.value, given, ground, writer);
    if (byte.local || !((given ^ byte.value) & byte.mask)) return;
    const Global *global = trial_global_at(m->subject, address);
    const char *holder = ground.kind == RESTS_ON_COPY
                             ? arena_printf(arena, "argument %u", ground.argument + 1)
                         : local  ? name_of_local(m, local)
                         : global ? value_to_string(arena, &global->value)
                                  : NULL;
    uint64_t start = local    ? trial_root(m->trial, local)->start
                     : global ? trial_address(m->subject, global)
                              : 0;
    const char *place =
        holder ? arena_printf(arena, "byte %llu of %s", (unsigned long long)(byte.address - start), holder)
               : arena_printf(arena, "the byte at 0x%llx", (unsigned long long)address);
    machine_differs(m, mark->kind == MARK_CALL ? KIND_CALL : KIND_MEMORY, ground, writer,
                    "when it %s, the assembly has 0x%02x in %s where the source has 0x%02x",
                    machine_mark_text(m), (unsigned)given, place, (unsigned)byte.value);
}

void machine_compare_arguments(MachineRun *m, uint64_t base) {
    const TrialMark *mark = machine_mark(m);
    FOR_EACH (piece, &mark->signature->arguments) {
        if (piece->place != PLACE_STACK_COPY) {
            compare_piece(m, piece, base);
            continue;
        }
        FOR_EACH (byte, &mark->values[piece->argument].copy)
            compare_byte(m, *byte, base + piece->offset + byte->address,
                         (Ground){.kind = RESTS_ON_COPY, .argument = piece->argument}, 0);
    }
    uint32_t count = machine_word(m, X86_RAX) & UINT8_MAX;
    if (!mark->signature->counts_vectors_in_al ||
        (count >= mark->signature->vector_registers && count <= VECTOR_ARGUMENTS))
        return;
    m->shown_registers |= 1U << X86_RAX;
    machine_differs(m, KIND_ABI, (Ground){0}, m->writers[X86_RAX],
                    "the assembly has %u in al at a variadic call that passes %u vector registers", count,
                    mark->signature->vector_registers);
}

void machine_compare_result(MachineRun *m) {
    const AbiSignature *signature = &m->subject->signature;
    FOR_EACH (piece, &signature->result) compare_piece(m, piece, 0);
    if (!signature->returns_first_argument) return;
    ExpectedLane pointer = m->trial->arguments[signature->returned_argument].lanes[0];
    if (!pointer.is_known || machine_word(m, X86_RAX) == pointer.bits.word) return;
    m->shown_registers |= 1U << X86_RAX;
    machine_differs(m, KIND_ABI, (Ground){0}, m->writers[X86_RAX],
                    "the assembly does not return its sret pointer in rax");
}

void machine_compare_memory(MachineRun *m) {
    const TrialMark *mark = machine_mark(m);
    Ground ground = {.kind = RESTS_ON_BYTE};
    if (!mark->shows_memory) return;
    FOR_EACH (byte, &mark->memory) {
        compare_byte(m, *byte, byte->address, ground, 0);
        TrialCell *cell = trial_find_cell(&m->cells, byte->address);
        if (cell) cell->is_dirty = false;
    }
    FOR_EACH (address, &m->dirty) {
        TrialCell *cell = trial_find_cell(&m->cells, *address);
        if (cell->is_dirty && !m->has_stopped)
            compare_byte(m, (ExpectedByte){*address, machine_byte_before(m, *address, cell), UINT8_MAX, 0},
                         *address, ground, 0);
        cell->is_dirty = false;
    }
    m->dirty.count = 0;
}

void machine_compare_locals(MachineRun *m) {
    FOR_EACH (local, &machine_mark(m)->locals) {
        const TrialRoot *root = trial_root(m->trial, local->root);
        uint64_t place = intmap_get(&m->places, local->root), start = root->start;
        if (!place && start != root->end) machine_stop(m);
        FOR_EACH (byte, &local->bytes)
            compare_byte(m, *byte, place + (byte->address - start), (Ground){.kind = RESTS_ON_BYTE},
                         local->root);
    }
}
