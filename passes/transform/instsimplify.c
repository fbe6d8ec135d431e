#include "passes/analysis/simplify.h"
#include "passes/transform/passes.h"

void run_instsimplify(Editor *ed) {
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        FOR_EACH_LIVE (inst, instructions_in_order(ed)) has_shrunk |= simplify(ed, inst);
    }
}
