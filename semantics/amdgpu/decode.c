/* Decodes one instruction. Those that control the wave or cross lanes are here. */
#include "semantics/amdgpu/decode.h"

typedef struct {
    const char *name;
    GpuControl control;
    uint32_t tested; /* the register of a branch */
    bool on_zero;
    bool takes_number;
} ControlRow;

static const ControlRow control_rows[] = {
    {"s_branch", .control = GPU_JUMPS},
    {"s_cbranch_scc0", GPU_BRANCHES, REG_SCC, true, false},
    {"s_cbranch_scc1", GPU_BRANCHES, REG_SCC, false, false},
    {"s_cbranch_vccz", GPU_BRANCHES, REG_VCC, true, false},
    {"s_cbranch_vccnz", GPU_BRANCHES, REG_VCC, false, false},
    {"s_cbranch_execz", GPU_BRANCHES, REG_EXEC, true, false},
    {"s_cbranch_execnz", GPU_BRANCHES, REG_EXEC, false, false},
    {"s_barrier", .control = GPU_WAITS_AT_BARRIER},
    {"s_endpgm", .control = GPU_ENDS},
    {"s_trap", GPU_TRAPS, .takes_number = true},
    {"s_nop", GPU_GOES_ON, .takes_number = true},
    {"s_sleep", GPU_GOES_ON, .takes_number = true},
    {"s_setprio", GPU_GOES_ON, .takes_number = true},
    {"v_nop", .control = GPU_GOES_ON},
    /* Memory is coherent in both models, so there is no cache to empty. */
    {"buffer_wbinvl1", .control = GPU_GOES_ON},
    {"buffer_wbinvl1_vol", .control = GPU_GOES_ON},
    {"s_dcache_inv", .control = GPU_GOES_ON},
    {"s_dcache_inv_vol", .control = GPU_GOES_ON},
};

static bool decode_control(Decoder *r, const ControlRow *row, GpuInstruction *instruction) {
    enum { ABORT = 2, LONGEST_NOP = 8 };
    GpuDecoded *d = r->d;
    int64_t number = 0;
    instruction->control = row->control;
    if (row->takes_number && !gpu_take_number(r, 0, UINT16_MAX, &number)) return false;
    if (row->control == GPU_TRAPS) return number == ABORT;
    if (strcmp(row->name, "s_nop") == 0) d->wait_states += (uint32_t)number % LONGEST_NOP;
    if (row->control != GPU_JUMPS && row->control != GPU_BRANCHES) return true;
    if (row->tested) d->operands[IN_FLAG] = register_operand(row->tested, row->tested == REG_SCC ? 1 : 2);
    d->branches_on_zero = row->on_zero;
    AsmValue value;
    if (!assembly_take_value(r->kernel->assembly, &r->rest, &value) || !value.symbol) return false;
    instruction->target = value.symbol;
    return !value.minus && !value.modifier && !value.number && value.symbol->kind == SYMBOL_CODE &&
           value.symbol->statement != NO_STATEMENT && value.symbol->section == r->kernel->symbol->section;
}

/* number | counter "(" number ")" {["&" | ","] counter "(" number ")"}. A counter at its most waits for
 * nothing. */
static bool decode_wait(Decoder *r) {
    static const char *const names[] = {[COUNTER_VM] = "vmcnt(", [COUNTER_LGKM] = "lgkmcnt(", "expcnt("};
    const int64_t most[] = {r->kernel->chip == GPU_GFX900 ? 63 : 15, 15, 7};
    int64_t counts[] = {most[0], most[1], most[2]}, bits;
    if (gpu_take_number(r, 0, UINT16_MAX, &bits)) {
        counts[COUNTER_VM] = ((bits & 15) | (bits >> 14) << 4) & most[COUNTER_VM];
        counts[COUNTER_LGKM] = bits >> 8 & 15;
    } else {
        do {
            size_t i = 0;
            while (i < COUNT_OF(names) && !gpu_skip(&r->rest, names[i])) i++;
            if (i == COUNT_OF(names) || !gpu_take_number(r, 0, most[i], &counts[i]) ||
                !gpu_skip(&r->rest, ")"))
                return false;
        } while (gpu_skip(&r->rest, "&") || gpu_skip(&r->rest, ",") || !gpu_at_end(r));
    }
    for (int i = 0; i < COUNTER_COUNT; i++)
        r->d->waits[i] = counts[i] < most[i] ? (uint8_t)counts[i] : NO_WAIT;
    return true;
}

static bool decode_lane_move(Decoder *r) {
    GpuOperand *operands = r->d->operands, *a = &operands[IN_A], *lane = &operands[IN_B];
    if (!gpu_take_registers(r, &operands[OUT_RESULT]) || operands[OUT_RESULT].count != 1) return false;
    if (!gpu_take_operand(r, 'i', a) || a->is_literal || a->is_sign_extended) return false;
    if (r->d->unit != UNIT_READ_FIRST_LANE &&
        (!gpu_take_operand(r, 'i', lane) || is_vgpr(lane) || lane->is_literal || lane->is_sign_extended))
        return false;
    if (r->d->unit != UNIT_WRITE_LANE) return is_sgpr(&operands[OUT_RESULT]) && is_vgpr(a);
    bool fetches_two = is_sgpr(a) && is_sgpr(lane) && lane->first != REG_M0 && lane->first != a->first;
    return is_vgpr(&operands[OUT_RESULT]) && !is_vgpr(a) && !fetches_two;
}

/* It stands for a move of zero: see join_address in kernel.c. */
static bool decode_program_counter(Decoder *r) {
    Decoder move = {.kernel = r->kernel, .d = r->d, .rest = STR("vcc, vcc")};
    GpuOperand *operands = r->d->operands;
    gpu_decode_computation(&move, STR("s_mov_b64"));
    operands[IN_A] = (GpuOperand){ARG_NUMBER, 'l', .count = 2};
    return gpu_take_operand(r, 'l', &operands[OUT_RESULT]) && is_sgpr(&operands[OUT_RESULT]) &&
           operands[OUT_RESULT].first < REG_EXEC;
}

static bool is_on_gfx900(Decoder *r) { return r->kernel->chip == GPU_GFX900; }

static bool decode_by_name(Decoder *r, Str name, GpuInstruction *instruction) {
    static const struct {
        const char *name;
        GpuUnit unit;
        bool (*decode)(Decoder *);
    } others[] = {
        {"s_waitcnt", UNIT_CONTROL, decode_wait},
        {"s_getpc_b64", UNIT_SCALAR, decode_program_counter},
        {"s_set_gpr_idx_on", UNIT_SCALAR, gpu_decode_index_on},
        {"s_set_gpr_idx_off", UNIT_CONTROL, is_on_gfx900},
        {"v_readlane_b32", UNIT_READ_LANE, decode_lane_move},
        {"v_readfirstlane_b32", UNIT_READ_FIRST_LANE, decode_lane_move},
        {"v_writelane_b32", UNIT_WRITE_LANE, decode_lane_move},
    };
    r->is_known = true;
    for (size_t i = 0; i < COUNT_OF(control_rows); i++)
        if (str_equal(name, str_of(control_rows[i].name)))
            return decode_control(r, &control_rows[i], instruction);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (!str_equal(name, str_of(others[i].name))) continue;
        r->d->unit = others[i].unit;
        return others[i].decode(r);
    }
    r->is_known = false;
    bool computes = str_starts_with(name, STR("v_")) ||
                    (str_starts_with(name, STR("s_")) && !str_starts_with(name, STR("s_load_")));
    return (computes ? gpu_decode_computation : gpu_decode_access)(r, name);
}

GpuInstruction gpu_decode(Arena *arena, const GpuKernel *kernel, uint32_t statement) {
    const AsmStatement *text = &kernel->assembly->statements.items[statement];
    const GpuDecoded blank = {.statement = statement,
                              .successors = {NO_STATEMENT, NO_STATEMENT},
                              .wait_states = 1,
                              .waits = {NO_WAIT, NO_WAIT}};
    GpuInstruction instruction = {.decoded = arena_copy(arena, &blank, 1, sizeof blank)};
    Decoder r = {.kernel = kernel, .d = instruction.decoded, .rest = text->operands};
    const char *obstacle = text->obstacle, *mode = kernel->descriptor->odd_mode;
    if (!obstacle && !(decode_by_name(&r, text->mnemonic, &instruction) && gpu_at_end(&r)))
        obstacle = r.is_known ? arena_printf(arena, "the operands of `%.*s`", STR_ARG(text->text))
                              : arena_printf(arena, "the instruction %.*s", STR_ARG(text->mnemonic));
    if (!obstacle && mode && r.d->row && strpbrk(r.d->row->signature, "efdq"))
        obstacle = arena_printf(arena, "floats under %s", mode);
    if (!obstacle) return instruction;
    *instruction.decoded = blank;
    return (GpuInstruction){GPU_UNSUPPORTED, .obstacle = obstacle, .decoded = instruction.decoded};
}
