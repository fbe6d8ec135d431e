#include "semantics/lowering/gpu_check.h"

#include "semantics/lowering/gpu_trial.h"

enum { LAUNCHES = 96 };

static Verdict unknown(Arena *results, const char *reason) {
    return (Verdict){.outcome = OUTCOME_UNKNOWN, .reason = str_copy(results, str_of(reason)).data};
}

Verdict gpu_check_function(Arena *results, Subject *subject) {
    const Lowering *lowering = subject->lowering;
    const AsmSymbol *symbol = symbol_of_global(lowering->symbols, &subject->function->global);
    if (!str_equal(subject->function->convention, STR("amdgpu_kernel")))
        return unknown(results, "on AMDGPU, only kernels are checked");
    if (!symbol || symbol->kind != SYMBOL_CODE || symbol->statement == NO_STATEMENT)
        return unknown(results, "the assembly has no code for it");
    const GpuKernel *kernel = gpu_kernel_read(subject->arena, lowering->assembly, symbol,
                                              lowering->machine == MACHINE_KAVERI ? GPU_KAVERI : GPU_GFX900);
    if (kernel->obstacle) return unknown(results, kernel->obstacle);
    const MachineExample *example = subject->options->rung_is_off[RUNG_SAMPLES]
                                        ? NULL
                                        : gpu_trial_search(results, subject, kernel, 0, LAUNCHES);
    if (!example) return unknown(results, "no launch shows a difference, and none is a proof");
    subject->stats->decided_by = RUNG_SAMPLES;
    return (Verdict){.outcome = OUTCOME_INVALID, .machine_example = example};
}
