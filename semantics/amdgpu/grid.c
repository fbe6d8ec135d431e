/* Takes the groups and their waves in turn. */
#include "semantics/amdgpu/wave.h"

enum {
    MOST_WAVES = MOST_GROUP_ITEMS / WAVE_LANES,
    MOST_LDS_BYTES = 1 << 16,
    LONGEST_TURN = 8,
    MOST_TERMS = 1 << 12
};

GpuPlace run_place(const Run *run, uint32_t lane) {
    const uint32_t *size = run->grid->group_size;
    uint32_t item = run->wave->number * WAVE_LANES + lane % WAVE_LANES;
    return (GpuPlace){{run->group[0], run->group[1], run->group[2]},
                      {item % size[0], item / size[0] % size[1], item / size[0] / size[1]},
                      run->wave->number,
                      lane,
                      run->d->statement};
}

bool run_end(Run *run, GpuEnding ending, uint32_t lane, const char *format, ...) {
    if (run->outcome.ending != GRID_FINISHED) return false;
    Text why = {.arena = run->results};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&why, format, arguments);
    va_end(arguments);
    run->outcome.ending = ending;
    run->outcome.why = text_str(&why).data;
    run->outcome.place = run_place(run, lane);
    return false;
}

static bool is_observed(Run *run, const GpuInstruction *instruction) {
    const GpuHost *host = run->host;
    GpuPlace place = run_place(run, NO_LANE);
    if (host->on_step && !host->on_step(host->context, &place, wave_pair(run->wave, REG_EXEC))) return false;
    return instruction->control != GPU_WAITS_AT_BARRIER || !host->on_barrier ||
           host->on_barrier(host->context, &place);
}

static void show_registers(Run *run, GpuRole first, GpuRole end) {
    const GpuHost *host = run->host;
    if (!host->on_register) return;
    GpuPlace place = run_place(run, NO_LANE);
    for (const GpuOperand *operand = &run->d->operands[first]; operand < run->d->operands + end; operand++)
        for (uint32_t reg = operand->first;
             operand->kind == ARG_REGISTER && reg < operand->first + operand->count; reg++)
            host->on_register(host->context, &place, gpu_register_name(run->results, reg),
                              *wave_register(run->wave, reg, host->shown_lane), first < IN_A);
}

static bool takes_branch(Run *run, const GpuInstruction *instruction) {
    if (instruction->control != GPU_BRANCHES) return instruction->control == GPU_JUMPS;
    return (run_read(run, &run->d->operands[IN_FLAG], 0) == 0) == run->d->branches_on_zero;
}

static bool advance(Run *run, Wave *wave) {
    const GpuInstruction *instruction = &run->kernel->code->instructions.items[wave->at];
    run->wave = wave;
    run->d = instruction->decoded;
    if (run->outcome.steps == run->grid->step_limit)
        return run_end(run, GRID_OUT_OF_STEPS, NO_LANE, "the run is past its limit of steps");
    run->outcome.steps++;
    if (!is_observed(run, instruction)) return run_end(run, GRID_STOPPED, NO_LANE, "the run was stopped");
    if (instruction->control == GPU_UNSUPPORTED)
        return run_end(run, GRID_UNSUPPORTED, NO_LANE, "%s", instruction->obstacle);
    if (instruction->control == GPU_TRAPS) return run_end(run, GRID_TRAPPED, NO_LANE, "the wave traps");
    if (!run->terms || terms_count(run->terms) > MOST_TERMS) {
        arena_reset(&run->terms_arena);
        run->terms = terms_new(&run->terms_arena, false);
    }
    show_registers(run, IN_A, ROLE_COUNT);
    if (!run_step(run)) return false;
    show_registers(run, OUT_RESULT, IN_A);
    wave->has_ended = instruction->control == GPU_ENDS;
    wave->is_at_barrier = instruction->control == GPU_WAITS_AT_BARRIER;
    wave->at = run->d->successors[takes_branch(run, instruction)];
    return wave->has_ended || wave->at != NO_STATEMENT ||
           run_end(run, GRID_RAN_OFF, NO_LANE, "the wave runs past the last instruction");
}

/* NULL if each has ended or waits at a barrier. */
static Wave *next_wave(Run *run, Wave *waves, uint32_t count) {
    GpuOrder order = run->grid->order;
    uint32_t start = order == ORDER_SHUFFLED ? random_below(&run->random, count) : 0;
    for (uint32_t i = 0; i < count; i++) {
        Wave *wave = &waves[order == ORDER_BACKWARD ? count - 1 - i : (start + i) % count];
        if (!wave->has_ended && !wave->is_at_barrier) return wave;
    }
    return NULL;
}

static bool run_group(Run *run, Wave *waves, uint32_t count) {
    run_fill_with_garbage(run, run->lds, run->lds_bytes);
    for (uint32_t i = 0; i < count; i++) run_start_wave(run, &waves[i]);
    for (bool has_met = true; has_met;) {
        for (Wave *wave; (wave = next_wave(run, waves, count));) {
            uint64_t turn = run->grid->order == ORDER_SHUFFLED ? 1 + random_below(&run->random, LONGEST_TURN)
                                                               : UINT64_MAX;
            for (; turn && !wave->has_ended && !wave->is_at_barrier; turn--)
                if (!advance(run, wave)) return false;
        }
        has_met = false;
        for (uint32_t i = 0; i < count; i++) {
            has_met |= waves[i].is_at_barrier;
            waves[i].is_at_barrier = false;
        }
    }
    return true;
}

static const char *obstacle_to(const GpuKernel *kernel, const GpuGrid *grid) {
    if (kernel->obstacle) return kernel->obstacle;
    uint64_t items = 1;
    for (int axis = 0; axis < 3; axis++) {
        items *= grid->group_size[axis];
        if (!items || items > MOST_GROUP_ITEMS) return "a group of no work-items, or of more than 1024";
    }
    if (gpu_setting(kernel, SET_DYNAMIC_STACK)) return "a stack of no fixed size";
    return (uint64_t)kernel->group_bytes + grid->dynamic_group_bytes > MOST_LDS_BYTES
               ? "more than 64 KiB of LDS"
               : NULL;
}

GpuOutcome gpu_grid_run(Arena *arena, const GpuKernel *kernel, const GpuGrid *grid, const GpuHost *host) {
    const char *obstacle = obstacle_to(kernel, grid);
    if (obstacle)
        return (GpuOutcome){GRID_UNSUPPORTED, obstacle,
                            .place = {.lane = NO_LANE, .statement = kernel->symbol->statement}};
    Arena scratch = {0};
    Run run = {arena,
               kernel,
               grid,
               host,
               .random = {grid->seed},
               .lds_bytes = kernel->group_bytes + grid->dynamic_group_bytes};
    run.lds = NEW_ARRAY(&scratch, uint8_t, run.lds_bytes);
    Wave waves[MOST_WAVES];
    uint32_t count =
        (grid->group_size[0] * grid->group_size[1] * grid->group_size[2] + WAVE_LANES - 1) / WAVE_LANES;
    for (uint32_t i = 0; i < count; i++)
        waves[i] =
            (Wave){.number = i,
                   .vectors = arena_alloc(&scratch, kernel->code->vgpr_count, sizeof *waves[i].vectors),
                   .frames = arena_alloc(&scratch, WAVE_LANES, run_frame_bytes(&run)),
                   .arrivals = NEW_ARRAY(&scratch, Arrival, kernel->code->vgpr_count)};
    uint64_t groups = (uint64_t)grid->groups[0] * grid->groups[1] * grid->groups[2];
    for (uint64_t i = 0; i < groups; i++) {
        uint64_t rest = grid->order == ORDER_BACKWARD ? groups - 1 - i : i;
        for (int axis = 0; axis < 3; rest /= grid->groups[axis++])
            run.group[axis] = (uint32_t)(rest % grid->groups[axis]);
        if (!run_group(&run, waves, count)) break;
    }
    arena_free(&run.terms_arena);
    arena_free(&scratch);
    return run.outcome;
}
