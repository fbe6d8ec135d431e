/* workflows/report/harmless.h: what of a stranger's opt command may be run. Only passes and flags that are
 * listed as rewriting IR and doing nothing else get through; all others are dropped. */
#pragma once

#include "workflows/process.h"

typedef struct {
    const char *passes; /* a pipeline, or NULL */
    Words flags;        /* each "-name" or "-name=value" */
    Words dropped;      /* as the report has them */
} OptFlags;

/* `words` follow the program's name. Passes named as flags, such as -instcombine, join the pipeline. */
OptFlags report_harmless_flags(Arena *arena, const Words *words);
/* Whether the flag, without a "=", takes the next word as its value. */
bool report_flag_takes_a_value(Str flag);
/* The pipeline for a pass as people and dumps name it: "InstCombine", "DSEPass", "SLP". Or NULL. */
const char *report_pipeline_of(Arena *arena, Str name);
/* The value of a flag such as "-mtriple=", or NULL. */
const char *report_flag_value(const Words *flags, const char *start);
