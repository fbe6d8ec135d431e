#include "passes/manager/registry.h"

#include "passes/combine/rules.h"
#include "passes/transform/passes.h"

/* clang-format off */
const Pass all_passes[] = {
    {"codegenprepare", "brings extensions, compares and addresses to where they are folded", .run = run_codegenprepare},
    {"dce", "erases the instructions that nothing needs", .run = run_dce},
    {"dse", "erases the stores that nothing reads", .run = run_dse},
    {"globaldce", "removes the globals that nothing needs", .step = step_globaldce},
    {"gvn", "computes each value once, and forwards loads", .run = run_gvn},
    {"indvars", "computes last values, and merges and widens counters", .run = run_indvars},
    {"infer-address-spaces", "makes a GPU's flat accesses in the space that they reach", .run = run_infer_address_spaces},
    {"inline", "inlines small callees, and those with one call", .step = step_inline},
    {"inline-all", "inlines every callee that it can, as a GPU's generator needs", .step = step_inline_all},
    {"instcombine", "rewrites instructions by a table of rules", .run = combine_instructions},
    {"instsimplify", "replaces instructions by values that are already there", .run = run_instsimplify},
    {"lcssa", "leads values out of loops through phis", .run = run_lcssa},
    {"licm", "hoists and sinks out of loops, and keeps memory in registers", .run = run_licm},
    {"loop-deletion", "removes the loops that do nothing", .run = run_loop_deletion},
    {"loop-rotate", "moves a loop's test to its bottom", .run = run_loop_rotate},
    {"loop-simplify", "gives loops a preheader, one latch and their own exits", .run = run_loop_simplify},
    {"lower-expect", "turns llvm.expect into branch weights", .run = run_lower_expect},
    {"mem2reg", "keeps scalar allocas in registers", .run = run_mem2reg},
    {"memcpyopt", "takes out temporaries between calls and copies", .run = run_memcpyopt},
    {"sccp", "propagates constants along the edges that can be taken", .run = run_sccp},
    {"simplifycfg", "merges blocks, and turns branches into selects and switches", .run = run_simplifycfg},
    {"sroa", "cuts allocas into scalars, and keeps those in registers", .run = run_sroa},
    {"win-eh-prepare", "gives each funclet its own blocks, and demotes the phis of pads", .run = run_win_eh_prepare, .is_required = true},
};
/* clang-format on */

const size_t pass_count = COUNT_OF(all_passes);

#define AS_INFO(name, spelling, pass, effect) [FAULT_##name] = {spelling, pass, effect},
const FaultInfo fault_info[FAULT_COUNT] = {PASS_FAULTS(AS_INFO)};

const Pass *pass_named(Str name) {
    for (size_t i = 0; i < pass_count; i++)
        if (str_equal(name, str_of(all_passes[i].name))) return &all_passes[i];
    return NULL;
}
