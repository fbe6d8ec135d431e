/* One instruction of a wave, on numbers. */
#include "semantics/amdgpu/wave.h"

static uint64_t symbol_half(Run *run, const GpuOperand *operand) {
    const GpuHost *host = run->host;
    uint64_t address = GRID_CODE + UINT64_C(8) * operand->symbol->index;
    if (operand->kind == ARG_SYMBOL &&
        !(host->address && host->address(host->context, operand->symbol, &address)))
        run_end(run, GRID_UNSUPPORTED, NO_LANE, "the address of %.*s", STR_ARG(operand->symbol->name));
    return (uint32_t)((address + operand->number) >> (operand->is_high ? 32 : 0));
}

uint64_t run_read(Run *run, const GpuOperand *operand, uint32_t lane) {
    switch (operand->kind) {
    case ARG_NONE: return 0;
    case ARG_REGISTER:
        return pair_key(operand->count > 1 ? *wave_register(run->wave, operand->first + 1, lane) : 0,
                        *wave_register(run->wave, operand->first, lane));
    case ARG_NUMBER: return operand->number;
    case ARG_GROUP_BASE: return GRID_GROUP_APERTURE;
    case ARG_PRIVATE_BASE: return GRID_PRIVATE_APERTURE;
    case ARG_BASES: return GRID_GROUP_APERTURE >> 32 | GRID_PRIVATE_APERTURE >> 48;
    default: return symbol_half(run, operand);
    }
}

static void write_operand(Run *run, GpuRole role, uint32_t lane, uint64_t value) {
    const GpuOperand *operand = &run->d->operands[role];
    for (uint32_t i = 0; i < operand->count; i++)
        *wave_register(run->wave, operand->first + i, lane) = (uint32_t)(value >> 32 * i);
}

/* All that a row's result depends on. */
typedef struct {
    uint64_t sources[3], flag, old, lane;
} Inputs;

typedef struct {
    uint64_t value;
    bool flag;
} Outputs;

static Inputs inputs_of(Run *run, uint32_t lane) {
    const GpuOperand *operands = run->d->operands;
    Inputs in = {.flag = run_read(run, &operands[IN_FLAG], 0) >> lane & 1,
                 .lane = run->d->row->traits & KNOWS_LANE ? lane : 0};
    for (int i = 0; i < 3; i++) in.sources[i] = run_read(run, &operands[IN_A + i], lane);
    if (operands[OUT_RESULT].keeps_rest) in.old = run_read(run, &operands[OUT_RESULT], lane);
    return in;
}

static Outputs computed(Run *run, const Inputs *in) {
    Terms *t = run->terms;
    const GpuOperand *operands = run->d->operands;
    GpuAlu alu = {t, run->kernel, run->d, .is_concrete = true};
    Term *sources[] = {&alu.a, &alu.b, &alu.c};
    for (int i = 0; i < 3; i++)
        if (is_present(&operands[IN_A + i]))
            *sources[i] = term_u64(t, 32 * operands[IN_A + i].count, in->sources[i]);
    if (is_present(&operands[IN_FLAG])) alu.flag = term_bool(t, in->flag);
    if (operands[OUT_RESULT].keeps_rest) alu.old = term_u64(t, 32, in->old);
    if (run->d->row->traits & KNOWS_LANE) alu.lane = term_u64(t, 32, in->lane);
    Term result = gpu_compute(&alu);
    run->outcome.is_approximate |= alu.is_approximate;
    return (Outputs){result.id ? number_of_term(t, result) : 0,
                     alu.flag_out.id && term_is_true(t, alu.flag_out)};
}

static void step_scalar(Run *run) {
    Inputs in = inputs_of(run, 0);
    Outputs out = computed(run, &in);
    write_operand(run, OUT_COPY, 0, in.sources[1]);
    write_operand(run, OUT_RESULT, 0, out.value);
    write_operand(run, OUT_FLAG, 0, out.flag);
}

static void step_vector(Run *run) {
    const GpuDecoded *d = run->d;
    bool is_move =
        d->row->traits & BITWISE && !d->operands[IN_A].field.width && !d->operands[OUT_RESULT].field.width;
    uint64_t mask = 0;
    Inputs last = {.flag = UINT64_MAX};
    Outputs out = {0};
    for (uint64_t rest = wave_pair(run->wave, REG_EXEC); rest; rest &= rest - 1) {
        uint32_t lane = (uint32_t)__builtin_ctzll(rest);
        Inputs in = inputs_of(run, lane);
        if (is_move)
            out.value = in.sources[0];
        else if (memcmp(&in, &last, sizeof in) != 0)
            out = computed(run, &in);
        last = in;
        write_operand(run, OUT_RESULT, lane, out.value);
        mask |= (uint64_t)out.flag << lane;
    }
    write_operand(run, OUT_FLAG, 0, mask);
    write_operand(run, OUT_COPY, 0, mask);
}

/* The lane that a move between a lane and an SGPR is about. */
static uint32_t chosen_lane(Run *run) {
    uint64_t exec = wave_pair(run->wave, REG_EXEC);
    if (run->d->unit == UNIT_READ_FIRST_LANE) return exec ? (uint32_t)__builtin_ctzll(exec) : 0;
    return (uint32_t)(run_read(run, &run->d->operands[IN_B], 0) % WAVE_LANES);
}

static bool sources_have_arrived(Run *run) {
    const Wave *wave = run->wave;
    const GpuDecoded *d = run->d;
    bool reads_one_lane = d->unit == UNIT_READ_LANE || d->unit == UNIT_READ_FIRST_LANE;
    uint64_t readers = reads_one_lane ? UINT64_C(1) << chosen_lane(run) : wave_pair(wave, REG_EXEC);
    if (!readers && (d->unit == UNIT_VECTOR || d->unit > UNIT_SCALAR_MEMORY)) return true;
    for (GpuRole role = IN_A; role < ROLE_COUNT; role++) {
        const GpuOperand *operand = &d->operands[role];
        for (uint32_t reg = operand->first;
             operand->kind == ARG_REGISTER && reg < operand->first + operand->count; reg++) {
            const Arrival *arrival = reg < REG_V0 ? NULL : &wave->arrivals[reg - REG_V0];
            uint64_t early =
                arrival && arrival->ticket > wave->done[arrival->counter] ? arrival->lanes & readers : 0;
            if (early || (!arrival && wave->is_in_scalar_load[reg]))
                return run_end(run, GRID_UNWAITED, early ? (uint32_t)__builtin_ctzll(early) : NO_LANE,
                               "%s is read before its load has been waited for",
                               gpu_register_name(run->results, reg));
        }
    }
    return true;
}

static void wait_for_counters(Wave *wave, const uint8_t *waits) {
    for (GpuCounter i = 0; i < COUNTER_COUNT; i++)
        if (waits[i] != NO_WAIT && wave->issued[i] - wave->done[i] > waits[i])
            wave->done[i] = wave->issued[i] - waits[i];
    if (!waits[COUNTER_LGKM]) memset(wave->is_in_scalar_load, 0, sizeof wave->is_in_scalar_load);
}

static bool step(Run *run) {
    if (!sources_have_arrived(run)) return false;
    switch (run->d->unit) {
    case UNIT_CONTROL: wait_for_counters(run->wave, run->d->waits); break;
    case UNIT_SCALAR: step_scalar(run); break;
    case UNIT_VECTOR: step_vector(run); break;
    case UNIT_READ_LANE:
    case UNIT_READ_FIRST_LANE:
    case UNIT_WRITE_LANE: {
        uint32_t lane = chosen_lane(run);
        write_operand(run, OUT_RESULT, lane, run_read(run, &run->d->operands[IN_A], lane));
        break;
    }
    default: return run_access(run);
    }
    return run->outcome.ending == GRID_FINISHED;
}

bool run_step(Run *run) {
    const GpuDecoded *d = run->d;
    if (!d->index.mask) return step(run);
    uint32_t index = run->wave->scalars[REG_M0] & d->index.mask, width = d->operands[OUT_RESULT].count;
    if (index % width || (uint64_t)index + width > d->index.count)
        return run_end(run, GRID_UNSUPPORTED, NO_LANE, "an index of %u, which is past its registers", index);
    GpuDecoded moved = gpu_at_index(d, index);
    run->d = &moved;
    bool goes_on = step(run);
    run->d = d;
    return goes_on;
}
