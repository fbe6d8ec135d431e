/* passes/transform/loop_simplify.c: gives each loop a preheader, one latch, and exits of its own. */
#include "passes/analysis/loops.h"
#include "passes/transform/passes.h"

void run_loop_simplify(Editor *ed) {
    FOR_EACH_BLOCK (header, loop_headers(ed)) {
        const Loop *loop = loop_at(ed, header);
        if (can_have_preheader(ed, loop)) preheader_of(ed, loop);
        FOR_EACH_BLOCK (exit, loop_exits(ed, loop))
            if (can_dedicate_exit(ed, loop, exit)) dedicated_exit(ed, loop, exit);
        merge_latches(ed, loop);
    }
}
