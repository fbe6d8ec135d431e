/* semantics/lowering/gpu_check.h: the verdict on a function of an AMDGPU module. */
#pragma once

#include "semantics/lowering/subject.h"

/* The verdict lives in `results`. */
Verdict gpu_check_function(Arena *results, Subject *subject);
