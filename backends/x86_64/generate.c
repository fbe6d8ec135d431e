#include "backends/x86_64/generate.h"

#include "backends/shared/allocate.h"
#include "backends/shared/flow.h"
#include "backends/shared/improve.h"
#include "backends/x86_64/data_parts.h"
#include "backends/x86_64/routine.h"
#include "passes/analysis/references.h"

static const Reg general_order[] = {RAX, RCX, RDX, RSI, RDI, R8,  R9,  R10,
                                    R11, RBX, R14, R15, R12, R13, RBP, NO_REG};
static const Reg vector_order[] = {XMM0,      XMM0 + 1,  XMM0 + 2,  XMM0 + 3,  XMM0 + 4,  XMM0 + 5,
                                   XMM0 + 6,  XMM0 + 7,  XMM0 + 8,  XMM0 + 9,  XMM0 + 10, XMM0 + 11,
                                   XMM0 + 12, XMM0 + 13, XMM0 + 14, XMM0 + 15, NO_REG};

static bool generate_function(Generation *generation, Arena *arena, const Function *function) {
    const GenerateOptions *options = generation->options;
    Routine routine = {.generation = generation,
                       .source = function,
                       .is_plain = options->plain && strmap_get(options->plain, function->global.value.name),
                       .mir = mir_start(arena, options->faults)};
    MirFunction *mir = &routine.mir;
    if (!routine_select(&routine)) return false;
    mir_analyze_flow(mir);
    mir_remove_dead_code(mir);
    if (!routine.is_plain) {
        mir_fold_loads(mir);
        mir_delay_offsets(mir);
    }
    /* A second return from setjmp comes along no edge, and expects its slots as they were. */
    bool shares_places = !routine.is_plain && !routine.calls_twice_returning;
    if (shares_places) mir_coalesce(mir);
    mir_allocate(mir, &(RegisterFile){.banks = {general_order, vector_order},
                                      .kept = CALLEE_SAVED,
                                      .reserved = routine.moves_stack ? REG_BIT(RBP) : 0,
                                      .shares_slots = shares_places});
    if (!routine.is_plain) routine_polish(&routine);
    mir_place_blocks(mir);
    if (!routine_lay_out_frame(&routine))
        return diag_error(generation->diag, generation->module->source, function->global.value.where,
                          "cannot lower a frame of 1 GiB or more for x86-64");
    routine_print(&routine);
    return true;
}

bool x86_generate(const Module *module, const GenerateOptions *options, Text *out, Diag *diag) {
    if (module->layout.is_big_endian || layout_pointer(&module->layout, 0).width != WORD_BITS)
        return diag_fail(diag, "the data layout of %s is not one for x86-64", module->source->path);
    Generation generation = {module, options, out, diag, .addressed = addressed_blocks(out->arena, module)};
    Arena scratch = {0};
    bool is_done = true;
    FOR_EACH (function, &module->functions) {
        if (is_done && data_is_defined_here(&(*function)->global))
            is_done = generate_function(&generation, &scratch, *function);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    if (is_done) generation_print_stubs(&generation);
    return is_done && x86_emit_data(module, options->relocation, out, diag);
}
