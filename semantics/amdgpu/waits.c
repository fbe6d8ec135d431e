/* Whether s_waitcnt covers each load before its register is used, on every path.
 * Vector memory completes in order, and so does LDS. Scalar loads complete in any order. A flat access counts
 * in both, and in order only if it is not in LDS: where the code relies on that, the access is marked, and
 * the proof has to show it. */
#include "semantics/amdgpu/flow.h"

/* Flat accesses, each by its place modulo 64. */
typedef uint64_t FlatSet;

/* An age is 0 if nothing is pending, and else one more than the count of later accesses of the same order. */
typedef struct {
    uint8_t ages[COUNTER_COUNT][REG_COUNT];
    bool is_in_scalar_load[REG_V0];
    FlatSet flat_loads[VGPR_COUNT]; /* that lgkmcnt has not covered */
    FlatSet flats[COUNTER_COUNT];   /* since that counter was last 0 */
    uint8_t lds_store_age;
    bool has_scalar_load;
    bool is_vccz_stale;
} Pending;

typedef struct {
    Arena *arena;
    const GpuKernel *kernel;
    FlatSet outside_lds;
} Study;

static FlatSet flat_of(const GpuCode *code, const GpuInstruction *instruction) {
    return UINT64_C(1) << (instruction - code->instructions.items) % 64;
}

static void doubt(const Study *study, const GpuDecoded *d, const char *subject, const char *rest) {
    GpuDoubt *first = &study->kernel->code->unwaited;
    if (!first->why || d->statement < first->statement)
        *first = (GpuDoubt){arena_printf(study->arena, "%s %s", subject, rest), d->statement};
}

static GpuCounter counter_of(const GpuDecoded *d) {
    return is_vector_memory(d) ? COUNTER_VM : d->unit == UNIT_LDS ? COUNTER_LGKM : COUNTER_COUNT;
}

static void check_register(Study *study, const Pending *p, const GpuInstruction *instruction, uint32_t reg,
                           bool is_written) {
    const GpuDecoded *d = instruction->decoded;
    bool is_pending = reg < REG_V0 && p->is_in_scalar_load[reg];
    for (GpuCounter counter = 0; counter < COUNTER_COUNT; counter++) {
        if (!p->ages[counter][reg]) continue;
        /* A load may follow one that completes before it. */
        if (!is_written || counter != counter_of(d))
            is_pending = true;
        else if (d->unit == UNIT_FLAT)
            study->outside_lds |= flat_of(study->kernel->code, instruction);
    }
    if (reg >= REG_V0) study->outside_lds |= p->flat_loads[reg - REG_V0];
    if (is_pending)
        doubt(study, d, gpu_register_name(study->arena, reg),
              is_written ? "may be written before its load has been waited for"
                         : "may be read before its load has been waited for");
}

static void wait_for(Study *study, Pending *p, GpuCounter counter, uint32_t left) {
    for (uint32_t reg = REG_V0; reg < REG_COUNT; reg++) {
        if (p->ages[counter][reg] <= left) continue;
        p->ages[counter][reg] = 0;
        if (counter == COUNTER_VM && left) study->outside_lds |= p->flats[counter];
    }
    if (counter == COUNTER_LGKM && p->lds_store_age > left) p->lds_store_age = 0;
    if (left) return;
    p->flats[counter] = 0;
    if (counter != COUNTER_LGKM) return;
    memset(p->is_in_scalar_load, 0, sizeof p->is_in_scalar_load);
    memset(p->flat_loads, 0, sizeof p->flat_loads);
    p->has_scalar_load = false;
}

static void grow_older(uint8_t *age) {
    if (*age && *age < UINT8_MAX) ++*age;
}

static void issue(const Study *study, Pending *p, const GpuInstruction *instruction) {
    const GpuDecoded *d = instruction->decoded;
    GpuCounter counter = counter_of(d);
    FlatSet flat = d->unit == UNIT_FLAT ? flat_of(study->kernel->code, instruction) : 0;
    for (uint32_t reg = REG_V0; counter != COUNTER_COUNT && reg < REG_COUNT; reg++)
        grow_older(&p->ages[counter][reg]);
    if (d->unit == UNIT_LDS) grow_older(&p->lds_store_age);
    if (d->unit == UNIT_LDS && d->transfer.stores) p->lds_store_age = 1;
    p->has_scalar_load |= d->unit == UNIT_SCALAR_MEMORY;
    p->flats[COUNTER_VM] |= flat;
    p->flats[COUNTER_LGKM] |= flat;
    const GpuOperand *result = &d->operands[OUT_RESULT];
    for (uint32_t reg = result->first; reg < result->first + result->count; reg++) {
        if (reg < REG_V0) {
            p->is_in_scalar_load[reg] = true;
        } else {
            p->ages[counter][reg] = 1;
            p->flat_loads[reg - REG_V0] = flat;
        }
    }
}

/* The bit that a branch on vcc tests follows only a write of all of vcc, and on kaveri not during a scalar
 * load. */
static void follow_vccz(const Study *study, Pending *p, const GpuDecoded *d) {
    if (d->unit == UNIT_CONTROL && operand_covers(&d->operands[IN_FLAG], REG_VCC, 2) && p->is_vccz_stale)
        doubt(study, d, "vccz", "may be out of date");
    for (GpuRole role = 0; role < IN_A; role++)
        if (operand_covers(&d->operands[role], REG_VCC, 2))
            p->is_vccz_stale =
                d->operands[role].count == 1 || (study->kernel->chip == GPU_KAVERI && p->has_scalar_load);
}

static void limit_index(const Pending *p, GpuDecoded *d) {
    for (uint32_t i = 0; i < d->index.count; i++) {
        uint32_t reg = d->operands[d->index.role].first + i;
        if (reg < REG_V0 ? p->is_in_scalar_load[reg] : p->ages[COUNTER_VM][reg] || p->ages[COUNTER_LGKM][reg])
            d->index.count = i;
    }
}

static void step(void *context, void *state, const GpuInstruction *instruction) {
    Study *study = context;
    Pending *p = state;
    const GpuDecoded *d = instruction->decoded;
    for (GpuRole role = ROLE_COUNT; role-- > 0;) {
        const GpuOperand *operand = &d->operands[role];
        for (uint32_t i = 0; operand->kind == ARG_REGISTER && i < operand->count; i++)
            check_register(study, p, instruction, operand->first + i, role < IN_A);
    }
    limit_index(p, instruction->decoded);
    for (uint32_t i = 0; i < d->index.count; i++)
        check_register(study, p, instruction, d->operands[d->index.role].first + i, false);
    if (instruction->control == GPU_WAITS_AT_BARRIER) {
        if (p->lds_store_age) doubt(study, d, "a store to LDS", "may be pending at the barrier");
        study->outside_lds |= p->flats[COUNTER_LGKM];
    }
    for (GpuCounter counter = 0; counter < COUNTER_COUNT; counter++)
        if (d->waits[counter] != NO_WAIT) wait_for(study, p, counter, d->waits[counter]);
    if (d->unit >= UNIT_SCALAR_MEMORY) issue(study, p, instruction);
    follow_vccz(study, p, d);
}

static uint8_t younger(uint8_t a, uint8_t b) { return a && (!b || a < b) ? a : b; }

static bool merge(void *into, const void *from) {
    Pending *p = into, before;
    const Pending *other = from;
    memcpy(&before, p, sizeof before);
    for (GpuCounter counter = 0; counter < COUNTER_COUNT; counter++) {
        for (uint32_t reg = REG_V0; reg < REG_COUNT; reg++)
            p->ages[counter][reg] = younger(p->ages[counter][reg], other->ages[counter][reg]);
        p->flats[counter] |= other->flats[counter];
    }
    for (uint32_t reg = 0; reg < REG_V0; reg++) p->is_in_scalar_load[reg] |= other->is_in_scalar_load[reg];
    for (uint32_t i = 0; i < VGPR_COUNT; i++) p->flat_loads[i] |= other->flat_loads[i];
    p->lds_store_age = younger(p->lds_store_age, other->lds_store_age);
    p->has_scalar_load |= other->has_scalar_load;
    p->is_vccz_stale |= other->is_vccz_stale;
    return memcmp((const char *)&before, into, sizeof before) != 0;
}

void gpu_study_waits(Arena *arena, const GpuKernel *kernel) {
    Study study = {arena, kernel, 0};
    gpu_flow(kernel, &(GpuFlow){sizeof(Pending), &study, step, merge});
    FOR_EACH (each, &kernel->code->instructions)
        each->decoded->must_avoid_lds =
            each->decoded->unit == UNIT_FLAT && study.outside_lds & flat_of(kernel->code, each);
}
