#include "semantics/lowering/gpu_trial.h"

#include "semantics/lowering/gpu_trial_record.h"

enum { SPARE_STEPS = 2000, STEPS_FOR_AN_ITEM = 300, LATER_FACTOR = 8 };
enum { MACHINE_STEPS_IN_A_STEP = 64 };

static bool casts_from(const Function *function, uint32_t space) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst->opcode == OP_ADDRSPACECAST &&
                type_scalar(inst_operand(inst, 0)->type)->address_space == space)
                return true;
    return false;
}

/* Whether the kernel's attributes allow results that the interpreter does not know of, or promise away what a
 * cast needs. */
static bool has_licence(const Launch *launch) {
    static const char *const loose[] = {"unsafe-fp-math",      "no-nans-fp-math",
                                        "no-infs-fp-math",     "no-signed-zeros-fp-math",
                                        "approx-func-fp-math", "less-precise-fpmad"};
    for (size_t i = 0; i < COUNT_OF(loose); i++) {
        const Attr *attr = kernel_attr(launch, loose[i]);
        if (attr && str_equal(attr->value, STR("true"))) return true;
    }
    const Function *function = launch->subject->function;
    bool lacks_apertures =
        launch->kernel->chip == GPU_KAVERI && kernel_attr(launch, "amdgpu-no-implicitarg-ptr");
    return (lacks_apertures && casts_from(function, IN_GROUP)) ||
           ((lacks_apertures || kernel_attr(launch, "amdgpu-no-flat-scratch-init")) &&
            casts_from(function, IN_PRIVATE));
}

static const MachineExample *try_launch(Arena *results, Launch *launch, const TrialConstants *constants,
                                        uint32_t number) {
    if (has_licence(launch) || !launch_choose_shape(launch, number) ||
        !launch_draw(launch, constants, number))
        return NULL;
    uint64_t allowed = (SPARE_STEPS + (uint64_t)STEPS_FOR_AN_ITEM * launch->item_count) *
                       (number < EARLY_LAUNCHES ? 1 : LATER_FACTOR);
    launch->source_steps = allowed;
    bool is_defined = launch_run_source(launch);
    uint64_t steps = allowed - launch->source_steps;
    launch->subject->meter->steps += steps;
    if (!is_defined) return NULL;
    launch->grid.step_limit = SPARE_STEPS + steps * MACHINE_STEPS_IN_A_STEP;
    GpuOrder last = launch->group_items > WAVE_LANES ? ORDER_SHUFFLED : ORDER_FORWARD;
    for (GpuOrder order = ORDER_FORWARD; order <= last; order++) {
        launch->grid.order = order;
        Discord discord = launch_run_machine(launch, NULL, NULL, NULL);
        if (discord.what) return launch_example(results, launch, discord);
    }
    return NULL;
}

const MachineExample *gpu_trial_search(Arena *results, Subject *subject, const GpuKernel *kernel,
                                       uint32_t first, uint32_t count) {
    if (kernel->obstacle) return NULL;
    const TrialConstants *constants = trial_constants(subject->arena, subject->function);
    const MachineExample *example = NULL;
    for (uint32_t number = first;
         !example && number - first < count && !meter_has_passed(subject->meter, subject->deadline);
         number++) {
        Arena arena = {0};
        Launch launch = {.arena = &arena, .subject = subject, .kernel = kernel};
        example = try_launch(results, &launch, constants, number);
        arena_free(&arena);
    }
    return example;
}
