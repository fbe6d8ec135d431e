#include "passes/analysis/references.h"
#include "passes/transform/passes.h"

bool step_globaldce(ModuleStep *step) { return remove_unneeded_globals(step->arena, step->module, false); }
