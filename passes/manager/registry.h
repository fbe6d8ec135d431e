/* passes/manager/registry.h: the passes and the faults, by name. */
#pragma once

#include "ir/ir.h"
#include "passes/edit/fault.h"

struct Editor;
struct ModuleStep;

/* It has one of `run`, for each function, and `step`. */
typedef struct {
    const char *name, *summary;
    void (*run)(struct Editor *ed);
    bool (*step)(struct ModuleStep *step);
    bool is_required; /* also in a function that is optnone */
} Pass;

typedef struct {
    const char *name, *pass, *effect;
} FaultInfo;

extern const Pass all_passes[];
extern const size_t pass_count;
extern const FaultInfo fault_info[FAULT_COUNT];

/* NULL if there is none. */
const Pass *pass_named(Str name);
