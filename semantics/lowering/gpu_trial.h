/* semantics/lowering/gpu_trial.h: refutes a kernel's lowering on whole concrete waves. A difference counts
 * only once the interpreter has found each work-item of the source defined, and the launch is free of races.
 */
#pragma once

#include "semantics/amdgpu/kernel.h"
#include "semantics/lowering/subject.h"

/* On seeded launches, `count` of them from number `first` on, with more lanes, waves and groups among the
 * later ones. NULL if no difference was confirmed. Stops at the subject's deadline. The example lives in
 * `results`. */
const MachineExample *gpu_trial_search(Arena *results, Subject *subject, const GpuKernel *kernel,
                                       uint32_t first, uint32_t count);
