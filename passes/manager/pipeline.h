/* passes/manager/pipeline.h: a list of passes, in the syntax of LLVM's opt. */
#pragma once

#include "passes/manager/registry.h"

typedef VEC(const Pass *) Pipeline;

enum { HIGHEST_LEVEL = 2 };

/* The passes of -O0 to -O2, as text. */
const char *pipeline_of_level(uint32_t level);

typedef struct {
    const char *problem; /* NULL if there is none */
    Str word;            /* where it lies */
    bool is_unknown_pass;
} PipelineError;

/* Appends. Adaptors such as function(...) and requests such as require<...> change nothing, as each pass
 * walks what it needs, and works out its own analyses. */
PipelineError pipeline_parse(Arena *arena, const char *text, Pipeline *pipeline);
