/* workflows/launch/report.h: how a launch ended, and what it left in the buffers. */
#pragma once

#include "semantics/amdgpu/grid.h"
#include "workflows/display.h"
#include "workflows/launch/values.h"

/* Scratch memory comes from the text's arena. */
void launch_report(Text *out, const Format *format, const GpuKernel *kernel, const GpuOutcome *outcome,
                   const LaunchValues *values);
